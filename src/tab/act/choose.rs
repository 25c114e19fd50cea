//! Choosing options, and ticking boxes.

use super::click::ClickOptions;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::PageState;
use crate::tab::read::Target;
use crate::tab::settle::Deed;
use crate::tab::world::{Handle, calls};

impl Tab {
    pub async fn select(&self, op: &Op, target: &Target, wanted: Vec<String>) -> Result<PageState> {
        let handle = self.find(op, target).await?;
        let action = self.begin_action(Some(&handle.world));
        let prepare = || {
            self.ask(
                op,
                &handle.world,
                calls::PrepareChoice { id: handle.id, wanted: wanted.clone(), max: self.name_length() },
            )
        };
        if self.retrying(op, &handle, prepare).await? {
            self.call_committing(op, &handle, calls::FillDirectly {}).await?;
            return action.page(op, Deed::Input).await;
        }
        drop(action);
        self.select_by_clicking(op, &handle, wanted).await
    }

    /// For a list that the page draws itself.
    async fn select_by_clicking(&self, op: &Op, list: &Handle, wanted: Vec<String>) -> Result<PageState> {
        let mut page = Err(Error::invalid("No option was given.", "Give the label of at least one."));
        for name in wanted {
            if self.retrying(op, list, || self.ask(op, &list.world, calls::IsClosedList { id: list.id })).await? {
                self.click_handle(op, list, ClickOptions::default()).await?;
            }
            let inside = || {
                self.ask(op, &list.world, calls::OptionOf { id: list.id, label: name.clone(), max: self.name_length() })
            };
            let option = match self.retrying(op, list, inside).await? {
                Some(id) => self.handle_in(&list.world, id),
                None => self.find(op, &Target::Named { name, role: Some("option".into()) }).await?,
            };
            page = Ok(self.click_handle(op, &option, ClickOptions::default()).await?);
        }
        page
    }

    pub async fn check(&self, op: &Op, target: &Target, on: bool) -> Result<PageState> {
        let handle = self.find(op, target).await?;
        let to_click = || self.ask(op, &handle.world, calls::ToggleToClick { id: handle.id, on });
        let Some(toggle) = self.retrying(op, &handle, to_click).await? else {
            return self.snapshot(op, Default::default()).await;
        };
        let page = self.click_handle(op, &self.handle_in(&handle.world, toggle), ClickOptions::default()).await?;
        // A box that has gone, or whose page has, cannot be asked.
        if page.pending.is_empty() && matches!(to_click().await, Ok(Some(_))) {
            let state = if on { "unchecked" } else { "checked" };
            let said: String = page
                .messages
                .iter()
                .map(|text| format!(" The page says {}.", self.around.redactor.quote(text)))
                .collect();
            let message = format!("{} was clicked, but the page kept it {state}.{said}", handle.reference);
            return Err(Error::new(Code::InvalidValue, message, "Take a snapshot to see what the page wants first."));
        }
        Ok(page)
    }
}
