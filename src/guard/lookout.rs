//! For a browser with no guard: looks a name up, to see whether it leads where the policy refuses.

use super::network::{Network, System};
use crate::error::Result;
use crate::policy::{Host, Policy, is_reserved};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, timeout};
use url::Url;

/// As long as Chromium keeps an answer of the system's resolver.
const KEPT_FOR: Duration = Duration::from_secs(60);
/// A name that this machine cannot resolve is left to the browser.
const PATIENCE: Duration = Duration::from_secs(2);

type Lookup = Shared<BoxFuture<'static, Vec<IpAddr>>>;

pub struct Lookout {
    resolve: Box<dyn Fn(String) -> BoxFuture<'static, Vec<IpAddr>> + Send + Sync>,
    lookups: Mutex<HashMap<String, (Instant, Lookup)>>,
}

impl Default for Lookout {
    fn default() -> Self {
        Self::new(System)
    }
}

impl Lookout {
    pub(super) fn new(network: impl Network) -> Self {
        let network = Arc::new(network);
        let resolve = move |name: String| {
            let network = network.clone();
            async move { timeout(PATIENCE, network.resolve(&name)).await.ok().and_then(|it| it.ok()).unwrap_or_default() }
                .boxed()
        };
        Self { resolve: Box::new(resolve), lookups: Mutex::default() }
    }

    /// `None` if `url` needs no lookup. HTTPS never does, since no metadata service has a certificate for another's name.
    pub fn check(&self, policy: &Arc<Policy>, url: &Url) -> Option<BoxFuture<'static, Result<()>>> {
        let (host, port) = Host::of(url).zip(url.port_or_known_default()).filter(|_| url.scheme() == "http")?;
        let Host::Name(name) = &host else { return None };
        if host.scope().is_some() || is_reserved(name) {
            return None;
        }
        let (lookup, policy) = (self.look_up(name), policy.clone());
        let check = move |address| policy.check_resolved(&host, address, port);
        Some(lookup.map(|addresses| addresses.into_iter().try_for_each(check)).boxed())
    }

    fn look_up(&self, name: &str) -> Lookup {
        let mut lookups = self.lookups.lock();
        if let Some((_, lookup)) = lookups.get(name).filter(|(at, _)| at.elapsed() < KEPT_FOR) {
            return lookup.clone();
        }
        lookups.retain(|_, (at, _)| at.elapsed() < KEPT_FOR);
        let lookup = (self.resolve)(name.to_owned()).shared();
        lookups.insert(name.to_owned(), (Instant::now(), lookup.clone()));
        lookup
    }
}
