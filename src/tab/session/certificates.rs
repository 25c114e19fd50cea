//! Lets the hosts in `policy.trustHosts` through a certificate error, and no others.

use crate::cdp::Session;
use crate::cdp::commands::{AskAboutCertificates, RuleOnCertificate, SecurityEnable};
use crate::cdp::events::CertificateError;
use crate::guard::Refusal;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::state::Failure;
use url::Url;

impl Tab {
    /// Only where it is needed, since it takes the place of the warning page that a person could pass.
    pub(super) fn watch_certificates(&self, session: &Session) {
        if self.around.fence.policy.trusts_some_host() && session.id() == self.session.id() {
            session.notify(SecurityEnable {});
            session.notify(AskAboutCertificates { r#override: true });
        }
    }

    pub(super) fn rule_on_certificate(&self, session: &Session, error: &CertificateError) {
        let url = Url::parse(&error.request_u_r_l).ok();
        let trusted = url.as_ref().is_some_and(|url| self.around.fence.policy.trusts(url));
        if let Some(url) = url.filter(|_| !trusted) {
            // The browser reports no more than that the request was cancelled.
            let (host, port) = (url.host_str().unwrap_or_default().into(), url.port_or_known_default().unwrap_or(443));
            let failure = Failure::Network { url: url.into(), error: format!("net::{}", error.error_type) };
            let error = self.explain_load(failure);
            self.around.notices.announce(Notice::RequestRefused(error.clone()));
            self.around.fence.note_refusal(Refusal { host, port, error });
        }
        let action = if trusted { "continue" } else { "cancel" };
        session.notify(RuleOnCertificate { event_id: error.event_id, action });
    }
}
