//! Everything known about a tab, as a synchronous reducer over its events in wire order.

mod frames;
mod prompt;
#[cfg(test)]
mod tests;

pub use frames::{Document, Frame};
pub use prompt::Prompt;

use super::page::Dialog;
use crate::cdp::events::{self, Event};
use crate::error::Error;
use frames::{Frames, Navigation};
use serde_json::Value;
use std::collections::{HashMap, VecDeque};
use std::time::Duration;
use tokio::time::Instant;

/// A script, a style sheet, or a request that the probe may have missed.
pub struct Load {
    pub url: String,
    pub frame: String,
    pub since: Instant,
    pub is_script: bool,
}

/// A navigation of the main frame that came to nothing.
#[derive(Clone)]
pub enum Failure {
    Network { url: String, error: String },
    Refused(Error),
}

#[derive(Clone)]
pub struct Chooser {
    pub session: String,
    pub node: i64,
    pub multiple: bool,
    pub at: Instant,
    /// The ref whose click opened it.
    pub opener: String,
}

#[derive(Default)]
pub struct Dialogs {
    pub closed: u64,
    closed_at: Option<Instant>,
    /// How many have opened, each soon after the one before, with the page doing nothing else.
    pub in_a_row: u32,
    /// Whether the last one asked about leaving the page.
    about_leaving: bool,
}

#[derive(Default)]
pub struct State {
    root_session: String,
    world_name: String,
    pub sessions: Vec<String>,
    pub frames: Frames,
    pub loads: HashMap<String, Load>,
    /// The address and request id of the latest style sheets, newest first.
    pub sheets: VecDeque<(String, String)>,
    /// When the latest script arrived, and its size.
    pub script_arrived: Option<(Instant, f64)>,
    pub parsed_at: Option<Instant>,
    /// When the main frame last began a navigation that was then dropped, as a download is.
    pub abandoned_at: Option<Instant>,
    pub failure: Option<(Instant, Failure)>,
    pub dialog: Option<Dialog>,
    pub dialogs: Dialogs,
    /// What `dialog` stands for, if it is not the page's own.
    pub prompt: Option<Prompt>,
    /// The request whose challenge was last answered.
    pub answered: Option<String>,
    /// The main frame's latest navigation is a reload, and nobody has agreed to send a form again.
    pub unconfirmed_reload: bool,
    /// Somebody has agreed to that for the next one.
    pub may_resend: bool,
    pub handed_over: bool,
    pub sends_large_bodies: bool,
    pub chooser: Option<Chooser>,
    /// The latest alert, for a person who looks on.
    pub alert: Option<(Instant, String)>,
    /// When a person at the panel last pressed a button or a key.
    pub by_hand_at: Option<Instant>,
    pub drag: Option<Value>,
    pub windows_asked_for: (u64, String),
    /// Counts changes of address and of document, in any frame.
    pub moves: u64,
    /// The page has answered the last command of its set-up.
    pub is_set_up: bool,
    pub crashed: bool,
    pub ended: Option<Error>,
}

const MOST_SHEETS: usize = 100;
const AT_ONCE: Duration = Duration::from_secs(1);
const PDF_VIEWER: &str = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/";
/// The browser shows its own page in place of an error that has no body.
pub const NO_BODY: [&str; 2] = ["net::ERR_HTTP_RESPONSE_CODE_FAILURE", "net::ERR_INVALID_AUTH_CREDENTIALS"];
pub const ABORTED: &str = "net::ERR_ABORTED";

impl State {
    /// A new window's first request comes before its frame tree does, but its main frame has the target's id.
    pub fn new(root_session: &str, world_name: &str, main_frame: &str) -> Self {
        let root_session = root_session.to_owned();
        let sessions = vec![root_session.clone()];
        Self {
            root_session,
            sessions,
            world_name: world_name.to_owned(),
            frames: Frames::new(main_frame),
            ..Self::default()
        }
    }

    pub fn main_navigation(&self) -> Option<&Navigation> {
        self.frames.main()?.navigation.as_ref()
    }

    /// Whether frames run in several processes, and each had its probe before its own scripts.
    pub fn has_probes_across_processes(&self) -> bool {
        let is_probed = |(id, frame): (&String, &Frame)| {
            self.frames.document(id).is_some() && (frame.committed.is_some() || !frame.url.starts_with("http"))
        };
        self.sessions.len() > 1 && self.frames.all().all(is_probed)
    }

    /// The page's HTTP status, unless it is a success.
    pub fn status(&self) -> Option<u16> {
        self.frames.main()?.status.filter(|status| *status >= 300 && *status != 304)
    }

    /// The viewer is the browser's own, and no part of the page.
    pub fn is_pdf_viewer(&self, target: &events::TargetInfo) -> bool {
        let parent = self.parent_of(target).and_then(|id| self.frames.get(&id));
        target.url.starts_with(PDF_VIEWER) || parent.is_some_and(|parent| parent.is_pdf)
    }

    fn parent_of(&self, target: &events::TargetInfo) -> Option<String> {
        self.frames.get(&target.target_id).and_then(|it| it.parent.clone()).or(target.parent_frame_id.clone())
    }

    /// Puts a prompt to the caller, or withdraws it.
    pub fn ask(&mut self, prompt: Option<Prompt>) {
        if prompt.is_some() || self.prompt.is_some() {
            self.dialog = prompt.as_ref().map(Prompt::dialog);
        }
        self.prompt = prompt;
    }

    pub fn expect_navigation(&mut self, url: String, now: Instant) {
        if let Some(main) = self.frames.main_id().map(str::to_owned) {
            self.navigate(&main, url, None, now);
        }
    }

    pub fn stop_expecting_navigation(&mut self) {
        if let Some(main) = self.frames.main_mut() {
            main.navigation.take_if(|navigation| navigation.loader.is_none());
        }
    }

    fn navigate(&mut self, frame: &str, url: String, loader: Option<String>, now: Instant) {
        let Some(frame) = self.frames.get_mut(frame) else { return };
        if loader.as_ref() != Some(&frame.loader) {
            frame.navigation = Some(Navigation { url, loader, since: now, error: None, status: None, posts: false });
        }
    }

    pub fn apply(&mut self, session: &str, event: Event, now: Instant) {
        let from_root = session == self.root_session;
        match event {
            Event::Ended(reason) if from_root => self.ended = Some(reason),
            Event::Ended(_) => {
                self.sessions.retain(|each| each != session);
                self.frames.drop_documents(|document| document.session == session);
            }
            Event::TargetCrashed(_) => {
                self.crashed |= from_root;
                self.frames.drop_documents(|document| document.session == session);
                self.dialog.take_if(|_| from_root);
            }
            Event::AttachedToTarget(attached) if self.is_pdf_viewer(&attached.target_info) => {
                let parent = self.parent_of(&attached.target_info).unwrap_or_default();
                self.frames.remove(&attached.target_info.target_id);
                self.frames.get_mut(&parent).into_iter().for_each(|it| it.viewer = Some(attached.session_id.clone()));
                self.moves += 1;
            }
            Event::AttachedToTarget(attached) => {
                self.sessions.push(attached.session_id);
                self.frames.get_mut(&attached.target_info.target_id).into_iter().for_each(|it| it.renewed = Some(now));
            }

            Event::FrameAttached(frame) => self.frames.attach(frame.frame_id, frame.parent_frame_id),
            Event::FrameDetached(frame) if frame.reason != "swap" => self.frames.remove(&frame.frame_id),
            Event::NavigationRequested(asked) => match asked.disposition.as_str() {
                "newTab" | "newWindow" => self.ask_for_window(asked.url),
                "currentTab" if !asked.url.starts_with("javascript:") => {
                    self.navigate(&asked.frame_id, asked.url, None, now);
                }
                _ => {}
            },
            Event::NavigationStarted(started) => {
                if self.frames.main_id() == Some(&started.frame_id) {
                    let confirmed = std::mem::take(&mut self.may_resend);
                    self.unconfirmed_reload = started.navigation_type.starts_with("reload") && !confirmed;
                }
                let loader = (!started.navigation_type.ends_with("ameDocument")).then_some(started.loader_id);
                // A move within the document may be reported after it has happened.
                if loader.is_some() {
                    self.navigate(&started.frame_id, started.url, loader, now);
                }
            }
            Event::FrameNavigated(navigated) => self.commit(session, navigated, now),
            Event::NavigatedWithinDocument(moved) => {
                self.moves += 1;
                if let Some(frame) = self.frames.get_mut(&moved.frame_id) {
                    frame.navigation.take_if(|it| it.loader.is_none() && it.url == moved.url);
                    (frame.url, frame.posted) = (moved.url, false);
                }
            }
            Event::DocumentParsed(_) if from_root => self.parsed_at = Some(now),
            Event::WindowOpen(window) => self.ask_for_window(window.url),

            Event::ContextCreated(created) if created.context.name == self.world_name => {
                self.moves += 1;
                self.frames.add_document(session, created.context);
            }
            Event::ContextDestroyed(gone) => self.frames.drop_documents(|it| it.id == gone.execution_context_unique_id),
            Event::ContextsCleared(_) => self.frames.drop_documents(|document| document.session == session),

            Event::RequestSent(sent) => self.request(sent, now),
            Event::ResponseReceived(received) => {
                if let Some(Frame { navigation: Some(it), .. }) = self.frames.navigating_with(&received.request_id) {
                    it.status = Some(received.response.status);
                }
            }
            Event::RequestFinished(finished) => {
                let script = self.loads.remove(&finished.request_id).filter(|load| load.is_script);
                self.script_arrived = script.map(|_| (now, finished.encoded_data_length)).or(self.script_arrived);
            }
            Event::RequestFailed(failed) => self.fail(failed, now),

            Event::DialogOpening(events::DialogOpening { r#type, message, default_prompt }) => {
                let follows = self.dialogs.closed_at.is_some_and(|at| now - at < AT_ONCE);
                self.dialogs.in_a_row = if follows { self.dialogs.in_a_row + 1 } else { 1 };
                if r#type == "alert" {
                    self.alert = Some((now, message.clone()));
                }
                // A host renames the question that it answers itself.
                self.dialogs.about_leaving = matches!(r#type.as_str(), "beforeunload" | "decided");
                let asks = !matches!(r#type.as_str(), "alert" | "decided");
                self.dialog = asks.then_some(Dialog { r#type, message, default_value: default_prompt });
            }
            Event::DialogClosed(closed) => {
                (self.dialogs.closed, self.dialogs.closed_at) = (self.dialogs.closed + 1, Some(now));
                let stayed = self.dialogs.about_leaving && !closed.result;
                self.dialog = self.prompt.as_ref().map(Prompt::dialog);
                if let Some(main) = self.frames.main_mut() {
                    main.navigation.take_if(|_| stayed);
                    main.navigation.iter_mut().for_each(|navigation| navigation.since = now);
                }
            }
            Event::FileChooserOpened(opened) => {
                let multiple = opened.mode == "selectMultiple";
                self.chooser = opened.backend_node_id.map(|node| Chooser {
                    session: session.into(),
                    node,
                    multiple,
                    at: now,
                    opener: String::new(),
                });
            }
            Event::DragIntercepted(drag) => self.drag = Some(drag.data),
            _ => {}
        }
    }

    fn ask_for_window(&mut self, url: String) {
        self.windows_asked_for = (self.windows_asked_for.0 + 1, url);
    }

    fn commit(&mut self, session: &str, navigated: events::FrameNavigated, now: Instant) {
        self.moves += 1;
        let info = navigated.frame;
        let (is_main, id, unreachable) = (info.parent_id.is_none(), info.id.clone(), info.unreachable_url.clone());
        let ended = self.frames.commit(session, info, navigated.r#type == "BackForwardCacheRestore", now);
        self.loads.retain(|_, load| load.frame != id && self.frames.get(&load.frame).is_some());
        if !is_main {
            return;
        }
        self.dialogs.in_a_row = 0;
        self.sends_large_bodies = false;
        self.ask(None);
        (self.crashed, self.chooser, self.parsed_at) = (false, None, None);
        if let Some(url) = unreachable {
            let error = ended.and_then(|navigation| navigation.error).unwrap_or_default();
            if !NO_BODY.contains(&error.as_str()) {
                self.failure = Some((now, Failure::Network { url, error }));
            }
        }
    }

    fn request(&mut self, sent: events::RequestSent, now: Instant) {
        let watched = match sent.r#type.as_str() {
            "Document" => {
                self.navigate(&sent.frame_id, sent.request.url, Some(sent.request_id.clone()), now);
                if let Some(Frame { navigation: Some(it), .. }) = self.frames.navigating_with(&sent.request_id) {
                    it.posts = sent.request.method == "POST";
                }
                return;
            }
            // A worker's own script has no loader, and ends in the worker's session.
            "Script" | "Stylesheet" => !sent.loader_id.is_empty(),
            // A page that was there before the probe may hold the browser's own fetch.
            "Fetch" | "XHR" => self.frames.get(&sent.frame_id).is_some_and(|frame| frame.committed.is_none()),
            _ => false,
        };
        if watched && self.frames.get(&sent.frame_id).is_some() {
            let is_script = sent.r#type != "Stylesheet";
            if !is_script && sent.request.url.starts_with("http") {
                self.sheets.push_front((sent.request.url.clone(), sent.request_id.clone()));
                self.sheets.truncate(MOST_SHEETS);
            }
            self.loads
                .insert(sent.request_id, Load { url: sent.request.url, frame: sent.frame_id, since: now, is_script });
        }
    }

    fn fail(&mut self, failed: events::RequestFailed, now: Instant) {
        if self.loads.remove(&failed.request_id).is_some_and(|load| load.is_script) {
            self.script_arrived = Some((now, 0.0));
        }
        let Some(frame) = self.frames.navigating_with(&failed.request_id) else { return };
        if failed.error_text == ABORTED {
            frame.navigation = None;
            if frame.parent.is_none() {
                self.abandoned_at = Some(now);
                self.ask(None);
            }
        } else if let Some(navigation) = &mut frame.navigation {
            navigation.error = Some(failed.error_text);
        }
    }
}
