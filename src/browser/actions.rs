//! The actions: taking the tab's turn, and following what the action did to the set of tabs.

use super::Browser;
use super::call::Call;
use super::link::Link;
use super::options::Endpoint;
use crate::error::{Code, Result};
use crate::one_or_many::OneOrMany;
use crate::policy;
use crate::tab::{
    ClickOptions, EmulateOptions, Mock, PageState, ScrollOptions, Tab, Target, ToolInput, WaitForOptions,
};
use serde::Deserialize;
use std::sync::Arc;
use tokio::time::Instant;
use url::Url;

/// Where to open a tab.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct OpenOptions {
    /// The name of a cookie jar. Its tabs share cookies and storage with each other only, until the `Browser` lets go.
    isolated: Option<String>,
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
            let window = match call.bound() {
                Some(_) => link.claim_window(tab, &url, since).await.and(None),
                None => link.adopt_window(tab, &url, since).await,
            };
            outcome = match window {
                Some(window) => self.enter_window(call, link, &call.enter(window), &url, since).await,
                None => tab.settle_since(&call.op, since).await,
            };
        }
        match (outcome, link.current().filter(|_| call.bound().is_none())) {
            // A window that closes itself, as one for signing in does, has done its job.
            (Err(error), Some(opener)) if error.code == Code::TabClosed && call.op.commits() > commits_before => {
                call.enter(opener).settle_since(&call.op, since).await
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
            Some(opener) if !refused => call.enter(opener).settle_since(&call.op, since).await,
            _ => outcome,
        }
    }

    fn address(&self, typed: &str) -> Result<Url> {
        let url = policy::address(typed, self.settings.search_url.as_deref())?;
        self.around.fence.policy.check_url(&url).map(|()| url)
    }

    pub(super) async fn open(
        &self,
        call: &Call,
        url: Option<String>,
        options: Option<OpenOptions>,
    ) -> Result<PageState> {
        let url = url.filter(|typed| !typed.trim().is_empty()).map(|typed| self.address(&typed)).transpose()?;
        let link = self.link(call, true).await?;
        let tab = call.enter(match options.and_then(|options| options.isolated) {
            Some(jar) => link.isolated_tab(&jar).await?,
            None if url.is_some() => link.fresh_tab().await?,
            None => self.tab_or_new(call, &link).await?,
        });
        match url {
            Some(url) => self.in_turn(call, &link, &tab, tab.navigate(&call.op, &url)).await,
            None => self.settle_after_action(call).await,
        }
    }

    async fn tab_or_new(&self, call: &Call, link: &Link) -> Result<Arc<Tab>> {
        if call.bound().is_some() {
            self.any_tab(call, link).await
        } else {
            Ok(call.enter(link.current_or_new().await?))
        }
    }

    pub(super) async fn navigate(&self, call: &Call, url: String) -> Result<PageState> {
        let url = self.address(&url)?;
        let link = self.link(call, true).await?;
        let tab = self.tab_or_new(call, &link).await?;
        self.in_turn(call, &link, &tab, tab.navigate(&call.op, &url)).await
    }

    /// Also works on a page that may not be read, since it leaves it.
    async fn traverse(&self, call: &Call, steps: i64) -> Result<PageState> {
        let link = self.link(call, false).await?;
        let tab = self.any_tab(call, &link).await?;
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
        let tab = call.enter(self.link(call, true).await?.select(&id).await?);
        tab.snapshot(&call.op, Default::default()).await
    }

    pub(super) async fn close_tab(&self, call: &Call, id: Option<String>) -> Result<PageState> {
        if self.host().is_some() {
            return Err(super::hosted::one_tab_only());
        }
        let link = self.link(call, false).await?;
        call.op.commit();
        let bound = call.bound();
        let current = link.close_tab(id.as_deref().or(bound.as_deref())).await?;
        if bound.is_none() || link.driven_tab(bound.as_deref()).is_some() {
            return self.snapshot(call, None).await;
        }
        // The call stays bound to the closed tab, so that no later step lands in somebody else's.
        call.visited.lock().push(current.clone());
        self.around.fence.check_address(&current.url())?;
        current.snapshot(&call.op, Default::default()).await
    }

    pub(super) async fn click(&self, call: &Call, target: Target, options: Option<ClickOptions>) -> Result<PageState> {
        if let Some(accept) = self.tab_now(call.bound().as_deref()).and_then(|tab| tab.dialog_answer_by(&target)) {
            return self.answer_dialog(call, accept, None).await;
        }
        let options = options.unwrap_or_default();
        let may_open_tab = options.button.is_some() || options.modifiers.as_ref().is_some_and(|keys| !keys.is_empty());
        let _expecting = if may_open_tab { self.link(call, false).await?.expect_window() } else { None };
        self.act(call, async |tab| tab.click(&call.op, &target, options).await).await
    }

    pub(super) async fn hover(&self, call: &Call, target: Target) -> Result<PageState> {
        self.act(call, async |tab| tab.hover(&call.op, &target).await).await
    }

    pub(super) async fn call_page_tool(
        &self,
        call: &Call,
        name: String,
        input: Option<ToolInput>,
    ) -> Result<PageState> {
        self.act(call, async |tab| tab.call_page_tool(&call.op, name, input).await).await
    }

    pub(super) async fn mock(&self, _: &Call, mocks: Vec<Mock>) -> Result<()> {
        self.around.mocks.replace(mocks)?;
        self.link.borrow().iter().flat_map(|link| link.driven()).for_each(|tab| tab.heed_new_mocks());
        Ok(())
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
        if let Some(accept) = self.tab_now(call.bound().as_deref()).and_then(|tab| tab.dialog_answer_to(&combo)) {
            return self.answer_dialog(call, accept, None).await;
        }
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

    pub(super) async fn emulate(&self, call: &Call, options: Option<EmulateOptions>) -> Result<PageState> {
        self.tab_or_new(call, &*self.link(call, true).await?).await?;
        self.act(call, async |tab| tab.emulate(&call.op, options.unwrap_or_default()).await).await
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
