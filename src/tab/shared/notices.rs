//! One tab's notices, or the browser's own: those not told yet, and those of the last action, which stay on the page state.

use crate::tab::notice::Notice;
use parking_lot::Mutex;
use std::sync::Arc;

const MOST_EVENTS: usize = 12;
const MOST_MESSAGES: usize = 10;
const MOST_ORIGINS: usize = 200;

/// A tab's id, or `None` for what no one tab can be held to.
type Origin = Option<String>;

#[derive(Default)]
pub struct Notices {
    origin: Origin,
    /// Shared by all tabs, so that what a tab said outlives it.
    untold: Arc<Mutex<Vec<(Origin, News)>>>,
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

    fn add(&mut self, more: News) {
        self.dropped += more.dropped;
        self.add_messages(more.messages);
        more.events.into_iter().for_each(|notice| self.add_event(notice));
    }

    pub fn events(&self) -> impl Iterator<Item = Notice> {
        (self.dropped > 0).then_some(Notice::EarlierLeftOut(self.dropped)).into_iter().chain(self.events.clone())
    }
}

impl Notices {
    pub fn of_tab(&self, id: &str) -> Self {
        Self { origin: Some(id.into()), untold: self.untold.clone(), standing: Mutex::default() }
    }

    /// Shows in the `events` of the next page that a call returns.
    pub fn announce(&self, notice: Notice) {
        let mut untold = self.untold.lock();
        if let Some((_, news)) = untold.iter_mut().find(|(origin, _)| *origin == self.origin) {
            return news.add_event(notice);
        }
        if untold.len() == MOST_ORIGINS {
            untold.remove(0);
        }
        untold.push((self.origin.clone(), News { events: vec![notice], ..News::default() }));
    }

    /// Takes back a notice that the same call has dealt with. Returns whether there was one.
    pub fn retract(&self, notice: &Notice) -> bool {
        let mut untold = self.untold.lock();
        let own = untold.iter_mut().find(|(origin, _)| *origin == self.origin);
        own.is_some_and(|(_, news)| news.events.extract_if(.., |each| each == notice).count() > 0)
    }

    /// The `messages` of the page that is being returned, with what the browser and the tabs that the
    /// caller `hears` have not told yet. It stands from now on.
    pub fn tell(&self, messages: Vec<String>, hears: impl Fn(&str) -> bool) -> News {
        let mut fresh = News::default();
        fresh.add_messages(messages);
        let mut untold = self.untold.lock();
        untold.extract_if(.., |(origin, _)| origin.as_deref().is_none_or(&hears)).for_each(|(_, news)| fresh.add(news));
        self.standing.lock().add(fresh.clone());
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
