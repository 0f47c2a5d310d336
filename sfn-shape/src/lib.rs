//! Shapes of JSON, and the prover that answers questions about them.
//!
//! A shape is a graph of [`Node`]s joined by [`Link`]s, and is read through a [`Type`], which
//! stands on one node and looks at it from one [`View`]. All of it works in constants, on the
//! shapes of Rust types, and at run time, on shapes borrowed from an arena.
//!
//! ```
//! use sfn_shape::{Kind, Link, List, Node, Type, View};
//!
//! const NODE: Node = Node::new(7, Kind::List(List::of(Link::BOOLEAN)));
//! const LIST: Type = Type::new(Link::new(&NODE), View::Serialized);
//! let Kind::List(list) = LIST.kind() else { panic!() };
//! assert!(matches!(LIST.follow(list.item).kind(), Kind::Boolean(None)));
//! ```

mod conform;
mod link;
mod name;
mod node;
mod object;
#[doc(hidden)]
pub mod prover;
mod view;

pub use conform::{Data, Json, Mismatch, Problem};
pub use link::Link;
pub use name::{Name, hash, mix};
pub use node::{Kind, List, Node, Numbers, Strings};
pub use object::{Field, Object, Presence, Rest};
pub use view::{Type, View};
