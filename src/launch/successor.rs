//! Follows a browser that starts a copy of itself and exits, as Chrome does on Windows to shed an administrator's rights.

use super::address::Address;
use super::process::Process;
use super::profile::{POLL, Profile};
use crate::cdp::Connection;
use crate::cdp::commands::{CloseBrowser, GetProcesses};
use crate::error::{Error, Result};
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// How long the copy gets to take the profile.
pub const APPEARS_WITHIN: Duration = Duration::from_secs(3);
/// Chromium's `RESULT_CODE_NORMAL_EXIT_AUTO_DE_ELEVATED`, which most builds report as 0.
const DE_ELEVATED: i32 = 38;

pub fn may_follow(status: Option<ExitStatus>) -> bool {
    matches!(status.and_then(|status| status.code()), Some(0 | DE_ELEVATED))
}

/// Waits for as long as some browser has the profile and `found` gives nothing.
pub async fn wait_for<T>(profile: &Profile, found: impl Fn() -> Option<T>) -> Option<T> {
    let since = Instant::now();
    loop {
        let outcome = found();
        if outcome.is_some() || (since.elapsed() > APPEARS_WITHIN && !profile.is_open()) {
            return outcome;
        }
        sleep(5 * POLL).await;
    }
}

/// The copy's output is out of our sight, so its address is read from the profile. `None` if there is no copy.
pub async fn find(first: &Process, profile: &Profile) -> Result<Option<(Address, Arc<Process>)>> {
    let Some(address) = wait_for(profile, || profile.endpoint()).await.map(Address::Port) else { return Ok(None) };
    let root = Connection::new(address.connect().await?).root();
    let processes = root.send(GetProcesses {}).await?.process_info;
    let id = processes.iter().find(|process| process.r#type == "browser").map_or(0, |process| process.id);
    let watched = profile.clone();
    match first.hand_over(id, move || watched.is_open()) {
        Ok(process) => Ok(Some((address, process))),
        Err(cause) => {
            let _ = root.send(CloseBrowser {}).await;
            Err(Error::io("tie the browser to this process", cause))
        }
    }
}
