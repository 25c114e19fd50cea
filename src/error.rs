//! The one error type. A model reads the message and the hint to choose its next step.

use serde::Serialize;
use std::fmt;

/// The stable reason for a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "BrowserErrorCode"))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    InvalidArgument,
    LimitExceeded,
    Timeout,
    Aborted,
    Unsupported,
    AddonMissing,
    Io,
    Internal,

    NoBrowser,
    ProfileLocked,
    DebuggingForbidden,
    LaunchFailed,
    ConnectFailed,
    Disconnected,
    Protocol,

    TabClosed,
    TabCrashed,
    PageUnresponsive,
    NavigationFailed,
    DialogOpen,
    NoDialog,
    EvaluationFailed,

    StaleRef,
    NotFound,
    Ambiguous,
    NotVisible,
    Covered,
    Disabled,
    Readonly,
    WrongElement,
    InvalidValue,

    PolicyBlocked,
    UploadRefused,
    ConsentRequired,
    CredentialRefused,
    VaultKey,
    VaultDamaged,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub hint: String,
    pub effect_may_have_committed: bool,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into(), effect_may_have_committed: false }
    }

    pub fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message, hint)
    }

    /// `attempt` completes the sentence "Could not …".
    pub fn io(attempt: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(Code::Io, format!("Could not {attempt}: {cause}."), "Check the path, its permissions and free space.")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.message, self.hint)
    }
}

impl std::error::Error for Error {}
