//! The cookies and tokens that have crossed in a tab's headers, so that its log of requests can leave them out.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};

const MOST_KEPT: usize = 500;
/// A shorter value, such as `dark` or `en-GB`, signs nobody in, and hiding it would spoil other text.
const SHORTEST: usize = 12;
const HIDDEN: &str = "[redacted]";
const TELLING_WORDS: [&str; 7] = ["cookie", "authorization", "token", "secret", "session", "api-key", "apikey"];

#[derive(Default)]
pub struct SignIns(VecDeque<String>);

fn may_sign_in(header: &str) -> bool {
    let header = header.to_ascii_lowercase();
    TELLING_WORDS.iter().any(|word| header.contains(word))
}

fn values_in<'a>(header: &str, value: &'a str) -> Vec<&'a str> {
    let of_cookie = |pair: &'a str| Some(pair.split_once('=')?.1.trim_matches([' ', '"']));
    match header.to_ascii_lowercase().as_str() {
        "cookie" => value.split(';').filter_map(of_cookie).collect(),
        "set-cookie" => value.lines().filter_map(|line| of_cookie(line.split(';').next()?)).collect(),
        // What comes before a token is its scheme.
        _ => value.split(' ').next_back().into_iter().collect(),
    }
}

impl SignIns {
    pub fn learn(&mut self, headers: &BTreeMap<String, String>) {
        let telling = headers.iter().filter(|(name, _)| may_sign_in(name));
        for value in telling.flat_map(|(name, value)| values_in(name, value)).filter(|it| it.len() >= SHORTEST) {
            // One that is still in use moves to the front, and so is never the one to be forgotten.
            let known = self.0.iter().position(|known| known == value).and_then(|at| self.0.remove(at));
            self.0.push_front(known.unwrap_or_else(|| value.to_owned()));
        }
        self.0.truncate(MOST_KEPT);
    }

    pub fn header_shown<'a>(name: &str, value: &'a str) -> &'a str {
        if may_sign_in(name) { HIDDEN } else { value }
    }

    pub fn hidden_in<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut present: Vec<_> = self.0.iter().filter(|value| text.contains(value.as_str())).collect();
        present.sort_by_key(|value| std::cmp::Reverse(value.len()));
        present.into_iter().fold(Cow::Borrowed(text), |text, value| text.replace(value, HIDDEN).into())
    }
}
