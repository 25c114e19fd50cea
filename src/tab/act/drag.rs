//! Dragging, with pointer events or as HTML drag and drop: the page decides which.

use super::input;
use super::input::Button;
use crate::cdp::Session;
use crate::cdp::commands::{DragEvent, InterceptDrags};
use crate::error::Result;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::PageState;
use crate::tab::read::Target;
use crate::tab::settle::Deed;
use crate::tab::world::shapes::{Point, Purpose};
use crate::tab::world::{Handle, Refusal, calls};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::runtime;
use tokio::time::{sleep, timeout};

/// Past the distance at which browsers and libraries take a press for a drag.
const NUDGE: f64 = 12.0;
const STEPS: u32 = 4;

/// Some lists pick an item up only after the button has been held, for at most this long.
const LONGEST_HOLD: Duration = Duration::from_millis(1100);

/// Some lists look at where the pointer is only a few times a second.
const REST_AT_GOAL: Duration = Duration::from_millis(120);

pub(super) fn drag_event(kind: &'static str, Point { x, y }: Point, data: Value) -> DragEvent {
    DragEvent { r#type: kind, x, y, data }
}

/// Ends a drag however the call ends. The browser keeps the mouse from a page until it is told.
pub(super) struct Dragging {
    session: Session,
    /// Where the button is down.
    held_at: Option<Point>,
    finished: bool,
}

impl Dragging {
    pub fn begin(session: &Session, held_at: Option<Point>) -> Self {
        session.notify(InterceptDrags { enabled: true });
        Self { session: session.clone(), held_at, finished: false }
    }

    pub fn finish(&mut self) {
        self.finished = true;
    }
}

fn cancel(session: &Session) {
    let nothing = json!({ "items": [], "dragOperationsMask": 0 });
    session.notify(drag_event("dragCancel", Point { x: 0.0, y: 0.0 }, nothing));
}

impl Drop for Dragging {
    fn drop(&mut self) {
        let session = self.session.clone();
        if !self.finished {
            cancel(&session);
        }
        let (false, Some(point), Ok(runtime)) = (self.finished, self.held_at, runtime::Handle::try_current()) else {
            return session.notify(InterceptDrags { enabled: false });
        };
        let released = session.send(input::with_button("mouseReleased", point, Button::Left, 1));
        // A busy page may yet begin the drag, until it has got to the release.
        runtime.spawn(async move {
            let _ = released.await;
            cancel(&session);
            session.notify(InterceptDrags { enabled: false });
        });
    }
}

impl Tab {
    pub async fn drag(&self, op: &Op, from: &Target, to: &Target) -> Result<PageState> {
        let (source, goal) = (self.find(op, from).await?, self.find(op, to).await?);
        let mut action = self.begin_action(None);
        // Nothing is picked up unless there is somewhere to put it.
        self.point_on(op, &goal).await?;
        let start = self.point_on(op, &source).await?;
        self.call_committing(op, &source, calls::WatchForDrag {}).await?;
        self.state.send_modify(|state| state.drag = None);

        let session = &self.session;
        let mut dragging = Dragging::begin(session, Some(start));
        let press = input::with_button("mousePressed", start, Button::Left, 1);
        self.deliver(op, vec![session.send(input::moved(start)), session.send(press)]).await?;
        // Holds for as long as a timer that the press started runs.
        if let Ok(held) = timeout(LONGEST_HOLD, action.page_unless_missed(op, Deed::Input)).await {
            held?;
        }
        let move_to =
            |point| self.deliver(op, vec![session.send(input::with_button("mouseMoved", point, Button::Left, 0))]);
        for distance in [NUDGE / 2.0, NUDGE] {
            if self.state.borrow().drag.is_none() {
                move_to(Point { x: start.x + distance, y: start.y + distance / 2.0 }).await?;
            }
        }

        let is_native = matches!(self.ask(op, &source.world, calls::NativeDragBegan {}).await, Ok(true));
        // Once something is held, its ghost may cover the goal.
        let end = self.aim(op, &goal, Purpose::Drop).await?.map_or(start, |spot| spot.in_tab);
        if is_native {
            let intercepted = self.promptly(op, async { Ok(self.until(|state| state.drag.clone()).await) }).await;
            let data = intercepted.map_err(|fault| self.explain(fault, &source.reference))?;
            for kind in ["dragEnter", "dragOver", "dragOver", "drop"] {
                self.deliver(op, vec![session.send(drag_event(kind, end, data.clone()))]).await?;
            }
        } else {
            for part in (1..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)) {
                let point = Point { x: start.x + (end.x - start.x) * part, y: start.y + (end.y - start.y) * part };
                dragging.held_at = Some(point);
                move_to(point).await?;
            }
            sleep(REST_AT_GOAL).await;
            move_to(end).await?;
        }
        dragging.finish();
        self.deliver(op, vec![session.send(input::with_button("mouseReleased", end, Button::Left, 1))]).await?;
        drop(dragging);
        action.page(op, Deed::Input).await
    }

    async fn point_on(&self, op: &Op, handle: &Handle) -> Result<Point> {
        let spot = self.aim(op, handle, Purpose::Grab).await?;
        spot.map(|spot| spot.in_tab).ok_or_else(|| self.explain(Refusal::hidden().into(), &handle.reference))
    }
}
