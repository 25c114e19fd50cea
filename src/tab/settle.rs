//! Waits for the work that an action caused. The probe follows what scripts start; navigations,
//! frames and script loads are followed here. The probe's answers are hints, so all of it has a cap.

use super::Tab;
use super::inspect::FRAME_PATIENCE;
use super::page::PageState;
use super::snapshot::{LONGEST_NAME, View, ViewRequest};
use super::state::State;
use super::world::{Attempt, Fault, World};
use crate::error::{Code, Result};
use crate::op::Op;
use crate::policy::same_site;
use futures_util::FutureExt;
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout_at};
use url::Url;

/// A navigation that the page asked for and the browser has not begun by then was cancelled.
const NAVIGATION_START: Duration = Duration::from_millis(1000);
const FOREIGN_ON_LOAD: Duration = Duration::from_millis(600);
const FOREIGN_ON_ACTION: Duration = Duration::from_millis(2000);
const DOWNLOAD_START: Duration = Duration::from_millis(2000);
/// The browser announces a download just after it drops the navigation that led to it.
const DOWNLOAD_AFTER_NAVIGATION: Duration = Duration::from_millis(40);
const DOWNLOAD_END: Duration = Duration::from_millis(1000);
/// Kept from a short deadline, to read the page in.
const TIME_TO_LOOK: Duration = Duration::from_millis(250);
pub const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(5);
const MOST_ROUNDS_BETWEEN_FRAMES: u32 = 5;

/// One action, from its first input to the page that it leaves. Dropping it ends the probes' book-keeping.
pub struct Action<'a> {
    tab: &'a Tab,
    pub since: Instant,
    downloads_before: u64,
    /// The frame acted on, which is waited for in full whatever its site.
    pub frame: Option<String>,
    /// Whether scroll listeners and observers get a rendered frame first.
    pub scrolled: bool,
    /// Whether the caller asked for a new page, as opposed to acting on this one.
    pub navigates: bool,
    /// Whether to say so if a filled field kept something else.
    pub filled: Option<String>,
    /// Left open, the probes go on following this action for a later `settle`.
    pub left_open: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Report {
    pending: Vec<String>,
    worked: bool,
    has_content: bool,
    /// There is no probe to wait for the parser, because scripts are forbidden.
    parsing: bool,
    missed: bool,
    downloading: bool,
    kept: Option<Kept>,
    view: Option<View>,
}

#[derive(Deserialize)]
struct Kept {
    value: Option<String>,
}

impl Drop for Action<'_> {
    fn drop(&mut self) {
        if !self.left_open {
            self.tab.worlds().iter().for_each(|world| world.notify("end", ()));
        }
    }
}

impl Tab {
    /// An action whose work is already being followed, or is a new document's.
    pub(super) fn resume_action(&self) -> Action<'_> {
        let downloads_before = self.around.downloads.borrow().0;
        let (since, frame, filled) = (Instant::now(), None, None);
        Action {
            tab: self,
            since,
            downloads_before,
            frame,
            scrolled: false,
            navigates: false,
            filled,
            left_open: false,
        }
    }

    /// Starts following work in every frame but `acted_on`, which starts as it prepares the action.
    pub(super) fn begin_action(&self, acted_on: Option<&World>) -> Action<'_> {
        let mut action = self.resume_action();
        action.frame = acted_on.map(|world| world.frame.clone());
        self.worlds()
            .iter()
            .filter(|world| Some(&world.frame) != action.frame.as_ref())
            .for_each(|it| it.notify("begin", ()));
        action
    }

    /// Waits for whatever is still being followed, such as what an evaluated script started.
    pub async fn settle(&self, op: &Op) -> Result<PageState> {
        self.resume_action().page(op).await
    }

    /// A new window is blank until the first page that it was opened for, `url`, arrives.
    pub async fn settle_new_window(&self, op: &Op, url: &str) -> Result<PageState> {
        let mut action = self.resume_action();
        action.since = self.attached_at;
        let has_page = |state: &State| state.frames.main().is_some_and(|main| main.url.starts_with("http"));
        let arrived = self.until(|state| (has_page(state) || state.abandoned_at.is_some()).then_some(()));
        let arrived = timeout_at(self.cap(op), self.unless_blocked(arrived.map(Ok)));
        if url.starts_with("http") && arrived.await.is_err() {
            let pending = vec![format!("a navigation to {}", self.around.quote(url))];
            return Ok(PageState { url: "about:blank".into(), pending, ..PageState::default() });
        }
        action.page(op).await
    }

    pub(super) fn cap(&self, op: &Op) -> Instant {
        let now = Instant::now();
        let spare = TIME_TO_LOOK.min(op.deadline().saturating_duration_since(now) / 4);
        (now + self.around.settle_cap).min(op.deadline() - spare)
    }

    /// The main document, once no navigation is under way. `None` if that takes until `cap`.
    pub(super) async fn arrival(&self, cap: Instant) -> Attempt<Option<World>> {
        let unstarted = |state: &State| state.main_navigation().filter(|it| it.loader.is_none()).map(|it| it.since);
        loop {
            let asked_at = unstarted(&self.state.borrow());
            let given_up = asked_at.is_some_and(|at| at.elapsed() >= NAVIGATION_START);
            let limit = asked_at.filter(|_| !given_up).map_or(cap, |at| cap.min(at + NAVIGATION_START));
            let changed = self.until(|state| {
                let main = state.frames.main_id().filter(|id| state.frames.document(id).is_some());
                if unstarted(state) != asked_at {
                    return Some(None);
                }
                main.filter(|_| given_up || state.main_navigation().is_none()).map(|id| Some(id.to_owned()))
            });
            let main = self.unless_blocked(async { Ok(timeout_at(limit, changed).await.ok().flatten()) }).await?;
            if let Some(world) = main.and_then(|id| self.world(&id)) {
                return Ok(Some(world));
            }
            if Instant::now() >= cap {
                return Ok(None);
            }
        }
    }
}

impl Action<'_> {
    pub async fn page(mut self, op: &Op) -> Result<PageState> {
        loop {
            if let Some(page) = self.page_unless_missed(op).await? {
                return Ok(page);
            }
        }
    }

    /// `None` if the page says that the click did not happen.
    pub async fn page_unless_missed(&mut self, op: &Op) -> Result<Option<PageState>> {
        let tab = self.tab;
        let page = match self.wait(op).await {
            Err(Fault::Dialog) => {
                self.left_open = true;
                Some(tab.dialog_page())
            }
            other => other.map_err(|fault| tab.explain(fault, "The page"))?,
        };
        let failure = tab.state.borrow().failure.clone().filter(|(at, _)| *at >= self.since);
        match failure.map(|(_, failure)| tab.explain_load(failure)) {
            Some(error) if self.navigates || error.code == Code::PolicyBlocked => return Err(error),
            Some(error) => tab.around.announce(error.message),
            None => {}
        }
        Ok(page)
    }

    async fn wait(&mut self, op: &Op) -> Attempt<Option<PageState>> {
        let tab = self.tab;
        let cap = tab.cap(op);
        let (mut rounds, mut lingered_at, mut linger) = (0, self.since, Duration::ZERO);
        loop {
            op.waiting_for("the page to load");
            let Some(main) = tab.arrival(cap).await? else { return Ok(Some(tab.stalled_page())) };
            let request = tab.view_request(Some(!self.navigates && self.arrived(&tab.state.borrow()).is_some()));
            let moves = tab.state.borrow().moves;
            op.waiting_for("the page to finish");
            let mut reports = match self.round(op, &main, cap, std::mem::take(&mut linger), &request).await {
                Err(Fault::Gone) => {
                    sleep(BETWEEN_DOCUMENTS).await;
                    continue;
                }
                other => other?,
            };
            if reports.iter().any(|report| report.missed) {
                return Ok(None);
            }
            (self.scrolled, rounds) = (false, rounds + 1);

            let has_content = reports[0].has_content;
            let loads = self.loads(&tab.state.borrow(), cap, has_content);
            if Instant::now() < cap {
                if let Some(limit) = loads.iter().map(|(_, limit)| *limit).filter(|limit| *limit > Instant::now()).min()
                {
                    let fewer = tab.until(|state| {
                        (state.moves != moves || self.loads(state, cap, has_content) != loads).then_some(())
                    });
                    tab.unless_blocked(async { Ok(timeout_at(limit, fewer).await) }).await?.ok();
                    linger = self.linger(&mut lingered_at);
                    continue;
                }
                linger = self.linger(&mut lingered_at);
                if reports[0].parsing {
                    sleep(BETWEEN_DOCUMENTS).await;
                }
                // One frame's work can be a message that starts another's.
                let may_ripple =
                    reports.len() > 1 && rounds < MOST_ROUNDS_BETWEEN_FRAMES && reports.iter().any(|it| it.worked);
                let more_frames = tab.worlds().len() > reports.len();
                if !linger.is_zero() || may_ripple || more_frames || reports[0].parsing || self.is_leaving(&main) {
                    continue;
                }
            }

            let mut page = match tab.look(op, &main, &request, reports[0].view.take()).await {
                Err(Fault::Gone) => continue,
                other => other?,
            };
            let capped = loads.into_iter().filter(|(_, limit)| *limit >= cap).map(|(label, _)| label);
            self.conclude(&mut page, &mut reports, capped, cap).await;
            return Ok(Some(page));
        }
    }

    /// When the main frame got a new document, if this action brought it.
    fn arrived(&self, state: &State) -> Option<Instant> {
        state.frames.main()?.committed.filter(|at| *at >= self.since)
    }

    fn is_leaving(&self, main: &World) -> bool {
        let state = self.tab.state.borrow();
        let navigating =
            state.main_navigation().is_some_and(|it| it.loader.is_some() || it.since.elapsed() < NAVIGATION_START);
        navigating || state.frames.document(&main.frame) != Some(&main.document)
    }

    /// Asks every frame to answer when it is done. The main frame's report comes first, and where it
    /// is the only frame it brings the view along, which saves a round trip.
    async fn round(
        &self,
        op: &Op,
        main: &World,
        cap: Instant,
        linger: Duration,
        request: &ViewRequest,
    ) -> Attempt<Vec<Report>> {
        let tab = self.tab;
        let others: Vec<World> = tab.worlds().into_iter().filter(|world| world.frame != main.frame).collect();
        let ask = |world: &World, cap: Instant, look: Option<&ViewRequest>| {
            let question = json!({
                "capMs": cap.saturating_duration_since(Instant::now()).as_secs_f64() * 1000.0,
                "lingerMs": linger.as_millis() as u64,
                "frame": self.scrolled,
                "skipIfUnseen": self.navigates,
                "max": tab.around.fetch_length(LONGEST_NAME),
            });
            world.call::<Report, _>("settle", (question, look.cloned()))
        };
        let of_main = ask(main, cap, others.is_empty().then_some(request));
        let of_others = join_all(others.iter().map(|world| {
            let limit = self.limit_for_frame(world, cap);
            let report =
                timeout_at(limit.max(Instant::now()) + FRAME_PATIENCE / 3, tab.within(world, ask(world, limit, None)));
            async move {
                match report.await {
                    Ok(Ok(report)) if limit < cap && self.navigates => Report { pending: Vec::new(), ..report },
                    Ok(Ok(report)) => report,
                    Ok(Err(_)) => Report { worked: true, ..Report::default() },
                    Err(_) => Report::default(),
                }
            }
        }));
        // The browser holds calls back while it navigates.
        let leaving = tab.until(|state| state.main_navigation().and_then(|it| it.loader.as_ref()).map(drop));
        // Loading a huge document is one long task, so only the call's own deadline limits that.
        let hung_at =
            if self.navigates { op.deadline() + TIME_TO_LOOK } else { cap.max(Instant::now()) + op.patience() / 2 };
        let answers = async {
            let first = timeout_at(hung_at, tab.within(main, of_main))
                .await
                .map_err(|_| tab.unresponsive(self.since.elapsed()))??;
            Ok(std::iter::once(first).chain(of_others.await).collect())
        };
        tokio::select! {
            biased;
            reports = answers => reports,
            () = leaving => Err(Fault::Gone),
        }
    }

    fn limit_for_frame(&self, world: &World, cap: Instant) -> Instant {
        let state = self.tab.state.borrow();
        match state.frames.get(&world.frame) {
            Some(frame) if self.frame.as_ref() != Some(&world.frame) => self.limit_for(&state, &frame.url, cap, true),
            _ => cap,
        }
    }

    /// Other sites get a short budget, counted once for them all, when the page has content.
    fn limit_for(&self, state: &State, url: &str, cap: Instant, has_content: bool) -> Instant {
        let web = |url: &str| Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"));
        let own = [state.frames.main(), self.frame.as_ref().and_then(|id| state.frames.get(id))];
        let foreign = web(url).is_some_and(|url| {
            !own.iter().flatten().any(|frame| web(&frame.url).is_some_and(|own| same_site(&own, &url)))
        });
        match self.arrived(state) {
            _ if !foreign || !has_content => cap,
            Some(at) => cap.min(state.parsed_at.unwrap_or(at) + FOREIGN_ON_LOAD),
            None => cap.min(self.since + FOREIGN_ON_ACTION),
        }
    }

    /// The scripts and frames that have started loading since the action, each with its limit.
    fn loads(&self, state: &State, cap: Instant, has_content: bool) -> Vec<(String, Instant)> {
        let limit = |url: &str| self.limit_for(state, url, cap, has_content);
        let scripts =
            state.loads.values().filter(|load| load.since >= self.since).map(|load| (&load.url, limit(&load.url)));
        let frames = state.frames.all().filter(|(_, frame)| frame.parent.is_some()).filter_map(|(id, frame)| {
            if let Some(at) = frame
                .renewed
                .filter(|at| *at >= self.since && frame.navigation.is_none() && state.frames.document(id).is_none())
            {
                return Some((&frame.url, cap.min(at + FRAME_PATIENCE)));
            }
            let navigation = frame.navigation.as_ref().filter(|it| it.since >= self.since)?;
            let limit = if self.frame.as_ref() == Some(id) { cap } else { limit(&navigation.url) };
            Some((
                &navigation.url,
                if navigation.loader.is_some() { limit } else { limit.min(navigation.since + NAVIGATION_START) },
            ))
        });
        let label = |url: &str| format!("loading {}", url.split(['?', '#']).next().unwrap_or(url));
        let mut loads: Vec<_> = scripts.chain(frames).map(|(url, limit)| (label(url), limit)).collect();
        loads.sort();
        loads
    }

    /// A script is compiled off the main thread, so it runs a little after it has arrived. Those that
    /// arrived before the document was parsed have run.
    fn linger(&self, lingered_at: &mut Instant) -> Duration {
        let state = self.tab.state.borrow();
        let after = (*lingered_at).max(state.parsed_at.unwrap_or(*lingered_at));
        let Some((at, bytes)) = state.script_arrived.filter(|(at, _)| *at > after) else { return Duration::ZERO };
        *lingered_at = at;
        Duration::from_millis((25.0 + bytes / 5000.0).min(400.0) as u64).saturating_sub(at.elapsed())
    }

    async fn conclude(
        &self,
        page: &mut PageState,
        reports: &mut [Report],
        loads: impl Iterator<Item = String>,
        cap: Instant,
    ) {
        let around = &self.tab.around;
        let labels =
            reports.iter_mut().flat_map(|report| std::mem::take(&mut report.pending)).chain(loads).collect::<Vec<_>>();
        for label in labels.iter().map(|label| around.redactor.clip(label, LONGEST_NAME)) {
            if page.pending.len() < 5 && !page.pending.contains(&label) {
                page.pending.push(label);
            }
        }
        if let Some((field, kept)) = self.filled.as_ref().zip(reports.iter().find_map(|report| report.kept.as_ref())) {
            let value = kept.value.as_ref().map_or("something else".into(), |value| around.quote(value));
            around.announce(format!("{field} now holds {value}, not the text that it was given."));
        }

        let abandoned = self.tab.state.borrow().abandoned_at.filter(|at| *at >= self.since);
        let begins_by = match abandoned {
            _ if reports.iter().any(|report| report.downloading) => Instant::now() + DOWNLOAD_START,
            Some(at) => at + DOWNLOAD_AFTER_NAVIGATION,
            None => self.since,
        };
        let mut downloads = around.downloads.subscribe();
        let has_begun = |(begun, _): &(u64, u64)| *begun > self.downloads_before;
        // Even a timer that is already due costs a millisecond.
        if begins_by > Instant::now() {
            let _ = timeout_at(begins_by.min(cap), downloads.wait_for(has_begun)).await;
        }
        if has_begun(&downloads.borrow()) {
            let over = downloads.wait_for(|(begun, over)| begun == over);
            if timeout_at(cap.min(Instant::now() + DOWNLOAD_END), over).await.is_err() {
                page.pending.push("a download".into());
            }
        }
    }
}
