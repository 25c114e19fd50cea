//! One open panel page: what it is sent, and what it may ask for.

use super::Panel;
use crate::browser::{Hands, METHODS, PANEL, Request};
use crate::error::{Error, Result};
use crate::tab::{Gesture, Viewer};
use axum::extract::ws::{Message, WebSocket};
use futures_util::stream::{FuturesUnordered, SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tokio::sync::{Mutex, mpsc, watch};

/// Pages change their titles and elements without telling anyone.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const MOST_WAITING_GESTURES: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Asked {
    Watch(Watching),
    Call { id: u32, method: String, args: Vec<Value> },
    Gesture(Gesture),
    TakeOver(bool),
}

/// What the page has on show. All false while it is hidden.
#[derive(Clone, Copy, Default, Deserialize)]
struct Watching {
    controls: bool,
    pictures: bool,
    refs: bool,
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
    let browser = &visit.panel.browser;
    tokio::select! {
        () = visit.panel.closed.cancelled() => {}
        () = visit.listen(source, gestures) => {}
        () = visit.pass_on(waiting) => {}
        () = visit.send_pictures() => {}
        () = visit.send_log() => {}
        () = visit.send_control() => {}
        () = visit.poll("overview", |it| it.controls, |_| async { Some(browser.overview().await) }) => {}
        () = visit.poll("sight", |it| it.pictures || it.refs, |it| browser.sight(it.refs)) => {}
    }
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

    async fn listen(&self, mut source: SplitStream<WebSocket>, gestures: mpsc::Sender<Gesture>) {
        // Calls run side by side, so that a page that never loads does not block the controls.
        let mut calls = FuturesUnordered::new();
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
                Ok(Asked::Call { id, method, args }) => calls.push(self.answer(id, method, args)),
                // Only a page that has stopped taking input fills the queue.
                Ok(Asked::Gesture(gesture)) => drop(gestures.try_send(gesture)),
                Ok(Asked::TakeOver(taken)) => {
                    self.panel.has_taken_over.store(taken, Ordering::Relaxed);
                    self.panel.browser.take_over(taken);
                }
                Err(_) => return,
            }
        }
    }

    async fn answer(&self, id: u32, method: String, args: Vec<Value>) {
        let answer = match self.call(method, args).await {
            Ok(value) => json!({ "id": id, "path": value["path"] }),
            Err(error) => json!({ "id": id, "error": error }),
        };
        self.tell(json!({ "answer": answer })).await;
        self.look_again();
    }

    async fn call(&self, method: String, mut args: Vec<Value>) -> Result<Value> {
        if !METHODS.iter().any(|row| row.in_panel && row.name == method) {
            return Err(Error::invalid("The panel cannot call that method.", "Call it from the host program."));
        }
        // Otherwise the page could sign the audit log with another name.
        for options in args.iter_mut().filter_map(Value::as_object_mut) {
            options.shift_remove("source");
        }
        args.push(json!({ "source": PANEL }));
        let request = Request { method, args, by_person: true, ..Request::default() };
        Ok(self.panel.browser.call(request).await?.value)
    }

    async fn pass_on(&self, mut waiting: mpsc::Receiver<Gesture>) {
        let mut hands = Hands::default();
        while let Some(gesture) = waiting.recv().await {
            let is_move = matches!(gesture, Gesture::Move { .. });
            // Each move costs the page a frame, and only the last of a run matters.
            if is_move && waiting.len() > 1 {
                continue;
            }
            if let Err(error) = self.panel.browser.by_hand(&mut hands, gesture).await
                && !is_move
            {
                // What was meant to follow it would land somewhere unforeseen.
                while waiting.try_recv().is_ok() {}
                self.tell(json!({ "refusal": error })).await;
            }
        }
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
            self.look_again();
        }
    }

    async fn send_log(&self) {
        let mut read = 0;
        loop {
            self.tell(json!({ "log": self.panel.journal.after(&mut read).await })).await;
            self.look_again();
        }
    }

    async fn send_control(&self) {
        let mut paused = self.panel.browser.paused();
        paused.mark_changed();
        while paused.changed().await.is_ok() {
            let taken_over = *paused.borrow_and_update();
            self.tell(json!({ "takenOver": taken_over })).await;
        }
    }

    /// While it is `wanted`, sends what `read` gives whenever that has changed.
    async fn poll<F>(&self, name: &str, wanted: fn(&Watching) -> bool, read: impl Fn(Watching) -> F)
    where
        F: Future<Output = Option<Value>>,
    {
        let (mut watching, mut told) = (self.watching.subscribe(), Value::Null);
        while let Ok(shown) = watching.wait_for(wanted).await.map(|it| *it) {
            if let Some(news) = read(shown).await.filter(|news| *news != told) {
                self.tell(json!({ name: news })).await;
                told = news;
            }
            let _ = tokio::time::timeout(LOOK_EVERY, watching.changed()).await;
        }
    }
}
