//! Waits for the work that an action caused. The probe follows what scripts start; navigations,
//! frames and script loads are followed here. The probe's answers cannot be trusted, so all of it has a cap.

mod arrival;
mod delivery;
mod loads;
mod outcome;
mod rounds;

pub use delivery::Sent;

use super::Tab;
use super::limits::{BRIEF, QUIET};
use super::notice::Notice;
use super::page::PageState;
use super::state::{Failure, State};
use super::world::{Fault, World, calls};
use crate::error::{Code, Result};
use crate::op::Op;
use futures_util::FutureExt;
use tokio::time::{Instant, timeout_at};

/// What an action did, as far as that changes the wait.
#[derive(Clone, PartialEq)]
pub enum Deed {
    Input,
    /// Scroll listeners and observers first need the page to be painted.
    Scroll,
    /// The caller asked for a new page, as opposed to acting on this one.
    Navigation,
    /// Says so if `field` kept something else. With `may_retype`, the page may answer that a mask has mangled the text.
    Fill {
        field: String,
        may_retype: bool,
    },
}

/// One action, from its first input to the page that it leaves. Dropping it ends the probes' book-keeping.
pub struct Action<'a> {
    tab: &'a Tab,
    pub since: Instant,
    /// Earlier than `since` where it goes on from a script that was evaluated.
    loads_since: Instant,
    /// The frame acted on, which is waited for in full whatever its site.
    frame: Option<String>,
    deed: Deed,
    /// Whether the next question to the page may overtake the action's input.
    input_on_its_way: bool,
    left_open: bool,
    /// It only waits for what something else began.
    only_waits: bool,
}

impl Drop for Action<'_> {
    fn drop(&mut self) {
        if !self.left_open {
            *self.tab.open_since.lock() = None;
            self.tab.worlds().iter().for_each(|world| world.notify(calls::End {}));
        }
    }
}

impl Tab {
    /// An action whose work is already being followed, or is a new document's.
    pub(in crate::tab) fn resume_action(&self) -> Action<'_> {
        let (since, deed) = (Instant::now(), Deed::Input);
        Action {
            tab: self,
            since,
            loads_since: since,
            frame: None,
            deed,
            input_on_its_way: false,
            left_open: false,
            only_waits: false,
        }
    }

    /// Starts following work in every frame but `acted_on`, which starts as it prepares the action.
    pub(in crate::tab) fn begin_action(&self, acted_on: Option<&World>) -> Action<'_> {
        let mut action = self.resume_action();
        action.frame = acted_on.map(|world| world.frame.clone());
        self.worlds()
            .iter()
            .filter(|world| Some(&world.frame) != action.frame.as_ref())
            .for_each(|it| it.notify(calls::Begin {}));
        action
    }

    /// Follows this tab's work while another is acted on, until the result is dropped.
    pub fn stand_by(&self) -> impl Sized + use<'_> {
        self.begin_action(None)
    }

    /// Waits for whatever is still being followed, such as what an evaluated script started.
    pub async fn settle(&self, op: &Op) -> Result<PageState> {
        self.settle_since(op, Instant::now()).await
    }

    /// Also waits for the loads and downloads that began at or after `since`.
    pub async fn settle_since(&self, op: &Op, since: Instant) -> Result<PageState> {
        let mut action = self.resume_action();
        action.only_waits = true;
        (action.since, action.loads_since) = (since, self.open_since.lock().map_or(since, |at| at.min(since)));
        action.page(op, Deed::Input).await
    }

    /// A new window is blank until the first page that it was opened for, `url`, arrives.
    pub async fn settle_new_window(&self, op: &Op, url: &str) -> Result<PageState> {
        let has_page = |state: &State| state.frames.main().is_some_and(|main| main.url.starts_with("http"));
        let came_to_nothing = |state: &State| state.abandoned_at.is_some() || state.failure.is_some();
        let arrived = self.until(|state| (has_page(state) || came_to_nothing(state)).then_some(()));
        let arrived = timeout_at(self.cap(op), self.unless_blocked(arrived.map(Ok)));
        let blank = PageState { url: "about:blank".into(), ..PageState::default() };
        if url.starts_with("http") && arrived.await.is_err() {
            return Ok(PageState {
                pending: vec![format!("a navigation to {}", self.around.redactor.quote(url))],
                ..blank
            });
        }
        if let Some((_, Failure::Refused(error))) = &self.state.borrow().failure {
            return Err(error.clone());
        }
        if self.stayed_blank() {
            return Ok(blank);
        }
        self.settle_since(op, self.attached_at).await
    }

    pub(in crate::tab) fn cap(&self, op: &Op) -> Instant {
        let now = Instant::now();
        // Kept from a short deadline, to read the page in.
        let spare = QUIET.min(op.deadline().saturating_duration_since(now) / 4);
        (now + self.around.settle_cap).min(op.deadline() - spare)
    }
}

impl Action<'_> {
    /// The probes go on following this action, for a later `settle`.
    pub fn leave_open(mut self) {
        self.tab.open_since.lock().get_or_insert(self.since);
        self.left_open = true;
    }

    fn navigates(&self) -> bool {
        self.deed == Deed::Navigation
    }

    pub async fn page(mut self, op: &Op, deed: Deed) -> Result<PageState> {
        loop {
            if let Some(page) = self.page_unless_missed(op, deed.clone()).await? {
                return Ok(page);
            }
        }
    }

    /// Settles after one click or keystroke. Where the page is one frame, the question goes out just
    /// ahead of the input, which saves a round trip: the page reads it while the browser routes the input.
    pub async fn page_after(&mut self, op: &Op, deed: Deed, send: impl FnOnce() -> Sent) -> Result<Option<PageState>> {
        let tab = self.tab;
        let Ok([world]) = <[World; 1]>::try_from(tab.worlds()) else {
            tab.deliver(op, send()).await?;
            return self.page_unless_missed(op, deed).await;
        };
        self.input_on_its_way = true;
        op.commit();
        let delivery = async {
            tab.deliver(op, send()).await?;
            // Mostly the page has heard the input for itself, and is by now busy with its answer.
            tokio::time::sleep(BRIEF / 4).await;
            world.notify(calls::InputDelivered {});
            std::future::pending().await
        };
        tokio::select! {
            biased;
            page = self.page_unless_missed(op, deed) => page,
            failed = delivery => failed,
        }
    }

    /// `None` if the page says that the click did not happen, or that the text has to be retyped.
    pub async fn page_unless_missed(&mut self, op: &Op, deed: Deed) -> Result<Option<PageState>> {
        self.deed = deed;
        let tab = self.tab;
        if !self.only_waits {
            *tab.acted_at.lock() = Some(self.since);
        }
        let page = match self.wait(op).await {
            Err(Fault::Dialog) => {
                self.left_open = true;
                Some(tab.dialog_page())
            }
            other => {
                tab.state.send_modify(|state| state.dialogs.in_a_row = 0);
                other.map_err(|fault| tab.explain(fault, "The page"))?
            }
        };
        let failure = tab.state.borrow().failure.clone().filter(|(at, _)| *at >= self.since);
        match failure.map(|(_, failure)| tab.explain_load(failure)) {
            Some(error) if self.navigates() || error.code == Code::PolicyBlocked => return Err(error),
            Some(error) => tab.around.notices.announce(Notice::LoadFailed(error)),
            None => {}
        }
        Ok(page)
    }

    /// When the main frame got a new document, if this action brought it.
    fn arrived(&self, state: &State) -> Option<Instant> {
        state.frames.main()?.committed.filter(|at| *at >= self.since)
    }
}
