//! What all tabs of one `Browser` share. Each part keeps its own state and rules.

mod fence;
mod logins;
mod mocks;
mod notices;

pub use fence::Fence;
pub use logins::{Logins, Submission};
pub use mocks::{Mock, Mocked, Mocks};
pub use notices::Notices;

use crate::guard::Lookout;
use crate::policy::Policy;
use crate::redact::Redactor;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;
use tokio::sync::{broadcast, watch};
use tokio::time::Instant;

const SAVED_BACKLOG: usize = 16;

#[derive(Default)]
pub struct DownloadActivity {
    pub running: u32,
    pub last_begun: Option<Instant>,
}

/// What the current link has learnt of its browser.
#[derive(Default)]
pub struct Platform {
    /// Whether it runs with our launch flags.
    pub launched: AtomicBool,
    /// On macOS, editing shortcuts are commands that the key event has to name.
    pub on_mac: AtomicBool,
}

#[derive(Clone)]
pub struct Surroundings {
    pub fence: Arc<Fence>,
    /// The one part that each tab has of its own.
    pub notices: Arc<Notices>,
    pub redactor: Arc<Redactor>,
    pub logins: Arc<Logins>,
    pub mocks: Arc<Mocks>,
    pub downloads: watch::Sender<DownloadActivity>,
    /// Each download that is saved in our own folder.
    pub saved: broadcast::Sender<PathBuf>,
    pub platform: Arc<Platform>,
    /// The longest that an action waits for the work it caused.
    pub settle_cap: Duration,
    pub(super) next_ref: Arc<AtomicU64>,
    /// Outlasts a link, so that no id is ever given to a second tab.
    pub next_tab: Arc<AtomicU64>,
}

impl Surroundings {
    pub fn new(policy: Policy, attached: bool, lookout: Option<Lookout>, settle_cap: Duration) -> Self {
        let notices = Arc::<Notices>::default();
        Self {
            fence: Arc::new(Fence::new(policy, attached, lookout, notices.clone())),
            notices,
            redactor: Arc::default(),
            logins: Arc::default(),
            mocks: Arc::default(),
            downloads: watch::Sender::default(),
            saved: broadcast::Sender::new(SAVED_BACKLOG),
            platform: Arc::default(),
            settle_cap,
            next_ref: Arc::default(),
            next_tab: Arc::new(1.into()),
        }
    }

    pub fn of_tab(&self, id: &str) -> Self {
        Self { notices: Arc::new(self.notices.of_tab(id)), ..self.clone() }
    }
}
