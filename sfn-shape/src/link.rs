//! The edges of a shape's graph. This is the crate's only unsafe code.

use core::{fmt, marker::PhantomData};

use crate::{Kind, Node, Strings, View};

/// A reference to a shape: one node for what is written, and one for what is read.
///
/// It holds raw pointers because rustc follows every reference in a constant to validate it, which
/// is a cycle (E0391) for a recursive type. Open it with [`Type::follow`](crate::Type::follow).
#[derive(Clone, Copy)]
pub struct Link<'a> {
    written: *const Node<'a>,
    read: *const Node<'a>,
    borrow: PhantomData<&'a Node<'a>>,
}

// SAFETY: a link is a pair of shared references to nodes, which have no interior mutability.
unsafe impl Send for Link<'_> {}
// SAFETY: as above.
unsafe impl Sync for Link<'_> {}

impl<'a> Link<'a> {
    /// Any JSON value.
    pub const ANY: Self = Self::new(&Node::new(1, Kind::Any));
    /// No value at all.
    pub const NEVER: Self = Self::new(&Node::new(2, Kind::Union(&[])));
    /// `null`.
    pub const NULL: Self = Self::new(&Node::new(3, Kind::Null));
    /// Both booleans.
    pub const BOOLEAN: Self = Self::new(&Node::named(4, "bool", "", Kind::Boolean(None)));
    /// Every string.
    pub const STRING: Self = Self::new(&Node::named(5, "String", "", Kind::String(Strings::All)));

    /// Links to `node`, without reading it.
    pub const fn new(node: &'a Node<'a>) -> Self {
        Self {
            written: node,
            read: node,
            borrow: PhantomData,
        }
    }

    /// A shape that is written as one type and read as another.
    pub const fn split(written: Self, read: Self) -> Self {
        Self {
            written: written.written,
            read: read.read,
            borrow: PhantomData,
        }
    }

    /// What is left of a field's `shape` once serde skips its `None`, given `Shape::SOME`.
    #[doc(hidden)]
    pub const fn without_none(shape: Self, some: Option<Self>) -> Self {
        match some {
            Some(some) => some,
            None => shape,
        }
    }

    pub(crate) const fn node(self, view: View) -> &'a Node<'a> {
        let node = match view {
            View::Serialized | View::External => self.written,
            View::Deserialized => self.read,
        };
        // SAFETY: both pointers were made by `new` from a `&'a Node<'a>`.
        unsafe { &*node }
    }
}

impl fmt::Debug for Link<'_> {
    // The graph may be cyclic, so this stops at the node's id.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Link({:x})", self.node(View::Serialized).id)
    }
}
