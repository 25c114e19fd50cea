//! Scrolling the page or a pane.

use super::input;
use crate::cdp::commands::MouseEvent;
use crate::error::{Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::read::Target;
use crate::tab::settle::Deed;
use crate::tab::world::calls;
use crate::tab::world::shapes::{Direction, Scrolled};
use serde::Deserialize;

const WHEEL_STEP: f64 = 600.0;
const WHEEL_TO_END: f64 = 1_000_000.0;

/// What to scroll, and which way.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct ScrollOptions {
    /// By most of a screen, or to the top or bottom. Without it, `target` is brought into view.
    pub direction: Option<Direction>,
    /// A pane, or any element in it. By default, the page or its main pane.
    pub target: Option<Target>,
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
        let action = self.begin_action(Some(&world));
        let scrolled = self.ask(op, &world, calls::Scroll { id, direction }).await;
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
            (Scrolled { moved: false, .. }, _) => self.around.notices.announce(Notice::ScrolledToEnd),
            _ => op.commit(),
        }
        action.page(op, Deed::Scroll).await
    }
}
