//! One entry of `blockHosts` or `allowHosts`.

use super::address::{excerpt, is_scheme, unquote};
use super::host::{Host, is_dotted_quad, is_plain_name, is_within};
use super::scope::innermost;
use crate::error::{Error, Result};
use ipnet::{IpNet, Ipv4AddrRange};
use std::fmt;
use std::net::IpAddr;
use url::Url;

#[derive(Debug)]
pub struct Rule {
    hosts: Hosts,
    port: Option<u16>,
}

#[derive(Debug)]
enum Hosts {
    Domain(String),
    Range(IpNet),
}

impl Rule {
    pub fn parse(option: &str, entry: &str) -> Result<Rule> {
        Rule::read(unquote(entry)).ok_or_else(|| {
            Error::invalid(
                format!("{:?} in policy.{option} is not a host.", excerpt(entry)),
                "Give one host for each entry, such as example.com, *.example.com, localhost:3000 or 10.0.0.0/8.",
            )
        })
    }

    pub fn allows(&self, host: &Host, port: u16) -> bool {
        let listed = match (&self.hosts, host) {
            (Hosts::Domain(domain), Host::Name(name)) => is_within(name, domain),
            (Hosts::Range(range), Host::Address(address)) => range.contains(address),
            _ => false,
        };
        listed && self.port.is_none_or(|only| only == port)
    }

    /// Wider than `allows`: an IPv4 address is also refused when it is tunnelled inside an IPv6 one.
    pub fn blocks(&self, host: &Host, port: u16) -> bool {
        self.allows(host, port)
            || matches!(host, Host::Address(address) if self.allows(&innermost(*address).into(), port))
    }

    pub fn is_range(&self) -> bool {
        matches!(self.hosts, Hosts::Range(_))
    }

    /// A wildcard for the URLs this rule may match. IPv6 needs none, as the metadata patterns match all of it.
    pub fn pattern(&self) -> Option<String> {
        match &self.hosts {
            Hosts::Domain(domain) => Some(format!("*{domain}*")),
            Hosts::Range(IpNet::V4(range)) => {
                let fixed = usize::from(range.prefix_len() / 8);
                let mut parts = range.addr().octets().map(|octet| octet.to_string());
                parts[fixed..].fill("*".into());
                Some(format!("*{}*", parts.join(".")))
            }
            Hosts::Range(IpNet::V6(_)) => None,
        }
    }

    /// `URLPattern` has no wildcard for part of an IPv4 address, so a range has to be listed in full.
    pub fn is_too_wide_to_list(&self) -> bool {
        matches!(self.hosts, Hosts::Range(IpNet::V4(range)) if range.prefix_len() < 24)
    }

    /// In the syntax of `URLPattern`. Not for a rule that is too wide to list.
    pub fn socket_patterns(&self) -> Vec<String> {
        let hosts = match &self.hosts {
            Hosts::Domain(domain) => vec![format!("{{*.}}?{domain}{{.}}?")],
            Hosts::Range(IpNet::V4(range)) => {
                let addresses = Ipv4AddrRange::new(range.network(), range.broadcast());
                addresses.map(|address| address.to_string()).chain(["[*]".into()]).collect()
            }
            Hosts::Range(IpNet::V6(_)) => vec!["[*]".into()],
        };
        let port = self.port.map_or("*".into(), |port| port.to_string());
        // With the scheme spelt out, a default port also matches an address that omits it.
        hosts.iter().flat_map(|host| ["ws", "wss"].map(|scheme| format!("{scheme}://{host}:{port}/*"))).collect()
    }

    fn read(entry: &str) -> Option<Rule> {
        if entry.contains(char::is_whitespace) {
            return None;
        }
        // Taken for a host and a path, a mistyped range would quietly shrink to one address.
        if let Some((address, length)) = entry.split_once('/')
            && address.parse::<IpAddr>().is_ok()
            && length.starts_with(|first: char| first.is_ascii_digit())
        {
            return Some(Rule { hosts: Hosts::Range(entry.parse().ok()?), port: None });
        }
        if let Ok(address) = entry.parse::<IpAddr>() {
            return Some(Rule { hosts: Hosts::Range(address.to_canonical().into()), port: None });
        }

        let rest = match entry.split_once("://") {
            Some((scheme, rest)) if scheme == "*" || is_scheme(scheme) => rest,
            _ => entry,
        };
        let rest = rest.strip_prefix("*.").or_else(|| rest.strip_prefix('.')).unwrap_or(rest);
        // A scheme without a default port keeps a written :80 or :443.
        let url = Url::parse(&format!("rule://{rest}")).ok()?;
        let written = url.host_str()?;
        let hosts = match Host::parse(written)? {
            Host::Name(name) if is_plain_name(&name) => Hosts::Domain(name),
            // A URL reads "3000" and "192.168.1" as addresses, which nobody means here.
            Host::Address(address) if written.starts_with('[') || is_dotted_quad(written) => {
                Hosts::Range(address.into())
            }
            _ => return None,
        };
        Some(Rule { hosts, port: url.port() })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hosts {
            Hosts::Domain(domain) => write!(formatter, "{domain}"),
            Hosts::Range(range) if range.prefix_len() < range.max_prefix_len() => write!(formatter, "{range}"),
            Hosts::Range(range) => write!(formatter, "{}", Host::from(range.addr())),
        }?;
        self.port.map_or(Ok(()), |port| write!(formatter, ":{port}"))
    }
}
