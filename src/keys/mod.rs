//! Key combinations, from DOM or desktop names to what `Input.dispatchKeyEvent` needs.

mod editing;
mod layout;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// `KeyboardEvent.key`.
    pub key: String,
    /// `KeyboardEvent.code`; empty for a character that a US keyboard lacks.
    pub code: &'static str,
    /// The Windows virtual key code, which Chromium uses on every system.
    pub key_code: u32,
    /// What the key types, if anything.
    pub text: Option<String>,
    /// `KeyboardEvent.location`: 0 standard, 1 left, 2 right, 3 keypad.
    pub location: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Alt,
    Control,
    Meta,
    Shift,
}

/// A key, and the modifiers held around it in the order given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Combo {
    pub modifiers: Vec<Modifier>,
    pub key: Key,
}

impl Modifier {
    pub fn parse(name: &str) -> Result<Modifier> {
        Modifier::named(&fold(name)).ok_or_else(|| {
            let message = format!("{:?} is not a modifier key.", excerpt(name));
            Error::invalid(message, "Use ctrl, alt, shift or meta.")
        })
    }

    /// Its bit in the `modifiers` mask of CDP's input commands.
    pub fn bit(self) -> u8 {
        match self {
            Modifier::Alt => 1,
            Modifier::Control => 2,
            Modifier::Meta => 4,
            Modifier::Shift => 8,
        }
    }

    pub fn key(self) -> Key {
        let (key, code, key_code) = match self {
            Modifier::Alt => ("Alt", "AltLeft", 18),
            Modifier::Control => ("Control", "ControlLeft", 17),
            Modifier::Meta => ("Meta", "MetaLeft", 91),
            Modifier::Shift => ("Shift", "ShiftLeft", 16),
        };
        Key { key: key.into(), code, key_code, text: None, location: 1 }
    }

    fn named(folded: &str) -> Option<Modifier> {
        match folded.strip_suffix("left").unwrap_or(folded) {
            "alt" | "option" | "opt" => Some(Modifier::Alt),
            "ctrl" | "control" => Some(Modifier::Control),
            "meta" | "cmd" | "command" | "super" | "win" => Some(Modifier::Meta),
            "shift" => Some(Modifier::Shift),
            _ => None,
        }
    }
}

impl Combo {
    /// Reads `Enter`, `ctrl+shift+Page_Up`, `ctrl++` and the like, in any letter case.
    pub fn parse(text: &str) -> Result<Combo> {
        let (held, name) = split(text);
        let mut modifiers = Vec::new();
        for name in held.into_iter().flat_map(|held| held.split('+')) {
            let modifier = Modifier::parse(name)?;
            if !modifiers.contains(&modifier) {
                modifiers.push(modifier);
            }
        }
        let mut key = key_named(name).ok_or_else(|| {
            Error::invalid(
                format!("{:?} does not end in a key.", excerpt(text)),
                "Name one key, such as Enter, ArrowDown, F5, a or ctrl+a. To enter text, use type or fill.",
            )
        })?;
        modifiers.retain(|modifier| modifier.key() != key);

        let is_shortcut = modifiers.iter().any(|&modifier| modifier != Modifier::Shift);
        if modifiers.contains(&Modifier::Shift) {
            key = layout::shifted(key);
        } else if is_shortcut && key.code.starts_with("Key") {
            // Ctrl+A is how people write ctrl+a.
            key.key.make_ascii_lowercase();
        }
        if is_shortcut {
            key.text = None;
        }
        Ok(Combo { modifiers, key })
    }

    /// The key that types `c` on a US keyboard, without any Shift that a person would hold for it.
    pub fn for_char(c: char) -> Combo {
        Combo { modifiers: Vec::new(), key: layout::for_char(c) }
    }

    /// The `commands` that Chromium needs on macOS, where the system and not the page turns keys into edits.
    pub fn editing_commands(&self) -> Vec<&'static str> {
        editing::command(self).into_iter().collect()
    }
}

/// The modifiers, if any, and the key. The key may itself be a plus sign or a space.
fn split(text: &str) -> (Option<&str>, &str) {
    let trimmed = text.trim();
    match trimmed.strip_suffix('+').map(str::trim_end) {
        _ if trimmed.is_empty() => (None, text),
        Some("") => (None, "+"),
        Some(rest) => rest.strip_suffix('+').map_or((None, ""), |held| (Some(held), "+")),
        None => trimmed.rsplit_once('+').map_or((None, trimmed), |(held, name)| (Some(held), name.trim())),
    }
}

fn key_named(name: &str) -> Option<Key> {
    let mut characters = name.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return Some(layout::for_char(only));
    }
    let folded = fold(name);
    Modifier::named(&folded).map(Modifier::key).or_else(|| layout::named(&folded))
}

/// `Page_Up`, `page up` and `PageUp` are one name.
fn fold(name: &str) -> String {
    name.trim().replace(['_', '-', ' '], "").to_ascii_lowercase()
}

fn excerpt(text: &str) -> String {
    format!("{text:.40}")
}
