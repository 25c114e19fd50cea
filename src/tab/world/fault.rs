//! Why a call into the page gave no answer.

use super::shapes::{Match, RefusalKind};
use crate::error::Error;

pub enum Fault {
    /// The document has been replaced or removed.
    Gone,
    /// A dialog blocks the page.
    Dialog,
    Refused(Refusal),
    Failed(Error),
}

pub type Attempt<T> = std::result::Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Refused", optional_fields))]
pub struct Refusal {
    pub kind: RefusalKind,
    pub detail: String,
    pub cover: Option<Box<Match>>,
    /// The document that `cover` is in.
    #[serde(skip)]
    pub document: String,
}

impl Refusal {
    pub fn hidden() -> Self {
        Self { kind: RefusalKind::Hidden, detail: String::new(), cover: None, document: String::new() }
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}
