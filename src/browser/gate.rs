//! The one way in for every call, from every surface: deadline, pause, run, audit, redact.

use super::call::{Call, Request};
use super::method::{Kind, Method};
use super::options::duration;
use super::output::Output;
use super::{Browser, api};
use crate::audit::Entry;
use crate::error::{Error, Result};
use crate::op::Op;
use crate::tab::{Notice, PageState, Tab, Target};
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// Ours, not the page's, so a secret that happens to spell one must not change it.
const STRUCTURAL_KEYS: &[&str] =
    &["ref", "role", "states", "id", "level", "source", "type", "path", "action", "code", "hint", "tab", "targetId"];
/// A person's name in the audit log.
pub const PANEL: &str = "panel";

/// What the audit log says was done, and to what.
#[derive(Default)]
pub(super) struct Deed {
    pub action: &'static str,
    pub target: Option<String>,
    pub url: Option<String>,
}

impl Browser {
    pub async fn call(&self, request: Request) -> Result<Output> {
        self.let_out(self.as_guest(self.admit(request)).await)
    }

    /// A person's looks and gestures, which are not methods. Only work that names an `action` is audited.
    pub(super) async fn for_person(
        &self,
        action: Option<&'static str>,
        work: impl AsyncFnOnce(&Op) -> Result<Value>,
    ) -> Result<Value> {
        let (op, url) = (Op::new(None, vec![self.stop.clone()]), self.url_now(None));
        let started = Instant::now();
        let outcome = op.run(work(&op)).await;
        if let Some(action) = action {
            self.record(PANEL, Deed { action, target: None, url }, started, &outcome);
        }
        Ok(self.let_out(outcome.map(Output::from))?.value)
    }

    fn let_out(&self, outcome: Result<Output>) -> Result<Output> {
        let redactor = &self.around.redactor;
        let mut output = outcome.map_err(|error| Error { message: redactor.redact(&error.message).into(), ..error })?;
        if !output.holds_secrets {
            redactor.redact_json(&mut output.value, STRUCTURAL_KEYS);
            output.page.iter_mut().flat_map(PageState::texts).for_each(|text| redactor.redact_in_place(text));
        }
        Ok(output)
    }

    /// Gives the result's page its tab and its notices.
    fn present(&self, call: &Call, mut output: Output) -> Output {
        let (Some(page), tab) = (&mut output.page, call.last_tab()) else { return output };
        // It is the agent that has to hear the notices.
        if let Some(tab) = tab.as_ref().filter(|_| !call.by_person) {
            let link = self.link.borrow().clone();
            // What happens in a tab that nobody else is working in is told to whoever follows the current one.
            let overhears =
                |id: &str| call.bound().is_none() && !link.as_ref().is_some_and(|link| link.is_attended(id));
            let hears = |id: &str| call.visited.lock().iter().any(|tab| tab.id == id) || overhears(id);
            let fresh = tab.notices().tell(std::mem::take(&mut page.messages), hears);
            let news = if output.for_tools { fresh } else { tab.notices().standing() };
            let worded = |notice: Notice| match (notice.worded(&self.around.redactor), notice.advice()) {
                (words, Some(advice)) if output.for_tools => format!("{words} {advice}"),
                (words, _) => words,
            };
            page.events = news.events().map(worded).collect();
            page.messages = news.messages;
        }
        page.tab = tab.map(|tab| tab.id.clone());
        output
    }

    async fn admit(&self, Request { method, mut args, cancel, by_person }: Request) -> Result<Output> {
        let method = api::method(&method)?;
        let options = super::arguments::take_call_options(method, &mut args)?;
        let timeout = options.timeout_ms.map(|it| duration("timeoutMs", it)).transpose()?.or(self.settings.timeout);
        let ends_link = method.kind == Kind::Ending;
        let stopped = if ends_link { CancellationToken::new() } else { self.stop.clone() };
        // However short the calls' deadline is, the browser gets time to save its profile.
        let op = Op::new(timeout.filter(|_| !ends_link || options.timeout_ms.is_some()), vec![cancel, stopped]);
        let source = options.source.unwrap_or_else(|| "api".into());
        let call = Call {
            op,
            source,
            by_person,
            has_floor: false.into(),
            bound: options.tab.into(),
            visited: Default::default(),
        };
        Ok(self.present(&call, self.perform(&call, method, args).await?))
    }

    /// Also runs each step of a batch.
    pub(super) async fn perform(&self, call: &Call, method: &'static Method, args: Vec<Value>) -> Result<Output> {
        let started = Instant::now();
        let (target, asked_url) = self.subject_of(method, &args);
        let page_url = self.url_now(call.bound().as_deref());
        let work = async {
            let _floor = self.share_floor(call, method).await;
            let entry = (method.kind == Kind::Action && !call.by_person).then(|| self.begin_entry(call, method, &args));
            let output = self.in_agents_hands(call, method, args, target.as_deref()).await?;
            if let Some((entry, page)) = entry.zip(output.page.as_ref()) {
                self.end_entry(call, entry, page);
            }
            Ok(output)
        };
        // Each step of a batch answers for the deadline itself, and so can say which one ran out.
        let is_batch = matches!(method.kind, Kind::Batch | Kind::Tools);
        let outcome = if is_batch { work.await } else { call.op.run(work).await };
        if method.kind == Kind::Action && !call.by_person {
            call.visited.lock().iter().for_each(|tab| tab.notices().move_on());
        }
        if !is_batch && method.kind != Kind::Reading {
            let deed = Deed { action: method.name, target, url: asked_url.or(page_url) };
            self.record(&call.source, deed, started, &outcome);
        }
        outcome
    }

    /// The tab with this id, or else the current one. Starts and sets up nothing.
    pub(super) fn tab_now(&self, id: Option<&str>) -> Option<Arc<Tab>> {
        self.link.borrow().as_ref()?.driven_tab(id)
    }

    fn url_now(&self, id: Option<&str>) -> Option<String> {
        self.tab_now(id).map(|tab| tab.url()).filter(|url| !url.is_empty())
    }

    /// The element and the address that a call names. Never its text or its keys.
    fn subject_of(&self, method: &Method, args: &[Value]) -> (Option<String>, Option<String>) {
        let given = |name: &str| args.get(method.params.iter().position(|param| *param == name)?);
        let element = |value: &Value| Target::try_from(value.clone()).ok().map(|target| target.to_string());
        let elements: Vec<_> = ["target", "from", "to"].into_iter().filter_map(given).filter_map(element).collect();
        let id = given("id").and_then(Value::as_str).map(str::to_owned);
        let url = given("url")
            .and_then(Value::as_str)
            .and_then(|typed| crate::policy::address(typed, self.settings.search_url.as_deref()).ok());
        (Some(elements.join(" to ")).filter(|it| !it.is_empty()).or(id), url.map(String::from))
    }

    pub(super) fn record<T>(&self, source: &str, deed: Deed, started: Instant, outcome: &Result<T>) {
        let outcome = outcome.as_ref().map_or_else(|error| json!(error.code), |_| json!("ok"));
        let (Deed { action, target, url }, outcome) = (deed, outcome.as_str().unwrap_or_default().into());
        let entry = Entry { source: source.into(), action, target, url, outcome, duration: started.elapsed() };
        let line = entry.to_json(&self.around.redactor);
        // The action has happened, so failing the call would invite the caller to repeat it.
        if let Some(Err(error)) = self.audit.as_ref().map(|audit| audit.append(&line)) {
            self.around.notices.announce(Notice::AuditIncomplete(error));
        }
        let _ = self.activity.send(line);
    }
}
