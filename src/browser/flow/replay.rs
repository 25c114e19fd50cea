//! Does a flow again, and stops where the page is not as it was.

use super::file::{Fields, Flow, ReplayOptions};
use super::journal::MOST_STEPS;
use crate::browser::Browser;
use crate::browser::batch::{Planned, Stop};
use crate::browser::call::{Call, Step};
use crate::browser::method::Method;
use crate::error::{Code, Error, Result};
use crate::tab::PageState;
use serde_json::{Value, json};

const TAKE_OVER: &str = "Go on from this step by looking at the page.";

struct Replayed {
    method: &'static Method,
    /// Or why the step cannot be done again.
    args: std::result::Result<Vec<Value>, String>,
    /// The dialog's words for its answer, and the page's title for a click on a point.
    expect: Option<Value>,
    /// A place among the tabs that the flow has been in, from 1.
    tab_number: Option<u64>,
}

fn check(mut step: Fields) -> Result<Replayed> {
    let (expect, stop) = (step.shift_remove("expect"), step.shift_remove("stop"));
    let tab_number = step.shift_remove("tabNumber").map(|number| number.as_u64().unwrap_or_default());
    if tab_number.is_some() {
        step.insert("id".into(), "".into());
    }
    let step = Step(step);
    let method = step.method()?;
    let args = match stop {
        Some(reason) => Err(reason.as_str().unwrap_or_default().to_owned()),
        None => Ok(step.into_call()?.1),
    };
    Ok(Replayed { method, args, expect, tab_number })
}

impl Browser {
    pub(in crate::browser) async fn replay(
        &self,
        call: &Call,
        flow: Flow,
        options: Option<ReplayOptions>,
    ) -> Result<PageState> {
        let steps = flow.filled_with(&options.and_then(|options| options.values).unwrap_or_default())?;
        let count = steps.len();
        if count > MOST_STEPS + 1 {
            return Err(Error::new(
                Code::LimitExceeded,
                format!("A flow has at most {MOST_STEPS} steps."),
                "Split it.",
            ));
        }
        let checked = (1..).zip(steps).map(|(number, step): (usize, _)| {
            let blame = |error: Error| Error {
                message: format!("Step {number} of the flow is not valid, so none was run: {}", error.message),
                ..error
            };
            check(step).map_err(blame)
        });
        let steps = checked.collect::<Result<Vec<_>>>()?;
        let first =
            steps.first().ok_or_else(|| Error::invalid("The flow has no steps.", "Do something, then save it."))?;
        let _floor = call.op.run(async { Ok(self.take_floor(call, first.method).await) }).await?;

        let (mut page, mut tabs) = (PageState::default(), Vec::new());
        for (step, replayed) in (1..).zip(steps) {
            let method = replayed.method;
            let stopped = |error| Stop { step, method, error, committed: false }.among(count);
            let differs = |error| Error { effect_may_have_committed: call.op.commits() > 0, ..stopped(error) };
            let args = self.arguments_on(replayed, &page, &tabs).map_err(differs)?;
            let progress = self.take_steps(call, vec![Planned { step, method, args }]).await?;
            progress.stop.map_or(Ok(()), |stop| Err(stopped(stop.error)))?;
            page = PageState { messages: progress.messages, ..progress.page.unwrap_or_default() };
            tabs.extend(call.last_tab().map(|tab| tab.id.clone()).filter(|id| !tabs.contains(id)));
        }
        Ok(page)
    }

    /// The step's arguments, if `page` is one that it can be done on.
    fn arguments_on(
        &self,
        Replayed { method, args, expect, tab_number }: Replayed,
        page: &PageState,
        tabs: &[String],
    ) -> Result<Vec<Value>> {
        let differs = |code, message: String| Err(Error::new(code, message, TAKE_OVER));
        let quote = |text: &str| self.around.redactor.quote(text);
        let expected = expect.as_ref().and_then(Value::as_str);
        match (&page.dialog, method.name) {
            (Some(dialog), "answerDialog") if expected.is_none_or(|words| words == dialog.message) => {}
            (Some(_), "navigate" | "open" | "selectTab" | "closeTab") => {}
            (Some(dialog), _) => {
                return differs(
                    Code::DialogOpen,
                    format!("The flow did not meet the dialog {}.", quote(&dialog.message)),
                );
            }
            (None, "clickAt") if expected.is_some_and(|title| title != page.title) => {
                return differs(
                    Code::NotFound,
                    format!("The point was clicked on a page titled {}.", quote(expected.unwrap_or_default())),
                );
            }
            _ => {}
        }
        let args = args.map_err(|reason| Error::new(Code::Unsupported, reason, TAKE_OVER))?;
        let Some(number) = tab_number else { return Ok(args) };
        match tabs.get((number as usize).wrapping_sub(1)) {
            Some(id) => Ok(vec![json!(id)]),
            None => differs(Code::TabClosed, format!("The flow has not been in {number} tabs this time.")),
        }
    }
}
