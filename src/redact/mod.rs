//! Replaces known secrets, in any of their usual encodings, in everything that leaves the engine.

mod forms;
mod matcher;
#[cfg(test)]
mod tests;
mod unescaped;

use matcher::Matcher;
use parking_lot::Mutex;
use serde_json::Value;
use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

const MARKER: &str = "[redacted]";
const LONGEST_QUOTE: usize = 300;
const MAX_RECENT: usize = 64;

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
}

#[derive(Default)]
struct Group {
    secrets: HashSet<String>,
    /// Built on first use after a change.
    matcher: Option<Arc<Matcher>>,
}

impl State {
    fn add(&mut self, secret: &str) -> bool {
        if secret.is_empty() || self.recent.secrets.contains(secret) || self.older.secrets.contains(secret) {
            return false;
        }
        if self.recent.secrets.len() >= MAX_RECENT {
            self.older.secrets.extend(self.recent.secrets.drain());
            self.older.matcher = None;
        }
        self.recent.matcher = None;
        self.recent.secrets.insert(secret.to_owned())
    }

    fn remove(&mut self, secret: &str) {
        for group in [&mut self.recent, &mut self.older] {
            if group.secrets.remove(secret) {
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
    /// Redacts `secret` from now on.
    pub fn track(&self, secret: &str) {
        let mut state = self.state.lock();
        state.add(secret);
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
        if state.add(secret) {
            state.unfinished = Some(secret.to_owned());
        }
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
        if self.is_empty() {
            return;
        }
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) => {
                    if let Cow::Owned(redacted) = self.redact(text) {
                        *text = redacted;
                    }
                }
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => pending
                    .extend(fields.iter_mut().filter(|(key, _)| !keep.contains(&key.as_str())).map(|(_, field)| field)),
                Value::Null | Value::Bool(_) | Value::Number(_) => {}
            }
        }
    }

    /// The byte ranges to hide, in order, with overlapping ones joined.
    fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        self.matchers().for_each(|matcher| matcher.find(text, &mut spans));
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
