//! What can happen beside the page itself, and how each is worded in `events`.

use crate::error::Error;
use crate::redact::Redactor;
use crate::wording::quoted;
use std::path::PathBuf;

const LONGEST_ANSWER: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    AlertAccepted {
        message: String,
    },
    DialogLoopStopped,
    ChooserOpened,
    PageAskedToStay,
    PrintRefused,
    PageToolsOffered,
    PageToolAnswered {
        name: String,
        failed: bool,
        text: String,
    },
    PromptDeclined {
        wish: &'static str,
    },
    ChallengeDeclined {
        url: String,
    },

    ClicksCutShort {
        element: String,
    },
    PressedOnly {
        element: String,
    },
    StateKept {
        toggle: String,
        state: &'static str,
    },
    ScrolledToEnd,
    TypingStopped,
    EnterNotPressed {
        field: String,
    },
    /// The value of a secret field is not told.
    ValueKept {
        field: String,
        value: Option<String>,
    },
    ThumbStayed {
        field: String,
    },
    UsernameOnly,

    NoPage {
        url: String,
    },
    PdfShown,
    LoadFailed(Error),
    RequestRefused(Error),
    /// A status of 0 means that no reply came.
    RequestFailed {
        method: String,
        place: String,
        status: u16,
        body: String,
    },
    Thrown {
        text: String,
    },
    Download {
        name: String,
        outcome: DownloadOutcome,
    },

    TabInBackground {
        id: String,
    },
    TabNowCurrent,
    BackAtOpener,
    WindowRefused {
        url: String,
    },

    AuditIncomplete(Error),
    EarlierLeftOut(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum DownloadOutcome {
    Saved(PathBuf),
    SavedByAttachedBrowser(PathBuf),
    Denied,
    TooLarge { limit: f64 },
    BrokenOff,
    Failed(Error),
}

impl Notice {
    pub fn worded(&self, redactor: &Redactor) -> String {
        let quote = |text: &str| redactor.quote(text);
        match self {
            Self::AlertAccepted { message } => format!("An alert said {}, and was accepted.", quote(message)),
            Self::DialogLoopStopped => "The page kept opening dialogs, so its script was stopped.".into(),
            Self::ChooserOpened => "A file chooser opened.".into(),
            Self::PageAskedToStay => {
                "The page asked to stay, as it may have unsaved changes. To leave anyway, do the same again.".into()
            }
            Self::PageToolsOffered => "The page offers tools: see pageTools, and use callPageTool.".into(),
            Self::PageToolAnswered { name, failed, text } => {
                let (verb, text) = (if *failed { "failed" } else { "answered" }, redactor.clip(text, LONGEST_ANSWER));
                format!("The page's tool {} {verb}: {}", quote(name), quoted(&text))
            }
            Self::PrintRefused => "The page asked to be printed, and was not.".into(),
            Self::PromptDeclined { wish } => {
                format!("The page asked {wish}, which needs a person, and was declined. Look for another way.")
            }
            Self::ChallengeDeclined { url } => {
                format!("{} asked for an HTTP sign-in, and was given none. To sign in, navigate there.", quote(url))
            }

            Self::ClicksCutShort { element } => {
                format!("{element} did not get all its clicks: the first put something else under the pointer.")
            }
            Self::PressedOnly { element } => {
                format!("{element} was pressed, and something covered it before the release.")
            }
            Self::StateKept { toggle, state } => format!("{toggle} was clicked, and is still {state}."),
            Self::ScrolledToEnd => "It does not scroll any further that way.".into(),
            Self::TypingStopped => "Typing stopped early: the page left, opened a dialog or removed the field.".into(),
            Self::EnterNotPressed { field } => format!("Enter was not pressed: the page had moved on from {field}."),
            Self::ValueKept { field, value } => {
                let value = value.as_deref().map_or("something else".into(), quote);
                format!("{field} now holds {value}, not what it was given.")
            }
            Self::ThumbStayed { field } => {
                format!("The slider that is drawn for {field} did not move, and may follow only the pointer.")
            }
            Self::UsernameOnly => "Only the username was asked for. Go on, then fill the credential again.".into(),

            Self::NoPage { url } => format!("{} gave no page to show, so the tab stayed where it was.", quote(url)),
            Self::PdfShown => "This is a PDF. Read its text, search it with find, or save it with pdf.".into(),
            Self::LoadFailed(error) => error.message.clone(),
            Self::RequestRefused(error) => format!("A request was refused. {}", error.message),
            Self::RequestFailed { method, place, status, body } => {
                let request = format!("The request {}", quote(&format!("{method} {place}")));
                match (status, body.trim()) {
                    (0, _) => format!("{request} got no reply, or none that the page may read."),
                    (_, "") => format!("{request} failed with status {status}."),
                    (_, body) => format!("{request} failed with status {status}: {}", quote(body)),
                }
            }
            Self::Thrown { text } => format!("The page's script threw {}.", quote(text)),
            Self::Download { name, outcome } => format!("The download of {} {}", quote(name), outcome.worded(redactor)),

            Self::TabInBackground { id } => format!("A new tab opened in the background. Its id is {id}."),
            Self::TabNowCurrent => "A new tab opened, and is now the current one.".into(),
            Self::BackAtOpener => "The tab closed. The tab that opened it is the current one again.".into(),
            Self::WindowRefused { url } => {
                format!("The page asked for a new window at {}. Only this tab can be used: navigate there.", quote(url))
            }

            Self::AuditIncomplete(error) => format!("The audit log is missing entries. {}", error.message),
            Self::EarlierLeftOut(count) => format!("{count} earlier events are left out."),
        }
    }

    /// What to do about it with our own tools. A host with other tools is not told this.
    pub fn advice(&self) -> Option<&'static str> {
        match self {
            Self::ChooserOpened => Some("Give it files with upload, on the same element."),
            Self::ThumbStayed { .. } => Some("Use drag or clickAt."),
            Self::PrintRefused => Some("Use pdf for that."),
            _ => None,
        }
    }
}

impl DownloadOutcome {
    fn worded(&self, redactor: &Redactor) -> String {
        match self {
            Self::Saved(path) => format!("was saved as {}.", quoted(&path.to_string_lossy())),
            Self::SavedByAttachedBrowser(path) => {
                format!("was saved by the attached browser as {}.", redactor.quote(&path.to_string_lossy()))
            }
            Self::Denied => "was refused: downloads are denied.".into(),
            Self::TooLarge { limit } => format!("was refused: it is larger than the limit of {limit} bytes."),
            Self::BrokenOff => "failed: the server refused it or broke off, or it was cancelled in the browser.".into(),
            Self::Failed(error) => format!("failed. {}", error.message),
        }
    }
}
