//! Going to an address, through history, or to the same page again.

use crate::cdp::commands::*;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::BETWEEN_DOCUMENTS;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::settle::Deed;
use crate::tab::state::{ABORTED, Failure, NO_BODY, Prompt, State};
use crate::tab::world::shapes::Title;
use crate::tab::world::{Attempt, Fault, calls};
use futures_util::FutureExt;
use serde::Serialize;
use std::time::Duration;
use tokio::time::{Instant, timeout};
use url::Url;

const SET_UP: Duration = Duration::from_secs(10);
/// A script that holds the page for this long when we want to leave is stopped.
const BUSY: Duration = Duration::from_millis(1000);

/// Where a tab is.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Address {
    /// The page's address.
    pub url: String,
    /// The page's title.
    pub title: String,
}

/// Stops a navigation that its call has given up on, so that it cannot arrive later.
struct Underway<'a>(Option<&'a Tab>);

impl Drop for Underway<'_> {
    fn drop(&mut self) {
        if let Some(tab) = self.0 {
            tab.session.notify(StopLoading {});
        }
    }
}

impl Tab {
    pub async fn navigate(&self, op: &Op, url: &Url) -> Result<PageState> {
        self.go(op, url.as_str(), url.fragment().is_some(), async {
            let navigated = self.session.send(Navigate { url: url.to_string() }).await?;
            // Without a loader the move was within the document, and is over.
            if navigated.loader_id.is_none() || navigated.error_text.is_some() {
                self.state.send_modify(State::stop_expecting_navigation);
            }
            Ok(navigated.error_text)
        })
        .await
    }

    pub async fn reload(&self, op: &Op) -> Result<PageState> {
        if self.state.borrow().frames.main().is_some_and(|main| main.posted) {
            self.make_way().await.map_err(|fault| self.explain(fault, "The page"))?;
            return Ok(self.ask_to_resend());
        }
        self.load_again(op).await
    }

    fn ask_to_resend(&self) -> PageState {
        self.state.send_modify(|state| state.ask(Some(Prompt::Resend { request: None })));
        self.dialog_page()
    }

    pub(super) async fn load_again(&self, op: &Op) -> Result<PageState> {
        self.go(op, &self.url(), false, async { Ok(self.session.send(Reload {}).await.map(|_| None)?) }).await
    }

    pub async fn traverse(&self, op: &Op, steps: i64) -> Result<PageState> {
        let history = self.history().await?;
        let entry = usize::try_from(history.current_index + steps).ok().and_then(|index| history.entries.get(index));
        let Some(entry) = entry else {
            let message = format!("This tab has no page to go {} to.", if steps < 0 { "back" } else { "forward" });
            return Err(Error::new(Code::NavigationFailed, message, "Navigate to an address instead."));
        };
        self.around.fence.check_address(&entry.url)?;
        let step = GoToHistoryEntry { entry_id: entry.id };
        match self.go(op, &entry.url, true, async { Ok(self.session.send(step).await.map(|_| None)?) }).await {
            // The browser looks for a form's answer only in its cache.
            Err(error) if error.message.contains("(net::ERR_CACHE_MISS)") => Ok(self.ask_to_resend()),
            other => other,
        }
    }

    /// The browser refuses the question for a moment while a new document takes over.
    async fn history(&self) -> Result<History> {
        for _ in 0..100 {
            match self.session.send(GetHistory {}).await {
                Err(error) if error.code == Code::Protocol => tokio::time::sleep(BETWEEN_DOCUMENTS).await,
                other => return other,
            }
        }
        self.session.send(GetHistory {}).await
    }

    /// `start` answers with the browser's word for a failure, if it knows of one.
    async fn go(
        &self,
        op: &Op,
        url: &str,
        may_stay: bool,
        start: impl Future<Output = Attempt<Option<String>>>,
    ) -> Result<PageState> {
        let explain = |fault| self.explain(fault, "The page");
        self.make_way().await.map_err(explain)?;
        // Only a move within the document needs the old page's probe.
        let action = if may_stay { self.begin_action(None) } else { self.resume_action() };
        let mut watchdog = std::pin::pin!(self.stop_script_if_stuck().fuse());
        // Without our launch flags, a navigation moves the session to a new frame that a stuck process never makes.
        if !self.around.platform.launched.load(std::sync::atomic::Ordering::Relaxed) {
            self.unless_blocked((&mut watchdog).map(Ok)).await.map_err(explain)?;
        }
        self.state.send_modify(|state| state.expect_navigation(url.to_owned(), Instant::now()));
        op.waiting_for(format!("the server of {} to answer", self.around.redactor.quote(url)));
        op.commit();

        let mut underway = Underway(Some(self));
        let arrived = self.unless_blocked(async {
            let error = start.await?;
            self.arrival(op.deadline() + BUSY).await?;
            Ok(error)
        });
        let arrived = tokio::select! {
            arrived = arrived => arrived,
            never = watchdog.then(|()| std::future::pending()) => never,
        };
        let error = match arrived {
            Err(Fault::Dialog) => None,
            other => other.map_err(explain)?,
        };
        underway.0 = None;
        let since = action.since;
        let page = action.page(op, Deed::Navigation).await?;
        if let Some(error) = error.filter(|error| error != ABORTED && !NO_BODY.contains(&error.as_str())) {
            return Err(self.explain_load(Failure::Network { url: url.to_owned(), error }));
        }
        if self.state.borrow().abandoned_at.is_some_and(|at| at >= since) && page.dialog.is_none() {
            if let Some(error) = self.around.fence.certificate_refusal_of(url) {
                self.around.notices.retract(&Notice::RequestRefused(error.clone()));
                return Err(error);
            }
            self.around.notices.announce(Notice::NoPage { url: url.to_owned() });
        }
        Ok(page)
    }

    /// Clears whatever would keep the old page from letting go.
    async fn make_way(&self) -> Attempt<()> {
        if self.state.borrow().crashed {
            return Ok(());
        }
        // A new navigation takes the place of the one that was asked about.
        self.state.send_modify(|state| state.ask(None));
        // Answering a page that asks again at once would never get us away from it.
        let repeats = |state: &State| {
            state.dialog.as_ref().is_some_and(|it| it.r#type != "beforeunload") && state.dialogs.in_a_row > 1
        };
        if repeats(&self.state.borrow()) {
            self.break_out_of_dialogs();
        }
        if self.state.borrow().main_navigation().is_some_and(|it| it.loader.is_some())
            && self.state.borrow().dialog.is_none()
        {
            self.session.send(StopLoading {}).await?;
        }
        // Navigating ahead of the set-up loses some of it, and can crash a renderer that is still starting.
        self.unless_blocked(async { Ok(timeout(SET_UP, self.until(|state| state.is_set_up.then_some(()))).await) })
            .await
            .map(drop)
    }

    /// Asks the old page a question at once, and stops its script if no answer comes.
    fn stop_script_if_stuck(&self) -> impl Future<Output = ()> {
        let answer = self.worlds().first().map(|main| main.call(calls::Ping {}));
        async move {
            if let Some(answer) = answer
                && timeout(BUSY, answer).await.is_err()
            {
                self.session.notify(TerminateExecution {});
                // If the script had just ended by itself, the next one to run takes the blow.
                self.session.notify(Evaluate { expression: "0".into(), ..Evaluate::default() });
            }
        }
    }

    pub async fn address(&self, op: &Op) -> Result<Address> {
        let readable = self.state.borrow().main_navigation().is_none();
        let asked = async { self.ask(op, &self.main_world(op).await?, calls::GetTitle {}).await };
        let title = match if readable { asked.await } else { Err(Fault::Gone) } {
            Ok(Title { title, secrets }) => {
                self.track_secrets(&secrets);
                title
            }
            Err(Fault::Failed(error)) => return Err(error),
            Err(_) => {
                let History { current_index, mut entries } = self.history().await?;
                entries.drain(..).nth(current_index as usize).map(|entry| entry.title).unwrap_or_default()
            }
        };
        Ok(Address { url: self.url(), title })
    }
}
