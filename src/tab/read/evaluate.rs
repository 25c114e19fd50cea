//! Running the host's own JavaScript in the page.

use crate::cdp::commands::{CallFunction, Evaluate, Evaluated, ReleaseObjectGroup};
use crate::cdp::events::RemoteObject;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::LONGEST_EXCEPTION;
use crate::tab::world::{Attempt, Fault, calls};
use serde::Deserialize;
use serde_json::json;
use std::sync::atomic::{AtomicU64, Ordering};
use tokio::time::Instant;

const DEFAULT_MAX_CHARS: usize = 20_000;
const HIGHEST_MAX_CHARS: usize = 10_000_000;
const TO_JSON: &str = include_str!("../../injected/generated/to-json.js");

/// How much of the result to give.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct EvaluateOptions {
    /// 20,000 by default, and up to 10 million. A longer result is cut, and a last line says so.
    pub max_chars: Option<usize>,
}

/// The objects that the browser keeps for one evaluation, until this is dropped.
/// Each has a group of its own, since releasing a shared one would take the result of another that is under way.
pub(super) struct Results<'a> {
    tab: &'a Tab,
    group: String,
}

impl<'a> Results<'a> {
    pub fn of(tab: &'a Tab) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { tab, group: format!("intentic-results-{}", NEXT.fetch_add(1, Ordering::Relaxed)) }
    }

    pub fn group(&self) -> Option<String> {
        Some(self.group.clone())
    }
}

impl Drop for Results<'_> {
    fn drop(&mut self) {
        self.tab.session.notify(ReleaseObjectGroup { object_group: std::mem::take(&mut self.group) });
    }
}

impl Tab {
    pub async fn evaluate(&self, op: &Op, expression: String, options: EvaluateOptions) -> Result<String> {
        let max_chars = options.max_chars.unwrap_or(DEFAULT_MAX_CHARS);
        if max_chars > HIGHEST_MAX_CHARS {
            let message = format!("maxChars is at most {HIGHEST_MAX_CHARS}.");
            return Err(Error::new(Code::LimitExceeded, message, "Fetch the value in parts."));
        }
        let json = async {
            let in_fields = self.track_secret_fields(op).await?;
            Ok(crate::redact::without_field_values(self.evaluate_to_json(op, expression, max_chars).await?, &in_fields))
        };
        let json = json.await.map_err(|fault| match fault {
            Fault::Failed(error) if error.code == Code::Protocol => Error::new(
                Code::EvaluationFailed,
                error.message,
                "The page may have navigated. Look at it, then try again.",
            ),
            fault => self.explain(fault, "The page"),
        });
        let json = json?;
        let shown = self.around.redactor.clip(&json, max_chars);
        // No JSON ends in the sign that marks a cut.
        if shown.ends_with('…') || shown.is_empty() {
            return Ok(format!("{shown}\n[Cut at {max_chars} characters. Raise maxChars for the rest.]"));
        }
        Ok(shown)
    }

    /// A script can read a password field that no snapshot has seen yet.
    pub(in crate::tab) async fn track_secret_fields(&self, op: &Op) -> Attempt<Vec<String>> {
        let secrets = self.read_frames(op, calls::SecretValues {}).await?;
        secrets.iter().for_each(|(_, values)| self.track_secrets(values));
        Ok(secrets.into_iter().flat_map(|(_, values)| values).collect())
    }

    async fn evaluate_to_json(&self, op: &Op, expression: String, max_chars: usize) -> Attempt<String> {
        self.refuse_scripts_near_secret()?;
        // An action that is under way keeps the probes to itself.
        if self.turn.try_lock().is_ok() {
            self.begin_action(None).leave_open();
        }
        op.waiting_for("the expression to finish");
        op.commit();
        // The browser stops a script that is still running just after the call has timed out.
        let timeout = Some(op.deadline().saturating_duration_since(Instant::now()).as_secs_f64() * 1000.0 + 20.0);
        let results = Results::of(self);
        let command = Evaluate {
            expression,
            await_promise: true,
            user_gesture: true,
            repl_mode: true,
            timeout,
            object_group: results.group(),
        };
        let result = self.outcome(self.session.send(command)).await?;
        let Some(object_id) = result.object_id.clone() else {
            return Ok(primitive_json(&result));
        };
        let json = self.outcome(self.session.send(CallFunction {
            function_declaration: TO_JSON,
            object_id: Some(object_id),
            arguments: vec![json!({ "value": self.around.redactor.fetch_length(max_chars) })],
            await_promise: true,
            object_group: results.group(),
            ..CallFunction::default()
        }));
        Ok(json.await?.value.as_str().unwrap_or("undefined").to_owned())
    }

    async fn outcome(&self, reply: impl Future<Output = Result<Evaluated>>) -> Attempt<RemoteObject> {
        let Evaluated { result, exception_details } = self.unless_blocked(async { Ok(reply.await?) }).await?;
        let Some(exception) = exception_details else { return Ok(result) };
        let message =
            format!("The expression threw {}", self.around.redactor.clip(&exception.thrown(), LONGEST_EXCEPTION));
        Err(Error::new(Code::EvaluationFailed, message, "Correct the expression, or catch the error in it.").into())
    }
}

/// The same text that the value would have inside an object.
fn primitive_json(result: &RemoteObject) -> String {
    match (result.r#type.as_str(), result.unserializable_value.as_deref()) {
        ("undefined", _) => "undefined".into(),
        ("bigint", Some(digits)) => json!(digits.trim_end_matches('n')).to_string(),
        (_, Some("-0")) => "0".into(),
        // NaN and the infinities have no `value`, and so give null.
        _ => result.value.to_string(),
    }
}
