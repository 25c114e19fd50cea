//! Dragging, with pointer events or as HTML drag and drop: the page decides which.

use super::input;
use super::input::Button;
use crate::cdp::Session;
use crate::cdp::commands::{CancelDragging, DragEvent, InterceptDrags};
use crate::error::Result;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::PageState;
use crate::tab::read::Target;
use crate::tab::settle::Deed;
use crate::tab::world::shapes::{Point, Purpose};
use crate::tab::world::{Handle, Refusal, calls};

/// Past the distance at which browsers and libraries take a press for a drag.
const NUDGE: f64 = 12.0;
const STEPS: u32 = 4;

/// Lets go of the button however the call ends.
struct Held<'a> {
    session: &'a Session,
    at: Option<Point>,
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if let Some(point) = self.at {
            self.session.notify(CancelDragging {});
            self.session.notify(input::with_button("mouseReleased", point, Button::Left, 1));
        }
        self.session.notify(InterceptDrags { enabled: false });
    }
}

impl Tab {
    pub async fn drag(&self, op: &Op, from: &Target, to: &Target) -> Result<PageState> {
        let (source, goal) = (self.find(op, from).await?, self.find(op, to).await?);
        let action = self.begin_action(None);
        // Nothing is picked up unless there is somewhere to put it.
        self.point_on(op, &goal).await?;
        let start = self.point_on(op, &source).await?;
        self.call_committing(op, &source, calls::WatchForDrag {}).await?;
        self.state.send_modify(|state| state.drag = None);

        let session = &self.session;
        session.notify(InterceptDrags { enabled: true });
        let mut held = Held { session, at: Some(start) };
        let press = input::with_button("mousePressed", start, Button::Left, 1);
        self.deliver(op, vec![session.send(input::moved(start)), session.send(press)]).await?;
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
                self.deliver(
                    op,
                    vec![session.send(DragEvent { r#type: kind, x: end.x, y: end.y, data: data.clone() })],
                )
                .await?;
            }
        } else {
            for part in (1..=STEPS).chain([STEPS]).map(|step| f64::from(step) / f64::from(STEPS)) {
                let point = Point { x: start.x + (end.x - start.x) * part, y: start.y + (end.y - start.y) * part };
                held.at = Some(point);
                move_to(point).await?;
            }
        }
        held.at = None;
        self.deliver(op, vec![session.send(input::with_button("mouseReleased", end, Button::Left, 1))]).await?;
        drop(held);
        action.page(op, Deed::Input).await
    }

    async fn point_on(&self, op: &Op, handle: &Handle) -> Result<Point> {
        let spot = self.aim(op, handle, Purpose::Grab).await?;
        spot.map(|spot| spot.in_tab).ok_or_else(|| self.explain(Refusal::hidden().into(), &handle.reference))
    }
}
