//! `fillCredential`: which saved login goes into which of the page's forms.

use super::Browser;
use super::call::Call;
use super::keyring::Keyring;
use crate::error::{Code, Error, Result};
use crate::tab::{Asks, LoginForm, PageState, Retries};
use crate::vault::{Login, Vault};
use parking_lot::Mutex;
use std::sync::OnceLock;
use tokio::task::JoinHandle;

const MOST_LISTED: usize = 10;

#[derive(Default)]
pub struct Credentials {
    pub keyring: OnceLock<Keyring>,
    /// The login that the last step of a form was given, and whether its password went in.
    begun: Mutex<Option<(String, bool)>>,
    pub(super) capture: Mutex<Option<JoinHandle<()>>>,
}

impl Credentials {
    pub(super) fn keyring(&self) -> Result<&Keyring> {
        let hint = "Start with --vault, or pass a LocalCredentialVault as the vault option.";
        self.keyring.get().ok_or_else(|| Error::new(Code::Unsupported, "This browser has no credential vault.", hint))
    }
}

impl Drop for Credentials {
    fn drop(&mut self) {
        self.capture.get_mut().iter().for_each(JoinHandle::abort);
    }
}

impl Browser {
    pub(super) async fn fill_credential(&self, call: &Call, id: Option<String>) -> Result<PageState> {
        let keyring = self.credentials.keyring()?;
        call.op.waiting_for("the vault's key");
        let mut logins = keyring.unlock(Vault::logins).await?;
        if let Some(id) = id.as_deref().map(str::trim).filter(|id| !id.is_empty()) {
            logins.retain(|login| login.info().id == id);
            if logins.is_empty() {
                let hint = "Leave the id out to use the login that is saved for this page.";
                return Err(Error::new(Code::NotFound, "No saved login has that id.", hint));
            }
        }
        self.act(call, async |tab| {
            if let Some(origin) = tab.challenger() {
                let login = self.only_login_for(&origin, &logins)?;
                return tab.sign_in(&call.op, &origin, (&login.info().username, login.password())).await;
            }
            // A form may still be fading in, or its frame may have no size yet.
            let mut retries = Retries::default();
            let (form, login) = loop {
                match self.pair(tab.login_forms(&call.op).await?, &logins) {
                    Err(error) if error.code != Code::Ambiguous && retries.again(&call.op).await => {}
                    outcome => break outcome?,
                }
            };
            *self.credentials.begun.lock() = Some((login.info().id, form.asks != Asks::Username));
            tab.fill_login(&call.op, &form, login).await
        })
        .await
    }

    /// `forms` come best first.
    fn pair<'a>(&self, forms: Vec<LoginForm>, logins: &'a [Login]) -> Result<(LoginForm, &'a Login)> {
        let Some(origin) = forms.first().map(|form| self.around.redactor.quote(&form.origin)) else {
            let hint = "Go to the sign-in page, or open its form, first.";
            return Err(Error::new(Code::NotFound, "The page shows no sign-in form.", hint));
        };
        let allowed = |form: &LoginForm| logins.iter().filter(|login| login.allows(&form.origin)).collect::<Vec<_>>();
        let Some((fitting, form)) = forms.into_iter().map(|form| (allowed(&form), form)).find(|(it, _)| !it.is_empty())
        else {
            return Err(none_saved(&origin));
        };
        let begun = self.credentials.begun.lock().clone();
        let follows = |gave_password: bool| form.asks == Asks::Code || (form.asks == Asks::Password && !gave_password);
        let begun = begun.filter(|(_, gave_password)| follows(*gave_password)).map(|(id, _)| id);
        let named = |login: &&&Login| !form.username.is_empty() && login.info().username == form.username;
        let only = fitting.first().filter(|_| fitting.len() == 1);
        let chosen = only
            .or_else(|| fitting.iter().find(named))
            .or_else(|| fitting.iter().find(|login| Some(login.info().id) == begun));
        chosen.map(|login| (form, *login)).ok_or_else(|| self.several_fit(&fitting))
    }

    fn only_login_for<'a>(&self, origin: &str, logins: &'a [Login]) -> Result<&'a Login> {
        match logins.iter().filter(|login| login.allows(origin)).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => Err(none_saved(&self.around.redactor.quote(origin))),
            ref several => Err(self.several_fit(several)),
        }
    }

    fn several_fit(&self, fitting: &[&Login]) -> Error {
        let listed = fitting.iter().take(MOST_LISTED).map(|login| login.info());
        let listed: Vec<_> =
            listed.map(|it| format!("{} (id {})", self.around.redactor.quote(&it.username), it.id)).collect();
        let message = format!("{} saved logins fit this form: {}.", fitting.len(), listed.join(", "));
        Error::new(Code::Ambiguous, message, "Pass the id of the one to use.")
    }
}

fn none_saved(origin: &str) -> Error {
    Error::new(
        Code::CredentialRefused,
        format!("The sign-in form belongs to {origin}, and no such login is saved for that origin."),
        "Check that this is the right site. If it is, ask a person to sign in.",
    )
}
