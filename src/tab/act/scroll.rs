//! Scrolling the page or a pane.

use super::input::{self, Point};
use crate::cdp::commands::MouseEvent;
use crate::error::{Error, Result};
use crate::op::Op;
use crate::tab::{PageState, Tab, Target};
use serde::{Deserialize, Serialize};

const WHEEL_STEP: f64 = 600.0;
const WHEEL_TO_END: f64 = 1_000_000.0;

/// What to scroll, and which way.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct ScrollOptions {
    /// By most of a screen, or to the top or bottom. Without it, `target` is brought into view.
    pub direction: Option<Direction>,
    /// A pane, or any element in it. By default, the page or its main pane.
    pub target: Option<Target>,
}

/// A way to scroll.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ScrollDirection"))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

#[derive(Deserialize)]
struct Scrolled {
    moved: bool,
    wheel: Option<Point>,
}

impl Tab {
    pub async fn scroll(&self, op: &Op, ScrollOptions { direction, target }: ScrollOptions) -> Result<PageState> {
        let (world, id, subject) = match &target {
            Some(target) => {
                self.find(op, target).await.map(|handle| (handle.world, Some(handle.id), handle.reference))?
            }
            None if direction.is_none() => {
                return Err(Error::invalid("scroll needs a direction or a target.", "Give one."));
            }
            None => (self.require_page(op).await?, None, "The page".into()),
        };
        let mut action = self.begin_action(Some(&world));
        action.scrolled = true;
        let scrolled = self.ask::<Scrolled>(op, &world, "scroll", (id, direction)).await;
        match (scrolled.map_err(|fault| self.explain(fault, &subject))?, direction) {
            (Scrolled { wheel: Some(point), .. }, Some(direction)) => {
                let (x, y) = match direction {
                    Direction::Up => (0.0, -WHEEL_STEP),
                    Direction::Down => (0.0, WHEEL_STEP),
                    Direction::Left => (-WHEEL_STEP, 0.0),
                    Direction::Right => (WHEEL_STEP, 0.0),
                    Direction::Top => (0.0, -WHEEL_TO_END),
                    Direction::Bottom => (0.0, WHEEL_TO_END),
                };
                let point = self.in_tab(op, &world, point).await.map_err(|fault| self.explain(fault, &subject))?;
                let wheel =
                    MouseEvent { r#type: "mouseWheel", delta_x: Some(x), delta_y: Some(y), ..input::moved(point) };
                self.deliver(op, vec![self.session.send(wheel)]).await?;
            }
            (Scrolled { moved: false, .. }, _) => {
                self.around.announce("It does not scroll any further that way.".into())
            }
            _ => op.commit(),
        }
        action.page(op).await
    }

    /// A point of `world`, in the tab's viewport.
    pub(in crate::tab) async fn in_tab(
        &self,
        op: &Op,
        world: &crate::tab::world::World,
        mut point: Point,
    ) -> crate::tab::world::Attempt<Point> {
        let mut inner = world.clone();
        while let Some(outer) = self.parent_world(&inner) {
            self.promptly(op, async { Ok(self.inform(&outer).await) }).await?;
            point = self.ask(op, &outer, "outOfFrame", (&inner.frame, point)).await?;
            inner = outer;
        }
        Ok(point)
    }
}
