//! Choosing options, and ticking boxes.

use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::PageState;
use crate::tab::read::Sought;
use crate::tab::read::Target;
use crate::tab::settle::Deed;
use crate::tab::world::{Handle, calls};

impl Tab {
    pub async fn select(&self, op: &Op, target: &Target, wanted: Vec<String>) -> Result<PageState> {
        let wanted = &wanted;
        self.on_target(op, target, Sought::Field, |handle| async move {
            let action = self.begin_action(Some(&handle.world));
            let choice = calls::PrepareChoice { id: handle.id, wanted: wanted.clone(), max: self.name_length() };
            if self.retrying(op, &handle, || self.ask(op, &handle.world, choice.clone())).await? {
                self.call_committing(op, &handle, calls::FillDirectly {}).await?;
                return action.page(op, Deed::Fill { field: handle.reference.clone(), may_retype: false }).await;
            }
            drop(action);
            self.select_by_clicking(op, &handle, wanted).await
        })
        .await
    }

    pub async fn check(&self, op: &Op, target: &Target, on: bool) -> Result<PageState> {
        self.on_target(op, target, Sought::Field, |handle| async move { self.check_handle(op, &handle, on).await })
            .await
    }

    async fn check_handle(&self, op: &Op, handle: &Handle, on: bool) -> Result<PageState> {
        let to_click = || self.ask(op, &handle.world, calls::ToggleToClick { id: handle.id, on });
        let Some(mut toggle) = self.retrying(op, handle, to_click).await? else {
            return self.snapshot(op, Default::default()).await;
        };
        // A box with three states may pass through the other one.
        let mut is_second_click = false;
        loop {
            let page = self.click_handle(op, &self.handle_in(&handle.world, toggle.id)).await?;
            // A box that has gone, or whose page has, cannot be asked.
            let (true, Ok(Some(now))) = (page.pending.is_empty(), to_click().await) else { return Ok(page) };
            if now.state == toggle.state || is_second_click {
                let message = format!("{} was clicked, but the page kept it {}.", handle.reference, now.state.word());
                let hint = "Take a snapshot to see what the page wants first.";
                return Err(Error::new(Code::InvalidValue, message + &self.said_by(&page), hint));
            }
            (toggle, is_second_click) = (now, true);
        }
    }
}
