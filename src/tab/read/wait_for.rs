//! Waiting for something that no action of ours caused, by listening for changes.

use super::search::Sought;
use super::target::Target;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::world::{Attempt, Fault, calls};
use crate::wording::quoted;
use futures_util::FutureExt;
use futures_util::future::{join, select_all};
use serde::Deserialize;
use tokio::time::Instant;

/// What to wait for. All that are given must hold at once.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct WaitForOptions {
    /// Text that the page shows, in any frame and any letter case.
    pub text: Option<String>,
    /// Text that the page no longer shows.
    pub gone: Option<String>,
    /// A part of the address. `*` stands for anything.
    pub url: Option<String>,
    /// An element that is on show.
    pub target: Option<Target>,
}

fn has_parts(url: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(url, |rest, part| Some(&rest[rest.find(part)? + part.len()..])).is_some()
}

impl Tab {
    /// Returns early if a dialog opens.
    pub async fn wait_for(&self, op: &Op, wanted: &WaitForOptions) -> Result<()> {
        if wanted.text.is_none() && wanted.gone.is_none() && wanted.url.is_none() && wanted.target.is_none() {
            return Err(Error::invalid("waitFor was given nothing to wait for.", "Give text, gone, url or target."));
        }
        loop {
            // Listening starts before looking, so that no change falls between the two.
            let moves = self.state.borrow().moves;
            let mut changes: Vec<_> =
                self.worlds().iter().map(|it| it.call(calls::NextChange {}).map(drop).boxed()).collect();
            changes.push(self.until(move |state| (state.moves != moves).then_some(())).boxed());
            let started = Instant::now();
            match self.unmet(op, wanted).await {
                Ok(None) | Err(Fault::Dialog) => return Ok(()),
                Ok(Some(what)) => op.waiting_for(what),
                Err(Fault::Gone) => {}
                // A slow server is one of the things that a caller waits out.
                Err(Fault::Failed(error)) if error.code == Code::PageUnresponsive => continue,
                Err(fault) => return Err(self.explain(fault, "The element")),
            }
            // A page that never stops changing keeps at least half of its time.
            let rest = tokio::time::sleep(started.elapsed());
            let _ = self.unless_blocked(join(select_all(changes), rest).map(|_| Ok(()))).await;
        }
    }

    async fn unmet(&self, op: &Op, wanted: &WaitForOptions) -> Attempt<Option<String>> {
        self.unless_blocked(async { Ok(()) }).await?;
        if let Some(part) = wanted.url.as_ref().filter(|part| !has_parts(&self.url(), part.trim())) {
            return Ok(Some(format!("the address to hold {}", quoted(part))));
        }
        for (text, shown, verb) in [(&wanted.text, true, "appear"), (&wanted.gone, false, "go")] {
            let Some(text) = text else { continue };
            if self.read_frames(op, calls::ShowsText { text: text.clone() }).await?.iter().any(|(_, shows)| *shows)
                != shown
            {
                return Ok(Some(format!("the text {} to {verb}", quoted(text))));
            }
        }
        let Some(target) = &wanted.target else { return Ok(None) };
        let shown = match target {
            Target::Ref(number) => {
                let handle = self.handle_for(*number)?;
                self.ask(op, &handle.world, calls::IsOnShow { id: handle.id }).await?
            }
            _ => self.search(op, target, Sought::Any).await?.found.iter().any(|(_, found)| found.shown),
        };
        Ok((!shown).then(|| format!("{target} to appear")))
    }
}
