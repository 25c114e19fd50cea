//! Finding the one element that a target means.

use super::target::Target;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::retries::Retries;
use crate::tab::state::Frame;
use crate::tab::world::shapes::{Located, Match, Wanted};
use crate::tab::world::{Attempt, Fault, Handle, LOOK_AGAIN, World, calls};

const MOST_LISTED: usize = 8;

/// What kind of element wins, where a field shares its name with a link or a column's heading.
#[derive(Clone, Copy, PartialEq)]
pub enum Sought {
    Any,
    Field,
}

/// The matches in all frames.
#[derive(Default)]
pub struct Matches {
    pub found: Vec<(World, Match)>,
    /// How many there were before `nth` picked one.
    count: usize,
    similar: Vec<(World, Match)>,
    /// The open modal, and whether the target is behind it.
    modal: Option<(World, Match, bool)>,
}

impl Tab {
    pub(in crate::tab) async fn search(&self, op: &Op, target: &Target, sought: Sought) -> Attempt<Matches> {
        let (selector, name, role) = match target.clone() {
            Target::Selector { selector, .. } => (Some(selector), None, None),
            Target::Named { name, role, .. } => (None, Some(name), role),
            Target::Ref(_) => return Ok(Matches::default()),
        };
        let among = target.among();
        let wanted =
            Wanted { selector, name, role, r#in: among.within, nth: among.nth, to_fill: sought == Sought::Field };
        let answers = self.read_frames(op, calls::Locate { wanted, max: self.name_length() }).await?;
        if answers.iter().any(|(_, located)| located.invalid) {
            return Err(Error::invalid(format!("The {target} is not valid CSS."), "Correct it, or use a ref.").into());
        }
        // What is on show wins over what is hidden, and then a whole name over a part of one.
        let merit = |it: &Located| (it.count > 0, it.matches.iter().any(|each| each.shown), it.whole);
        let best = answers.iter().map(|(_, located)| merit(located)).max();
        let mut all = Matches::default();
        for (world, located) in answers.into_iter().filter(|(_, located)| Some(merit(located)) == best) {
            if !located.whole && located.count > 0 {
                if among.exact {
                    all.similar.extend(located.matches.into_iter().map(|each| (world.clone(), each)));
                    continue;
                }
                op.note_partial_match();
            }
            all.count += located.count;
            all.found.extend(located.matches.into_iter().map(|each| (world.clone(), each)));
            all.similar.extend(located.similar.into_iter().map(|each| (world.clone(), each)));
            all.modal = all.modal.or(located.modal.map(|modal| (world, modal, located.behind)));
        }
        if let Some(nth) = among.nth {
            let index = if nth > 0 { Some(nth as usize - 1) } else { all.found.len().checked_sub(-nth as usize) };
            all.found = index.and_then(|index| all.found.into_iter().nth(index)).into_iter().collect();
        }
        Ok(all)
    }

    /// The one element that `target` names. What is not there yet gets a short while, if anything could bring it.
    pub(in crate::tab) async fn find(&self, op: &Op, target: &Target) -> Result<Handle> {
        self.find_as(op, target, Sought::Any).await
    }

    pub(in crate::tab) async fn find_as(&self, op: &Op, target: &Target, sought: Sought) -> Result<Handle> {
        self.unless_blocked(async { Ok(()) }).await.map_err(|fault| self.explain(fault, "The page"))?;
        if let Target::Ref(number) = target {
            return self.handle_for(*number);
        }
        let mut retries = Retries::default();
        let matches = loop {
            match self.search(op, target, sought).await {
                Ok(matches) if !matches.found.is_empty() || self.is_at_rest(op).await || !retries.again(op).await => {
                    break matches;
                }
                Ok(_) => {}
                Err(Fault::Gone) if retries.again(op).await => {}
                Err(fault) => return Err(self.explain(fault, "The page")),
            }
        };
        match &matches.found[..] {
            [(world, found)] => Ok(self.handle_in(world, found.id)),
            _ => Err(self.explain_matches(target, matches)),
        }
    }

    async fn is_at_rest(&self, op: &Op) -> bool {
        // The probe knows nothing of the timers of a document that is older than it is.
        let is_unsure =
            |frame: &Frame| frame.navigation.is_some() || (frame.parent.is_none() && frame.committed.is_none());
        // An earlier step of this call has waited for what the servers had to say to it.
        let just_settled = op.commits() > 0;
        let awaits_server = !just_settled && self.requests.lock().are_under_way();
        if awaits_server || self.state.borrow().frames.all().any(|(_, frame)| is_unsure(frame)) {
            return false;
        }
        self.read_frames(op, calls::IsAtRest { just_settled })
            .await
            .is_ok_and(|frames| frames.iter().all(|(_, rests)| *rests))
    }

    fn explain_matches(&self, target: &Target, Matches { found, count, similar, modal }: Matches) -> Error {
        let list = |some: &[(World, Match)]| {
            let listed = some.iter().take(MOST_LISTED).map(|(world, each)| self.mention(&world.document.id, each));
            listed.collect::<Vec<_>>().join(", ")
        };
        if !found.is_empty() {
            let message = format!("{count} elements match {target}: {}.", list(&found));
            return Error::new(Code::Ambiguous, message, "Use the ref of the one that you mean, or add in or nth.");
        }
        let modal = modal.map(|(world, modal, behind)| (self.mention(&world.document.id, &modal), behind));
        if let Some((modal, true)) = &modal {
            return Error::new(
                Code::Covered,
                format!("The {target} is behind {modal}."),
                "Finish or close that first.",
            );
        }
        let place = modal.map(|(modal, _)| format!(" in the open {modal}")).unwrap_or_default();
        let more = match (count, &similar[..]) {
            (0, []) => String::new(),
            (0, similar) => format!(" Similar: {}.", list(similar)),
            _ => format!(" There are only {count}."),
        };
        Error::new(Code::NotFound, format!("Nothing matches {target}{place}.{more}"), LOOK_AGAIN)
    }
}
