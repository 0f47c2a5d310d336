//! `Value` as a type among others: `From`, `Index`, comparisons, `Serialize` and `Deserialize`.

use std::fmt;
use std::ops::Index;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::number::Repr;
use super::ser::NUMBER_TOKEN;
use super::{Array, Error, Number, Object, Text, Value};

macro_rules! from {
    ($($source:ty => $convert:expr,)*) => {$(
        impl From<$source> for Value {
            #[inline(always)]
            fn from(source: $source) -> Self {
                $convert(source)
            }
        }
    )*};
}

from! {
    () => |()| Value::Null,
    bool => Value::Bool,
    f64 => |float| Number::from_f64(float).map_or(Value::Null, Value::Number),
    Number => Value::Number,
    &str => |text| Value::String(Text::new(text)),
    String => |text: String| Value::String(text.into()),
    Text => Value::String,
    Array => Value::Array,
    Object => Value::Object,
    &Value => Value::clone,
    serde_json::Value => |json| Value::from(&json),
    &serde_json::Value => |json| from_json(json, 0),
}

fn from_json(json: &serde_json::Value, depth: usize) -> Value {
    use serde_json::Value as Json;
    let inner = |json| from_json(json, depth + 1);
    match json {
        // The containers above this one are marked as too deep when they are built.
        _ if depth > Value::MAX_DEPTH => Value::Null,
        Json::Array(items) => items.iter().map(inner).collect(),
        Json::Object(members) => {
            let members = members
                .iter()
                .map(|(key, json)| (key.as_str(), inner(json)));
            Value::Object(members.collect())
        }
        scalar => Value::from_typed(scalar).unwrap_or_default(),
    }
}

impl From<&Value> for serde_json::Value {
    /// Rounds numbers that `serde_json` cannot hold.
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(boolean) => Self::Bool(*boolean),
            Value::Number(number) => (number.as_i64().map(Self::from))
                .or_else(|| number.as_u64().map(Self::from))
                .unwrap_or_else(|| number.as_f64().into()),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => items.iter().map(Self::from).collect(),
            Value::Object(object) => object.iter().map(|(k, v)| (k.as_str(), v)).collect(),
        }
    }
}

impl From<Value> for serde_json::Value {
    fn from(value: Value) -> Self {
        Self::from(&value)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().collect())
    }
}

impl Index<&str> for Value {
    type Output = Value;

    /// The member named `key`, or `null` if there is none.
    fn index(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(&Value::Null)
    }
}

impl Index<usize> for Value {
    type Output = Value;

    /// The element at `index`, or `null` if there is none.
    fn index(&self, index: usize) -> &Value {
        let item = self.as_array().and_then(|items| items.get(index));
        item.unwrap_or(&Value::Null)
    }
}

macro_rules! comparable {
    ($($other:ty => $equals:expr,)*) => {$(
        impl PartialEq<$other> for Value {
            fn eq(&self, other: &$other) -> bool {
                let equals: fn(&Value, &$other) -> bool = $equals;
                equals(self, other)
            }
        }
    )*};
}

comparable! {
    bool => |value, other| value.as_bool() == Some(*other),
    i32 => |value, other| value.as_i64() == Some((*other).into()),
    i64 => |value, other| value.as_i64() == Some(*other),
    u64 => |value, other| value.as_u64() == Some(*other),
    f64 => |value, other| value.as_f64() == Some(*other),
    &str => |value, other| value.as_str() == Some(other),
    String => |value, other| value.as_str() == Some(other),
    serde_json::Value => |value, other| *value == from_json(other, 0),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if self.is_too_deep() => Err(serde::ser::Error::custom(Error::too_deep())),
            Self::Null => serializer.serialize_unit(),
            Self::Bool(boolean) => serializer.serialize_bool(*boolean),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => serializer.collect_seq(items),
            Self::Object(object) => object.serialize(serializer),
        }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (key.as_str(), value)))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(unsigned) = self.as_u64() {
            return serializer.serialize_u64(unsigned);
        }
        match &self.0 {
            Repr::Integer(integer) => serializer.serialize_i64(*integer),
            Repr::Long(long) if let Ok(wide) = long.digits.parse() => {
                serializer.serialize_i128(wide)
            }
            Repr::Long(long) if let Ok(wide) = long.digits.parse() => {
                serializer.serialize_u128(wide)
            }
            _ => serializer.serialize_f64(self.as_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AnyValue { depth: 0 }.deserialize(deserializer)
    }
}

#[derive(Clone, Copy)]
struct AnyValue {
    depth: usize,
}

impl AnyValue {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == Value::MAX_DEPTH {
            return Err(E::custom(Error::too_deep()));
        }
        let depth = self.depth + 1;
        Ok(Self { depth })
    }
}

impl<'de> DeserializeSeed<'de> for AnyValue {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($scalar:ty))*) => {$(
        fn $method<E>(self, scalar: $scalar) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    visit_scalars! {
        visit_bool(bool) visit_i64(i64) visit_i128(i128) visit_u64(u64) visit_u128(u128)
        visit_f64(f64) visit_str(&str)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Value::Array(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        let mut members = Object::default();
        while let Some(key) = map.next_key_seed(inner)? {
            let key = key.into_key().map_err(de::Error::custom)?;
            match map.next_value_seed(inner)? {
                Value::String(digits) if *key == *NUMBER_TOKEN => {
                    return digits.parse().map_err(de::Error::custom);
                }
                value => members.insert(key, value),
            }
        }
        Ok(members.into())
    }
}
