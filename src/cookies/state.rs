//! A Playwright storage state: the cookies and the localStorage that make up a sign-in.

use super::domain;
use crate::error::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashSet};
use url::Url;

const MOST_ORIGINS: usize = 100;

/// Which sign-ins to export.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct ExportSignInOptions {
    /// These domains and their subdomains. Give an origin, such as `http://localhost:5173`, for a site that no tab has shown.
    pub domains: Vec<String>,
    /// Also write the state to this file, with mode 0600.
    pub file: Option<String>,
}

/// Whoever holds this is signed in. Keep it from models and logs.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StorageState {
    /// As Playwright lists them.
    #[cfg_attr(
        test,
        ts(
            type = "Array<Cookie & { domain: string; path: string; expires: number; httpOnly: boolean; secure: boolean; sameSite: 'Strict' | 'Lax' | 'None' }>"
        )
    )]
    pub cookies: Vec<Value>,
    /// Those that have any localStorage.
    pub origins: Vec<StoredOrigin>,
}

/// One origin's localStorage.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StoredOrigin {
    /// Such as `https://example.com`.
    pub origin: String,
    /// Its items.
    #[serde(default)]
    pub local_storage: Vec<StorageItem>,
}

/// One item of localStorage.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StorageItem {
    /// Its key.
    pub name: String,
    /// Never logged.
    pub value: String,
}

/// The named domains.
pub struct Reach(Vec<String>);

impl Reach {
    pub fn new(typed: &[String]) -> Result<Self> {
        domain::named(typed).map(Self)
    }

    fn covers(&self, place: &str) -> bool {
        let named: HashSet<&str> = self.0.iter().map(String::as_str).collect();
        domain::host(place).is_some_and(|host| domain::is_covered(&host, &named))
    }

    fn origin_of(&self, address: &str) -> Option<String> {
        let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        self.covers(url.host_str()?).then(|| url.origin().ascii_serialization())
    }

    /// Turns CDP's cookies into Playwright's.
    pub fn cookies(&self, all: &[Value]) -> Vec<Value> {
        let export = |cookie: &Value| {
            let kept = ["name", "value", "domain", "path", "expires", "httpOnly", "secure"];
            let mut exported: Value = kept.into_iter().map(|field| (field, cookie[field].clone())).collect();
            exported["sameSite"] = json!(cookie["sameSite"].as_str().unwrap_or("Lax"));
            if let Some(key) = cookie.get("partitionKey") {
                exported["partitionKey"] = key["topLevelSite"].clone();
                exported["_crHasCrossSiteAncestor"] = key["hasCrossSiteAncestor"].clone();
            }
            exported
        };
        all.iter().filter(|cookie| self.covers(cookie["domain"].as_str().unwrap_or_default())).map(export).collect()
    }

    /// A browser cannot list the origins that have storage, so these are asked: those of `addresses`, and the secure
    /// ones of the domains and of the cookies' hosts.
    pub fn likely_origins(&self, addresses: Vec<String>, cookies: &[Value]) -> Result<BTreeSet<String>> {
        let hosts =
            cookies.iter().filter_map(|cookie| cookie["domain"].as_str()).chain(self.0.iter().map(String::as_str));
        let secure = hosts.map(|host| format!("https://{}", host.trim_start_matches('.')));
        let origins: BTreeSet<_> = secure.chain(addresses).filter_map(|address| self.origin_of(&address)).collect();
        few_enough(origins.len()).map(|()| origins)
    }

    /// The `origins` of a storage state that the domains cover. No error quotes a value.
    pub(super) fn stored_origins(&self, origins: Option<&Value>) -> Result<Vec<StoredOrigin>> {
        let all: Vec<StoredOrigin> =
            origins.map_or(Ok(Vec::new()), serde_path_to_error::deserialize).map_err(|error| {
                let hint = "Give a list of { origin, localStorage: [{ name, value }] }, or export the sign-in again.";
                Error::invalid(format!("`origins` is malformed at {}.", error.path()), hint)
            })?;
        let with_items = all.into_iter().filter(|stored| !stored.local_storage.is_empty());
        let covered: Vec<_> = with_items
            .filter_map(|stored| Some(StoredOrigin { origin: self.origin_of(&stored.origin)?, ..stored }))
            .collect();
        few_enough(covered.len()).map(|()| covered)
    }
}

fn few_enough(origins: usize) -> Result<()> {
    let message =
        || format!("{origins} origins match; the localStorage of at most {MOST_ORIGINS} can be carried over.");
    if origins <= MOST_ORIGINS {
        Ok(())
    } else {
        Err(Error::new(Code::LimitExceeded, message(), "Name fewer domains."))
    }
}
