//! Offers to save the logins that a person completes. The host is told who and where, never the password.

use super::Browser;
use super::hook::Hook;
use super::keyring::Keyring;
use crate::error::{Error, Result};
use crate::tab::Submission;
use crate::vault::{NewLogin, Vault};
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::watch;

impl Browser {
    pub fn start_capture(&self, host: Hook, runtime: &Handle) -> Result<()> {
        let keyring = self.credentials.keyring()?.clone();
        let mut capture = self.credentials.capture.lock();
        if capture.is_some() {
            return Err(Error::invalid("This browser already has a capture.", "Await its dispose() first."));
        }
        *capture = Some(runtime.spawn(follow(self.around.logins.submissions.subscribe(), keyring, host)));
        self.around.logins.set_watched(true);
        self.tell_tabs_of_capture();
        Ok(())
    }

    /// A question that is still open is dropped, and its answer saves nothing.
    pub fn stop_capture(&self) {
        self.credentials.capture.lock().take().inspect(|task| task.abort());
        self.around.logins.set_watched(false);
        self.tell_tabs_of_capture();
    }

    fn tell_tabs_of_capture(&self) {
        let link = self.link.borrow().clone();
        link.iter().flat_map(|link| link.driven()).for_each(|tab| tab.update_login_watch());
    }
}

/// One question at a time. Another attempt replaces one whose outcome is not known yet.
async fn follow(mut submissions: watch::Receiver<Option<Submission>>, keyring: Keyring, host: Hook) {
    while submissions.changed().await.is_ok() {
        let Some(submission) = submissions.borrow_and_update().clone() else { continue };
        let completed = tokio::select! {
            completed = submission.completed() => completed,
            _ = submissions.changed() => {
                submissions.mark_changed();
                false
            }
        };
        if completed && let Err(error) = offer(submission, &keyring, &host).await {
            host.tell(json!({ "error": error }));
        }
    }
}

async fn offer(
    Submission { origin, username, password, .. }: Submission,
    keyring: &Keyring,
    host: &Hook,
) -> Result<()> {
    let logins = keyring.unlock(Vault::logins).await?;
    let mut same_account = logins.iter().filter(|login| login.allows(&origin) && login.info().username == username);
    let known = same_account.clone().find(|login| login.info().origin == origin).or(same_account.next());
    if known.is_some_and(|login| login.password() == password.as_str()) {
        return Ok(());
    }
    let request = json!({ "origin": origin, "username": username, "update": known.is_some() });
    // A new password for a site-wide login belongs to that login.
    let (origin, r#match) = known.map_or((origin.clone(), None), |login| (login.info().origin, Some(login.reach())));
    drop(logins);
    if host.ask(json!({ "request": request })).await.is_ok_and(|answer| *answer == b"true") {
        let save = move |vault: &Vault, key: &_| {
            vault.save(key, NewLogin { origin, username, password: password.to_string(), r#match, totp: None })
        };
        keyring.unlock(save).await?;
    }
    Ok(())
}
