//! Moving pictures of a tab, which the browser sends only while somebody is looking.

use super::screenshot::decode;
use crate::cdp::commands::{AcknowledgeFrame, StartScreencast, StopScreencast};
use crate::cdp::events::ScreencastFrame;
use crate::tab::Tab;
use hyper::body::Bytes;
use parking_lot::Mutex;
use std::sync::Arc;
use tokio::sync::watch;

const QUALITY: u8 = 80;
const LONGEST_SIDE: u32 = 2048;

#[derive(Default)]
pub struct Screencast {
    viewers: Mutex<usize>,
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
            tab.start_screencast();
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
            self.tab.session.notify(StopScreencast {});
            self.tab.screencast.newest.send_replace(None);
        }
    }
}

impl Tab {
    fn start_screencast(&self) {
        self.session.notify(StartScreencast {
            format: "jpeg",
            quality: QUALITY,
            max_width: LONGEST_SIDE,
            max_height: LONGEST_SIDE,
            send_last_frame: true,
        });
    }

    /// The browser refuses to start while a new document is taking over, so each new one asks again.
    pub(in crate::tab) fn renew_screencast(&self) {
        let viewers = self.screencast.viewers.lock();
        if *viewers > 0 {
            self.start_screencast();
        }
    }

    pub(in crate::tab) fn show_picture(&self, frame: &ScreencastFrame) {
        self.session.notify(AcknowledgeFrame { session_id: frame.session_id });
        if let Ok(jpeg) = decode(&frame.data) {
            self.screencast.newest.send_replace(Some(jpeg.into()));
        }
    }
}
