//! Key combinations, from DOM or desktop names to what `Input.dispatchKeyEvent` needs.

mod editing;
mod layout;
#[cfg(test)]
mod tests;

pub use layout::KEYPAD;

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
    AltRight,
    ControlRight,
    MetaRight,
    ShiftRight,
}

/// A key, and the modifiers held around it in the order given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Combo {
    pub modifiers: Vec<Modifier>,
    pub key: Key,
}

/// Each with its code and key code.
const MODIFIERS: [(Modifier, &str, u32); 8] = [
    (Modifier::Alt, "AltLeft", 18),
    (Modifier::Control, "ControlLeft", 17),
    (Modifier::Meta, "MetaLeft", 91),
    (Modifier::Shift, "ShiftLeft", 16),
    (Modifier::AltRight, "AltRight", 18),
    (Modifier::ControlRight, "ControlRight", 17),
    (Modifier::MetaRight, "MetaRight", 92),
    (Modifier::ShiftRight, "ShiftRight", 16),
];
const PER_HAND: usize = MODIFIERS.len() / 2;

impl Modifier {
    pub fn parse(name: &str, on_mac: bool) -> Result<Modifier> {
        Modifier::named(&fold(name), on_mac).ok_or_else(|| {
            let message = format!("{:?} is not a modifier key.", excerpt(name));
            Error::invalid(message, "Use ctrl, alt, shift, meta or ControlOrMeta.")
        })
    }

    pub fn of(key: &Key) -> Option<Modifier> {
        MODIFIERS.into_iter().find(|(_, code, _)| *code == key.code).map(|(modifier, ..)| modifier)
    }

    /// Its twin under the left hand, which means the same.
    fn left(self) -> Modifier {
        MODIFIERS[self as usize % PER_HAND].0
    }

    /// Its bit in the `modifiers` mask of CDP's input commands.
    pub fn bit(self) -> u8 {
        1 << self.left() as u8
    }

    pub fn key(self) -> Key {
        let (_, code, key_code) = MODIFIERS[self as usize];
        let key = code.trim_end_matches("Left").trim_end_matches("Right").into();
        Key { key, code, key_code, text: None, location: if self == self.left() { 1 } else { 2 } }
    }

    fn named(folded: &str, on_mac: bool) -> Option<Modifier> {
        let on_right = folded.strip_suffix("right").or(folded.strip_prefix("right"));
        let left = match on_right.or(folded.strip_suffix("left")).or(folded.strip_prefix("left")).unwrap_or(folded) {
            "alt" | "option" | "opt" => Modifier::Alt,
            "controlormeta" | "cmdorctrl" | "commandorcontrol" | "mod" if on_mac => Modifier::Meta,
            "controlormeta" | "cmdorctrl" | "commandorcontrol" | "mod" | "ctrl" | "control" => Modifier::Control,
            "meta" | "cmd" | "command" | "super" | "win" => Modifier::Meta,
            "shift" => Modifier::Shift,
            _ => return None,
        };
        Some(if on_right.is_some() { MODIFIERS[left as usize + PER_HAND].0 } else { left })
    }
}

impl Combo {
    /// For a combination that is the same on every system.
    pub fn parse(text: &str) -> Result<Combo> {
        Combo::parse_for(text, false)
    }

    /// Reads `Enter`, `ctrl+shift+Page_Up`, `ctrl++` and the like, in any letter case.
    pub fn parse_for(text: &str, on_mac: bool) -> Result<Combo> {
        let (held, name) = split(text);
        let mut modifiers = Vec::new();
        for name in held.into_iter().flat_map(|held| held.split('+')) {
            let modifier = Modifier::parse(name, on_mac)?;
            if !modifiers.contains(&modifier) {
                modifiers.push(modifier);
            }
        }
        let mut key = key_named(name, on_mac).ok_or_else(|| {
            Error::invalid(
                format!("{:?} does not end in a key.", excerpt(text)),
                "Name one key, such as Enter, ArrowDown, F5, a or ctrl+a. To enter text, use type or fill.",
            )
        })?;
        modifiers.retain(|modifier| modifier.key() != key);

        let is_shortcut = modifiers.iter().any(|modifier| modifier.left() != Modifier::Shift);
        if modifiers.iter().any(|modifier| modifier.left() == Modifier::Shift) {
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

fn key_named(name: &str, on_mac: bool) -> Option<Key> {
    let mut characters = name.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return Some(layout::for_char(only));
    }
    let folded = fold(name);
    Modifier::named(&folded, on_mac).map(Modifier::key).or_else(|| layout::named(&folded))
}

/// `Page_Up`, `page up` and `PageUp` are one name.
fn fold(name: &str) -> String {
    name.trim().replace(['_', '-', ' '], "").to_ascii_lowercase()
}

fn excerpt(text: &str) -> String {
    format!("{text:.40}")
}
