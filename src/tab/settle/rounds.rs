//! Asking every frame's probe, round after round, until no frame and no load has anything left.

use super::loads::own_sites;
use super::{Action, Deed};
use crate::op::Op;
use crate::tab::limits::{BETWEEN_DOCUMENTS, FRAME_PATIENCE, SECOND};
use crate::tab::page::PageState;
use crate::tab::world::shapes::{Question, Report, Settled, ViewRequest};
use crate::tab::world::{Attempt, Fault, World, calls};
use futures_util::future::join_all;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout_at};
use tracing::{Level, debug, enabled};

const MOST_ROUNDS_BETWEEN_FRAMES: u32 = 5;

fn report_in(settled: Settled) -> Option<Report> {
    match settled {
        Settled::Missed => None,
        Settled::Done(report) => Some(*report),
    }
}

fn is_given_up((_, limit): &(String, Instant)) -> bool {
    *limit <= Instant::now()
}

impl Action<'_> {
    pub(super) async fn wait(&mut self, op: &Op) -> Attempt<Option<PageState>> {
        let tab = self.tab;
        let cap = tab.cap(op);
        let (mut rounds, mut lingered_at, mut linger) = (0, self.loads_since, Duration::ZERO);
        loop {
            op.waiting_for("the page to load");
            let Some(main) = tab.arrival(cap).await? else {
                self.trace("ended at the cap, with no new document");
                return Ok(Some(tab.stalled_page()));
            };
            let request = tab.view_request(Some(!self.navigates() && self.arrived(&tab.state.borrow()).is_some()));
            let moves = tab.state.borrow().moves;
            op.waiting_for("the page to finish");
            // While things are still arriving, a view would be out of date before it was used.
            let may_be_last = rounds == 0 || self.loads(&tab.state.borrow(), cap, true).iter().all(is_given_up);
            let look = may_be_last.then_some(&request);
            let reports = self.round(op, &main, cap, std::mem::take(&mut linger), look).await;
            self.input_on_its_way = false;
            if let Deed::Fill { may_retype, .. } = &mut self.deed {
                *may_retype = false;
            }
            let reports = match reports {
                Err(Fault::Gone) => {
                    self.trace("the document gave way to another");
                    sleep(BETWEEN_DOCUMENTS).await;
                    continue;
                }
                other => other?,
            };
            let Some(mut reports) = reports else { return Ok(None) };
            if self.deed == Deed::Scroll {
                self.deed = Deed::Input;
            }
            rounds += 1;
            self.hear(&mut reports);

            let has_content = reports[0].has_content;
            let loads = self.loads(&tab.state.borrow(), cap, has_content);
            if Instant::now() < cap {
                if let Some(limit) = loads.iter().filter(|load| !is_given_up(load)).map(|(_, limit)| *limit).min() {
                    self.trace(format_args!("{} scripts, style sheets or frames are loading", loads.len()));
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
                let more_frames = tab.worlds().iter().filter(|world| !tab.is_stuck(world)).count() > reports.len();
                if !linger.is_zero() || may_ripple || more_frames || reports[0].parsing || self.is_leaving(&main) {
                    continue;
                }
            }

            let mut page = match tab.look(op, &main, &request, reports[0].view.take()).await {
                Err(Fault::Gone) => continue,
                other => other?,
            };
            // What a new page loads from other sites is for advertising and statistics.
            let is_new = self.navigates() || self.arrived(&tab.state.borrow()).is_some();
            let left = loads.into_iter().filter(|(_, limit)| !is_new || *limit >= cap).map(|(label, _)| label);
            self.conclude(&mut page, &mut reports, left, cap).await;
            let why = if Instant::now() < cap { "as nothing more was worth waiting for" } else { "at the cap" };
            self.trace(format_args!("ended {why}, with {} pending", page.pending.len()));
            return Ok(Some(page));
        }
    }

    pub(super) fn trace(&self, what: impl std::fmt::Display) {
        debug!(target: "wait", "{} ms: {what}", self.since.elapsed().as_millis());
    }

    fn is_leaving(&self, main: &World) -> bool {
        let state = self.tab.state.borrow();
        let navigating = state.main_navigation().is_some_and(|it| it.loader.is_some() || it.since.elapsed() < SECOND);
        navigating || state.frames.document(&main.frame) != Some(&main.document)
    }

    /// Asks every frame to answer when it is done. The main frame's report comes first, and where it
    /// is the only frame it can bring the view along, which saves a round trip. `None` if the input missed.
    async fn round(
        &self,
        op: &Op,
        main: &World,
        cap: Instant,
        linger: Duration,
        look: Option<&ViewRequest>,
    ) -> Attempt<Option<Vec<Report>>> {
        let tab = self.tab;
        let others: Vec<World> =
            tab.worlds().into_iter().filter(|world| world.frame != main.frame && !tab.is_stuck(world)).collect();
        let flush = self.tab.state.borrow().has_probes_across_processes();
        let ask = |world: &World, cap: Instant, look: Option<&ViewRequest>| {
            let question = Question {
                cap_ms: cap.saturating_duration_since(Instant::now()).as_secs_f64() * 1000.0,
                linger_ms: linger.as_millis() as u64,
                paint: self.deed == Deed::Scroll,
                flush,
                after_input: self.input_on_its_way && world.frame == main.frame,
                may_retype: matches!(self.deed, Deed::Fill { may_retype: true, .. }),
                navigates: self.navigates(),
                sites: own_sites(&tab.state.borrow(), Some(&world.frame)),
                traced: enabled!(target: "wait", Level::DEBUG),
                max: tab.name_length(),
            };
            world.call(calls::Settle { question, look: look.cloned() })
        };
        let of_main = ask(main, cap, look.filter(|_| others.is_empty()));
        let of_others = join_all(others.iter().map(|world| {
            let limit = self.limit_for_frame(world, cap);
            let report =
                timeout_at(limit.max(Instant::now()) + FRAME_PATIENCE, tab.within(world, ask(world, limit, None)));
            async move {
                match report.await {
                    Ok(Ok(settled)) if limit < cap && self.navigates() => {
                        report_in(settled).map(|report| Report { pending: Vec::new(), mishaps: Vec::new(), ..report })
                    }
                    Ok(Ok(settled)) => report_in(settled),
                    Ok(Err(_)) => Some(Report { worked: true, ..Report::default() }),
                    Err(_) => {
                        tab.note_stuck(world);
                        Some(Report::default())
                    }
                }
            }
        }));
        // The browser holds calls back while it navigates.
        let leaving = tab.until(|state| state.main_navigation().and_then(|it| it.loader.as_ref()).map(drop));
        // Laying out a huge document is one long task.
        let grace = if self.navigates() { 2 * op.patience() } else { op.patience() / 2 };
        let hung_at = (cap.max(Instant::now()) + grace).min(op.deadline() - BETWEEN_DOCUMENTS);
        let answers = async {
            let first = timeout_at(hung_at, tab.within(main, of_main))
                .await
                .map_err(|_| tab.unresponsive(self.since.elapsed()))??;
            Ok(std::iter::once(report_in(first)).chain(of_others.await).collect())
        };
        tokio::select! {
            biased;
            reports = answers => reports,
            () = leaving => Err(Fault::Gone),
        }
    }
}
