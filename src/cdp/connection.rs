//! Matches replies to commands, and hands each session its events in wire order.

use super::commands::Command;
use super::events::Event;
use super::wire::{self, Envelope};
use crate::error::{Code, Error, Result};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, ready};
use tokio::sync::{mpsc, oneshot};
use tracing::{trace, warn};

pub(super) const LARGEST_MESSAGE: usize = 512 << 20;

/// Whatever carries CDP messages as JSON text. Either side closes it by dropping its ends.
pub struct Transport {
    pub outgoing: mpsc::UnboundedSender<String>,
    /// An error is the reason for closing.
    pub incoming: mpsc::UnboundedReceiver<Result<String>>,
}

/// Runs on the reader, so it must not wait.
type Listener = Arc<dyn Fn(&Session, Event) + Send + Sync>;
/// Empty for the root session.
type SessionId = String;

/// A command that the browser has not answered. The log names it, but never holds what crosses: a secret may be
/// in that before anyone knows it for one.
struct Call {
    session: SessionId,
    method: &'static str,
    waiter: oneshot::Sender<Result<String>>,
}

struct Table {
    /// The way out, or why there is none.
    outgoing: Result<mpsc::UnboundedSender<String>>,
    last_id: u64,
    pending: HashMap<u64, Call>,
    listeners: HashMap<SessionId, Listener>,
}

/// Closes when the last handle to it, its sessions included, is dropped.
#[derive(Clone)]
pub struct Connection(Arc<Mutex<Table>>);

#[derive(Clone)]
pub struct Session {
    connection: Connection,
    id: SessionId,
}

pub fn lost(cause: &str) -> Error {
    let message = format!("The connection to the browser was lost: {cause}.");
    Error::new(Code::Disconnected, message, "Call open or navigate to start again.")
}

pub(super) fn too_large() -> Error {
    lost(&format!("it sent over {} MiB at once", LARGEST_MESSAGE >> 20))
}

pub fn tab_closed() -> Error {
    Error::new(Code::TabClosed, "The tab was closed.", "Call open or navigate, or select another tab.")
}

impl Connection {
    pub fn new(Transport { outgoing, incoming }: Transport) -> Self {
        let table = Table { outgoing: Ok(outgoing), last_id: 0, pending: HashMap::new(), listeners: HashMap::new() };
        let connection = Self(Arc::new(Mutex::new(table)));
        tokio::spawn(Self::read(Arc::downgrade(&connection.0), incoming));
        connection
    }

    pub fn root(&self) -> Session {
        Session { connection: self.clone(), id: SessionId::new() }
    }

    /// Why the connection has closed, if it has.
    pub fn failure(&self) -> Option<Error> {
        self.0.lock().outgoing.as_ref().err().cloned()
    }

    pub fn close(&self, reason: Error) {
        let (pending, listeners) = {
            let mut table = self.0.lock();
            if table.outgoing.is_err() {
                return;
            }
            table.outgoing = Err(reason.clone());
            (std::mem::take(&mut table.pending), std::mem::take(&mut table.listeners))
        };
        for (id, listener) in listeners {
            listener(&self.root().sibling(&id), Event::Ended(reason.clone()));
        }
        for Call { waiter, .. } in pending.into_values() {
            let _ = waiter.send(Err(reason.clone()));
        }
    }

    async fn read(table: Weak<Mutex<Table>>, mut incoming: mpsc::UnboundedReceiver<Result<String>>) {
        loop {
            let message = incoming.recv().await.unwrap_or_else(|| Err(lost("it closed or was killed")));
            let Some(connection) = table.upgrade().map(Self) else { return };
            match message {
                Ok(text) => connection.receive(&text),
                Err(reason) => return connection.close(reason),
            }
        }
    }

    fn receive(&self, text: &str) {
        // A message that is not ours to understand concerns no call that we could name.
        let Ok(envelope) = serde_json::from_str::<Envelope>(text) else { return };
        if let Some(id) = envelope.id {
            let Some(Call { method, waiter, .. }) = self.0.lock().pending.remove(&id) else { return };
            trace!(target: "wire", "< {id} {method}, {} bytes", text.len());
            if let Some(rejection) = &envelope.error {
                // Anything after a colon or a quote may repeat what was sent.
                let reason = rejection.message.split([':', '"', '\'', '\n']).next().unwrap_or_default();
                warn!(target: "wire", "{method} failed: {reason}");
            }
            let _ = waiter.send(match envelope.error {
                Some(rejection) => Err(rejected(&rejection.message)),
                None => Ok(envelope.result.map_or("{}", |result| result.get()).to_owned()),
            });
            return;
        }
        trace!(target: "wire", "< {}, {} bytes", envelope.method.as_deref().unwrap_or_default(), text.len());
        let params = envelope.params.map_or("{}", |params| params.get());
        let Some(event) = envelope.method.and_then(|method| Event::parse(&method, params)) else { return };
        if let Event::DetachedFromTarget(detached) = &event {
            self.root().sibling(&detached.session_id).end();
        }
        let session = Session { connection: self.clone(), id: envelope.session_id.unwrap_or_default() };
        let listener = self.0.lock().listeners.get(&session.id).cloned();
        if let Some(listener) = listener {
            listener(&session, event);
        }
    }
}

fn rejected(message: &str) -> Error {
    Error::new(Code::Protocol, format!("The browser refused a command: {message}."), "Take a snapshot and try again.")
}

impl Session {
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Another session on the same connection.
    pub fn sibling(&self, id: &str) -> Session {
        Session { connection: self.connection.clone(), id: id.to_owned() }
    }

    pub fn listen(&self, listener: impl Fn(&Session, Event) + Send + Sync + 'static) {
        let mut table = self.connection.0.lock();
        match table.outgoing.as_ref().err().cloned() {
            None => drop(table.listeners.insert(self.id.clone(), Arc::new(listener))),
            Some(reason) => {
                drop(table);
                listener(self, Event::Ended(reason));
            }
        }
    }

    /// Tells the listener that the session is over, and fails exactly its calls.
    pub fn end(&self) {
        let reason = tab_closed();
        let listener = self.connection.0.lock().listeners.remove(&self.id);
        if let Some(listener) = listener {
            listener(self, Event::Ended(reason.clone()));
        }
        for (_, Call { waiter, .. }) in self.connection.0.lock().pending.extract_if(|_, call| call.session == self.id) {
            let _ = waiter.send(Err(reason.clone()));
        }
    }

    /// The command is on its way when this returns, so several can be sent before any is awaited.
    /// Dropping the reply only stops listening for it.
    pub fn send<C: Command>(&self, command: C) -> Reply<C::Response> {
        let mut params = json!(command);
        if let Value::Object(fields) = &mut params {
            fields.retain(|_, value| !value.is_null());
        }
        let (waiter, answer) = oneshot::channel();
        let mut table = self.connection.0.lock();
        table.last_id += 1;
        let id = table.last_id;
        let mut message = json!({ "id": id, "method": C::METHOD });
        message["params"] = params;
        if !self.id.is_empty() {
            message["sessionId"] = self.id.as_str().into();
        }
        match &table.outgoing {
            Ok(outgoing) => {
                // If the transport has just gone, the reader is about to fail everything pending.
                let text = message.to_string();
                trace!(target: "wire", "> {id} {}, {} bytes, session {:.6}", C::METHOD, text.len(), self.id);
                let _ = outgoing.send(text);
                table.pending.insert(id, Call { session: self.id.clone(), method: C::METHOD, waiter });
            }
            Err(reason) => drop(waiter.send(Err(reason.clone()))),
        }
        Reply { connection: self.connection.clone(), id, method: C::METHOD, answer, response: PhantomData }
    }

    /// For a command whose outcome changes nothing that we would do. A failure is logged.
    pub fn notify<C: Command>(&self, command: C) {
        drop(self.send(command));
    }
}

#[must_use = "use notify for a command whose reply is not wanted"]
pub struct Reply<T> {
    connection: Connection,
    id: u64,
    method: &'static str,
    answer: oneshot::Receiver<Result<String>>,
    response: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Future for Reply<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        let json = ready!(Pin::new(&mut self.answer).poll(context)).unwrap_or_else(|_| Err(lost("it was closed")))?;
        Poll::Ready(wire::parse(&json).map_err(|cause| {
            let message = format!("The browser's reply to {} made no sense ({:?}).", self.method, cause.classify());
            Error::new(Code::Protocol, message, "Try again, and check that the endpoint is a Chromium browser.")
        }))
    }
}

impl<T> Drop for Reply<T> {
    fn drop(&mut self) {
        // The log needs the call's name when its answer comes.
        if !tracing::enabled!(target: "wire", tracing::Level::WARN) {
            self.connection.0.lock().pending.remove(&self.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cdp::commands::{GetFrameOwner, PageEnable};

    fn connected() -> (Connection, mpsc::UnboundedSender<Result<String>>, mpsc::UnboundedReceiver<String>) {
        let (outgoing, sent) = mpsc::unbounded_channel();
        let (browser, incoming) = mpsc::unbounded_channel();
        (Connection::new(Transport { outgoing, incoming }), browser, sent)
    }

    #[tokio::test]
    async fn malformed_and_unknown_messages_fail_only_the_call_they_answer() {
        let (connection, browser, _sent) = connected();
        let garbled = connection.root().send(GetFrameOwner { frame_id: "f".into() });
        let fine = connection.root().send(PageEnable {});
        for text in [
            "not json",
            r#"{"method":"Future.event","params":{}}"#,
            r#"{"method":"Page.frameNavigated","params":{"frame":7}}"#,
            r#"{"id":99,"result":{}}"#,
            r#"{"id":1,"result":{"backendNodeId":"seven"}}"#,
            r#"{"id":2,"result":{"added":"later"}}"#,
        ] {
            browser.send(Ok(text.into())).unwrap();
        }
        assert_eq!(garbled.await.err().unwrap().code, Code::Protocol);
        assert!(fine.await.is_ok());
    }

    #[tokio::test]
    async fn a_detach_fails_its_own_session_and_a_close_fails_the_rest() {
        let (connection, browser, mut sent) = connected();
        let detached = connection.root().sibling("a").send(PageEnable {});
        let other = connection.root().sibling("b").send(PageEnable {});
        assert_eq!(sent.try_recv().unwrap(), r#"{"id":1,"method":"Page.enable","params":{},"sessionId":"a"}"#);
        browser.send(Ok(r#"{"method":"Target.detachedFromTarget","params":{"sessionId":"a"}}"#.into())).unwrap();
        assert_eq!(detached.await.err().unwrap().code, Code::TabClosed);
        drop(browser);
        assert_eq!(other.await.err().unwrap().code, Code::Disconnected);
        assert_eq!(connection.root().send(PageEnable {}).await.err().unwrap().code, Code::Disconnected);
    }
}
