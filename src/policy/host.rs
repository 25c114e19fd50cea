//! One spelling for each host, so that rules can compare them.

use crate::suffix::registrable_domain;
use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use url::Url;

/// A name in lower-case punycode without a trailing dot, or an address that is not IPv4-mapped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Host {
    Name(String),
    Address(IpAddr),
}

impl Host {
    /// Reads a host as a URL would. IPv6 may come without brackets, as it does in a SOCKS request.
    pub fn parse(text: &str) -> Option<Host> {
        match text.parse::<Ipv6Addr>() {
            Ok(address) => Some(IpAddr::from(address).into()),
            Err(_) => url::Host::parse(text.trim_end_matches('.')).ok().map(Host::canonical),
        }
    }

    pub fn of(url: &Url) -> Option<Host> {
        url.host().map(Host::canonical)
    }

    fn canonical(host: url::Host<impl AsRef<str>>) -> Host {
        match host {
            url::Host::Domain(name) => Host::Name(name.as_ref().trim_end_matches('.').to_owned()),
            url::Host::Ipv4(address) => IpAddr::from(address).into(),
            url::Host::Ipv6(address) => IpAddr::from(address).into(),
        }
    }
}

impl From<IpAddr> for Host {
    fn from(address: IpAddr) -> Host {
        Host::Address(address.to_canonical())
    }
}

/// As in a URL: IPv6 has brackets.
impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Host::Name(name) => formatter.pad(name),
            Host::Address(IpAddr::V4(address)) => write!(formatter, "{address}"),
            Host::Address(IpAddr::V6(address)) => write!(formatter, "[{address}]"),
        }
    }
}

/// Whether both URLs have one registrable domain, whatever their schemes and ports.
pub fn same_site(a: &Url, b: &Url) -> bool {
    site_of(a).is_some_and(|site| Some(site) == site_of(b))
}

/// The registrable domain of `url`, or its whole host where it has none.
pub fn site_of(url: &Url) -> Option<String> {
    Some(match Host::of(url)? {
        Host::Name(name) => registrable_domain(&name).unwrap_or(&name).to_owned(),
        address => address.to_string(),
    })
}

/// Whether `name` is `parent` or one of its subdomains.
pub(super) fn is_within(name: &str, parent: &str) -> bool {
    name.strip_suffix(parent).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Whether a canonical name has only the labels that real hosts have.
pub(super) fn is_plain_name(name: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    name.len() <= 253 && name.split('.').all(|label| !label.is_empty() && label.bytes().all(plain))
}

pub fn is_dotted_quad(host: &str) -> bool {
    host.trim_end_matches('.').split('.').count() == 4
}
