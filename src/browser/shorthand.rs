//! Steps as a model writes them: the element's name beside the action, the action left out where the
//! fields imply it, and blanks in the fields that it does not mean.

use super::api::METHODS;
use super::batch::{actions, arguments_by_name, no_such_action};
use super::call::Step;
use super::method::Method;
use crate::error::{Error, Result};
use crate::tab::Target;
use crate::wording::camel_case;
use serde_json::{Map, Value, json};

type Fields = Map<String, Value>;
type Calls = Vec<(&'static Method, Vec<Value>)>;

/// The steps that only look, and their methods.
const LOOKS: [(&str, &str); 3] = [("find", "snapshot"), ("read", "text"), ("rows", "rows")];
/// The action that a field implies. An element with none of these is clicked.
const IMPLIED: [(&str, &str); 6] = [
    ("text", "fill"),
    ("values", "select"),
    ("on", "check"),
    ("combo", "press"),
    ("key", "press"),
    ("url", "navigate"),
];
const TARGET_PARTS: [&str; 6] = ["ref", "name", "selector", "role", "in", "nth"];
/// The fields in which a string is a ref or else a name.
const ELEMENTS: [&str; 4] = ["target", "within", "from", "to"];

/// Each method that can be a step, under the name that steps use.
pub fn steps() -> impl Iterator<Item = (&'static str, &'static Method)> {
    let look = |(step, name)| Some((step, METHODS.iter().find(|method| method.name == name)?));
    actions().map(|method| (method.name, method)).chain(LOOKS.into_iter().filter_map(look))
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(on) => !on,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.iter().all(is_blank),
        Value::Object(fields) => fields.values().all(is_blank),
    }
}

fn implied_action(fields: &Fields) -> Result<Value> {
    let mut implied = IMPLIED.iter().filter(|(field, _)| fields.contains_key(*field));
    let names_element = TARGET_PARTS.iter().chain(&["target"]).any(|part| fields.contains_key(*part));
    match (implied.next(), implied.next()) {
        (Some((_, action)), None) => Ok(json!(action)),
        (None, _) if names_element => Ok(json!("click")),
        (None, _) if fields.contains_key("find") => Ok(json!("find")),
        _ => Err(Error::invalid("The step's fields do not show which action is meant.", "Give its action.")),
    }
}

/// Makes a target of each field that names an element, and of the parts that stand beside the action.
fn gather_elements(fields: &mut Fields, method: &Method) {
    for (_, element) in fields.iter_mut().filter(|(name, _)| ELEMENTS.contains(&name.as_str())) {
        match element {
            Value::String(text) if Target::parse_ref(text).is_none() => *element = json!({ "name": text }),
            Value::String(text) => *element = json!({ "ref": text }),
            Value::Object(parts) => parts.retain(|_, part| !is_blank(part)),
            _ => {}
        }
    }
    let beside = TARGET_PARTS.iter().filter(|part| !method.params.contains(part));
    let parts: Fields =
        beside.filter_map(|part| fields.shift_remove_entry(*part)).filter(|(_, it)| !is_blank(it)).collect();
    let is_look_at_part = matches!(method.name, "snapshot" | "text");
    let field = if is_look_at_part { "within" } else { "target" };
    let given = fields.shift_remove("target").or_else(|| fields.shift_remove(field));
    match given {
        Some(Value::Object(whole)) => fields.insert(field.into(), whole.into_iter().chain(parts).collect()),
        Some(wrong) => fields.insert(field.into(), wrong),
        None if parts.is_empty() => None,
        None => fields.insert(field.into(), parts.into()),
    };
}

/// A blank counts only where the method takes it and it can mean something: `text: ""`, `on: false`, `x: 0`.
fn drop_blanks(fields: &mut Fields, method: &Method) {
    // Paging starts at 0, but a limit of 0 shows that both were merely filled in.
    let pages = method.name == "snapshot" && !fields.get("limit").is_some_and(is_blank);
    let is_param = |name: &str| method.params.iter().any(|param| camel_case(param) == name);
    let is_switch = |name: &str| {
        let has_only_options = method.params == ["options"];
        has_only_options && (method.check)(&[json!({ name: false })]).is_ok()
    };
    fields.retain(|name, value| match value {
        _ if !is_blank(value) => true,
        Value::String(_) => name == "text" && is_param(name),
        Value::Bool(_) => is_param(name) || is_switch(name),
        Value::Number(_) => is_param(name) || (name == "offset" && pages),
        _ => is_param(name),
    });
}

/// The look that `find` asks for, unless it is blank.
pub fn look_for(find: Value) -> Result<Calls> {
    if is_blank(&find) { Ok(Vec::new()) } else { read(Step(Fields::from_iter([("find".into(), find)]))) }
}

/// The calls that a step stands for: its action, then the look that `find` adds to any step.
pub fn read(Step(mut fields): Step) -> Result<Calls> {
    let is_left_out = |name: &str, value: &Value| match value {
        Value::Null => true,
        _ => (["action", "find"].contains(&name) || ELEMENTS.contains(&name)) && is_blank(value),
    };
    fields.retain(|name, value| !is_left_out(name, value));
    let action = fields.shift_remove("action").map_or_else(|| implied_action(&fields), Ok)?;
    let found = steps().find(|(step, method)| action == *step || action == method.name);
    let (_, method) = found.ok_or_else(|| no_such_action(&action, steps().map(|(step, _)| step)))?;

    if let Some(key) = fields.shift_remove("key").filter(|key| !is_blank(key)) {
        fields.insert("combo".into(), key);
    }
    if let Some(Value::Array(phrases)) = fields.get_mut("find") {
        phrases.retain(|phrase| !is_blank(phrase));
    }
    let find = if method.name == "snapshot" { None } else { fields.shift_remove("find") };
    gather_elements(&mut fields, method);
    drop_blanks(&mut fields, method);
    let own = (method, arguments_by_name(method, fields)?);
    Ok([own].into_iter().chain(look_for(find.unwrap_or_default())?).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calls(step: Value) -> Result<Value> {
        let calls = read(serde_json::from_value(step).unwrap())?;
        Ok(calls.into_iter().map(|(method, args)| json!([method.name, args])).collect())
    }

    #[test]
    fn a_step_is_read_as_it_was_meant() {
        let save = json!({ "name": "Save" });
        let cases = [
            (json!({ "name": "Save" }), json!(["click", [save, {}]])),
            (json!({ "target": "Save" }), json!(["click", [save, {}]])),
            (json!({ "target": "[e3]" }), json!(["click", [{ "ref": "[e3]" }, {}]])),
            (json!({ "name": "E3" }), json!(["click", [{ "name": "E3" }, {}]])),
            (json!({ "target": "Edit", "in": "Ada" }), json!(["click", [{ "name": "Edit", "in": "Ada" }, {}]])),
            (json!({ "name": "Save", "text": "" }), json!(["fill", [save, "", null]])),
            (json!({ "name": "Save", "on": false }), json!(["check", [save, false]])),
            (json!({ "name": "Save", "values": ["A"] }), json!(["select", [save, ["A"]]])),
            (json!({ "key": "Enter" }), json!(["press", ["Enter"]])),
            (json!({ "find": ["", "total"] }), json!(["snapshot", [{ "find": ["total"] }]])),
            (json!({ "action": "read", "name": "Save" }), json!(["text", [{ "within": save }]])),
            (json!({ "action": "drag", "from": "Save", "to": "e1" }), json!(["drag", [save, { "ref": "e1" }]])),
            (json!({ "action": "find", "offset": 0 }), json!(["snapshot", [{ "offset": 0 }]])),
        ];
        for (step, call) in cases {
            assert_eq!(calls(step.clone()), Ok(json!([call])), "{step}");
        }
        let looked = json!([["click", [save, {}]], ["snapshot", [{ "find": "total" }]]]);
        assert_eq!(calls(json!({ "name": "Save", "find": "total" })), Ok(looked));
    }

    #[test]
    fn blanks_count_only_where_they_mean_something() {
        let blanks = json!({
            "ref": "", "name": "", "in": "", "nth": 0, "target": { "name": "", "role": "" }, "text": "", "submit": false,
            "values": [], "on": false, "x": 0, "y": 0, "accept": false, "id": "", "url": "", "count": 0, "button": "",
            "find": [""], "offset": 0, "limit": 0, "from": "", "combo": null,
        });
        let cases = [
            (json!({ "action": "click", "ref": "e1" }), json!(["click", [{ "ref": "e1" }, {}]])),
            (json!({ "action": "fill", "ref": "e1" }), json!(["fill", [{ "ref": "e1" }, "", false]])),
            (json!({ "action": "clickAt" }), json!(["clickAt", [0, 0]])),
            (json!({ "action": "answerDialog" }), json!(["answerDialog", [false, ""]])),
            (json!({ "action": "closeTab" }), json!(["closeTab", [null]])),
            (json!({ "action": "waitFor", "gone": "Saving" }), json!(["waitFor", [{ "gone": "Saving" }]])),
            (json!({ "action": "find" }), json!(["snapshot", [{}]])),
        ];
        for (meant, call) in cases {
            let step = [&blanks, &meant].into_iter().flat_map(|it| it.as_object().unwrap().clone()).collect();
            assert_eq!(calls(step), Ok(json!([call])), "{meant}");
        }
    }

    #[test]
    fn what_could_mean_two_things_or_is_not_taken_is_refused() {
        let cases = [
            (json!({}), "which action"),
            (json!({ "name": "Size", "text": "", "values": ["M"] }), "which action"),
            (json!({ "action": "evaluate" }), "no action"),
            (json!({ "action": "back", "name": "Save" }), "no argument"),
            (json!({ "name": "Save", "source": "panel" }), "source"),
        ];
        for (step, cause) in cases {
            assert!(calls(step.clone()).is_err_and(|error| error.message.contains(cause)), "{step}");
        }
    }
}
