//! Notes each action that succeeds, in words that outlast its refs. It asks the page nothing.

use super::file::{Fields, Flow, value_argument};
use crate::browser::Browser;
use crate::browser::call::Call;
use crate::browser::method::Method;
use crate::error::{Code, Error, Result};
use crate::keys::{Combo, Modifier};
use crate::tab::{PageState, Tab, Target};
use crate::wording::camel_case;
use serde::Deserialize;
use serde_json::{Value, json};

pub const MOST_STEPS: usize = 1000;
const MOST_TEXT: usize = 4 << 20;
/// What the listing gives as the value of a secret field.
const SECRET_VALUES: [&str; 2] = ["filled", "empty"];

/// Where the next flow begins.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct FlowOptions {
    /// Forget what has been done so far, and give an empty flow.
    restart: Option<bool>,
}

#[derive(Default)]
pub struct Journal {
    entries: Vec<Entry>,
    text_kept: usize,
    overflowed: bool,
}

/// One action. Secrets stay in it until a flow is made, since a text may turn out to be one later.
#[derive(Default)]
pub struct Entry {
    step: Fields,
    /// The arguments that gave an element by name, and the call's count of partial matches beforehand.
    named: Vec<&'static str>,
    partial_matches: u32,
    /// The tab that the call was bound to.
    bound: Option<String>,
    /// The tab and its address beforehand.
    from: Option<(String, String)>,
    /// The tab, and how its page stood, afterwards.
    tab: String,
    title: String,
    dialog: Option<String>,
    asks_to_sign_in: bool,
    /// The name of the focused element, and whether that is a secret field.
    focus: Option<(String, bool)>,
}

impl Entry {
    fn text_length(&self) -> usize {
        self.step.values().filter_map(Value::as_str).map(str::len).sum()
    }
}

fn by_name(method: &Method, args: &[Value]) -> Fields {
    let mut step = Fields::from_iter([("action".into(), method.name.into())]);
    for (param, value) in method.params.iter().zip(args) {
        match value {
            Value::Object(options) if *param == "options" => step.extend(options.clone()),
            _ => drop(step.insert(camel_case(param), value.clone())),
        }
    }
    step.retain(|_, value| !value.is_null());
    step
}

/// A click or a key that answers a dialog is noted as that answer, so that it can never be given to another.
fn answer_to_dialog(step: &Fields, tab: &Tab) -> Option<Fields> {
    let accept = match step["action"].as_str()? {
        "click" => tab.dialog_answer_by(&Target::try_from(step.get("target")?.clone()).ok()?),
        "press" => tab.dialog_answer_to(step.get("combo")?.as_str()?),
        _ => None,
    };
    Some(Fields::from_iter([("action".into(), "answerDialog".into()), ("accept".into(), accept?.into())]))
}

/// What a key types, if it is not a shortcut or a key such as Enter.
fn character_of(combo: &str) -> Option<String> {
    let Combo { modifiers, key } = Combo::parse(combo).ok()?;
    let is_plain = modifiers.iter().all(|held| held.bit() == Modifier::Shift.bit());
    key.text.filter(|text| is_plain && !text.contains(char::is_control))
}

fn stop_at(step: &mut Fields, reason: &str) {
    step.insert("stop".into(), reason.into());
}

fn text_of<'a>(step: &'a Fields, name: &str) -> Option<&'a str> {
    step.get(name)?.as_str()
}

impl Browser {
    /// To be called before the action, while its elements are still there.
    pub(in crate::browser) fn begin_entry(&self, call: &Call, method: &Method, args: &[Value]) -> Entry {
        let (bound, mut step) = (call.bound(), by_name(method, args));
        let (tab, mut named) = (self.tab_now(bound.as_deref()), Vec::new());
        if let Some(tab) = &tab {
            step = answer_to_dialog(&step, tab).unwrap_or(step);
            for name in ["target", "from", "to"] {
                let Some(given) = step.get(name).and_then(|it| Target::try_from(it.clone()).ok()) else { continue };
                named.extend(matches!(given, Target::Named { .. }).then_some(name));
                step[name] = json!(tab.lasting_target(&given));
                if step[name].is_null() {
                    step.shift_remove(name);
                    stop_at(&mut step, "Its element was not in a recent view of the page, so it has no name here.");
                }
            }
        }
        let from = tab.map(|tab| (tab.id.clone(), tab.url()));
        Entry { step, named, partial_matches: call.op.partial_matches(), bound, from, ..Entry::default() }
    }

    pub(in crate::browser) fn end_entry(&self, call: &Call, mut entry: Entry, page: &PageState) {
        if call.op.partial_matches() == entry.partial_matches {
            entry.named.iter().for_each(|name| entry.step[*name]["exact"] = true.into());
        }
        let focused = page.elements.iter().find(|element| element.states.iter().any(|state| state == "focused"));
        let focus = focused
            .map(|it| (it.name.clone(), it.value.as_deref().is_some_and(|value| SECRET_VALUES.contains(&value))));
        let (title, dialog) = (page.title.clone(), page.dialog.as_ref().map(|dialog| dialog.message.clone()));
        entry.asks_to_sign_in = page.dialog.as_ref().is_some_and(|dialog| dialog.r#type == "auth");
        let tab = call.last_tab().map(|tab| tab.id.clone()).unwrap_or_default();
        let mut journal = self.journal.lock();
        journal.text_kept += entry.text_length();
        if journal.overflowed || journal.entries.len() == MOST_STEPS || journal.text_kept > MOST_TEXT {
            *journal = Journal { overflowed: true, ..Journal::default() };
        } else {
            journal.entries.push(Entry { tab, title, dialog, focus, ..entry });
        }
    }

    pub(in crate::browser) async fn flow(&self, call: &Call, options: Option<FlowOptions>) -> Result<Flow> {
        let mut journal = self.journal.lock();
        if options.and_then(|options| options.restart) == Some(true) {
            journal.entries.retain(|entry| entry.bound != call.bound());
            journal.overflowed = false;
            journal.text_kept = journal.entries.iter().map(Entry::text_length).sum();
        }
        if journal.overflowed {
            let message =
                format!("More was done than a flow holds: {MOST_STEPS} steps, with {} MB of text.", MOST_TEXT >> 20);
            return Err(Error::new(Code::LimitExceeded, message, "Restart the flow, then do the part to keep."));
        }
        let entries: Vec<_> = journal.entries.iter().filter(|entry| entry.bound == call.bound()).collect();
        Ok(Flow::of(self.steps_of(&entries)))
    }

    /// Each with whether its value is a secret.
    fn steps_of(&self, entries: &[&Entry]) -> Vec<(Fields, bool)> {
        let (mut steps, mut tabs) = (Vec::<(Fields, bool)>::new(), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            let (before, mut step) = (index.checked_sub(1).map(|index| entries[index]), entry.step.clone());
            let action = text_of(&step, "action").unwrap_or_default().to_owned();
            let loads = matches!(&*action, "open" | "navigate");
            if loads && text_of(&step, "url").is_none_or(|url| url.trim().is_empty()) && !step.contains_key("isolated")
            {
                continue;
            }
            if let Some((tab, url)) = entry.from.as_ref().filter(|_| steps.is_empty() && !loads) {
                let start = Fields::from_iter([("action".into(), "navigate".into()), ("url".into(), json!(url))]);
                steps.push(self.with_field(start, None, None));
                tabs.push(tab);
            }
            match &*action {
                "clickAt" => drop(step.insert("expect".into(), json!(before.map(|before| &before.title)))),
                "answerDialog" => {
                    drop(step.insert("expect".into(), json!(before.and_then(|before| before.dialog.as_ref()))))
                }
                "selectTab" | "closeTab" => number_tab(&mut step, &tabs),
                _ => {}
            }
            if !tabs.contains(&&entry.tab) {
                tabs.push(&entry.tab);
            }
            let (step, is_secret) =
                self.with_field(step, before.and_then(|it| it.focus.as_ref()), entry.focus.as_ref());
            let signs_in = action == "answerDialog" && before.is_some_and(|before| before.asks_to_sign_in);
            let is_secret = is_secret || (signs_in && step.contains_key("text"));
            // A secret that was typed in pieces is one value.
            let is_typed = |step: &Fields| step["action"] == "type";
            match steps.last_mut() {
                Some((last, true))
                    if is_secret && is_typed(last) && is_typed(&step) && last["field"] == step["field"] =>
                {
                    last["text"] =
                        [last as &Fields, &step].map(|it| text_of(it, "text").unwrap_or_default()).concat().into();
                }
                _ => steps.push((step, is_secret)),
            }
        }
        steps
    }

    /// Names the value that a replay can change, and says whether it is a secret.
    fn with_field(
        &self,
        mut step: Fields,
        before: Option<&(String, bool)>,
        after: Option<&(String, bool)>,
    ) -> (Fields, bool) {
        let in_secret_field = [before, after].into_iter().flatten().any(|(_, is_secret)| *is_secret);
        let character = text_of(&step, "combo").and_then(character_of);
        if let Some(character) = character.filter(|_| in_secret_field) {
            step = Fields::from_iter([("action".into(), "type".into()), ("text".into(), character.into())]);
        }
        let action = text_of(&step, "action").unwrap_or_default();
        let Some(argument) = value_argument(action).filter(|it| step.contains_key(*it) || *it == "on") else {
            return (step, false);
        };
        if text_of(&step, "url") == Some("about:blank") {
            return (step, false);
        }
        let goes_to_focus = matches!(action, "type" | "paste");
        let redactor = &self.around.redactor;
        let holds_secret = |text: &str| {
            redactor.redact(text) != text
                || text.split(['\t', '\n', '\r']).chain([text]).any(|part| redactor.is_secret(part))
        };
        let given = step.get(argument).map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        let is_secret = (goes_to_focus && in_secret_field)
            || given.into_iter().flatten().filter_map(Value::as_str).any(holds_secret);
        let own_name = step.get("target").and_then(|target| target["name"].as_str().or(target["selector"].as_str()));
        let focus_name = before.filter(|_| goes_to_focus).map(|(name, _)| name.as_str());
        let field = own_name.or(focus_name).filter(|name| !name.is_empty()).unwrap_or(argument).to_owned();
        if argument == "on" {
            step.entry("on").or_insert(true.into());
        }
        step.insert("field".into(), field.into());
        (step, is_secret)
    }
}

/// Ids differ from run to run, so a tab goes by its place among those that the flow has been in.
fn number_tab(step: &mut Fields, tabs: &[&String]) {
    let Some(id) = step.shift_remove("id") else { return };
    match tabs.iter().position(|tab| id.as_str().is_some_and(|id| id.trim().eq_ignore_ascii_case(tab))) {
        Some(index) => drop(step.insert("tabNumber".into(), json!(index + 1))),
        None => stop_at(step, "Its tab is not one that the flow has been in."),
    }
}
