//! A function of the program that embeds us, called from any thread.

use serde_json::Value;
use std::sync::Arc;
use tokio::sync::oneshot;
use zeroize::Zeroizing;

/// Bytes, which may be JSON text, or the message of what the function threw.
pub type Answer = Result<Zeroizing<Vec<u8>>, String>;
/// Runs on the program's own thread, so it must not wait.
pub type Listener = Box<dyn FnMut(Answer) + Send>;

#[derive(Clone)]
pub struct Hook(Arc<dyn Fn(String, Listener) + Send + Sync>);

impl Hook {
    pub fn new(call: impl Fn(String, Listener) + Send + Sync + 'static) -> Self {
        Self(Arc::new(call))
    }

    /// For a message that is answered any number of times.
    pub fn listen(&self, message: Value, listener: impl FnMut(Answer) + Send + 'static) {
        (self.0)(message.to_string(), Box::new(listener));
    }

    pub fn tell(&self, message: Value) {
        self.listen(message, drop);
    }

    /// The message is on its way when this returns.
    pub fn ask(&self, message: Value) -> impl Future<Output = Answer> + use<> {
        let (waiter, answer) = oneshot::channel();
        let mut waiter = Some(waiter);
        self.listen(message, move |answer| drop(waiter.take().map(|waiter| waiter.send(answer))));
        async { answer.await.unwrap_or_else(|_| Err("it never answered".into())) }
    }
}
