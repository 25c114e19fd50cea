//! `syncCookies`: who may be given cookies, and setting them.

use super::Browser;
use super::call::Call;
use super::options::Endpoint;
use crate::cdp::commands::SetCookies;
use crate::cookies::{self, SyncCookiesOptions};
use crate::error::{Code, Error, Result};
use serde::Serialize;
use serde_json::Value;
use std::ops::RangeInclusive;
use url::{Host, Url};

const TOKEN_LENGTH: RangeInclusive<usize> = 20..=512;
/// Each one makes the redactor's matcher larger.
const MOST_TOKENS: usize = 64;

/// What `syncCookies` did. It never holds a cookie's value.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SyncedCookies {
    /// How many cookies were set.
    imported: usize,
    /// How many belong to other domains.
    skipped: usize,
    /// How many had expired.
    expired: usize,
    /// The origins whose localStorage was set, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    origins: Option<Vec<String>>,
    /// `local`, `host` for a host target, or `cdp:<host>:<port>`.
    target: String,
    /// The named domains, in lower-case ASCII: the scope of the access that was granted.
    cookie_import_domains: Vec<String>,
}

pub(super) fn is_on_this_machine(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

fn attached_target(url: &Url, consent: Option<&str>) -> Result<String> {
    let place = format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
    let target = format!("cdp:{place}");
    let names_it = |given: &str| {
        [&target, &place].iter().any(|name| name.eq_ignore_ascii_case(given)) || Url::parse(given).as_ref() == Ok(url)
    };
    if is_on_this_machine(url) || consent.map(str::trim).is_some_and(names_it) {
        return Ok(target);
    }
    Err(Error::new(
        Code::ConsentRequired,
        format!("Whoever runs the browser at {place} could use these cookies, so sending them needs consent."),
        format!("If the owner of the accounts agrees, pass consent: \"{target}\"."),
    ))
}

/// A value that is hidden from the page's scripts and looks random has no business in any output.
fn token(cookie: &Value) -> Option<&str> {
    cookie["value"].as_str().filter(|value| {
        cookie["httpOnly"] == true
            && TOKEN_LENGTH.contains(&value.len())
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.=+".contains(&byte))
            && value.bytes().any(|byte| byte.is_ascii_digit())
    })
}

impl Browser {
    pub(super) async fn sync_cookies(&self, call: &Call, options: SyncCookiesOptions) -> Result<SyncedCookies> {
        let target = match &self.settings.endpoint {
            Endpoint::Launch { .. } => "local".into(),
            Endpoint::Attach { url, .. } => attached_target(url, options.consent.as_deref())?,
            Endpoint::Hosted { grants, .. } => grants.check_cookie_import().map(|()| "host".into())?,
        };
        let import = super::files::off_thread(move || cookies::prepare(&options)).await?;
        import.cookies.iter().filter_map(token).take(MOST_TOKENS).for_each(|token| self.track_secret(token));

        let link = self.link(call, true).await?;
        let tab = link.current_or_new().await?;
        call.op.waiting_for("the browser to store the cookies");
        call.op.commit();
        let (imported, skipped, expired) = (import.cookies.len(), import.skipped, import.expired);
        tab.session().send(SetCookies { cookies: import.cookies }).await?;
        // An application lends no second page through which to write.
        let stored: Vec<_> = import.origins.iter().filter(|it| !link.hosted && self.may_visit(&it.origin)).collect();
        if !stored.is_empty() {
            let backstage = link.backstage(&tab).await?;
            for origin in &stored {
                backstage.write(origin).await?;
            }
        }
        let origins = (!stored.is_empty()).then(|| stored.iter().map(|it| it.origin.clone()).collect());
        Ok(SyncedCookies { imported, skipped, expired, origins, target, cookie_import_domains: import.domains })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_browser_needs_consent_that_names_it() {
        let remote = "wss://grid.example.test/session?token=1";
        for (url, consent, allowed) in [
            ("http://127.0.0.1:9222", None, true),
            ("ws://localhost:9222/devtools", None, true),
            ("http://[::1]:9222", None, true),
            ("http://localhost.example.test:9222", None, false),
            (remote, None, false),
            (remote, Some("yes"), false),
            (remote, Some("cdp:grid.example.test:9222"), false),
            (remote, Some("cdp:example.test:443"), false),
            (remote, Some("cdp:grid.example.test:443"), true),
            (remote, Some(" Grid.Example.test:443\n"), true),
            (remote, Some(remote), true),
        ] {
            assert_eq!(attached_target(&url.parse().unwrap(), consent).is_ok(), allowed, "{url} {consent:?}");
        }
    }
}
