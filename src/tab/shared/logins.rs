//! What a `Browser` knows of logins, across its tabs and across reconnections.

use crate::tab::Tab;
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::Weak;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use tokio::sync::watch;
use zeroize::Zeroizing;

#[derive(Default)]
pub struct Logins {
    /// The loader of each document that was given a saved password.
    pub(in crate::tab) filled: Mutex<HashSet<String>>,
    pub(in crate::tab) watched: AtomicBool,
    pub(in crate::tab) agent_actions: AtomicUsize,
    /// The latest that a person submitted.
    pub submissions: watch::Sender<Option<Submission>>,
}

/// While this lives, typing is the agent's and not a person's.
pub struct AgentAction<'a>(&'a Logins);

impl Logins {
    pub fn set_watched(&self, watched: bool) {
        self.watched.store(watched, Ordering::Relaxed);
        self.submissions.send_replace(None);
    }

    pub fn agent_action(&self) -> AgentAction<'_> {
        self.agent_actions.fetch_add(1, Ordering::Relaxed);
        AgentAction(self)
    }
}

impl Drop for AgentAction<'_> {
    fn drop(&mut self) {
        self.0.agent_actions.fetch_sub(1, Ordering::Relaxed);
    }
}

#[derive(Clone)]
pub struct Submission {
    pub(in crate::tab) tab: Weak<Tab>,
    pub origin: String,
    pub username: String,
    pub password: Zeroizing<String>,
}
