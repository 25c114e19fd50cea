//! A person at the panel: looking on, which starts nothing, and input by hand.

use super::Browser;
use super::cookie_import::is_on_this_machine;
use super::gate::{Deed, PANEL};
use super::link::Link;
use super::options::Endpoint;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::{Echo, Gesture, Tab};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::broadcast;
use tokio::time::{Instant, timeout};

/// Any later, and a click could land on a page that the person has not seen.
const LONGEST_WAIT_FOR_TURN: Duration = Duration::from_secs(1);
/// Keys with no longer gap than this between them are one entry in the audit log.
const TYPING_GAP: Duration = Duration::from_secs(5);

/// One person's run of gestures.
#[derive(Default)]
pub struct Hands {
    last_typed: Option<Instant>,
}

impl Hands {
    /// The action to log. Moves are none, and the log must not show how long a password is.
    fn note(&mut self, gesture: &Gesture) -> Option<&'static str> {
        if gesture.is_typing() {
            let goes_on = self.last_typed.replace(Instant::now()).is_some_and(|at| at.elapsed() < TYPING_GAP);
            return (!goes_on).then_some("type");
        }
        let action = match gesture {
            Gesture::Press { .. } => "click",
            Gesture::Pick { .. } => "select",
            Gesture::Files { paths, .. } if !paths.is_empty() => "upload",
            Gesture::Stop => "stop",
            _ => return None,
        };
        self.last_typed = None;
        Some(action)
    }
}

impl Browser {
    fn live_link(&self) -> Option<Arc<Link>> {
        self.link.borrow().clone().filter(|link| link.connection.failure().is_none() && !self.stop.is_cancelled())
    }

    pub(super) fn shown_tab(&self) -> Option<Arc<Tab>> {
        self.live_link()?.current()
    }

    /// Waits until the current tab is not `shown`, and gives the one that is.
    pub async fn tab_other_than(&self, shown: Option<&Arc<Tab>>) -> Option<Arc<Tab>> {
        let mut links = self.link.subscribe();
        loop {
            let tabs = links.borrow_and_update().as_ref().map(|link| link.tabs.subscribe());
            let current = self.shown_tab();
            if current.as_ref().map(Arc::as_ptr) != shown.map(Arc::as_ptr) {
                return current;
            }
            tokio::select! {
                _ = links.changed() => {}
                Some(()) = async { tabs?.changed().await.ok() } => {}
                () = self.stop.cancelled(), if current.is_some() => {}
            }
        }
    }

    /// The tabs, and how the current one stands.
    pub async fn overview(&self) -> Value {
        let read = self.for_person(None, async |_| {
            let tabs = async { self.live_link()?.list().await.ok() };
            let standing = async { Some(self.shown_tab()?.standing().await) };
            let (tabs, current) = tokio::join!(tabs, standing);
            let is_lost = self.link.borrow().as_ref().is_some_and(|link| link.connection.failure().is_some());
            Ok(json!({ "tabs": tabs.unwrap_or_default(), "current": current, "isLost": is_lost }))
        });
        read.await.unwrap_or_else(|_| json!({ "tabs": [], "current": null }))
    }

    pub async fn sight(&self, with_refs: bool) -> Option<Value> {
        let tab = self.shown_tab()?;
        let read = self.for_person(None, async |op| Ok(json!(tab.sight(op, with_refs).await)));
        read.await.ok().filter(Value::is_object)
    }

    pub fn saved_downloads(&self) -> broadcast::Receiver<PathBuf> {
        self.around.saved.subscribe()
    }

    /// Whether the tab has changes that closing it would lose.
    pub async fn objects_to_closing(&self, id: &str) -> bool {
        let Some(tab) = self.tab_now(Some(id)) else { return false };
        tab.objects_to_leaving().await
    }

    pub fn take_over(&self, taken: bool) {
        if *self.paused.borrow() != taken {
            self.set_paused(taken);
            let deed = Deed { action: if taken { "takeOver" } else { "handBack" }, ..Deed::default() };
            self.record(PANEL, deed, Instant::now(), &Ok(()));
        }
    }

    pub async fn by_hand(&self, hands: &mut Hands, gesture: Gesture) -> Result<Option<Echo>> {
        let Some((link, tab)) = self.live_link().zip(self.shown_tab()) else { return Err(crate::cdp::tab_closed()) };
        let (since, (windows_before, _)) = (Instant::now(), tab.windows_asked_for());
        if !matches!(gesture, Gesture::Move { .. } | Gesture::Wheel { .. }) {
            self.note_persons_move();
        }
        let mut echo = None;
        let passed = async |op: &Op| {
            echo = self.in_persons_turn(op, &tab, &gesture).await?;
            Ok(Value::Null)
        };
        let outcome = self.for_person(hands.note(&gesture), passed).await;
        let (windows, address) = tab.windows_asked_for();
        if windows > windows_before {
            link.adopt_window(&tab, &address, since).await;
        }
        outcome.map(|_| echo)
    }

    /// The person has turned from the panel, perhaps to the browser's own window.
    pub fn restore_window(&self) {
        self.shown_tab().inspect(|tab| tab.hand_over(*self.paused.borrow()));
    }

    /// Until the person takes over, their input fits between the agent's actions.
    async fn in_persons_turn(&self, op: &Op, tab: &Tab, gesture: &Gesture) -> Result<Option<Echo>> {
        self.around.fence.check_address(&tab.url())?;
        let is_remote = matches!(&self.settings.endpoint, Endpoint::Attach { url, .. } if !is_on_this_machine(url));
        if is_remote && matches!(gesture, Gesture::Files { paths, .. } if !paths.is_empty()) {
            let message = "A browser on another machine cannot be given files.";
            return Err(Error::new(Code::Unsupported, message, "Use a browser on the panel's machine."));
        }
        let taken_over = *self.paused.borrow();
        let _turn = match gesture {
            _ if taken_over => None,
            // No button may be left down, and a load that hangs holds the turn.
            Gesture::Release { .. } | Gesture::Stop => None,
            Gesture::Move { .. } if tab.turn.try_lock().is_err() => return Ok(None),
            _ => Some(timeout(LONGEST_WAIT_FOR_TURN, tab.turn.lock()).await.map_err(|_| {
                Error::new(Code::Timeout, "An action is under way in this tab.", "Take over, or wait for it to end.")
            })?),
        };
        tab.pass_on(op, gesture).await
    }
}
