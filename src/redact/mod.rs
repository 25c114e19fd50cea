//! Replaces known secrets, in any of their usual encodings, in everything that leaves the engine.

mod forms;
mod matcher;
mod scope;
#[cfg(test)]
mod tests;
mod unescaped;

use matcher::Matcher;
use parking_lot::Mutex;
use scope::Source;
use serde_json::Value;
use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

const MARKER: &str = "[redacted]";
const LONGEST_QUOTE: usize = 300;
const MAX_RECENT: usize = 64;
const MOST_OWN_PATHS: usize = 32;

/// The secrets of one browser. It has no `Debug`, so that they cannot be printed by accident.
#[derive(Default)]
pub struct Redactor {
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// New secrets gather apart from the rest, so that a keystroke rebuilds only a small matcher.
    recent: Group,
    older: Group,
    /// The one secret that may still be an unfinished value.
    unfinished: Option<String>,
    own_paths: VecDeque<String>,
}

#[derive(Default)]
struct Group {
    secrets: HashMap<String, Source>,
    /// Built on first use after a change.
    matcher: Option<Arc<Matcher>>,
}

impl State {
    fn add(&mut self, secret: &str, source: Source) -> bool {
        let known = self.recent.secrets.get(secret).or(self.older.secrets.get(secret));
        if secret.is_empty() || known.is_some_and(|known| *known >= source) {
            return false;
        }
        if self.recent.secrets.len() >= MAX_RECENT {
            self.older.secrets.extend(self.recent.secrets.drain());
            self.older.matcher = None;
        }
        self.recent.matcher = None;
        self.recent.secrets.insert(secret.to_owned(), source);
        true
    }

    fn remove(&mut self, secret: &str) {
        for group in [&mut self.recent, &mut self.older] {
            if group.secrets.remove(secret).is_some() {
                group.matcher = None;
            }
        }
    }
}

impl Group {
    fn matcher(&mut self) -> Option<Arc<Matcher>> {
        let Self { secrets, matcher } = self;
        (!secrets.is_empty()).then(|| matcher.get_or_insert_with(|| Arc::new(Matcher::new(secrets))).clone())
    }
}

impl Redactor {
    /// Redacts `secret` from now on. If it could be an ordinary word or number, then only as the value of a key.
    pub fn track(&self, secret: &str) {
        self.keep(secret, Source::Seen);
    }

    /// Redacts `secret` from now on, however ordinary it looks.
    pub fn declare(&self, secret: &str) {
        self.keep(secret, Source::Declared);
    }

    /// Tracks the password of `user:password@host`.
    pub fn track_password_in(&self, address: &str) {
        for span in passwords_in_addresses(address) {
            self.track(&percent_encoding::percent_decode_str(&address[span]).decode_utf8_lossy());
        }
    }

    /// Leaves the path of a file that we have just written whole, since the caller has to open it.
    pub fn spare(&self, path: &std::path::Path) {
        let (path, paths) = (path.to_string_lossy(), &mut self.state.lock().own_paths);
        paths.push_front(crate::wording::quoted(&path));
        paths.push_front(path.into());
        paths.truncate(MOST_OWN_PATHS);
    }

    fn keep(&self, secret: &str, source: Source) {
        let mut state = self.state.lock();
        state.add(secret, source);
        state.unfinished.take_if(|unfinished| unfinished == secret);
    }

    /// Tracks a field's value as it grows key by key, and forgets the value it had one key ago.
    /// A value that was already a secret when the typing passed through it is kept.
    pub fn track_typed(&self, secret: &str) {
        let Some((last_key, _)) = secret.char_indices().next_back() else { return };
        let before = &secret[..last_key];
        // Card fields insert a separator together with the next digit.
        let before_separator = before.strip_suffix([' ', '-']).unwrap_or(before);
        let mut state = self.state.lock();
        if let Some(outgrown) = state.unfinished.take_if(|value| value == before || value == before_separator) {
            state.remove(&outgrown);
        }
        if state.add(secret, Source::Seen) {
            state.unfinished = Some(secret.to_owned());
        }
    }

    /// Whether `text` is itself a tracked secret, however ordinary it looks.
    pub fn is_secret(&self, text: &str) -> bool {
        let state = self.state.lock();
        [&state.recent, &state.older].iter().any(|group| group.secrets.contains_key(text))
    }

    pub fn is_empty(&self) -> bool {
        let state = self.state.lock();
        state.recent.secrets.is_empty() && state.older.secrets.is_empty()
    }

    /// How many UTF-16 units past a cut are needed to recognise a secret that straddles it.
    pub fn slack(&self) -> usize {
        self.matchers().map(|matcher| matcher.longest_form()).max().unwrap_or(0)
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let spans = self.spans(text);
        if spans.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(replace(text, &spans, text.len()).0) }
    }

    pub fn redact_in_place(&self, text: &mut String) {
        if let Cow::Owned(redacted) = self.redact(text) {
            *text = redacted;
        }
    }

    /// Redacts all of `text`, then keeps what is left of its first `max_chars` characters.
    /// The result is at most `max_chars` long, and ends in "…" when something was left out.
    pub fn clip(&self, text: &str, max_chars: usize) -> String {
        let (mut shown, consumed) = replace(text, &self.spans(text), offset_of_char(text, max_chars));
        if consumed == text.len() && offset_of_char(&shown, max_chars) == shown.len() {
            return shown;
        }
        let Some(room) = max_chars.checked_sub(1) else { return String::new() };
        let cut = offset_of_char(&shown, room);
        shown.truncate(marker_around(&shown, cut).unwrap_or(cut));
        shown.push('…');
        shown
    }

    /// Page text for a message: redacted, then cut, then quoted.
    pub fn quote(&self, text: &str) -> String {
        crate::wording::quoted(&self.clip(text, LONGEST_QUOTE))
    }

    /// How much of a text to fetch so that a secret which straddles the cut at `shown` arrives whole.
    pub fn fetch_length(&self, shown: usize) -> usize {
        // A secret may also be one that the same reply is about to reveal.
        2 * shown + self.slack()
    }

    /// Redacts every string in `value`, except those under a key in `keep`.
    pub fn redact_json(&self, value: &mut Value, keep: &[&str]) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) => self.redact_in_place(text),
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => pending
                    .extend(fields.iter_mut().filter(|(key, _)| !keep.contains(&key.as_str())).map(|(_, field)| field)),
                Value::Null | Value::Bool(_) | Value::Number(_) => {}
            }
        }
    }

    /// The byte ranges to hide, in order, with overlapping ones joined.
    fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<_> = passwords_in_addresses(text).collect();
        self.matchers().for_each(|matcher| matcher.find(text, &mut spans));
        if !spans.is_empty() {
            for (start, path) in self.state.lock().own_paths.iter().filter_map(|it| Some((text.find(it)?, it))) {
                spans.retain(|span| span.start < start || span.end > start + path.len());
            }
        }
        spans.sort_unstable_by_key(|span| span.start);
        spans.dedup_by(|next, span| {
            let overlaps = next.start < span.end;
            if overlaps {
                span.end = span.end.max(next.end);
            }
            overlaps
        });
        spans
    }

    fn matchers(&self) -> impl Iterator<Item = Arc<Matcher>> {
        let mut state = self.state.lock();
        [state.recent.matcher(), state.older.matcher()].into_iter().flatten()
    }
}

/// A script's result, without the strings in it that are what a secret field holds, however ordinary those look.
pub fn without_field_values(mut json: String, values: &[String]) -> String {
    for value in values.iter().map(|value| Value::from(value.as_str()).to_string()) {
        let found = json.match_indices(&value).map(|(start, _)| start + 1..start + value.len() - 1);
        let spans: Vec<_> = found.filter(|span| scope::is_string(&json[..span.start], &json[span.end..])).collect();
        json = replace(&json, &spans, json.len()).0;
    }
    json
}

/// The passwords of web addresses are secret whether or not they are tracked.
fn passwords_in_addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    // Nearly no text has an @, and that is quicker to see than a search is to begin.
    let slashes = text.as_bytes().contains(&b'@').then(|| text.match_indices("://"));
    slashes.into_iter().flatten().filter_map(|(at, slashes)| {
        ["http", "https", "ws", "wss"].iter().find(|scheme| text[..at].ends_with(**scheme))?;
        let start = at + slashes.len();
        let authority = text[start..].split(|c: char| "/?#\"<>".contains(c) || c.is_whitespace()).next()?;
        let password = start + authority.find(':')? + 1..start + authority.rfind('@')?;
        (!password.is_empty()).then_some(password)
    })
}

/// `text[..end]` with a marker for each span that starts in it, and how many bytes of `text` that stands for.
fn replace(text: &str, spans: &[Range<usize>], end: usize) -> (String, usize) {
    let mut shown = String::with_capacity(end);
    let mut consumed = 0;
    for span in spans.iter().take_while(|span| span.start < end) {
        shown.push_str(&text[consumed..span.start]);
        shown.push_str(MARKER);
        consumed = span.end;
    }
    let end = end.max(consumed);
    shown.push_str(&text[consumed..end]);
    (shown, end)
}

fn offset_of_char(text: &str, index: usize) -> usize {
    if text.len() <= index {
        return text.len();
    }
    text.char_indices().nth(index).map_or(text.len(), |(offset, _)| offset)
}

/// The start of the marker that `offset` falls strictly inside.
fn marker_around(text: &str, offset: usize) -> Option<usize> {
    (offset.saturating_sub(MARKER.len() - 1)..offset)
        .find(|&start| text.as_bytes()[start..].starts_with(MARKER.as_bytes()))
}
