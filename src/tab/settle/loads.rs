//! Scripts and frames that are loading, and how long each is worth waiting for.

use super::Action;
use crate::policy::site_of;
use crate::tab::limits::{FRAME_PATIENCE, LONG, QUIET, SECOND};
use crate::tab::state::State;
use crate::tab::world::World;
use std::time::Duration;
use tokio::time::Instant;
use url::Url;

fn site(url: &str) -> Option<String> {
    site_of(&Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?)
}

/// The sites of the main frame and of `frame`.
pub(super) fn own_sites(state: &State, frame: Option<&str>) -> Vec<String> {
    let own = [state.frames.main(), frame.and_then(|id| state.frames.get(id))];
    own.into_iter().flatten().filter_map(|frame| site(&frame.url)).collect()
}

impl Action<'_> {
    pub(super) fn limit_for_frame(&self, world: &World, cap: Instant) -> Instant {
        let state = self.tab.state.borrow();
        match state.frames.get(&world.frame) {
            Some(frame) if self.frame.as_ref() != Some(&world.frame) => {
                let to_parse = frame.committed.map_or(self.since, |at| at + QUIET);
                self.limit_for(&state, &frame.url, cap, true).max(to_parse).min(cap)
            }
            _ => cap,
        }
    }

    /// Other sites get a short budget, counted once for them all, when the page has content.
    fn limit_for(&self, state: &State, url: &str, cap: Instant, has_content: bool) -> Instant {
        let foreign = site(url).is_some_and(|site| !own_sites(state, self.frame.as_deref()).contains(&site));
        match self.arrived(state) {
            _ if !foreign || !has_content => cap,
            Some(at) => cap.min(state.parsed_at.unwrap_or(at) + 2 * QUIET),
            None => cap.min(self.since + LONG),
        }
    }

    /// The scripts and frames that have started loading since the action, each with its limit.
    pub(super) fn loads(&self, state: &State, cap: Instant, has_content: bool) -> Vec<(String, Instant)> {
        let limit = |url: &str| self.limit_for(state, url, cap, has_content);
        let scripts = state
            .loads
            .values()
            .filter(|load| load.since >= self.loads_since)
            .map(|load| (&load.url, limit(&load.url)));
        let frames = state
            .frames
            .all()
            .filter(|(_, frame)| frame.parent.is_some() && (!frame.failed || frame.navigation.is_some()))
            .filter_map(|(id, frame)| {
                // Its server has answered, so this waits for our own machine and not for a tracker.
                let is_starting = |at: &Instant| match &frame.navigation {
                    Some(navigation) => navigation.since <= *at && frame.committed < Some(*at),
                    None => state.frames.document(id).is_none(),
                };
                if let Some(at) = frame.renewed.filter(|at| *at >= self.since && is_starting(at)) {
                    return Some((&frame.url, cap.min(at + FRAME_PATIENCE)));
                }
                let navigation =
                    frame.navigation.as_ref().filter(|it| it.since >= self.loads_since && it.error.is_none())?;
                let limit = if self.frame.as_ref() == Some(id) { cap } else { limit(&navigation.url) };
                Some((
                    &navigation.url,
                    if navigation.loader.is_some() { limit } else { limit.min(navigation.since + SECOND) },
                ))
            });
        let label = |url: &str| format!("loading {}", url.split(['?', '#']).next().unwrap_or(url));
        let mut loads: Vec<_> = scripts.chain(frames).map(|(url, limit)| (label(url), limit)).collect();
        loads.sort();
        loads
    }

    /// A script is compiled off the main thread, so it runs a little after it has arrived. Those that
    /// arrived before the document was parsed have run.
    pub(super) fn linger(&self, lingered_at: &mut Instant) -> Duration {
        let state = self.tab.state.borrow();
        let after = (*lingered_at).max(state.parsed_at.unwrap_or(*lingered_at));
        let Some((at, bytes)) = state.script_arrived.filter(|(at, _)| *at > after) else { return Duration::ZERO };
        *lingered_at = at;
        QUIET.min(Duration::from_millis((25.0 + bytes / 5000.0) as u64)).saturating_sub(at.elapsed())
    }
}
