//! Words what went wrong, for a model that has to choose its next step.

use super::refs::LOOK_AGAIN;
use super::shapes::{Match, RefusalKind};
use super::{Fault, Refusal};
use crate::error::{Code, Error};
use crate::tab::Tab;
use crate::tab::limits::LONGEST_NAME;
use crate::tab::state::Failure;
use crate::wording::quoted;
use url::Url;

impl Tab {
    /// `subject` is what the call was about: a ref, or "The page".
    pub(in crate::tab) fn explain(&self, fault: Fault, subject: &str) -> Error {
        match fault {
            Fault::Failed(error) => error,
            Fault::Refused(refusal) => self.explain_refusal(refusal, subject),
            Fault::Gone => {
                Error::new(Code::StaleRef, format!("{subject} went away: its document has been replaced."), LOOK_AGAIN)
            }
            Fault::Dialog => {
                let dialog = self.state.borrow().dialog.clone();
                let (kind, message) = dialog.map(|dialog| (dialog.r#type, dialog.message)).unwrap_or_default();
                let message = format!("A {kind} dialog blocks the page: {}.", self.around.redactor.quote(&message));
                Error::new(Code::DialogOpen, message, "Answer it first: Enter accepts it, and Escape dismisses it.")
            }
        }
    }

    fn explain_refusal(&self, Refusal { kind, detail, cover, document }: Refusal, subject: &str) -> Error {
        let (code, usual, hint) = match kind {
            RefusalKind::Stale => (Code::StaleRef, "is stale", LOOK_AGAIN),
            RefusalKind::Hidden => {
                (Code::NotVisible, "is not visible", "Open or hover whatever holds it, then look again.")
            }
            RefusalKind::Covered => (Code::Covered, "is covered", "Close that first, or wait for it to go."),
            RefusalKind::Disabled => {
                (Code::Disabled, "is disabled", "Do what enables it first, such as filling required fields.")
            }
            RefusalKind::Readonly => (Code::Readonly, "is read-only", "If it opens a picker, click it instead."),
            RefusalKind::Unsuitable => {
                (Code::WrongElement, "cannot do that", "Check the element's role in the snapshot.")
            }
            RefusalKind::Ambiguous => (
                Code::Ambiguous,
                "has several such options",
                "Give its whole label, its value, or its group and label.",
            ),
            RefusalKind::Invalid | RefusalKind::Absent => {
                (Code::InvalidValue, "cannot take that value", "Nothing was changed. Give a value that fits.")
            }
        };
        let what = if detail.is_empty() { usual } else { &detail };
        let by = cover.map(|cover| format!(" by {}", self.mention(&document, &cover))).unwrap_or_default();
        Error::new(code, format!("{subject} {what}{by}."), hint)
    }

    /// `dialog "Cookies" (e41)`
    pub(in crate::tab) fn mention(&self, document: &str, Match { id, role, name, context, .. }: &Match) -> String {
        let quote = |text: &str| quoted(&self.around.redactor.clip(text, LONGEST_NAME));
        let name = if name.is_empty() { String::new() } else { format!(" {}", quote(name)) };
        let context = context.as_deref().map(|context| format!(" in {}", quote(context))).unwrap_or_default();
        format!("{role}{name}{context} ({})", self.ref_for(document, *id))
    }

    pub(in crate::tab) fn explain_load(&self, failure: Failure) -> Error {
        let (url, error) = match failure {
            Failure::Refused(error) => return error,
            Failure::Network { url, error } => (url, error),
        };
        let by_guard = Url::parse(&url)
            .ok()
            .filter(|_| error.contains("SOCKS"))
            .and_then(|url| self.around.fence.refusal_of(&url));
        by_guard.unwrap_or_else(|| {
            let (cause, hint) = cause_of(&error);
            let code = if error.is_empty() { error } else { format!(" ({error})") };
            Error::new(
                Code::NavigationFailed,
                format!("Could not load {}: {cause}{code}.", self.around.redactor.quote(&url)),
                hint,
            )
        })
    }
}

fn cause_of(error: &str) -> (&'static str, &'static str) {
    const CHECK: &str = "Check the address, or try again later.";
    match error.trim_start_matches("net::ERR_") {
        "CONNECTION_REFUSED" => ("the connection was refused", "Check the port, and that the server is running."),
        "NAME_NOT_RESOLVED" | "NAME_RESOLUTION_FAILED" => ("there is no such host", "Check how the address is spelt."),
        "SSL_PROTOCOL_ERROR" => {
            ("the server does not speak HTTPS", "If it is a plain HTTP server, start with http://.")
        }
        "INTERNET_DISCONNECTED" => ("there is no network", CHECK),
        "CONNECTION_TIMED_OUT" | "TIMED_OUT" => ("the server did not answer in time", CHECK),
        "CONNECTION_RESET" | "CONNECTION_CLOSED" | "EMPTY_RESPONSE" => ("the server hung up", CHECK),
        "TOO_MANY_REDIRECTS" => ("it redirects in a loop", CHECK),
        "UNSAFE_PORT" => ("browsers refuse that port", "Serve it on another port."),
        code if code.starts_with("CERT_") => (
            "its certificate is not valid",
            "Do not go on. If the site is the user's own, they can name its host in policy.trustHosts (--trust-host), or its CA in policy.trustCertificates (--trust-certificate).",
        ),
        _ => ("the browser gave up", CHECK),
    }
}
