//! Moving pictures of a tab, which the browser sends only while somebody is looking.

use super::screenshot::decode;
use crate::cdp::commands::{AcknowledgeFrame, StartScreencast, StopScreencast};
use crate::cdp::events::ScreencastFrame;
use crate::tab::Tab;
use hyper::body::Bytes;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tokio::sync::watch;

const QUALITY: u8 = 80;
const LONGEST_SIDE: u32 = 2048;

#[derive(Default)]
pub struct Screencast {
    viewers: Mutex<usize>,
    /// The tab is worked in from the background.
    kept_drawn: AtomicBool,
    /// Only the newest JPEG is kept, so a slow viewer skips pictures and holds nothing up.
    newest: watch::Sender<Option<Bytes>>,
}

/// Pictures flow for as long as one of these exists.
pub struct Viewer {
    tab: Arc<Tab>,
    pictures: watch::Receiver<Option<Bytes>>,
}

impl Viewer {
    pub fn new(tab: Arc<Tab>) -> Self {
        let mut pictures = tab.screencast.newest.subscribe();
        // A still page sends no more pictures, so a second viewer starts from the last one.
        pictures.mark_changed();
        let mut viewers = tab.screencast.viewers.lock();
        *viewers += 1;
        if *viewers == 1 {
            tab.recast_for(1);
        }
        drop(viewers);
        Self { tab, pictures }
    }

    /// The next picture of a page that the policy lets us read.
    pub async fn next(&mut self) -> Bytes {
        loop {
            // The sender is the tab's, which we hold.
            let _ = self.pictures.changed().await;
            let picture = self.pictures.borrow_and_update().clone();
            if let Some(picture) = picture.filter(|_| self.tab.around.fence.check_address(&self.tab.url()).is_ok()) {
                return picture;
            }
        }
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let mut viewers = self.tab.screencast.viewers.lock();
        *viewers -= 1;
        if *viewers == 0 {
            self.tab.recast_for(0);
            self.tab.screencast.newest.send_replace(None);
        }
    }
}

impl Tab {
    /// The browser refuses to start a screencast over another.
    fn recast_for(&self, viewers: usize) {
        if viewers == 0 || self.screencast.kept_drawn.load(Ordering::Relaxed) {
            self.session.notify(StopScreencast {});
        }
        self.cast_for(viewers);
    }

    fn cast_for(&self, viewers: usize) {
        let (side, every_nth_frame) = match viewers {
            0 if !self.screencast.kept_drawn.load(Ordering::Relaxed) => return,
            0 => (1, i32::MAX as u32),
            _ => (LONGEST_SIDE, 1),
        };
        self.session.notify(StartScreencast {
            format: "jpeg",
            quality: QUALITY,
            max_width: side,
            max_height: side,
            every_nth_frame,
            send_last_frame: viewers > 0,
        });
    }

    /// The browser gives a tab that nothing draws one frame a second. A screencast draws it, however few pictures it takes.
    pub fn keep_drawn(&self) {
        if !self.screencast.kept_drawn.swap(true, Ordering::Relaxed) {
            self.renew_screencast();
        }
    }

    /// The browser refuses to start while a new document is taking over, so each new one asks again.
    pub(in crate::tab) fn renew_screencast(&self) {
        let viewers = self.screencast.viewers.lock();
        self.cast_for(*viewers);
    }

    pub(in crate::tab) fn show_picture(&self, frame: &ScreencastFrame) {
        self.session.notify(AcknowledgeFrame { session_id: frame.session_id });
        if let Ok(jpeg) = decode(&frame.data) {
            self.screencast.newest.send_replace(Some(jpeg.into()));
        }
    }
}
