//! Clicking and hovering.

use super::input;
use super::input::Button;
use crate::cdp::Session;
use crate::error::{Code, Error, Result};
use crate::keys::Modifier;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::read::Sought;
use crate::tab::read::Target;
use crate::tab::retries::Retries;
use crate::tab::settle::Deed;
use crate::tab::world::calls::PageCall;
use crate::tab::world::shapes::{Aim, Miss, Point, Purpose, Toggle};
use crate::tab::world::{Attempt, Fault, Handle, Refusal, World, calls};
use futures_util::future::join_all;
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
    passes_on: bool,
    toggle: Option<Toggle>,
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
        let mut spot = Spot {
            session: world.session.clone(),
            point: aim.point,
            in_tab: aim.point,
            scrolled: aim.scrolled,
            passes_on: aim.passes_on.is_some(),
            toggle: aim.toggle,
        };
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
        spot.point = self.on_screen(&spot.session, spot.point).await?;
        spot.in_tab = self.on_screen(&self.session, spot.in_tab).await?;
        Ok(spot)
    }

    pub async fn click(&self, op: &Op, target: &Target, options: ClickOptions) -> Result<PageState> {
        if options.count.is_some_and(|count| !(1..=3).contains(&count)) {
            return Err(Error::invalid("A click's count is 1, 2 or 3.", "Click again for more."));
        }
        let options = &options;
        self.on_target(op, target, Sought::Any, |handle| async move {
            let (page, toggle) = self.click_watching(op, &handle, options).await?;
            let is_plain = options.count.unwrap_or(1) == 1 && matches!(options.button, None | Some(Button::Left));
            if let Some(toggle) = toggle.filter(|_| is_plain) {
                self.tell_if_unchanged(op, &handle, toggle, &page).await;
            }
            Ok(page)
        })
        .await
    }

    async fn tell_if_unchanged(&self, op: &Op, clicked: &Handle, Toggle { id, state }: Toggle, page: &PageState) {
        let toggle = self.handle_in(&clicked.world, id).reference;
        let is_unchanged = match page.elements.iter().find(|element| element.r#ref == toggle) {
            _ if !page.pending.is_empty() => false,
            Some(listed) => listed.value.as_deref() == Some(state.word()),
            None => self.ask(op, &clicked.world, calls::StateOf { id }).await.is_ok_and(|now| now == Some(state)),
        };
        if is_unchanged {
            self.around.notices.announce(Notice::StateKept { toggle, state: state.word() });
        }
    }

    pub(super) async fn click_handle(&self, op: &Op, handle: &Handle) -> Result<PageState> {
        self.click_watching(op, handle, &ClickOptions::default()).await.map(|(page, _)| page)
    }

    /// Also gives the state that the element had, if it is a toggle.
    async fn click_watching(
        &self,
        op: &Op,
        handle: &Handle,
        options: &ClickOptions,
    ) -> Result<(PageState, Option<Toggle>)> {
        let modifiers = options.modifiers.iter().flatten().map(|name| Modifier::parse(name, self.on_mac()));
        let modifiers = modifiers.collect::<Result<Vec<_>>>()?;
        let (button, count) = (options.button.unwrap_or_default(), options.count.unwrap_or(1));
        let mut action = self.begin_action(Some(&handle.world));
        let (mut retries, mut is_first_try) = (Retries::default(), true);
        loop {
            // A frame, or a layer over ours, may come under the pointer as it arrives.
            let others: Vec<World> = self.worlds().into_iter().filter(|it| it.frame != handle.world.frame).collect();
            others.iter().for_each(|world| world.notify(calls::BarPresses { count }));
            let spot = self.aim(op, handle, Purpose::Click { count, is_first_try }).await?;
            let deed = spot.as_ref().map_or(Deed::Input, Spot::deed);
            let mut page = match &spot {
                Some(spot) => {
                    if spot.passes_on {
                        join_all(others.iter().map(|world| self.ask(op, world, calls::BarPresses { count: 0 }))).await;
                    }
                    let send = || input::click(&spot.session, spot.point, button, count, &modifiers);
                    if count == 1 && modifiers.is_empty() {
                        action.page_after(op, deed.clone(), send).await?
                    } else {
                        self.deliver(op, send()).await?;
                        action.page_unless_missed(op, deed.clone()).await?
                    }
                }
                None => {
                    self.call_committing(op, handle, calls::ClickDirectly { id: handle.id }).await?;
                    action.page_unless_missed(op, Deed::Input).await?
                }
            };
            if page.is_none()
                && let Some(notice) = self.partly_clicked(op, handle).await?
            {
                self.around.notices.announce(notice);
                page = action.page_unless_missed(op, deed).await?;
            }
            if let Some(page) = page {
                self.note_chooser_opener(handle, action.since);
                return Ok((page, spot.and_then(|spot| spot.toggle)));
            }
            if !retries.again(op).await {
                let message =
                    format!("{} kept moving from under the pointer, so it was not clicked.", handle.reference);
                return Err(Error::new(Code::Covered, message, "Wait for the page to come to rest, then try again."));
            }
            is_first_try = false;
        }
    }

    /// What the page got of a click that missed. With nothing, it can be tried again.
    async fn partly_clicked(&self, op: &Op, handle: &Handle) -> Result<Option<Notice>> {
        let miss = self.ask(op, &handle.world, calls::ExplainMiss { max: self.name_length() }).await;
        let element = handle.reference.clone();
        Ok(match miss.map_err(|fault| self.explain(fault, &element))? {
            Miss::Moved => None,
            Miss::CutShort => Some(Notice::ClicksCutShort { element }),
            Miss::Swallowed | Miss::PressedOnly => Some(Notice::PressedOnly { element }),
        })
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
        self.on_target(op, target, Sought::Any, |handle| async move {
            let action = self.begin_action(Some(&handle.world));
            let Some(spot) = self.aim(op, &handle, Purpose::Hover).await? else {
                return action.page(op, Deed::Input).await;
            };
            self.deliver(op, vec![spot.session.send(input::moved(spot.point))]).await?;
            action.page(op, spot.deed()).await
        })
        .await
    }

    pub async fn click_at(&self, op: &Op, x: f64, y: f64) -> Result<PageState> {
        let (main, point) = (self.require_page(op).await?, Point { x, y });
        let action = self.begin_action(None);
        let checked = self.ask(op, &main, calls::CheckPoint { point }).await;
        checked.map_err(|fault| self.explain(fault, &format!("The point {x}, {y}")))?;
        let point = self.on_screen(&self.session, point).await?;
        self.deliver(op, input::click(&self.session, point, Button::Left, 1, &[])).await?;
        action.page(op, Deed::Input).await
    }
}
