//! The pattern of `StringMatches`.

use memchr::arch::all::{is_prefix, is_suffix};
use memchr::memmem::Finder;

/// The texts around a pattern's stars.
pub(super) struct Wildcards(Vec<Finder<'static>>);

impl Wildcards {
    /// Gives `None` if the pattern ends in a lone backslash.
    pub(super) fn new(pattern: &str) -> Option<Self> {
        let (mut pieces, mut piece) = (Vec::new(), String::new());
        let mut characters = pattern.chars();
        while let Some(character) = characters.next() {
            match character {
                '*' => pieces.push(Finder::new(&std::mem::take(&mut piece)).into_owned()),
                '\\' => match characters.next()? {
                    escaped @ ('*' | '\\') => piece.push(escaped),
                    other => piece.extend(['\\', other]),
                },
                _ => piece.push(character),
            }
        }
        pieces.push(Finder::new(&piece).into_owned());
        Some(Self(pieces))
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        let text = text.as_bytes();
        let [first, middle @ .., last] = &self.0[..] else {
            return self.0.first().is_some_and(|only| only.needle() == text);
        };
        // Unlike `strip_prefix`, these call no `memcmp`, which can be very slow on an empty text.
        let (first, last) = (first.needle(), last.needle());
        if !is_prefix(text, first) || !is_suffix(&text[first.len()..], last) {
            return false;
        }
        let inside = &text[first.len()..text.len() - last.len()];
        let after_middle = middle.iter().try_fold(inside, |rest, piece| {
            Some(&rest[piece.find(rest)? + piece.needle().len()..])
        });
        after_middle.is_some()
    }
}
