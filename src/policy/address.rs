//! Turns what people type into an address bar into a URL. Whether it may be opened is decided afterwards.

use super::Scope;
use super::host::is_dotted_quad;
use super::host::{Host, is_plain_name};
use crate::error::{Code, Error, Result};
use crate::suffix::public_suffix;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::net::Ipv6Addr;
use url::Url;

/// Chromium's own limit.
const MAX_URL_BYTES: usize = 2 * 1024 * 1024;
const DEFAULT_SEARCH_URL: &str = "https://duckduckgo.com/?q=%s";
const PLACEHOLDERS: [&str; 3] = ["%s", "{query}", "{searchTerms}"];
const WRAPPERS: [(char, char); 6] = [('"', '"'), ('\'', '\''), ('`', '`'), ('<', '>'), ('“', '”'), ('‘', '’')];

/// Schemes recognised without `//`. Any other word before a colon starts a search, as in `site:example.com`.
const SCHEMES: [&str; 15] = [
    "about",
    "blob",
    "brave",
    "chrome",
    "data",
    "edge",
    "file",
    "filesystem",
    "http",
    "https",
    "javascript",
    "mailto",
    "sms",
    "tel",
    "view-source",
];

/// Endings of names on a local network, where certificates are rare.
const LOCAL_ENDINGS: [&str; 5] = ["corp", "home", "internal", "lan", "local"];
/// Endings that name hosts although no registry has them.
const RESERVED_ENDINGS: [&str; 3] = ["example", "invalid", "test"];

/// Reads a URL, a bare host, an absolute file path or words to search for.
pub fn address(typed: &str, search_url: Option<&str>) -> Result<Url> {
    check_length(typed)?;
    let text = unquote(typed);
    if text.is_empty() {
        return Err(Error::invalid("The address is empty.", "Give a URL, a host or words to search for."));
    }
    let url = if has_scheme(text) {
        with_scheme(text)?
    } else if let Some(url) = bare_host(text).or_else(|| file_path(text)) {
        url
    } else {
        // Quotes stay, since they ask for an exact phrase.
        search(search_url.unwrap_or(DEFAULT_SEARCH_URL), trim(typed))?
    };
    check_length(url.as_str())?;
    Ok(url)
}

/// Accepts an http or https URL in which the words cannot change the host.
pub fn check_search_url(search_url: &str) -> Result<()> {
    let (one, other) = (search(search_url, "a")?, search(search_url, "b")?);
    if matches!(one.scheme(), "http" | "https") && one.origin() == other.origin() {
        return Ok(());
    }
    Err(bad_search_url(search_url))
}

/// Drops the space, quotes and angle brackets that come along with pasted text.
pub(crate) fn unquote(text: &str) -> &str {
    let mut text = trim(text);
    while let Some(inner) = WRAPPERS.iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close)) {
        text = trim(inner);
    }
    text
}

/// As much of an input as an error message needs.
pub(super) fn excerpt(text: &str) -> String {
    format!("{text:.200}")
}

pub(super) fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.'))
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}'))
}

fn check_length(text: &str) -> Result<()> {
    if text.len() > MAX_URL_BYTES {
        let message = format!("The address is {} bytes long, and the limit is {MAX_URL_BYTES}.", text.len());
        return Err(Error::new(Code::LimitExceeded, message, "Use a shorter address."));
    }
    Ok(())
}

fn has_scheme(text: &str) -> bool {
    text.split_once(':').is_some_and(|(scheme, rest)| {
        let known = SCHEMES.iter().any(|known| known.eq_ignore_ascii_case(scheme));
        (known && !rest.starts_with(' ')) || (is_scheme(scheme) && rest.starts_with("//"))
    })
}

fn with_scheme(text: &str) -> Result<Url> {
    let mut url = Url::parse(text).map_err(|cause| {
        let message = format!("{:?} is not a valid URL: {cause}.", excerpt(text));
        Error::invalid(message, "Give a URL such as https://example.com/, or words to search for.")
    })?;
    if url.scheme() == "about" {
        url.set_path(&url.path().to_ascii_lowercase());
    }
    Ok(url)
}

fn bare_host(text: &str) -> Option<Url> {
    if let Ok(address) = text.parse::<Ipv6Addr>() {
        return Url::parse(&format!("http://[{address}]")).ok();
    }
    let text = text.strip_prefix("//").unwrap_or(text);
    let authority = text.split(['/', '?', '#']).next()?;
    // With an @ it is far more often an e-mail address than a login.
    if authority.is_empty() || authority.ends_with(':') || authority.contains(|c: char| c == '@' || c.is_whitespace()) {
        return None;
    }
    let plain = Url::parse(&format!("http://{text}")).ok()?;
    let has_port = authority.contains(':');
    let secure = match Host::of(&plain)? {
        // A URL would read "3.14" as an address.
        Host::Address(_) if !authority.starts_with('[') && !is_dotted_quad(authority) => return None,
        Host::Address(_) => false,
        Host::Name(name) => name_is_secure(&name, has_port)?,
    };
    match (has_port, plain.port_or_known_default()) {
        (true, Some(80)) => Some(plain),
        (_, port) if secure || port == Some(443) => Url::parse(&format!("https://{text}")).ok(),
        _ => Some(plain),
    }
}

/// Whether a name is opened over https, or `None` if it is just a word, like `node.js`.
fn name_is_secure(name: &str, has_port: bool) -> Option<bool> {
    if !is_plain_name(name) {
        return None;
    }
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    if ending.is_some() && public_suffix(name).is_some_and(|suffix| suffix.is_known()) {
        return Some(true);
    }
    let ends_in = |endings: &[&str]| ending.is_some_and(|ending| endings.contains(&ending));
    if has_port || ends_in(&LOCAL_ENDINGS) || Scope::of_name(name) == Some(Scope::Loopback) {
        return Some(false);
    }
    is_reserved(name).then_some(true)
}

/// Whether nobody can register this name.
pub fn is_reserved(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| RESERVED_ENDINGS.contains(&ending))
}

/// A path becomes a `file:` URL so that it is not sent to a search engine.
fn file_path(text: &str) -> Option<Url> {
    Url::from_file_path(text).ok()
}

fn search(search_url: &str, words: &str) -> Result<Url> {
    let template = unquote(search_url);
    let words = utf8_percent_encode(words, NON_ALPHANUMERIC).to_string();
    let filled = match PLACEHOLDERS.into_iter().find(|placeholder| template.contains(placeholder)) {
        Some(placeholder) => template.replace(placeholder, &words),
        None => format!("{template}{words}"),
    };
    Url::parse(&filled).map_err(|_| bad_search_url(search_url))
}

fn bad_search_url(search_url: &str) -> Error {
    Error::invalid(
        format!("searchUrl {:?} is not an http or https URL with a place for the words.", excerpt(search_url)),
        format!("Write it like {DEFAULT_SEARCH_URL}, with %s in the path or the query."),
    )
}
