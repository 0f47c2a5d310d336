//! Tests of the language.

mod documents;
mod rules;
mod services;
mod timestamps;
#[cfg(feature = "yaml")]
mod yaml;
