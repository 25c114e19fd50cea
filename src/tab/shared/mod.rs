//! What all tabs of one `Browser` share. Each part keeps its own state and rules.

mod fence;
mod logins;
mod notices;

pub use fence::Fence;
pub use logins::{Logins, Submission};
pub use notices::Notices;

use crate::policy::Policy;
use crate::redact::Redactor;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::Instant;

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

pub struct Surroundings {
    pub fence: Arc<Fence>,
    pub notices: Arc<Notices>,
    pub redactor: Redactor,
    pub logins: Logins,
    pub downloads: watch::Sender<DownloadActivity>,
    pub platform: Platform,
    /// The longest that an action waits for the work it caused.
    pub settle_cap: Duration,
    pub(super) next_ref: AtomicU64,
    /// Outlasts a link, so that no id is ever given to a second tab.
    pub next_tab: AtomicU64,
}

impl Surroundings {
    pub fn new(policy: Policy, attached: bool, settle_cap: Duration) -> Self {
        let notices = Arc::<Notices>::default();
        Self {
            fence: Arc::new(Fence::new(policy, attached, notices.clone())),
            notices,
            redactor: Redactor::default(),
            logins: Logins::default(),
            downloads: watch::Sender::default(),
            platform: Platform::default(),
            settle_cap,
            next_ref: AtomicU64::new(0),
            next_tab: AtomicU64::new(1),
        }
    }
}
