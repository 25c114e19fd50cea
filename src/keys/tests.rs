use super::Modifier::{Alt, Control, Meta, Shift};
use super::*;
use crate::error::Code;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn combo(text: &str) -> Combo {
    Combo::parse(text).unwrap()
}

#[test]
fn both_vocabularies_name_the_same_keys() {
    let table = [
        ("Enter|Return|\n| enter ", "Enter", "Enter", 13, Some("\r")),
        ("Escape|esc", "Escape", "Escape", 27, None),
        ("Backspace|BackSpace", "Backspace", "Backspace", 8, None),
        ("Delete|del", "Delete", "Delete", 46, None),
        ("ArrowUp|Up", "ArrowUp", "ArrowUp", 38, None),
        ("PageUp|Page_Up|page up|pgup", "PageUp", "PageUp", 33, None),
        ("PageDown|pgdn", "PageDown", "PageDown", 34, None),
        ("Tab|\t", "Tab", "Tab", 9, None),
        ("space| ", " ", "Space", 32, Some(" ")),
        ("f1", "F1", "F1", 112, None),
        ("F24", "F24", "F24", 135, None),
        ("a|KeyA", "a", "KeyA", 65, Some("a")),
        ("A", "A", "KeyA", 65, Some("A")),
        ("7|Digit7", "7", "Digit7", 55, Some("7")),
        ("Numpad7", "7", "Numpad7", 103, Some("7")),
        ("+|plus| + ", "+", "Equal", 187, Some("+")),
        ("-|minus", "-", "Minus", 189, Some("-")),
        ("Shift|ShiftLeft", "Shift", "ShiftLeft", 16, None),
        ("ShiftRight|right shift", "Shift", "ShiftRight", 16, None),
        ("AudioVolumeUp|VolumeUp", "AudioVolumeUp", "AudioVolumeUp", 175, None),
        ("日", "日", "", 0, Some("日")),
    ];
    for (names, key, code, key_code, text) in table {
        for name in names.split('|') {
            let Combo { modifiers, key: got } = combo(name);
            assert_eq!(modifiers, [], "{name}");
            assert_eq!((&*got.key, got.code, got.key_code, got.text.as_deref()), (key, code, key_code, text), "{name}");
        }
    }
}

#[test]
fn modifiers_shape_the_key_and_its_text() {
    let table: [(&str, &[Modifier], &str, Option<&str>); 12] = [
        ("shift+a", &[Shift], "A", Some("A")),
        ("shift+1", &[Shift], "!", Some("!")),
        ("shift+é", &[Shift], "É", Some("É")),
        ("shift+ß", &[Shift], "ß", Some("ß")),
        ("Shift+Enter", &[Shift], "Enter", Some("\r")),
        ("Ctrl+A", &[Control], "a", None),
        ("ctrl+control+Enter", &[Control], "Enter", None),
        ("ctrl++", &[Control], "+", None),
        (" ctrl + + ", &[Control], "+", None),
        ("cmd + shift + z", &[Meta, Shift], "Z", None),
        ("opt+win+Left", &[Alt, Meta], "ArrowLeft", None),
        ("ctrl+shift", &[Control], "Shift", None),
    ];
    for (text, modifiers, key, typed) in table {
        let got = combo(text);
        assert_eq!((&*got.modifiers, &*got.key.key, got.key.text.as_deref()), (modifiers, key, typed), "{text}");
    }
    assert_eq!([Alt, Control, Meta, Shift].map(Modifier::bit), [1, 2, 4, 8]);
}

#[test]
fn a_modifier_means_the_same_under_either_hand_and_one_follows_the_system() {
    let right = combo("ShiftRight+a");
    assert_eq!((&*right.key.key, right.modifiers[0].bit(), right.modifiers[0].key().location), ("A", 8, 2));
    assert_eq!(combo("MetaRight+a").editing_commands(), ["selectAll"]);
    for (on_mac, modifier) in [(false, Control), (true, Meta)] {
        assert_eq!(Combo::parse_for("ControlOrMeta+a", on_mac).unwrap().modifiers, [modifier]);
    }
}

#[test]
fn malformed_combinations_are_errors() {
    for text in ["", "  ", "ctrl+", "+a", "++", "ctrl++a", "hyper+a", "a+b", "hello", "F0", "F25", "--"] {
        assert_eq!(Combo::parse(text).expect_err(text).code, Code::InvalidArgument);
    }
}

#[test]
fn macos_shortcuts_have_their_editing_commands() {
    let table = [
        ("cmd+a", Some("selectAll")),
        ("cmd+v", Some("paste")),
        ("shift+cmd+z", Some("redo")),
        ("alt+shift+Left", Some("moveWordLeftAndModifySelection")),
        ("Backspace", Some("deleteBackward")),
        ("cmd+alt+a", None),
        ("a", None),
    ];
    for (text, command) in table {
        assert_eq!(combo(text).editing_commands(), Vec::from_iter(command), "{text}");
    }
}

#[test]
fn every_printable_ascii_character_has_a_physical_key() {
    for c in ' '..='~' {
        let key = Combo::for_char(c).key;
        assert!(!key.code.is_empty() && key.key_code != 0, "{c}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_character_types_itself(text in "\\PC") {
        let parsed = combo(&text);
        prop_assert_eq!(&parsed, &Combo::for_char(text.chars().next().unwrap()));
        prop_assert_eq!(parsed.key.text, Some(text));
    }

    #[test]
    fn case_and_spacing_do_not_matter(text in "((ctrl|option|shift|super)\\+){1,4}([a-z0-9]|esc|page_down|f12)") {
        prop_assert_eq!(combo(&text.to_uppercase().replace('+', " + ")), combo(&text));
    }

    #[test]
    fn any_text_is_an_error_or_a_key_that_can_be_named_again(text in "(ctrl|shift|[+ a_é]|\\PC){0,4}") {
        match Combo::parse(&text) {
            Ok(parsed) => prop_assert_eq!(combo(&parsed.key.key).key.code, parsed.key.code),
            Err(error) => prop_assert_eq!(error.code, Code::InvalidArgument),
        }
    }
}
