//! Clicking and hovering.

use super::input;
use super::input::Button;
use crate::cdp::Session;
use crate::error::{Code, Error, Result};
use crate::keys::Modifier;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::PageState;
use crate::tab::read::Target;
use crate::tab::retries::Retries;
use crate::tab::settle::Deed;
use crate::tab::world::calls::PageCall;
use crate::tab::world::shapes::{Aim, Point, Purpose};
use crate::tab::world::{Attempt, Fault, Handle, Refusal, World, calls};
use serde::Deserialize;

const DEEPEST_HOVER_MENU: usize = 5;

/// How to click.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct ClickOptions {
    /// The left one by default.
    pub button: Option<Button>,
    /// 2 for a double click, 3 for a triple one.
    pub count: Option<u8>,
    /// Keys held during the click, such as `ctrl` or `shift`.
    pub modifiers: Option<Vec<String>>,
}

/// Where to send the pointer.
pub struct Spot {
    /// Input for a cross-site frame goes straight to its process. The browser would route it by a
    /// picture of the page that is a frame behind any scrolling.
    pub session: Session,
    pub point: Point,
    /// The same place in the tab's viewport.
    pub in_tab: Point,
    pub scrolled: bool,
}

impl Spot {
    fn deed(&self) -> Deed {
        if self.scrolled { Deed::Scroll } else { Deed::Input }
    }
}

impl Tab {
    /// `None` if the page did the job without a pointer.
    pub(super) async fn aim(&self, op: &Op, handle: &Handle, purpose: Purpose) -> Result<Option<Spot>> {
        let attempt = async || -> Attempt<Option<Spot>> {
            for _ in 0..=DEEPEST_HOVER_MENU {
                let aim = self
                    .ask(op, &handle.world, calls::AimAt { id: handle.id, purpose, max: self.name_length() })
                    .await?;
                let Some(aim) = aim else { return Ok(None) };
                let spot = self.through_frames(op, &handle.world, &aim).await?;
                if !aim.hover_first {
                    return Ok(Some(spot));
                }
                self.promptly(op, async { Ok(spot.session.send(input::moved(spot.point)).await?) }).await?;
            }
            Err(Refusal::hidden().into())
        };
        self.retrying(op, handle, attempt).await
    }

    /// Checks that no frame around `world` is covered or out of view at that point.
    async fn through_frames(&self, op: &Op, world: &World, aim: &Aim) -> Attempt<Spot> {
        let mut spot =
            Spot { session: world.session.clone(), point: aim.point, in_tab: aim.point, scrolled: aim.scrolled };
        let (mut inner, mut same_process) = (world.clone(), true);
        while let Some(outer) = self.parent_world(&inner) {
            self.promptly(op, async { Ok(self.inform(&outer).await) }).await?;
            let through = calls::AimThroughFrame { frame: inner.frame, point: spot.in_tab, max: self.name_length() };
            let aim = self.ask(op, &outer, through).await?;
            same_process &= outer.session.id() == world.session.id();
            spot.point = if same_process { aim.point } else { spot.point };
            (spot.in_tab, spot.scrolled, inner) = (aim.point, spot.scrolled || aim.scrolled, outer);
        }
        if spot.scrolled && self.state.borrow().sessions.len() > 1 {
            self.ask(op, world, calls::AfterNextPaint {}).await?;
        }
        Ok(spot)
    }

    pub async fn click(&self, op: &Op, target: &Target, options: ClickOptions) -> Result<PageState> {
        if options.count.is_some_and(|count| !(1..=3).contains(&count)) {
            return Err(Error::invalid("A click's count is 1, 2 or 3.", "Click again for more."));
        }
        self.click_handle(op, &self.find(op, target).await?, options).await
    }

    pub(super) async fn click_handle(&self, op: &Op, handle: &Handle, options: ClickOptions) -> Result<PageState> {
        let modifiers =
            options.modifiers.iter().flatten().map(|name| Modifier::parse(name)).collect::<Result<Vec<_>>>()?;
        let (button, count) = (options.button.unwrap_or_default(), options.count.unwrap_or(1));
        let mut action = self.begin_action(Some(&handle.world));
        let mut retries = Retries::default();
        loop {
            let page = match self.aim(op, handle, Purpose::Click).await? {
                Some(spot) => {
                    let sent = input::click(&spot.session, spot.point, button, count, &modifiers);
                    if count == 1 && modifiers.is_empty() {
                        action.page_after(op, spot.deed(), sent).await?
                    } else {
                        self.deliver(op, sent).await?;
                        action.page_unless_missed(op, spot.deed()).await?
                    }
                }
                None => {
                    self.call_committing(op, handle, calls::ClickDirectly { id: handle.id }).await?;
                    action.page_unless_missed(op, Deed::Input).await?
                }
            };
            if let Some(page) = page {
                self.note_chooser_opener(handle, action.since);
                return Ok(page);
            }
            if !retries.again(op).await {
                let message =
                    format!("{} kept moving from under the pointer, so it was not clicked.", handle.reference);
                return Err(Error::new(Code::Covered, message, "Wait for the page to come to rest, then try again."));
            }
        }
    }

    /// A call that itself changes the page, which may answer with a dialog or by leaving.
    pub(super) async fn call_committing(
        &self,
        op: &Op,
        handle: &Handle,
        call: impl PageCall<Answer = ()>,
    ) -> Result<()> {
        op.commit();
        match self.ask(op, &handle.world, call).await {
            Ok(()) | Err(Fault::Dialog | Fault::Gone) => Ok(()),
            Err(fault) => Err(self.explain(fault, &handle.reference)),
        }
    }

    pub async fn hover(&self, op: &Op, target: &Target) -> Result<PageState> {
        let handle = self.find(op, target).await?;
        let action = self.begin_action(Some(&handle.world));
        let Some(spot) = self.aim(op, &handle, Purpose::Hover).await? else {
            return action.page(op, Deed::Input).await;
        };
        self.deliver(op, vec![spot.session.send(input::moved(spot.point))]).await?;
        action.page(op, spot.deed()).await
    }

    pub async fn click_at(&self, op: &Op, x: f64, y: f64) -> Result<PageState> {
        let (main, point) = (self.require_page(op).await?, Point { x, y });
        let action = self.begin_action(None);
        let checked = self.ask(op, &main, calls::CheckPoint { point }).await;
        checked.map_err(|fault| self.explain(fault, &format!("The point {x}, {y}")))?;
        self.deliver(op, input::click(&self.session, point, Button::Left, 1, &[])).await?;
        action.page(op, Deed::Input).await
    }
}
