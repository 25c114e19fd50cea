//! Several steps in one call, with no other call's action between them.

use super::Browser;
use super::api::METHODS;
use super::call::{Call, Step};
use super::method::{Kind, Method};
use crate::error::{Code, Error, Result};
use crate::tab::PageState;
use crate::wording::camel_case;
use serde_json::{Map, Value};
use std::time::Duration;

const MOST_STEPS: usize = 200;

/// A call that has been checked. One written step may give several.
pub struct Planned {
    /// The written step that it belongs to, from 1.
    pub step: usize,
    pub method: &'static Method,
    pub args: Vec<Value>,
}

/// What a step that only looked has seen.
pub struct Seen {
    pub by: Planned,
    pub page: Option<PageState>,
    pub value: Value,
}

pub struct Stop {
    pub step: usize,
    pub method: &'static Method,
    pub error: Error,
    /// Whether this very step had sent anything.
    pub committed: bool,
}

/// How far a batch got.
#[derive(Default)]
pub struct Progress {
    /// After the last action that succeeded.
    pub page: Option<PageState>,
    pub messages: Vec<String>,
    /// Those of `messages` that came with the dialog which is open.
    asked: Vec<String>,
    pub seen: Vec<Seen>,
    pub stop: Option<Stop>,
}

/// "Payment failed. Try again?" tells something first.
fn opens_with_question(message: &str) -> bool {
    message.split_once('?').is_some_and(|(start, _)| ![". ", "! ", ": "].iter().any(|stop| start.contains(stop)))
}

impl Progress {
    /// Gathers the page's messages. What a dialog asked is no news once a later step has closed it.
    fn move_on(&mut self, mut page: PageState) {
        let fresh = std::mem::take(&mut page.messages);
        if !page.modal {
            let asked = std::mem::take(&mut self.asked);
            self.messages.retain(|message| !asked.contains(message));
        } else if self.page.as_ref().is_none_or(|before| !before.modal) {
            self.asked = fresh.iter().filter(|message| opens_with_question(message)).cloned().collect();
        }
        self.messages.extend(fresh);
        self.page = Some(page);
    }
}

pub fn actions() -> impl Iterator<Item = &'static Method> {
    METHODS.iter().filter(|method| method.kind == Kind::Action)
}

pub fn no_such_action<'a>(action: &Value, names: impl Iterator<Item = &'a str>) -> Error {
    Error::invalid(
        format!("There is no action {action}."),
        format!("Use one of: {}.", names.collect::<Vec<_>>().join(", ")),
    )
}

/// Puts arguments that are given by name in the method's order, and checks them.
pub fn arguments_by_name(method: &Method, mut fields: Map<String, Value>) -> Result<Vec<Value>> {
    let mut take = |param: &&str| match *param {
        "options" => Value::Object(std::mem::take(&mut fields)),
        name => fields.shift_remove(&camel_case(name)).unwrap_or_default(),
    };
    let args: Vec<Value> = method.params.iter().map(&mut take).collect();
    if let Some(name) = fields.keys().next() {
        let message = format!("{} has no argument {name:?}.", method.name);
        return Err(Error::invalid(message, format!("It takes: {}.", method.params.join(", "))));
    }
    (method.check)(&args).map(|()| args)
}

/// Checks every step before any is run. `read` gives the calls that a step stands for.
pub fn plan<Calls: IntoIterator<Item = (&'static Method, Vec<Value>)>>(
    steps: Vec<Step>,
    read: impl Fn(Step) -> Result<Calls>,
) -> Result<Vec<Planned>> {
    let count = steps.len();
    if count > MOST_STEPS {
        return Err(Error::new(Code::LimitExceeded, format!("A batch has at most {MOST_STEPS} steps."), "Split it."));
    }
    let mut planned = Vec::new();
    for (step, written) in (1..).zip(steps) {
        let calls = read(written).map_err(|error| match count {
            1 => error,
            _ => Error {
                message: format!("Step {step} of {count} is not valid, so none was run: {}", error.message),
                ..error
            },
        })?;
        planned.extend(calls.into_iter().map(|(method, args)| Planned { step, method, args }));
    }
    Ok(planned)
}

impl Step {
    pub(super) fn method(&self) -> Result<&'static Method> {
        let action = self.0.get("action").unwrap_or(&Value::Null);
        let method = actions().find(|method| action == method.name);
        method.ok_or_else(|| no_such_action(action, actions().map(|method| method.name)))
    }

    pub(super) fn into_call(self) -> Result<(&'static Method, Vec<Value>)> {
        let (method, Step(mut fields)) = (self.method()?, self);
        fields.shift_remove("action");
        if let Some(reference) = fields.shift_remove("ref") {
            fields.insert("target".into(), reference);
        }
        Ok((method, arguments_by_name(method, fields)?))
    }
}

impl Stop {
    /// The error, with its place among `count` steps.
    pub fn among(self, count: usize) -> Error {
        let Self { step, method, error, .. } = self;
        let ran = match step {
            _ if count == 1 => return error,
            1 => "no other step ran".to_owned(),
            2 => "only step 1 ran".to_owned(),
            _ => format!("only steps 1 to {} ran", step - 1),
        };
        Error {
            message: format!("Step {step} of {count} ({}) failed, and {ran}: {}", method.name, error.message),
            ..error
        }
    }
}

impl Browser {
    pub(super) async fn run(&self, call: &Call, steps: Vec<Step>) -> Result<PageState> {
        let count = steps.len();
        let Progress { page, messages, stop, .. } =
            self.take_steps(call, plan(steps, |step| Ok([step.into_call()?]))?).await?;
        if let Some(stop) = stop {
            let said = messages.last().map(|text| format!(" The page had said {}.", self.around.redactor.quote(text)));
            if let Some(tab) = call.last_tab() {
                tab.notices().keep_messages(messages);
            }
            let error = stop.among(count);
            return Err(Error { message: error.message + &said.unwrap_or_default(), ..error });
        }
        let page = match page {
            Some(page) => page,
            None => call.op.run(self.snapshot(call, None)).await?,
        };
        Ok(PageState { messages, ..page })
    }

    /// Fails only if no step was begun.
    pub(super) async fn take_steps(&self, call: &Call, planned: Vec<Planned>) -> Result<Progress> {
        let acts = planned.iter().any(|each| each.method.kind == Kind::Action);
        let _floor = match &planned[..] {
            [first, _, ..] if acts => call.op.run(async { Ok(self.take_floor(call, first.method).await) }).await?,
            _ => Vec::new(),
        };

        let mut progress = Progress::default();
        let (mut step, mut commits_before) = (0, 0);
        for each in planned {
            if std::mem::replace(&mut step, each.step) != step {
                commits_before = call.op.commits();
            }
            call.op.renew(Duration::ZERO);
            let method = each.method;
            match self.perform(call, method, each.args.clone()).await {
                Err(error) => {
                    progress.stop = Some(Stop { step, method, error, committed: call.op.commits() > commits_before });
                    break;
                }
                Ok(output) if method.kind == Kind::Action => {
                    if let Some(page) = output.page {
                        progress.move_on(page);
                    }
                }
                Ok(output) => progress.seen.push(Seen { by: each, page: output.page, value: output.value }),
            }
        }
        Ok(progress)
    }
}
