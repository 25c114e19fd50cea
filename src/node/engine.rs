//! One `Browser`, as the glue holds it.

use super::{envelope, from_json, promise};
use crate::browser::{Browser, Request};
use futures_util::future::{OptionFuture, poll_immediate};
use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

#[napi]
pub struct Engine {
    pub(super) browser: Arc<Browser>,
    /// Tasks start in no fixed order. So each call waits until the one before has joined its first queue.
    latest_start: Mutex<Option<oneshot::Receiver<()>>>,
    calls: Arc<Mutex<HashMap<u32, CancellationToken>>>,
}

#[napi]
impl Engine {
    /// Bad options throw an error whose message is the envelope.
    #[napi(constructor, catch_unwind)]
    pub fn new(options: String) -> napi::Result<Self> {
        let browser = from_json("browser", "options", &options).and_then(Browser::new);
        let browser = browser.map_err(|error| napi::Error::from_reason(envelope(&Err(error))))?;
        Ok(Self { browser: Arc::new(browser), latest_start: Mutex::default(), calls: Arc::default() })
    }

    #[napi]
    pub fn call<'env>(
        &self,
        env: &'env Env,
        id: u32,
        method: String,
        args: String,
        aborted: bool,
    ) -> napi::Result<Object<'env>> {
        let (browser, calls, cancel) = (self.browser.clone(), self.calls.clone(), CancellationToken::new());
        calls.lock().insert(id, cancel.clone());
        if aborted {
            cancel.cancel();
        }
        let (started, has_started) = oneshot::channel::<()>();
        let earlier = self.latest_start.lock().replace(has_started);
        promise(env, async move {
            OptionFuture::from(earlier).await;
            let outcome = match from_json(&method, "an argument", &args) {
                Ok(args) => {
                    let mut call = pin!(browser.call(Request { method, args, cancel, by_person: false }));
                    let at_once = poll_immediate(&mut call).await;
                    drop(started);
                    match at_once {
                        Some(outcome) => outcome,
                        None => call.await,
                    }
                }
                Err(error) => Err(error),
            };
            calls.lock().remove(&id);
            outcome
        })
    }

    #[napi]
    pub fn abort(&self, id: u32) {
        self.calls.lock().get(&id).inspect(|cancel| cancel.cancel());
    }

    /// Whether a person has a panel open.
    #[napi]
    pub fn is_watched(&self) -> bool {
        self.browser.handover.panels.borrow().visits > 0
    }

    #[napi]
    pub fn abort_all(&self) {
        self.browser.stop.cancel();
    }

    #[napi(catch_unwind)]
    pub fn track_secret(&self, secret: String) {
        self.browser.track_secret(&secret);
    }

    #[napi(catch_unwind)]
    pub fn set_paused(&self, paused: bool) {
        self.browser.set_paused(paused);
    }
}

/// A pending call keeps its engine alive, so calls are only left here when a worker thread has been terminated.
impl Drop for Engine {
    fn drop(&mut self) {
        self.calls.lock().values().for_each(CancellationToken::cancel);
    }
}
