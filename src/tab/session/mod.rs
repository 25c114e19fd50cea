//! A tab's CDP sessions: setting them up, and acting on their events as they come.

mod console;
mod interception;
mod prompts;
mod set_up;

pub use console::{Console, ConsoleEntry, ConsoleLog};
