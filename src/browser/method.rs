//! One row of the method table.

use super::Browser;
use super::call::Call;
use super::output::Output;
use crate::error::Result;
use futures_util::future::BoxFuture;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Held by `pause`, audited, and usable as a step.
    Action,
    /// Its steps are audited in its place.
    Batch,
    /// A batch for the tools, which is no part of the public `Browser`.
    Tools,
    Reading,
    /// For trusted code: held by `pause` and audited, but never a step.
    Host,
    Ending,
}

pub struct Method {
    pub name: &'static str,
    pub kind: Kind,
    pub in_panel: bool,
    pub params: &'static [&'static str],
    /// Parses the arguments and does nothing with them.
    pub check: fn(&[Value]) -> Result<()>,
    pub run: for<'a> fn(&'a Browser, &'a Call, Vec<Value>) -> BoxFuture<'a, Result<Output>>,
    #[cfg(test)]
    pub declare: fn(&mut crate::typescript::Types) -> Signature,
    #[cfg(test)]
    pub schemas: fn() -> Vec<Value>,
}

#[cfg(test)]
pub struct Signature {
    pub docs: &'static [&'static str],
    pub params: Vec<String>,
    pub output: String,
}

#[cfg(test)]
pub fn schema_of<T: schemars::JsonSchema>() -> Value {
    let settings = schemars::generate::SchemaSettings::openapi3().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}
