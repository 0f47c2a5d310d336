//! Turns any `Serialize` type into a [`Value`], as `serde_json` would write it.

use serde::Serialize;
use serde::ser;

use super::{Error, Object, Text, Value};

/// `serde_json` disguises a number (with `arbitrary_precision`) and a `RawValue` as a struct of
/// this name, whose one field is the JSON text.
pub(super) const NUMBER_TOKEN: &str = "$serde_json::private::Number";
const RAW_TOKEN: &str = "$serde_json::private::RawValue";

impl Value {
    /// The key that `serde_json` makes of a map key that serializes as this value.
    pub(super) fn into_key(self) -> Result<Text, Error> {
        match self {
            Self::String(text) => Ok(text),
            Self::Number(_) | Self::Bool(_) => Ok(self.to_json().into()),
            _ => Err(Error::new("a key must be a string")),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Serializer {
    depth: usize,
}

impl Serializer {
    pub(super) const ROOT: Self = Self { depth: 0 };

    #[inline]
    fn inner(self) -> Result<Self, Error> {
        if self.depth == Value::MAX_DEPTH {
            return Err(Error::too_deep());
        }
        let depth = self.depth + 1;
        Ok(Self { depth })
    }
}

fn tagged(variant: &str, content: Value) -> Value {
    Value::Object(Object::from_iter([(variant, content)]))
}

macro_rules! serialize_scalars {
    ($($method:ident($scalar:ty))*) => {$(
        #[inline]
        fn $method(self, scalar: $scalar) -> Result<Value, Error> {
            Ok(scalar.into())
        }
    )*};
}

impl ser::Serializer for Serializer {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Sequence;
    type SerializeTuple = Sequence;
    type SerializeTupleStruct = Sequence;
    type SerializeTupleVariant = Variant<Sequence>;
    type SerializeMap = Map;
    type SerializeStruct = Map;
    type SerializeStructVariant = Variant<Map>;

    serialize_scalars! {
        serialize_bool(bool) serialize_f64(f64) serialize_str(&str)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128)
    }

    fn serialize_f32(self, float: f32) -> Result<Value, Error> {
        // Widening would turn 0.1 into 0.10000000149011612, which is not what goes over the wire.
        let shortest = zmij::Buffer::new().format(float).parse::<f64>();
        Ok(shortest.ok().into())
    }

    fn serialize_char(self, character: char) -> Result<Value, Error> {
        self.serialize_str(character.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Error> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Value, Error> {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result<Value, Error> {
        Ok(tagged(variant, value.serialize(self.inner()?)?))
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Sequence, Error> {
        Ok(Sequence {
            inner: self.inner()?,
            items: Vec::with_capacity(len.unwrap_or(0)),
        })
    }

    fn serialize_tuple(self, len: usize) -> Result<Sequence, Error> {
        self.serialize_seq(Some(len))
    }

    fn serialize_tuple_struct(self, _: &str, len: usize) -> Result<Sequence, Error> {
        self.serialize_seq(Some(len))
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        len: usize,
    ) -> Result<Variant<Sequence>, Error> {
        let content = self.inner()?.serialize_seq(Some(len))?;
        Ok(Variant { name, content })
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Map, Error> {
        Ok(Map {
            inner: self.inner()?,
            members: Object::with_capacity(len.unwrap_or(0)),
            key: Text::default(),
            disguised: None,
        })
    }

    #[inline]
    fn serialize_struct(self, _: &str, len: usize) -> Result<Map, Error> {
        self.serialize_map(Some(len))
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        len: usize,
    ) -> Result<Variant<Map>, Error> {
        let content = self.inner()?.serialize_map(Some(len))?;
        Ok(Variant { name, content })
    }
}

pub(super) struct Sequence {
    inner: Serializer,
    items: Vec<Value>,
}

macro_rules! sequences {
    ($($kind:ident::$method:ident)*) => {$(
        impl ser::$kind for Sequence {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
                self.items.push(item.serialize(self.inner)?);
                Ok(())
            }

            fn end(self) -> Result<Value, Error> {
                Ok(Value::Array(self.items.into()))
            }
        }
    )*};
}

sequences! {
    SerializeSeq::serialize_element
    SerializeTuple::serialize_element
    SerializeTupleStruct::serialize_field
}

pub(super) struct Map {
    inner: Serializer,
    members: Object,
    key: Text,
    disguised: Option<Value>,
}

impl ser::SerializeMap for Map {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.key = key.serialize(self.inner)?.into_key()?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let key = std::mem::take(&mut self.key);
        self.members.insert(key, value.serialize(self.inner)?);
        Ok(())
    }

    fn end(self) -> Result<Value, Error> {
        Ok(self.members.into())
    }
}

impl ser::SerializeStruct for Map {
    type Ok = Value;
    type Error = Error;

    #[inline]
    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &str,
        value: &T,
    ) -> Result<(), Error> {
        match (key, value.serialize(self.inner)?) {
            (NUMBER_TOKEN | RAW_TOKEN, Value::String(json)) => self.disguised = Some(json.parse()?),
            (_, value) => self.members.insert(Text::new(key), value),
        }
        Ok(())
    }

    #[inline]
    fn end(self) -> Result<Value, Error> {
        Ok(self.disguised.unwrap_or_else(|| self.members.into()))
    }
}

pub(super) struct Variant<T> {
    name: &'static str,
    content: T,
}

impl ser::SerializeTupleVariant for Variant<Sequence> {
    type Ok = Value;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
        ser::SerializeSeq::serialize_element(&mut self.content, item)
    }

    fn end(self) -> Result<Value, Error> {
        Ok(tagged(self.name, ser::SerializeSeq::end(self.content)?))
    }
}

impl ser::SerializeStructVariant for Variant<Map> {
    type Ok = Value;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        ser::SerializeStruct::serialize_field(&mut self.content, key, value)
    }

    fn end(self) -> Result<Value, Error> {
        Ok(tagged(self.name, ser::SerializeStruct::end(self.content)?))
    }
}
