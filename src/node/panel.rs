//! One panel, as the glue holds it.

use super::engine::Engine;
use super::{envelope, promise};
use crate::browser::Output;
use crate::error::Result;
use crate::panel::Panel;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use std::sync::Arc;

#[napi]
pub struct PanelServer {
    panel: Arc<Panel>,
    serving: Option<BoxFuture<'static, Result<()>>>,
}

#[napi]
impl PanelServer {
    /// A failure throws an error whose message is the envelope.
    #[napi(constructor, catch_unwind)]
    pub fn new(engine: &Engine) -> napi::Result<Self> {
        let opened = Panel::open(engine.browser.clone());
        let (panel, serving) = opened.map_err(|error| napi::Error::from_reason(envelope(&Err(error))))?;
        Ok(Self { panel, serving: Some(serving.boxed()) })
    }

    #[napi(getter)]
    pub fn url(&self) -> String {
        self.panel.url.clone()
    }

    #[napi]
    pub fn serve<'env>(&mut self, env: &'env Env) -> napi::Result<Object<'env>> {
        let serving = self.serving.take().ok_or_else(|| napi::Error::from_reason("The panel is already served."))?;
        promise(env, serving.map(|outcome| outcome.map(Output::from)))
    }

    #[napi]
    pub fn close(&self) {
        self.panel.closed.cancel();
    }
}

/// The glue holds a panel until it has closed, so one is only open here when a worker thread has been terminated.
impl Drop for PanelServer {
    fn drop(&mut self) {
        self.close();
    }
}
