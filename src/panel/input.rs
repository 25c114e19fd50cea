//! What a person does over the live view, passed on in the order that it was done.

use super::Panel;
use crate::browser::Hands;
use crate::tab::Gesture;
use serde_json::{Value, json};
use tokio::sync::mpsc::Receiver;

pub enum Input {
    Gesture(Gesture),
    /// A Hand back stands in line too, so that the agent cannot get ahead of the last key.
    TakeOver(bool),
}

/// `tell` sends news to the panel's page.
pub async fn pass_on<Told: Future>(panel: &Panel, mut waiting: Receiver<Input>, tell: impl Fn(Value) -> Told) {
    let mut hands = Hands::default();
    // What was meant to follow a gesture that failed would land somewhere unforeseen.
    let mut doomed = 0_usize;
    while let Some(input) = waiting.recv().await {
        let is_doomed = doomed > 0;
        doomed = doomed.saturating_sub(1);
        let gesture = match input {
            Input::TakeOver(taken) => {
                panel.take_over(taken);
                continue;
            }
            Input::Gesture(gesture) => gesture,
        };
        let is_move = matches!(gesture, Gesture::Move { .. });
        // Each move costs the page a frame, and only the last of a run matters. No button may be left down.
        if (is_move && waiting.len() > 1) || (is_doomed && !matches!(gesture, Gesture::Release { .. })) {
            continue;
        }
        match panel.browser.by_hand(&mut hands, gesture).await {
            Ok(Some(echo)) => drop(tell(json!(echo)).await),
            Err(error) if !is_move => {
                doomed = waiting.len();
                tell(json!({ "refusal": error })).await;
            }
            _ => {}
        }
    }
}
