//! Choosing options, and ticking boxes.

use super::ClickOptions;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::refs::Handle;
use crate::tab::{PageState, Tab, Target};

impl Tab {
    pub async fn select(&self, op: &Op, target: &Target, wanted: Vec<String>) -> Result<PageState> {
        let handle = self.find(op, target).await?;
        let action = self.begin_action(Some(&handle.world));
        let prepare = || self.ask::<bool>(op, &handle.world, "prepareChoice", (handle.id, &wanted, self.name_length()));
        if self.retrying(op, &handle, prepare).await? {
            self.call_committing(op, &handle, "fillDirectly", ()).await?;
            return action.page(op).await;
        }
        drop(action);
        self.select_by_clicking(op, &handle, wanted).await
    }

    /// For a list that the page draws itself.
    async fn select_by_clicking(&self, op: &Op, list: &Handle, wanted: Vec<String>) -> Result<PageState> {
        let mut page = Err(Error::invalid("No option was given.", "Give the label of at least one."));
        for name in wanted {
            if matches!(self.ask(op, &list.world, "isClosedList", (list.id,)).await, Ok(true)) {
                self.click_handle(op, list, ClickOptions::default()).await?;
            }
            let option = Target::Named { name, role: Some("option".into()) };
            page = Ok(self.click(op, &option, ClickOptions::default()).await?);
        }
        page
    }

    pub async fn check(&self, op: &Op, target: &Target, on: bool) -> Result<PageState> {
        let handle = self.find(op, target).await?;
        let is_as_wanted = || self.ask::<bool>(op, &handle.world, "isChecked", (handle.id, on));
        if self.retrying(op, &handle, is_as_wanted).await? {
            return self.snapshot(op, Default::default()).await;
        }
        let page = self.click_handle(op, &handle, ClickOptions::default()).await?;
        // A box that has gone, or whose page has, cannot be asked.
        if page.pending.is_empty() && matches!(is_as_wanted().await, Ok(false)) {
            let state = if on { "unchecked" } else { "checked" };
            let said: String =
                page.messages.iter().map(|text| format!(" The page says {}.", self.around.quote(text))).collect();
            let message = format!("{} was clicked, but the page kept it {state}.{said}", handle.reference);
            return Err(Error::new(Code::InvalidValue, message, "Take a snapshot to see what the page wants first."));
        }
        Ok(page)
    }
}
