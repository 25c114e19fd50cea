//! One `Op` per call: its deadline, its cancel token, and what it is waiting for.

use crate::error::{Code, Error, Result};
use futures_util::FutureExt;
use futures_util::future::select_all;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a page may leave a small question unanswered before it counts as hung.
const DEFAULT_PATIENCE: Duration = Duration::from_secs(5);

pub struct Op {
    chosen_timeout: Option<Duration>,
    started: Instant,
    default_timeout: Mutex<Duration>,
    /// Any of them aborts the call.
    cancels: Vec<CancellationToken>,
    waiting_for: Mutex<String>,
    commits: AtomicU32,
    partial_matches: AtomicU32,
}

impl Op {
    pub fn new(timeout: Option<Duration>, cancels: Vec<CancellationToken>) -> Self {
        Self {
            chosen_timeout: timeout,
            started: Instant::now(),
            default_timeout: Mutex::new(DEFAULT_TIMEOUT),
            cancels,
            waiting_for: Mutex::new("the browser".into()),
            commits: AtomicU32::new(0),
            partial_matches: AtomicU32::new(0),
        }
    }

    fn timeout(&self) -> Duration {
        self.chosen_timeout.unwrap_or(*self.default_timeout.lock())
    }

    /// Gives a call that is made of several the default time again, from now, plus `extra`.
    pub fn renew(&self, extra: Duration) {
        *self.default_timeout.lock() = self.elapsed() + DEFAULT_TIMEOUT + extra;
    }

    async fn cancelled(&self) {
        let any = self.cancels.iter().map(|cancel| cancel.cancelled().boxed());
        select_all(any.chain([std::future::pending().boxed()])).await;
    }

    async fn expired(&self) {
        while Instant::now() < self.deadline() {
            tokio::time::sleep_until(self.deadline()).await;
        }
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
        self.commits.fetch_add(1, Ordering::Relaxed);
    }

    pub fn commits(&self) -> u32 {
        self.commits.load(Ordering::Relaxed)
    }

    /// Call when an element is found by only a part of its name. A flow holds any other to its whole name.
    pub fn note_partial_match(&self) {
        self.partial_matches.fetch_add(1, Ordering::Relaxed);
    }

    pub fn partial_matches(&self) -> u32 {
        self.partial_matches.load(Ordering::Relaxed)
    }

    /// Drops `work` at the deadline or on cancellation, so its clean-up belongs in drop guards.
    pub async fn run<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = tokio::select! {
            biased;
            () = self.cancelled() => Err(Error::new(
                Code::Aborted,
                "The call was aborted.",
                "Take a snapshot to see where the page stands before going on.",
            )),
            outcome = work => outcome,
            () = self.expired() => Err(Error::new(
                Code::Timeout,
                format!("Timed out after {} ms waiting for {}.", self.timeout().as_millis(), self.waiting_for.lock()),
                "Take a snapshot to see where the page stands, or allow more time with timeoutMs.",
            )),
        };
        outcome.map_err(|error| Error { effect_may_have_committed: self.commits() > 0, ..error })
    }
}

impl Default for Op {
    fn default() -> Self {
        Self::new(None, Vec::new())
    }
}
