//! The earlier members of a wide object.

use foldhash::HashMap;
use triomphe::Arc;

use super::Text;
use super::object::Entry;

/// How many members a page holds, and so how many a lookup compares one by one, at most.
pub(super) const PAGE: usize = 32;

/// Full pages of members, each shared on its own, so that a write to a shared object copies one.
#[derive(Clone, Default)]
pub(super) struct Pages {
    pages: Vec<Arc<[Entry; PAGE]>>,
    positions: Arc<HashMap<Text, usize>>,
}

impl Pages {
    pub(super) fn len(&self) -> usize {
        self.pages.len() * PAGE
    }

    pub(super) fn position(&self, key: &str) -> Option<usize> {
        self.positions.get(key).copied()
    }

    pub(super) fn entry(&self, position: usize) -> &Entry {
        &self.pages[position / PAGE][position % PAGE]
    }

    pub(super) fn entry_mut(&mut self, position: usize) -> &mut Entry {
        &mut Arc::make_mut(&mut self.pages[position / PAGE])[position % PAGE]
    }

    pub(super) fn push(&mut self, page: [Entry; PAGE]) {
        let keys = page.iter().map(|(key, _)| key.clone()).zip(self.len()..);
        Arc::make_mut(&mut self.positions).extend(keys);
        self.pages.push(Arc::new(page));
    }
}
