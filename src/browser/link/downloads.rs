//! Downloads: saved under a safe name, refused, or cut off at the size limit.

use super::Link;
use crate::browser::files;
use crate::browser::options::{DownloadRule, Settings};
use crate::cdp::Session;
use crate::cdp::commands::{CancelDownload, SetDownloadBehavior};
use crate::cdp::events::{DownloadProgress, DownloadWillBegin};
use crate::error::Error;
use crate::launch::Lease;
use crate::tab::{DownloadOutcome, Notice, Notices};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

const RECLAIM_AFTER: Duration = Duration::from_secs(1);
/// Time for another `Browser` to name a download of its own tab.
const OWNER_FIRST: Duration = Duration::from_secs(1);
/// How far a download may have got beyond its last report of progress.
const UNREPORTED_BYTES: u64 = 32 << 20;

pub struct Downloads {
    folder: PathBuf,
    /// Where the browser writes: `folder`, unless it is kept out of that.
    landing: PathBuf,
    rule: DownloadRule,
    largest: f64,
    /// An attached browser keeps its own folder: it is somebody else's, and may be on another machine.
    in_our_folder: bool,
    claimed_at: Mutex<Option<Instant>>,
    running: Mutex<HashMap<String, Download>>,
    /// `None` is the profile, and the others are cookie jars.
    contexts: Mutex<Vec<Option<String>>>,
}

struct Download {
    name: String,
    from_our_tab: bool,
    notices: Arc<Notices>,
    /// Why we cancelled it.
    refusal: Option<DownloadOutcome>,
}

impl Downloads {
    pub fn new(settings: &Settings, lease: Option<&Lease>) -> Self {
        let folder = settings.output_dir.join("downloads");
        Self {
            landing: lease.and_then(Lease::confined_downloads).unwrap_or_else(|| folder.clone()),
            folder,
            rule: settings.downloads,
            largest: settings.largest_download,
            in_our_folder: lease.is_some(),
            claimed_at: Mutex::default(),
            running: Mutex::default(),
            contexts: Mutex::new(vec![None]),
        }
    }

    /// The setting belongs to the whole browser, and any other client that leaves resets it.
    pub fn claim(&self, root: &Session) {
        let mut claimed_at = self.claimed_at.lock();
        if claimed_at.is_some_and(|at| at.elapsed() < RECLAIM_AFTER) {
            return;
        }
        *claimed_at = Some(Instant::now());
        self.apply_rule(root, None);
    }

    pub fn extend_to(&self, root: &Session, context: &str) {
        self.contexts.lock().push(Some(context.into()));
        self.apply_rule(root, Some(context.into()));
    }

    /// The browser does not say which context a download is in.
    fn cancel(&self, root: &Session, guid: &str) {
        for browser_context_id in self.contexts.lock().clone() {
            root.notify(CancelDownload { guid: guid.into(), browser_context_id });
        }
    }

    fn apply_rule(&self, root: &Session, browser_context_id: Option<String>) {
        let (behavior, download_path) = match self.rule {
            DownloadRule::Deny => ("deny", None),
            DownloadRule::Save if self.in_our_folder => ("allowAndName", Some(self.landing.display().to_string())),
            DownloadRule::Save => ("default", None),
        };
        root.notify(SetDownloadBehavior { behavior, download_path, events_enabled: true, browser_context_id });
    }

    /// The browser does not say why, and has by now deleted what it had written.
    fn why_failed(&self, progress: &DownloadProgress) -> DownloadOutcome {
        let (received, total) = (progress.received_bytes as u64, progress.total_bytes as u64);
        let check_folder = || {
            std::fs::create_dir_all(&self.folder)?;
            tempfile::tempfile_in(&self.folder)?;
            let fits = fs4::available_space(&self.folder)? >= total.max(received + UNREPORTED_BYTES);
            if fits { Ok(()) } else { Err(std::io::Error::other("the disk is full")) }
        };
        match self.in_our_folder.then(check_folder) {
            Some(Err(cause)) => {
                DownloadOutcome::Failed(Error::io(format_args!("write to {}", self.folder.display()), cause))
            }
            _ => DownloadOutcome::BrokenOff,
        }
    }
}

impl Link {
    pub(super) fn begin_download(&self, DownloadWillBegin { frame_id, guid, suggested_filename }: DownloadWillBegin) {
        let from_our_tab = self.drives_frame(&frame_id);
        let refusal = (self.downloads.rule == DownloadRule::Deny).then_some(DownloadOutcome::Denied);
        if from_our_tab {
            self.around
                .downloads
                .send_modify(|it| (it.running, it.last_begun) = (it.running + 1, Some(Instant::now())));
            refusal.iter().for_each(|_| self.downloads.cancel(&self.connection.root(), &guid));
        }
        let notices = self.notices_of_frame(&frame_id);
        self.downloads
            .running
            .lock()
            .insert(guid, Download { name: suggested_filename, from_our_tab, notices, refusal });
    }

    pub(super) fn follow_download(self: &Arc<Self>, progress: DownloadProgress) {
        let mut running = self.downloads.running.lock();
        let Some(download) = running.get_mut(&progress.guid) else { return };
        let too_large = progress.total_bytes.max(progress.received_bytes) > self.downloads.largest;
        if too_large && download.from_our_tab && download.refusal.is_none() {
            download.refusal = Some(DownloadOutcome::TooLarge { limit: self.downloads.largest });
            self.downloads.cancel(&self.connection.root(), &progress.guid);
        }
        if let Some(download) = (progress.state != "inProgress").then(|| running.remove(&progress.guid)).flatten() {
            tokio::spawn(self.clone().finish_download(download, progress));
        }
    }

    async fn finish_download(self: Arc<Self>, download: Download, progress: DownloadProgress) {
        let Downloads { folder, landing, in_our_folder, .. } = &self.downloads;
        let file = progress.file_path.as_ref().map_or_else(|| landing.join(&progress.guid), PathBuf::from);
        if !download.from_our_tab {
            tokio::time::sleep(OWNER_FIRST).await;
        }
        let outcome = match download.refusal {
            Some(reason) => {
                if *in_our_folder {
                    let _ = tokio::fs::remove_file(file).await;
                }
                reason
            }
            None if progress.state != "completed" => self.downloads.why_failed(&progress),
            None if !in_our_folder => DownloadOutcome::SavedByAttachedBrowser(file),
            None => {
                let name = self.around.redactor.redact(&download.name).into_owned();
                let moved = files::move_in(file, folder.clone(), name).await;
                moved.iter().for_each(|path| self.around.redactor.spare(path));
                moved.iter().for_each(|path| drop(self.around.saved.send(path.clone())));
                moved.map_or_else(DownloadOutcome::Failed, DownloadOutcome::Saved)
            }
        };
        if download.from_our_tab {
            download.notices.announce(Notice::Download { name: download.name, outcome });
            self.around.downloads.send_modify(|it| it.running = it.running.saturating_sub(1));
        }
    }
}
