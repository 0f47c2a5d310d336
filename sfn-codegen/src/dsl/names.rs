//! Rust identifiers for ASL's names.

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::Ident;
use syn::ext::IdentExt;

/// Whether the word cannot be an identifier as it stands.
pub(crate) fn is_keyword(word: &str) -> bool {
    identifier(word).is_none()
}

fn identifier(word: &str) -> Option<Ident> {
    // syn accepts `gen`, which the 2024 edition reserves.
    syn::parse_str(word).ok().filter(|_| word != "gen")
}

/// An identifier's text, without `r#`.
pub(crate) fn text_of(ident: &Ident) -> String {
    let text = ident.unraw().to_string();
    // rustc's lexer normalizes identifiers, and the one that reads source files does not.
    #[cfg(feature = "source")]
    if !text.is_ascii() {
        return unicode_normalization::UnicodeNormalization::nfc(text.as_str()).collect();
    }
    text
}

/// The trait method for a handler.
pub(crate) fn method_for(handler: &Ident) -> Ident {
    let name = text_of(handler).to_snake_case();
    // `self` cannot be raw, and snake case drops the underscore that `_1st` needs.
    let spellings = [
        name.clone(),
        format!("r#{name}"),
        format!("{name}_"),
        format!("_{name}"),
    ];
    let method = spellings.iter().find_map(|spelling| identifier(spelling));
    let mut method = method.unwrap_or_else(|| handler.clone());
    method.set_span(handler.span());
    method
}

/// An identifier in upper camel case for any name. It may be taken already.
///
/// It keeps to ASCII, as rustc normalizes other letters and warns of mixed scripts.
pub(crate) fn identifier_for(name: &str) -> String {
    let words = name
        .replace('\'', "")
        .replace(|c: char| !c.is_ascii_alphanumeric(), " ");
    let identifier = words.to_upper_camel_case();
    if identifier.starts_with(char::is_alphabetic) && identifier != "Self" {
        identifier
    } else {
        format!("State{identifier}")
    }
}
