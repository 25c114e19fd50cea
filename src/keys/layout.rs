//! The US keyboard: each key's names, codes and characters.

use super::Key;

const LETTERS: [&str; 26] = [
    "KeyA", "KeyB", "KeyC", "KeyD", "KeyE", "KeyF", "KeyG", "KeyH", "KeyI", "KeyJ", "KeyK", "KeyL", "KeyM", "KeyN",
    "KeyO", "KeyP", "KeyQ", "KeyR", "KeyS", "KeyT", "KeyU", "KeyV", "KeyW", "KeyX", "KeyY", "KeyZ",
];
const DIGITS: [&str; 10] =
    ["Digit0", "Digit1", "Digit2", "Digit3", "Digit4", "Digit5", "Digit6", "Digit7", "Digit8", "Digit9"];
const KEYPAD_DIGITS: [&str; 10] =
    ["Numpad0", "Numpad1", "Numpad2", "Numpad3", "Numpad4", "Numpad5", "Numpad6", "Numpad7", "Numpad8", "Numpad9"];
const FUNCTION_KEYS: [&str; 24] = [
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12", "F13", "F14", "F15", "F16", "F17",
    "F18", "F19", "F20", "F21", "F22", "F23", "F24",
];
const SHIFTED_DIGITS: [char; 10] = [')', '!', '@', '#', '$', '%', '^', '&', '*', '('];

/// Code, key code, character, and character with Shift.
const PUNCTUATION: [(&str, u32, char, char); 12] = [
    ("Space", 32, ' ', ' '),
    ("Semicolon", 186, ';', ':'),
    ("Equal", 187, '=', '+'),
    ("Comma", 188, ',', '<'),
    ("Minus", 189, '-', '_'),
    ("Period", 190, '.', '>'),
    ("Slash", 191, '/', '?'),
    ("Backquote", 192, '`', '~'),
    ("BracketLeft", 219, '[', '{'),
    ("Backslash", 220, '\\', '|'),
    ("BracketRight", 221, ']', '}'),
    ("Quote", 222, '\'', '"'),
];

const KEYPAD_OPERATORS: [(&str, u32, char); 5] = [
    ("NumpadMultiply", 106, '*'),
    ("NumpadAdd", 107, '+'),
    ("NumpadSubtract", 109, '-'),
    ("NumpadDecimal", 110, '.'),
    ("NumpadDivide", 111, '/'),
];

/// DOM name, which is also the code; key code; desktop names.
const NAMED: [(&str, u32, &[&str]); 34] = [
    ("Backspace", 8, &[]),
    ("Tab", 9, &[]),
    ("Enter", 13, &["return"]),
    ("Pause", 19, &["break"]),
    ("CapsLock", 20, &[]),
    ("Escape", 27, &["esc"]),
    ("PageUp", 33, &["pgup", "prior"]),
    ("PageDown", 34, &["pgdn", "pgdown", "next"]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["left", "leftarrow"]),
    ("ArrowUp", 38, &["up", "uparrow"]),
    ("ArrowRight", 39, &["right", "rightarrow"]),
    ("ArrowDown", 40, &["down", "downarrow"]),
    ("PrintScreen", 44, &["print", "prtsc"]),
    ("Insert", 45, &["ins"]),
    ("Delete", 46, &["del"]),
    ("ContextMenu", 93, &["menu", "apps"]),
    ("NumLock", 144, &[]),
    ("ScrollLock", 145, &[]),
    ("BrowserBack", 166, &[]),
    ("BrowserForward", 167, &[]),
    ("BrowserRefresh", 168, &[]),
    ("BrowserStop", 169, &[]),
    ("BrowserSearch", 170, &[]),
    ("BrowserFavorites", 171, &[]),
    ("BrowserHome", 172, &[]),
    ("AudioVolumeMute", 173, &["volumemute", "mute"]),
    ("AudioVolumeDown", 174, &["volumedown"]),
    ("AudioVolumeUp", 175, &["volumeup"]),
    ("MediaTrackNext", 176, &["medianexttrack"]),
    ("MediaTrackPrevious", 177, &["mediaprevioustrack"]),
    ("MediaStop", 178, &[]),
    ("MediaPlayPause", 179, &["playpause"]),
];

pub const KEYPAD: u8 = 3;

/// The key with this name, which is in lower case and has no separators.
pub fn named(name: &str) -> Option<Key> {
    let is = |code: &str| code.eq_ignore_ascii_case(name);
    let mut keypad = KEYPAD_DIGITS
        .into_iter()
        .zip(96..)
        .zip('0'..)
        .map(|((code, number), c)| (code, number, c))
        .chain(KEYPAD_OPERATORS);
    match name {
        "plus" => Some(for_char('+')),
        "altgraph" | "altgr" => Some(command_key("AltGraph", 225)),
        "spacebar" => Some(for_char(' ')),
        "numpadenter" | "kpenter" => Some(Key { code: "NumpadEnter", location: KEYPAD, ..for_char('\n') }),
        _ => None,
    }
    .or_else(|| {
        let (code, key_code, _) = NAMED.into_iter().find(|(code, _, others)| is(code) || others.contains(&name))?;
        Some(command_key(code, key_code))
    })
    .or_else(|| {
        FUNCTION_KEYS.into_iter().zip(112..).find(|(code, _)| is(code)).map(|(code, number)| command_key(code, number))
    })
    .or_else(|| character_keys().find(|(code, ..)| is(code)).map(|(code, number, c, _)| character_key(code, number, c)))
    .or_else(|| {
        let (code, key_code, c) = keypad.find(|(code, ..)| is(code))?;
        Some(Key { location: KEYPAD, ..character_key(code, key_code, c) })
    })
}

pub fn for_char(c: char) -> Key {
    match c {
        '\n' | '\r' => command_key("Enter", 13),
        '\t' => command_key("Tab", 9),
        _ => match character_keys().find(|&(_, _, plain, shifted)| c == plain || c == shifted) {
            Some((code, key_code, ..)) => character_key(code, key_code, c),
            None => character_key("", 0, c),
        },
    }
}

/// What the key becomes while Shift is held.
pub fn shifted(key: Key) -> Key {
    if let Some((code, key_code, _, c)) = character_keys().find(|&(code, ..)| code == key.code) {
        return character_key(code, key_code, c);
    }
    let capital = key.key.to_uppercase();
    // Some letters, such as ß, have no capital of one character.
    if key.code.is_empty() && capital.chars().count() == 1 {
        return Key { text: Some(capital.clone()), key: capital, ..key };
    }
    key
}

fn character_keys() -> impl Iterator<Item = (&'static str, u32, char, char)> {
    let letters = LETTERS.into_iter().zip('A'..).map(|(code, c)| (code, c.into(), c.to_ascii_lowercase(), c));
    let digits =
        DIGITS.into_iter().zip('0'..).zip(SHIFTED_DIGITS).map(|((code, c), shifted)| (code, c.into(), c, shifted));
    letters.chain(digits).chain(PUNCTUATION)
}

fn character_key(code: &'static str, key_code: u32, c: char) -> Key {
    Key { key: c.into(), code, key_code, text: Some(c.into()), location: 0 }
}

fn command_key(code: &'static str, key_code: u32) -> Key {
    // Forms submit and lines break on the keypress event, which only a key with text fires.
    let text = (code == "Enter").then(|| "\r".into());
    Key { key: code.into(), code, key_code, text, location: 0 }
}
