//! Finds a tab's worlds, and races each call into one against everything that can stall them.

use super::calls::PageCall;
use super::shapes::Point;
use super::{Attempt, Fault, World, calls};
use crate::error::{Code, Error};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::{LONGEST_NAME, MOST_FRAMES};
use crate::tab::state::State;
use std::time::Duration;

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

    pub(in crate::tab) fn world(&self, frame: &str) -> Option<World> {
        self.world_in(&self.state.borrow(), frame)
    }

    /// The main frame's first.
    pub(in crate::tab) fn worlds(&self) -> Vec<World> {
        let state = self.state.borrow();
        let mut frames: Vec<_> = state.frames.all().collect();
        frames.sort_by_key(|(id, frame)| (frame.parent.is_some(), *id));
        frames.into_iter().filter_map(|(id, _)| self.world_in(&state, id)).take(MOST_FRAMES).collect()
    }

    pub(in crate::tab) fn parent_world(&self, world: &World) -> Option<World> {
        let state = self.state.borrow();
        self.world_in(&state, state.frames.get(&world.frame)?.parent.as_ref()?)
    }

    pub(in crate::tab) fn is_main(&self, world: &World) -> bool {
        self.state.borrow().frames.main_id() == Some(&world.frame)
    }

    pub(in crate::tab) async fn main_world(&self, op: &Op) -> Attempt<World> {
        self.promptly(op, async { Ok(self.until(|state| self.world_in(state, state.frames.main_id()?)).await) }).await
    }

    /// Waits for `test` to find something in the tab's state.
    pub(in crate::tab) async fn until<T>(&self, mut test: impl FnMut(&State) -> Option<T>) -> T {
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
    pub(in crate::tab) async fn unless_blocked<T>(&self, work: impl Future<Output = Attempt<T>>) -> Attempt<T> {
        tokio::select! {
            biased;
            fault = self.until(obstacle) => Err(fault),
            outcome = work => outcome,
        }
    }

    /// Also gives it up if `world` is replaced.
    pub(in crate::tab) async fn within<T>(&self, world: &World, work: impl Future<Output = Attempt<T>>) -> Attempt<T> {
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
    pub(in crate::tab) async fn promptly<T>(&self, op: &Op, work: impl Future<Output = Attempt<T>>) -> Attempt<T> {
        op.waiting_for("the page to answer");
        match tokio::time::timeout(op.patience(), self.unless_blocked(work)).await {
            Ok(outcome) => outcome,
            Err(_) => Err(self.unresponsive(op.patience()).into()),
        }
    }

    /// How much of a name to fetch from the page.
    pub(in crate::tab) fn name_length(&self) -> usize {
        self.around.redactor.fetch_length(LONGEST_NAME)
    }

    /// A quick call.
    pub(in crate::tab) async fn ask<C: PageCall>(&self, op: &Op, world: &World, call: C) -> Attempt<C::Answer> {
        // A call sent to a page behind a dialog would run when the dialog closes.
        if let Some(fault) = obstacle(&self.state.borrow()) {
            return Err(fault);
        }
        self.promptly(op, self.within(world, world.call(call))).await
    }

    /// A call whose time grows with the page. The page must still take it up promptly.
    pub(in crate::tab) async fn read<C: PageCall>(&self, op: &Op, world: &World, call: C) -> Attempt<C::Answer> {
        let (taken_up, answer) = (world.call(calls::Ping {}), world.call(call));
        self.promptly(op, self.within(world, taken_up)).await?;
        op.waiting_for("the page to be read");
        self.within(world, answer).await
    }

    pub(in crate::tab) fn unresponsive(&self, waited: Duration) -> Error {
        let loading =
            self.state.borrow().main_navigation().map(|navigation| self.around.redactor.quote(&navigation.url));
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

    /// A point of `world`, in the tab's viewport.
    pub(in crate::tab) async fn in_tab(&self, op: &Op, world: &World, mut point: Point) -> Attempt<Point> {
        let mut inner = world.clone();
        while let Some(outer) = self.parent_world(&inner) {
            self.promptly(op, async { Ok(self.inform(&outer).await) }).await?;
            point = self.ask(op, &outer, calls::OutOfFrame { frame: inner.frame, point }).await?;
            inner = outer;
        }
        Ok(point)
    }
}
