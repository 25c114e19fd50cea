//! Sign-in forms: finding them, filling one, and hearing of those that a person submits.

use crate::cdp::commands::{AddBinding, RemoveBinding};
use crate::cdp::{Session, wire};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::settle::Deed;
use crate::tab::shared::Submission;
use crate::tab::world::shapes::{Asks, FoundLogin};
use crate::tab::world::{Fault, World, calls};
use crate::vault::Login;
use serde::Deserialize;
use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

/// The function by which our isolated world reports. It exists in no other world.
const BINDING: &str = "reportLogin";
const LONGEST_REPORT: usize = 64 * 1024;
const LOOK_EVERY: Duration = Duration::from_millis(250);
const MOST_LOOKS: u32 = 120;
/// A form may hide for a moment while the password is checked, and come back with a complaint.
const LOOKS_WITHOUT_FORM: u32 = 4;

#[derive(Default)]
pub struct Typing {
    password_by_person: bool,
    /// The origin and the username of a first step.
    first_step: (String, String),
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum LoginReport {
    Typed,
    Submitted { origin: String, username: String, password: String },
}

pub struct LoginForm {
    world: World,
    pub origin: String,
    pub asks: Asks,
    has_code: bool,
    /// The account that the form already names, or empty.
    pub username: String,
}

impl Tab {
    /// At most one for each frame, best first.
    pub async fn login_forms(&self, op: &Op) -> Result<Vec<LoginForm>> {
        let found = self.read_frames(op, calls::FindLogin {}).await;
        let found = found.map_err(|fault| self.explain(fault, "The page"))?.into_iter();
        let mut found: Vec<_> = found.filter_map(|(world, found)| Some((world, found?))).collect();
        found.sort_by_key(|(_, found)| Reverse((found.asks == Asks::Password, found.focused)));
        let form = |(world, FoundLogin { origin, asks, has_code, username, .. })| LoginForm {
            world,
            origin,
            asks,
            has_code,
            username,
        };
        Ok(found.into_iter().map(form).collect())
    }

    /// The page compares its origin and inserts the text in one task, so nothing can navigate between the two.
    pub async fn fill_login(&self, op: &Op, form: &LoginForm, login: &Login) -> Result<PageState> {
        let (username, password, code) =
            (login.info().username, login.password(), login.code().filter(|_| form.has_code));
        if form.asks == Asks::Code && code.is_none() {
            let message = "The page asks for a one-time code, and the saved login has no key for them.";
            return Err(Error::new(Code::NotFound, message, "Ask a person for the code."));
        }
        let (world, explain) = (&form.world, |fault| self.explain(fault, "The sign-in form"));
        self.around.redactor.track(password);
        world.notify(calls::Begin {});
        let action = self.begin_action(Some(world));
        op.commit();
        let wants_password: bool = self
            .ask(op, world, calls::FillUsername { origin: form.origin.clone(), name: username })
            .await
            .map_err(explain)?;
        if wants_password {
            let loader = self.state.borrow().frames.get(&world.frame).map(|frame| frame.loader.clone());
            self.around.logins.filled.lock().insert(loader.ok_or_else(|| explain(Fault::Gone))?);
            match self
                .ask(op, world, calls::FillPassword { origin: form.origin.clone(), secret: password.to_owned() })
                .await
            {
                // A page may submit as soon as the field is full.
                Ok(()) | Err(Fault::Dialog | Fault::Gone) => {}
                Err(fault) => return Err(explain(fault)),
            }
        } else if code.is_none() {
            self.around.notices.announce(Notice::UsernameOnly);
        }
        if let Some(code) = code {
            self.around.redactor.track(&code);
            match self.ask(op, world, calls::FillCode { origin: form.origin.clone(), code }).await {
                Ok(()) | Err(Fault::Dialog | Fault::Gone) => {}
                Err(fault) => return Err(explain(fault)),
            }
        }
        action.page(op, Deed::Input).await
    }

    /// Scripts could read a saved password back, and disguise it from the redactor.
    pub(in crate::tab) fn refuse_scripts_near_secret(&self) -> Result<()> {
        let (state, filled) = (self.state.borrow(), self.around.logins.filled.lock());
        if state.frames.all().any(|(_, frame)| filled.contains(&frame.loader)) {
            return Err(Error::new(
                Code::CredentialRefused,
                "Scripts cannot be run in a page that was given a saved password.",
                "Use the other calls, or load another page first.",
            ));
        }
        Ok(())
    }

    pub fn update_login_watch(&self) {
        for session in self.sessions() {
            if !self.watch_logins(&session) {
                session.notify(RemoveBinding { name: BINDING });
            }
        }
    }

    /// Returns whether anyone wants to hear of them.
    pub(in crate::tab) fn watch_logins(&self, session: &Session) -> bool {
        let watched = self.around.logins.watched.load(Ordering::Relaxed);
        if watched {
            session.notify(AddBinding { name: BINDING, execution_context_name: self.token.clone() });
        }
        watched
    }

    pub(in crate::tab) fn note_login(self: &Arc<Self>, binding: &str, payload: &str) {
        let (logins, mut typing) = (&self.around.logins, self.typing.lock());
        let report = (binding == BINDING && payload.len() <= LONGEST_REPORT).then(|| wire::parse(payload).ok());
        match report.flatten() {
            Some(LoginReport::Typed) => typing.password_by_person = logins.agent_actions.load(Ordering::Relaxed) == 0,
            Some(LoginReport::Submitted { origin, username, password }) if password.is_empty() => {
                typing.first_step = (origin, username);
            }
            Some(LoginReport::Submitted { origin, mut username, password }) if typing.password_by_person => {
                self.around.redactor.track(&password);
                if username.is_empty() && typing.first_step.0 == origin {
                    username.clone_from(&typing.first_step.1);
                }
                let submission = Submission { tab: Arc::downgrade(self), origin, username, password: password.into() };
                logins.submissions.send_replace(Some(submission));
            }
            _ => {}
        }
    }

    async fn is_past_login(&self, origin: &str) -> bool {
        if self.state.borrow().frames.all().any(|(_, frame)| frame.parent.is_none() && frame.navigation.is_some()) {
            return false;
        }
        let past = self.read_frames(&Op::default(), calls::IsPastLogin { origin: origin.to_owned() }).await;
        past.is_ok_and(|frames| frames.iter().all(|(_, past)| *past))
    }
}

impl Submission {
    /// Whether the site stops asking for a password, or its window closes, soon after.
    pub async fn completed(&self) -> bool {
        let (Some(tab), mut without_form) = (self.tab.upgrade(), 0) else { return true };
        for _ in 0..MOST_LOOKS {
            tokio::time::sleep(LOOK_EVERY).await;
            if let Some(reason) = tab.ended() {
                return reason.code == Code::TabClosed || without_form > 0;
            }
            without_form = if tab.is_past_login(&self.origin).await { without_form + 1 } else { 0 };
            if without_form == LOOKS_WITHOUT_FORM {
                return true;
            }
        }
        false
    }
}
