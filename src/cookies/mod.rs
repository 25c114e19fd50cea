//! Turns exported cookies into the ones to set: only those of the named domains, and never wider than they were.

mod cookie;
mod domain;
mod file;
mod netscape;
mod state;
#[cfg(test)]
mod tests;

pub use cookie::Cookie;
pub use state::{ExportSignInOptions, Reach, StorageItem, StorageState, StoredOrigin};

use crate::error::{Code, Error, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashSet;
use std::time::SystemTime;

const MAX_COOKIES: usize = 10_000;

/// Which cookies to import. Give either `cookies` or `file`.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SyncCookiesOptions {
    /// Cookies as Playwright, Puppeteer, Selenium, Electron or a browser extension lists them.
    // Left untyped until `prepare`, because serde's own errors quote the value they reject.
    #[cfg_attr(test, ts(as = "Option<Vec<Cookie>>", optional))]
    pub cookies: Option<Value>,
    /// With `cookies`: the localStorage of a storage state.
    #[cfg_attr(test, ts(as = "Option<Vec<StoredOrigin>>", optional))]
    pub origins: Option<Value>,
    /// The path of a JSON list of cookies, a Playwright storage state or a Netscape cookies.txt.
    pub file: Option<String>,
    /// Only cookies of these domains and their subdomains are imported.
    pub domains: Vec<String>,
    /// Needed to send cookies to a remote `cdpUrl`, which it must name.
    pub consent: Option<String>,
}

#[derive(Default)]
pub struct Import {
    /// CDP `Network.CookieParam` objects.
    pub cookies: Vec<Value>,
    pub origins: Vec<StoredOrigin>,
    /// How many belong to other domains.
    pub skipped: usize,
    /// How many of the named domains' cookies have expired.
    pub expired: usize,
    /// The named domains, in lower-case ASCII.
    pub domains: Vec<String>,
}

/// What is wrong with one cookie, as the rest of a sentence about it. It never holds the cookie's value.
struct Fault(String);

impl Fault {
    fn at(self, place: impl std::fmt::Display) -> Error {
        Error::invalid(format!("{place} {}.", self.0), "Correct or remove it, or export the cookies again.")
    }
}

impl From<&str> for Fault {
    fn from(problem: &str) -> Self {
        Self(problem.to_owned())
    }
}

pub fn prepare(options: &SyncCookiesOptions) -> Result<Import> {
    let domains = domain::named(&options.domains)?;
    let named: HashSet<&str> = domains.iter().map(String::as_str).collect();
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let mut import = Import::default();
    let mut take = |cookie: Cookie| {
        match cookie.host()?.filter(|host| domain::is_covered(host, &named)) {
            None => import.skipped += 1,
            Some(_) if cookie.expiry()?.is_some_and(|expiry| expiry <= now) => import.expired += 1,
            Some(host) => import.cookies.push(cookie.to_param(&host)?),
        }
        Ok(())
    };
    let mut in_file = None;
    match (&options.cookies, &options.file) {
        (None, Some(path)) => in_file = file::read(path, &mut take)?,
        (Some(Value::Array(entries)), None) => {
            for (index, entry) in entries.iter().enumerate() {
                Cookie::from_json(entry).and_then(&mut take).map_err(|fault| fault.at(format!("cookies[{index}]")))?;
            }
        }
        (Some(_), None) => {
            return Err(Error::invalid("`cookies` is not a list.", "Pass a list of { name, value, domain }."));
        }
        _ => {
            return Err(Error::invalid("syncCookies needs one source of cookies.", "Pass `cookies` or `file`."));
        }
    }
    if import.cookies.len() > MAX_COOKIES {
        let message = format!("{} cookies match; at most {MAX_COOKIES} can be imported.", import.cookies.len());
        return Err(Error::new(Code::LimitExceeded, message, "Name fewer domains."));
    }
    let origins = Reach::new(&domains)?.stored_origins(in_file.as_ref().or(options.origins.as_ref()))?;
    Ok(Import { domains, origins, ..import })
}
