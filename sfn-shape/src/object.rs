//! The shape of JSON objects.

use crate::{Link, Name, hash};

/// The size of an object's index. A power of two.
const SLOTS: usize = 128;
/// Stands in an index where no key does.
const VACANT: u8 = u8::MAX;

/// Objects: a struct, a map, or both at once.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    /// The keys that are known by name.
    pub fields: &'a [Field<'a>],
    /// Shapes whose keys stand in this object too (`#[serde(flatten)]`).
    ///
    /// A part is an object, whose `Rest::Denied` does not count here; a union of parts; `null`,
    /// which adds no key; or any JSON, which adds any keys. Where a part is a unit variant, a
    /// string, serde writes that string as a key with the value `null`.
    pub flattened: &'a [Link<'a>],
    /// All other keys.
    pub rest: Rest<'a>,
    /// What [`Object::index_of`] gives for the keys of `fields`. It spares a constant the search.
    pub index: Option<&'a [u8; SLOTS]>,
}

impl<'a> Object<'a> {
    /// A plain struct.
    pub const fn of(fields: &'a [Field<'a>]) -> Self {
        Self {
            fields,
            flattened: &[],
            rest: Rest::Ignored,
            index: None,
        }
    }

    /// A map.
    pub const fn map(key: Link<'a>, value: Link<'a>) -> Self {
        Self {
            fields: &[],
            flattened: &[],
            rest: Rest::Entries { key, value },
            index: None,
        }
    }

    /// The index for fields with these keys, unless they are too few to need one, or too many.
    pub fn index_of<'k>(keys: impl ExactSizeIterator<Item = &'k str>) -> Option<[u8; SLOTS]> {
        (4..usize::from(VACANT)).contains(&keys.len()).then(|| {
            let mut index = [VACANT; SLOTS];
            for (key, position) in keys.zip(0..) {
                let slot = &mut index[hash(key) as usize & (SLOTS - 1)];
                *slot = position.min(*slot);
            }
            index
        })
    }

    /// The first of `fields` whose key has this hash.
    pub(crate) const fn field(&self, key: u64) -> Option<&'a Field<'a>> {
        if let Some(index) = self.index {
            match index[key as usize & (SLOTS - 1)] {
                VACANT => return None,
                position => {
                    let field = &self.fields[position as usize];
                    if field.name.hash == key {
                        return Some(field);
                    }
                }
            }
        }
        let mut fields = self.fields;
        while let [field, rest @ ..] = fields {
            if field.name.hash == key {
                return Some(field);
            }
            fields = rest;
        }
        None
    }
}

/// The keys of an [`Object`] beyond its fields.
#[derive(Clone, Copy, Debug)]
pub enum Rest<'a> {
    /// A producer writes none, and a consumer skips them.
    Ignored,
    /// A producer writes none, and a consumer refuses them.
    Denied,
    /// There may be any number of them.
    Entries {
        /// The keys: strings, or numbers or booleans that are written as strings.
        key: Link<'a>,
        /// The shape of every value.
        value: Link<'a>,
    },
}

/// Whether an object has a field. A field that is there may still be `null`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// A producer always writes it, and a consumer needs it.
    Always,
    /// A producer may leave it out, so reading it needs a guard. A consumer does without.
    Sometimes,
    /// Nobody promises it, but it is read without a guard, as most members of an AWS response are.
    /// A consumer does without.
    Usually,
}

impl Presence {
    /// Whether serde needs a field that has no default, given its type's `Shape::SOME`.
    #[doc(hidden)]
    pub const fn by_type(some: Option<Link<'_>>) -> Self {
        match some {
            Some(_) => Self::Sometimes,
            None => Self::Always,
        }
    }
}

/// A named key of an [`Object`].
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The key.
    pub name: Name<'a>,
    /// Other keys that a consumer takes in its place. Producers never write them.
    pub aliases: &'a [Name<'a>],
    /// The Rust field's name where it differs from the key, for hints. Otherwise empty.
    pub rust_name: &'a str,
    /// The value.
    pub shape: Link<'a>,
    /// The field's documentation.
    pub doc: &'a str,
    /// Its presence in each [`View`](crate::View), in their order. Read it with
    /// [`Type::presence`](crate::Type::presence).
    pub presence: [Presence; 3],
}

impl<'a> Field<'a> {
    /// A field that is the same in every view.
    pub const fn new(name: &'a str, shape: Link<'a>, presence: Presence) -> Self {
        Self {
            name: Name::new(name),
            aliases: &[],
            rust_name: "",
            shape,
            doc: "",
            presence: [presence; 3],
        }
    }

    /// A field that is always there.
    pub const fn required(name: &'a str, shape: Link<'a>) -> Self {
        Self::new(name, shape, Presence::Always)
    }
}

#[cfg(test)]
mod tests {
    use super::{Field, Link, Object, hash};

    #[test]
    fn an_index_finds_each_field_and_no_other() {
        let keys: Vec<_> = (0..300).map(|number| format!("key{number}")).collect();
        for count in [0, 3, 4, 30, 254, 255] {
            let own = keys[..count].iter().map(String::as_str);
            let fields: Vec<_> = own
                .clone()
                .map(|key| Field::required(key, Link::ANY))
                .collect();
            let index = Object::index_of(own);
            let object = Object {
                index: index.as_ref(),
                ..Object::of(&fields)
            };
            for (position, key) in keys.iter().enumerate() {
                let found = object.field(hash(key)).map(|field| field.name.text);
                assert_eq!(found, (position < count).then_some(key.as_str()));
            }
        }
    }
}
