//! Where the browser may go and which files it may send. Only `uploads` does any I/O.

mod address;
mod host;
mod rule;
mod scope;
#[cfg(test)]
mod tests;
mod uploads;

pub(crate) use address::unquote;
pub use address::{address, check_search_url, is_reserved};
pub use host::{Host, same_site, site_of};
pub use rule::Rule;
pub use scope::{Scope, metadata_hosts};
pub use uploads::Uploads;

use crate::error::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use std::net::IpAddr;
use url::Url;

/// Past this many patterns, Chromium is asked to pause every request instead of trying each pattern on it.
const MAX_PATTERNS: usize = 200;

/// Where the browser may go. A refusal by any rule wins, and cloud metadata addresses are always refused.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PolicyOptions {
    /// Hosts to refuse, each with its subdomains: `example.com`, `*.example.com`, `example.com:8443`, a URL (its
    /// path is ignored), an IP address or a range such as `10.0.0.0/8`. In a browser that we launch, an address or
    /// range also refuses the names that resolve to it.
    pub block_hosts: Option<Vec<String>>,
    /// The only hosts to allow, written as in `blockHosts`. An empty list refuses every host.
    pub allow_hosts: Option<Vec<String>>,
    /// `false` refuses addresses that are neither public nor loopback, even those in `allowHosts`. Default: `true`.
    pub allow_private_network: Option<bool>,
    /// `false` refuses `localhost` and loopback addresses, even those in `allowHosts`. Default: `true`.
    pub allow_loopback: Option<bool>,
    /// Schemes that may be opened besides `http`, `https` and `about:blank`, such as `file` or `data`.
    pub allow_schemes: Option<Vec<String>>,
    /// Hosts whose certificates are accepted whatever is wrong with them, written as in `blockHosts`.
    pub trust_hosts: Option<Vec<String>>,
    /// Paths of the certificates (PEM or DER) of more authorities to trust, in a browser that we launch.
    pub trust_certificates: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct Policy {
    blocked: Vec<Rule>,
    allowed: Option<Vec<Rule>>,
    trusted: Vec<Rule>,
    private_network: bool,
    loopback: bool,
    schemes: Vec<String>,
    has_network_rule: bool,
}

impl Policy {
    pub fn new(options: &PolicyOptions) -> Result<Policy> {
        let rules = |option, entries: &Option<Vec<String>>| -> Result<Option<Vec<Rule>>> {
            entries.as_ref().map(|list| list.iter().map(|entry| Rule::parse(option, entry)).collect()).transpose()
        };
        Ok(Policy {
            blocked: rules("blockHosts", &options.block_hosts)?.unwrap_or_default(),
            allowed: rules("allowHosts", &options.allow_hosts)?,
            trusted: options
                .trust_hosts
                .iter()
                .flatten()
                .map(|entry| Rule::parse("trustHosts", entry))
                .collect::<Result<_>>()?,
            private_network: options.allow_private_network.unwrap_or(true),
            loopback: options.allow_loopback.unwrap_or(true),
            schemes: options.allow_schemes.iter().flatten().map(|entry| scheme(entry)).collect::<Result<_>>()?,
            has_network_rule: options.block_hosts.is_some()
                || options.allow_hosts.is_some()
                || options.allow_private_network.is_some()
                || options.allow_loopback.is_some(),
        })
    }

    pub fn trusts_some_host(&self) -> bool {
        !self.trusted.is_empty()
    }

    /// A bad certificate on loopback is no less safe than plain HTTP there.
    pub fn trusts(&self, url: &Url) -> bool {
        let Some((host, port)) = Host::of(url).zip(url.port_or_known_default()) else { return false };
        host.scope() == Some(Scope::Loopback) || self.trusted.iter().any(|rule| rule.allows(&host, port))
    }

    /// Decides on everything that the URL itself shows. What its name resolves to is for the guard to check.
    pub fn check_url(&self, url: &Url) -> Result<()> {
        self.check_scheme_and_host(url)?;
        match wrapped(url) {
            Some(inner) if wrapped(&inner).is_some() => {
                Err(blocked("A URL wrapped in more than one scheme is refused.".into()))
            }
            Some(inner) => self.check_scheme_and_host(&inner),
            None => Ok(()),
        }
    }

    /// Decides on a host as it is named, before any lookup.
    pub fn check_host(&self, host: &Host, port: u16) -> Result<()> {
        let unlisted = || {
            let listed = self.allowed.as_ref()?.iter().any(|rule| rule.allows(host, port));
            (!listed).then(|| "it is not in policy.allowHosts".to_owned())
        };
        match self.objection(host, port).or_else(unlisted) {
            Some(reason) => Err(blocked(format!("{host:.253}:{port} is refused: {reason}."))),
            None => Ok(()),
        }
    }

    /// Decides on one address that an allowed `host` resolved to.
    pub fn check_resolved(&self, host: &Host, address: IpAddr, port: u16) -> Result<()> {
        match self.objection(&Host::from(address), port) {
            Some(reason) => Err(blocked(format!("{host}:{port} resolves to {address}, which is refused: {reason}."))),
            None => Ok(()),
        }
    }

    /// Whether any network rule was given. `allowSchemes` is not one.
    pub fn needs_guard(&self) -> bool {
        self.has_network_rule
    }

    /// Whether a given rule depends on what a name resolves to.
    pub fn restricts_addresses(&self) -> bool {
        !self.loopback || !self.private_network || self.blocked.iter().any(Rule::is_range)
    }

    /// Refuses the rules that only the guard can enforce, since a browser we attach to does not use it.
    pub fn check_attachable(&self) -> Result<()> {
        if let Some(rule) = self.blocked.iter().find(|rule| rule.is_too_wide_to_list()) {
            return Err(Error::new(
                Code::Unsupported,
                format!("{rule} in policy.blockHosts is too wide to be enforced in a browser attached by cdpUrl."),
                "Leave out cdpUrl so that a guarded browser is launched, or give ranges no wider than /24.",
            ));
        }
        let guarded = [
            (self.allowed.is_some(), "allowHosts"),
            (!self.private_network, "allowPrivateNetwork"),
            (!self.loopback, "allowLoopback"),
        ];
        match guarded.into_iter().find(|(given, _)| *given) {
            Some((_, option)) => Err(Error::new(
                Code::Unsupported,
                format!("policy.{option} cannot be enforced in a browser attached by cdpUrl."),
                "Leave out cdpUrl so that a guarded browser is launched, or use only blockHosts.",
            )),
            None => Ok(()),
        }
    }

    /// `Fetch.enable` wildcards that match at least every canonical URL on a metadata or `blockHosts` host.
    pub fn intercept_patterns(&self) -> Vec<String> {
        if self.blocked.len() > MAX_PATTERNS {
            return vec!["*".into()];
        }
        let metadata = scope::METADATA_PATTERNS.into_iter().map(String::from);
        metadata.chain(self.blocked.iter().filter_map(Rule::pattern)).collect()
    }

    /// URL patterns for the WebSockets that `blockHosts` refuses. Nobody is asked about a match, so they are exact,
    /// except that an address or a range refuses every IPv6 address, which has too many ways to hold another.
    pub fn socket_patterns(&self) -> impl Iterator<Item = String> {
        self.blocked.iter().flat_map(Rule::socket_patterns)
    }

    fn check_scheme_and_host(&self, url: &Url) -> Result<()> {
        let scheme = url.scheme();
        let by_default = matches!(scheme, "http" | "https") || (scheme == "about" && url.path() == "blank");
        if !by_default && !self.schemes.iter().any(|allowed| allowed == scheme) {
            return Err(Error::new(
                Code::PolicyBlocked,
                format!("The scheme {scheme:.40}: is refused: it is not in policy.allowSchemes."),
                "Open an http or https address instead.",
            ));
        }
        // In other schemes, as in chrome://version, the host names no machine.
        match Host::of(url).filter(|_| url.is_special()) {
            Some(host) => self.check_host(&host, url.port_or_known_default().unwrap_or(0)),
            None => Ok(()),
        }
    }

    fn objection(&self, host: &Host, port: u16) -> Option<String> {
        match host.scope() {
            Some(Scope::Metadata) => Some("cloud metadata addresses are never allowed".into()),
            Some(Scope::Loopback) if !self.loopback => Some("policy.allowLoopback is false".into()),
            Some(Scope::Private) if !self.private_network => Some("policy.allowPrivateNetwork is false".into()),
            _ => {
                let rule = self.blocked.iter().find(|rule| rule.blocks(host, port))?;
                Some(format!("it matches {rule} in policy.blockHosts"))
            }
        }
    }
}

/// A refusal by a network rule.
pub fn blocked(message: String) -> Error {
    Error::new(Code::PolicyBlocked, message, "Go elsewhere, or ask the person who set the policy.")
}

fn wrapped(url: &Url) -> Option<Url> {
    matches!(url.scheme(), "view-source" | "blob" | "filesystem").then(|| Url::parse(url.path()).ok())?
}

fn scheme(entry: &str) -> Result<String> {
    let name = address::unquote(entry).trim_end_matches([':', '/']);
    if !address::is_scheme(name) {
        let message = format!("{:?} in policy.allowSchemes is not a scheme.", address::excerpt(entry));
        return Err(Error::invalid(message, "Give one name for each entry, such as \"file\" or \"data\"."));
    }
    Ok(name.to_ascii_lowercase())
}
