//! Where an occurrence of a secret counts. Marking one that is there by chance spoils the text, and gives the secret away.

use super::MARKER;

const LONGEST_WORD: usize = 20;
/// A one-time code has more.
const MOST_ORDINARY_DIGITS: usize = 5;

/// How a secret became known.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Source {
    /// From a field, the vault or an address, where anything may stand.
    Seen,
    /// The caller has asked for it to be hidden.
    Declared,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    ValueOfKey,
    /// Also where it is all of a text, or of a quoted string.
    WholeValue,
    WholeToken,
    Anywhere,
}

impl Scope {
    pub fn of(secret: &str, source: Source) -> Self {
        let secret = secret.trim();
        match secret.chars().count() {
            length if source == Source::Seen && (length <= 3 || is_plain_word(secret) || is_plain_number(secret)) => {
                Self::ValueOfKey
            }
            ..=2 => Self::WholeValue,
            3..=5 => Self::WholeToken,
            _ => Self::Anywhere,
        }
    }

    pub fn covers(self, before: &str, secret: &str, after: &str) -> bool {
        match self {
            Self::ValueOfKey => is_value_of_key(before, after),
            Self::WholeValue => {
                let is_alone = before.trim().is_empty() && after.trim().is_empty();
                is_alone || is_string(before, after) || is_value_of_key(before, after)
            }
            Self::WholeToken => is_token(before, secret, after),
            Self::Anywhere => true,
        }
    }
}

/// `admin`, `Admin` or `ADMIN`.
fn is_plain_word(text: &str) -> bool {
    let has_one_case = !text.chars().skip(1).any(char::is_uppercase) || !text.chars().any(char::is_lowercase);
    has_one_case && text.chars().all(char::is_alphabetic) && text.chars().count() <= LONGEST_WORD
}

/// `2027`, `9.99`, or a date such as `12/2027` or `2027-12`.
fn is_plain_number(text: &str) -> bool {
    let groups: Vec<_> = text.split(['/', '-', '.', ',']).map(str::trim).collect();
    let lengths: Vec<_> = groups.iter().map(|group| group.len()).collect();
    let is_date = matches!(lengths[..], [2, 4] | [4, 2] | [4, 2, 2] | [2, 2, 4]);
    groups.concat().bytes().all(|byte| byte.is_ascii_digit())
        && (is_date || lengths.iter().sum::<usize>() <= MOST_ORDINARY_DIGITS)
}

/// A whole JSON string that is not a key.
pub fn is_string(before: &str, after: &str) -> bool {
    before.ends_with('"') && after.strip_prefix('"').is_some_and(|rest| !rest.starts_with(':'))
}

/// In a query, a form, an attribute, JSON, or an object as the console shows it.
fn is_value_of_key(before: &str, after: &str) -> bool {
    let quote = before.chars().next_back().filter(|&c| "\"'".contains(c) && after.starts_with(c));
    let key = &before[..before.len() - quote.map_or(0, char::len_utf8)];
    let rest = after.strip_prefix(['.', ',']).unwrap_or(after);
    let ends = rest.chars().next().is_none_or(|c| "&#;\"'<)]}".contains(c) || c.is_whitespace());
    let is_whole = quote.is_some() || ends;
    let member = key.trim_end().trim_end_matches('[').trim_end().strip_suffix(':');
    let is_member = member.is_some_and(|name| {
        let is_bare = name.trim_end_matches(is_word).trim_end().ends_with(['{', ',']) && name.contains('{');
        let closes = quote.is_some() || after.trim_start().starts_with([',', '}', ']']);
        closes && (is_bare || name.ends_with(['"', '\'']))
    });
    let is_part_of_form = key.ends_with("\"\r\n\r\n") && after.starts_with("\r\n");
    is_member || is_part_of_form || is_whole && key.ends_with('=')
}

/// Not a piece of a longer word or number. A marker stands for a word, so a second pass finds nothing new.
fn is_token(before: &str, secret: &str, after: &str) -> bool {
    let joined_before = before.ends_with(MARKER) || before.ends_with(is_word);
    let joined_after = after.starts_with(MARKER) || after.starts_with(is_word);
    let cuts_start = secret.starts_with(is_word) && (joined_before || continues_number_before(before, secret));
    let cuts_end = secret.ends_with(is_word) && (joined_after || continues_number_after(secret, after));
    !cuts_start && !cuts_end
}

/// Scripts without letter case mostly write no spaces either, so their characters do not extend a token.
fn is_word(c: char) -> bool {
    c.is_ascii_digit() || c.is_lowercase() || c.is_uppercase()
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
