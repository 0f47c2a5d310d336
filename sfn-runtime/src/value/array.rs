use std::fmt;
use std::ops::Deref;

use super::block::{Block, fill};
use super::{Extent, Value};

/// A JSON array that is cheap to clone. It dereferences to a slice.
#[derive(Clone)]
pub struct Array(Block<Extent, Value>);

impl Array {
    #[inline]
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self(Block::with_capacity(Extent::EMPTY, capacity))
    }

    /// Appends an element, first copying the array if it is shared.
    #[inline(always)]
    pub fn push(&mut self, item: impl Into<Value>) {
        let comma = usize::from(!self.is_empty());
        let (extent, slot) = self.0.extend();
        fill(slot, item.into());
        extent.admit(slot, comma);
    }

    /// Changes the element at `index`, first copying the array if it is shared.
    pub(crate) fn update<R>(
        &mut self,
        index: usize,
        change: impl FnOnce(&mut Value) -> R,
    ) -> Option<R> {
        let (extent, items) = self.0.edit();
        let (result, shallower) = extent.update(items.get_mut(index)?, change);
        if shallower {
            extent.depth = Extent::depth_around(items.iter());
        }
        Some(result)
    }

    /// The length of its JSON text.
    pub(crate) fn size(&self) -> usize {
        self.extent().size
    }

    #[inline]
    pub(super) fn extent(&self) -> Extent {
        *self.0.head()
    }
}

impl Default for Array {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl From<Vec<Value>> for Array {
    fn from(mut items: Vec<Value>) -> Self {
        let mut extent = Extent::EMPTY;
        extent.size += items.len().saturating_sub(1);
        for item in &mut items {
            extent.admit(item, 0);
        }
        Self(Block::from_vec(extent, items))
    }
}

impl<T: Into<Value>> FromIterator<T> for Array {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items.into_iter().map(Into::into)).into()
    }
}

impl Deref for Array {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.0.items()
    }
}

impl<'a> IntoIterator for &'a Array {
    type Item = &'a Value;
    type IntoIter = std::slice::Iter<'a, Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        self.0.is(&other.0) || **self == **other
    }
}

impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::Array(self.clone()).fmt(f)
    }
}
