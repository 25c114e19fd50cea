//! Reads a cookie file of any supported kind, and says on which line a fault lies.

use super::{Cookie, Fault, netscape};
use crate::error::{Code, Error, Result};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::fs;

const MAX_BYTES: u64 = 32 * 1024 * 1024;
const KINDS: &str = "Give a JSON list of cookies, a Playwright storage state or a Netscape cookies.txt.";

type Take<'a> = &'a mut dyn FnMut(Cookie) -> std::result::Result<(), Fault>;

/// Gives the `origins` of a storage state.
pub fn read(path: &str, take: Take) -> Result<Option<Value>> {
    let unreadable = |cause| Error::io(format_args!("read the cookie file {path}"), cause);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::invalid(format!("{path} is not a file."), KINDS));
    }
    if metadata.len() > MAX_BYTES {
        let message = format!("{path} is larger than {} MiB.", MAX_BYTES >> 20);
        return Err(Error::new(Code::LimitExceeded, message, "Export only the cookies of the sites you need."));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    match text.trim_start().chars().next() {
        None => Err(Error::invalid(format!("{path} is empty."), KINDS)),
        Some('[' | '{') => read_json(&text, path, take),
        Some(_) => read_netscape(&text, path, take).map(|()| None),
    }
}

fn read_netscape(text: &str, path: &str, take: Take) -> Result<()> {
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        let taken = netscape::parse(line).and_then(|cookie| cookie.map_or(Ok(()), &mut *take));
        taken.map_err(|fault| fault.at(format_args!("Line {} of {path}", index + 1)))?;
    }
    Ok(())
}

fn read_json(text: &str, path: &str, take: Take) -> Result<Option<Value>> {
    #[derive(Deserialize)]
    struct StorageState<'a> {
        #[serde(borrow)]
        cookies: Vec<&'a RawValue>,
        origins: Option<Value>,
    }

    let entries = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).map(|cookies| (cookies, None))
    } else {
        serde_json::from_str(text).map(|state: StorageState| (state.cookies, state.origins))
    };
    // Only serde's complaints about syntax are free of the text they reject.
    let (entries, origins): (Vec<&RawValue>, _) = entries.map_err(|cause| match cause.is_data() {
        true => Error::invalid(format!("{path} holds no list of cookies."), KINDS),
        false => Error::invalid(format!("{path} is not valid JSON: {cause}."), KINDS),
    })?;
    for (index, raw) in entries.into_iter().enumerate() {
        let entry = serde_json::from_str(raw.get()).map_err(|_| Fault::from("is not valid JSON"));
        entry.and_then(|entry| Cookie::from_json(&entry)).and_then(&mut *take).map_err(|fault| {
            let before = &text[..raw.get().as_ptr().addr() - text.as_ptr().addr()];
            fault.at(format_args!("Cookie {} on line {} of {path}", index + 1, before.split('\n').count()))
        })?;
    }
    Ok(origins)
}
