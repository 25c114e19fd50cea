//! Flows: what was done, as a file that can be done again with no model.

mod file;
mod journal;
mod replay;

pub use file::{Flow, ReplayOptions};
pub use journal::{FlowOptions, Journal};
