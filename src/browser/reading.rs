//! The calls that only look.

use super::call::Call;
use super::link::TabInfo;
use super::output::Bytes;
use super::{Browser, files};
use crate::error::Result;
use crate::tab::*;
use serde::Deserialize;
use serde_json::Value;
use std::time::SystemTime;

/// A CSS selector, a ref, or options.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum ScreenshotSubject {
    Selector(String),
    // Parsed apart, since an untagged enum would hide what is wrong with it.
    Options(#[cfg_attr(test, ts(as = "ScreenshotOptions"))] Value),
}

impl Browser {
    pub(super) async fn snapshot(&self, call: &Call, options: Option<SnapshotOptions>) -> Result<PageState> {
        self.tab(call).await?.snapshot(&call.op, options.unwrap_or_default()).await
    }

    pub(super) async fn text(&self, call: &Call, options: Option<TextOptions>) -> Result<String> {
        self.tab(call).await?.text(&call.op, options.unwrap_or_default()).await
    }

    pub(super) async fn rows(&self, call: &Call, target: Option<Target>) -> Result<Table> {
        self.tab(call).await?.rows(&call.op, target.as_ref()).await
    }

    pub(super) async fn screenshot(&self, call: &Call, subject: Option<ScreenshotSubject>) -> Result<Screenshot> {
        let options = match subject {
            Some(ScreenshotSubject::Options(options)) => super::arguments::parse("screenshot", "options", options)?,
            Some(ScreenshotSubject::Selector(selector)) if !selector.trim().is_empty() => {
                let target = Target::parse_ref(&selector).unwrap_or(Target::selector(selector));
                ScreenshotOptions { target: Some(target), ..Default::default() }
            }
            _ => ScreenshotOptions::default(),
        };
        let mut shot = self.tab(call).await?.screenshot(&call.op, &options).await?;
        if options.save == Some(true) {
            shot.path = Some(self.save_artifact(shot.png.clone(), "screenshot", "png").await?);
        }
        Ok(shot)
    }

    pub(super) async fn pdf(&self, call: &Call, options: Option<PdfOptions>) -> Result<Bytes> {
        self.tab(call).await?.pdf(&call.op, options.unwrap_or_default()).await.map(Bytes)
    }

    pub(super) async fn save_pdf(&self, call: &Call, options: Option<PdfOptions>) -> Result<String> {
        self.save_artifact(self.pdf(call, options).await?.0, "page", "pdf").await
    }

    async fn save_artifact(&self, contents: Vec<u8>, stem: &str, extension: &str) -> Result<String> {
        let now = humantime::format_rfc3339_seconds(SystemTime::now());
        let name = format!("{stem}-{now}.{extension}").replace(':', "");
        let path = files::write(contents, self.settings.output_dir.join("artifacts"), name).await?;
        self.around.redactor.spare(&path);
        Ok(path.display().to_string())
    }

    pub(super) async fn frames(&self, call: &Call, options: Option<FramesOptions>) -> Result<RawFrames> {
        self.tab(call).await?.frame_rate(&call.op, options.unwrap_or_default()).await
    }

    pub(super) async fn current_url(&self, call: &Call) -> Result<Address> {
        self.any_tab(call, &*self.link(call, false).await?).await?.address(&call.op).await
    }

    pub(super) async fn tabs(&self, call: &Call) -> Result<Vec<TabInfo>> {
        self.link(call, false).await?.list().await
    }

    pub(super) async fn console(&self, call: &Call, options: Option<ConsoleOptions>) -> Result<ConsoleLog> {
        Ok(self.tab(call).await?.console(&call.op, options.unwrap_or_default()).await)
    }

    pub(super) async fn requests(&self, call: &Call, options: Option<RequestsOptions>) -> Result<Vec<RequestEntry>> {
        Ok(self.tab(call).await?.requests(&call.op, options.unwrap_or_default()).await)
    }

    pub(super) async fn response(&self, call: &Call, id: String) -> Result<ResponseDetails> {
        self.tab(call).await?.response(&call.op, &id).await
    }

    pub(super) async fn page_tools(&self, call: &Call) -> Result<Vec<PageTool>> {
        Ok(self.tab(call).await?.page_tools())
    }

    pub(super) async fn evaluate(
        &self,
        call: &Call,
        expression: String,
        options: Option<EvaluateOptions>,
    ) -> Result<String> {
        self.tab(call).await?.evaluate(&call.op, expression, options.unwrap_or_default()).await
    }
}
