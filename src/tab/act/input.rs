//! Real mouse and key events. Each press is written together with its release, so a call that is
//! aborted leaves nothing held down.

use crate::cdp::Session;
use crate::cdp::commands::{KeyEvent, MouseEvent};
use crate::keys::{Combo, KEYPAD, Key, Modifier};
use crate::tab::Tab;
use crate::tab::settle::Sent;
use crate::tab::world::shapes::Point;
use serde::Deserialize;
use std::sync::atomic::Ordering;

/// A mouse button.
#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(rename = "MouseButton"))]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

pub fn moved(Point { x, y }: Point) -> MouseEvent {
    MouseEvent { r#type: "mouseMoved", x, y, ..MouseEvent::default() }
}

pub fn wheel(at: Point, by: Point) -> MouseEvent {
    MouseEvent { r#type: "mouseWheel", delta_x: Some(by.x), delta_y: Some(by.y), ..moved(at) }
}

/// `kind` is a press, a release, or a move with the button down.
pub fn with_button(kind: &'static str, point: Point, button: Button, click_count: u8) -> MouseEvent {
    let (name, bit) = match button {
        Button::Left => ("left", 1),
        Button::Right => ("right", 2),
        Button::Middle => ("middle", 4),
    };
    let down = kind != "mouseReleased";
    // Without a force, libraries take the press for a screen reader's.
    let (buttons, force) = if down { (bit, Some(0.5)) } else { (0, None) };
    MouseEvent { r#type: kind, button: Some(name), buttons, force, click_count, ..moved(point) }
}

pub fn key_event(kind: &'static str, key: &Key, modifiers: u8) -> KeyEvent {
    let Key { key, code, key_code, location, .. } = key.clone();
    // The browser takes `location` for left and right only.
    let is_keypad = (location == KEYPAD).then_some(true);
    KeyEvent {
        r#type: kind,
        modifiers,
        key,
        code,
        windows_virtual_key_code: key_code,
        location,
        is_keypad,
        ..KeyEvent::default()
    }
}

/// Sends whatever `inside` sends between pressing and releasing `modifiers`.
fn holding(session: &Session, modifiers: &[Modifier], inside: impl FnOnce(u8, &mut Sent)) -> Sent {
    let (mut sent, mut held) = (Vec::new(), 0);
    for modifier in modifiers {
        held |= modifier.bit();
        sent.push(session.send(key_event("rawKeyDown", &modifier.key(), held)));
    }
    inside(held, &mut sent);
    for modifier in modifiers.iter().rev() {
        held &= !modifier.bit();
        sent.push(session.send(key_event("keyUp", &modifier.key(), held)));
    }
    sent
}

/// Awaiting the move by itself would cost a frame.
pub fn click(session: &Session, point: Point, button: Button, count: u8, modifiers: &[Modifier]) -> Sent {
    holding(session, modifiers, |modifiers, sent| {
        sent.push(session.send(MouseEvent { modifiers, ..moved(point) }));
        for (nth, kind) in (1..=count).flat_map(|nth| [(nth, "mousePressed"), (nth, "mouseReleased")]) {
            sent.push(session.send(MouseEvent { modifiers, ..with_button(kind, point, button, nth) }));
        }
    })
}

impl Tab {
    pub(super) fn on_mac(&self) -> bool {
        self.around.platform.on_mac.load(Ordering::Relaxed)
    }

    pub(super) fn keystroke(&self, session: &Session, combo: &Combo) -> Sent {
        let commands = self.on_mac().then(|| combo.editing_commands());
        holding(session, &combo.modifiers, |modifiers, sent| {
            let text = combo.key.text.clone();
            let kind = if text.is_some() { "keyDown" } else { "rawKeyDown" };
            let down = key_event(kind, &combo.key, modifiers | Modifier::of(&combo.key).map_or(0, Modifier::bit));
            sent.push(session.send(KeyEvent { text, commands, ..down }));
            sent.push(session.send(key_event("keyUp", &combo.key, modifiers)));
        })
    }
}
