//! A shared, growable list with a header, in one allocation. Arrays and objects are made of it.

use std::mem;

use triomphe::{Arc, HeaderSlice};

/// Its spare room holds `T::default()`.
pub(super) struct Block<H, T>(Arc<Contents<H, T>>);

type Contents<H, T> = HeaderSlice<Header<H>, [T]>;

struct Header<H> {
    len: usize,
    head: H,
}

impl<H: Clone, T: Clone + Default> Block<H, T> {
    #[inline]
    pub(super) fn with_capacity(head: H, capacity: usize) -> Self {
        let room = (0..capacity).map(|_| T::default());
        Self(Arc::from_header_and_iter(Header { len: 0, head }, room))
    }

    #[inline]
    pub(super) fn from_vec(head: H, items: Vec<T>) -> Self {
        let len = items.len();
        Self(Arc::from_header_and_vec(Header { len, head }, items))
    }

    #[inline(always)]
    pub(super) fn head(&self) -> &H {
        &self.0.header.head
    }

    #[inline(always)]
    pub(super) fn items(&self) -> &[T] {
        &self.0.slice[..self.0.header.len]
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Its contents, which are first copied if they are shared.
    #[inline]
    pub(super) fn edit(&mut self) -> (&mut H, &mut [T]) {
        let HeaderSlice { header, slice } = self.with_room(0);
        (&mut header.head, &mut slice[..header.len])
    }

    /// Appends a default, for the caller to [`fill`].
    #[inline(always)]
    pub(super) fn extend(&mut self) -> (&mut H, &mut T) {
        let HeaderSlice { header, slice } = self.with_room(1);
        let slot = &mut slice[header.len];
        header.len += 1;
        (&mut header.head, slot)
    }

    #[inline(always)]
    fn with_room(&mut self, extra: usize) -> &mut Contents<H, T> {
        if !self.0.is_unique() || self.0.header.len + extra > self.0.slice.len() {
            self.reallocate(extra);
        }
        Arc::get_mut(&mut self.0).expect("a block that was just allocated has one owner")
    }

    fn reallocate(&mut self, extra: usize) {
        let Header { len, head } = &self.0.header;
        let (len, head) = (*len, head.clone());
        let header = Header { len, head };
        self.0 = match Arc::get_mut(&mut self.0) {
            Some(full) => {
                let moved = |index| full.slice.get_mut(index).map(mem::take).unwrap_or_default();
                Arc::from_header_and_iter(header, (0..len + len.max(2)).map(moved))
            }
            // It may be shared again before the next write, so it gets no more room than it needs.
            None => {
                let copied = |index| self.0.slice.get(index).cloned().unwrap_or_default();
                Arc::from_header_and_iter(header, (0..len + extra).map(copied))
            }
        };
    }
}

/// Overwrites a default, which owns nothing and so need not be dropped.
#[inline(always)]
pub(super) fn fill<T>(slot: &mut T, item: T) {
    mem::forget(mem::replace(slot, item));
}

impl<H, T> Clone for Block<H, T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
