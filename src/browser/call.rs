//! One call, as it comes in and as the methods see it.

use crate::op::Op;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::sync::atomic::AtomicBool;
use tokio_util::sync::CancellationToken;

/// What every asynchronous method also takes, as its last argument or among its own options.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct CallOptions {
    /// Aborts the call. It is never retried.
    #[cfg_attr(test, ts(type = "AbortSignal", optional))]
    #[expect(dead_code, reason = "the glue listens to it; it is here to be declared")]
    pub signal: Option<serde::de::IgnoredAny>,
    /// The deadline of this call.
    pub timeout_ms: Option<f64>,
    /// Who is calling, for the audit log. `api` by default.
    pub source: Option<String>,
}

#[derive(Default)]
pub struct Request {
    pub method: String,
    pub args: Vec<Value>,
    pub cancel: CancellationToken,
    /// A person's own actions are not held by `pause`.
    pub by_person: bool,
}

pub struct Call {
    pub op: Op,
    pub source: String,
    pub by_person: bool,
    /// Set by a batch, for its steps.
    pub has_floor: AtomicBool,
}

/// A method's name as `action`, with its arguments and options beside it by name.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step(#[cfg_attr(test, ts(type = "never"))] pub Map<String, Value>);

/// Phrases to look for after a tool's last step.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "never"))]
pub struct LastLook(pub Value);
