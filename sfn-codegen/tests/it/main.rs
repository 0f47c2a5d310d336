//! The integration tests, in one binary.

#[cfg(feature = "build")]
mod bundle;
#[cfg(feature = "schema")]
mod check;
#[cfg(all(feature = "import", feature = "source"))]
mod dsl;
#[cfg(all(feature = "jsonata", feature = "schema"))]
mod jsonata;
#[cfg(feature = "policy")]
mod policy;
#[cfg(feature = "schema")]
mod routes;
#[cfg(all(feature = "jsonata", feature = "schema"))]
mod soundness;
