//! Writes each method's arguments, by name, as the JSON Schema that the tools and the command are made from.

use super::api::METHODS;
use super::method::Method;
use super::shorthand;
use crate::typescript::keep_up_to_date;
use crate::wording::camel_case;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};
use std::borrow::Cow;

/// For types that a model writes more simply than a program may, or never writes.
macro_rules! written_as {
    ($($type:ty => $written:ty),* $(,)?) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$written>::json_schema(generator)
            }
        }
    )*};
}

written_as! {
    crate::tab::Target => String,
    crate::tab::ToolInput => String,
    crate::one_or_many::OneOrMany => Vec<String>,
    super::reading::ScreenshotSubject => crate::tab::ScreenshotOptions,
    super::call::Step => Value,
    super::flow::Flow => Value,
    super::call::LastLook => Value,
    crate::tab::FramesOptions => Value,
    crate::cookies::SyncCookiesOptions => Value,
}

/// Keeps what every model provider accepts. Of several forms that is the array, or else the first.
fn simplified(schema: &Value) -> Value {
    if let Some(forms) = schema["anyOf"].as_array() {
        return simplified(forms.iter().find(|form| form["type"] == "array").unwrap_or(&forms[0]));
    }
    let mut kept = json!({ "type": schema["type"].as_str().unwrap_or("object") });
    if let Some(choices) = schema["enum"].as_array() {
        kept["enum"] = choices.iter().filter(|choice| choice.is_string()).cloned().collect();
    }
    if let Some(items) = schema.get("items") {
        kept["items"] = simplified(items);
    }
    if let Some(properties) = schema["properties"].as_object() {
        kept["properties"] = properties.iter().map(|(name, each)| (name.clone(), simplified(each))).collect();
    }
    kept
}

fn entry(method: &Method) -> Value {
    let (mut fields, mut order) = (Map::new(), Vec::new());
    for (param, schema) in method.params.iter().zip((method.schemas)()) {
        let (optional, schema) = (schema["nullable"] == true, simplified(&schema));
        let own = match *param {
            "options" => schema["properties"].as_object().cloned().unwrap_or_default(),
            name => Map::from_iter([(camel_case(name), schema)]),
        };
        // Switches, and options that a call can do without, are given by name only.
        let by_name = |each: &Value| optional && (*param == "options" || each["type"] == "boolean");
        let mark = if optional || *param == "options" { "?" } else { "" };
        order.extend(own.iter().filter(|(_, each)| !by_name(each)).map(|(name, _)| format!("{name}{mark}")));
        fields.extend(own);
    }
    let step = shorthand::steps().find(|(_, each)| each.name == method.name).map(|(step, _)| step);
    json!({ "step": step, "order": order, "fields": fields })
}

#[test]
fn generated_method_schemas_are_up_to_date() {
    let rows: String = METHODS.iter().map(|method| format!("  {}: {},\n", method.name, entry(method))).collect();
    let text = format!(
        "// Generated from the Rust sources by `npm run generate`. Do not edit.\n\n\
         import type {{ MethodSchema }} from '../tools/schema';\n\n\
         export const METHODS: Readonly<Record<string, MethodSchema>> = {{\n{rows}}};\n"
    );
    keep_up_to_date("src/js/generated/methods.ts", &text);
}
