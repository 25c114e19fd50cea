//! Drives a Chromium-family browser for AI agents. See docs/architecture.md for the layers.

pub mod error;
pub mod op;

pub mod audit;
pub mod cookies;
pub mod keys;
pub mod policy;
pub mod redact;
pub mod vault;

pub mod guard;
pub mod launch;
