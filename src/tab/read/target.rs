//! The ways to name an element, and finding the one element that is meant.

use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::retries::Retries;
use crate::tab::world::shapes::{Located, Match, Wanted};
use crate::tab::world::{Attempt, Fault, Handle, LOOK_AGAIN, World, calls};
use crate::wording::quoted;
use serde::Deserialize;
use serde_json::Value;
use std::fmt;

/// An element: a ref from a snapshot, a CSS selector, or an exact name with an optional role.
/// Several matches are an error that lists them.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(test, ts(type = "string | { ref: string } | { selector: string } | { name: string; role?: string }"))]
#[serde(try_from = "Value")]
pub enum Target {
    Ref(u64),
    Selector { selector: String },
    Named { name: String, role: Option<String> },
}

impl Target {
    /// As models copy it: `e3`, `[e3]`, `@e3`, `ref=e3`, in either case.
    pub fn parse_ref(text: &str) -> Option<Target> {
        let bare = text.trim().trim_matches(['[', ']', '@']).trim_start_matches("ref=");
        let digits = bare.strip_prefix(['e', 'E']).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
        digits.parse().ok().map(Target::Ref)
    }
}

impl TryFrom<Value> for Target {
    type Error = &'static str;

    fn try_from(value: Value) -> std::result::Result<Self, Self::Error> {
        let field = |name: &str| value[name].as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
        if let Some(text) = value.as_str().or(value["ref"].as_str()) {
            return Self::parse_ref(text).ok_or("expected a ref such as e3; give a CSS selector as { selector }");
        }
        match (field("selector"), field("name")) {
            (Some(selector), None) => Ok(Self::Selector { selector }),
            (None, Some(name)) => Ok(Self::Named { name, role: field("role") }),
            _ => Err("expected a ref such as e3, { selector } or { name, role? }"),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(number) => write!(formatter, "e{number}"),
            Self::Selector { selector } => write!(formatter, "selector {}", quoted(selector)),
            Self::Named { name, role } => write!(formatter, "{} {}", role.as_deref().unwrap_or("name"), quoted(name)),
        }
    }
}

/// The matches in all frames. Hidden ones count only if none is on show.
#[derive(Default)]
pub struct Matches {
    pub found: Vec<(World, Match)>,
    count: usize,
    similar: Vec<(World, Match)>,
}

impl Tab {
    pub(in crate::tab) async fn search(&self, op: &Op, target: &Target) -> Attempt<Matches> {
        let wanted = match target {
            Target::Selector { selector } => Wanted::Selector { selector: selector.clone() },
            Target::Named { name, role } => Wanted::Named { name: name.clone(), role: role.clone() },
            Target::Ref(_) => return Ok(Matches::default()),
        };
        let answers = self.read_frames(op, calls::Locate { wanted, max: self.name_length() }).await?;
        if answers.iter().any(|(_, located)| located.invalid) {
            return Err(Error::invalid(format!("The {target} is not valid CSS."), "Correct it, or use a ref.").into());
        }
        let shown = |located: &Located| located.matches.iter().any(|each| each.shown);
        let any_shown = answers.iter().any(|(_, located)| shown(located));
        let mut all = Matches::default();
        for (world, located) in answers.into_iter().filter(|(_, located)| shown(located) || !any_shown) {
            all.count += located.count;
            all.found.extend(located.matches.into_iter().map(|each| (world.clone(), each)));
            all.similar.extend(located.similar.into_iter().map(|each| (world.clone(), each)));
        }
        Ok(all)
    }

    /// The one element that `target` names. What is not there yet gets a short while to appear.
    pub(in crate::tab) async fn find(&self, op: &Op, target: &Target) -> Result<Handle> {
        self.unless_blocked(async { Ok(()) }).await.map_err(|fault| self.explain(fault, "The page"))?;
        if let Target::Ref(number) = target {
            return self.handle_for(*number);
        }
        let mut retries = Retries::default();
        let mut matches = loop {
            match self.search(op, target).await {
                Ok(matches) if matches.count > 0 || !retries.again(op).await => break matches,
                Err(Fault::Gone) if retries.again(op).await => {}
                Err(fault) => return Err(self.explain(fault, "The page")),
                Ok(_) => {}
            }
        };
        let list = |some: &[(World, Match)]| {
            some.iter()
                .take(8)
                .map(|(world, each)| self.mention(&world.document.id, each))
                .collect::<Vec<_>>()
                .join(", ")
        };
        match matches.count {
            1 => Ok(matches
                .found
                .pop()
                .map(|(world, found)| self.handle_in(&world, found.id))
                .ok_or_else(|| self.explain(Fault::Gone, "The element"))?),
            0 => {
                let similar = if matches.similar.is_empty() {
                    String::new()
                } else {
                    format!(" Similar: {}.", list(&matches.similar))
                };
                Err(Error::new(Code::NotFound, format!("Nothing matches {target}.{similar}"), LOOK_AGAIN))
            }
            count => {
                let message = format!("{count} elements match {target}: {}.", list(&matches.found));
                Err(Error::new(Code::Ambiguous, message, "Use the ref of the one that you mean."))
            }
        }
    }
}
