//! Writes `index.d.ts` from the method table and the types that it names.

use super::api::METHODS;
use super::call::CallOptions;
use super::method::{Kind, Method, Signature};
use super::options::BrowserOptions;
use crate::typescript::{Types, keep_up_to_date};
use crate::wording::camel_case;
use ts_rs::TypeVisitor;

/// Declared in TypeScript, or below.
const DECLARED_ELSEWHERE: &[&str] = &["PageState", "Buffer", "Step", "ScreenshotSubject"];

const HEADER: &str = "// Generated from the Rust sources by `npm run generate`. Do not edit.

/// <reference lib=\"esnext.disposable\" />
/// <reference types=\"node\" />

import type { PageState } from './dist/types/page.js';
";

/// The members that do not pass the gate, because they take effect at once.
const SYNCHRONOUS: &str = "  /** The same methods, bound to one tab. Calls in different tabs run side by side. */
  tab(id: string): Browser;
  /** Keeps `secret` out of every later result, error and log. */
  trackRedactionSecret(secret: string): void;
  /** Holds actions, for a person to use the browser, until `resume`. Reading goes on. */
  pause(): void;
  /** Lets held actions go on. */
  resume(): void;
  /** For `await using`: `close`, or `closeTab` where it is bound to a tab. */
  [Symbol.asyncDispose](): Promise<void>;
";

/// Each parameter's name, `?` if it is optional, and its type.
fn params<'a>(method: &'a Method, signature: &'a Signature) -> impl Iterator<Item = (String, &'static str, &'a str)> {
    method.params.iter().zip(&signature.params).map(|(name, declared)| match declared.strip_suffix(" | null") {
        Some(declared) => (camel_case(name), "?", declared),
        None => (camel_case(name), "", declared.as_str()),
    })
}

fn member(method: &Method, signature: &Signature) -> String {
    let own: Vec<_> = params(method, signature).collect();
    let listed = |some: &[(String, &str, &str)], last: &str| {
        let some = some.iter().map(|(name, optional, declared)| format!("{name}{optional}: {declared}, "));
        let output = if signature.output == "null" { "void" } else { &signature.output };
        format!(
            "  /**{} */\n  {}({}{last}): Promise<{output}>;\n",
            signature.docs.concat(),
            method.name,
            some.collect::<String>()
        )
    };
    match own.split_last() {
        Some(((name, optional, declared), rest)) if name == "options" => {
            let merged = match *declared {
                "ScreenshotSubject" => "string | ScreenshotOptions",
                "EvaluateOptions" => "number | EvaluateOptions",
                other => other,
            };
            let whole = listed(rest, &format!("options{optional}: {merged} & CallOptions, call?: CallOptions"));
            match rest.split_last() {
                Some(((_, "?", _), required)) => whole + &listed(required, "call: CallOptions"),
                _ => whole,
            }
        }
        Some(((_, "?", _), rest)) => listed(&own, "call?: CallOptions") + &listed(rest, "call: CallOptions"),
        _ => listed(&own, "call?: CallOptions"),
    }
}

fn step(method: &Method, signature: &Signature) -> String {
    let (options, named): (Vec<_>, Vec<_>) = params(method, signature).partition(|(name, ..)| name == "options");
    let named: String =
        named.iter().map(|(name, optional, declared)| format!("; {name}{optional}: {declared}")).collect();
    let options: String = options.iter().map(|(_, _, declared)| format!(" & {declared}")).collect();
    format!("\n  | {{ action: '{}'{named} }}{options}", method.name)
}

fn declarations() -> String {
    let mut types = Types::without(DECLARED_ELSEWHERE);
    types.visit::<BrowserOptions>();
    types.visit::<CallOptions>();
    types.visit::<crate::tab::FrameStats>();
    types.visit::<crate::vault::NewLogin>();
    types.visit::<crate::vault::LoginInfo>();
    types.visit::<crate::error::Code>();
    types.visit::<crate::launch::Diagnosis>();
    let signatures: Vec<_> = METHODS
        .iter()
        .filter(|method| method.kind != Kind::Tools)
        .map(|method| (method, (method.declare)(&mut types)))
        .collect();
    let members: String = signatures.iter().map(|(method, signature)| member(method, signature)).collect();
    let actions = signatures.iter().filter(|(method, _)| method.kind == Kind::Action);
    let steps: String = actions.map(|(method, signature)| step(method, signature)).collect();
    let browser = "/** Drives one browser. It starts or attaches on first use, and each action resolves once the page has settled. */";
    let step =
        "/** One step of `run`: a method's name as `action`, with its arguments and options beside it by name. */";
    let declared = format!(
        "{HEADER}\n{browser}\nexport interface Browser {{\n{members}{SYNCHRONOUS}}}\n\n{step}\nexport type Step ={steps};\n\n{}",
        types.declarations()
    );
    // Under `exactOptionalPropertyTypes`, an optional field may be `undefined` only if it says so.
    let (methods, fields) = declared.split_at(declared.find("export type Step").unwrap());
    methods.to_owned() + &fields.replace("?: ", "?: undefined | ")
}

#[test]
fn generated_index_d_ts_is_up_to_date() {
    keep_up_to_date("index.d.ts", &declarations());
}
