//! The record of what was done: one JSON line per action, with nothing that was typed.

mod entry;
mod log;

pub use entry::Entry;
pub use log::AuditLog;
