//! Our isolated world in each document: the calls that it answers, and the refs of its elements.

pub mod calls;
#[cfg(test)]
mod declarations;
mod explain;
mod fault;
mod inspect;
mod line;
mod reach;
mod refs;
pub mod shapes;

pub use fault::{Attempt, Fault, Refusal};
pub use line::World;
pub use refs::{Handle, LOOK_AGAIN, Refs};
