//! A flow as a file: its format, the names of its fields, and filling those in.

use crate::error::{Code, Error, Result};
use crate::wording::quoted;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const FORMAT: u64 = 1;

pub type Fields = Map<String, Value>;

/// What was done, as plain JSON that holds no ref and no secret.
#[derive(Deserialize, Serialize)]
#[cfg_attr(
    test,
    derive(ts_rs::TS),
    ts(type = "{ format: number; steps: { action: string; [name: string]: unknown }[] }")
)]
pub struct Flow(Value);

/// What to do differently.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct ReplayOptions {
    /// By the `field` of a step, in any case. Each secret field needs one.
    #[cfg_attr(test, ts(type = "Record<string, string | number | boolean | string[]>", optional))]
    pub values: Option<Fields>,
}

/// The argument of `action` that a replay can be given another value for.
pub fn value_argument(action: &str) -> Option<&'static str> {
    match action {
        "fill" | "type" | "paste" | "answerDialog" => Some("text"),
        "select" => Some("values"),
        "check" => Some("on"),
        "upload" => Some("paths"),
        "open" | "navigate" => Some("url"),
        _ => None,
    }
}

fn argument_of(step: &Fields) -> Option<&'static str> {
    value_argument(step.get("action")?.as_str()?)
}

impl Flow {
    /// Each step comes with whether its value is a secret. Where one name was given several values they are
    /// numbered, so that no value is ever set in more places than the caller thinks.
    pub fn of(steps: Vec<(Fields, bool)>) -> Self {
        let entry =
            |step: &Fields| Some((step.get("field")?.as_str()?.to_lowercase(), step.get(argument_of(step)?)?.clone()));
        let mut entries = Vec::new();
        for each in steps.iter().filter_map(|(step, _)| entry(step)) {
            if !entries.contains(&each) {
                entries.push(each);
            }
        }
        let written = |(mut step, is_secret): (Fields, bool)| {
            if let Some((name, value)) = entry(&step) {
                let namesakes: Vec<_> = entries.iter().filter(|(other, _)| *other == name).collect();
                if let Some(index) =
                    namesakes.iter().position(|(_, other)| *other == value).filter(|_| namesakes.len() > 1)
                {
                    step["field"] = format!("{} #{}", step["field"].as_str().unwrap_or_default(), index + 1).into();
                }
            }
            if let Some(argument) = argument_of(&step).filter(|_| is_secret) {
                step.shift_remove(argument);
                step.insert("secret".into(), true.into());
            }
            Value::Object(step)
        };
        Self(serde_json::json!({ "format": FORMAT, "steps": steps.into_iter().map(written).collect::<Value>() }))
    }

    /// Its steps, with `values` in their places.
    pub fn filled_with(self, values: &Fields) -> Result<Vec<Fields>> {
        let mut steps = self.steps()?;
        let field_of =
            |step: &Fields| step.get("field")?.as_str().filter(|_| argument_of(step).is_some()).map(str::to_owned);
        let is_same = |one: &str, other: &str| one.trim().to_lowercase() == other.trim().to_lowercase();
        let fields = steps.iter().filter_map(field_of).collect::<Vec<_>>();
        if let Some(unknown) = values.keys().find(|name| !fields.iter().any(|field| is_same(field, name))) {
            let message = format!("The flow has no field {}, so no step was run.", quoted(unknown));
            return Err(Error::invalid(message, format!("Its fields are: {}.", listed(&fields))));
        }
        let mut missing = Vec::new();
        for step in &mut steps {
            let (field, is_secret) = (field_of(step), step.shift_remove("secret").is_some());
            step.shift_remove("field");
            let (Some(field), Some(argument)) = (field, argument_of(step)) else { continue };
            match values.iter().find(|(name, value)| is_same(name, &field) && !value.is_null()) {
                Some((_, value)) => drop(step.insert(argument.into(), as_argument(argument, value))),
                None if is_secret => missing.push(field),
                None => {}
            }
        }
        if !missing.is_empty() {
            let message = format!("The flow needs a value for {}, so no step was run.", listed(&missing));
            return Err(Error::invalid(message, "A flow holds no secret: give each by that name."));
        }
        Ok(steps)
    }

    fn steps(self) -> Result<Vec<Fields>> {
        let Self(mut file) = self;
        let damaged =
            |cause: &str| Error::invalid(format!("This is not a flow, or it is damaged: {cause}."), "Save it again.");
        match file["format"].as_u64() {
            Some(FORMAT) => {
                serde_json::from_value(file["steps"].take()).map_err(|_| damaged("its steps are not a list of objects"))
            }
            Some(newer) if newer > FORMAT => Err(Error::new(
                Code::Unsupported,
                format!("The flow has format {newer}, and this version reads format {FORMAT}."),
                "Upgrade the package.",
            )),
            _ => Err(damaged("it has no format number")),
        }
    }
}

fn listed(fields: &[String]) -> String {
    let first_of_each = fields.iter().enumerate().filter(|(index, field)| !fields[..*index].contains(field));
    first_of_each.map(|(_, field)| quoted(field)).collect::<Vec<_>>().join(", ")
}

/// A shell gives every value as text, and a program may give a number for text.
fn as_argument(argument: &str, value: &Value) -> Value {
    match (argument, value) {
        ("on", Value::String(word)) => match word.trim().to_lowercase().as_str() {
            "true" | "yes" | "on" => true.into(),
            "false" | "no" | "off" => false.into(),
            _ => value.clone(),
        },
        (_, Value::Number(number)) => number.to_string().into(),
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn fields(value: Value) -> Fields {
        serde_json::from_value(value).unwrap()
    }

    fn sample() -> Flow {
        let fill = |field, text, secret| (fields(json!({ "action": "fill", "field": field, "text": text })), secret);
        let check = (fields(json!({ "action": "check", "field": "Gift", "on": true })), false);
        Flow::of(vec![
            fill("Qty", "1", false),
            fill("Qty", "2", false),
            fill("PIN", "99", true),
            fill("PIN", "99", true),
            check,
        ])
    }

    #[test]
    fn a_name_with_several_values_is_numbered_and_a_secret_is_left_out() {
        let steps = sample().0["steps"].take();
        assert_eq!([0, 1, 2, 3].map(|index| steps[index]["field"].clone()), ["Qty #1", "Qty #2", "PIN", "PIN"]);
        assert_eq!(steps[2], json!({ "action": "fill", "field": "PIN", "secret": true }));
    }

    #[test]
    fn values_go_to_their_fields() {
        let steps = sample().filled_with(&fields(json!({ "qty #2": 5, " pin": "42", "Gift": "No" }))).unwrap();
        let values: Vec<_> = steps.iter().map(|step| step[argument_of(step).unwrap()].clone()).collect();
        assert_eq!(json!(values), json!(["1", "5", "42", "42", false]));
    }

    #[test]
    fn what_cannot_be_replayed_as_meant_is_refused() {
        let cases = [
            (sample(), json!({}), "needs a value for \"PIN\", so"),
            (sample(), json!({ "PIN": "1", "Qty": "3" }), "no field \"Qty\""),
            (Flow(json!({ "format": 2, "steps": "other" })), json!({}), "format 2"),
            (Flow(json!({ "format": 1, "steps": [1] })), json!({}), "damaged"),
            (Flow(json!({ "format": 1 })), json!({}), "damaged"),
            (Flow(json!("text")), json!({}), "not a flow"),
        ];
        for (flow, values, cause) in cases {
            assert!(flow.filled_with(&fields(values)).is_err_and(|error| error.message.contains(cause)), "{cause}");
        }
    }
}
