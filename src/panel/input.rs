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
    let mut next = None;
    while let Some(input) = if next.is_some() { next } else { waiting.recv().await } {
        next = waiting.try_recv().ok();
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
        let moves_on = matches!(next, Some(Input::Gesture(Gesture::Move { .. })));
        if (is_move && moves_on) || (is_doomed && !matches!(gesture, Gesture::Release { .. })) {
            continue;
        }
        match panel.browser.by_hand(&mut hands, gesture).await {
            Ok(Some(echo)) => drop(tell(json!(echo)).await),
            Err(error) if !is_move => {
                doomed = usize::from(next.is_some()) + waiting.len();
                tell(json!({ "refusal": error })).await;
            }
            _ => {}
        }
    }
}
