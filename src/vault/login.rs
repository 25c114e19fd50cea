//! One login, and the origins it may be typed into.

use super::random;
use super::totp::Totp;
use crate::error::{Code, Error, Result};
use crate::policy::{Host, Scope};
use crate::suffix::registrable_domain;
use serde::{Deserialize, Serialize};
use std::time::SystemTime;
use url::Url;
use zeroize::Zeroize;

const MAX_FIELD_BYTES: usize = 4096;

/// Where a login may be filled: only on its own origin, or on any host and port of the same site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LoginMatch"))]
#[serde(rename_all = "camelCase")]
pub enum Match {
    #[default]
    Exact,
    Site,
}

/// A login to save.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewLogin {
    /// Where it belongs: an origin, any URL on it, or a bare host, which means https.
    pub origin: String,
    /// May be empty, for a form that asks only for a password.
    pub username: String,
    /// Never returned by any call.
    pub password: String,
    /// "exact" (the default) or "site", which follows the Public Suffix List.
    pub r#match: Option<Match>,
    /// The setup key for one-time codes, or an `otpauth://` address. Left out, a saved one stays; empty, it goes.
    pub totp: Option<String>,
}

/// A saved login, without its password.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct LoginInfo {
    /// Names the login in `fillCredential` and `remove`.
    pub id: String,
    /// Scheme, host and port, such as `https://example.com`.
    pub origin: String,
    /// The account name.
    pub username: String,
    /// True for a login that can give one-time codes, and otherwise absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub totp: Option<bool>,
}

/// A login as the file holds it. It has no `Debug`, and its secrets are zeroed on drop.
#[derive(Serialize, Deserialize)]
pub struct Login {
    id: String,
    origin: String,
    username: String,
    password: String,
    r#match: Match,
    #[serde(skip_serializing_if = "Option::is_none")]
    totp: Option<String>,
}

impl Drop for Login {
    fn drop(&mut self) {
        self.password.zeroize();
        self.totp.zeroize();
    }
}

impl Login {
    pub(super) fn new(NewLogin { origin, username, password, r#match, totp }: NewLogin) -> Result<Self> {
        let (username, r#match) = (username.trim().to_owned(), r#match.unwrap_or_default());
        // Built before any check, so that a refused password is zeroed too.
        let mut login = Self { id: String::new(), origin, username, password, r#match, totp };
        login.origin = origin_as_typed(&login.origin).ok_or_else(|| {
            Error::invalid("The login's origin is not an http or https address.", "Give one like https://example.com.")
        })?;
        if login.password.is_empty() {
            return Err(Error::invalid("The login's password is empty.", "Give the password to save."));
        }
        let totp = login.totp.as_deref().unwrap_or_default();
        if !totp.is_empty() {
            Totp::parse(totp)?;
        }
        let fields =
            [("origin", &*login.origin), ("username", &login.username), ("password", &login.password), ("totp", totp)];
        for (name, field) in fields {
            if field.len() > MAX_FIELD_BYTES {
                let message = format!("The login's {name} is longer than {MAX_FIELD_BYTES} bytes.");
                return Err(Error::new(Code::LimitExceeded, message, "Check that the right value was passed."));
            }
        }
        login.id = format!("{:016x}", u64::from_be_bytes(random()?));
        Ok(login)
    }

    /// Takes the place and the id of the login for the same account, if there is one.
    pub(super) fn store_in(mut self, logins: &mut Vec<Self>) -> LoginInfo {
        let keeps_totp = self.totp.is_none();
        self.totp.take_if(|totp| totp.is_empty());
        let earlier = logins.iter_mut().find(|other| other.origin == self.origin && other.username == self.username);
        if let Some(earlier) = earlier {
            self.id.clone_from(&earlier.id);
            if keeps_totp {
                self.totp = earlier.totp.take();
            }
            *earlier = self;
            return earlier.info();
        }
        let info = self.info();
        logins.push(self);
        info
    }

    /// JSON writes a byte as at most six, and the field names take under 100.
    pub(super) fn max_json_bytes(&self) -> usize {
        let fields = [&self.id, &self.origin, &self.username, &self.password].into_iter().chain(&self.totp);
        100 + 6 * fields.map(String::len).sum::<usize>()
    }

    pub fn info(&self) -> LoginInfo {
        let totp = self.totp.as_ref().map(|_| true);
        LoginInfo { id: self.id.clone(), origin: self.origin.clone(), username: self.username.clone(), totp }
    }

    pub fn reach(&self) -> Match {
        self.r#match
    }

    pub fn password(&self) -> &str {
        &self.password
    }

    /// The one-time code of this moment, if the login has a key for them.
    pub fn code(&self) -> Option<String> {
        Some(Totp::parse(self.totp.as_ref()?).ok()?.code_at(SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs()))
    }

    /// Whether a frame with this origin may be given the password.
    pub fn allows(&self, frame_origin: &str) -> bool {
        let (Some(own), Some(frame)) = (web_url(&self.origin), web_url(frame_origin)) else {
            return false;
        };
        match self.r#match {
            Match::Exact => own.origin() == frame.origin(),
            Match::Site => (own.scheme() == "http" || frame.scheme() == "https") && site(&own) == site(&frame),
        }
    }
}

fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

fn origin_as_typed(typed: &str) -> Option<String> {
    let typed = typed.trim();
    // A bare `ada@example.com` is a username in the wrong field, and `example.com:8443` has no scheme.
    let bare = || {
        let secure = web_url(&format!("https://{typed}")).filter(|url| url.username().is_empty())?;
        // Only on this machine is a password as safe over plain HTTP, which is how such an address is opened.
        let plain = web_url(&format!("http://{typed}"))?;
        let is_local = Host::of(&plain)?.scope() == Some(Scope::Loopback) && plain.port() != Some(443);
        Some(if is_local { plain } else { secure })
    };
    let has_scheme = typed.split_once(":/").is_some_and(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    let url = if has_scheme { web_url(typed) } else { bare() }?;
    (!url.host_str()?.contains('*')).then(|| url.origin().ascii_serialization())
}

/// The registrable domain, or the whole host where there is none: an IP address, `localhost`, a public suffix.
fn site(url: &Url) -> Option<&str> {
    url.domain().and_then(registrable_domain).or(url.host_str())
}
