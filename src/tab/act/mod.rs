//! Actions. The page finds the element and says where it is or why not; real input does the rest.

mod choose;
mod click;
mod drag;
mod gesture;
mod input;
mod scroll;
mod upload;
mod write;

pub use click::ClickOptions;
pub use gesture::Gesture;
pub use input::{Point, Sent};
pub use scroll::ScrollOptions;
pub use upload::CHOOSER_OPENED;

use super::Tab;
use super::refs::Handle;
use super::snapshot::LONGEST_NAME;
use super::world::{Attempt, Cause, Fault};
use crate::error::Result;
use crate::op::Op;
use std::time::Duration;
use tokio::time::Instant;

const RETRY_FOR: Duration = Duration::from_millis(1000);

/// The short while that an element gets to become usable.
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
        if waited >= RETRY_FOR || Instant::now() + 2 * pause + Duration::from_millis(50) > op.deadline() {
            return false;
        }
        tokio::time::sleep(pause).await;
        true
    }
}

impl Tab {
    /// Repeats `attempt`, which must send no lasting input, while the refusal is one that may pass.
    async fn retrying<T, F: Future<Output = Attempt<T>>>(
        &self,
        op: &Op,
        handle: &Handle,
        attempt: impl Fn() -> F,
    ) -> Result<T> {
        let mut retries = Retries::default();
        loop {
            match attempt().await {
                Err(Fault::Refused(refusal))
                    if matches!(refusal.cause, Cause::Hidden | Cause::Covered | Cause::Disabled | Cause::Readonly)
                        && retries.again(op).await => {}
                other => return other.map_err(|fault| self.explain(fault, &handle.reference)),
            }
        }
    }

    fn name_length(&self) -> usize {
        self.around.fetch_length(LONGEST_NAME)
    }

    /// For an action without a target: fails if the page cannot take input.
    async fn require_page(&self, op: &Op) -> Result<super::world::World> {
        self.main_world(op).await.map_err(|fault| self.explain(fault, "The page"))
    }
}
