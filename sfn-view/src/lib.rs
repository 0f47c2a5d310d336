//! Pictures of state machines and of their runs.

mod graph;
mod report;
mod trace;
mod wording;

pub use graph::Graph;
pub use trace::Trace;
