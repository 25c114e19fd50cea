//! Writes the page's side of the table of calls.

use super::Refusal;
use crate::tab::limits::{BRIEF, LONG, QUIET, SECOND};
use crate::typescript::{Types, keep_up_to_date};
use crate::wording::camel_case;

const HEADER: &str = "// Generated from src/tab/world/calls.rs by `npm run generate`. Do not edit.

type Answer<T> = T | Promise<T>;
";

#[test]
fn generated_page_calls_are_up_to_date() {
    let mut types = Types::without(&["Element"]);
    types.name_of::<Refusal>();
    let member = |(name, args, answer): (&str, Vec<(&str, String)>, String)| {
        let args: Vec<_> = args.iter().map(|(name, declared)| format!("{}: {declared}", camel_case(name))).collect();
        let args = if args.is_empty() { "object".into() } else { format!("{{ {} }}", args.join("; ")) };
        let answer = if answer == "null" { "void".into() } else { answer.replace(" | null", " | undefined") };
        format!("  {name}: (args: {args}, node: Node) => Answer<{answer}>;\n")
    };
    let members: String = super::calls::signatures(&mut types).into_iter().map(member).collect();
    let text = format!("{HEADER}\nexport interface Calls {{\n{members}}}\n\n{}", types.declarations());
    keep_up_to_date("src/injected/generated/calls.ts", &text);
}

#[test]
fn generated_spans_are_up_to_date() {
    let spans = [("BRIEF", BRIEF), ("QUIET", QUIET), ("SECOND", SECOND), ("LONG", LONG)];
    let lines = spans.map(|(name, span)| format!("export const {name}_MS = {};\n", span.as_millis())).concat();
    let header = "// Generated from src/tab/limits.rs by `npm run generate`. Do not edit.";
    keep_up_to_date("src/injected/generated/spans.ts", &format!("{header}\n\n{lines}"));
}
