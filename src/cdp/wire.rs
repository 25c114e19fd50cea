//! The JSON envelope, and the one repair that page text needs.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use std::borrow::Cow;

/// A reply or an event. Its body is parsed only by whoever wants it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<'a> {
    pub id: Option<u64>,
    pub session_id: Option<String>,
    pub method: Option<String>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    pub error: Option<Rejection>,
}

#[derive(Deserialize)]
pub struct Rejection {
    #[serde(default)]
    pub message: String,
}

/// Parses JSON that came from JavaScript, whose strings can hold half a surrogate pair.
pub fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(&repair(json))
}

/// Replaces each escaped lone surrogate with U+FFFD.
fn repair(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut repaired = Cow::Borrowed(json);
    let mut paired = None;
    for at in memchr::memmem::find_iter(json.as_bytes(), "\\u") {
        let is_escape = json[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 0;
        match unit_at(at).filter(|_| is_escape && paired != Some(at)) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF)) => paired = Some(at + 6),
            Some(0xD800..=0xDFFF) => repaired.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    repaired
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn an_escaped_backslash_is_not_the_start_of_a_surrogate() {
        assert_eq!(parse::<String>(r#""\\ud83d \ud83d \ud83d\ude00""#).unwrap(), "\\ud83d \u{fffd} 😀");
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_javascript_string_parses_as_its_lossy_decoding(
            units in prop::collection::vec(prop_oneof![0xD7FEu16..0xE002, Just(0x5C), Just(0x75), any::<u16>()], 0..24)
        ) {
            let escaped: String = units.iter().map(|unit| match unit {
                0x5C => r"\\".to_owned(),
                0x75 => "u".to_owned(),
                _ => format!("\\u{unit:04x}"),
            }).collect();
            prop_assert_eq!(parse::<String>(&format!("\"{escaped}\"")).unwrap(), String::from_utf16_lossy(&units));
        }

        #[test]
        fn no_text_makes_the_repair_panic(text in r#"(\\|u|d8|dc|3d|é|")*"#) {
            prop_assert_eq!(repair(&text).len(), text.len());
        }
    }
}
