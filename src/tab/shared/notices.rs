//! The notices that have not been told yet, and those of the last action, which stay on the page state.

use crate::tab::notice::Notice;
use parking_lot::Mutex;

const MOST_EVENTS: usize = 12;
const MOST_MESSAGES: usize = 10;

#[derive(Default)]
pub struct Notices {
    untold: Mutex<News>,
    standing: Mutex<News>,
}

/// The latest events and messages, each once.
#[derive(Clone, Default)]
pub struct News {
    events: Vec<Notice>,
    dropped: usize,
    pub messages: Vec<String>,
}

impl News {
    fn add_event(&mut self, notice: Notice) {
        if self.events.contains(&notice) {
            return;
        }
        if self.events.len() == MOST_EVENTS {
            self.events.remove(0);
            self.dropped += 1;
        }
        self.events.push(notice);
    }

    fn add_messages(&mut self, messages: Vec<String>) {
        for message in messages {
            self.messages.retain(|each| *each != message);
            self.messages.push(message);
        }
        self.messages.drain(..self.messages.len().saturating_sub(MOST_MESSAGES));
    }

    pub fn events(&self) -> impl Iterator<Item = Notice> {
        (self.dropped > 0).then_some(Notice::EarlierLeftOut(self.dropped)).into_iter().chain(self.events.clone())
    }
}

impl Notices {
    /// Shows in the `events` of the next page that a call returns.
    pub fn announce(&self, notice: Notice) {
        self.untold.lock().add_event(notice);
    }

    /// Takes back a notice that the same call has dealt with. Returns whether there was one.
    pub fn retract(&self, notice: &Notice) -> bool {
        self.untold.lock().events.extract_if(.., |each| each == notice).count() > 0
    }

    /// What has not been told yet, with the `messages` of the page that is being returned. It stands from now on.
    pub fn tell(&self, messages: Vec<String>) -> News {
        let mut fresh = std::mem::take(&mut *self.untold.lock());
        fresh.add_messages(messages);
        let mut standing = self.standing.lock();
        standing.dropped += fresh.dropped;
        standing.add_messages(fresh.messages.clone());
        fresh.events.iter().for_each(|notice| standing.add_event(notice.clone()));
        fresh
    }

    /// All that has been told since the last action began.
    pub fn standing(&self) -> News {
        self.standing.lock().clone()
    }

    /// For a batch that fails, and so returns no page.
    pub fn keep_messages(&self, messages: Vec<String>) {
        self.standing.lock().add_messages(messages);
    }

    /// Another action has taken the place of the last.
    pub fn move_on(&self) {
        *self.standing.lock() = News::default();
    }
}
