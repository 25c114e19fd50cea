//! `run`: several actions in one call.

use super::Browser;
use super::api::METHODS;
use super::call::{Call, Step};
use super::method::{Kind, Method};
use crate::error::{Code, Error, Result};
use crate::tab::PageState;
use crate::wording::camel_case;
use serde_json::Value;
use std::time::Duration;

const MOST_STEPS: usize = 200;
const MOST_MESSAGES: usize = 10;

impl Step {
    fn into_call(self) -> Result<(&'static Method, Vec<Value>)> {
        let Step(mut fields) = self;
        let actions = || METHODS.iter().filter(|method| method.kind == Kind::Action);
        let action = fields.shift_remove("action").unwrap_or_default();
        let method = actions().find(|method| action == method.name).ok_or_else(|| {
            let names: Vec<_> = actions().map(|method| method.name).collect();
            Error::invalid(format!("its action is {action}."), format!("Use one of: {}.", names.join(", ")))
        })?;
        // A step may name its element as a tool call does.
        if let Some(reference) = fields.shift_remove("ref") {
            fields.insert("target".into(), reference);
        }
        let mut take = |param: &&str| match *param {
            "options" => Value::Object(std::mem::take(&mut fields)),
            name => fields.shift_remove(&camel_case(name)).unwrap_or_default(),
        };
        let args: Vec<Value> = method.params.iter().map(&mut take).collect();
        if let Some(name) = fields.keys().next() {
            let message = format!("{} has no argument {name:?}.", method.name);
            return Err(Error::invalid(message, format!("It takes: {}.", method.params.join(", "))));
        }
        (method.check)(&args).map(|()| (method, args))
    }
}

impl Browser {
    pub(super) async fn run(&self, call: &Call, steps: Vec<Step>) -> Result<PageState> {
        let count = steps.len();
        if count > MOST_STEPS {
            return Err(Error::new(
                Code::LimitExceeded,
                format!("run takes at most {MOST_STEPS} steps."),
                "Split the batch.",
            ));
        }
        let blame = |index: usize, what: &str, error: Error| Error {
            message: format!("Step {} of {count} {what}: {}", index + 1, error.message),
            ..error
        };
        let checked = steps
            .into_iter()
            .enumerate()
            .map(|(index, step)| step.into_call().map_err(|it| blame(index, "is not valid, so none was run", it)));
        let (mut page, mut messages) = (None, Vec::new());
        for (index, (method, args)) in checked.collect::<Result<Vec<_>>>()?.into_iter().enumerate() {
            call.op.renew(Duration::ZERO);
            let output = self.perform(call, method, args).await;
            let output = output.map_err(|error| match count {
                1 => error,
                _ => {
                    let said = messages
                        .last()
                        .map(|text: &String| format!(" The page had said {}.", self.around.redactor.quote(text)));
                    let error = Error { message: error.message + &said.unwrap_or_default(), ..error };
                    blame(index, &format!("({}) failed, and the rest were not run", method.name), error)
                }
            })?;
            page = output.page;
            messages.extend(page.iter_mut().flat_map(|page| page.messages.drain(..)));
        }
        let page = match page {
            Some(page) => page,
            None => call.op.run(self.snapshot(call, None)).await?,
        };
        messages.dedup();
        Ok(PageState { messages: messages.split_off(messages.len().saturating_sub(MOST_MESSAGES)), ..page })
    }
}
