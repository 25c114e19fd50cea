//! A `Browser`: its options, its link to Chromium, and the gate that every call passes.

mod actions;
mod api;
mod arguments;
mod batch;
mod call;
mod cookie_import;
mod credentials;
#[cfg(test)]
mod declarations;
mod files;
mod floor;
mod flow;
mod gate;
mod guest;
mod handover;
mod hook;
mod hosted;
mod keyring;
mod link;
mod login_capture;
mod method;
mod options;
mod output;
mod person;
mod reading;
mod report;
#[cfg(test)]
mod schemas;
mod shorthand;
mod sign_in_export;

pub use api::{METHODS, public_names};
pub use arguments::parse as parse_argument;
pub use call::Request;
pub use gate::PANEL;
pub use hook::{Hook, Listener};
pub use keyring::Keyring;
pub use options::BrowserOptions;
pub use output::Output;
pub use person::Hands;

use crate::audit::AuditLog;
use crate::cdp::commands::CloseBrowser;
use crate::error::Result;
use crate::tab::{Surroundings, Tab};
use call::Call;
use link::Link;
use options::Settings;
use serde_json::Value;
use std::sync::Arc;
use tokio::sync::{Mutex, broadcast, watch};
use tokio_util::sync::CancellationToken;

const ACTIVITY_BACKLOG: usize = 64;

pub struct Browser {
    settings: Settings,
    around: Arc<Surroundings>,
    audit: Option<AuditLog>,
    pub credentials: credentials::Credentials,
    /// Held while the link is being made or ended.
    linking: Mutex<()>,
    link: watch::Sender<Option<Arc<Link>>>,
    paused: watch::Sender<bool>,
    pub handover: handover::Handover,
    /// For the calls that follow the current tab.
    floor: link::Floor,
    journal: parking_lot::Mutex<flow::Journal>,
    /// Each audit entry, for observers. One that falls behind loses entries.
    activity: broadcast::Sender<Value>,
    /// Cancelled by the browser's own signal. It stops every call but `close` and `disconnect`.
    pub stop: CancellationToken,
}

impl Browser {
    /// Checks the options and starts nothing.
    pub fn new(options: BrowserOptions) -> Result<Self> {
        let (settings, around, audit) = options.check()?;
        Ok(Self {
            settings,
            around: Arc::new(around),
            audit,
            credentials: Default::default(),
            linking: Mutex::default(),
            link: watch::Sender::default(),
            paused: watch::Sender::default(),
            handover: Default::default(),
            floor: Default::default(),
            journal: Default::default(),
            activity: broadcast::Sender::new(ACTIVITY_BACKLOG),
            stop: CancellationToken::new(),
        })
    }

    pub fn track_secret(&self, secret: &str) {
        self.around.redactor.declare(secret);
    }

    pub fn paused(&self) -> watch::Receiver<bool> {
        self.paused.subscribe()
    }

    pub fn activity(&self) -> broadcast::Receiver<Value> {
        self.activity.subscribe()
    }

    /// Starts or attaches on first use. Only a call that `starts_over` replaces a link that was lost,
    /// so that no call lands on a blank page in the belief that it is the old one. A host's tab is still the old one.
    async fn link(&self, call: &Call, starts_over: bool) -> Result<Arc<Link>> {
        let _linking = self.linking.lock().await;
        let current = self.link.borrow().clone();
        match current.map(|link| (link.connection.failure(), link)) {
            Some((None, link)) => return Ok(link),
            Some((Some(reason), _)) if !starts_over && self.host().is_none() => return Err(reason),
            _ => drop(self.link.send_replace(None)),
        }
        let link = Link::open(&self.settings, self.around.clone(), &self.stop, &call.op).await?;
        self.link.send_replace(Some(link.clone()));
        Ok(link)
    }

    /// The tab that the call is bound to, or else the current one, whatever page it is on.
    async fn any_tab(&self, call: &Call, link: &Link) -> Result<Arc<Tab>> {
        Ok(call.enter(match call.bound() {
            Some(id) => link.attend(&id).await?,
            None => link.current_or_first().await?,
        }))
    }

    /// The call's tab, for reading.
    async fn tab(&self, call: &Call) -> Result<Arc<Tab>> {
        let tab = self.any_tab(call, &*self.link(call, false).await?).await?;
        self.around.fence.check_address(&tab.url())?;
        Ok(tab)
    }

    async fn disconnect(&self, _: &Call) -> Result<()> {
        self.let_go().await;
        Ok(())
    }

    async fn let_go(&self) {
        let _linking = self.linking.lock().await;
        if let Some(link) = self.link.send_replace(None) {
            link.let_go();
        }
        if let Some(host) = self.host() {
            host.drained().await;
        }
    }

    async fn close(&self, call: &Call) -> Result<()> {
        if self.host().is_some() {
            return self.disconnect(call).await;
        }
        let _linking = self.linking.lock().await;
        let Some(link) = self.link.send_replace(None) else { return Ok(()) };
        let lease = link.lease.lock().take().filter(|lease| lease.may_quit());
        match lease {
            Some(lease) => {
                call.op.waiting_for("the browser to quit");
                link.connection.root().notify(CloseBrowser {});
                lease.wait_for_exit().await;
            }
            None => link.close_own_tabs().await,
        }
        link.let_go();
        Ok(())
    }
}
