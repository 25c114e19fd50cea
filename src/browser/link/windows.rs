//! The tabs that a page opens: finding the one that an action asked for, and setting it up in time.

use super::Link;
use super::tabs::{Entry, TAB_APPEARS, Tabs};
use crate::cdp::commands::{FetchDisable, FetchEnable};
use crate::cdp::events::{RequestPaused, TargetInfo};
use crate::tab::{Notice, Tab};
use serde_json::json;
use std::sync::Arc;
use tokio::time::{Instant, timeout};

/// While this lives, a new tab without an opener gets no page until it is claimed.
pub struct Expecting(Arc<Link>);

impl Drop for Expecting {
    fn drop(&mut self) {
        let Self(link) = self;
        link.tabs.send_modify(|tabs| tabs.expecting -= 1);
        if link.tabs.borrow().expecting > 0 {
            return;
        }
        link.release(|_| true);
        match link.around.fence.by_interception {
            true => link.around.fence.enclose_new_tabs(&link.connection.root()),
            false => link.connection.root().notify(FetchDisable {}),
        }
    }
}

impl Link {
    /// A tab that a modifier key or the middle button opens is loading before we hear of it, and does not wait
    /// for us as others do. Its scripts would start work that no probe has seen.
    pub fn expect_window(self: Arc<Self>) -> Option<Expecting> {
        if self.hosted {
            return None;
        }
        self.tabs.send_modify(|tabs| tabs.expecting += 1);
        let patterns = vec![json!({ "resourceType": "Document" })];
        self.connection.root().notify(FetchEnable { patterns, handle_auth_requests: false });
        Some(Expecting(self))
    }

    /// For a request that the browser itself has paused.
    pub(super) fn hold_or_rule_on(&self, paused: RequestPaused) {
        let is_new =
            |entry: &Entry| entry.tab.is_none() && entry.opener.is_none() && entry.appeared.elapsed() < TAB_APPEARS;
        let mut paused = Some(paused);
        self.tabs.send_if_modified(|tabs| {
            let (expecting, frame) = (tabs.expecting > 0, paused.as_ref().map(|it| it.frame_id.clone()));
            if let Some(entry) = tabs.get_mut(&frame.unwrap_or_default()).filter(|entry| expecting && is_new(entry)) {
                std::mem::swap(&mut entry.held, &mut paused);
            }
            false
        });
        paused.into_iter().for_each(|paused| self.rule_on(paused));
    }

    fn rule_on(&self, paused: RequestPaused) {
        let applies = self.tabs.borrow().strays.contains(&paused.frame_id);
        self.around.fence.rule_on(&self.connection.root(), paused, applies);
    }

    fn release(&self, which: impl Fn(&Entry) -> bool) {
        let mut held = Vec::new();
        self.tabs.send_modify(|tabs| {
            held.extend(tabs.entries.iter_mut().filter(|entry| which(entry)).filter_map(|entry| entry.held.take()));
        });
        held.into_iter().for_each(|paused| self.rule_on(paused));
    }

    /// The browser's id of the tab that `opener` has asked for since `since`, which is ours from now on.
    pub async fn claim_window(&self, opener: &Tab, url: &str, since: Instant) -> Option<String> {
        if self.hosted {
            opener.notices().announce(Notice::WindowRefused { url: url.to_owned() });
            return None;
        }
        let opener_id = self.tabs.borrow().entry_of(opener)?.id.clone();
        let may_be_asked_for = |entry: &&Entry| {
            let asks_for_url = |held: &RequestPaused| url.split('#').next() == Some(&held.request.url);
            entry.opener.is_none() && !entry.own && entry.held.as_ref().is_none_or(asks_for_url)
        };
        let newest = |tabs: &Tabs| {
            let mut new = tabs.entries.iter().rev().filter(|entry| entry.appeared >= since);
            let found =
                new.clone().find(|it| it.opener.as_ref() == Some(&opener_id)).or_else(|| new.find(may_be_asked_for));
            // A tab that turns out to be a download closes at once.
            let has_closed = tabs.last_closed >= Some(since) && tabs.expecting == 0;
            found.map(|entry| Some((entry.id.clone(), entry.own))).or(has_closed.then_some(None))
        };
        let (id, own) = timeout(TAB_APPEARS, self.wait_for(newest)).await.ok()?.ok()??;
        if own {
            return Some(id);
        }
        // A link opened with a modifier key has no opener, so only its address shows that it is ours.
        let is_asked_for = |target: &TargetInfo| target.target_id == id && [url, ""].contains(&target.url.as_str());
        self.targets().await.ok()?.iter().find(|target| is_asked_for(target))?;
        self.tabs.send_modify(|tabs| {
            tabs.get_mut(&id).into_iter().for_each(|entry| (entry.own, entry.opener) = (true, Some(opener_id.clone())));
        });
        let window = self.drive(&id).ok()?;
        self.release(|entry| entry.id == id);
        opener.notices().announce(Notice::TabInBackground { id: window.id.clone() });
        Some(id)
    }

    /// Claims that tab, and makes it current.
    pub async fn adopt_window(&self, opener: &Tab, url: &str, since: Instant) -> Option<Arc<Tab>> {
        let window = self.make_current(&self.claim_window(opener, url, since).await?).ok()?;
        opener.notices().retract(&Notice::TabInBackground { id: window.id.clone() });
        opener.notices().announce(Notice::TabNowCurrent);
        Some(window)
    }

    /// Closes an adopted window that never had a page, as if it had not opened. Returns its opener.
    pub async fn abandon_window(&self, window: &Tab) -> Option<Arc<Tab>> {
        let _ = self.close_tab(Some(&window.id)).await;
        let opener = self.current()?;
        opener.notices().retract(&Notice::TabNowCurrent);
        opener.notices().retract(&Notice::BackAtOpener);
        Some(opener)
    }
}
