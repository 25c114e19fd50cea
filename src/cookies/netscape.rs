//! One line of a Netscape cookies.txt: domain, subdomains, path, secure, expiry, name, value.

use super::{Cookie, Fault};

const HTTP_ONLY: &str = "#HttpOnly_";

/// `None` for a comment or an empty line.
pub fn parse(line: &str) -> Result<Option<Cookie>, Fault> {
    // Joining two saved files leaves the second one's byte order mark at the start of a line.
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let http_only = line.get(..HTTP_ONLY.len()).is_some_and(|start| start.eq_ignore_ascii_case(HTTP_ONLY));
    if !http_only && (line.is_empty() || line.starts_with('#')) {
        return Ok(None);
    }
    let line = if http_only { &line[HTTP_ONLY.len()..] } else { line };
    let cookie = tab_separated(line).and_then(from_fields).or_else(|| from_fields(space_separated(line)?));
    let cookie = cookie.ok_or("is not a cookie: domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name, value")?;
    Ok(Some(Cookie { http_only: Some(http_only), ..cookie }))
}

/// Only tabs can mark an empty expiry or name. An empty value loses its tab to editors that trim lines.
fn tab_separated(line: &str) -> Option<[&str; 7]> {
    let mut fields = line.splitn(7, '\t').map(|field| field.trim_matches([' ', '\t']));
    let mut next = || fields.next();
    Some([next()?, next()?, next()?, next()?, next()?, next()?, next().unwrap_or_default()])
}

/// Copying from a terminal or a web page turns tabs into spaces. The value may hold spaces of its own.
fn space_separated(line: &str) -> Option<[&str; 7]> {
    let mut fields = [""; 7];
    let mut rest = line.trim();
    for field in &mut fields[..6] {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        (*field, rest) = (word, after.trim_start());
    }
    fields[6] = rest;
    (!fields[5].is_empty()).then_some(fields)
}

fn from_fields([domain, subdomains, path, secure, expiry, name, value]: [&str; 7]) -> Option<Cookie> {
    Some(Cookie {
        name: name.to_owned(),
        value: value.to_owned(),
        domain: Some(domain.to_owned()),
        path: Some(path.to_owned()),
        expires: Some(expiry.into()),
        host_only: Some(!flag(subdomains)?),
        secure: Some(flag(secure)?),
        ..Cookie::default()
    })
}

fn flag(field: &str) -> Option<bool> {
    field.to_ascii_lowercase().parse().ok()
}
