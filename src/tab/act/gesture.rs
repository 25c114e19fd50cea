//! A person's own pointer, keys and files, passed on as they come: nothing is aimed and nothing is settled.

use super::input;
use super::input::Button;
use crate::cdp::commands::{
    BringToFront, DragEvent, InsertText, InterceptFileChooser, MouseEvent, SetFiles, StopLoading,
};
use crate::error::{Error, Result};
use crate::keys::Combo;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::FRAME_PATIENCE;
use crate::tab::settle::Sent;
use crate::tab::world::calls::{self, PageCall};
use crate::tab::world::shapes::{Picker, Point};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::{Instant, timeout};

const COPYING_KEYS: [&str; 6] = ["ctrl+c", "ctrl+x", "meta+c", "meta+x", "ctrl+Insert", "shift+Delete"];
const PICKER_KEYS: [&str; 5] = [" ", "Enter", "F4", "alt+ArrowDown", "alt+ArrowUp"];

/// Points are in CSS pixels, and `modifiers` is CDP's mask.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Gesture {
    Move {
        at: Point,
        held: Option<Button>,
        modifiers: u8,
    },
    Press {
        at: Point,
        button: Button,
        count: u8,
        modifiers: u8,
    },
    Release {
        at: Point,
        button: Button,
        count: u8,
        modifiers: u8,
    },
    Wheel {
        at: Point,
        by: Point,
    },
    Key {
        combo: String,
    },
    Text {
        text: String,
    },
    /// The answer to a `Picker`.
    Pick {
        value: String,
    },
    /// Dropped on a point, or else the answer to a file chooser. The panel's page may name no paths.
    #[serde(skip)]
    Files {
        paths: Vec<String>,
        at: Option<Point>,
    },
    Stop,
}

/// What a gesture brings up that no picture shows. Like the pictures, it is not redacted.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Echo {
    Picker(Picker),
    Copied(String),
}

impl Gesture {
    pub fn is_typing(&self) -> bool {
        matches!(self, Self::Key { .. } | Self::Text { .. })
    }

    fn is_one_of(&self, keys: &[&str]) -> bool {
        matches!(self, Self::Key { combo } if keys.iter().any(|key| key.eq_ignore_ascii_case(combo)))
    }
}

impl Tab {
    pub async fn pass_on(&self, op: &Op, gesture: &Gesture) -> Result<Option<Echo>> {
        let copied = match gesture.is_one_of(&COPYING_KEYS) {
            true => self.of_all_frames(calls::SelectedText {}).await.into_iter().find(|text| !text.is_empty()),
            false => None,
        };
        if matches!(gesture, Gesture::Press { .. } | Gesture::Key { .. }) {
            self.state.send_modify(|state| state.by_hand_at = Some(Instant::now()));
            // A take-over turns this off for a person at the window, but this one cannot see the browser's chooser.
            self.sessions().iter().for_each(|session| session.notify(InterceptFileChooser { enabled: true }));
        }
        let goes_on = self.deliver(op, self.send_gesture(gesture)?).await?;
        if goes_on && gesture.is_typing() {
            // The next key may send the form, and the page after it may repeat the password.
            self.of_all_frames(calls::SecretValues {}).await.iter().for_each(|values| self.track_secrets(values));
        }
        if goes_on && (matches!(gesture, Gesture::Release { .. }) || gesture.is_one_of(&PICKER_KEYS)) {
            return Ok(self.of_all_frames(calls::TakePicker {}).await.into_iter().flatten().next().map(Echo::Picker));
        }
        Ok(copied.map(Echo::Copied))
    }

    fn send_gesture(&self, gesture: &Gesture) -> Result<Sent> {
        let mouse = |event: MouseEvent, modifiers: u8| vec![self.session.send(MouseEvent { modifiers, ..event })];
        Ok(match *gesture {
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
            Gesture::Wheel { at, by } => mouse(input::wheel(at, by), 0),
            Gesture::Key { ref combo } => self.keystroke(&self.session, &Combo::parse(combo)?),
            Gesture::Text { ref text } => vec![self.session.send(InsertText { text: text.clone() })],
            Gesture::Pick { ref value } => {
                self.worlds().iter().for_each(|world| world.notify(calls::Pick { value: value.clone() }));
                Vec::new()
            }
            Gesture::Files { ref paths, at: Some(Point { x, y }) } => {
                let data = json!({ "items": [], "files": paths, "dragOperationsMask": 1 });
                let drag = |r#type| self.session.send(DragEvent { r#type, x, y, data: data.clone() });
                ["dragEnter", "dragOver", "drop"].map(drag).into()
            }
            Gesture::Files { ref paths, at: None } => self.answer_chooser(paths)?,
            Gesture::Stop => vec![self.session.send(StopLoading {})],
        })
    }

    /// No files dismiss it.
    fn answer_chooser(&self, paths: &[String]) -> Result<Sent> {
        let mut chooser = None;
        self.state.send_modify(|state| chooser = state.chooser.take());
        match chooser {
            _ if paths.is_empty() => Ok(Vec::new()),
            None => Err(Error::invalid("The page no longer asks for a file.", "Press its button again.")),
            Some(chooser) => {
                let files = SetFiles { files: paths.to_vec(), object_id: None, backend_node_id: Some(chooser.node) };
                Ok(vec![self.session.sibling(&chooser.session).send(files)])
            }
        }
    }

    /// The answers of the frames that give one promptly.
    async fn of_all_frames<C: PageCall>(&self, call: C) -> Vec<C::Answer> {
        let worlds = self.worlds();
        let asked = worlds.iter().map(|world| timeout(FRAME_PATIENCE, self.within(world, world.call(call.clone()))));
        join_all(asked).await.into_iter().flatten().flatten().collect()
    }

    pub async fn objects_to_leaving(&self) -> bool {
        self.of_all_frames(calls::ObjectsToLeaving {}).await.contains(&true)
    }

    pub fn come_forward(&self) {
        self.session.notify(BringToFront {});
    }

    /// Answers whether the person has pressed Done.
    pub async fn show_request(&self, message: &str) -> bool {
        let Some(main) = self.worlds().into_iter().find(|world| self.is_main(world)) else { return false };
        let shown = self.within(&main, main.call(calls::ShowRequest { message: message.to_owned() }));
        matches!(timeout(FRAME_PATIENCE, shown).await, Ok(Ok(true)))
    }

    pub fn withdraw_request(&self) {
        self.worlds().iter().for_each(|world| world.notify(calls::WithdrawRequest {}));
    }
}
