//! Filling fields, typing, and pressing keys.

use super::input::{Sent, key_event};
use crate::cdp::Session;
use crate::cdp::commands::InsertText;
use crate::error::{Code, Error, Result};
use crate::keys::{Combo, Key};
use crate::op::Op;
use crate::tab::refs::Handle;
use crate::tab::settle::Kept;
use crate::tab::{PageState, Tab, Target};
use serde::Deserialize;
use std::sync::atomic::Ordering;

const LONGEST_FILL: usize = 1_000_000;
const FIELD_ENDS: [char; 3] = ['\t', '\n', '\r'];
const LONGEST_TYPED: usize = 5_000;
const LONGEST_RETYPED: usize = 200;
const MOST_STEPS: usize = 300;

#[derive(Deserialize)]
struct Plan {
    method: Method,
    secret: bool,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Method {
    /// No keys can do it: a list, a date, a range.
    Direct,
    Field,
    Number,
    /// Only the editor knows its whole text, so it is selected with real keys.
    Editor,
    /// One box a character.
    Boxes,
    /// A slider that the page draws, moved by arrow keys.
    Steps,
    /// A part of a date, which reads one key at a time.
    Keys,
}

fn within_limit(text: &str, limit: usize, hint: &str) -> Result<()> {
    if text.chars().count() > limit {
        return Err(Error::new(Code::LimitExceeded, format!("The text is longer than {limit} characters."), hint));
    }
    Ok(())
}

impl Tab {
    pub async fn fill(&self, op: &Op, target: &Target, text: &str, submit: bool) -> Result<PageState> {
        within_limit(text, LONGEST_FILL, "Upload it as a file, or fill in less.")?;
        let handle = self.find(op, target).await?;
        let mut action = self.begin_action(Some(&handle.world));
        let prepare = || self.ask::<Plan>(op, &handle.world, "prepareFill", (handle.id, text, self.name_length()));
        let plan = self.retrying(op, &handle, prepare).await?;
        if plan.secret {
            self.around.redactor.track(text);
        }
        let (session, text) = (&handle.world.session, text.replace("\r\n", "\n"));
        let text = if plan.method == Method::Number { text.trim() } else { &text };
        let may_be_masked =
            plan.method == Method::Field && (1..=LONGEST_RETYPED).contains(&text.len()) && !text.contains(['\n', '\t']);
        action.filled = (!submit).then(|| handle.reference.clone());

        let mut retype = false;
        match self.enter(op, &handle, plan.method, text).await? {
            Some(sent) if submit => {
                let delivered = self.deliver(op, sent).await?;
                retype = delivered
                    && may_be_masked
                    && matches!(self.ask(op, &handle.world, "needsRetyping", ()).await, Ok(true));
            }
            Some(sent) => {
                action.may_retype = may_be_masked;
                match action.page_after(op, sent).await? {
                    Some(page) => return Ok(page),
                    None => retype = true,
                }
            }
            None => {}
        }
        if retype {
            self.deliver(op, self.keystroke(session, &Combo::parse("Backspace")?)).await?;
            self.type_into(op, session, text).await?;
        }
        if submit {
            self.submit(op, &handle).await?;
        }
        action.page(op).await
    }

    /// Presses Enter, unless the text alone has sent the form, moved the focus or opened a dialog.
    async fn submit(&self, op: &Op, handle: &Handle) -> Result<()> {
        let is_leaving = || self.state.borrow().main_navigation().is_some();
        let asked = self.ask::<(bool, Option<Kept>)>(op, &handle.world, "beforeSubmit", (self.name_length(),));
        let (ready, kept) = if is_leaving() { (false, None) } else { asked.await.unwrap_or_default() };
        kept.iter().for_each(|kept| self.announce_kept(&handle.reference, kept));
        if ready && !is_leaving() {
            self.deliver(op, self.keystroke(&handle.world.session, &Combo::for_char('\n'))).await?;
        } else {
            self.around.announce(format!("Enter was not pressed: the page had moved on from {}.", handle.reference));
        }
        Ok(())
    }

    /// Returns the last keystroke, where it is still on its way.
    async fn enter(&self, op: &Op, handle: &Handle, method: Method, text: &str) -> Result<Option<Sent>> {
        let session = &handle.world.session;
        match method {
            Method::Direct => return self.call_committing(op, handle, "fillDirectly", ()).await.map(|()| None),
            Method::Boxes => {
                for (index, character) in text.chars().filter(|each| !each.is_whitespace()).enumerate() {
                    self.call_committing(op, handle, "focusBox", (index,)).await?;
                    if !self.takes_input()
                        || !self.deliver(op, self.keystroke(session, &Combo::for_char(character))).await?
                    {
                        break;
                    }
                }
                return Ok(None);
            }
            Method::Steps => return self.step(op, handle).await.map(|()| None),
            Method::Keys if text.trim().is_empty() => {}
            Method::Keys => return self.type_into(op, session, text.trim()).await.map(|()| None),
            Method::Editor => {
                let select_all = if self.around.on_mac.load(Ordering::Relaxed) { "meta+a" } else { "ctrl+a" };
                self.deliver(op, self.keystroke(session, &Combo::parse(select_all)?)).await?;
                self.call_committing(op, handle, "afterSelectionChange", ()).await?;
                if matches!(self.ask(op, &handle.world, "pasteFill", ()).await, Ok(true)) || !self.takes_input() {
                    return Ok(None);
                }
            }
            Method::Field | Method::Number => {}
        }
        let sent = match text.chars().last() {
            None => self.keystroke(session, &Combo::parse("Backspace")?),
            // One edit, so that the page searches once, between the events of a key, so that its listeners hear.
            Some(last) => {
                let key =
                    Combo::for_char(if last.is_alphanumeric() && method != Method::Editor { last } else { '\u{fffd}' })
                        .key;
                let key = if key.key_code == 0 { Key { key: "Unidentified".into(), ..key } } else { key };
                let edit = InsertText { text: text.to_owned() };
                vec![
                    session.send(key_event("rawKeyDown", &key, 0)),
                    session.send(edit),
                    session.send(key_event("keyUp", &key, 0)),
                ]
            }
        };
        if !matches!(method, Method::Editor | Method::Keys) {
            return Ok(Some(sent));
        }
        // The keys that selected an editor's text would be taken for this keystroke.
        if self.deliver(op, sent).await? && text.contains('\n') {
            self.call_committing(op, handle, "caretToEnd", ()).await?;
        }
        Ok(None)
    }

    async fn step(&self, op: &Op, handle: &Handle) -> Result<()> {
        for _ in 0..MOST_STEPS {
            let Ok(Some(key)) = self.ask::<Option<String>>(op, &handle.world, "nextStep", ()).await else { break };
            if !self.deliver(op, self.keystroke(&handle.world.session, &Combo::parse(&key)?)).await? {
                break;
            }
        }
        Ok(())
    }

    fn takes_input(&self) -> bool {
        self.state.borrow().dialog.is_none()
    }

    /// Stops if the page leaves, so that the rest does not land on the next one.
    async fn type_into(&self, op: &Op, session: &Session, text: &str) -> Result<()> {
        let loader = || self.state.borrow().frames.main().map(|main| (main.loader.clone(), main.navigation.is_some()));
        let (before, mut in_new_field) = (loader(), true);
        for (at, character) in text.char_indices() {
            let can_go_on = || loader() == before && self.takes_input();
            if in_new_field && can_go_on() && self.focus_is_secret(op).await {
                text[at..].split(FIELD_ENDS).take(1).for_each(|secret| self.around.redactor.track(secret));
            }
            if !can_go_on() {
                self.around.announce("Typing stopped early: the page left or opened a dialog.".into());
                break;
            }
            self.deliver(op, self.keystroke(session, &Combo::for_char(character))).await?;
            in_new_field = FIELD_ENDS.contains(&character);
        }
        Ok(())
    }

    /// The answer also shows that every frame's probe is listening.
    async fn focus_is_secret(&self, op: &Op) -> bool {
        self.read_frames::<bool>(op, "focusIsSecret", ()).await.is_ok_and(|all| all.iter().any(|(_, secret)| *secret))
    }

    pub async fn type_text(&self, op: &Op, text: &str) -> Result<PageState> {
        within_limit(text, LONGEST_TYPED, "Use fill, which enters any length at once.")?;
        self.require_page(op).await?;
        let action = self.begin_action(None);
        self.type_into(op, &self.session, &text.replace("\r\n", "\n")).await?;
        action.page(op).await
    }

    pub async fn press(&self, op: &Op, combo: &str) -> Result<PageState> {
        let combo = Combo::parse(combo)?;
        self.require_page(op).await?;
        let mut action = self.begin_action(None);
        // Input can overtake a call, and the probes must be listening first.
        let listening = self.read_frames::<()>(op, "ping", ()).await;
        listening.map_err(|fault| self.explain(fault, "The page"))?;
        action.scrolled = matches!(combo.key.key.as_str(), "PageDown" | "PageUp" | "Home" | "End");
        self.deliver(op, self.keystroke(&self.session, &combo)).await?;
        action.page(op).await
    }
}
