//! Choosing from a list that the page draws itself, as a person would: open it, find the option, click it.

use crate::error::{Code, Error, Result};
use crate::keys::Combo;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::PageState;
use crate::tab::settle::Deed;
use crate::tab::world::shapes::{Closing, SearchField, Seeking};
use crate::tab::world::{Handle, calls};

impl Tab {
    pub(super) async fn select_by_clicking(&self, op: &Op, list: &Handle, wanted: &[String]) -> Result<PageState> {
        if wanted.is_empty() {
            return Err(Error::invalid("No option was given.", "Give the label of at least one."));
        }
        self.retrying(op, list, || self.ask(op, &list.world, calls::BeginSelecting { id: list.id })).await?;
        let mut last: Option<PageState> = None;
        for label in wanted {
            match self.click_option(op, list, label).await {
                Ok(page) => last = page.or(last),
                Err(mut error) => {
                    self.close_list(op, list, false).await;
                    if last.is_some() {
                        error.hint = "The options before that one were chosen. Give the rest again.".into();
                    }
                    return Err(error);
                }
            }
        }
        match (self.close_list(op, list, true).await, last) {
            (Some(closed), Some(chosen)) => Ok(PageState { messages: chosen.messages, ..closed }),
            (Some(page), None) | (None, Some(page)) => Ok(page),
            (None, None) => self.snapshot(op, Default::default()).await,
        }
    }

    /// `None` if it was chosen already.
    async fn click_option(&self, op: &Op, list: &Handle, label: &str) -> Result<Option<PageState>> {
        self.open_list(op, list).await?;
        let mut sought = self.seek(op, list, label, true).await?;
        if let Seeking::Search(SearchField { id, value }) = sought {
            let field = self.handle_in(&list.world, id);
            self.fill_handle(op, &field, label, false).await?;
            sought = match self.seek(op, list, label, false).await {
                Ok(found @ Seeking::Found(_)) => found,
                outcome => {
                    self.fill_handle(op, &field, &value, false).await?;
                    match outcome {
                        // Some lists search values that a person never sees.
                        Err(error) if error.code == Code::InvalidValue => {
                            self.open_list(op, list).await?;
                            self.seek(op, list, label, false).await?
                        }
                        other => other?,
                    }
                }
            };
        }
        match sought {
            Seeking::Found(id) => self.click_handle(op, &self.handle_in(&list.world, id)).await.map(Some),
            _ => Ok(None),
        }
    }

    async fn open_list(&self, op: &Op, list: &Handle) -> Result<()> {
        if self.retrying(op, list, || self.ask(op, &list.world, calls::PrepareToOpen {})).await? {
            self.click_handle(op, list).await?;
        }
        Ok(())
    }

    async fn seek(&self, op: &Op, list: &Handle, label: &str, may_search: bool) -> Result<Seeking> {
        list.world.notify(calls::BeginSeeking { label: label.to_owned() });
        let sweep = async || loop {
            match self.ask(op, &list.world, calls::SeekOption { may_search }).await? {
                Seeking::NotYet => {}
                sought => return Ok(sought),
            }
        };
        self.retrying(op, list, sweep).await
    }

    /// Gives the page, if it did anything. A list that will not close is no reason to fail.
    async fn close_list(&self, op: &Op, list: &Handle, succeeded: bool) -> Option<PageState> {
        let mut page = None;
        for tried in 0.. {
            let ways = self.ask(op, &list.world, calls::WaysToClose { succeeded }).await.unwrap_or_default();
            let closed = match ways.get(tried) {
                Some(Closing::Click) => self.click_handle(op, list).await,
                Some(Closing::Escape) => self.escape(op, list).await,
                Some(Closing::Outside) => self.click_outside(op, list).await,
                None => break,
            };
            page = closed.ok().or(page);
        }
        page
    }

    async fn click_outside(&self, op: &Op, list: &Handle) -> Result<PageState> {
        let action = self.begin_action(None);
        self.call_committing(op, list, calls::ClickOutside {}).await?;
        action.page(op, Deed::Input).await
    }

    async fn escape(&self, op: &Op, list: &Handle) -> Result<PageState> {
        let action = self.begin_action(None);
        // Input can overtake a call, and the probe must be listening first.
        self.ask(op, &list.world, calls::Ping {}).await.map_err(|fault| self.explain(fault, &list.reference))?;
        self.deliver(op, self.keystroke(&list.world.session, &Combo::parse("Escape")?)).await?;
        action.page(op, Deed::Input).await
    }
}
