//! Carries the engine's commands to the application, and does natively what its debugger cannot.

use super::Grants;
use crate::browser::hook::{Answer, Hook};
use crate::error::Result;
use base64::Engine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tokio::time::timeout;

/// A view that has not drawn by then is taken to be hidden.
const DRAWS_WITHIN: Duration = Duration::from_millis(300);
const MOST_DRAWINGS: u32 = 20;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    /// The engine's start at 1, so nobody waits for 0.
    pub id: u64,
    pub method: String,
    pub params: Value,
    /// Electron rejects an empty one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
}

pub enum Queued {
    Input(Command),
    Flush(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Wire {
    pub hook: Hook,
    pub to_engine: UnboundedSender<Result<String>>,
}

fn as_file(bytes: Answer) -> Answer {
    let data = base64::engine::general_purpose::STANDARD.encode(&*bytes?);
    Ok(format!(r#"{{"data":"{data}"}}"#).into_bytes().into())
}

impl Wire {
    pub fn reply(&self, id: u64, answer: Answer) {
        let _ = self.to_engine.send(Ok(match answer {
            Ok(result) => format!(r#"{{"id":{id},"result":{}}}"#, String::from_utf8_lossy(&result)),
            Err(message) => json!({ "id": id, "error": { "message": message } }).to_string(),
        }));
    }

    /// The reply goes to the engine from the application's own thread, and so keeps its place among the events.
    pub fn send(&self, command: &Command, expected: Option<Value>, mut answered: impl FnMut() + Send + 'static) {
        let (wire, id) = (self.clone(), command.id);
        self.hook.listen(json!({ "op": "command", "command": command, "expected": expected }), move |answer| {
            wire.reply(id, answer);
            answered();
        });
    }

    /// Runs until the engine closes its end.
    pub async fn carry(
        &self,
        mut commands: UnboundedReceiver<String>,
        grants: &Grants,
        input: UnboundedSender<Queued>,
    ) {
        while let Some(text) = commands.recv().await {
            let Ok(command) = serde_json::from_str::<Command>(&text) else { continue };
            match command.method.as_str() {
                method if !grants.allow(method, &command.params, command.session_id.is_none()) => {
                    self.reply(command.id, Err(format!("{method} is not allowed on the application's tab")));
                }
                "Page.printToPDF" => self.print(command),
                "Page.captureScreenshot" => drop(tokio::spawn(self.clone().capture(command))),
                "Runtime.terminateExecution" => {
                    self.send(&command, None, || {});
                    // If no script was running, the next one is stopped, and that might be the application's.
                    let (method, params) = ("Runtime.evaluate".into(), json!({ "expression": "0" }));
                    self.send(&Command { id: 0, method, params, ..command }, None, || {});
                }
                method if method.starts_with("Input.") => drop(input.send(Queued::Input(command))),
                _ => self.send(&command, None, || {}),
            }
        }
    }

    /// `printToPDF` spells its options as CDP does, but for the paper and the margins. Both count in inches.
    fn print(&self, Command { id, params: mut options, .. }: Command) {
        for (group, field, name) in [
            ("pageSize", "width", "paperWidth"),
            ("pageSize", "height", "paperHeight"),
            ("margins", "top", "marginTop"),
            ("margins", "right", "marginRight"),
            ("margins", "bottom", "marginBottom"),
            ("margins", "left", "marginLeft"),
        ] {
            if let Some(inches) = options.as_object_mut().and_then(|options| options.shift_remove(name)) {
                options[group][field] = inches;
            }
        }
        let (wire, printed) = (self.clone(), self.hook.ask(json!({ "op": "print", "options": options })));
        tokio::spawn(async move { wire.reply(id, as_file(printed.await)) });
    }

    /// Answers with the page's zoom factor.
    pub async fn borrow_focus(&self) -> f64 {
        let answer = self.hook.ask(json!({ "op": "borrowFocus" })).await.ok();
        answer.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or(1.0)
    }

    /// A hidden view draws, and so answers, only while the application is capturing it.
    async fn capture(self, command: Command) {
        let clipped = command.params["clip"].is_object();
        let mut drawn = std::pin::pin!(self.hook.ask(json!({ "op": "command", "command": command })));
        for _ in 0..MOST_DRAWINGS {
            if let Ok(answer) = timeout(DRAWS_WITHIN, &mut drawn).await {
                return self.reply(command.id, answer);
            }
            if self.to_engine.is_closed() {
                return;
            }
            tokio::select! {
                answer = &mut drawn => return self.reply(command.id, answer),
                png = self.hook.ask(json!({ "op": "capture" })) => {
                    if !clipped && png.as_ref().is_ok_and(|png| !png.is_empty()) {
                        return self.reply(command.id, as_file(png));
                    }
                }
            }
        }
        self.reply(command.id, Err("the hidden view does not draw".into()));
    }
}
