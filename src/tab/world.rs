//! Calls into a document's isolated world, raced against everything that can stall them.

use super::Tab;
use super::frames::Document;
use super::state::State;
use crate::cdp::commands::{CallFunction, Evaluated, ReleaseObjectGroup, ResolveNode};
use crate::cdp::{Reply, Session, wire};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;

const CALL: &str = "function (name, args) { return call(name, ...args) }";
const CALL_WITH_NODE: &str = "function (name, args) { return call(name, this, ...args) }";
const HANDLES: &str = "intentic";

#[derive(Clone)]
pub struct World {
    pub frame: String,
    pub session: Session,
    pub document: Document,
}

/// Why a call into the page gave no answer.
pub enum Fault {
    /// The document has been replaced or removed.
    Gone,
    /// A dialog blocks the page.
    Dialog,
    Refused(Refusal),
    Failed(Error),
}

pub type Attempt<T> = std::result::Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[derive(Deserialize)]
pub struct Refusal {
    pub cause: Cause,
    pub detail: String,
    pub cover: Option<Box<Match>>,
    /// The document that `cover` is in.
    #[serde(skip)]
    pub document: String,
}

impl Refusal {
    pub fn hidden() -> Self {
        Self { cause: Cause::Hidden, detail: String::new(), cover: None, document: String::new() }
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Stale,
    Hidden,
    Covered,
    Disabled,
    Readonly,
    Unsuitable,
    Invalid,
}

#[derive(Deserialize)]
pub struct Match {
    pub id: u64,
    pub role: String,
    pub name: String,
    pub context: Option<String>,
    pub shown: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer<T> {
    Ok(T),
    Refused(Refusal),
}

impl World {
    fn send(&self, name: &str, args: impl Serialize, node: Option<String>) -> Reply<Evaluated> {
        // `()` is how a call without arguments is written.
        let args = Some(json!(args)).filter(Value::is_array).unwrap_or_else(|| json!([]));
        self.session.send(CallFunction {
            function_declaration: if node.is_some() { CALL_WITH_NODE } else { CALL },
            unique_context_id: node.is_none().then(|| self.document.id.clone()),
            object_id: node,
            arguments: vec![json!({ "value": name }), json!({ "value": args })],
            await_promise: true,
            object_group: Some(HANDLES),
        })
    }

    pub fn notify(&self, name: &str, args: impl Serialize) {
        drop(self.send(name, args, None));
    }

    /// Sent at once, like any command. `args` is a tuple.
    pub fn call<T: DeserializeOwned, A: Serialize>(
        &self,
        name: &str,
        args: A,
    ) -> impl Future<Output = Attempt<T>> + use<T, A> {
        let (reply, document) = (self.send(name, args, None), self.document.id.clone());
        async move { decode(reply.await, document) }
    }

    /// Passes a node that the browser has named as the call's first argument.
    pub async fn call_with_node(&self, backend_node_id: i64, name: &str, args: impl Serialize) -> Attempt<()> {
        let execution_context_id = self.document.context_id;
        let resolved = self.session.send(ResolveNode { backend_node_id, execution_context_id, object_group: HANDLES });
        let node = resolved.await.ok().and_then(|resolved| resolved.object.object_id).ok_or(Fault::Gone)?;
        decode(self.send(name, args, Some(node)).await, String::new())
    }

    /// For a call that answers with an element: the browser's handle to it.
    pub async fn element(&self, name: &str, args: impl Serialize) -> Attempt<String> {
        match self.send(name, args, None).await {
            Ok(Evaluated { result, exception_details: None }) if result.object_id.is_some() => {
                result.object_id.ok_or(Fault::Gone)
            }
            other => decode::<()>(other, self.document.id.clone()).and(Err(Fault::Gone)),
        }
    }

    pub fn release_handles(&self) {
        self.session.notify(ReleaseObjectGroup { object_group: HANDLES });
    }
}

fn decode<T: DeserializeOwned>(reply: Result<Evaluated>, document: String) -> Attempt<T> {
    let internal = |cause: String| {
        Error::new(
            Code::Internal,
            format!("Reading the page failed: {cause}"),
            "Try again, and report this if it repeats.",
        )
    };
    let evaluated = match reply {
        Err(error) if error.code == Code::Disconnected => return Err(error.into()),
        // Chromium has many wordings for "that context no longer exists".
        Err(_) => return Err(Fault::Gone),
        Ok(evaluated) => evaluated,
    };
    if let Some(exception) = evaluated.exception_details {
        return Err(internal(exception.thrown()).into());
    }
    match wire::parse(evaluated.result.value.as_str().unwrap_or_default()) {
        Ok(Answer::Ok(value)) => Ok(value),
        Ok(Answer::Refused(refusal)) => Err(Fault::Refused(Refusal { document, ..refusal })),
        Err(cause) => Err(internal(format!("{:?} in its answer", cause.classify())).into()),
    }
}

fn obstacle(state: &State) -> Option<Fault> {
    if let Some(reason) = &state.ended {
        return Some(reason.clone().into());
    }
    if state.crashed && state.main_navigation().is_none() {
        return Some(Error::new(Code::TabCrashed, "The tab has crashed.", "Call navigate or reload.").into());
    }
    state.dialog.is_some().then_some(Fault::Dialog)
}

impl Tab {
    fn world_in(&self, state: &State, frame: &str) -> Option<World> {
        // There is nothing to use in a frame that could not be loaded.
        state.frames.get(frame).filter(|frame| !frame.failed || frame.parent.is_none())?;
        let document = state.frames.document(frame)?.clone();
        Some(World { frame: frame.to_owned(), session: self.session.sibling(&document.session), document })
    }

    pub(super) fn world(&self, frame: &str) -> Option<World> {
        self.world_in(&self.state.borrow(), frame)
    }

    /// The main frame's first.
    pub(super) fn worlds(&self) -> Vec<World> {
        let state = self.state.borrow();
        let mut frames: Vec<_> = state.frames.all().collect();
        frames.sort_by_key(|(id, frame)| (frame.parent.is_some(), *id));
        frames.into_iter().filter_map(|(id, _)| self.world_in(&state, id)).take(super::snapshot::MOST_FRAMES).collect()
    }

    pub(super) fn parent_world(&self, world: &World) -> Option<World> {
        let state = self.state.borrow();
        self.world_in(&state, state.frames.get(&world.frame)?.parent.as_ref()?)
    }

    pub(super) fn is_main(&self, world: &World) -> bool {
        self.state.borrow().frames.main_id() == Some(&world.frame)
    }

    pub(super) async fn main_world(&self, op: &Op) -> Attempt<World> {
        self.promptly(op, async { Ok(self.until(|state| self.world_in(state, state.frames.main_id()?)).await) }).await
    }

    /// Waits for `test` to find something in the tab's state.
    pub(super) async fn until<T>(&self, mut test: impl FnMut(&State) -> Option<T>) -> T {
        let mut changes = self.state.subscribe();
        loop {
            if let Some(found) = test(&changes.borrow_and_update()) {
                return found;
            }
            // The sender is ours, so it outlives this borrow of the tab.
            let _ = changes.changed().await;
        }
    }

    /// Gives `work` up if the tab closes, crashes or opens a dialog.
    pub(super) async fn unless_blocked<T>(&self, work: impl Future<Output = Attempt<T>>) -> Attempt<T> {
        tokio::select! {
            biased;
            fault = self.until(obstacle) => Err(fault),
            outcome = work => outcome,
        }
    }

    /// Also gives it up if `world` is replaced.
    pub(super) async fn within<T>(&self, world: &World, work: impl Future<Output = Attempt<T>>) -> Attempt<T> {
        let gone = self.until(|state| (state.frames.document(&world.frame) != Some(&world.document)).then_some(()));
        self.unless_blocked(async {
            tokio::select! {
                biased;
                outcome = work => outcome,
                () = gone => Err(Fault::Gone),
            }
        })
        .await
    }

    /// For work that takes a healthy page no time.
    pub(super) async fn promptly<T>(&self, op: &Op, work: impl Future<Output = Attempt<T>>) -> Attempt<T> {
        op.waiting_for("the page to answer");
        match tokio::time::timeout(op.patience(), self.unless_blocked(work)).await {
            Ok(outcome) => outcome,
            Err(_) => Err(self.unresponsive(op.patience()).into()),
        }
    }

    /// A quick call.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        op: &Op,
        world: &World,
        name: &str,
        args: impl Serialize,
    ) -> Attempt<T> {
        // A call sent to a page behind a dialog would run when the dialog closes.
        if let Some(fault) = obstacle(&self.state.borrow()) {
            return Err(fault);
        }
        self.promptly(op, self.within(world, world.call(name, args))).await
    }

    /// A call whose time grows with the page. The page must still take it up promptly.
    pub(super) async fn read<T: DeserializeOwned>(
        &self,
        op: &Op,
        world: &World,
        name: &str,
        args: impl Serialize,
    ) -> Attempt<T> {
        let (taken_up, answer) = (world.call::<(), _>("ping", ()), world.call(name, args));
        self.promptly(op, self.within(world, taken_up)).await?;
        op.waiting_for("the page to be read");
        self.within(world, answer).await
    }

    pub(super) fn unresponsive(&self, waited: Duration) -> Error {
        let loading = self.state.borrow().main_navigation().map(|navigation| self.around.quote(&navigation.url));
        let (cause, hint) = match loading {
            Some(url) => (format!("it is still waiting for {url}"), "Wait and look again, or navigate elsewhere."),
            None => {
                ("a script is keeping it busy".into(), "Wait and look again, or reload or navigate to stop the script.")
            }
        };
        Error::new(
            Code::PageUnresponsive,
            format!("The page did not answer for {} ms: {cause}.", waited.as_millis()),
            hint,
        )
    }
}
