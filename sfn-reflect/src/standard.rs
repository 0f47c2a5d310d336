//! The standard library, as serde writes and reads it.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, SystemTime};

use sfn_shape::{Field, Kind, Link, List, Name, Node, Numbers, Object, Rest, Strings, hash, mix};

use crate::Shape;

pub(super) const fn format(name: &'static str) -> Kind<'static> {
    Kind::String(Strings::Format(Name::new(name)))
}

const fn closed(fields: &'static [Field<'static>]) -> Kind<'static> {
    Kind::Object(Object {
        rest: Rest::Denied,
        ..Object::of(fields)
    })
}

leaf! {
    f32 as "f32" => Kind::Number(Numbers::ALL);
    f64 as "f64" => Kind::Number(Numbers::ALL);
    char as "char" => format("char");
    IpAddr as "IpAddr" => format("ip");
    Ipv4Addr as "Ipv4Addr" => format("ipv4");
    Ipv6Addr as "Ipv6Addr" => format("ipv6");
    SocketAddr as "SocketAddr" => format("socket-address");
    SocketAddrV4 as "SocketAddrV4" => format("socket-address-v4");
    SocketAddrV6 as "SocketAddrV6" => format("socket-address-v6");
    Duration as "Duration" => closed(&[Field::required("secs", u64::SHAPE), Field::required("nanos", u32::SHAPE)]);
    SystemTime as "SystemTime" => closed(&[
        Field::required("secs_since_epoch", u64::SHAPE),
        Field::required("nanos_since_epoch", u32::SHAPE),
    ]);
}

macro_rules! integers {
    ($($unsigned:ident $signed:ident)*) => {$(
        leaf! {
            $unsigned as stringify!($unsigned) =>
                Kind::Number(Numbers::integers(0.0, $unsigned::MAX as f64));
            $signed as stringify!($signed) =>
                Kind::Number(Numbers::integers($signed::MIN as f64, $signed::MAX as f64));
            NonZero<$unsigned> as concat!("NonZero<", stringify!($unsigned), ">") =>
                Kind::Number(Numbers::integers(1.0, $unsigned::MAX as f64));
            NonZero<$signed> as concat!("NonZero<", stringify!($signed), ">") => Kind::Union(&[
                Link::new(&Node::new(
                    mix(Self::ID, 0),
                    Kind::Number(Numbers::integers($signed::MIN as f64, -1.0)),
                )),
                Link::new(&Node::new(
                    mix(Self::ID, 1),
                    Kind::Number(Numbers::integers(1.0, $signed::MAX as f64)),
                )),
            ]);
        }
    )*};
}

integers!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 usize isize);

same! {
    [] String => str;
    [] Path => str;
    [] PathBuf => str;
    [T: ?Sized] PhantomData<T> => ();
    [T: Shape + ?Sized] &T => T;
    [T: Shape + ?Sized] &mut T => T;
    [T: Shape + ?Sized] Box<T> => T;
    [T: Shape + ?Sized] Rc<T> => T;
    [T: Shape + ?Sized] Arc<T> => T;
    [T: Shape + ?Sized] Cell<T> => T;
    [T: Shape + ?Sized] RefCell<T> => T;
    [T: Shape + ?Sized] Mutex<T> => T;
    [T: Shape + ?Sized] RwLock<T> => T;
    [T: Shape + ToOwned + ?Sized] Cow<'_, T> => T;
    [T: Shape] Reverse<T> => T;
    [T: Shape] Saturating<T> => T;
    [T: Shape] Wrapping<T> => T;
    [T: Shape] Vec<T> => [T];
    [T: Shape] VecDeque<T> => [T];
    [T: Shape] LinkedList<T> => [T];
    [T: Shape] BinaryHeap<T> => [T];
    [T: Shape] BTreeSet<T> => [T];
    [T: Shape, S] HashSet<T, S> => [T];
    [K: Shape, V: Shape, S] HashMap<K, V, S> => BTreeMap<K, V>;
    [T: Shape] RangeInclusive<T> => Range<T>;
}

impl Shape for bool {
    const ID: u64 = hash("bool");
    const SHAPE: Link<'static> = Link::BOOLEAN;
}

impl Shape for str {
    const ID: u64 = hash("str");
    const SHAPE: Link<'static> = Link::STRING;
}

impl Shape for () {
    const ID: u64 = hash("()");
    const SHAPE: Link<'static> = Link::NULL;
    const REST: Rest<'static> = Rest::Denied;
}

impl<T: Shape> Shape for Option<T> {
    const ID: u64 = mix(hash("Option"), T::ID);
    const SHAPE: Link<'static> =
        Link::new(&Node::new(Self::ID, Kind::Union(&[T::SHAPE, Link::NULL])));
    const SOME: Option<Link<'static>> = Some(T::SHAPE);
}

impl<T: Shape> Shape for [T] {
    const ID: u64 = mix(hash("[]"), T::ID);
    const SHAPE: Link<'static> = Link::new(&Node::new(Self::ID, Kind::List(List::of(T::SHAPE))));
}

impl<T: Shape, const N: usize> Shape for [T; N] {
    const ID: u64 = mix(<[T]>::ID, N as u64);
    const SHAPE: Link<'static> = Link::new(&Node::new(
        Self::ID,
        Kind::List(List {
            item: T::SHAPE,
            min: N,
            max: N,
        }),
    ));
}

impl<K: Shape, V: Shape> Shape for BTreeMap<K, V> {
    const ID: u64 = mix(mix(hash("{}"), K::ID), V::ID);
    const SHAPE: Link<'static> = Link::new(&Node::new(
        Self::ID,
        Kind::Object(Object::map(K::SHAPE, V::SHAPE)),
    ));
}

impl<T: Shape> Shape for Range<T> {
    const ID: u64 = mix(hash("Range"), T::ID);
    const SHAPE: Link<'static> = Link::new(&Node::named(
        Self::ID,
        "Range",
        "",
        closed(&[
            Field::required("start", T::SHAPE),
            Field::required("end", T::SHAPE),
        ]),
    ));
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Shape, $($rest: Shape),*> Shape for ($first, $($rest,)*) {
            const ID: u64 = mix(<($($rest,)*)>::ID, $first::ID);
            const SHAPE: Link<'static> =
                Link::new(&Node::new(Self::ID, Kind::Tuple(&[$first::SHAPE, $($rest::SHAPE),*])));
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);
