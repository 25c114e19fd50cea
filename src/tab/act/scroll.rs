//! Scrolling the page or a pane.

use super::input;
use crate::error::{Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::read::{Sought, Target};
use crate::tab::settle::{Action, Deed};
use crate::tab::world::shapes::{Direction, Scrolled, Wheel};
use crate::tab::world::{World, calls};
use serde::Deserialize;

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
        let Some(target) = target else {
            direction.ok_or_else(|| Error::invalid("scroll needs a direction or a target.", "Give one."))?;
            let world = self.require_page(op).await?;
            let action = self.begin_action(Some(&world));
            let scrolled = self.ask(op, &world, calls::Scroll { id: None, direction }).await;
            let scrolled = scrolled.map_err(|fault| self.explain(fault, "The page"))?;
            return self.finish_scrolling(op, action, &world, scrolled).await;
        };
        self.on_target(op, &target, Sought::Any, |handle| async move {
            let action = self.begin_action(Some(&handle.world));
            let scroll = || self.ask(op, &handle.world, calls::Scroll { id: Some(handle.id), direction });
            let scrolled = self.retrying(op, &handle, scroll).await?;
            self.finish_scrolling(op, action, &handle.world, scrolled).await
        })
        .await
    }

    async fn finish_scrolling(
        &self,
        op: &Op,
        action: Action<'_>,
        world: &World,
        scrolled: Scrolled,
    ) -> Result<PageState> {
        if let Some(Wheel { at, by }) = scrolled.wheel {
            let at = self.in_tab(op, world, at).await.map_err(|fault| self.explain(fault, "The page"))?;
            self.deliver(op, vec![self.session.send(input::wheel(at, by))]).await?;
        } else if scrolled.moved {
            op.commit();
        }
        let page = action.page(op, Deed::Scroll).await?;
        let moved = match scrolled.wheel {
            Some(_) => self.ask(op, world, calls::WheelMoved {}).await.unwrap_or(true),
            None => scrolled.moved,
        };
        if !moved {
            self.around.notices.announce(Notice::ScrolledToEnd);
        }
        Ok(page)
    }
}
