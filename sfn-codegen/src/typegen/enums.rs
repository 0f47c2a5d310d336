//! Unions, as `Option`s and as enums in the form that serde has for them.

use std::cmp::Reverse;
use std::collections::HashSet;

use sfn_shape::{Field, Kind, Object, Presence, Rest, Strings, Type};

use super::Types;
use super::item::{Body, Rust, Tagging, Variant};
use super::names::{Hint, Names};

/// The shapes that `ty` is a union of, with nested unions opened.
fn leaves(ty: Type<'_>) -> Vec<Type<'_>> {
    let (mut leaves, mut pending, mut seen) = (Vec::new(), vec![ty], HashSet::new());
    while let Some(ty) = pending.pop() {
        match ty.kind() {
            _ if !seen.insert(ty.id()) => {}
            Kind::Union(members) => pending.extend(members.iter().rev().map(|m| ty.follow(*m))),
            _ => leaves.push(ty),
        }
    }
    leaves
}

fn is_null(ty: &Type<'_>) -> bool {
    matches!(ty.kind(), Kind::Null)
}

/// The members of a union other than `null`.
fn values(ty: Type<'_>) -> Vec<Type<'_>> {
    let Kind::Union(members) = ty.kind() else {
        return vec![ty];
    };
    members
        .iter()
        .map(|member| ty.follow(*member))
        .filter(|member| !is_null(member))
        .collect()
}

/// Whether `ty` is a union that neither `Option` nor `sfn::Value` can stand for.
pub(super) fn needs_enum(ty: Type<'_>) -> bool {
    values(ty).len() != 1
        && !leaves(ty)
            .iter()
            .any(|leaf| matches!(leaf.kind(), Kind::Any))
}

/// The type whose item is `index`. An enum leaves its `null` to an `Option`.
pub(super) fn with_null(ty: Type<'_>, index: usize) -> Rust {
    if needs_enum(ty) && leaves(ty).iter().any(is_null) {
        Rust::Option(Box::new(Rust::Item(index)))
    } else {
        Rust::Item(index)
    }
}

impl<'a> Types<'a> {
    pub(super) fn inline_union(&mut self, ty: Type<'a>, hint: &Hint) -> Option<Rust> {
        if needs_enum(ty) {
            return None;
        }
        let [only] = values(ty)[..] else {
            return Some(Rust::ANY);
        };
        Some(match self.spell(only, &hint.unless_named(ty.name())) {
            nullable @ (Rust::Option(_) | Rust::ANY) => nullable,
            inner => Rust::Option(Box::new(inner)),
        })
    }

    pub(super) fn enumeration(&mut self, ty: Type<'a>, name: &str) -> Body {
        let mut leaves = leaves(ty);
        leaves.retain(|leaf| !is_null(leaf));
        let mut closed = false;
        let (tagging, mut variants) = if let Some(tag) = common_tag(&leaves) {
            closed = leaves
                .iter()
                .all(|leaf| object(leaf).is_some_and(|o| matches!(o.rest, Rest::Denied)));
            let variants = leaves
                .iter()
                .filter_map(|leaf| self.tagged_variant(*leaf, tag, name));
            (Tagging::Internal(tag.to_owned()), variants.collect())
        } else if let Some(variants) = self.external_variants(ty, &leaves, name) {
            (Tagging::External, variants)
        } else {
            // serde takes the first variant that fits, so the most demanding go first.
            leaves.sort_by_key(|leaf| Reverse(demands(*leaf)));
            let variants = leaves.iter().map(|leaf| self.untagged_variant(*leaf, name));
            (Tagging::Untagged, variants.collect::<Vec<_>>())
        };
        let mut names = Names::of_variants();
        for variant in &mut variants {
            variant.name = names.type_name(&Hint::new(
                "",
                variant.tag.as_ref().unwrap_or(&variant.name),
            ));
        }
        Body::Enum {
            variants,
            tagging,
            closed,
        }
    }

    fn tagged_variant(&mut self, leaf: Type<'a>, tag: &str, owner: &str) -> Option<Variant> {
        Some(Variant {
            tag: Some(tag_value(leaf, tag)?.to_owned()),
            doc: leaf.doc().to_owned(),
            members: self.members(leaf, object(&leaf)?, owner, Some(tag)),
            ..Variant::default()
        })
    }

    /// The variants, if each leaf is some strings or an object with one key, and all differ.
    fn external_variants(
        &mut self,
        ty: Type<'a>,
        leaves: &[Type<'a>],
        owner: &str,
    ) -> Option<Vec<Variant>> {
        let mut cases = Vec::new();
        for leaf in leaves {
            match leaf.kind() {
                Kind::String(Strings::OneOf(names)) => {
                    let doc = if names.len() == 1 && leaf.id() != ty.id() {
                        leaf.doc()
                    } else {
                        ""
                    };
                    cases.extend(names.iter().map(|name| (name.text, doc, None)));
                }
                Kind::Object(Object {
                    fields: [only],
                    flattened: [],
                    rest: Rest::Denied,
                    ..
                }) if leaf.presence(only) == Presence::Always => {
                    cases.push((only.name.text, leaf.doc(), Some(leaf.follow(only.shape))));
                }
                _ => return None,
            }
        }
        let mut seen = HashSet::new();
        cases.retain(|(tag, _, value)| seen.insert((*tag, value.map(|value| value.id()))));
        if !all_differ(cases.iter().map(|(tag, ..)| *tag)) {
            return None;
        }
        let variants = cases.into_iter().map(|(tag, doc, value)| Variant {
            tag: Some(tag.to_owned()),
            doc: doc.to_owned(),
            value: value.map(|value| self.spell(value, &Hint::new(owner, tag))),
            ..Variant::default()
        });
        Some(variants.collect())
    }

    fn untagged_variant(&mut self, leaf: Type<'a>, owner: &str) -> Variant {
        let name = match leaf.kind() {
            Kind::Object(_) if !leaf.name().is_empty() => leaf.name(),
            Kind::Object(Object {
                fields: [first, ..],
                ..
            }) => first.name.text,
            Kind::Object(_) => "Object",
            Kind::List(_) | Kind::Tuple(_) => "List",
            Kind::Boolean(_) => "Boolean",
            Kind::Number(range) if range.integer => "Integer",
            Kind::Number(_) => "Number",
            Kind::String(Strings::OneOf(_)) => "Word",
            _ => "Text",
        };
        let value = self.spell(leaf, &Hint::new("", owner).with(name));
        Variant {
            name: name.to_owned(),
            value: Some(value),
            ..Variant::default()
        }
    }
}

fn object<'a>(ty: &Type<'a>) -> Option<&'a Object<'a>> {
    match ty.kind() {
        Kind::Object(object) => Some(object),
        _ => None,
    }
}

/// The one string that the field `tag` of `leaf` always holds.
fn tag_value<'a>(leaf: Type<'a>, tag: &str) -> Option<&'a str> {
    let field = object(&leaf)?
        .fields
        .iter()
        .find(|field| field.name.text == tag)?;
    match leaf.follow(field.shape).kind() {
        Kind::String(Strings::OneOf([only])) if leaf.presence(field) == Presence::Always => {
            Some(only.text)
        }
        _ => None,
    }
}

/// A key whose value tells all the leaves apart.
fn common_tag<'a>(leaves: &[Type<'a>]) -> Option<&'a str> {
    let mut keys = object(leaves.first()?)?
        .fields
        .iter()
        .map(|field| field.name.text);
    keys.find(|key| {
        let values: Option<Vec<_>> = leaves.iter().map(|leaf| tag_value(*leaf, key)).collect();
        values.is_some_and(all_differ)
    })
}

fn all_differ<'t>(texts: impl IntoIterator<Item = &'t str>) -> bool {
    let mut seen = HashSet::new();
    texts.into_iter().all(|text| seen.insert(text))
}

fn demands(leaf: Type<'_>) -> usize {
    let is_needed = |field: &&Field<'_>| leaf.presence(field) == Presence::Always;
    match leaf.kind() {
        // serde reads a struct from a list too, so lists must be tried before any struct.
        Kind::List(_) | Kind::Tuple(_) => usize::MAX,
        Kind::Object(object) => object.fields.iter().filter(is_needed).count(),
        Kind::Number(range) => usize::from(range.integer),
        Kind::String(Strings::OneOf(_)) => 1,
        _ => 0,
    }
}
