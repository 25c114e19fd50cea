//! The questions that a browser would put to a person about a navigation, which we put to the caller as dialogs.

use crate::tab::page::Dialog;

/// `request` is the one that is held until the answer comes.
#[derive(Clone)]
pub enum Prompt {
    Resend { request: Option<String> },
    SignIn { request: String, origin: String, realm: String, again: bool },
}

const RESEND: &str = "This page is the answer to a form. Loading it again sends the form again, which may repeat a \
                      payment or an order. Send it again?";

impl Prompt {
    pub fn dialog(&self) -> Dialog {
        let (kind, message) = match self {
            Self::Resend { .. } => ("confirm", RESEND.to_owned()),
            Self::SignIn { origin, realm, again, .. } => {
                let asks = if *again { "refused that, and asks again" } else { "asks" };
                let realm = if realm.is_empty() { String::new() } else { format!(" It says: {realm}") };
                ("auth", format!("{origin} {asks} for a sign-in, given as the text user:password.{realm}"))
            }
        };
        Dialog { r#type: kind.into(), message, default_value: String::new() }
    }
}
