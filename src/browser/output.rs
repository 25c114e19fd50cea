//! What a method resolves to.

use crate::tab::{PageState, Screenshot};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Output {
    pub value: Value,
    /// A picture or a document. It belongs in `value` as `png`, or is the whole result if that is null.
    pub bytes: Option<Vec<u8>>,
    /// The gate adds the notices to it. It belongs in `value` as `page`, or is the whole result if that is null.
    pub page: Option<PageState>,
    /// The tools hear each notice once, and with advice that names their own actions.
    pub for_tools: bool,
    /// Secrets are what the host code asked for, so it is not redacted.
    pub holds_secrets: bool,
}

/// The result as its caller gets it, but for `bytes`. A page is large, and goes out without becoming a `Value` first.
impl Serialize for Output {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct WithPage<'a> {
            #[serde(flatten)]
            value: &'a Value,
            page: &'a PageState,
        }
        match (&self.value, &self.page) {
            (value, None) => value.serialize(serializer),
            (Value::Null, Some(page)) => page.serialize(serializer),
            (value, Some(page)) => WithPage { value, page }.serialize(serializer),
        }
    }
}

impl From<Value> for Output {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

/// A file's contents.
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Buffer"))]
pub struct Bytes(pub Vec<u8>);

/// What came of a tool's steps. `src/js/tools/report.ts` declares its shape.
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "never"))]
pub struct Report(pub Output);

impl From<Report> for Output {
    fn from(Report(output): Report) -> Self {
        output
    }
}

impl From<PageState> for Output {
    fn from(page: PageState) -> Self {
        Self { page: Some(page), ..Self::default() }
    }
}

impl From<Bytes> for Output {
    fn from(Bytes(bytes): Bytes) -> Self {
        Self { bytes: Some(bytes), ..Self::default() }
    }
}

impl From<Screenshot> for Output {
    fn from(shot: Screenshot) -> Self {
        Self { value: json!(shot), bytes: Some(shot.png), ..Self::default() }
    }
}
