//! Waiting for the main frame to have a document that is there to stay.

use crate::tab::Tab;
use crate::tab::limits::SECOND;
use crate::tab::state::State;
use crate::tab::world::{Attempt, World};
use tokio::time::{Instant, timeout_at};

impl Tab {
    /// The main document, once no navigation is under way. `None` if that takes until `cap`.
    pub(in crate::tab) async fn arrival(&self, cap: Instant) -> Attempt<Option<World>> {
        // One that the page asked for, and that the browser has not begun within a second, was cancelled.
        let unstarted = |state: &State| state.main_navigation().filter(|it| it.loader.is_none()).map(|it| it.since);
        loop {
            let asked_at = unstarted(&self.state.borrow());
            let given_up = asked_at.is_some_and(|at| at.elapsed() >= SECOND);
            let limit = asked_at.filter(|_| !given_up).map_or(cap, |at| cap.min(at + SECOND));
            let changed = self.until(|state| {
                let main = state.frames.main_id().filter(|id| state.frames.document(id).is_some());
                if unstarted(state) != asked_at {
                    return Some(None);
                }
                main.filter(|_| given_up || state.main_navigation().is_none()).map(|id| Some(id.to_owned()))
            });
            let main = self.unless_blocked(async { Ok(timeout_at(limit, changed).await.ok().flatten()) }).await?;
            if let Some(world) = main.and_then(|id| self.world(&id)) {
                return Ok(Some(world));
            }
            if Instant::now() >= cap {
                return Ok(None);
            }
        }
    }
}
