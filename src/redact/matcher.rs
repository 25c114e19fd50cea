//! Finds every form of every secret in one pass, and decides which occurrences of a short one count.

use super::{MARKER, forms, marker_around, unescaped};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::collections::HashSet;
use std::ops::Range;

/// Where an occurrence counts. Short secrets turn up by chance, and marking those would also give them away.
#[derive(Clone, Copy)]
enum Scope {
    WholeValue,
    WholeToken,
    Anywhere,
}

pub struct Matcher {
    /// `None` when the secrets outgrow the automaton's address space. Everything is then redacted.
    automaton: Option<AhoCorasick>,
    scopes: Vec<Scope>,
    /// Finds the longer secrets in unescaped text. `None` when none has a character that is ever escaped.
    in_addresses: Option<AhoCorasick>,
    longest_form: usize,
}

impl Matcher {
    pub fn new(secrets: &HashSet<String>) -> Self {
        let (mut patterns, mut scopes, mut escapable) = (Vec::new(), Vec::new(), Vec::new());
        for spelling in secrets.iter().flat_map(|secret| forms::spellings(secret)) {
            let scope = match spelling.chars().count() {
                ..=2 => Scope::WholeValue,
                3..=5 => Scope::WholeToken,
                _ => Scope::Anywhere,
            };
            if matches!(scope, Scope::Anywhere) && !spelling.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                escapable.extend(forms::in_bytes(&spelling).iter().map(|bytes| unescaped::pattern(bytes)));
            }
            patterns.extend(forms::encodings(&spelling));
            scopes.resize(patterns.len(), scope);
        }
        for form in secrets.iter().flat_map(|secret| forms::in_bytes(secret)).flat_map(|it| forms::in_base64(&it)) {
            escapable.extend(form.contains(['+', '/']).then(|| unescaped::pattern(form.as_bytes())));
            patterns.push(form);
        }
        scopes.resize(patterns.len(), Scope::Anywhere);
        let longest_form = patterns.iter().map(|form| form.encode_utf16().count()).max().unwrap_or(0);
        let in_addresses = if escapable.is_empty() { None } else { automaton(&escapable) };
        Self { automaton: automaton(&patterns), scopes, in_addresses, longest_form }
    }

    pub fn longest_form(&self) -> usize {
        self.longest_form
    }

    /// Adds the byte range of each occurrence that counts.
    pub fn find(&self, text: &str, spans: &mut Vec<Range<usize>>) {
        let Some(automaton) = &self.automaton else { return spans.push(0..text.len()) };
        let content = text.len() - text.trim_start().len()..text.trim_end().len();
        for found in automaton.find_overlapping_iter(text) {
            let span = found.range();
            let (before, secret, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
            let counts = match self.scopes[found.pattern().as_usize()] {
                Scope::WholeValue => span == content || secret.len() == text.len() || is_value(before, after),
                Scope::WholeToken => is_token(before, secret, after),
                Scope::Anywhere => true,
            };
            if counts && spares_markers(text, &span) {
                spans.push(span);
            }
        }
        let Some(in_addresses) = self.in_addresses.as_ref().filter(|_| text.contains(['%', '+'])) else { return };
        let (bytes, offsets) = unescaped::unescape(text);
        let found =
            in_addresses.find_overlapping_iter(&bytes).map(|found| offsets[found.start()]..offsets[found.end()]);
        spans.extend(found.filter(|span| text.get(span.clone()).is_some() && spares_markers(text, span)));
    }
}

/// The default for few patterns is a DFA, which is slow to rebuild on each key and huge for a long secret.
fn automaton(patterns: &[impl AsRef<[u8]>]) -> Option<AhoCorasick> {
    AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(patterns).ok()
}

fn spares_markers(text: &str, span: &Range<usize>) -> bool {
    marker_around(text, span.start).or(marker_around(text, span.end)).is_none()
}

/// A whole query or form value, or a whole JSON string that is not a key.
fn is_value(before: &str, after: &str) -> bool {
    let after_quote = after.strip_prefix('"').or_else(|| after.strip_prefix("\\\""));
    if before.ends_with('=') {
        after_quote.is_some() || after.chars().next().is_none_or(|c| "&#;".contains(c) || c.is_whitespace())
    } else {
        before.ends_with('"') && after_quote.is_some_and(|rest| !rest.starts_with(':'))
    }
}

/// Not a piece of a longer word or number. A marker stands for a word, so a second pass finds nothing new.
fn is_token(before: &str, secret: &str, after: &str) -> bool {
    let joined_before = before.ends_with(MARKER) || before.ends_with(is_word) && !ends_in_escape(before);
    let joined_after = after.starts_with(MARKER) || after.starts_with(is_word);
    let cuts_start = secret.starts_with(is_word) && (joined_before || continues_number_before(before, secret));
    let cuts_end = secret.ends_with(is_word) && (joined_after || continues_number_after(secret, after));
    !cuts_start && !cuts_end
}

/// Scripts without letter case mostly write no spaces either, so their characters do not extend a token.
fn is_word(c: char) -> bool {
    c.is_ascii_digit() || c.is_lowercase() || c.is_uppercase()
}

/// `%20`, `%2520`, `\n` and `\u003e` end in a letter or digit but stand for a separator.
fn ends_in_escape(text: &str) -> bool {
    match text.as_bytes() {
        [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', high, low] | [.., b'%', b'2', b'5', high, low] | [.., b'\\', b'u', _, _, high, low] => {
            high.is_ascii_hexdigit() && low.is_ascii_hexdigit()
        }
        _ => false,
    }
}

fn continues_number_before(before: &str, secret: &str) -> bool {
    let Some(rest) = before.strip_suffix(['.', ',']) else { return false };
    is_one_number(rest, before.ends_with('.'), secret)
}

fn continues_number_after(secret: &str, after: &str) -> bool {
    let Some(rest) = after.strip_prefix(['.', ',']) else { return false };
    is_one_number(secret, after.starts_with('.'), rest)
}

/// Digits around a decimal point, or around a comma that groups thousands rather than separates a list.
fn is_one_number(left: &str, is_point: bool, right: &str) -> bool {
    let digits_left = left.bytes().rev().take(4).take_while(u8::is_ascii_digit).count();
    let digits_right = right.bytes().take(4).take_while(u8::is_ascii_digit).count();
    let groups = (1..=3).contains(&digits_left) && digits_right == 3;
    groups || is_point && digits_left > 0 && digits_right > 0
}
