//! Input for the application's tab: one event at a time, announced beforehand, with the focus borrowed.

use super::wire::{Command, Queued, Wire};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, mpsc};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// Keeps the focus from going to and fro between the keys of a word.
const KEEP_FOCUS_FOR: Duration = Duration::from_millis(50);
/// A hidden view never acknowledges a move.
const MOVE_TAKES: Duration = Duration::from_millis(150);
/// Nor does a page that answers with a dialog, or a frame that removes itself, acknowledge a press.
const PRESS_TAKES: Duration = Duration::from_secs(1);

/// The event as `before-input-event` or `before-mouse-event` will show it, if it could be taken for a person's.
fn announcement(Command { params, session_id, .. }: &Command, zoom: f64) -> Option<Value> {
    let held = |bit: u64| params["modifiers"].as_u64().is_some_and(|modifiers| modifiers & bit != 0);
    let mut input = match params["type"].as_str()? {
        "keyDown" | "rawKeyDown" => json!({ "type": "keyDown", "key": params["key"], "code": params["code"] }),
        "mousePressed" => json!({ "type": "mouseDown", "button": params["button"] }),
        "mouseWheel" => json!({ "type": "mouseWheel" }),
        _ => return None,
    };
    for (name, bit) in [("alt", 1), ("control", 2), ("meta", 4), ("shift", 8)] {
        input[name] = held(bit).into();
    }
    // A cross-site frame counts from its own corner.
    if let (None, Some((x, y))) = (session_id, in_view(params, zoom)) {
        (input["x"], input["y"]) = (x.into(), y.into());
    }
    Some(input)
}

fn in_view(params: &Value, zoom: f64) -> Option<(f64, f64)> {
    Some(((params["x"].as_f64()? * zoom).round(), (params["y"].as_f64()? * zoom).round()))
}

/// The command is on its way when this returns.
fn acknowledged<'a>(
    wire: &'a Wire,
    command: &Command,
    expected: Option<Value>,
    limit: Duration,
) -> impl Future<Output = bool> + use<'a> {
    let answered = Arc::new(Notify::new());
    let waiter = answered.clone();
    wire.send(command, expected, move || answered.notify_one());
    async move {
        tokio::select! {
            outcome = timeout(limit, waiter.notified()) => outcome.is_ok(),
            () = wire.to_engine.closed() => true,
        }
    }
}

fn is_event(queued: &Queued, kind: &str) -> bool {
    matches!(queued, Queued::Input(command) if command.params["type"] == kind)
}

async fn move_pointer(wire: &Wire, command: &Command, zoom: f64) {
    if acknowledged(wire, command, None, MOVE_TAKES).await {
        return;
    }
    // Native input counts in the view's pixels, and does not enter a cross-site frame.
    if let (None, Some((x, y))) = (&command.session_id, in_view(&command.params, zoom)) {
        let modifiers: &[&str] = if command.params["buttons"] == 1 { &["leftbuttondown"] } else { &[] };
        let event = json!({ "type": "mouseMove", "x": x, "y": y, "modifiers": modifiers });
        let _ = wire.hook.ask(json!({ "op": "move", "event": event })).await;
        // A move is handled with the next frame, and a hidden view draws one only to be captured.
        let _ = timeout(PRESS_TAKES, wire.hook.ask(json!({ "op": "capture" }))).await;
    }
    wire.reply(command.id, Ok(b"{}".to_vec().into()));
}

/// Runs until the queue is closed and empty. After `stop` it only lets go of what is held.
pub async fn dispatch(wire: &Wire, mut queue: mpsc::UnboundedReceiver<Queued>, stop: CancellationToken) {
    // The zoom factor, for as long as we have the focus.
    let mut borrowed: Option<f64> = None;
    let mut held = 0_u32;
    let mut following: Option<Queued> = None;
    loop {
        let next = match borrowed {
            _ if following.is_some() => Ok(following.take()),
            Some(_) => timeout(KEEP_FOCUS_FOR, queue.recv()).await,
            None => Ok(queue.recv().await),
        };
        let command = match next {
            Ok(Some(Queued::Input(command))) => command,
            Ok(None) => return,
            pause => {
                if borrowed.take().is_some() {
                    wire.hook.tell(json!({ "op": "returnFocus" }));
                }
                if let Ok(Some(Queued::Flush(flushed))) = pause {
                    let _ = flushed.send(());
                }
                continue;
            }
        };
        // Asked each time: the end of a call, too, gives the focus back.
        let zoom = *borrowed.insert(wire.borrow_focus().await);
        following = queue.try_recv().ok();
        let kind = command.params["type"].as_str().unwrap_or_default();
        let releases = matches!(kind, "keyUp" | "mouseReleased");
        let tidies = kind == "dragCancel" || command.method == "Input.setInterceptDrags";
        if stop.is_cancelled() && !tidies && !(releases && held > 0) {
            wire.reply(command.id, Err("the call was aborted".into()));
        } else if kind == "mouseMoved" && following.as_ref().is_some_and(|next| is_event(next, "mousePressed")) {
            // Awaiting it would cost a frame, in which the element may move. The press flushes it.
            wire.reply(command.id, Ok(b"{}".to_vec().into()));
            wire.send(&Command { id: 0, ..command }, None, || {});
        } else if kind == "mouseMoved" {
            move_pointer(wire, &command, zoom).await;
        } else {
            let presses = matches!(kind, "keyDown" | "rawKeyDown" | "mousePressed");
            held = (held + u32::from(presses)).saturating_sub(u32::from(releases));
            let expected = announcement(&command, zoom);
            let handled = acknowledged(wire, &command, expected.clone(), PRESS_TAKES);
            // For the same reason, the release of a click does not wait for its press.
            if let Some(Queued::Input(release)) = following.take_if(|next| presses && is_event(next, "mouseReleased")) {
                held -= 1;
                acknowledged(wire, &release, None, PRESS_TAKES).await;
            }
            handled.await;
            expected.inspect(|_| wire.hook.tell(json!({ "op": "dispatched" })));
        }
    }
}
