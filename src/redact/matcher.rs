//! Finds every form of every secret, in one pass over each layer of a text.

use super::scope::{Scope, Source};
use super::{forms, marker_around, unescaped};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

/// How many bytes on each side of an occurrence decide whether it counts.
const CONTEXT: usize = 200;

pub struct Matcher {
    /// `None` when the secrets outgrow the automaton's address space. Everything is then redacted.
    automaton: Option<AhoCorasick>,
    scopes: Vec<Scope>,
    longest_form: usize,
}

impl Matcher {
    pub fn new(secrets: &HashMap<String, Source>) -> Self {
        let mut patterns = BTreeMap::new();
        let mut add = |form: &[u8], scope: Scope| {
            // What looks like an escape in the secret itself is undone along with the real ones around it.
            for layer in unescaped::layers(form) {
                let known = patterns.entry(layer.bytes.to_ascii_lowercase()).or_insert(scope);
                *known = scope.max(*known);
            }
        };
        for (secret, &source) in secrets {
            let scope = Scope::of(secret, source);
            forms::spellings(secret).iter().flat_map(|it| forms::in_bytes(it)).for_each(|form| add(&form, scope));
            forms::in_base64(secret).iter().for_each(|form| add(form.as_bytes(), Scope::Anywhere));
        }
        // The default for few patterns is a DFA, which is slow to rebuild on each key and huge for a long secret.
        let kind = Some(AhoCorasickKind::ContiguousNFA);
        Self {
            automaton: AhoCorasick::builder().kind(kind).ascii_case_insensitive(true).build(patterns.keys()).ok(),
            longest_form: patterns.keys().map(|form| unescaped::widest(form)).max().unwrap_or(0),
            scopes: patterns.into_values().collect(),
        }
    }

    pub fn longest_form(&self) -> usize {
        self.longest_form
    }

    /// Adds the byte range of each occurrence that counts.
    pub fn find(&self, text: &str, spans: &mut Vec<Range<usize>>) {
        let Some(automaton) = &self.automaton else { return spans.push(0..text.len()) };
        for layer in unescaped::layers(text.as_bytes()) {
            let part = |span: Range<usize>| String::from_utf8_lossy(&layer.bytes[span]);
            for found in automaton.find_overlapping_iter(&*layer.bytes) {
                let (scope, span) = (self.scopes[found.pattern().as_usize()], layer.in_text(found.range()));
                if text.get(span.clone()).is_none_or(str::is_empty) || !spares_markers(text, &span) {
                    continue;
                }
                let before = part(found.start().saturating_sub(CONTEXT)..found.start());
                let after = part(found.end()..layer.bytes.len().min(found.end() + CONTEXT));
                // An escaped space is inside a value, where a real one ends it.
                let goes_on = after.starts_with(' ') && !text[span.end..].starts_with(' ');
                if scope.covers(&before, &part(found.range()), &after) && !(goes_on && scope < Scope::WholeToken) {
                    spans.push(span);
                }
            }
        }
    }
}

fn spares_markers(text: &str, span: &Range<usize>) -> bool {
    marker_around(text, span.start).or(marker_around(text, span.end)).is_none()
}
