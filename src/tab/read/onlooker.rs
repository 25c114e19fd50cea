//! What a person who looks on is shown of a tab. Nothing here changes what the agent is told next.

use super::target::Target;
use crate::cdp::commands::GetHistory;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::{Dialog, PageState};
use crate::tab::world::shapes::{Outline, Point};
use crate::tab::world::{Attempt, Handle, World, calls};
use futures_util::future::join_all;
use serde::Serialize;
use std::time::Duration;
use tokio::time::Instant;

const LONGEST_ALERT: usize = 2000;
const HISTORY_PATIENCE: Duration = Duration::from_secs(1);
/// How long after a gesture a chooser or a sign-in is taken to come from it, and how long an alert is news.
const RECENT: Duration = Duration::from_secs(5);

/// What the browser knows without asking the page.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    can_go_back: bool,
    can_go_forward: bool,
    loading: bool,
    dialog: Option<Dialog>,
    alert: Option<Alert>,
    chooser: Option<Choosing>,
    /// Why the page is not shown.
    withheld: Option<String>,
}

/// It has been accepted already. `at` tells two that say the same apart, as it does two choosers.
#[derive(Serialize)]
struct Alert {
    at: f64,
    message: String,
}

#[derive(Serialize)]
struct Choosing {
    at: f64,
    multiple: bool,
}

#[derive(Serialize)]
pub struct Sight {
    /// In CSS pixels, as input and outlines count. Unknown behind a dialog.
    viewport: Option<Point>,
    page: Option<PageState>,
    outlines: Vec<Outline>,
}

impl Tab {
    /// Whether a person at the panel has caused what happened `at`.
    pub(in crate::tab) fn follows_gesture(&self, at: Instant) -> bool {
        self.state.borrow().by_hand_at.is_some_and(|gesture| gesture <= at && at - gesture < RECENT)
    }

    pub async fn standing(&self) -> Standing {
        let history = tokio::time::timeout(HISTORY_PATIENCE, self.session.send(GetHistory {})).await;
        let (at, length) = history.ok().and_then(Result::ok).map_or((0, 0), |it| (it.current_index, it.entries.len()));
        let crashed = self.state.borrow().crashed.then(|| "The tab has crashed. Reload it.".to_owned());
        let loading = self.state.borrow().main_navigation().is_some();
        let (alert, chooser) = (self.state.borrow().alert.clone(), self.state.borrow().chooser.clone());
        let age = |at: Instant| (at - self.attached_at).as_secs_f64();
        let alert = alert.filter(|(at, _)| at.elapsed() < RECENT);
        let chooser = chooser.filter(|chooser| self.follows_gesture(chooser.at));
        Standing {
            alert: alert
                .map(|(at, said)| Alert { at: age(at), message: self.around.redactor.clip(&said, LONGEST_ALERT) }),
            chooser: chooser.map(|chooser| Choosing { at: age(chooser.at), multiple: chooser.multiple }),
            can_go_back: at > 0,
            can_go_forward: at + 1 < length as i64,
            loading,
            dialog: self.dialog_page().dialog,
            withheld: self.around.fence.check_address(&self.url()).err().map(|error| error.message).or(crashed),
        }
    }

    /// `None` while the page cannot be asked. It is not listed while an action is at work on it.
    pub async fn sight(&self, op: &Op, with_refs: bool) -> Option<Sight> {
        self.around.fence.check_address(&self.url()).ok()?;
        if self.state.borrow().dialog.is_some() {
            return Some(Sight { viewport: None, page: Some(self.dialog_page()), outlines: Vec::new() });
        }
        let main = self.main_world(op).await.ok()?;
        let viewport = Some(self.ask(op, &main, calls::ViewportSize {}).await.ok()?);
        if !with_refs || self.turn.try_lock().is_err() {
            return Some(Sight { viewport, page: None, outlines: Vec::new() });
        }
        let mut request = self.view_request(None);
        request.peek = true;
        let page = self.look(op, &main, &request, None).await.ok()?;
        let handle = |reference: &str| match Target::parse_ref(reference)? {
            Target::Ref(number) => self.handle_for(number).ok(),
            _ => None,
        };
        let handles: Vec<Handle> = page.elements.iter().filter_map(|element| handle(&element.r#ref)).collect();
        let worlds = self.worlds();
        let outlines = join_all(worlds.iter().map(|world| self.outlines(op, world, &handles))).await;
        Some(Sight { viewport, page: Some(page), outlines: outlines.into_iter().flatten().flatten().collect() })
    }

    async fn outlines(&self, op: &Op, world: &World, handles: &[Handle]) -> Attempt<Vec<Outline>> {
        let own = handles.iter().filter(|handle| handle.world.frame == world.frame);
        let own: Vec<_> = own.map(|handle| handle.listed()).collect();
        if own.is_empty() {
            return Ok(Vec::new());
        }
        let outlines: Vec<Outline> = self.ask(op, world, calls::OutlinesOf { listed: own }).await?;
        // Two points give a frame's offset and its scale.
        let origin = self.in_tab(op, world, Point { x: 0.0, y: 0.0 }).await?;
        let unit = self.in_tab(op, world, Point { x: 1.0, y: 1.0 }).await?;
        let place =
            |Point { x, y }| Point { x: origin.x + x * (unit.x - origin.x), y: origin.y + y * (unit.y - origin.y) };
        Ok(outlines.into_iter().map(|it| Outline { from: place(it.from), to: place(it.to), ..it }).collect())
    }
}
