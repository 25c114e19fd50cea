//! The binding to JavaScript, and nothing else. Arguments and results cross as JSON text, and a failure
//! is a value that the glue throws as a `BrowserError`.

mod engine;
mod functions;
mod hooks;
mod lock;
mod panel;

use crate::browser::Output;
use crate::error::{Code, Error, Result};
use futures_util::FutureExt;
use napi::bindgen_prelude::{BufferSlice, Object};
use napi::{Env, JsValue};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::panic::AssertUnwindSafe;
use std::sync::LazyLock;
use tokio::runtime::{Builder, Runtime};

/// Ours and not napi's, so that it outlives any one worker thread. The work is waiting on sockets, and
/// one thread answers soonest.
static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    crate::log::start();
    Builder::new_multi_thread().worker_threads(1).thread_name("intentic-browser").enable_all().build()
});

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Envelope<'a> {
    Value(&'a Output),
    Error(&'a Error),
}

fn envelope(outcome: &Result<Output>) -> String {
    serde_json::to_string(&outcome.as_ref().map_or_else(Envelope::Error, Envelope::Value)).unwrap_or_default()
}

fn from_json<T: DeserializeOwned>(function: &str, name: &str, json: &str) -> Result<T> {
    let value = crate::cdp::wire::parse(json)
        .map_err(|_| Error::invalid(format!("{function}: {name} is nested too deeply."), "Simplify it."))?;
    crate::browser::parse_argument(function, name, value)
}

/// A promise of `{ json, bytes? }`. It keeps the process alive only until it settles.
fn promise(env: &Env, work: impl Future<Output = Result<Output>> + Send + 'static) -> napi::Result<Object<'_>> {
    let runtime = RUNTIME.as_ref().map_err(|cause| napi::Error::from_reason(cause.to_string()))?;
    let (deferred, promise) = env.create_deferred()?;
    runtime.spawn(async move {
        let bug = |_| {
            Err(Error::new(
                Code::Internal,
                "The engine failed unexpectedly.",
                "Try again, and report this if it repeats.",
            ))
        };
        let mut outcome = AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(bug);
        let bytes = outcome.as_mut().ok().and_then(|output| output.bytes.take());
        let json = envelope(&outcome);
        deferred.resolve(move |env| {
            let mut answer = Object::new(&env)?;
            answer.set("json", json)?;
            if let Some(bytes) = bytes {
                // A copy, since Electron allows no buffer outside its own memory.
                answer.set("bytes", BufferSlice::copy_from(&env, bytes)?)?;
            }
            Ok(answer.raw())
        });
    });
    Ok(promise)
}
