//! The policy as it meets tabs: which addresses may be read, and what has been refused.

use super::Notices;
use crate::error::{Code, Error, Result};
use crate::guard::{Lookout, Refusal};
use crate::policy::Policy;
use crate::suffix::{public_suffix, registrable_domain};
use crate::tab::notice::Notice;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;
use url::Url;

const MOST_REFUSALS: usize = 64;
/// The browser calls these for itself, whatever its flags say. Refusing that is no news to the agent.
const BROWSER_SERVICES: &[&str] =
    &["google.com", "googleapis.com", "gstatic.com", "gvt1.com", "brave.com", "microsoft.com", "vivaldi.com"];

pub struct Fence {
    pub policy: Arc<Policy>,
    /// No guard stands behind the policy, so each tab has to see every request itself.
    pub by_interception: bool,
    /// Where the browser resolves names by itself.
    pub lookout: Option<Lookout>,
    refusals: Mutex<VecDeque<Refusal>>,
    notices: Arc<Notices>,
}

impl Fence {
    pub(super) fn new(policy: Policy, attached: bool, lookout: Option<Lookout>, notices: Arc<Notices>) -> Self {
        let by_interception = attached && policy.needs_guard();
        Self { policy: Arc::new(policy), by_interception, lookout, refusals: Mutex::default(), notices }
    }

    /// Refuses an address that a page or a person went to, where the agent may not follow.
    pub fn check_address(&self, url: &str) -> Result<()> {
        match Url::parse(url.strip_prefix("blob:").unwrap_or(url)) {
            Ok(url) if url.scheme() != "about" && !is_new_tab_page(&url) => self.policy.check_url(&url),
            _ => Ok(()),
        }
    }

    pub(in crate::tab) fn announce_refusal(&self, error: &Error) {
        self.notices.announce(Notice::RequestRefused(error.clone()));
    }

    /// A page's own request is news wherever it goes.
    pub(in crate::tab) fn note_request(&self, url: &str) {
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

    pub(in crate::tab) fn certificate_refusal_of(&self, url: &str) -> Option<Error> {
        self.refusal_of(&Url::parse(url).ok()?).filter(|error| error.message.contains("ERR_CERT_"))
    }

    /// The guard's reason for not connecting to `url`. The browser only knows that its proxy said no.
    pub(in crate::tab) fn refusal_of(&self, url: &Url) -> Option<Error> {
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
