//! The ways to name an element.

use crate::wording::quoted;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fmt;

const HIGHEST_NTH: i32 = 10_000;

/// An element: a ref from a snapshot, a CSS selector, or a name with an optional role. A whole name wins over one
/// that only holds those words, which `exact` rules out. `in` is a text of its row, card, section or dialog, and `nth`
/// picks among equals, from 1, or from -1 for the last. Several matches are an error that lists them.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(
    test,
    ts(type = "string | { ref: string } | { selector: string; in?: string; nth?: number } | \
               { name: string; role?: string; in?: string; nth?: number; exact?: boolean }")
)]
#[serde(try_from = "Value")]
pub enum Target {
    Ref(u64),
    Selector {
        selector: String,
        among: Among,
    },
    /// With a role, an empty name stands for any.
    Named {
        name: String,
        role: Option<String>,
        among: Among,
    },
}

/// Which of several matches is meant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Among {
    pub within: Option<String>,
    pub nth: Option<i32>,
    /// Only a whole name will do.
    pub exact: bool,
}

impl Target {
    pub fn selector(selector: String) -> Target {
        Self::Selector { selector, among: Among::default() }
    }

    pub(super) fn among(&self) -> Among {
        match self {
            Self::Ref(_) => Among::default(),
            Self::Selector { among, .. } | Self::Named { among, .. } => among.clone(),
        }
    }

    /// As models copy it: `e3`, `[e3]`, `@e3`, `ref=e3`, in either case.
    pub fn parse_ref(text: &str) -> Option<Target> {
        let bare = text.trim().trim_matches(['[', ']', '@']).trim_start_matches("ref=");
        let digits = bare.strip_prefix(['e', 'E']).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
        digits.parse().ok().map(Target::Ref)
    }
}

impl TryFrom<Value> for Target {
    type Error = &'static str;

    fn try_from(value: Value) -> std::result::Result<Self, Self::Error> {
        let field = |name: &str| value[name].as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
        if let Some(text) = value.as_str().or(value["ref"].as_str()) {
            return Self::parse_ref(text).ok_or("expected a ref such as e3; give a CSS selector as { selector }");
        }
        let nth = match &value["nth"] {
            Value::Null => None,
            given => Some(
                given
                    .as_i64()
                    .and_then(|nth| i32::try_from(nth).ok())
                    .filter(|nth| nth.abs() <= HIGHEST_NTH)
                    .ok_or("expected nth to count from 1, or from -1 for the last")?,
            ),
        };
        // Models that must fill every field send 0, which must not pick the first of several.
        let among = Among { within: field("in"), nth: nth.filter(|nth| *nth != 0), exact: value["exact"] == true };
        match (field("selector"), field("name"), field("role")) {
            (Some(selector), None, _) => Ok(Self::Selector { selector, among }),
            (None, name, role) if name.is_some() || role.is_some() => {
                Ok(Self::Named { name: name.unwrap_or_default(), role, among })
            }
            _ => Err("expected a ref such as e3, { selector } or { name, role?, in?, nth? }"),
        }
    }
}

/// As a caller would give it.
impl Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let Among { within, nth, exact } = self.among();
        let mut fields = match self {
            Self::Ref(_) => return serializer.collect_str(self),
            Self::Selector { selector, .. } => json!({ "selector": selector, "in": within, "nth": nth }),
            Self::Named { name, role, .. } => {
                json!({ "role": role, "name": name, "in": within, "nth": nth, "exact": exact.then_some(true) })
            }
        };
        fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        fields.serialize(serializer)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(number) => write!(formatter, "e{number}"),
            Self::Selector { selector, .. } => write!(formatter, "selector {}", quoted(selector)),
            Self::Named { name, role, .. } => {
                write!(formatter, "{} {}", role.as_deref().unwrap_or("name"), quoted(name))
            }
        }?;
        let Among { within, nth, .. } = self.among();
        within.map_or(Ok(()), |text| write!(formatter, " in {}", quoted(&text)))?;
        nth.map_or(Ok(()), |nth| write!(formatter, ", nth {nth}"))
    }
}
