//! The browser changing hands: a person takes over, or the agent asks for one, and the agent's actions wait meanwhile.

use super::Browser;
use super::call::Call;
use super::link::Link;
use super::method::{Kind, Method};
use super::output::Output;
use crate::cdp::commands::GetVersion;
use crate::error::{Code, Error, Result};
use crate::tab::{PageState, Target};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

const TIME_TO_HELP: Duration = Duration::from_secs(10 * 60);
const LONGEST_REQUEST: usize = 1000;
const SHOW_REQUEST_EVERY: Duration = Duration::from_millis(200);
/// Longer than the panel's page takes to reload or reconnect.
const ABSENCE: Duration = Duration::from_secs(5);

/// What the agent wants of the person.
#[derive(Clone, Default, Serialize)]
pub struct Needs {
    request: Option<String>,
    /// The actions that wait for the hand-back.
    held: Vec<String>,
}

#[derive(Default)]
pub struct Panels {
    pub served: usize,
    /// Pages of theirs that are open.
    pub visits: usize,
    /// Whether the last Take over has not been followed by a Hand back.
    pub have_taken_over: bool,
}

/// What an action that was decided on before a take-over relies on.
#[derive(Clone, Default, PartialEq)]
struct Scene {
    moves: u64,
    tab: Option<(usize, String)>,
}

#[derive(Default)]
pub struct Handover {
    pub needs: watch::Sender<Needs>,
    pub panels: watch::Sender<Panels>,
    /// Counts the presses, keys and navigations of a person who has taken over.
    moves: watch::Sender<u64>,
    taken_at: Mutex<Scene>,
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

fn page_changed() -> Error {
    let message =
        "A person took over and used the browser, so the page may not be the one that this action was meant for.";
    Error::new(Code::StaleRef, message, "Look at the page as it is now, and decide again.")
}

fn nobody_to_ask() -> Error {
    let hint = "Open the control panel first (intentic-browser panel, mcp --panel, or startPanel), and give the person its \
                address. Or start the browser with a window.";
    Error::new(Code::Unsupported, "No person can be asked: this browser has neither a panel nor a window.", hint)
}

/// Whether the action means the same on whatever page it comes to run.
fn names_its_subject(method: &Method, args: &[Value]) -> bool {
    let by_ref = |given: &Value| matches!(Target::try_from(given.clone()), Ok(Target::Ref(_)));
    match method.params.first() {
        Some(&"url") => true,
        Some(&"target") => args.first().is_some_and(by_ref),
        _ => matches!(method.name, "selectTab" | "waitFor"),
    }
}

impl Browser {
    fn scene(&self) -> Scene {
        let tab = self.shown_tab().map(|tab| (Arc::as_ptr(&tab).addr(), tab.url()));
        Scene { moves: *self.handover.moves.borrow(), tab }
    }

    pub fn set_paused(&self, paused: bool) {
        if !self.paused.send_replace(paused) {
            *self.handover.taken_at.lock() = self.scene();
        }
        self.handover.panels.send_modify(|panels| panels.have_taken_over &= paused);
        if let Some(link) = &*self.link.borrow() {
            link.driven().iter().for_each(|tab| tab.hand_over(paused));
        }
    }

    pub(super) fn note_persons_move(&self) {
        if *self.paused.borrow() {
            self.handover.moves.send_modify(|moves| *moves += 1);
        }
    }

    pub(super) fn holds(&self, call: &Call) -> bool {
        !call.by_person && *self.paused.borrow()
    }

    pub(super) async fn unpaused(&self, call: &Call) {
        if self.holds(call) {
            call.op.waiting_for("the person who has taken over the browser to hand it back");
            let _ = self.paused.subscribe().wait_for(|paused| !paused).await;
        }
    }

    /// Runs a method once the agent has the browser. An action gives way to a person who takes over and does anything.
    pub(super) async fn in_agents_hands(
        &self,
        call: &Call,
        method: &'static Method,
        args: Vec<Value>,
        target: Option<&str>,
    ) -> Result<Output> {
        if call.by_person && method.kind == Kind::Action {
            self.note_persons_move();
        }
        if call.by_person || !matches!(method.kind, Kind::Action | Kind::Host) || method.name == "askPerson" {
            return (method.run)(self, call, args).await;
        }
        let held = || self.held(call, format!("{} {}", method.name, target.unwrap_or_default()));
        if self.holds(call) {
            held().await?;
            let relies_on_page = method.kind == Kind::Action && !names_its_subject(method, &args);
            if relies_on_page && self.scene() != *self.handover.taken_at.lock() {
                return Err(page_changed());
            }
        }
        let mut moves = self.handover.moves.subscribe();
        tokio::select! {
            biased;
            _ = moves.changed(), if method.kind == Kind::Action && method.name != "waitFor" => {}
            outcome = (method.run)(self, call, args) => return outcome,
        }
        held().await.and(Err(page_changed()))
    }

    /// Waits for the hand-back, on show in the panel.
    async fn held(&self, call: &Call, action: String) -> Result<()> {
        let (needs, action) = (&self.handover.needs, self.around.redactor.redact(action.trim()).into_owned());
        needs.send_modify(|needs| needs.held.push(action.clone()));
        let _shown = OnDrop(|| {
            needs.send_modify(|needs| {
                drop(needs.held.iter().position(|it| *it == action).map(|at| needs.held.remove(at)))
            });
        });
        tokio::select! {
            () = self.unpaused(call) => Ok(()),
            () = self.deserted() => Err(Error::new(
                Code::Timeout,
                "A person took over the browser, and closed the panel without handing it back.",
                "Ask them to open the panel again, and to press Hand back.",
            )),
        }
    }

    async fn deserted(&self) {
        let mut panels = self.handover.panels.subscribe();
        let is_empty = |panels: &Panels| panels.have_taken_over && panels.visits == 0;
        loop {
            let _ = panels.wait_for(is_empty).await;
            if timeout(ABSENCE, panels.wait_for(|it| !is_empty(it))).await.is_err() {
                return;
            }
        }
    }

    pub(super) async fn ask_person(&self, call: &Call, message: String) -> Result<PageState> {
        if message.trim().is_empty() || message.chars().count() > LONGEST_REQUEST {
            let problem = format!("askPerson needs a message of up to {LONGEST_REQUEST} characters.");
            return Err(Error::invalid(problem, "Say what the person is to do."));
        }
        let link = self.link(call, false).await?;
        let has_window = has_window(&link).await?;
        let mut panels = self.handover.panels.subscribe();
        if !has_window && panels.borrow().served == 0 {
            return Err(nobody_to_ask());
        }
        let (tab, message) = (self.tab(call).await?, self.around.redactor.redact(message.trim()).into_owned());
        let (was_paused, before) = (*self.paused.borrow(), self.scene());
        call.op.renew(TIME_TO_HELP);
        call.op.waiting_for("a person to do what was asked and hand the browser back");
        self.set_paused(true);
        self.handover.needs.send_modify(|needs| needs.request = Some(message.clone()));
        let asking = OnDrop(|| {
            self.handover.needs.send_modify(|needs| needs.request = None);
            // A person who has begun in the panel keeps the browser, even if the agent stops waiting.
            if !was_paused && self.scene().moves == before.moves {
                self.set_paused(false);
            }
        });
        if has_window {
            tab.come_forward();
        }
        let mut paused = self.paused.subscribe();
        tokio::select! {
            biased;
            _ = paused.wait_for(|paused| !paused) => {}
            _ = panels.wait_for(|panels| panels.served == 0), if !has_window => return Err(nobody_to_ask()),
            () = self.ask_in_window(&link, &message), if has_window => {}
        }
        self.set_paused(false);
        drop(asking);
        link.driven().iter().for_each(|tab| tab.withdraw_request());
        call.op.renew(Duration::ZERO);
        self.settle_after_action(call).await
    }

    /// Ends when Done is pressed in any of our tabs, or the browser is closed.
    async fn ask_in_window(&self, link: &Link, message: &str) {
        while link.connection.failure().is_none() {
            let tabs = link.driven();
            if futures_util::future::join_all(tabs.iter().map(|tab| tab.show_request(message))).await.contains(&true) {
                return;
            }
            sleep(SHOW_REQUEST_EVERY).await;
        }
    }
}

/// An application's tab may be hidden, and only the application can show it.
async fn has_window(link: &Link) -> Result<bool> {
    let launched = link.lease.lock().as_ref().map(|lease| !lease.headless);
    match launched {
        Some(has_window) => Ok(has_window),
        None if link.hosted => Ok(false),
        None => Ok(!link.connection.root().send(GetVersion {}).await?.user_agent.contains("Headless")),
    }
}
