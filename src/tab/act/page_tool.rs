//! Calling a tool that the page offers.

use crate::cdp::commands::InvokeTool;
use crate::cdp::events::{RemoteObject, ToolResponded};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::settle::Deed;
use crate::tab::world::{Attempt, Fault};
use crate::tab::{Notice, PageState, Tab};
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::time::timeout_at;

/// A tool's input, as an object or as its JSON text.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum ToolInput {
    Fields(#[cfg_attr(test, ts(type = "Record<string, unknown>"))] Map<String, Value>),
    Json(String),
}

fn fields_of(input: Option<ToolInput>) -> Result<Map<String, Value>> {
    match input {
        Some(ToolInput::Fields(fields)) => Ok(fields),
        Some(ToolInput::Json(text)) if !text.trim().is_empty() => serde_json::from_str(&text).map_err(|_| {
            Error::invalid("callPageTool: input is not a JSON object.", "Give the fields that pageTools lists.")
        }),
        _ => Ok(Map::new()),
    }
}

fn notice_of(name: String, answer: ToolResponded) -> Notice {
    let failed = answer.status != "Completed";
    let text = match (answer.output, answer.exception) {
        (_, Some(RemoteObject { description: Some(thrown), .. })) => thrown.lines().next().unwrap_or_default().into(),
        _ if failed => answer.error_text,
        (Value::String(text), _) => text,
        (output, _) => output.to_string(),
    };
    Notice::PageToolAnswered { name, failed, text }
}

impl Tab {
    pub async fn call_page_tool(&self, op: &Op, name: String, input: Option<ToolInput>) -> Result<PageState> {
        let input = fields_of(input)?;
        if !self.offers_tool(&name) {
            let message = format!("The page offers no tool {}.", self.around.redactor.quote(&name));
            return Err(Error::new(Code::NotFound, message, "List them with pageTools, or use the page itself."));
        }
        let explain = |fault| self.explain(fault, "The page");
        let main = self.main_world(op).await.map_err(explain)?;
        let action = self.begin_action(None);
        op.commit();
        op.waiting_for("the page's tool to answer");
        let invoke = main.session.send(InvokeTool { frame_id: main.frame.clone(), tool_name: name.clone(), input });
        let answered = async {
            let id = invoke.await?.invocation_id;
            Attempt::Ok(self.until(|_| self.page_tools.lock().take_answer(&id)).await)
        };
        // A tool may wait for its form to be submitted, which takes another action.
        let outcome = timeout_at(self.cap(op), self.within(&main, answered)).await;
        let is_pending = outcome.is_err();
        match outcome {
            Ok(Ok(answer)) => self.around.notices.announce(notice_of(name, answer)),
            Ok(Err(Fault::Gone | Fault::Dialog)) | Err(_) => {}
            Ok(Err(fault)) => return Err(explain(fault)),
        }
        let mut page = action.page(op, Deed::Input).await?;
        page.pending.extend(is_pending.then(|| "the answer of the page's tool".into()));
        Ok(page)
    }
}
