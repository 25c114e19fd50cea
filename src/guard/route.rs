//! From a requested host to an open stream: resolve once, check every address, dial only those.

use super::network::{Network, Stream, first_to_connect};
use super::plain_http;
use super::proxies::Proxies;
use super::upstream::Upstream;
use crate::error::{Code, Error, Result};
use crate::policy::{Host, Policy, Scope, blocked};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

/// Below the 30 s that Chromium gives a SOCKS handshake, so that the cause is known when the load fails.
const CONNECT_LIMIT: Duration = Duration::from_secs(25);
/// Past this many, every name counts as public. Forgetting some would let a page flush its own name out.
const MAX_PUBLIC_NAMES: usize = 100_000;

pub struct Router<N> {
    policy: Arc<Policy>,
    proxies: Proxies,
    network: N,
    public_names: Mutex<HashSet<String>>,
}

impl<N: Network> Router<N> {
    pub fn new(policy: Arc<Policy>, proxies: Proxies, network: N) -> Self {
        Self { policy, proxies, network, public_names: Mutex::default() }
    }

    pub async fn connect(&self, requested: &str, port: u16) -> Result<Stream> {
        let host = Host::parse(requested).ok_or_else(|| blocked(format!("{requested:?} is not a valid host.")))?;
        self.policy.check_host(&host, port)?;
        let late = |_| unreachable(&host, port, &io::ErrorKind::TimedOut.into());
        timeout(CONNECT_LIMIT, self.reach(&host, port)).await.map_err(late)?
    }

    async fn reach(&self, host: &Host, port: u16) -> Result<Stream> {
        let upstream = self.proxies.choose(host, port).await.map_err(|cause| unreachable(host, port, &cause))?;
        let stream = match &upstream {
            // Behind a proxy this machine often has no DNS, so the proxy resolves unless a rule needs the address.
            Some(upstream) if !self.policy.restricts_addresses() => self.tunnel(upstream, host.clone(), port).await,
            Some(upstream) => {
                let addresses = self.checked_addresses(host, port).await?;
                first_to_connect(addresses, |address| self.tunnel(upstream, address.into(), port)).await
            }
            None => self.dial(self.checked_addresses(host, port).await?, port).await,
        };
        stream.map_err(|cause| unreachable(host, port, &cause))
    }

    async fn checked_addresses(&self, host: &Host, port: u16) -> Result<Vec<IpAddr>> {
        let addresses = self.resolve(host).await.map_err(|cause| unreachable(host, port, &cause))?;
        addresses.iter().try_for_each(|&address| self.policy.check_resolved(host, address, port))?;
        match host {
            Host::Name(name) if host.scope().is_none() => self.without_rebinding(name, addresses),
            _ => Ok(addresses),
        }
    }

    /// A name that has led to a public address may have served a page, which must not then reach inside under it.
    fn without_rebinding(&self, name: &str, addresses: Vec<IpAddr>) -> Result<Vec<IpAddr>> {
        let (public, inner): (Vec<_>, Vec<_>) =
            addresses.into_iter().partition(|&address| Scope::of(address) == Scope::Public);
        let mut public_names = self.public_names.lock();
        let full = public_names.len() >= MAX_PUBLIC_NAMES;
        if !public.is_empty() {
            if !full {
                public_names.insert(name.to_owned());
            }
            return Ok(public);
        }
        if full || public_names.contains(name) {
            return Err(blocked(format!(
                "{name} is refused: it moved from a public address to a local one (DNS rebinding)."
            )));
        }
        Ok(inner)
    }

    async fn resolve(&self, host: &Host) -> io::Result<Vec<IpAddr>> {
        match host {
            Host::Address(address) => Ok(vec![*address]),
            Host::Name(_) if host.scope() == Some(Scope::Loopback) => {
                Ok(vec![Ipv6Addr::LOCALHOST.into(), Ipv4Addr::LOCALHOST.into()])
            }
            Host::Name(name) => match self.network.resolve(name).await {
                Ok(addresses) if !addresses.is_empty() => Ok(addresses),
                _ => Err(io::Error::other("no such host")),
            },
        }
    }

    async fn dial(&self, addresses: Vec<IpAddr>, port: u16) -> io::Result<Stream> {
        first_to_connect(addresses, |address| self.network.dial((address, port).into())).await
    }

    /// The policy does not apply to the proxy's own address, which whoever set the policy chose.
    async fn tunnel(&self, upstream: &Upstream, host: Host, port: u16) -> io::Result<Stream> {
        let tunnel = async {
            let dial = async || self.dial(self.resolve(&upstream.host).await?, upstream.port).await;
            match upstream.tunnel(dial().await?, &host, port).await {
                Err(cause) if port == 80 && cause.kind() == io::ErrorKind::Unsupported => {
                    plain_http::through(dial().await?, host.to_string(), upstream.basic_login()).await
                }
                outcome => outcome,
            }
        };
        tunnel.await.map_err(|cause| io::Error::other(format!("the proxy {upstream} failed: {}", describe(&cause))))
    }
}

fn unreachable(host: &Host, port: u16, cause: &io::Error) -> Error {
    let message = format!("Could not connect to {host}:{port}: {}.", describe(cause));
    Error::new(Code::NavigationFailed, message, "Check the address, and that its server and any proxy are running.")
}

/// The same words on every system.
fn describe(cause: &io::Error) -> String {
    cause.raw_os_error().map_or_else(|| cause.to_string(), |_| cause.kind().to_string())
}
