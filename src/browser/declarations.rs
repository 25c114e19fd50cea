//! Writes `index.d.ts` from the method table and the types that it names.
//! `UPDATE_GENERATED=1 cargo test` rewrites the file; otherwise a stale one fails.

use super::BrowserOptions;
use super::api::{Kind, METHODS, Method};
use super::gate::CallOptions;
use crate::wording::camel_case;
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

/// Declared in TypeScript, or below.
const DECLARED_ELSEWHERE: [&str; 3] = ["PageState", "Buffer", "Step"];

const HEADER: &str = "// Generated from the Rust sources by `npm run generate`. Do not edit.

/// <reference lib=\"esnext.disposable\" />
/// <reference types=\"node\" />

import type { PageState } from './dist/types/page.js';
";

/// The members that do not pass the gate, because they take effect at once.
const SYNCHRONOUS: &str = "  /** Keeps `secret` out of every later result, error and log. */
  trackRedactionSecret(secret: string): void;
  /** Holds actions, for a person to use the browser, until `resume`. Reading goes on. */
  pause(): void;
  /** Lets held actions go on. */
  resume(): void;
  /** `close`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void>;
";

#[derive(Default)]
pub struct Types {
    config: Config,
    declared: BTreeMap<String, String>,
}

pub struct Signature {
    pub docs: &'static [&'static str],
    pub params: Vec<String>,
    pub output: String,
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        let name = T::output_path().map(|_| T::ident(&self.config));
        if let Some(name) =
            name.filter(|name| !self.declared.contains_key(name) && !DECLARED_ELSEWHERE.contains(&name.as_str()))
        {
            self.declared.insert(name, format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config)));
            T::visit_dependencies(self);
        }
    }
}

impl Types {
    pub fn name_of<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }
}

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
            let merged = if *declared == "ScreenshotSubject" { "string | ScreenshotOptions" } else { declared };
            listed(rest, &format!("options{optional}: {merged} & CallOptions, call?: CallOptions"))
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
    let mut types = Types::default();
    types.visit::<BrowserOptions>();
    types.visit::<CallOptions>();
    types.visit::<crate::tab::FrameStats>();
    types.visit::<crate::vault::NewLogin>();
    types.visit::<crate::vault::LoginInfo>();
    types.visit::<crate::error::Code>();
    types.visit::<crate::launch::Diagnosis>();
    let signatures: Vec<_> = METHODS.iter().map(|method| (method, (method.declare)(&mut types))).collect();
    types.declared.remove("ScreenshotSubject");
    let members: String = signatures.iter().map(|(method, signature)| member(method, signature)).collect();
    let actions = signatures.iter().filter(|(method, _)| method.kind == Kind::Action);
    let steps: String = actions.map(|(method, signature)| step(method, signature)).collect();
    let browser = "/** Drives one browser. It starts or attaches on first use, and each action resolves once the page has settled. */";
    let step =
        "/** One step of `run`: a method's name as `action`, with its arguments and options beside it by name. */";
    let declared: Vec<_> = types.declared.into_values().collect();
    let all = format!(
        "{HEADER}\n{browser}\nexport interface Browser {{\n{members}{SYNCHRONOUS}}}\n\n{step}\nexport type Step ={steps};\n\n{}",
        declared.join("\n")
    );
    all.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

#[test]
fn index_d_ts_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/index.d.ts");
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(path, declarations()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == declarations(), "index.d.ts is stale: run `npm run generate`");
}
