//! Decides on each request that a tab has paused: the policy first, then mocks.

use crate::cdp::Session;
use crate::cdp::commands::{ContinueRequest, FailRequest};
use crate::cdp::events::RequestPaused;
use crate::error::Result;
use crate::tab::Tab;
use crate::tab::shared::Mocked;
use crate::tab::state::Failure;
use std::sync::Arc;
use tokio::time::Instant;
use url::Url;

impl Tab {
    pub(super) fn judge(self: &Arc<Self>, session: &Session, paused: &RequestPaused) {
        let (fence, url) = (&self.around.fence, Url::parse(&paused.request.url).ok());
        if let Some(refusal @ Err(_)) = url.as_ref().map(|url| fence.policy.check_url(url)) {
            return self.carry_out(session, paused, refusal);
        }
        match self.around.mocks.answer(&paused.request_id, &paused.request) {
            Some(Mocked::Reply(reply)) => return session.notify(reply),
            Some(Mocked::Failure) => {
                let request_id = paused.request_id.clone();
                return session.notify(FailRequest { request_id, error_reason: "ConnectionFailed" });
            }
            None => {}
        }
        match fence.lookout.as_ref().zip(url).and_then(|(lookout, url)| lookout.check(&fence.policy, &url)) {
            None => self.carry_out(session, paused, Ok(())),
            Some(verdict) => {
                let (tab, session, paused) = (self.clone(), session.clone(), paused.clone());
                tokio::spawn(async move { tab.carry_out(&session, &paused, verdict.await) });
            }
        }
    }

    fn carry_out(&self, session: &Session, paused: &RequestPaused, verdict: Result<()>) {
        let request_id = paused.request_id.clone();
        let error = match verdict {
            Ok(()) if self.holds_resend(paused) => return,
            Ok(()) => return session.notify(ContinueRequest { request_id }),
            Err(error) => error,
        };
        let leaves_page = self.is_main_document(&paused.resource_type, &paused.frame_id);
        if leaves_page {
            self.state.send_modify(|state| state.failure = Some((Instant::now(), Failure::Refused(error))));
        } else {
            self.around.fence.announce_refusal(&error);
        }
        // An aborted navigation leaves the current page in place.
        let error_reason = if leaves_page { "Aborted" } else { "BlockedByClient" };
        session.notify(FailRequest { request_id, error_reason });
    }
}
