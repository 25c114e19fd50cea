//! Filling fields, typing, and pressing keys.

use super::input::key_event;
use crate::cdp::Session;
use crate::cdp::commands::InsertText;
use crate::error::{Code, Error, Result};
use crate::keys::{Combo, Key};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::read::Target;
use crate::tab::settle::{Deed, Sent};
use crate::tab::world::shapes::{FillMethod, Kept};
use crate::tab::world::{Handle, calls};
use std::sync::atomic::Ordering;

const LONGEST_FILL: usize = 1_000_000;
const FIELD_ENDS: [char; 3] = ['\t', '\n', '\r'];
const LONGEST_TYPED: usize = 5_000;
const LONGEST_RETYPED: usize = 200;
const MOST_STEPS: usize = 300;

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
        let prepare = || {
            self.ask(
                op,
                &handle.world,
                calls::PrepareFill { id: handle.id, text: text.to_owned(), max: self.name_length() },
            )
        };
        let plan = self.retrying(op, &handle, prepare).await?;
        if plan.secret {
            self.around.redactor.track(text);
        }
        let (session, text) = (&handle.world.session, text.replace("\r\n", "\n"));
        let text = if plan.method == FillMethod::Number { text.trim() } else { &text };
        let may_be_masked = plan.method == FillMethod::Field
            && (1..=LONGEST_RETYPED).contains(&text.len())
            && !text.contains(['\n', '\t']);
        let deed =
            |may_retype| if submit { Deed::Input } else { Deed::Fill { field: handle.reference.clone(), may_retype } };

        let mut retype = false;
        match self.enter(op, &handle, plan.method, text).await? {
            Some(sent) if submit => {
                let delivered = self.deliver(op, sent).await?;
                retype = delivered
                    && may_be_masked
                    && matches!(self.ask(op, &handle.world, calls::NeedsRetyping {}).await, Ok(true));
            }
            Some(sent) => match action.page_after(op, deed(may_be_masked), sent).await? {
                Some(page) => return Ok(page),
                None => retype = true,
            },
            None => {}
        }
        if retype {
            self.deliver(op, self.keystroke(session, &Combo::parse("Backspace")?)).await?;
            self.type_into(op, session, text).await?;
        }
        if submit {
            self.submit(op, &handle).await?;
        }
        action.page(op, deed(false)).await
    }

    /// Presses Enter, unless the text alone has sent the form, moved the focus or opened a dialog.
    async fn submit(&self, op: &Op, handle: &Handle) -> Result<()> {
        let is_leaving = || self.state.borrow().main_navigation().is_some();
        let asked = self.ask(op, &handle.world, calls::BeforeSubmit { max: self.name_length() });
        let (ready, kept) =
            if is_leaving() { (false, None) } else { asked.await.map_or((false, None), |it| (it.ready, it.kept)) };
        if let Some(Kept { value }) = kept {
            self.around.notices.announce(Notice::ValueKept { field: handle.reference.clone(), value });
        }
        if ready && !is_leaving() {
            self.deliver(op, self.keystroke(&handle.world.session, &Combo::for_char('\n'))).await?;
        } else {
            self.around.notices.announce(Notice::EnterNotPressed { field: handle.reference.clone() });
        }
        Ok(())
    }

    /// Returns the last keystroke, where it is still on its way.
    async fn enter(&self, op: &Op, handle: &Handle, method: FillMethod, text: &str) -> Result<Option<Sent>> {
        let session = &handle.world.session;
        match method {
            FillMethod::Direct => return self.call_committing(op, handle, calls::FillDirectly {}).await.map(|()| None),
            FillMethod::Boxes => {
                for (index, character) in text.chars().filter(|each| !each.is_whitespace()).enumerate() {
                    self.call_committing(op, handle, calls::FocusBox { index }).await?;
                    if !self.takes_input()
                        || !self.deliver(op, self.keystroke(session, &Combo::for_char(character))).await?
                    {
                        break;
                    }
                }
                return Ok(None);
            }
            FillMethod::Steps => return self.step(op, handle).await.map(|()| None),
            FillMethod::Keys if text.trim().is_empty() => {}
            FillMethod::Keys => return self.type_into(op, session, text.trim()).await.map(|()| None),
            FillMethod::Editor => {
                let select_all = if self.around.platform.on_mac.load(Ordering::Relaxed) { "meta+a" } else { "ctrl+a" };
                self.deliver(op, self.keystroke(session, &Combo::parse(select_all)?)).await?;
                self.call_committing(op, handle, calls::AfterSelectionChange {}).await?;
                if matches!(self.ask(op, &handle.world, calls::PasteFill {}).await, Ok(true)) || !self.takes_input() {
                    return Ok(None);
                }
            }
            FillMethod::Field | FillMethod::Number => {}
        }
        let sent = match text.chars().last() {
            None => self.keystroke(session, &Combo::parse("Backspace")?),
            // One edit, so that the page searches once, between the events of a key, so that its listeners hear.
            Some(last) => {
                let key = Combo::for_char(if last.is_alphanumeric() && method != FillMethod::Editor {
                    last
                } else {
                    '\u{fffd}'
                })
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
        if !matches!(method, FillMethod::Editor | FillMethod::Keys) {
            return Ok(Some(sent));
        }
        // The keys that selected an editor's text would be taken for this keystroke.
        if self.deliver(op, sent).await? && text.contains('\n') {
            self.call_committing(op, handle, calls::CaretToEnd {}).await?;
        }
        Ok(None)
    }

    async fn step(&self, op: &Op, handle: &Handle) -> Result<()> {
        for _ in 0..MOST_STEPS {
            let Ok(Some(key)) = self.ask(op, &handle.world, calls::NextStep {}).await else { break };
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
                self.around.notices.announce(Notice::TypingStopped);
                break;
            }
            self.deliver(op, self.keystroke(session, &Combo::for_char(character))).await?;
            in_new_field = FIELD_ENDS.contains(&character);
        }
        Ok(())
    }

    /// The answer also shows that every frame's probe is listening.
    async fn focus_is_secret(&self, op: &Op) -> bool {
        self.read_frames(op, calls::FocusIsSecret {}).await.is_ok_and(|all| all.iter().any(|(_, secret)| *secret))
    }

    pub async fn type_text(&self, op: &Op, text: &str) -> Result<PageState> {
        within_limit(text, LONGEST_TYPED, "Use fill, which enters any length at once.")?;
        self.require_page(op).await?;
        let action = self.begin_action(None);
        self.type_into(op, &self.session, &text.replace("\r\n", "\n")).await?;
        action.page(op, Deed::Input).await
    }

    pub async fn press(&self, op: &Op, combo: &str) -> Result<PageState> {
        let combo = Combo::parse(combo)?;
        self.require_page(op).await?;
        let action = self.begin_action(None);
        // Input can overtake a call, and the probes must be listening first.
        let listening = self.read_frames(op, calls::Ping {}).await;
        listening.map_err(|fault| self.explain(fault, "The page"))?;
        let scrolls = matches!(combo.key.key.as_str(), "PageDown" | "PageUp" | "Home" | "End");
        self.deliver(op, self.keystroke(&self.session, &combo)).await?;
        action.page(op, if scrolls { Deed::Scroll } else { Deed::Input }).await
    }
}
