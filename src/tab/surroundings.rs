//! What all tabs of one `Browser` share.

use crate::error::{Code, Error, Result};
use crate::guard::Refusal;
use crate::policy::Policy;
use crate::redact::Redactor;
use crate::suffix::{public_suffix, registrable_domain};
use crate::wording::quoted;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::Instant;
use url::Url;

const MOST_EVENTS: usize = 12;
const MOST_REFUSALS: usize = 64;
/// The browser calls these for itself, whatever its flags say. Refusing that is no news to the agent.
const BROWSER_SERVICES: &[&str] =
    &["google.com", "googleapis.com", "gstatic.com", "gvt1.com", "brave.com", "microsoft.com", "vivaldi.com"];
const LONGEST_QUOTE: usize = 300;

#[derive(Default)]
pub struct DownloadActivity {
    pub running: u32,
    pub last_begun: Option<Instant>,
}

pub struct Surroundings {
    pub policy: Arc<Policy>,
    pub redactor: Redactor,
    /// The longest that an action waits for the work it caused.
    pub settle_cap: Duration,
    /// No guard stands behind the policy, so each tab has to see every request itself.
    pub enforces_by_interception: bool,
    /// Whether the browser runs with our launch flags.
    pub launched: AtomicBool,
    /// On macOS, editing shortcuts are commands that the key event has to name.
    pub on_mac: AtomicBool,
    pub downloads: watch::Sender<DownloadActivity>,
    pub logins: super::login::Logins,
    pub(super) next_ref: AtomicU64,
    events: Mutex<(Vec<String>, usize)>,
    refusals: Mutex<VecDeque<Refusal>>,
}

impl Surroundings {
    pub fn new(policy: Policy, attached: bool, settle_cap: Duration) -> Self {
        Self {
            enforces_by_interception: attached && policy.needs_guard(),
            policy: Arc::new(policy),
            redactor: Redactor::default(),
            settle_cap,
            launched: AtomicBool::new(false),
            on_mac: AtomicBool::new(false),
            downloads: watch::Sender::default(),
            logins: Default::default(),
            next_ref: AtomicU64::new(0),
            events: Mutex::default(),
            refusals: Mutex::default(),
        }
    }

    /// Shows in the `events` of the next page that a call returns.
    pub fn announce(&self, event: String) {
        let (events, dropped) = &mut *self.events.lock();
        if events.contains(&event) {
            return;
        }
        if events.len() == MOST_EVENTS {
            events.remove(0);
            *dropped += 1;
        }
        events.push(event);
    }

    /// Takes back an event that the same call has dealt with.
    pub fn retract(&self, event: &str) {
        self.events.lock().0.retain(|each| each != event);
    }

    pub fn take_events(&self) -> Vec<String> {
        let (mut events, dropped) = std::mem::take(&mut *self.events.lock());
        if dropped > 0 {
            events.insert(0, format!("{dropped} earlier events are left out."));
        }
        events
    }

    /// Refuses an address that a page or a person went to, where the agent may not follow.
    pub fn check_address(&self, url: &str) -> Result<()> {
        match Url::parse(url.strip_prefix("blob:").unwrap_or(url)) {
            Ok(url) if url.scheme() != "about" && !is_new_tab_page(&url) => self.policy.check_url(&url),
            _ => Ok(()),
        }
    }

    /// Page text for a message: redacted, then cut, then quoted.
    pub fn quote(&self, text: &str) -> String {
        quoted(&self.redactor.clip(text, LONGEST_QUOTE))
    }

    /// How much of a text to fetch so that a secret which straddles the cut at `shown` arrives whole.
    pub(super) fn fetch_length(&self, shown: usize) -> usize {
        // A secret may also be one that the same reply is about to reveal.
        2 * shown + self.redactor.slack()
    }

    pub(super) fn announce_refusal(&self, error: &Error) {
        self.announce(format!("A request was refused. {}", error.message));
    }

    /// A page's own request is news wherever it goes.
    pub(super) fn note_request(&self, url: &str) {
        let url = self.policy.needs_guard().then(|| Url::parse(url).ok()).flatten();
        let for_a_service = url.filter(|url| url.host_str().is_some_and(is_browser_service));
        if let Some(Err(error)) = for_a_service.map(|url| self.policy.check_url(&url)) {
            self.announce_refusal(&error);
        }
    }

    pub fn note_refusal(&self, refusal: Refusal) {
        if refusal.error.code == Code::PolicyBlocked && !is_browser_service(&refusal.host) {
            self.announce_refusal(&refusal.error);
        }
        let mut refusals = self.refusals.lock();
        refusals.push_front(refusal);
        refusals.truncate(MOST_REFUSALS);
    }

    /// The guard's reason for not connecting to `url`. The browser only knows that its proxy said no.
    pub(super) fn refusal_of(&self, url: &Url) -> Option<Error> {
        let place = (url.host_str()?.trim_end_matches('.'), url.port_or_known_default()?);
        let concerns = |refusal: &&Refusal| (refusal.host.trim_end_matches('.'), refusal.port) == place;
        self.refusals.lock().iter().find(concerns).map(|refusal| refusal.error.clone())
    }
}

fn is_new_tab_page(url: &Url) -> bool {
    matches!(url.scheme(), "chrome" | "edge" | "brave") && matches!(url.host_str(), Some("newtab" | "new-tab-page"))
}

fn is_browser_service(host: &str) -> bool {
    let (domain, suffix) = (registrable_domain(host), public_suffix(host));
    BROWSER_SERVICES
        .iter()
        .any(|&service| domain == Some(service) || suffix.is_some_and(|suffix| suffix.trim() == service))
}
