//! The short while that an element gets to become usable.

use super::limits::SECOND;
use crate::op::Op;
use std::time::Duration;
use tokio::time::Instant;

#[derive(Default)]
pub struct Retries {
    first_failed: Option<Instant>,
}

impl Retries {
    /// Pauses and returns true, unless the time is up.
    pub async fn again(&mut self, op: &Op) -> bool {
        let waited = self.first_failed.get_or_insert_with(Instant::now).elapsed();
        let pause = (waited / 2).clamp(Duration::from_millis(8), Duration::from_millis(100));
        // The reason for a refusal says more than a timeout would.
        if waited >= SECOND || Instant::now() + 2 * pause + Duration::from_millis(50) > op.deadline() {
            return false;
        }
        tokio::time::sleep(pause).await;
        true
    }
}
