//! Whether two shapes, which may be cyclic and come from two schemas, would be written alike.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use sfn_shape::{Kind, Link, Rest, Strings, Type};

/// Hashes that equal shapes share, by the shapes' ids.
#[derive(Default)]
pub(super) struct Fingerprints(HashMap<u64, Fingerprint>);

#[derive(Clone, Copy)]
struct Fingerprint {
    hash: u64,
    /// Whether no cycle can be reached from the shape.
    is_finite: bool,
}

impl Fingerprints {
    /// Covers all of `ty` but the parts that lead to a cycle, which equal shapes may enter at
    /// different depths.
    pub(super) fn of(&mut self, ty: Type<'_>) -> u64 {
        /// Stands for a shape until its parts are done, so a part that meets it is in a cycle.
        const OPEN: Fingerprint = Fingerprint {
            hash: 0,
            is_finite: false,
        };
        let mut pending = vec![(ty, false)];
        while let Some((ty, has_parts)) = pending.pop() {
            let parts = || links(ty).into_iter().map(|link| ty.follow(link));
            if has_parts {
                let mut hasher = DefaultHasher::new();
                let mut is_finite = true;
                outline(ty).hash(&mut hasher);
                for part in parts().map(|part| self.0[&part.id()]) {
                    part.is_finite.then_some(part.hash).hash(&mut hasher);
                    is_finite &= part.is_finite;
                }
                let hash = hasher.finish();
                self.0.insert(ty.id(), Fingerprint { hash, is_finite });
            } else if let Entry::Vacant(entry) = self.0.entry(ty.id()) {
                entry.insert(OPEN);
                pending.push((ty, true));
                pending.extend(parts().map(|part| (part, false)));
            }
        }
        self.0[&ty.id()].hash
    }
}

/// A hash of all that `ty` says itself, and nothing of the shapes that it links to.
fn outline(ty: Type<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (ty.name(), discriminant(ty.kind()), links(ty).len()).hash(&mut hasher);
    match ty.kind() {
        Kind::Number(range) => super::number(*range).hash(&mut hasher),
        Kind::String(Strings::OneOf(names)) => {
            names.iter().for_each(|name| name.text.hash(&mut hasher))
        }
        Kind::List(list) => (list.min, list.max).hash(&mut hasher),
        Kind::Object(object) => {
            discriminant(&object.rest).hash(&mut hasher);
            for field in object.fields {
                (field.name.text, discriminant(&ty.presence(field))).hash(&mut hasher);
                field
                    .aliases
                    .iter()
                    .for_each(|alias| alias.text.hash(&mut hasher));
            }
        }
        _ => {}
    }
    hasher.finish()
}

pub(super) fn equal(first: Type<'_>, second: Type<'_>) -> bool {
    let mut assumed = HashSet::new();
    let mut pending = vec![(first, second)];
    while let Some((first, second)) = pending.pop() {
        if !assumed.insert((first.id(), second.id())) {
            continue;
        }
        if outline(first) != outline(second) {
            return false;
        }
        let pairs = links(first).into_iter().zip(links(second));
        pending.extend(pairs.map(|(one, other)| (first.follow(one), second.follow(other))));
    }
    true
}

fn links(ty: Type<'_>) -> Vec<Link<'_>> {
    match ty.kind() {
        Kind::List(list) => vec![list.item],
        Kind::Tuple(links) | Kind::Union(links) => links.to_vec(),
        Kind::Object(object) => {
            let mut links: Vec<_> = object.fields.iter().map(|field| field.shape).collect();
            links.extend(object.flattened);
            if let Rest::Entries { key, value } = object.rest {
                links.extend([key, value]);
            }
            links
        }
        _ => Vec::new(),
    }
}
