//! What the page and the browser have logged for a tab.

use crate::cdp::Session;
use crate::cdp::commands::DiscardConsoleEntries;
use crate::cdp::events::{Event, RemoteObject, StackTrace};
use crate::tab::Tab;
use serde::Serialize;
use serde_json::Value;
use std::collections::VecDeque;
use std::time::{SystemTime, UNIX_EPOCH};

const MOST_ENTRIES: usize = 1000;
const LONGEST_TEXT: usize = 2000;
/// The browser cuts the values in a preview at this length, possibly in the middle of a secret.
const PREVIEW_CUT: usize = 100;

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
    /// `url:line`, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    r#where: Option<String>,
}

/// The newest 1,000 entries of a tab's console, oldest first.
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
    entries: VecDeque<ConsoleEntry>,
    dropped: usize,
}

impl Console {
    fn push(&mut self, entry: ConsoleEntry) {
        if self.entries.len() == MOST_ENTRIES {
            self.entries.pop_front();
            self.dropped += 1;
        }
        self.entries.push_back(entry);
    }

    pub fn note_navigation(&mut self, url: &str) {
        let at = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as f64;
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
        Some(Self { at: if entry.at == 0.0 { now } else { entry.at }, ..entry })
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
                let r#where = place(&details.url, Some(details.line_number)).or_else(|| top_of(&details.stack_trace));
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
    pub fn console(&self) -> ConsoleLog {
        let console = self.console.lock();
        let present = |entry: &ConsoleEntry| ConsoleEntry {
            text: self.around.redactor.clip(&entry.text, LONGEST_TEXT),
            ..entry.clone()
        };
        ConsoleLog { entries: console.entries.iter().map(present).collect(), dropped: console.dropped }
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

fn top_of(stack: &StackTrace) -> Option<String> {
    stack.call_frames.iter().find_map(|frame| place(&frame.url, Some(frame.line_number)))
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
