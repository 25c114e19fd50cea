//! Domains as people and exporters write them, and which cookies they cover.

use crate::error::{Error, Result};
use crate::suffix::{public_suffix, registrable_domain};
use std::collections::HashSet;
use url::Url;

const MAX_HOST_BYTES: usize = 253;

/// The domains that the caller named, normalised and without repeats.
pub fn named(typed: &[String]) -> Result<Vec<String>> {
    let hint = "Name each site whose cookies to carry over, such as [\"example.com\"].";
    if typed.is_empty() {
        return Err(Error::invalid("`domains` is empty.", hint));
    }
    let mut seen = HashSet::new();
    let mut domains = Vec::new();
    for (index, typed) in typed.iter().enumerate() {
        let domain = host(typed).ok_or_else(|| Error::invalid(format!("domains[{index}] is not a domain."), hint))?;
        if public_suffix(&domain).is_some_and(|suffix| suffix.is_known() && suffix == domain.as_str()) {
            return Err(Error::invalid(format!("\"{domain}\" is a public suffix, shared by unrelated sites."), hint));
        }
        if seen.insert(domain.clone()) {
            domains.push(domain);
        }
    }
    Ok(domains)
}

/// The lower-case ASCII host in `Example.com`, `.example.com`, `*.example.com`, `example.com:8443` or a URL.
pub fn host(text: &str) -> Option<String> {
    let text = text.trim();
    let rest = text.split_once("://").filter(|(scheme, _)| !scheme.contains('.')).map_or(text, |(_, rest)| rest);
    let rest = rest.strip_prefix("*.").unwrap_or(rest);
    let bare_ipv6 = rest.parse::<std::net::Ipv6Addr>().is_ok();
    let url = Url::parse(&if bare_ipv6 { format!("http://[{rest}]") } else { format!("http://{rest}") }).ok()?;
    let host = url.host_str()?.trim_matches('.');
    let is_name = host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:[]".contains(&byte));
    (is_name && (1..=MAX_HOST_BYTES).contains(&host.len())).then(|| host.to_owned())
}

/// Whether `host` is one of `named` or lies under one.
pub fn is_covered(host: &str, named: &HashSet<&str>) -> bool {
    std::iter::successors(Some(host), |host| Some(host.split_once('.')?.1)).any(|parent| named.contains(parent))
}

/// Browsers share no cookie with the subdomains of an IP address, `localhost` or a public suffix.
pub fn can_share_cookies(host: &str) -> bool {
    matches!(url::Host::parse(host), Ok(url::Host::Domain(_))) && registrable_domain(host).is_some()
}
