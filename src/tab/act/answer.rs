//! Answering a dialog: the page's own, or one that stands for a prompt of the browser.

use crate::cdp::commands::{AnswerChallenge, ChallengeAnswer, ContinueRequest, FailRequest, HandleDialog};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::PageState;
use crate::tab::settle::Deed;
use crate::tab::state::Prompt;

fn no_dialog() -> Error {
    Error::new(Code::NoDialog, "No dialog is open.", "Take a snapshot to see the page.")
}

impl Tab {
    pub async fn answer_dialog(&self, op: &Op, accept: bool, text: Option<String>) -> Result<PageState> {
        let Some(dialog) = self.state.borrow().dialog.clone() else {
            return Err(no_dialog());
        };
        let prompt = self.state.borrow().prompt.clone().filter(|prompt| prompt.dialog() == dialog);
        match prompt {
            Some(Prompt::Resend { request }) => return self.answer_resend(op, request, accept).await,
            Some(Prompt::SignIn { request, .. }) => {
                let malformed = || Error::invalid("A sign-in needs a text.", "Give it as user:password, or dismiss.");
                let login = accept.then(|| text.as_deref().and_then(|it| it.split_once(':')).ok_or_else(malformed));
                return self.answer_challenge(op, request, login.transpose()?).await;
            }
            None => {}
        }
        let action = self.resume_action();
        op.commit();
        let closed_before = self.state.borrow().dialogs.closed;
        self.session.send(HandleDialog { accept, prompt_text: text.or(Some(dialog.default_value)) }).await?;
        self.until(|state| (state.dialogs.closed > closed_before || state.ended.is_some()).then_some(())).await;
        action.page(op, Deed::Input).await
    }

    /// The origin that asks for an HTTP sign-in, while that dialog is open.
    pub fn challenger(&self) -> Option<String> {
        match &self.state.borrow().prompt {
            Some(Prompt::SignIn { origin, .. }) => Some(origin.clone()),
            _ => None,
        }
    }

    /// Gives the login to `origin`, and to no other that may have asked meanwhile.
    pub async fn sign_in(&self, op: &Op, origin: &str, login: (&str, &str)) -> Result<PageState> {
        let prompt = self.state.borrow().prompt.clone();
        match prompt {
            Some(Prompt::SignIn { request, origin: asker, .. }) if asker == origin => {
                self.answer_challenge(op, request, Some(login)).await
            }
            _ => Err(no_dialog()),
        }
    }

    async fn answer_resend(&self, op: &Op, held: Option<String>, accept: bool) -> Result<PageState> {
        let action = self.resume_action();
        op.commit();
        self.state.send_modify(|state| {
            state.ask(None);
            (state.unconfirmed_reload, state.may_resend) = (false, accept && held.is_none());
        });
        match held {
            Some(request_id) if accept => self.session.notify(ContinueRequest { request_id }),
            Some(request_id) => self.session.notify(FailRequest { request_id, error_reason: "Aborted" }),
            None if accept => return self.load_again(op).await,
            None => {}
        }
        action.page(op, Deed::Input).await
    }

    async fn answer_challenge(&self, op: &Op, request_id: String, login: Option<(&str, &str)>) -> Result<PageState> {
        let (username, password) = login.unwrap_or_default();
        self.around.redactor.track(password);
        let action = self.resume_action();
        op.commit();
        self.state.send_modify(|state| {
            state.ask(None);
            state.answered = Some(request_id.clone());
        });
        let response = if login.is_some() { "ProvideCredentials" } else { "CancelAuth" };
        let answer = ChallengeAnswer { response, username: username.into(), password: password.into() };
        self.session.notify(AnswerChallenge { request_id, auth_challenge_response: answer });
        action.page(op, Deed::Navigation).await
    }
}
