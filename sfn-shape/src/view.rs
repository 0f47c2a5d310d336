//! Walking a shape.

use crate::node::Role;
use crate::{Field, Kind, Link, Node, Presence};

/// Which side of a type's JSON is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// What `Serialize` writes: a handler's result.
    Serialized,
    /// What `Deserialize` accepts: a handler's input.
    Deserialized,
    /// What arrives from a producer that is not serde: a workflow's input, a service's result, a
    /// callback's reply. It is `Serialized`, except that `Option` and `default` fields may be
    /// absent unless they are `#[shape(required)]`.
    External,
}

/// How many recursive generic types can lie one within another. A back-reference to one further
/// out is any JSON.
const ENCLOSING: usize = 3;

/// How many newtypes and references in a row are followed. Only a cycle, which holds no value, has
/// more.
const INDIRECTIONS: usize = 256;

/// A place in a shape, seen from one [`View`].
///
/// It never stands on a reference or on a union of one: [`follow`](Self::follow) passes through.
#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    pub(crate) node: &'a Node<'a>,
    pub(crate) view: View,
    enclosing: [Option<&'a Node<'a>>; ENCLOSING],
    definitions: &'a [Link<'a>],
}

impl<'a> Type<'a> {
    /// Any JSON value.
    pub const ANY: Self = Self::new(Link::ANY, View::Serialized);

    /// The shape behind `link`.
    pub const fn new(link: Link<'a>, view: View) -> Self {
        Self::with_definitions(link, view, &[])
    }

    /// The shape behind `link`, in which each [`Node::reference`] is an index into `definitions`.
    pub const fn with_definitions(link: Link<'a>, view: View, definitions: &'a [Link<'a>]) -> Self {
        let node = link.node(view);
        Self {
            node,
            view,
            enclosing: [None; ENCLOSING],
            definitions,
        }
        .follow(link)
    }

    /// Steps along a link that was found in this type's [`kind`](Self::kind).
    #[must_use]
    pub const fn follow(&self, link: Link<'a>) -> Self {
        match link.node(self.view) {
            node if node.is_direct => Self { node, ..*self },
            node => self.pass_through(node),
        }
    }

    /// The node on which [`follow`](Self::follow) would stand.
    pub(crate) const fn node_behind(&self, link: &Link<'a>) -> &'a Node<'a> {
        match link.node(self.view) {
            node if node.is_direct => node,
            node => self.pass_through(node).node,
        }
    }

    const fn pass_through(&self, node: &'a Node<'a>) -> Self {
        let mut next = Self { node, ..*self };
        let mut steps = 0;
        while steps < INDIRECTIONS {
            match next.node.role {
                Role::Plain => {}
                Role::Recursive => next.enter(),
                Role::BackReference => next.go_back(),
                Role::Reference(index) => {
                    if index < self.definitions.len() {
                        next.node = self.definitions[index].node(self.view);
                        steps += 1;
                        continue;
                    }
                }
            }
            let Kind::Union([only]) = next.node.kind else {
                return next;
            };
            next.node = only.node(self.view);
            steps += 1;
        }
        next.node = Link::NEVER.node(self.view);
        next
    }

    const fn enter(&mut self) {
        let [first, second, _] = self.enclosing;
        if !matches!(first, Some(node) if node.id == self.node.id) {
            self.enclosing = [Some(self.node), first, second];
        }
    }

    const fn go_back(&mut self) {
        while let [Some(node), second, third] = self.enclosing {
            if node.id == self.node.id {
                self.node = node;
                return;
            }
            self.enclosing = [second, third, None];
        }
        self.node = Link::ANY.node(self.view);
    }

    /// What this type holds.
    pub const fn kind(&self) -> &'a Kind<'a> {
        &self.node.kind
    }

    /// Within one view, types with the same id hold the same values.
    pub const fn id(&self) -> u64 {
        self.node.id
    }

    /// What messages call it: `Payment`, `Method::Card`, `u32`. Lists, maps, options and the like
    /// have an empty name.
    pub const fn name(&self) -> &'a str {
        self.node.name
    }

    /// Its documentation, if any.
    pub const fn doc(&self) -> &'a str {
        self.node.doc
    }

    /// The side from which it is seen.
    pub const fn view(&self) -> View {
        self.view
    }

    /// Whether an object of this type has `field`.
    pub const fn presence(&self, field: &Field<'_>) -> Presence {
        field.presence[self.view as usize]
    }
}
