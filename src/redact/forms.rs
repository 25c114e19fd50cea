//! The ways one secret is written by the time a page, a URL or a server shows it again.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::BTreeSet;

/// The base64 of anything shorter could turn up by chance.
const SHORTEST_IN_BASE64: usize = 8;

// What a URL parser escapes in each part of a URL. Parsers disagree about `^` and `|` in paths.
const FRAGMENT: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');
const QUERY: &AsciiSet = &FRAGMENT.remove(b'`').add(b'\'');
const PATH: &AsciiSet = &FRAGMENT.add(b'{').add(b'}');
const WHATWG_PATH: &AsciiSet = &PATH.add(b'^');
const CHROMIUM_PATH: &AsciiSet = &WHATWG_PATH.add(b'|');
// What `encodeURI`, `encodeURIComponent`, a submitted form and a server's library escape.
const URI: &AsciiSet = &CHROMIUM_PATH.add(b'%').add(b'[').add(b']').add(b'\\');
const COMPONENT: &AsciiSet = &RFC_3986.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');
const FORM: &AsciiSet = &RFC_3986.remove(b'*').add(b'~');
const RFC_3986: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The secret as a person might read it: as given, with its white space collapsed, or regrouped as a card number.
pub fn spellings(secret: &str) -> BTreeSet<String> {
    let collapsed = secret.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut spellings = BTreeSet::from([secret.to_owned(), secret.trim().to_owned(), collapsed]);
    spellings.extend(card_groupings(secret));
    spellings.remove("");
    spellings
}

fn card_groupings(secret: &str) -> Vec<String> {
    let digits: String = secret.chars().filter(|&c| c != '-' && !c.is_whitespace()).collect();
    if !(12..=19).contains(&digits.len()) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Vec::new();
    }
    let fours: Vec<_> = (0..digits.len()).step_by(4).map(|start| &digits[start..digits.len().min(start + 4)]).collect();
    let american_express = [&digits[..4], &digits[4..10], &digits[10..]];
    ["", " ", "\u{a0}", "-"].iter().flat_map(|gap| [fours.join(gap), american_express.join(gap)]).collect()
}

/// A spelling as it is, encoded once, and that again inside a JSON string or a URL parameter.
pub fn encodings(spelling: &str) -> BTreeSet<String> {
    let mut forms = BTreeSet::from([spelling.to_owned()]);
    if spelling.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return forms;
    }
    forms.extend(in_urls(spelling));
    forms.extend(in_json(spelling));
    forms.extend(in_html(spelling));
    let nested: Vec<_> = forms.iter().flat_map(|form| [json(form), percent(form, COMPONENT)]).collect();
    forms.extend(nested);
    forms
}

/// In UTF-8, and in the Latin-1 of old forms and of `btoa`.
pub fn in_bytes(secret: &str) -> BTreeSet<Vec<u8>> {
    let latin1 = secret.chars().map(|c| u8::try_from(c).ok()).collect::<Option<_>>();
    std::iter::once(secret.as_bytes().to_vec()).chain(latin1).collect()
}

/// The letters that a secret alone decides, wherever it starts in the encoded bytes: `user:password` is one such.
pub fn in_base64(secret: &[u8]) -> Vec<String> {
    let starts = if secret.len() < SHORTEST_IN_BASE64 { 0..0 } else { 0..3 };
    let encode = |skipped: usize| {
        let bytes = [&[0; 2][..skipped], secret].concat();
        let decided = (8 * skipped).div_ceil(6)..8 * bytes.len() / 6;
        [STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|alphabet| alphabet.encode(&bytes)[decided.clone()].to_owned())
    };
    starts.flat_map(encode).collect()
}

fn in_urls(text: &str) -> Vec<String> {
    let mut forms = Vec::from([FRAGMENT, QUERY, URI, COMPONENT, RFC_3986].map(|set| percent(text, set)));
    forms.extend([FORM, COMPONENT, RFC_3986].map(|set| percent(text, set).replace("%20", "+")));
    // Pasted into a URL unescaped, a `?` or `#` in the secret starts the next part, which has other rules.
    let (before_fragment, fragment) = text.split_at(text.find('#').unwrap_or(text.len()));
    let (path, query) = before_fragment.split_at(before_fragment.find('?').unwrap_or(before_fragment.len()));
    let fragment = percent(fragment, FRAGMENT);
    forms.push(percent(before_fragment, QUERY) + &fragment);
    forms.extend(
        [PATH, WHATWG_PATH, CHROMIUM_PATH]
            .map(|set| percent(&path.replace('\\', "/"), set) + &percent(query, QUERY) + &fragment),
    );
    let lower_case: Vec<_> = forms.iter().map(|form| lower_hex(form)).collect();
    forms.extend(lower_case);
    forms
}

fn percent(text: &str, set: &'static AsciiSet) -> String {
    utf8_percent_encode(text, set).to_string()
}

fn lower_hex(encoded: &str) -> String {
    let mut since_percent = usize::MAX;
    let lower = |c: char| {
        since_percent = if c == '%' { 0 } else { since_percent.saturating_add(1) };
        if since_percent <= 2 { c.to_ascii_lowercase() } else { c }
    };
    encoded.chars().map(lower).collect()
}

/// As JavaScript, Python, PHP, Go and .NET write a string.
fn in_json(text: &str) -> Vec<String> {
    let plain = json(text);
    let lower = |unit| format!("\\u{unit:04x}");
    let upper = |unit| format!("\\u{unit:04X}");
    let ascii = escape_units(&plain, |c| !c.is_ascii(), lower);
    vec![
        ascii.replace('/', "\\/"),
        ascii,
        escape_units(&plain, |c| !c.is_ascii(), upper),
        escape_units(&plain, |c| "<>&\u{2028}\u{2029}".contains(c), lower),
        escape_units(&plain.replace("\\\"", "\\u0022"), |c| !c.is_ascii() || "<>&'+`".contains(c), upper),
        plain,
    ]
}

fn json(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn escape_units(text: &str, escapes: fn(char) -> bool, escape: fn(u16) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if escapes(c) {
            escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|&unit| escape(unit)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// As the DOM serialises text and attributes, and as template engines escape.
fn in_html(text: &str) -> Vec<String> {
    let ampersands = text.replace('&', "&amp;");
    let tags = ampersands.replace('<', "&lt;").replace('>', "&gt;");
    let quotes = tags.replace('"', "&quot;");
    let serialised = [&ampersands.replace('"', "&quot;"), &tags, &quotes].map(|form| form.replace('\u{a0}', "&nbsp;"));
    let mut forms = Vec::from(serialised);
    forms.extend(["'", "&#39;", "&#039;", "&#x27;", "&apos;"].map(|apostrophe| quotes.replace('\'', apostrophe)));
    forms.push(tags.replace('"', "&#34;").replace('\'', "&#39;"));
    forms
}
