//! The actions: taking the tab's turn, and following what the action did to the set of tabs.

use super::Browser;
use super::call::Call;
use super::link::Link;
use super::options::Endpoint;
use crate::error::{Code, Result};
use crate::policy;
use crate::tab::{ClickOptions, PageState, ScrollOptions, Tab, Target, WaitForOptions};
use serde::Deserialize;
use std::sync::Arc;
use tokio::time::Instant;
use url::Url;

/// One string or several.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged, expecting = "expected a string or an array of strings")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for Vec<String> {
    fn from(given: OneOrMany) -> Self {
        match given {
            OneOrMany::One(one) => vec![one],
            OneOrMany::Many(many) => many,
        }
    }
}

impl Browser {
    pub(super) async fn act<F>(&self, call: &Call, action: impl FnOnce(Arc<Tab>) -> F) -> Result<PageState>
    where
        F: Future<Output = Result<PageState>>,
    {
        loop {
            let tab = self.tab(call).await?;
            let _turn = self.take_turn(call, &tab).await;
            // While this call stood in line, another tab may have become current, or this one gone where it may not.
            if Arc::ptr_eq(&tab, &self.tab(call).await?) {
                return self.following_tabs(call, &*self.link(call, false).await?, &tab, action(tab.clone())).await;
            }
        }
    }

    /// For a navigation, which may leave any page.
    async fn in_turn(
        &self,
        call: &Call,
        link: &Link,
        tab: &Tab,
        action: impl Future<Output = Result<PageState>>,
    ) -> Result<PageState> {
        let _turn = self.take_turn(call, tab).await;
        self.following_tabs(call, link, tab, action).await
    }

    async fn take_turn<'a>(&'a self, call: &Call, tab: &'a Tab) -> impl Sized + use<'a> {
        loop {
            call.op.waiting_for("an earlier action on this tab to finish");
            let turn = tab.turn.lock().await;
            // A person may have taken over while this call stood in line, and needs the turn meanwhile.
            if !self.holds(call) {
                return ((!call.by_person).then(|| self.around.logins.agent_action()), turn);
            }
            drop(turn);
            self.unpaused(call).await;
        }
    }

    async fn following_tabs(
        &self,
        call: &Call,
        link: &Link,
        tab: &Tab,
        action: impl Future<Output = Result<PageState>>,
    ) -> Result<PageState> {
        link.downloads.claim(&link.connection.root());
        let (since, (windows_before, _)) = (Instant::now(), tab.windows_asked_for());
        let commits_before = call.op.commits();
        // A window for signing in tells its opener, which gets to work as the window closes.
        let opener = link.opener_of(tab);
        let _standing_by = opener.as_deref().map(Tab::stand_by);
        let mut outcome = action.await;
        let (windows, url) = tab.windows_asked_for();
        if windows > windows_before && outcome.as_ref().is_ok_and(|page| page.dialog.is_none()) {
            outcome = match link.adopt_window(tab, &url, since).await {
                Some(window) => self.enter_window(call, link, &window, &url, since).await,
                None => tab.settle_since(&call.op, since).await,
            };
        }
        match (outcome, link.current()) {
            // A window that closes itself, as one for signing in does, has done its job.
            (Err(error), Some(opener)) if error.code == Code::TabClosed && call.op.commits() > commits_before => {
                opener.settle_since(&call.op, since).await
            }
            (outcome, _) => outcome,
        }
    }

    /// A window that gets no page, because its address is refused or is a download, is not left open.
    async fn enter_window(
        &self,
        call: &Call,
        link: &Link,
        window: &Tab,
        url: &str,
        since: Instant,
    ) -> Result<PageState> {
        let outcome = window.settle_new_window(&call.op, url).await;
        let refused = outcome.as_ref().is_err_and(|error| error.code == Code::PolicyBlocked);
        if !refused && !window.stayed_blank() {
            return outcome;
        }
        let opener = link.abandon_window(window).await;
        match opener {
            Some(opener) if !refused => opener.settle_since(&call.op, since).await,
            _ => outcome,
        }
    }

    fn address(&self, typed: &str) -> Result<Url> {
        let url = policy::address(typed, self.settings.search_url.as_deref())?;
        self.around.fence.policy.check_url(&url).map(|()| url)
    }

    pub(super) async fn open(&self, call: &Call, url: Option<String>) -> Result<PageState> {
        let url = url.filter(|typed| !typed.trim().is_empty()).map(|typed| self.address(&typed)).transpose()?;
        let link = self.link(call, true).await?;
        let Some(url) = url else {
            link.current_or_new().await?;
            return self.settle_after_action(call).await;
        };
        let tab = link.fresh_tab().await?;
        self.in_turn(call, &link, &tab, tab.navigate(&call.op, &url)).await
    }

    pub(super) async fn navigate(&self, call: &Call, url: String) -> Result<PageState> {
        let url = self.address(&url)?;
        let link = self.link(call, true).await?;
        let tab = link.current_or_new().await?;
        self.in_turn(call, &link, &tab, tab.navigate(&call.op, &url)).await
    }

    /// Also works on a page that may not be read, since it leaves it.
    async fn traverse(&self, call: &Call, steps: i64) -> Result<PageState> {
        let link = self.link(call, false).await?;
        let tab = link.current_or_first().await?;
        self.in_turn(call, &link, &tab, tab.traverse(&call.op, steps)).await
    }

    pub(super) async fn back(&self, call: &Call) -> Result<PageState> {
        self.traverse(call, -1).await
    }

    pub(super) async fn forward(&self, call: &Call) -> Result<PageState> {
        self.traverse(call, 1).await
    }

    pub(super) async fn reload(&self, call: &Call) -> Result<PageState> {
        self.act(call, async |tab| tab.reload(&call.op).await).await
    }

    pub(super) async fn select_tab(&self, call: &Call, id: String) -> Result<PageState> {
        let tab = self.link(call, true).await?.select(&id).await?;
        tab.snapshot(&call.op, Default::default()).await
    }

    pub(super) async fn close_tab(&self, call: &Call, id: Option<String>) -> Result<PageState> {
        if self.host().is_some() {
            return Err(super::hosted::one_tab_only());
        }
        let link = self.link(call, false).await?;
        call.op.commit();
        link.close_tab(id.as_deref()).await?;
        self.snapshot(call, None).await
    }

    pub(super) async fn click(&self, call: &Call, target: Target, options: Option<ClickOptions>) -> Result<PageState> {
        self.act(call, async |tab| tab.click(&call.op, &target, options.unwrap_or_default()).await).await
    }

    pub(super) async fn hover(&self, call: &Call, target: Target) -> Result<PageState> {
        self.act(call, async |tab| tab.hover(&call.op, &target).await).await
    }

    pub(super) async fn drag(&self, call: &Call, from: Target, to: Target) -> Result<PageState> {
        self.act(call, async |tab| tab.drag(&call.op, &from, &to).await).await
    }

    pub(super) async fn click_at(&self, call: &Call, x: f64, y: f64) -> Result<PageState> {
        self.act(call, async |tab| tab.click_at(&call.op, x, y).await).await
    }

    pub(super) async fn fill(
        &self,
        call: &Call,
        target: Target,
        text: String,
        submit: Option<bool>,
    ) -> Result<PageState> {
        self.act(call, async |tab| tab.fill(&call.op, &target, &text, submit == Some(true)).await).await
    }

    pub(super) async fn type_text(&self, call: &Call, text: String) -> Result<PageState> {
        self.act(call, async |tab| tab.type_text(&call.op, &text).await).await
    }

    pub(super) async fn paste(&self, call: &Call, text: String) -> Result<PageState> {
        self.act(call, async |tab| tab.paste(&call.op, &text).await).await
    }

    pub(super) async fn press(&self, call: &Call, combo: String) -> Result<PageState> {
        self.act(call, async |tab| tab.press(&call.op, &combo).await).await
    }

    pub(super) async fn select(&self, call: &Call, target: Target, values: OneOrMany) -> Result<PageState> {
        self.act(call, async |tab| tab.select(&call.op, &target, values.into()).await).await
    }

    pub(super) async fn check(&self, call: &Call, target: Target, on: Option<bool>) -> Result<PageState> {
        self.act(call, async |tab| tab.check(&call.op, &target, on != Some(false)).await).await
    }

    pub(super) async fn upload(&self, call: &Call, target: Target, paths: OneOrMany) -> Result<PageState> {
        let approve = |path: &String| {
            if let Endpoint::Hosted { grants, .. } = &self.settings.endpoint {
                grants.uploads.check(path)?;
            }
            Ok(self.settings.uploads.check(path)?.display().to_string())
        };
        let files = Vec::from(paths).iter().map(approve).collect::<Result<_>>()?;
        self.act(call, async |tab| tab.upload(&call.op, &target, files).await).await
    }

    pub(super) async fn scroll(&self, call: &Call, options: ScrollOptions) -> Result<PageState> {
        self.act(call, async |tab| tab.scroll(&call.op, options).await).await
    }

    /// Takes no turn: the action that holds it may be waiting behind this very dialog.
    pub(super) async fn answer_dialog(&self, call: &Call, accept: bool, text: Option<String>) -> Result<PageState> {
        let (link, tab) = (self.link(call, false).await?, self.tab(call).await?);
        self.following_tabs(call, &link, &tab, tab.answer_dialog(&call.op, accept, text)).await
    }

    /// Other calls can act while this one waits.
    pub(super) async fn wait_for(&self, call: &Call, options: WaitForOptions) -> Result<PageState> {
        self.tab(call).await?.wait_for(&call.op, &options).await?;
        self.settle_after_action(call).await
    }

    pub(super) async fn settle_after_action(&self, call: &Call) -> Result<PageState> {
        let tab = self.tab(call).await?;
        let _turn = tab.turn.lock().await;
        tab.settle(&call.op).await
    }
}
