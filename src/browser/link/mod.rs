//! One connection to one browser, with the guard and the lease that go with it.

mod backstage;
mod downloads;
mod jars;
mod tabs;
mod windows;

pub use tabs::{Floor, TabInfo};

use super::options::{Endpoint, Settings};
use crate::cdp::commands::{GetVersion, auto_attach};
use crate::cdp::events::Event;
use crate::cdp::{Connection, socket};
use crate::error::{Code, Error, Result};
use crate::guard::{Guard, Proxies, Upstream};
use crate::launch::{self, Lease, Spec};
use crate::op::Op;
use crate::tab::Surroundings;
use downloads::Downloads;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use tabs::Tabs;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub struct Link {
    pub connection: Connection,
    pub around: Arc<Surroundings>,
    pub tabs: watch::Sender<Tabs>,
    /// Held while the first tab is being opened, so that two calls do not open one each.
    pub choosing: tokio::sync::Mutex<()>,
    pub downloads: Downloads,
    /// The browser's context for each name.
    jars: tokio::sync::Mutex<HashMap<String, String>>,
    /// Whether the root session is an application's one tab, and not a browser.
    pub hosted: bool,
    /// `None` when attached.
    pub lease: Mutex<Option<Lease>>,
    guard: Mutex<Option<Guard>>,
}

impl Link {
    pub async fn open(
        settings: &Settings,
        around: Arc<Surroundings>,
        stop: &CancellationToken,
        op: &Op,
    ) -> Result<Arc<Link>> {
        // The end of an earlier link's downloads will never be heard of.
        around.downloads.send_replace(Default::default());
        let (mut lease, mut guard) = (None, None);
        let start_guard = |upstream: &Option<Upstream>, system: Proxies| {
            let told = around.fence.clone();
            let proxies = upstream.clone().map_or(system, Proxies::Chosen);
            Guard::start(around.fence.policy.clone(), proxies, move |it| told.note_refusal(it))
        };
        let transport = match &settings.endpoint {
            Endpoint::Hosted { host, grants, upstream } => {
                op.waiting_for("the application to lend its tab");
                let guard = start_guard(upstream, host.proxies()?).await?;
                host.connect(grants.clone(), guard, around.clone(), stop.clone()).await?
            }
            Endpoint::Attach { url, headers } => socket::attach(url, headers, op).await?,
            Endpoint::Launch { spec, upstream } => {
                if around.fence.policy.needs_guard() || upstream.is_some() {
                    guard =
                        Some(start_guard(upstream, Proxies::from_variables(|name| std::env::var(name).ok())).await?);
                }
                let spec = Spec { guard_port: guard.as_ref().map(Guard::port), ..spec.clone() };
                lease.insert(launch::acquire(&spec, op).await?).address.connect().await?
            }
        };
        op.waiting_for("the browser to answer");
        around.platform.launched.store(lease.is_some(), Ordering::Relaxed);
        let (started, alone) = lease.as_ref().map_or((false, false), |lease| (lease.started, lease.alone));
        let link = Arc::new(Link {
            connection: Connection::new(transport),
            around,
            tabs: watch::Sender::default(),
            choosing: tokio::sync::Mutex::default(),
            jars: tokio::sync::Mutex::default(),
            downloads: Downloads::new(settings, lease.as_ref()),
            hosted: matches!(settings.endpoint, Endpoint::Hosted { .. }),
            lease: Mutex::new(lease),
            guard: Mutex::new(guard),
        });
        if link.hosted {
            link.around.platform.on_mac.store(cfg!(target_os = "macos"), Ordering::Relaxed);
            return link.drive_root().await.map(|()| link);
        }

        let (root, listening) = (link.connection.root(), Arc::downgrade(&link));
        root.listen(move |_, event| listening.upgrade().iter().for_each(|link| link.receive(event.clone())));
        let version = root.send(GetVersion {});
        link.downloads.claim(&root);
        link.around.fence.enclose_new_tabs(&root);
        root.send(auto_attach(&["page"])).await?;
        link.around.platform.on_mac.store(version.await?.user_agent.contains("Macintosh"), Ordering::Relaxed);
        // Where anyone else is at work, the open tabs are theirs.
        if started || alone {
            link.take_over_open_tab(started).await?;
        }
        link.lease.lock().iter_mut().for_each(Lease::ready);
        Ok(link)
    }

    fn receive(self: &Arc<Self>, event: Event) {
        match event {
            Event::AttachedToTarget(attached) => self.note_tab(attached),
            Event::DetachedFromTarget(detached) => self.forget_tab(&detached.session_id),
            Event::DownloadWillBegin(begun) => self.begin_download(begun),
            Event::DownloadProgress(progress) => self.follow_download(progress),
            Event::RequestPaused(paused) => self.hold_or_rule_on(paused),
            // Wakes whoever waits for a tab.
            Event::Ended(_) => self.tabs.send_modify(|_| {}),
            _ => {}
        }
    }

    /// A guarded browser ends here, since it has no other way to the network.
    pub fn let_go(&self) {
        self.connection.close(Error::new(
            Code::Disconnected,
            "The Browser was closed or disconnected.",
            "Call open to start again.",
        ));
        self.lease.lock().take();
        self.guard.lock().take();
    }
}
