//! TypeScript made from Rust types. With `UPDATE_GENERATED=1` a test rewrites its file; otherwise a stale one fails.

use std::collections::BTreeMap;
use std::path::Path;
use ts_rs::{Config, TS, TypeVisitor};

/// Gathers the declarations of the types that it is shown, and of those that they use.
pub struct Types {
    config: Config,
    declared: BTreeMap<String, String>,
    left_out: &'static [&'static str],
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        let name = T::output_path().map(|_| T::ident(&self.config));
        if let Some(name) = name.filter(|name| !self.declared.contains_key(name)) {
            self.declared.insert(name, format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config)));
            T::visit_dependencies(self);
        }
    }
}

impl Types {
    /// `left_out` are declared somewhere else.
    pub fn without(left_out: &'static [&'static str]) -> Self {
        Self { config: Config::default().with_large_int("number"), declared: BTreeMap::new(), left_out }
    }

    pub fn name_of<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub fn declarations(self) -> String {
        let wanted = self.declared.into_iter().filter(|(name, _)| !self.left_out.contains(&name.as_str()));
        wanted.map(|(_, text)| text).collect::<Vec<_>>().join("\n")
    }
}

pub fn keep_up_to_date(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    let text: String = text.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    let is_current = std::fs::read_to_string(&path).is_ok_and(|found| found == text);
    if !is_current {
        assert!(std::env::var_os("UPDATE_GENERATED").is_some(), "{file} is stale: run `npm run generate`");
        std::fs::write(path, text).unwrap();
    }
}
