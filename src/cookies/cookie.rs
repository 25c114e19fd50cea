//! One cookie as the common tools describe it, and as CDP wants it.

use super::{Fault, domain};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::SystemTime;

const MAX_BYTES: usize = 4096;
const MAX_PATH_BYTES: usize = 1024;
const END_OF_YEAR_9999: f64 = 253_402_300_799.0;
const SECONDS_FROM_1601_TO_1970: f64 = 11_644_473_600.0;

/// A cookie to import. Fields that are not listed here are ignored.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    /// May be empty.
    pub name: String,
    /// Never returned or logged.
    pub value: String,
    /// With a leading dot, the cookie is also sent to subdomains.
    pub domain: Option<String>,
    /// In place of `domain`: the cookie belongs to this URL's host alone.
    pub url: Option<String>,
    /// Defaults to "/".
    pub path: Option<String>,
    /// Seconds or milliseconds since 1970, or an ISO date in UTC. Absent, 0 or -1 makes a session cookie.
    #[cfg_attr(test, ts(type = "number | string", optional))]
    pub expires: Option<Value>,
    /// `expires`, as Electron and extensions call it.
    #[cfg_attr(test, ts(type = "number | string", optional))]
    pub expiration_date: Option<Value>,
    /// `expires`, as Selenium calls it.
    #[cfg_attr(test, ts(type = "number | string", optional))]
    pub expiry: Option<Value>,
    /// Makes a session cookie, whatever its expiry.
    pub session: Option<bool>,
    /// Overrides the leading dot of `domain`.
    pub host_only: Option<bool>,
    /// Hidden from page scripts.
    pub http_only: Option<bool>,
    /// Sent over https only.
    pub secure: Option<bool>,
    /// "Strict", "Lax", "None", "no_restriction" or "unspecified", in any letter case.
    pub same_site: Option<String>,
    /// The top-level site of a partitioned cookie.
    #[cfg_attr(
        test,
        ts(
            type = "string | { topLevelSite?: string; sourceOrigin?: string; hasCrossSiteAncestor?: boolean }",
            optional
        )
    )]
    pub partition_key: Option<Value>,
}

impl Cookie {
    pub(super) fn from_json(entry: &Value) -> Result<Self, Fault> {
        if entry.get("name").is_none() || entry.get("value").is_none() {
            return Err("is not a cookie with a `name` and a `value`".into());
        }
        let mut cookie: Self = serde_path_to_error::deserialize(entry)
            .map_err(|error| Fault(format!("has the wrong type of value in `{}`", error.path())))?;
        // Playwright keeps the second half of a partition key in a field of its own.
        if let (Some(Value::String(site)), Some(crosses)) =
            (&cookie.partition_key, entry.get("_crHasCrossSiteAncestor"))
        {
            cookie.partition_key = Some(json!({ "topLevelSite": site, "hasCrossSiteAncestor": crosses }));
        }
        Ok(cookie)
    }

    /// `None` for a cookie of something that is not a web host, such as a local file.
    pub(super) fn host(&self) -> Result<Option<String>, Fault> {
        let given = self.domain.as_deref().filter(|domain| !domain.is_empty()).or(self.url.as_deref());
        if given.is_none() && self.domain.is_none() {
            return Err("has neither a `domain` nor a `url`".into());
        }
        Ok(given.and_then(domain::host))
    }

    /// Seconds since 1970, or `None` for a session cookie.
    pub(super) fn expiry(&self) -> Result<Option<f64>, Fault> {
        let given = [&self.expires, &self.expiration_date, &self.expiry].into_iter().find_map(Option::as_ref);
        let number = match given.filter(|_| self.session != Some(true)) {
            None => Some(0.0),
            Some(Value::String(text)) => number_or_date(text.trim()),
            Some(other) => other.as_f64(),
        };
        let number = number.ok_or("has an expiry that is neither seconds since 1970 nor an ISO date in UTC")?;
        // The ranges do not meet for any date between 2001 and 2286. The last is how Chromium stores time.
        let seconds = match number {
            ..=0.0 => return Ok(None),
            ..1e12 => number,
            ..1e15 => number / 1e3,
            ..1e16 => number / 1e6,
            _ => number / 1e6 - SECONDS_FROM_1601_TO_1970,
        };
        Ok(Some(seconds.min(END_OF_YEAR_9999)))
    }

    /// Chromium refuses a whole batch for one bad cookie, without saying which, so its rules are applied here.
    pub(super) fn to_param(&self, host: &str) -> Result<Value, Fault> {
        let (name, value) = (self.name.trim_matches([' ', '\t']), self.value.trim_matches([' ', '\t']));
        let path = self.path.as_deref().map(str::trim).filter(|path| !path.is_empty()).unwrap_or("/");
        check_text(name, value, path)?;
        let has_prefix =
            |prefix: &str| name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        if has_prefix("__Host-") && path != "/" {
            return Err("has a __Host- name, which needs the path \"/\"".into());
        }
        let partition = self.partition()?;
        let https = self.url.as_deref().is_some_and(|url| url.starts_with("https:"));
        let needs_https = partition.is_some() || ["__Secure-", "__Host-", "__Http-"].into_iter().any(has_prefix);
        let secure = self.secure.unwrap_or(https) || needs_https;
        let http_only = self.http_only == Some(true) || has_prefix("__Http-") || has_prefix("__Host-Http-");
        let mut param = json!({ "name": name, "value": value, "path": path, "secure": secure, "httpOnly": http_only });

        let dotted = self.domain.as_deref().is_some_and(|domain| domain.trim_start().starts_with('.'));
        if self.host_only.unwrap_or(!dotted) || has_prefix("__Host-") || !domain::can_share_cookies(host) {
            // An https URL would turn `secure` on.
            param["url"] = format!("{}://{host}/", if secure { "https" } else { "http" }).into();
        } else {
            param["domain"] = format!(".{host}").into();
        }
        if let Some(expiry) = self.expiry()? {
            param["expires"] = expiry.into();
        }
        // Firefox exports "None" for cookies that never chose, and Chromium drops it on one that is not secure.
        if let Some(same_site) = self.same_site()?.filter(|&same_site| secure || same_site != "None") {
            param["sameSite"] = same_site.into();
        }
        if let Some(partition) = partition {
            param["partitionKey"] = partition;
        }
        Ok(param)
    }

    fn same_site(&self) -> Result<Option<&'static str>, Fault> {
        match self.same_site.as_deref().unwrap_or_default().trim().to_ascii_lowercase().as_str() {
            "strict" => Ok(Some("Strict")),
            "lax" => Ok(Some("Lax")),
            "none" | "no_restriction" => Ok(Some("None")),
            "" | "unspecified" | "default" => Ok(None),
            _ => Err("has a `sameSite` other than Strict, Lax or None".into()),
        }
    }

    fn partition(&self) -> Result<Option<Value>, Fault> {
        let Some(key) = &self.partition_key else {
            return Ok(None);
        };
        let site = key.get("topLevelSite").or(key.get("sourceOrigin")).unwrap_or(key);
        match site.as_str() {
            Some("") => Ok(None),
            Some(site) if url::Url::parse(site).is_ok() => {
                let crosses = key["hasCrossSiteAncestor"].as_bool().unwrap_or(true);
                Ok(Some(json!({ "topLevelSite": site, "hasCrossSiteAncestor": crosses })))
            }
            _ => Err("has a `partitionKey` that names no top-level site".into()),
        }
    }
}

fn number_or_date(text: &str) -> Option<f64> {
    if text.is_empty() || text.eq_ignore_ascii_case("session") {
        return Some(0.0);
    }
    text.parse().ok().filter(|number: &f64| number.is_finite()).or_else(|| {
        let date = humantime::parse_rfc3339_weak(text).ok()?;
        // The first instant of 1970 is how a deleted cookie is dated, not a session cookie.
        Some(date.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs_f64().max(1.0))
    })
}

fn check_text(name: &str, value: &str, path: &str) -> Result<(), Fault> {
    let breaks_header = |text: &str| text.contains(|c: char| c == ';' || c.is_ascii_control());
    let problem = if name.is_empty() && value.is_empty() {
        "has neither a name nor a value"
    } else if breaks_header(name) || name.contains('=') {
        "has a `;`, `=` or control character in its name"
    } else if breaks_header(value) {
        "has a `;` or control character in its value"
    } else if name.contains(char::REPLACEMENT_CHARACTER) || value.contains(char::REPLACEMENT_CHARACTER) {
        "has text that is not UTF-8"
    } else if name.len() + value.len() > MAX_BYTES {
        "is larger than the 4,096 bytes a cookie may have"
    } else if breaks_header(path) || !path.starts_with('/') || path.len() > MAX_PATH_BYTES {
        "has an invalid path"
    } else {
        return Ok(());
    };
    Err(problem.into())
}
