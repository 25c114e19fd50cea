//! `exportSignIn`: the named domains' cookies and localStorage, for host code to keep or to give to another browser.

use super::call::Call;
use super::output::Output;
use super::{Browser, files};
use crate::cdp::commands::{GetAllCookies, GetHistory};
use crate::cookies::{ExportSignInOptions, Reach, StorageState};
use crate::error::{Code, Error, Result};
use serde_json::json;
use std::io::{self, Write};
use std::path::Path;
use url::Url;

impl From<StorageState> for Output {
    fn from(state: StorageState) -> Self {
        Self { value: json!(state), holds_secrets: true, ..Self::default() }
    }
}

impl Browser {
    pub(super) async fn export_sign_in(&self, call: &Call, options: ExportSignInOptions) -> Result<StorageState> {
        if self.host().is_some() {
            let message = "The cookies of an application's tab cannot be read.";
            return Err(Error::new(Code::Unsupported, message, "Use the session's own cookies in the application."));
        }
        let reach = Reach::new(&options.domains)?;
        let file = options.file.map(|typed| crate::launch::typed_path(typed.as_ref())).transpose()?;
        let link = self.link(call, true).await?;
        let tab = link.current_or_new().await?;
        call.op.waiting_for("the browser to give its cookies and storage");
        let cookies = reach.cookies(&tab.session().send(GetAllCookies {}).await?.cookies);

        let mut addresses = options.domains;
        for driven in link.driven() {
            // A tab between two documents has no history to give.
            let history = driven.session().send(GetHistory {}).await.into_iter().flat_map(|it| it.entries);
            addresses.extend(history.map(|entry| entry.url).chain([driven.url()]));
        }
        let (backstage, mut origins) = (link.backstage(&tab).await?, Vec::new());
        for origin in reach.likely_origins(addresses, &cookies)? {
            if self.may_visit(&origin) {
                origins.extend(Some(backstage.read(origin).await?).filter(|it| !it.local_storage.is_empty()));
            }
        }
        let state = StorageState { cookies, origins };
        if let Some(file) = file {
            let text = format!("{:#}\n", json!(state));
            let failed = |file: &Path, cause| Error::io(format_args!("write {}", file.display()), cause);
            files::off_thread(move || replace(&file, &text).map_err(|cause| failed(&file, cause))).await?;
        }
        Ok(state)
    }

    pub(super) fn may_visit(&self, origin: &str) -> bool {
        Url::parse(origin).is_ok_and(|url| self.around.fence.policy.check_url(&url).is_ok())
    }
}

/// Whole or not at all, and for its owner alone whatever the mode of the file that was there.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    draft.write_all(text.as_bytes())?;
    Ok(draft.persist(file).map(drop)?)
}
