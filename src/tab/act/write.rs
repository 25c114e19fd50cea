//! Filling a field, by the method that the page says it needs.

use super::input::key_event;
use super::keyboard::entered;
use crate::cdp::commands::InsertText;
use crate::error::{Code, Error, Result};
use crate::keys::{Combo, Key};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::read::Sought;
use crate::tab::read::Target;
use crate::tab::settle::{Deed, Sent};
use crate::tab::world::shapes::{FillMethod, Kept, Readiness};
use crate::tab::world::{Fault, Handle, calls};

const LONGEST_RETYPED: usize = 200;
const MOST_STEPS: usize = 300;

impl Tab {
    pub async fn fill(&self, op: &Op, target: &Target, text: &str, submit: bool) -> Result<PageState> {
        let text = &entered(text)?;
        self.on_target(
            op,
            target,
            Sought::Field,
            |handle| async move { self.fill_handle(op, &handle, text, submit).await },
        )
        .await
    }

    pub(super) async fn fill_handle(&self, op: &Op, handle: &Handle, text: &str, submit: bool) -> Result<PageState> {
        let mut action = self.begin_action(Some(&handle.world));
        let prepare = || {
            self.ask(
                op,
                &handle.world,
                calls::PrepareFill { id: handle.id, text: text.to_owned(), max: self.name_length() },
            )
        };
        let plan = self.retrying(op, handle, prepare).await?;
        if plan.secret {
            self.around.redactor.track(text);
        }
        let text = if plan.method == FillMethod::Number { text.trim() } else { text };
        let may_be_masked = plan.method == FillMethod::Field
            && (1..=LONGEST_RETYPED).contains(&text.len())
            && !text.contains(['\n', '\t']);
        let deed = |may_retype| Deed::Fill { field: handle.reference.clone(), may_retype };

        let mut readiness = None;
        // Where there is no page, a mask has mangled the text.
        let first_try = match self.enter(op, handle, plan.method, text).await? {
            Some(send) if !submit => Some(action.page_after(op, deed(may_be_masked), send).await?),
            Some(send) => match self.deliver(op, send()).await? && may_be_masked {
                true if matches!(self.ask(op, &handle.world, calls::NeedsRetyping {}).await, Ok(true)) => Some(None),
                true => match &readiness.insert(self.readiness(op, handle).await).kept {
                    Some(Kept { value: Some(kept) }) if kept.is_empty() => {
                        Some(action.page_unless_missed(op, deed(false)).await?)
                    }
                    _ => None,
                },
                false => None,
            },
            None => None,
        };
        if let Some(page) = first_try {
            if let Some(page) = page
                && !(may_be_masked && self.was_ignored(op, handle, &page).await)
            {
                if submit {
                    self.around.notices.announce(Notice::EnterNotPressed { field: handle.reference.clone() });
                }
                return Ok(page);
            }
            self.deliver(op, self.keystroke(&handle.world.session, &Combo::parse("Backspace")?)).await?;
            self.type_into(op, &handle.world.session, text).await?;
            readiness = None;
        }
        if submit {
            self.submit(op, handle, readiness).await?;
        }
        action.page(op, deed(false)).await
    }

    /// Whether the field is empty and the page has made nothing of the text, as with a mask that hears only keys.
    async fn was_ignored(&self, op: &Op, handle: &Handle, page: &PageState) -> bool {
        let emptied = Notice::ValueKept { field: handle.reference.clone(), value: Some(String::new()) };
        if !page.messages.is_empty() || !page.pending.is_empty() || !self.around.notices.retract(&emptied) {
            return false;
        }
        let ignored = matches!(self.ask(op, &handle.world, calls::WasIgnored {}).await, Ok(true));
        if !ignored {
            self.around.notices.announce(emptied);
        }
        ignored
    }

    async fn readiness(&self, op: &Op, handle: &Handle) -> Readiness {
        if self.state.borrow().main_navigation().is_some() {
            return Readiness::default();
        }
        self.ask(op, &handle.world, calls::BeforeSubmit { max: self.name_length() }).await.unwrap_or_default()
    }

    /// Presses Enter, unless the text alone has sent the form, moved the focus or opened a dialog.
    async fn submit(&self, op: &Op, handle: &Handle, known: Option<Readiness>) -> Result<()> {
        let Readiness { ready, altered, kept } = match known {
            Some(readiness) => readiness,
            None => self.readiness(op, handle).await,
        };
        let (field, notices) = (handle.reference.clone(), &self.around.notices);
        let ready = ready && self.state.borrow().main_navigation().is_none();
        let kept = kept.map(|Kept { value }| Notice::ValueKept { field: field.clone(), value });
        if ready && altered {
            let out_of_range = || format!("That is outside the range of {field}.");
            let reason = kept.map_or_else(out_of_range, |kept| kept.worded(&self.around.redactor));
            let hint = "Fill in another value, or press Enter to send what the page makes of it.";
            return Err(Error::new(Code::InvalidValue, format!("{reason} So Enter was not pressed."), hint));
        }
        kept.into_iter().for_each(|kept| notices.announce(kept));
        if ready {
            self.deliver(op, self.keystroke(&handle.world.session, &Combo::for_char('\n'))).await?;
        } else {
            notices.announce(Notice::EnterNotPressed { field });
        }
        Ok(())
    }

    /// Where one keystroke is all that is left to do, returns what sends it.
    async fn enter(
        &self,
        op: &Op,
        handle: &Handle,
        method: FillMethod,
        text: &str,
    ) -> Result<Option<impl FnOnce() -> Sent>> {
        let session = &handle.world.session;
        match method {
            FillMethod::Direct => return self.call_committing(op, handle, calls::FillDirectly {}).await.map(|()| None),
            FillMethod::Boxes => return self.spread(op, handle, text).await.map(|()| None),
            FillMethod::Steps => return self.step(op, handle).await.map(|()| None),
            FillMethod::Keys if text.trim().is_empty() => {}
            FillMethod::Keys => return self.type_into(op, session, text.trim()).await.map(|()| None),
            FillMethod::Editor => {
                let select_all = Combo::parse_for("ControlOrMeta+a", self.on_mac())?;
                self.deliver(op, self.keystroke(session, &select_all)).await?;
                self.call_committing(op, handle, calls::AfterSelectionChange {}).await?;
                if matches!(self.ask(op, &handle.world, calls::PasteFill {}).await, Ok(true)) || !self.takes_input() {
                    return Ok(None);
                }
            }
            FillMethod::Field | FillMethod::Number => {}
        }
        let backspace = Combo::parse("Backspace")?;
        let send = move || match text.chars().last() {
            None => self.keystroke(session, &backspace),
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
            return Ok(Some(send));
        }
        // The keys that selected an editor's text would be taken for this keystroke.
        if self.deliver(op, send()).await? && text.contains('\n') {
            self.call_committing(op, handle, calls::CaretToEnd {}).await?;
        }
        Ok(None)
    }

    /// Enters a code, one character in each box.
    async fn spread(&self, op: &Op, handle: &Handle, text: &str) -> Result<()> {
        let session = &handle.world.session;
        let (mut typed, characters) = (0, text.char_indices().filter(|(_, each)| !each.is_whitespace()));
        for (index, (at, character)) in characters.enumerate() {
            let focus = async || match self.ask(op, &handle.world, calls::FocusBox { index }).await {
                Err(Fault::Dialog | Fault::Gone) => Ok(None),
                is_row => is_row.map(Some),
            };
            match self.retrying(op, handle, focus).await? {
                Some(true) => self.deliver(op, self.keystroke(session, &Combo::for_char(character))).await?,
                Some(false) => return self.type_into(op, session, &text[typed..]).await,
                None => break,
            };
            typed = at + character.len_utf8();
        }
        Ok(())
    }

    async fn step(&self, op: &Op, handle: &Handle) -> Result<()> {
        self.call_committing(op, handle, calls::FillDirectly {}).await?;
        for _ in 0..MOST_STEPS {
            let Ok(Some(key)) = self.ask(op, &handle.world, calls::NextStep {}).await else { break };
            if !self.deliver(op, self.keystroke(&handle.world.session, &Combo::parse(&key)?)).await? {
                break;
            }
        }
        Ok(())
    }
}
