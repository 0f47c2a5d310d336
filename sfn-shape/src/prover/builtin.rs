//! The types that ASL itself gives and takes.

use crate::{Field, Kind, Link, List, Node, Numbers, Object, Strings, Type, View, hash};

/// A type that no user declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// Any JSON.
    Any,
    /// `true` or `false`.
    Boolean,
    /// A whole number.
    Integer,
    /// A whole number that is not negative.
    Count,
    /// Any number.
    Number,
    /// Any string.
    String,
    /// A number or a string, which JSONata can order.
    Comparable,
    /// A number, a string or a boolean.
    Scalar,
    /// An RFC 3339 time.
    Timestamp,
    /// Any array.
    List,
    /// Any object.
    Object,
    /// Any array or object.
    Collection,
    /// An array of strings.
    Strings,
    /// An array of whole numbers.
    Integers,
    /// An array of numbers or one of strings, which JSONata can sort.
    Sortable,
    /// An object of strings: a row of a CSV file.
    Row,
    /// What a catcher receives.
    ErrorOutput,
}

/// A static is evaluated with this crate, and a constant again with each crate that uses it.
macro_rules! link {
    ($kind:expr) => {{
        static NODE: Node<'static> = Node::new(hash(stringify!($kind)), $kind);
        Link::new(&NODE)
    }};
}

const INTEGER: Link<'static> = link!(Kind::Number(Numbers::INTEGERS));
const NUMBER: Link<'static> = link!(Kind::Number(Numbers::ALL));
const LIST: Link<'static> = link!(Kind::List(List::of(Link::ANY)));
const NUMBERS: Link<'static> = link!(Kind::List(List::of(NUMBER)));
const STRINGS: Link<'static> = link!(Kind::List(List::of(Link::STRING)));
const OBJECT: Link<'static> = link!(Kind::Object(Object::map(Link::STRING, Link::ANY)));
const ERROR_FIELDS: &[Field<'static>] = &[
    Field::required("Error", Link::STRING),
    Field::required("Cause", Link::STRING),
];

impl Builtin {
    /// Its shape.
    pub const fn ty(self) -> Type<'static> {
        let link = match self {
            Self::Any => Link::ANY,
            Self::Boolean => Link::BOOLEAN,
            Self::Integer => INTEGER,
            Self::Count => link!(Kind::Number(Numbers::integers(0.0, f64::INFINITY))),
            Self::Number => NUMBER,
            Self::Comparable => link!(Kind::Union(&[NUMBER, Link::STRING])),
            Self::Scalar => link!(Kind::Union(&[NUMBER, Link::STRING, Link::BOOLEAN])),
            Self::String => Link::STRING,
            Self::Timestamp => link!(Kind::String(Strings::TIMESTAMP)),
            Self::List => LIST,
            Self::Object => OBJECT,
            Self::Collection => link!(Kind::Union(&[LIST, OBJECT])),
            Self::Strings => STRINGS,
            Self::Sortable => link!(Kind::Union(&[NUMBERS, STRINGS])),
            Self::Integers => link!(Kind::List(List::of(INTEGER))),
            Self::Row => link!(Kind::Object(Object::map(Link::STRING, Link::STRING))),
            Self::ErrorOutput => link!(Kind::Object(Object::of(ERROR_FIELDS))),
        };
        Type::new(link, View::External)
    }
}
