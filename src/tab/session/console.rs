//! What the page and the browser have logged for a tab.

use super::Since;
use crate::cdp::Session;
use crate::cdp::commands::DiscardConsoleEntries;
use crate::cdp::events::{Event, RemoteObject, StackTrace};
use crate::op::Op;
use crate::tab::Tab;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::VecDeque;
use std::time::{SystemTime, UNIX_EPOCH};
use tokio::time::Instant;

const MOST_ENTRIES: usize = 1000;
const LONGEST_TEXT: usize = 2000;
/// The browser cuts the values in a preview at this length, possibly in the middle of a secret.
const PREVIEW_CUT: usize = 100;

/// Which entries to give.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct ConsoleOptions {
    /// The current page's by default.
    since: Option<Since>,
}

/// One line of the console.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ConsoleEntry {
    /// When it was logged, in milliseconds since 1970.
    at: f64,
    /// How serious it is.
    #[cfg_attr(test, ts(type = r#""error" | "warning" | "info" | "log" | "debug""#))]
    level: &'static str,
    /// `console`, `exception`, `page` for a navigation, or the browser's own, such as `network`.
    source: String,
    /// Up to 2,000 characters.
    text: String,
    /// `url:line`, where that is known: in the source, if the script has a source map.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    r#where: Option<String>,
}

/// Entries of a tab's console, which keeps the newest 1,000.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ConsoleLog {
    /// Oldest first.
    entries: Vec<ConsoleEntry>,
    /// How many older ones are no longer kept.
    dropped: usize,
}

#[derive(Default)]
pub struct Console {
    /// With the time that each came. Here `where` has a column too, where that is known.
    entries: VecDeque<(Instant, ConsoleEntry)>,
    dropped: usize,
    last_dropped: Option<Instant>,
    /// When the current page replaced the one before, and how many had been logged by then.
    page: Option<(Instant, usize)>,
}

impl Console {
    fn push(&mut self, entry: ConsoleEntry) {
        if self.entries.len() == MOST_ENTRIES {
            self.last_dropped = self.entries.pop_front().map(|(came, _)| came);
            self.dropped += 1;
        }
        self.entries.push_back((Instant::now(), entry));
    }

    fn since(&self, since: Since, acted_at: Instant) -> ConsoleLog {
        let (start, before) = match (since, self.page) {
            (Since::Page, Some((began, before))) => (Some(began), before),
            (Since::Action, page) => (Some(acted_at), page.filter(|it| it.0 <= acted_at).map_or(0, |it| it.1)),
            _ => (None, 0),
        };
        let entries = self.entries.iter().filter(|(came, _)| Some(*came) >= start).map(|(_, entry)| entry.clone());
        let dropped = if self.last_dropped >= start { self.dropped.saturating_sub(before) } else { 0 };
        ConsoleLog { entries: entries.collect(), dropped }
    }

    pub fn note_navigation(&mut self, url: &str) {
        let at = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as f64;
        self.page = Some((Instant::now(), self.dropped + self.entries.len()));
        self.push(ConsoleEntry::of_navigation(at, format!("Loaded {url}")));
    }
}

impl ConsoleEntry {
    /// For a caller with a CDP connection of its own. `now` stands in where the event gives no time.
    pub fn of(method: &str, params: &Value, now: f64) -> Option<Self> {
        let mut entry = match Event::parse(method, &params.to_string())? {
            Event::ContextsCleared(_) => Self::of_navigation(now, "A new document was loaded.".into()),
            event => Self::logged_in(event).filter(|entry| !entry.source.is_empty())?,
        };
        if let Some((end, _)) = entry.text.char_indices().nth(LONGEST_TEXT) {
            entry.text = format!("{}… ({} more characters)", &entry.text[..end], entry.text[end..].chars().count());
        }
        entry.drop_column();
        Some(Self { at: if entry.at == 0.0 { now } else { entry.at }, ..entry })
    }

    /// Only a source map needs it. The browser's own entries have none.
    fn drop_column(&mut self) {
        if let ("console" | "exception", Some(place)) = (self.source.as_str(), &mut self.r#where) {
            place.truncate(place.rfind(':').unwrap_or(place.len()));
        }
    }

    fn of_navigation(at: f64, text: String) -> Self {
        Self { at, level: "info", source: "page".into(), text, r#where: None }
    }

    fn logged_in(event: Event) -> Option<Self> {
        let (at, level, source, text, r#where) = match event {
            Event::ConsoleCalled(call) => {
                (call.timestamp, call.r#type, "console".into(), formatted(&call.args), top_of(&call.stack_trace))
            }
            Event::ExceptionThrown(thrown) => {
                let details = thrown.exception_details;
                let r#where = position(&details.url, details.line_number, details.column_number)
                    .or_else(|| top_of(&details.stack_trace));
                let lead = if details.exception.is_some() { format!("{} ", details.text) } else { String::new() };
                (thrown.timestamp, "error".into(), "exception".into(), lead + &details.thrown(), r#where)
            }
            Event::LogEntryAdded(added) => {
                let entry = added.entry;
                (entry.timestamp, entry.level, entry.source, entry.text, place(&entry.url, entry.line_number))
            }
            _ => return None,
        };
        let level = match level.as_str() {
            "error" | "assert" => "error",
            "warning" => "warning",
            "info" => "info",
            "debug" | "verbose" => "debug",
            _ => "log",
        };
        Some(Self { at: at.round(), level, source, text, r#where })
    }
}

impl Tab {
    pub async fn console(&self, op: &Op, options: ConsoleOptions) -> ConsoleLog {
        let acted_at = self.acted_at.lock().unwrap_or(self.attached_at);
        let ConsoleLog { mut entries, dropped } =
            self.console.lock().since(options.since.unwrap_or_default(), acted_at);
        let texts = entries.iter().rev().flat_map(|it| it.r#where.iter().chain([&it.text])).map(String::as_str);
        let maps = self.source_maps(op, texts.collect()).await;
        for entry in &mut entries {
            entry.text = self.around.redactor.clip(&maps.apply(&entry.text), LONGEST_TEXT);
            entry.r#where = entry.r#where.as_ref().map(|place| maps.apply(place));
            entry.drop_column();
        }
        ConsoleLog { entries, dropped }
    }

    pub(in crate::tab) fn log(&self, session: &Session, event: Event) {
        let Some(mut entry) = ConsoleEntry::logged_in(event) else { return };
        // More is kept than is shown, for secrets that are only tracked later.
        if let Some((end, _)) = entry.text.char_indices().nth(self.around.redactor.fetch_length(LONGEST_TEXT)) {
            entry.text = entry.text[..end].to_owned();
        }
        let mut console = self.console.lock();
        console.push(entry);
        // The browser keeps every logged object alive for us until it is told not to.
        if console.dropped % MOST_ENTRIES == 1 {
            session.notify(DiscardConsoleEntries {});
        }
    }
}

fn place(url: &str, line: Option<i64>) -> Option<String> {
    let url = if url.starts_with("data:") { "data:" } else { url };
    (!url.is_empty()).then(|| line.map_or(url.to_owned(), |line| format!("{url}:{}", line + 1)))
}

fn position(url: &str, line: i64, column: i64) -> Option<String> {
    Some(format!("{}:{}", place(url, Some(line))?, column + 1))
}

fn top_of(stack: &StackTrace) -> Option<String> {
    stack.call_frames.iter().find_map(|frame| position(&frame.url, frame.line_number, frame.column_number))
}

/// Applies `%s` and its kin as the console does.
fn formatted(args: &[RemoteObject]) -> String {
    let mut rest = args.iter().map(shown);
    let mut text = String::new();
    if let Some(Value::String(format)) = args.first().map(|first| &first.value) {
        rest.next();
        let mut pieces = format.split('%');
        text.extend(pieces.next());
        while let Some(piece) = pieces.next() {
            // `%%` is a percent sign, but only where there is something to format.
            if piece.is_empty() && args.len() > 1 {
                text += "%";
                text.extend(pieces.next());
                continue;
            }
            match piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| rest.next()).flatten() {
                Some(_) if piece.starts_with('c') => text += &piece[1..],
                Some(value) => text += &(value + &piece[1..]),
                None => text += &format!("%{piece}"),
            }
        }
    }
    Some(text).filter(|text| !text.is_empty()).into_iter().chain(rest).collect::<Vec<_>>().join(" ")
}

fn shown(object: &RemoteObject) -> String {
    match (&object.value, &object.preview) {
        (Value::String(text), _) => text.clone(),
        (_, Some(preview)) if matches!(object.subtype.as_str(), "" | "array") => {
            let is_array = object.subtype == "array";
            let entries = preview.properties.iter().map(|property| {
                let value = match property.r#type.as_str() {
                    "string" if property.value.encode_utf16().count() >= PREVIEW_CUT => "(long text)".into(),
                    "string" => crate::wording::quoted(&property.value),
                    _ => property.value.clone(),
                };
                if is_array { value } else { format!("{}: {value}", property.name) }
            });
            let inner = entries.chain(preview.overflow.then(|| "…".into())).collect::<Vec<_>>().join(", ");
            if is_array { format!("[{inner}]") } else { format!("{{{inner}}}") }
        }
        _ if object.r#type == "undefined" => "undefined".into(),
        (value, _) => {
            object.description.clone().or(object.unserializable_value.clone()).unwrap_or_else(|| value.to_string())
        }
    }
}
