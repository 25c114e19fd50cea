//! One tab, driven through one page-level CDP session and the sessions of its cross-site frames.

mod act;
mod capture;
mod limits;
mod notice;
mod page;
mod read;
mod retries;
mod session;
mod settle;
mod shared;
mod state;
mod views;
mod world;

pub use act::{Address, ClickOptions, Echo, Gesture, LoginForm, ScrollOptions, ToolInput};
pub use capture::{PdfOptions, Screenshot, ScreenshotOptions, Viewer};
pub use notice::{DownloadOutcome, Notice};
pub use page::PageState;
pub use read::{
    EvaluateOptions, FrameStats, FramesOptions, RawFrames, SnapshotOptions, Table, Target, TextOptions, WaitForOptions,
};
pub use retries::Retries;
pub use session::{
    ConsoleEntry, ConsoleLog, ConsoleOptions, EmulateOptions, PageTool, RequestEntry, RequestsOptions, ResponseDetails,
};
pub use shared::{Mock, Notices, Submission, Surroundings};
pub use world::LOOK_AGAIN;
pub use world::shapes::{Asks, Point};

use crate::cdp::Session;
use crate::cdp::commands::{GetFrameTree, InterceptFileChooser};
use crate::error::{Error, Result};
use parking_lot::Mutex;
use state::State;
use std::sync::Arc;
use tokio::sync::watch;

pub struct Tab {
    /// As callers know it: `t2`.
    pub id: String,
    session: Session,
    /// Names our isolated world, and keeps its line to the probe private.
    token: String,
    attached_at: tokio::time::Instant,
    /// When the action began that was left open for a later `settle`.
    open_since: Mutex<Option<tokio::time::Instant>>,
    state: watch::Sender<State>,
    refs: Mutex<world::Refs>,
    console: Mutex<session::Console>,
    views: Mutex<views::Views>,
    requests: Mutex<session::Requests>,
    page_tools: Mutex<session::PageTools>,
    /// When the last action began.
    acted_at: Mutex<Option<tokio::time::Instant>>,
    screencast: capture::Screencast,
    emulation: Mutex<EmulateOptions>,
    typing: Mutex<act::Typing>,
    around: Surroundings,
    /// Held while secrets are masked for a picture, so that the end of one does not unmask another.
    staging: tokio::sync::Mutex<()>,
    /// Held for the whole of an action, so that input from two calls never interleaves.
    pub turn: tokio::sync::Mutex<()>,
}

impl Tab {
    /// Sends all of the set-up at once and lets a paused target go on. Nothing is awaited.
    pub fn attach(
        session: Session,
        around: &Surroundings,
        target_id: &str,
        id: &str,
        emulation: EmulateOptions,
    ) -> Result<Arc<Tab>> {
        let random = getrandom::u64().map_err(|cause| Error::io("get random numbers", cause))?;
        let token = format!("{random:x}");
        let tab = Arc::new(Tab {
            state: watch::Sender::new(State::new(session.id(), &token, target_id)),
            session,
            token,
            attached_at: tokio::time::Instant::now(),
            open_since: Mutex::default(),
            refs: Mutex::default(),
            console: Mutex::default(),
            views: Mutex::default(),
            requests: Mutex::default(),
            page_tools: Mutex::default(),
            acted_at: Mutex::default(),
            screencast: Default::default(),
            emulation: emulation.into(),
            typing: Mutex::default(),
            around: around.of_tab(id),
            id: id.into(),
            staging: tokio::sync::Mutex::default(),
            turn: tokio::sync::Mutex::default(),
        });
        tab.set_up(&tab.session);
        let (told, answered) = (Arc::downgrade(&tab), tab.session.send(GetFrameTree {}));
        tokio::spawn(async move {
            let _ = answered.await;
            told.upgrade().inspect(|tab| tab.state.send_modify(|state| state.is_set_up = true));
        });
        Ok(tab)
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn notices(&self) -> &Arc<Notices> {
        &self.around.notices
    }

    /// Why the tab can no longer be used at all.
    pub fn ended(&self) -> Option<Error> {
        self.state.borrow().ended.clone()
    }

    pub fn url(&self) -> String {
        self.state.borrow().frames.main().map(|frame| frame.url.clone()).unwrap_or_default()
    }

    /// Whether its only navigation came to nothing.
    pub fn stayed_blank(&self) -> bool {
        self.state.borrow().abandoned_at.is_some() && !self.url().starts_with("http")
    }

    pub fn has_frame(&self, id: &str) -> bool {
        self.state.borrow().frames.get(id).is_some()
    }

    /// How many windows the page has asked for, and the address of the latest.
    pub fn windows_asked_for(&self) -> (u64, String) {
        self.state.borrow().windows_asked_for.clone()
    }

    /// A person needs the real file chooser, and the browser's prompts.
    pub fn hand_over(&self, to_person: bool) {
        self.state.send_modify(|state| state.handed_over = to_person);
        for session in self.sessions() {
            session.notify(InterceptFileChooser { enabled: !to_person });
        }
    }

    fn sessions(&self) -> Vec<Session> {
        self.state.borrow().sessions.iter().map(|id| self.session.sibling(id)).collect()
    }
}
