//! Which part of the network an address or a well-known name belongs to.

use super::host::{Host, is_within};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Hands a cloud machine's credentials to whoever asks.
    Metadata,
    Loopback,
    /// Every other address that the internet does not route.
    Private,
    Public,
}

const METADATA_NAMES: [&str; 6] = [
    "metadata",
    "metadata.google.internal",
    "metadata.goog",
    "metadata.tencentyun.com",
    "instance-data",
    "instance-data.ec2.internal",
];

/// Wildcards for every `Scope::Metadata` host, which follows `://` or `@`. IPv4 has many spellings inside IPv6,
/// so all IPv6 literals are matched.
pub(super) const METADATA_PATTERNS: [&str; 9] = [
    "*169.254.*",
    "*100.100.100.200*",
    "*168.63.129.16*",
    "*192.0.0.192*",
    "*://[*",
    "*@[*",
    "*://metadata*",
    "*@metadata*",
    "*instance-data*",
];

/// Wildcards for the metadata hosts and no others, as the browser's resolver is given them.
pub fn metadata_hosts() -> impl Iterator<Item = String> {
    let ipv4 = ["169.254.*", "100.100.100.200", "168.63.129.16", "192.0.0.192"];
    let mapped = ["::ffff:a9fe:*", "::ffff:6464:64c8", "::ffff:a83f:8110", "::ffff:c000:c0", "*::a9fe:*"];
    let ipv6 = ["fd00:ec2::*", "fd20:ce::254", "fd00:42::42", "fd00:a9fe:a9fe::1"];
    let names = METADATA_NAMES.into_iter().flat_map(|name| [name.to_owned(), format!("{name}.")]);
    ipv4.into_iter().chain(mapped).chain(ipv6).map(String::from).chain(names)
}

impl Host {
    /// `None` for a name that only a lookup can place.
    pub fn scope(&self) -> Option<Scope> {
        match self {
            Host::Name(name) => Scope::of_name(name),
            Host::Address(address) => Some(Scope::of(*address)),
        }
    }
}

impl Scope {
    pub fn of(address: IpAddr) -> Scope {
        match innermost(address) {
            IpAddr::V4(address) => Scope::of_v4(address),
            IpAddr::V6(address) => Scope::of_v6(address),
        }
    }

    pub(super) fn of_name(name: &str) -> Option<Scope> {
        if METADATA_NAMES.contains(&name) {
            return Some(Scope::Metadata);
        }
        is_within(name, "localhost").then_some(Scope::Loopback)
    }

    fn of_v4(address: Ipv4Addr) -> Scope {
        match address.octets() {
            // Providers put their services all over the link-local range. The rest are Alibaba, Azure and Oracle.
            [169, 254, ..] | [100, 100, 100, 200] | [168, 63, 129, 16] | [192, 0, 0, 192] => Scope::Metadata,
            // A connection to 0.0.0.0 reaches this machine.
            [127 | 0, ..] => Scope::Loopback,
            [10, ..] | [172, 16..=31, ..] | [192, 168, ..] | [100, 64..=127, ..] => Scope::Private,
            // Protocol assignments, benchmarking, multicast and reserved.
            [192, 0, 0, _] | [198, 18..=19, ..] | [224..=255, ..] => Scope::Private,
            _ if address.is_documentation() => Scope::Private,
            _ => Scope::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> Scope {
        match address.segments() {
            // Amazon, Google, Oracle, Scaleway, and OpenStack and Akamai.
            [0xfd00, 0xec2, 0, 0, 0, 0, 0, _]
            | [0xfd20, 0xce, 0, 0, 0, 0, 0, 0x254]
            | [0xfd00, 0xc1, 0, 0, 0, 0, 0xa9fe, 0xa9fe]
            | [0xfd00, 0x42, 0, 0, 0, 0, 0, 0x42]
            | [0xfe80, 0, 0, 0, 0, 0, 0xa9fe, 0xa9fe]
            | [0xfd00, 0xa9fe, 0xa9fe, 0, 0, 0, 0, 1] => Scope::Metadata,
            [0, 0, 0, 0, 0, 0, 0, 0 | 1] => Scope::Loopback,
            // Teredo tunnels and documentation.
            [0x2001, 0 | 0xdb8, ..] => Scope::Private,
            [0x2000..=0x3fff, ..] => Scope::Public,
            _ => Scope::Private,
        }
    }
}

/// The IPv4 address that an IPv6 address leads to (mapped, translated, compatible, NAT64 or 6to4), else itself.
pub(super) fn innermost(address: IpAddr) -> IpAddr {
    let IpAddr::V6(outer) = address else { return address };
    match outer.segments() {
        [0, 0, 0, 0, 0, 0, 0, 0 | 1] => address,
        [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
        | [0, 0, 0, 0, 0xffff, 0, high, low]
        | [0x64, 0xff9b, 0 | 1, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => Ipv4Addr::from((u32::from(high) << 16) | u32::from(low)).into(),
        _ => address,
    }
}
