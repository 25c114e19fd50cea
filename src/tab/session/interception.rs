//! `blockHosts` in an attached browser, for what a tab's request interception does not see: WebSockets,
//! workers that have a network of their own, and the first page of a new tab.

use crate::cdp::commands::auto_attach;
use crate::cdp::commands::{
    AddScript, ContinueRequest, EmulateNetwork, FailRequest, FetchEnable, NetworkEnable, Resume,
};
use crate::cdp::events::{Event, RequestPaused};
use crate::cdp::{Reply, Session};
use crate::error::{Code, Error};
use crate::tab::Tab;
use crate::tab::shared::Fence;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use std::sync::Arc;
use url::Url;

impl Fence {
    pub(super) fn request_patterns(&self) -> Vec<Value> {
        self.policy.intercept_patterns().iter().map(|pattern| json!({ "urlPattern": pattern })).collect()
    }

    /// Neither interception nor blocking by URL reaches a WebSocket's handshake, but being offline does.
    pub(super) fn cut_sockets(&self, session: &Session) -> Reply<IgnoredAny> {
        let offline = |pattern| {
            json!({
                "urlPattern": pattern, "offline": true, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1
            })
        };
        session
            .send(EmulateNetwork { matched_network_conditions: self.policy.socket_patterns().map(offline).collect() })
    }

    /// Applies the policy to a target that we do not drive, and to the workers that it starts. Then lets it run.
    pub fn enclose(self: &Arc<Self>, session: &Session) {
        if self.by_interception {
            let fence = self.clone();
            session.listen(move |session, event| fence.keep_enclosed(session, event));
            session.notify(NetworkEnable::default());
            // A dedicated worker refuses this: its requests pause in the session of its page.
            session.notify(FetchEnable { patterns: self.request_patterns(), handle_auth_requests: false });
            drop(self.cut_sockets(session));
            session.notify(auto_attach(&["worker"]));
        }
        session.notify(Resume {});
    }

    fn keep_enclosed(self: &Arc<Self>, session: &Session, event: Event) {
        match event {
            Event::AttachedToTarget(attached) => self.enclose(&session.sibling(&attached.session_id)),
            Event::RequestPaused(paused) => self.rule_on(session, paused, true),
            _ => {}
        }
    }

    /// A tab without an opener is already loading when we hear of it, so only the browser itself can pause that.
    pub fn enclose_new_tabs(&self, root: &Session) {
        if self.by_interception {
            let mut patterns = self.request_patterns();
            patterns.iter_mut().for_each(|pattern| pattern["resourceType"] = "Document".into());
            root.notify(FetchEnable { patterns, handle_auth_requests: false });
        }
    }

    /// Lets a request go on, unless the policy `applies` to it and refuses it.
    pub fn rule_on(&self, session: &Session, RequestPaused { request_id, request, .. }: RequestPaused, applies: bool) {
        match Url::parse(&request.url).ok().filter(|_| applies).and_then(|url| self.policy.check_url(&url).err()) {
            None => session.notify(ContinueRequest { request_id }),
            Some(error) => {
                self.announce_refusal(&error);
                session.notify(FailRequest { request_id, error_reason: "BlockedByClient" });
            }
        }
    }
}

impl Tab {
    /// A rule is never half applied, so a tab in a browser that cannot do this is not used.
    pub(in crate::tab) fn fence_sockets(self: &Arc<Self>, session: &Session) {
        // Nothing reaches a shared worker's sockets. Pages allow for browsers that have no such workers.
        let source = "delete globalThis.SharedWorker".into();
        session.notify(AddScript { source, world_name: None, run_immediately: true });
        let (tab, cut) = (Arc::downgrade(self), self.around.fence.cut_sockets(session));
        let is_root = session.id() == self.session.id();
        tokio::spawn(async move {
            // A frame's session also refuses commands while it is going away.
            if cut.await.is_err_and(|error| is_root && error.code == Code::Protocol)
                && let Some(tab) = tab.upgrade()
            {
                let refusal = Error::new(
                    Code::Unsupported,
                    "policy.blockHosts cannot be enforced: the attached browser has no way to block WebSockets.",
                    "Update that browser, or leave out cdpUrl so that a guarded one is launched.",
                );
                tab.state.send_modify(|state| state.ended = Some(refusal));
            }
        });
    }
}
