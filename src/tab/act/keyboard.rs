//! Typing, pasting and pressing keys, wherever the focus is.

use crate::cdp::Session;
use crate::cdp::commands::InsertText;
use crate::error::{Code, Error, Result};
use crate::keys::Combo;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::settle::Deed;
use crate::tab::world::{Attempt, Fault, World, calls};

const LONGEST_ENTERED: usize = 1_000_000;
const LONGEST_TYPED: usize = 5_000;
const FIELD_ENDS: [char; 2] = ['\t', '\n'];

/// With line ends as a page has them.
fn within_limit(text: &str, limit: usize, hint: &str) -> Result<String> {
    if text.chars().count() > limit {
        return Err(Error::new(Code::LimitExceeded, format!("The text is longer than {limit} characters."), hint));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Text that is entered in one piece.
pub(super) fn entered(text: &str) -> Result<String> {
    within_limit(text, LONGEST_ENTERED, "Upload it as a file, or enter less.")
}

impl Tab {
    pub(super) fn takes_input(&self) -> bool {
        self.state.borrow().dialog.is_none()
    }

    /// Stops if the page leaves, so that the rest does not land on the next one.
    pub(super) async fn type_into(&self, op: &Op, session: &Session, text: &str) -> Result<()> {
        let loader = || self.state.borrow().frames.main().map(|main| (main.loader.clone(), main.navigation.is_some()));
        let (before, mut in_new_field) = (loader(), true);
        let can_go_on = || loader() == before && self.takes_input();
        for (at, character) in text.char_indices() {
            // The answer also shows that every frame's probe is listening.
            let entry = || text[at..].split(FIELD_ENDS).next().unwrap_or_default();
            if in_new_field && can_go_on() && self.in_any_frame(op, calls::PrepareTyping { text: entry().into() }).await
            {
                self.around.redactor.track(entry());
            }
            if !can_go_on() {
                self.around.notices.announce(Notice::TypingStopped);
                break;
            }
            self.deliver(op, self.keystroke(session, &Combo::for_char(character))).await?;
            in_new_field = FIELD_ENDS.contains(&character);
        }
        if can_go_on() && self.in_any_frame(op, calls::KeysWereLost {}).await {
            self.around.notices.announce(Notice::TypingStopped);
        }
        Ok(())
    }

    async fn in_any_frame(&self, op: &Op, question: impl calls::PageCall<Answer = bool>) -> bool {
        self.read_frames(op, question).await.is_ok_and(|all| all.iter().any(|(_, answer)| *answer))
    }

    pub async fn type_text(&self, op: &Op, text: &str) -> Result<PageState> {
        let text = within_limit(text, LONGEST_TYPED, "Use fill or paste, which enter any length at once.")?;
        self.require_page(op).await?;
        let action = self.begin_action(None);
        self.type_into(op, &self.session, &text).await?;
        action.page(op, Deed::Input).await
    }

    pub async fn paste(&self, op: &Op, text: &str) -> Result<PageState> {
        let text = entered(text)?;
        let main = self.require_page(op).await?;
        let action = self.begin_action(None);
        let world = self.focused_world(op, main).await.map_err(|fault| self.explain(fault, "The page"))?;
        if matches!(self.ask(op, &world, calls::PrepareTyping { text: text.clone() }).await, Ok(true)) {
            self.around.redactor.track(&text);
        }
        op.commit();
        match self.ask(op, &world, calls::Paste { text: text.clone() }).await {
            Ok(false) => drop(self.deliver(op, vec![world.session.send(InsertText { text })]).await?),
            Ok(true) | Err(Fault::Dialog | Fault::Gone) => {}
            Err(fault) => return Err(self.explain(fault, "The page")),
        }
        action.page(op, Deed::Input).await
    }

    async fn focused_world(&self, op: &Op, mut world: World) -> Attempt<World> {
        loop {
            self.promptly(op, async { Ok(self.inform(&world).await) }).await?;
            match self.ask(op, &world, calls::FocusedFrame {}).await?.and_then(|frame| self.world(&frame)) {
                Some(inner) => world = inner,
                None => return Ok(world),
            }
        }
    }

    pub async fn press(&self, op: &Op, combo: &str) -> Result<PageState> {
        let combo = Combo::parse_for(combo, self.on_mac())?;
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
