//! One open panel page: what it is sent, and what it may ask for.

use super::Panel;
use super::input::{self, Input};
use super::journal::Journal;
use crate::browser::{METHODS, PANEL, Request};
use crate::error::{Error, Result};
use crate::tab::{Gesture, Point, Viewer};
use axum::extract::ws::{Message, WebSocket};
use futures_util::stream::{FuturesUnordered, SplitSink, SplitStream};
use futures_util::{FutureExt, SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Mutex, mpsc, watch};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// Pages change their titles and elements without telling anyone.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const MOST_WAITING_GESTURES: usize = 1 << 16;
/// Each of these replaces the one before it.
const NAVIGATIONS: [&str; 4] = ["navigate", "back", "forward", "reload"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Asked {
    Watch(Watching),
    Call {
        id: u32,
        method: String,
        args: Vec<Value>,
    },
    /// Whether a tab has changes that are not saved.
    Unsaved {
        id: u32,
        tab: String,
    },
    Gesture(Gesture),
    Files {
        numbers: Vec<usize>,
        at: Option<Point>,
    },
    TakeOver(bool),
    /// The page has lost the focus.
    Left {},
}

/// What the page has on show. All false while it is hidden.
#[derive(Clone, Copy, Default, Deserialize)]
struct Watching {
    controls: bool,
    pictures: bool,
    refs: bool,
    /// Counts answered calls. After each, all is told afresh: a page may have asked the same question again.
    #[serde(skip)]
    answers: u32,
}

struct Visit {
    panel: Arc<Panel>,
    sink: Mutex<SplitSink<WebSocket, Message>>,
    /// Also marked as changed after anything that is worth a fresh look.
    watching: watch::Sender<Watching>,
}

pub async fn attend(panel: Arc<Panel>, socket: WebSocket) {
    let (sink, source) = socket.split();
    let visit = Visit { panel, sink: Mutex::new(sink), watching: watch::Sender::default() };
    let (gestures, waiting) = mpsc::channel(MOST_WAITING_GESTURES);
    let Panel { browser, journal, files, .. } = &*visit.panel;
    browser.handover.panels.send_modify(|panels| panels.visits += 1);
    // What the person did last is still passed on when their page has gone.
    let input = async {
        tokio::join!(visit.listen(source, gestures), input::pass_on(&visit.panel, waiting, |news| visit.tell(news)))
    };
    tokio::select! {
        () = visit.panel.closed.cancelled() => drop(timeout(LOOK_EVERY, visit.tell(json!({ "isClosed": true }))).await),
        _ = input => {}
        () = visit.send_pictures() => {}
        () = visit.send_entries("log", journal) => {}
        () = visit.send_entries("saved", &files.links) => {}
        () = visit.send_changes("takenOver", browser.paused()) => {}
        () = visit.send_changes("needs", browser.handover.needs.subscribe()) => {}
        () = visit.poll("overview", |it| it.controls, |_| async { Some(browser.overview().await) }) => {}
        () = visit.poll("sight", |it| it.pictures || it.refs, |it| browser.sight(it.refs)) => {}
    }
    browser.handover.panels.send_modify(|panels| panels.visits -= 1);
}

impl Visit {
    /// A failure here also ends `listen`, and the visit with it.
    async fn send(&self, message: Message) {
        let _ = self.sink.lock().await.send(message).await;
    }

    async fn tell(&self, news: Value) {
        self.send(Message::text(news.to_string())).await;
    }

    fn look_again(&self) {
        self.watching.send_modify(|_| {});
    }

    async fn listen(&self, mut source: SplitStream<WebSocket>, gestures: mpsc::Sender<Input>) {
        // Calls run side by side, so that a page that never loads does not block the controls.
        let mut calls = FuturesUnordered::new();
        let mut navigation = CancellationToken::new();
        // Only a page that has stopped taking input fills the queue.
        let queue = |input| drop(gestures.try_send(input));
        loop {
            let text = tokio::select! {
                Some(()) = calls.next() => continue,
                message = source.next() => match message {
                    Some(Ok(Message::Text(text))) => text,
                    Some(Ok(_)) => continue,
                    _ => return,
                },
            };
            match crate::cdp::wire::parse(text.as_str()) {
                Ok(Asked::Watch(watching)) => drop(self.watching.send_replace(watching)),
                Ok(Asked::Call { id, method, args }) => {
                    let cancel = CancellationToken::new();
                    if NAVIGATIONS.contains(&method.as_str()) {
                        std::mem::replace(&mut navigation, cancel.clone()).cancel();
                    }
                    calls.push(self.answer(id, Request { method, args, cancel, by_person: true }).left_future());
                }
                Ok(Asked::Unsaved { id, tab }) => calls.push(self.answer_unsaved(id, tab).right_future()),
                Ok(Asked::Gesture(gesture)) => {
                    if matches!(gesture, Gesture::Stop) {
                        navigation.cancel();
                    }
                    queue(Input::Gesture(gesture));
                }
                Ok(Asked::Files { numbers, at }) => match self.panel.files.paths_of(&numbers) {
                    Ok(paths) => queue(Input::Gesture(Gesture::Files { paths, at })),
                    Err(error) => self.tell(json!({ "refusal": error })).await,
                },
                Ok(Asked::TakeOver(taken)) => {
                    if taken {
                        self.panel.take_over(true);
                    }
                    queue(Input::TakeOver(taken));
                }
                Ok(Asked::Left {}) => self.panel.browser.restore_window(),
                Err(_) => return,
            }
        }
    }

    async fn answer(&self, id: u32, request: Request) {
        let replaced = request.cancel.clone();
        let outcome = self.call(request).await;
        outcome.iter().filter_map(|value| value["path"].as_str()).for_each(|path| self.panel.files.offer(path.into()));
        let answer = match outcome {
            Err(error) if !replaced.is_cancelled() => json!({ "id": id, "error": error }),
            outcome => json!({ "id": id, "path": outcome.unwrap_or_default()["path"] }),
        };
        self.tell(json!({ "answer": answer })).await;
        self.watching.send_modify(|watching| watching.answers += 1);
    }

    async fn answer_unsaved(&self, id: u32, tab: String) {
        let unsaved = self.panel.browser.objects_to_closing(&tab).await;
        self.tell(json!({ "answer": { "id": id, "unsaved": unsaved } })).await;
    }

    async fn call(&self, mut request: Request) -> Result<Value> {
        let Request { method, args, .. } = &mut request;
        if !METHODS.iter().any(|row| row.in_panel && row.name == *method) {
            return Err(Error::invalid("The panel cannot call that method.", "Call it from the host program."));
        }
        // Otherwise the page could sign the audit log with another name.
        for options in args.iter_mut().filter_map(Value::as_object_mut) {
            options.shift_remove("source");
        }
        args.push(json!({ "source": PANEL }));
        Ok(json!(self.panel.browser.call(request).await?))
    }

    async fn send_pictures(&self) {
        let (mut watching, mut other) = (self.watching.subscribe(), self.watching.subscribe());
        while watching.wait_for(|it| it.pictures).await.is_ok() {
            tokio::select! {
                _ = async { other.wait_for(|it| !it.pictures).await.is_ok() } => {}
                () = self.follow_current_tab() => {}
            }
        }
    }

    async fn follow_current_tab(&self) {
        let mut shown = None;
        loop {
            let mut viewer = shown.clone().map(Viewer::new);
            let stream = async {
                loop {
                    self.send(Message::Binary(viewer.as_mut()?.next().await)).await;
                }
            };
            let next = tokio::select! {
                tab = self.panel.browser.tab_other_than(shown.as_ref()) => tab,
                Some(tab) = stream => tab,
            };
            shown = next;
            // A tab behind a dialog sends no picture, and the last one would stand in for it.
            self.tell(json!({ "hasSwitched": true })).await;
            self.look_again();
        }
    }

    async fn send_entries(&self, name: &str, journal: &Journal) {
        let mut read = 0;
        loop {
            self.tell(json!({ name: journal.after(&mut read).await })).await;
            self.look_again();
        }
    }

    async fn send_changes(&self, name: &str, mut watched: watch::Receiver<impl Serialize>) {
        watched.mark_changed();
        while watched.changed().await.is_ok() {
            let news = json!({ name: *watched.borrow_and_update() });
            self.tell(news).await;
        }
    }

    /// While it is `wanted`, sends what `read` gives whenever that has changed.
    async fn poll<F>(&self, name: &str, wanted: fn(&Watching) -> bool, read: impl Fn(Watching) -> F)
    where
        F: Future<Output = Option<Value>>,
    {
        let (mut watching, mut told) = (self.watching.subscribe(), None);
        while let Ok(shown) = watching.wait_for(wanted).await.map(|it| *it) {
            let news = read(shown).await.map(|news| (news, shown.answers));
            if let Some((changed, _)) = news.as_ref().filter(|_| news != told) {
                self.tell(json!({ name: changed })).await;
                told = news;
            }
            let _ = timeout(LOOK_EVERY, watching.changed()).await;
        }
    }
}
