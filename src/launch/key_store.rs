//! Where the key to a profile's cookies is kept. A cookie can be read only with the key that wrote it, and Chromium
//! deletes those that it cannot read, so a profile keeps its store for life and does not start without it.

use super::system::{Platform, System};
use crate::error::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::process::{Command, Stdio};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KeyStore {
    /// Chromium's built-in key, which needs no desktop and asks nothing.
    Basic,
    /// Whichever the browser finds by itself.
    System,
    /// The same, once that has been seen to be a Linux keyring.
    Keyring,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyring {
    Open,
    Locked,
    Absent,
    /// There is no way to ask.
    Unknown,
}

impl KeyStore {
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Basic => &["password-store=basic", "use-mock-keychain"],
            Self::System | Self::Keyring => &[],
        }
    }

    /// What to remember of a profile that is about to start. A person who is `attending` can answer a prompt.
    pub fn meeting(self, keyring: Keyring, attending: bool, profile: &Path) -> Result<Self> {
        let refuse = |state, hint| {
            let message = format!("The system's keyring {state}, and the cookies of {} need it.", profile.display());
            Err(Error::new(Code::LaunchFailed, message, hint))
        };
        match (self, keyring) {
            (Self::Basic, _) | (_, Keyring::Unknown) | (Self::System, Keyring::Absent) => Ok(self),
            (_, Keyring::Locked) if !attending => refuse(
                "is locked",
                "Have the person unlock it (`intentic-browser signin` asks them to), or use another profileDir.",
            ),
            (_, Keyring::Absent) => refuse(
                "cannot be reached",
                "Run this in the desktop session, with its DBUS_SESSION_BUS_ADDRESS, or use another profileDir.",
            ),
            (_, Keyring::Open | Keyring::Locked) => Ok(Self::Keyring),
        }
    }
}

impl Keyring {
    /// Asks the Secret Service, which shows no prompt for this. A D-Bus library would outweigh the one question.
    pub fn ask(system: &impl System) -> impl Future<Output = Self> + 'static {
        let (on_linux, bus) = (system.platform() == Platform::Linux, session_bus(system));
        async move {
            let Some(bus) = bus else { return if on_linux { Self::Absent } else { Self::Unknown } };
            let mut command = Command::new("dbus-send");
            command.env(BUS_VARIABLE, bus).stdin(Stdio::null());
            command.args(["--session", "--print-reply", "--reply-timeout=5000", "--dest=org.freedesktop.secrets"]);
            command.args(["/org/freedesktop/secrets/aliases/default", "org.freedesktop.DBus.Properties.Get"]);
            command.args(["string:org.freedesktop.Secret.Collection", "string:Locked"]);
            match tokio::task::spawn_blocking(move || command.output()).await {
                Ok(Ok(reply)) if reply.stdout.ends_with(b"true\n") => Self::Locked,
                Ok(Ok(reply)) if reply.status.success() => Self::Open,
                Ok(Ok(_)) => Self::Absent,
                _ => Self::Unknown,
            }
        }
    }
}

const BUS_VARIABLE: &str = "DBUS_SESSION_BUS_ADDRESS";

/// Only the variable counts, as it does for Chromium.
fn session_bus(system: &impl System) -> Option<String> {
    system.env(BUS_VARIABLE).filter(|_| system.platform() == Platform::Linux)
}

#[cfg(test)]
mod tests {
    use super::{KeyStore as Store, Keyring::*};

    #[test]
    fn a_profile_starts_only_with_the_key_that_it_has_used() {
        for (store, keyring, attending, expected) in [
            (Store::Basic, Locked, false, Ok(Store::Basic)),
            (Store::System, Absent, false, Ok(Store::System)),
            (Store::System, Open, false, Ok(Store::Keyring)),
            (Store::System, Locked, false, Err("is locked")),
            (Store::System, Locked, true, Ok(Store::Keyring)),
            (Store::Keyring, Absent, true, Err("cannot be reached")),
            (Store::Keyring, Unknown, false, Ok(Store::Keyring)),
        ] {
            match (store.meeting(keyring, attending, "/p".as_ref()), expected) {
                (Err(error), Err(words)) => assert!(error.message.contains(words), "{error}"),
                (outcome, _) => assert_eq!(outcome.ok(), expected.ok(), "{store:?} {keyring:?}"),
            }
        }
    }
}
