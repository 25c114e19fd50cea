//! Keeps the browser's own prompts from coming up: each would hold the page, and the protocol can answer none.

use crate::cdp::Session;
use crate::cdp::commands::{AnswerChallenge, ChallengeAnswer, FailRequest, FetchEnable};
use crate::cdp::events::{AuthRequired, ConsoleCalled, RequestPaused};
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::state::Prompt;
use serde_json::json;

/// The path that the probe asks for just before the page sends a large body.
pub const LARGE_BODY: &str = "/.intentic-large-body";

impl Tab {
    /// Only an intercepted request tells of its HTTP challenge.
    pub(super) fn listen_for_challenges(&self, session: &Session) {
        session.notify(FetchEnable { patterns: vec![json!({ "urlPattern": "*" })], handle_auth_requests: true });
    }

    /// Intercepts only what the policy and the mocks need. The guard never sees a page from the cache.
    fn intercept_little(&self, session: &Session) {
        let mut patterns = [self.around.fence.request_patterns(), self.around.mocks.patterns()].concat();
        patterns.extend([json!({ "resourceType": "Document" }), json!({ "urlPattern": format!("*{LARGE_BODY}") })]);
        session.notify(FetchEnable { patterns, handle_auth_requests: true });
    }

    pub fn heed_new_mocks(&self) {
        if self.state.borrow().sends_large_bodies {
            self.sessions().iter().for_each(|session| self.intercept_little(session));
        }
    }

    /// Until the next page.
    pub(super) fn let_large_bodies_by(&self, session: &Session, warning: &RequestPaused) {
        self.intercept_little(session);
        session.notify(FailRequest { request_id: warning.request_id.clone(), error_reason: "Aborted" });
        self.state.send_modify(|state| state.sends_large_bodies = true);
    }

    pub(super) fn note_declined(&self, called: &ConsoleCalled) {
        let wish = match called.args.get(1).and_then(|what| what.value.as_str()) {
            Some("passkey") => "for a passkey",
            Some("screen") => "to share the screen",
            _ => "to open another application",
        };
        self.around.notices.announce(Notice::PromptDeclined { wish });
    }

    /// Otherwise a navigation may be that of a person at the window, who gets the browser's prompt.
    fn is_acting(&self) -> bool {
        self.turn.try_lock().is_err() || self.follows_gesture(tokio::time::Instant::now())
    }

    pub(super) fn is_main_document(&self, resource_type: &str, frame: &str) -> bool {
        resource_type == "Document" && self.state.borrow().frames.main_id() == Some(frame)
    }

    pub(super) fn meet_challenge(&self, session: &Session, asked: &AuthRequired) {
        let (request, challenge) = (asked.request_id.clone(), asked.auth_challenge.clone());
        let again = self.state.borrow().answered.as_ref() == Some(&request);
        let is_page = self.is_main_document(&asked.resource_type, &asked.frame_id);
        if is_page && (again || self.is_acting()) {
            let prompt = Prompt::SignIn { request, origin: challenge.origin, realm: challenge.realm, again };
            return self.state.send_modify(|state| state.ask(Some(prompt)));
        }
        let response = if is_page || self.state.borrow().handed_over {
            "Default"
        } else {
            self.around.notices.announce(Notice::ChallengeDeclined { url: asked.request.url.clone() });
            "CancelAuth"
        };
        let auth_challenge_response = ChallengeAnswer { response, ..Default::default() };
        session.notify(AnswerChallenge { request_id: request, auth_challenge_response });
    }

    /// Holds a reload that would send a form again: one by the page's script, or of a page from before we attached.
    pub(super) fn holds_resend(&self, paused: &RequestPaused) -> bool {
        let resends = paused.request.method == "POST"
            && self.is_main_document(&paused.resource_type, &paused.frame_id)
            && self.state.borrow().unconfirmed_reload
            && self.is_acting();
        if resends {
            self.state
                .send_modify(|state| state.ask(Some(Prompt::Resend { request: Some(paused.request_id.clone()) })));
        }
        resends
    }
}
