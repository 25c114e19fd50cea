//! The tools' way to take steps. Unlike `run`, it may look between them, and a failure still shows the page.

use super::batch::{Planned, Progress, Seen, plan};
use super::call::{Call, LastLook, Step};
use super::method::Kind;
use super::output::{Output, Report};
use super::{Browser, shorthand};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::{LOOK_AGAIN, PageState};
use serde_json::{Value, json};
use std::time::Duration;

/// A page that has just failed a step may be one that never answers.
const LOOK_AFTER_FAILURE: Duration = Duration::from_secs(2);

fn look(Seen { by, page, value }: &Seen) -> Value {
    let action = shorthand::steps().find(|(_, method)| method.name == by.method.name).map(|(step, _)| step);
    let value = page.as_ref().map_or_else(|| value.clone(), |page| json!(page));
    json!({ "step": by.step, "action": action, "asked": by.args[0], "value": value })
}

impl Browser {
    pub(super) async fn report(&self, call: &Call, steps: Vec<Step>, find: LastLook) -> Result<Report> {
        let count = steps.len();
        let mut planned = plan(steps, shorthand::read)?;
        planned.extend(shorthand::look_for(find.0)?.into_iter().map(|(method, args)| Planned {
            step: count,
            method,
            args,
        }));
        let Some(last) = planned.last() else {
            return Err(Error::invalid("There are no steps.", "Give at least one."));
        };
        let ends_with_look = last.method.kind != Kind::Action;
        let acts = planned.iter().any(|each| each.method.kind == Kind::Action);

        let Progress { mut page, messages, seen, stop, .. } = self.take_steps(call, planned).await?;
        let mut failure = stop.map(|stop| Error { effect_may_have_committed: stop.committed, ..stop.among(count) });
        if let Some(error) = failure.as_mut().filter(|_| acts) {
            page = self.page_after(call, error).await.or(page);
            if page.is_some() && error.hint == LOOK_AGAIN {
                error.hint = "Use another name or ref, or search the whole page with find.".into();
            }
        }
        let value = json!({
            "looks": seen.iter().map(look).collect::<Vec<_>>(),
            "acted": page.is_some(),
            "endsWithLook": ends_with_look,
            "failure": failure,
        });
        let page = page.or_else(|| seen.into_iter().rev().find_map(|seen| seen.page));
        let page = page.map(|page| PageState { messages, ..page });
        Ok(Report(Output { value, page, for_tools: true, ..Output::default() }))
    }

    async fn page_after(&self, call: &Call, error: &Error) -> Option<PageState> {
        if matches!(error.code, Code::Aborted | Code::PageUnresponsive) {
            return None;
        }
        let tab = call.enter(self.tab_now(call.bound().as_deref())?);
        self.around.fence.check_address(&tab.url()).ok()?;
        let op = Op::new(Some(LOOK_AFTER_FAILURE), vec![self.stop.clone()]);
        op.run(tab.snapshot(&op, Default::default())).await.ok()
    }
}
