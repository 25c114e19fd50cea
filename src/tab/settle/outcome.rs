//! What a settled action has to say besides the page: pending work, what went wrong, a changed value, a download.

use super::{Action, Deed};
use crate::tab::limits::{BRIEF, LONG, LONGEST_NAME, SECOND};
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::shared::DownloadActivity;
use crate::tab::world::shapes::{FailedRequest, Kept, Mishap, Report};
use tokio::time::{Instant, timeout_at};
use url::Url;

/// Of requests that failed, and of exceptions, in one report.
const MOST_MISHAPS: usize = 3;

impl Action<'_> {
    /// Takes from a round's reports what the probes tell only once.
    pub(super) fn hear(&self, reports: &mut [Report]) {
        for (frame, report) in reports.iter().enumerate() {
            report.timeline.iter().for_each(|line| self.trace(format_args!("frame {frame}: {}", line.escape_debug())));
        }
        let origin = Url::parse(&self.tab.url()).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        let (mut requests, mut exceptions) = (Vec::new(), Vec::new());
        for Mishap { request, text } in reports.iter_mut().flat_map(|report| report.mishaps.drain(..)) {
            let (told, notice) = match request {
                Some(FailedRequest { method, place, status }) => {
                    let path = place.strip_prefix(&origin).filter(|path| path.starts_with('/')).unwrap_or(&place);
                    (&mut requests, Notice::RequestFailed { method, place: path.into(), status, body: text })
                }
                None => (&mut exceptions, Notice::Thrown { text }),
            };
            if told.len() < MOST_MISHAPS && !told.contains(&notice) {
                told.push(notice);
            }
        }
        requests.into_iter().chain(exceptions).for_each(|notice| self.tab.around.notices.announce(notice));
    }

    pub(super) async fn conclude(
        &self,
        page: &mut PageState,
        reports: &mut [Report],
        loads: impl Iterator<Item = String>,
        cap: Instant,
    ) {
        let around = &self.tab.around;
        let labels =
            reports.iter_mut().flat_map(|report| std::mem::take(&mut report.pending)).chain(loads).collect::<Vec<_>>();
        for label in labels.iter().map(|label| around.redactor.clip(label, LONGEST_NAME)) {
            if page.pending.len() < 5 && !page.pending.contains(&label) {
                page.pending.push(label);
            }
        }
        if let Deed::Fill { field, .. } = &self.deed {
            if let Some(Kept { value }) = reports.iter_mut().find_map(|it| it.kept.take()) {
                around.notices.announce(Notice::ValueKept { field: field.clone(), value });
            } else if reports.iter().any(|report| report.thumb_stayed) {
                around.notices.announce(Notice::ThumbStayed { field: field.clone() });
            }
        }

        if reports.iter().any(|report| report.printed) {
            around.notices.announce(Notice::PrintRefused);
        }

        let abandoned = self.tab.state.borrow().abandoned_at.filter(|at| *at >= self.since);
        let begins_by = match abandoned {
            _ if reports.iter().any(|report| report.downloading) => Instant::now() + LONG,
            // The browser announces a download just after it drops the navigation that led to it.
            Some(at) => at + BRIEF,
            None => self.since,
        };
        let mut downloads = around.downloads.subscribe();
        let has_begun = |downloads: &DownloadActivity| downloads.last_begun >= Some(self.since);
        // Even a timer that is already due costs a millisecond.
        if begins_by > Instant::now() {
            let _ = timeout_at(begins_by.min(cap), downloads.wait_for(has_begun)).await;
        }
        if has_begun(&downloads.borrow()) {
            let over = downloads.wait_for(|downloads| downloads.running == 0);
            if timeout_at(cap.min(Instant::now() + SECOND), over).await.is_err() {
                page.pending.push("a download".into());
            }
        }
    }
}
