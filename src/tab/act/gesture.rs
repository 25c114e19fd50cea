//! A person's own pointer and keys, passed on as they come: nothing is aimed and nothing is settled.

use super::input;
use super::input::Button;
use crate::cdp::commands::{InsertText, MouseEvent};
use crate::error::Result;
use crate::keys::Combo;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::FRAME_PATIENCE;
use crate::tab::world::calls;
use crate::tab::world::shapes::Point;
use futures_util::future::join_all;
use serde::Deserialize;

/// Points are in CSS pixels, and `modifiers` is CDP's mask.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Gesture {
    Move { at: Point, held: Option<Button>, modifiers: u8 },
    Press { at: Point, button: Button, count: u8, modifiers: u8 },
    Release { at: Point, button: Button, count: u8, modifiers: u8 },
    Wheel { at: Point, by: Point },
    Key { combo: String },
    Text { text: String },
}

impl Gesture {
    pub fn is_typing(&self) -> bool {
        matches!(self, Self::Key { .. } | Self::Text { .. })
    }
}

impl Tab {
    pub async fn pass_on(&self, op: &Op, gesture: &Gesture) -> Result<()> {
        let mouse = |event: MouseEvent, modifiers: u8| vec![self.session.send(MouseEvent { modifiers, ..event })];
        let sent = match *gesture {
            Gesture::Move { at, held: None, modifiers } => mouse(input::moved(at), modifiers),
            Gesture::Move { at, held: Some(button), modifiers } => {
                mouse(input::with_button("mouseMoved", at, button, 0), modifiers)
            }
            Gesture::Press { at, button, count, modifiers } => {
                mouse(input::with_button("mousePressed", at, button, count), modifiers)
            }
            Gesture::Release { at, button, count, modifiers } => {
                mouse(input::with_button("mouseReleased", at, button, count), modifiers)
            }
            Gesture::Wheel { at, by } => {
                let (delta_x, delta_y) = (Some(by.x), Some(by.y));
                mouse(MouseEvent { r#type: "mouseWheel", delta_x, delta_y, ..input::moved(at) }, 0)
            }
            Gesture::Key { ref combo } => self.keystroke(&self.session, &Combo::parse(combo)?),
            Gesture::Text { ref text } => vec![self.session.send(InsertText { text: text.clone() })],
        };
        if self.deliver(op, sent).await? && gesture.is_typing() {
            self.learn_secrets().await;
        }
        Ok(())
    }

    /// The next key may send the form, and the page after it may repeat the password.
    async fn learn_secrets(&self) {
        let worlds = self.worlds();
        let learn = |world| async move {
            let asked = self.within(world, world.call(calls::SecretValues {}));
            self.track_secrets(&asked.await.unwrap_or_default());
        };
        let _ = tokio::time::timeout(FRAME_PATIENCE, join_all(worlds.iter().map(learn))).await;
    }
}
