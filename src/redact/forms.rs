//! The ways one secret is written by the time a page or a server shows it again, escapes aside.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use encoding_rs::{Encoding, WINDOWS_1252};
use std::collections::BTreeSet;

/// The base64 of anything shorter could turn up by chance.
const SHORTEST_IN_BASE64: usize = 8;

/// Every character set in which a browser sends a form, besides UTF-8.
const LEGACY: &str = "big5 euc-jp euc-kr gb18030 gbk ibm866 iso-2022-jp iso-8859-2 iso-8859-3 iso-8859-4 iso-8859-5 \
    iso-8859-6 iso-8859-7 iso-8859-8 iso-8859-10 iso-8859-13 iso-8859-14 iso-8859-15 iso-8859-16 koi8-r koi8-u \
    macintosh shift_jis windows-874 windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 \
    windows-1256 windows-1257 windows-1258 x-mac-cyrillic";

/// The secret as a person might read it. The case of ASCII letters is left to the search.
pub fn spellings(secret: &str) -> BTreeSet<String> {
    let collapsed = secret.split_whitespace().collect::<Vec<_>>().join(" ");
    // In the path of an address, a backslash becomes a slash.
    let (path, rest) = secret.split_at(secret.find(['?', '#']).unwrap_or(secret.len()));
    let in_path = path.replace('\\', "/") + rest;
    let mut spellings = BTreeSet::from([secret.to_owned(), secret.trim().to_owned(), collapsed, in_path]);
    if !secret.is_ascii() {
        spellings.extend([secret.to_uppercase(), secret.to_lowercase(), capitalised(secret)]);
    }
    spellings.extend(card_groupings(secret));
    spellings.remove("");
    spellings
}

fn capitalised(text: &str) -> String {
    let capitalise = |word: &str| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        first.to_uppercase() + rest
    };
    text.split_inclusive([' ', '-']).map(capitalise).collect()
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

/// In each character set, and as it looks when one side has taken UTF-8 for another set, or another for UTF-8.
pub fn in_bytes(text: &str) -> BTreeSet<Vec<u8>> {
    let mut forms = BTreeSet::from([text.into()]);
    if text.is_ascii() {
        return forms;
    }
    for encoding in LEGACY.split(' ').filter_map(|label| Encoding::for_label(label.as_bytes())) {
        let bytes = encoding.encode(text).0;
        forms.extend([String::from_utf8_lossy(&bytes).as_bytes().to_vec(), bytes.to_vec()]);
    }
    forms.insert(WINDOWS_1252.decode(text.as_bytes()).0.as_bytes().to_vec());
    forms
}

/// The letters that a secret alone decides, wherever it starts in the encoded bytes: `user:password` is one such.
pub fn in_base64(secret: &str) -> Vec<String> {
    let starts = if secret.len() < SHORTEST_IN_BASE64 { 0..0 } else { 0..3 };
    // `btoa` takes Latin-1.
    let charsets = [secret.as_bytes().into(), WINDOWS_1252.encode(secret).0];
    let encode = |skipped: usize, secret: &[u8]| {
        let bytes = [&[0; 2][..skipped], secret].concat();
        let decided = (8 * skipped).div_ceil(6)..8 * bytes.len() / 6;
        [STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|alphabet| alphabet.encode(&bytes)[decided.clone()].to_owned())
    };
    starts.flat_map(|skipped| charsets.iter().flat_map(move |bytes| encode(skipped, bytes))).collect()
}
