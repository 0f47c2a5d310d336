use std::{array, fmt, mem};

use triomphe::Arc;

use super::block::{Block, fill};
use super::wide::{PAGE, Pages};
use super::{Extent, Text, Value};

pub(super) type Entry = (Text, Value);

/// A JSON object that is cheap to clone. Keys keep their order, which equality ignores.
#[derive(Clone)]
pub struct Object(Block<Head, Entry>);

/// What an object holds beside its last members, which are a page at most.
#[derive(Clone)]
struct Head {
    extent: Extent,
    earlier: Option<Arc<Pages>>,
}

impl Object {
    /// An empty object.
    pub fn new() -> Self {
        Self::with_capacity(0)
    }

    #[inline]
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        let head = Head {
            extent: Extent::EMPTY,
            earlier: None,
        };
        Self(Block::with_capacity(head, capacity.min(PAGE)))
    }

    /// The member named `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let last = self.0.items().iter().find(|(other, _)| **other == *key);
        last.map(|(_, value)| value)
            .or_else(|| self.get_earlier(key))
    }

    /// Like `get`, but faster: short keys compare in one step.
    #[inline(always)]
    pub(crate) fn member(&self, key: &Text) -> Option<&Value> {
        for (other, value) in self.0.items() {
            if other == key {
                return Some(value);
            }
        }
        self.get_earlier(key)
    }

    fn get_earlier(&self, key: &str) -> Option<&Value> {
        let pages = self.earlier()?;
        Some(&pages.entry(pages.position(key)?).1)
    }

    /// Adds or replaces a member, first copying the object if it is shared.
    pub fn insert(&mut self, key: impl Into<Text>, value: impl Into<Value>) {
        self.set(key.into(), value.into());
    }

    #[inline]
    pub(crate) fn set(&mut self, key: Text, value: Value) {
        match self.position(&key) {
            Some(position) => self.update(position, |old| *old = value),
            None => self.push(key, value),
        }
    }

    /// Adds a member whose key is known to be new.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: impl Into<Text>, value: impl Into<Value>) {
        let len = self.0.items().len();
        if len == PAGE {
            self.turn_page();
        }
        let (head, slot) = self.0.extend();
        fill(&mut slot.0, key.into());
        fill(&mut slot.1, value.into());
        let punctuation = slot.0.size() + 1 + usize::from(len > 0);
        head.extent.admit(&mut slot.1, punctuation);
    }

    #[cold]
    fn turn_page(&mut self) {
        let (head, last) = self.0.edit();
        let mut earlier = head.earlier.take().unwrap_or_default();
        Arc::make_mut(&mut earlier).push(array::from_fn(|index| mem::take(&mut last[index])));
        let head = Head {
            extent: head.extent,
            earlier: Some(earlier),
        };
        self.0 = Block::with_capacity(head, PAGE / 4);
    }

    /// The number of members.
    #[inline]
    pub fn len(&self) -> usize {
        self.earlier_len() + self.0.items().len()
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The members, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Text, &Value)> + DoubleEndedIterator {
        (0..self.len()).map(|position| self.entry(position))
    }

    /// The keys, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &Text> {
        self.iter().map(|(key, _)| key)
    }

    /// The members' values, in order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    #[inline]
    pub(crate) fn position(&self, key: &Text) -> Option<usize> {
        match self.0.items().iter().position(|(other, _)| other == key) {
            Some(position) => Some(self.earlier_len() + position),
            None => self.earlier()?.position(key),
        }
    }

    /// The member at `position`, which is less than `len`.
    #[inline]
    pub(crate) fn entry(&self, position: usize) -> (&Text, &Value) {
        let (key, value) = match self.earlier() {
            Some(pages) if position < pages.len() => pages.entry(position),
            _ => &self.0.items()[position - self.earlier_len()],
        };
        (key, value)
    }

    /// Changes the member at `position`, first copying what is shared on the way to it.
    #[inline]
    pub(crate) fn update<R>(&mut self, position: usize, change: impl FnOnce(&mut Value) -> R) -> R {
        let earlier_len = self.earlier_len();
        let (head, last) = self.0.edit();
        let (_, value) = match &mut head.earlier {
            Some(pages) if position < earlier_len => Arc::make_mut(pages).entry_mut(position),
            _ => &mut last[position - earlier_len],
        };
        let (result, shallower) = head.extent.update(value, change);
        if shallower {
            self.measure_depth();
        }
        result
    }

    fn measure_depth(&mut self) {
        let depth = Extent::depth_around(self.values());
        self.0.edit().0.extent.depth = depth;
    }

    /// The length of its JSON text.
    pub(crate) fn size(&self) -> usize {
        self.extent().size
    }

    #[inline]
    pub(super) fn extent(&self) -> Extent {
        self.0.head().extent
    }

    #[inline]
    fn earlier(&self) -> Option<&Pages> {
        self.0.head().earlier.as_deref()
    }

    #[inline]
    fn earlier_len(&self) -> usize {
        self.earlier().map_or(0, Pages::len)
    }
}

impl Default for Object {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Into<Text>, V: Into<Value>> FromIterator<(K, V)> for Object {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries = entries.into_iter();
        let mut object = Self::with_capacity(entries.size_hint().0);
        for (key, value) in entries {
            object.insert(key, value);
        }
        object
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        let in_other = |(key, value)| other.member(key) == Some(value);
        self.0.is(&other.0) || (self.len() == other.len() && self.iter().all(in_other))
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::Object(self.clone()).fmt(f)
    }
}
