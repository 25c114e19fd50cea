//! One call, as it comes in and as the methods see it.

use crate::op::Op;
use crate::tab::Tab;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::sync::Arc;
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
    /// The id of the tab to work in, which does not become the current one. By default, the current tab.
    pub tab: Option<String>,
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
    /// The id of the tab that the call is bound to. Without one it follows the current tab.
    pub bound: Mutex<Option<String>>,
    /// The tabs that it has worked in, the latest last.
    pub visited: Mutex<Vec<Arc<Tab>>>,
}

impl Call {
    pub fn bound(&self) -> Option<String> {
        self.bound.lock().clone()
    }

    pub fn last_tab(&self) -> Option<Arc<Tab>> {
        self.visited.lock().last().cloned()
    }

    /// Notes that the call goes on in `tab`.
    pub fn enter(&self, tab: Arc<Tab>) -> Arc<Tab> {
        let mut visited = self.visited.lock();
        visited.retain(|each| each.id != tab.id);
        visited.push(tab.clone());
        self.bound.lock().iter_mut().for_each(|id| id.clone_from(&tab.id));
        tab
    }
}

/// A method's name as `action`, with its arguments and options beside it by name.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step(#[cfg_attr(test, ts(type = "never"))] pub Map<String, Value>);

/// Phrases to look for after a tool's last step.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "never"))]
pub struct LastLook(pub Value);
