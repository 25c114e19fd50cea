//! The Chrome DevTools Protocol: a connection, its sessions, and the few commands and events in use.

pub mod commands;
mod connection;
pub mod events;
#[cfg_attr(windows, allow(dead_code, reason = "a browser on Windows is driven over its port"))]
mod hub;
#[cfg(unix)]
pub mod pipe;
#[cfg(test)]
mod protocol_test;
pub mod socket;
pub mod wire;

pub use connection::{Connection, Reply, Session, Transport, lost, tab_closed};
pub use hub::Hub;
