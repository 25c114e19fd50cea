//! The standard text-editing keys of macOS, as Chromium's editor commands.

use super::{Combo, Modifier};

pub fn command(combo: &Combo) -> Option<&'static str> {
    let modifiers = combo.modifiers.iter().map(|modifier| modifier.left());
    let mut held = modifiers.clone().filter(|&modifier| modifier != Modifier::Shift);
    let (modifier, None) = (held.next(), held.next()) else { return None };
    let shift = modifiers.clone().any(|modifier| modifier == Modifier::Shift);
    match movement(modifier, combo.key.code) {
        Some((moves, selects)) => Some(if shift { selects } else { moves }),
        None => edit(modifier, shift, combo.key.code),
    }
}

/// The command without Shift, and with it.
fn movement(modifier: Option<Modifier>, code: &str) -> Option<(&'static str, &'static str)> {
    macro_rules! moves {
        ($command:literal) => {
            Some(($command, concat!($command, "AndModifySelection")))
        };
    }
    match (modifier, code) {
        (None, "ArrowLeft") => moves!("moveLeft"),
        (None, "ArrowRight") => moves!("moveRight"),
        (None, "ArrowUp") => moves!("moveUp"),
        (None, "ArrowDown") => moves!("moveDown"),
        (Some(Modifier::Alt), "ArrowLeft") => moves!("moveWordLeft"),
        (Some(Modifier::Alt), "ArrowRight") => moves!("moveWordRight"),
        (Some(Modifier::Meta), "ArrowLeft") => moves!("moveToLeftEndOfLine"),
        (Some(Modifier::Meta), "ArrowRight") => moves!("moveToRightEndOfLine"),
        (Some(Modifier::Meta), "ArrowUp") => moves!("moveToBeginningOfDocument"),
        (Some(Modifier::Meta), "ArrowDown") => moves!("moveToEndOfDocument"),
        (Some(Modifier::Control), "KeyA") | (Some(Modifier::Alt), "ArrowUp") => moves!("moveToBeginningOfParagraph"),
        (Some(Modifier::Control), "KeyE") | (Some(Modifier::Alt), "ArrowDown") => moves!("moveToEndOfParagraph"),
        _ => None,
    }
}

fn edit(modifier: Option<Modifier>, shift: bool, code: &str) -> Option<&'static str> {
    Some(match (modifier, shift, code) {
        (Some(Modifier::Meta), false, "KeyA") => "selectAll",
        (Some(Modifier::Meta), false, "KeyC") => "copy",
        (Some(Modifier::Meta), false, "KeyX") => "cut",
        (Some(Modifier::Meta), false, "KeyV") => "paste",
        (Some(Modifier::Meta), true, "KeyV") => "pasteAndMatchStyle",
        (Some(Modifier::Meta), false, "KeyZ") => "undo",
        (Some(Modifier::Meta), true, "KeyZ") => "redo",
        (Some(Modifier::Meta), _, "Backspace") => "deleteToBeginningOfLine",
        (Some(Modifier::Alt), _, "Backspace") => "deleteWordBackward",
        (Some(Modifier::Alt), _, "Delete") => "deleteWordForward",
        (Some(Modifier::Control), false, "KeyK") => "deleteToEndOfParagraph",
        (None, _, "Backspace") => "deleteBackward",
        (None, _, "Delete") => "deleteForward",
        (None, false, "Home") => "scrollToBeginningOfDocument",
        (None, false, "End") => "scrollToEndOfDocument",
        (None, true, "Home") => "moveToBeginningOfDocumentAndModifySelection",
        (None, true, "End") => "moveToEndOfDocumentAndModifySelection",
        (None, false, "PageUp") => "scrollPageBackward",
        (None, false, "PageDown") => "scrollPageForward",
        _ => return None,
    })
}
