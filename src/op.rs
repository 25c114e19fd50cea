//! One `Op` per call: its deadline, its cancel token, and what it is waiting for.

use crate::error::{Code, Error, Result};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a page may leave a small question unanswered before it counts as hung.
const DEFAULT_PATIENCE: Duration = Duration::from_secs(5);

pub struct Op {
    chosen_timeout: Option<Duration>,
    started: Instant,
    cancel: CancellationToken,
    waiting_for: Mutex<String>,
    committed: AtomicBool,
}

impl Op {
    pub fn new(timeout: Option<Duration>, cancel: CancellationToken) -> Self {
        Self {
            chosen_timeout: timeout,
            started: Instant::now(),
            cancel,
            waiting_for: Mutex::new("the browser".into()),
            committed: AtomicBool::new(false),
        }
    }

    fn timeout(&self) -> Duration {
        self.chosen_timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    pub fn deadline(&self) -> Instant {
        self.started + self.timeout()
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// A caller who chose a timeout has said how slow the page may be.
    pub fn patience(&self) -> Duration {
        self.chosen_timeout.unwrap_or(DEFAULT_PATIENCE)
    }

    /// Completes the sentence "Timed out waiting for …".
    pub fn waiting_for(&self, what: impl Into<String>) {
        *self.waiting_for.lock() = what.into();
    }

    /// Call just before sending something that cannot be taken back.
    pub fn commit(&self) {
        self.committed.store(true, Ordering::Relaxed);
    }

    /// Drops `work` at the deadline or on cancellation, so its clean-up belongs in drop guards.
    pub async fn run<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = tokio::select! {
            biased;
            () = self.cancel.cancelled() => Err(Error::new(
                Code::Aborted,
                "The call was aborted.",
                "Take a snapshot to see where the page stands before going on.",
            )),
            outcome = work => outcome,
            () = tokio::time::sleep_until(self.deadline()) => Err(Error::new(
                Code::Timeout,
                format!("Timed out after {} ms waiting for {}.", self.timeout().as_millis(), self.waiting_for.lock()),
                "Take a snapshot to see where the page stands, or allow more time with timeoutMs.",
            )),
        };
        outcome.map_err(|error| Error { effect_may_have_committed: self.committed.load(Ordering::Relaxed), ..error })
    }
}

impl Default for Op {
    fn default() -> Self {
        Self::new(None, CancellationToken::new())
    }
}
