//! Small pieces of how names and page text are written into messages.

/// In quotes and on one line, whatever the page put in it.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A Rust name as JavaScript spells it.
pub fn camel_case(name: &str) -> String {
    let mut words = name.trim_start_matches("r#").split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
