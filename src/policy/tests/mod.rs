//! Decisions only: nothing here opens a connection.

mod addresses;
mod rules;
mod uploads;

use proptest::test_runner::{Config, RngSeed};
use url::Url;

fn url(text: &str) -> Url {
    Url::parse(text).unwrap()
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
