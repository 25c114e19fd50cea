//! The newest entries of a log, kept so that a page which opens late still sees what happened.

use serde_json::Value;
use std::collections::VecDeque;
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::sync::watch;

const KEPT: usize = 200;

#[derive(Default)]
struct Entries {
    newest: VecDeque<Value>,
    total: usize,
}

#[derive(Default)]
pub struct Journal(watch::Sender<Entries>);

impl Journal {
    pub fn add(&self, entry: Value) {
        self.0.send_modify(|entries| {
            entries.total += 1;
            entries.newest.push_back(entry);
            entries.newest.drain(..entries.newest.len().saturating_sub(KEPT));
        });
    }

    pub async fn keep(&self, mut activity: broadcast::Receiver<Value>) {
        loop {
            match activity.recv().await {
                Ok(entry) => self.add(entry),
                Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return,
            }
        }
    }

    /// Waits for entries after the first `read`, and counts them as read.
    pub async fn after(&self, read: &mut usize) -> Vec<Value> {
        let mut changes = self.0.subscribe();
        let Ok(entries) = changes.wait_for(|entries| entries.total > *read).await else { return Vec::new() };
        let unread = entries.total - std::mem::replace(read, entries.total);
        entries.newest.iter().skip(entries.newest.len().saturating_sub(unread)).cloned().collect()
    }
}
