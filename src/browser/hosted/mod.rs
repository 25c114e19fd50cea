//! One tab that an Electron application lends us. CDP travels in process, through a hook.

mod allowlist;
mod input;
mod wire;

pub use allowlist::{Grants, HostTarget};

use super::hook::Hook;
use crate::cdp::{Transport, lost};
use crate::error::{Code, Error, Result};
use crate::guard::{Guard, Proxies};
use crate::tab::{DownloadOutcome, Notice, Surroundings};
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use wire::{Queued, Wire};

/// What `createElectronHostTarget` returns.
#[cfg(test)]
#[derive(ts_rs::TS)]
#[ts(rename = "HostTarget", type = "{ readonly __hostTarget: never }")]
pub struct OpaqueHostTarget;

/// What outlasts any one connection.
#[derive(Default)]
pub struct Host {
    pub hook: OnceLock<Hook>,
    calls: AtomicUsize,
    /// Cancelled when the last connection has been let go of.
    drained: parking_lot::Mutex<Option<CancellationToken>>,
    queue: parking_lot::Mutex<Option<mpsc::WeakUnboundedSender<Queued>>>,
}

pub fn one_tab_only() -> Error {
    let message = "The application lends one tab: no other can be opened, and it cannot be closed.";
    Error::new(Code::Unsupported, message, "Navigate this tab instead.")
}

impl Host {
    fn application(&self) -> Result<Hook> {
        let missing = || Error::invalid("hostTarget is not a host target.", "Use createElectronHostTarget.");
        self.hook.get().cloned().ok_or_else(missing)
    }

    /// The proxies that the application itself would use.
    pub(super) fn proxies(&self) -> Result<Proxies> {
        let hook = self.application()?;
        Ok(Proxies::Asked(Box::new(move |url| {
            let answer = hook.ask(json!({ "op": "proxy", "url": url }));
            Box::pin(async { Ok(String::from_utf8_lossy(&answer.await?).into_owned()) })
        })))
    }

    /// The connection keeps `guard` until it ends, however it ends.
    pub(super) async fn connect(
        &self,
        grants: Grants,
        guard: Guard,
        around: Arc<Surroundings>,
        stop: CancellationToken,
    ) -> Result<Transport> {
        let hook = self.application()?;
        self.drained().await;
        let ((outgoing, commands), (to_engine, incoming)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let (queue, queued) = mpsc::unbounded_channel();
        let (attached, drained) = (oneshot::channel(), CancellationToken::new());
        *self.drained.lock() = Some(drained.clone());
        *self.queue.lock() = Some(queue.downgrade());
        let wire = Wire { hook, to_engine };

        // A task of its own, so that a call which is aborted half way still gives the tab back.
        tokio::spawn(async move {
            let _drained = drained.drop_guard();
            listen(&wire, around);
            let outcome = wire.hook.ask(json!({ "op": "connect", "guardPort": guard.port() })).await;
            let _ = attached.0.send(outcome.map(drop));
            tokio::join!(wire.carry(commands, &grants, queue), input::dispatch(&wire, queued, stop));
            let _ = wire.hook.ask(json!({ "op": "disconnect" })).await;
            drop(guard);
        });
        let refused = |cause: String| {
            let message = format!("Could not attach to the application's tab: {}.", cause.trim_end_matches('.'));
            Error::new(Code::ConnectFailed, message, "Give a loaded WebContents that has a session to itself.")
        };
        attached.1.await.map_err(|_| lost("it was closed"))?.map_err(refused)?;
        Ok(Transport { outgoing, incoming })
    }

    pub(super) async fn drained(&self) {
        let drained = self.drained.lock().clone();
        if let Some(drained) = drained {
            drained.cancelled().await;
        }
    }

    /// Waits until the input that is on its way has been dispatched.
    pub(super) async fn flush(&self) {
        let (flushed, done) = oneshot::channel();
        let queue = self.queue.lock().as_ref().and_then(mpsc::WeakUnboundedSender::upgrade);
        if queue.is_some_and(|queue| queue.send(Queued::Flush(flushed)).is_ok()) {
            let _ = done.await;
        }
    }

    /// Tells the application when the first call begins and when the last one ends.
    pub(super) fn count_call(&self, begins: bool) -> impl Future<Output = ()> + use<> {
        let edge = match begins {
            true => self.calls.fetch_add(1, Ordering::Relaxed) == 0,
            false => self.calls.fetch_sub(1, Ordering::Relaxed) == 1,
        };
        let told = self.hook.get().filter(|_| edge).map(|hook| hook.ask(json!({ "op": "busy", "busy": begins })));
        async { drop(futures_util::future::OptionFuture::from(told).await) }
    }
}

fn listen(wire: &Wire, around: Arc<Surroundings>) {
    let to_engine = wire.to_engine.clone();
    wire.hook.listen(json!({ "op": "events" }), move |event| {
        let event = event.map(|text| String::from_utf8_lossy(&text).into_owned());
        let hint = "Nothing was repeated. Call again to reconnect, and look at the page before going on.";
        let _ = to_engine.send(event.map_err(|cause| Error { hint: hint.into(), ..lost(&cause) }));
    });
    let notices = around.notices.clone();
    wire.hook.listen(json!({ "op": "stays" }), move |_| notices.announce(Notice::PageAskedToStay));
    wire.hook.listen(json!({ "op": "downloads" }), move |name| {
        let name = String::from_utf8_lossy(&name.unwrap_or_default()).into_owned();
        around.notices.announce(Notice::Download { name, outcome: DownloadOutcome::Denied });
        around.downloads.send_modify(|downloads| downloads.last_begun = Some(tokio::time::Instant::now()));
    });
}
