//! From the JSON that a caller sent to typed arguments, with errors that name the argument and never
//! quote its value, which may be a secret.

use super::call::CallOptions;
use super::method::Method;
use crate::error::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

const CALL_OPTIONS: [&str; 4] = ["signal", "timeoutMs", "source", "tab"];

pub fn parse<T: DeserializeOwned>(function: &str, name: &str, value: Value) -> Result<T> {
    let missing = value.is_null();
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().to_string();
        let place = if path == "." { name.to_owned() } else { format!("{name}.{path}").replace(".[", "[") };
        let cause = error.into_inner().to_string();
        let problem = match cause.split_once(", expected ") {
            _ if missing => "is missing".to_owned(),
            Some((_, expected)) if cause.starts_with("invalid ") => {
                format!("is wrong: expected {}", in_plain_words(expected))
            }
            Some((_, expected)) if cause.starts_with("unknown variant") => format!("is wrong: expected {expected}"),
            _ => format!("is wrong: {cause}"),
        };
        Error::invalid(format!("{function}: {place} {problem}."), "Correct the argument and call again.")
    })
}

fn in_plain_words(expected: &str) -> &str {
    match expected {
        "f64" => "a number",
        "usize" | "u8" | "u32" | "u64" => "a whole number that is not negative",
        "a sequence" => "an array",
        _ if expected.starts_with("struct ") || expected == "a map" => "an object",
        _ => expected,
    }
}

/// Takes the call options out of the trailing objects, and drops what is then empty.
pub fn take_call_options(method: &Method, args: &mut Vec<Value>) -> Result<CallOptions> {
    let mut options = Map::new();
    while let Some(last) = args.last_mut() {
        if let Value::Object(fields) = last {
            // The last argument wins, so input that a caller passes on cannot replace its `source`.
            for (key, value) in CALL_OPTIONS.iter().filter_map(|key| fields.shift_remove_entry(*key)) {
                options.entry(key).or_insert(value);
            }
        }
        if !last.is_null() && last.as_object().is_none_or(|fields| !fields.is_empty()) {
            break;
        }
        args.pop();
    }
    if method.name == "evaluate" && args.get(1).is_some_and(Value::is_number) {
        options.insert("timeoutMs".into(), args.remove(1));
    }
    if args.len() > method.params.len() {
        let message = format!("{}: there is an argument too many, or an option that it does not have.", method.name);
        return Err(Error::invalid(
            message,
            "After its own arguments a method takes only { signal, timeoutMs, source, tab }.",
        ));
    }
    parse(method.name, "options", Value::Object(options))
}
