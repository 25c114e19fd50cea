//! The shapes of asking a document whether it is done.

use super::{Kept, View};

shapes! {
    Question {
        cap_ms: f64,
        /// How long to give a script that has just arrived to start running.
        linger_ms: u64,
        /// Whether scroll listeners and observers need the page to be painted first.
        paint: bool,
        /// Whether there are frames in other processes, all with a probe that listens ahead of its page.
        flush: bool,
        /// The question was sent right behind the input, and may have overtaken it.
        after_input: bool,
        may_retype: bool,
        /// The caller asked for a new page.
        navigates: bool,
        /// The registrable domains, or the addresses, that are the page's own.
        sites: Vec<String>,
        /// Whether the report is to tell what was followed.
        traced: bool,
        max: usize,
    }
    /// A request that failed, with the start of its body, or else what was thrown.
    Mishap { request: Option<FailedRequest>, text: String }
    FailedRequest {
        method: String,
        /// The address, without its query.
        place: String,
        /// 0 if no reply came.
        status: u16,
    }
    #[derive(Default)]
    Report {
        pending: Vec<String>,
        /// Whether anything happened since the last report, which other frames may be reacting to.
        worked: bool,
        has_content: bool,
        /// There is no probe to wait for the parser, because scripts are forbidden.
        parsing: bool,
        downloading: bool,
        printed: bool,
        mishaps: Vec<Mishap>,
        /// Lines for the log.
        timeline: Vec<String>,
        kept: Option<Kept>,
        /// A hidden range input has a new value, and what the page draws for it is as it was.
        thumb_stayed: bool,
        view: Option<View>,
    }
}

#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Settled {
    /// The click did not happen and may be tried again, or the text has to be typed key by key.
    Missed,
    Done(Box<Report>),
}
