//! Drives a Chromium-family browser for AI agents. See docs/architecture.md for the layers.

pub mod error;
pub mod log;
pub mod one_or_many;
pub mod op;
pub mod suffix;
pub mod wording;

pub mod audit;
pub mod cdp;
pub mod cookies;
pub mod keys;
pub mod policy;
pub mod redact;
pub mod vault;

pub mod guard;
pub mod launch;

pub mod tab;

pub mod browser;

pub mod panel;

#[cfg(not(test))]
mod node;

#[cfg(test)]
mod typescript;

/// Property tests see the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
