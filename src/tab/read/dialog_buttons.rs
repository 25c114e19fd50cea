//! A JavaScript dialog as a person meets it: two buttons, which Enter and Escape also press.

use super::target::Target;
use crate::keys::Combo;
use crate::tab::Tab;
use crate::tab::page::PageElement;

impl Tab {
    /// The button that accepts, then the one that dismisses. Each dialog's have refs of their own.
    pub(super) fn dialog_buttons(&self) -> Vec<PageElement> {
        let Some(dialog) = self.state.borrow().dialog.clone() else { return Vec::new() };
        let document = format!("dialog {} {}", self.state.borrow().dialogs.closed, dialog.message);
        let names = [if dialog.r#type == "beforeunload" { "Leave" } else { "OK" }, "Cancel"];
        let button = |(id, name): (u64, &str)| PageElement {
            r#ref: self.ref_for(&document, id),
            role: "button".into(),
            name: name.into(),
            ..PageElement::default()
        };
        (0..).zip(names).map(button).collect()
    }

    /// Whether a click on `target` accepts the open dialog or dismisses it, if it does either.
    pub fn dialog_answer_by(&self, target: &Target) -> Option<bool> {
        let is_meant = |button: &PageElement| match target {
            Target::Ref(_) => target.to_string() == button.r#ref,
            Target::Named { name, among, .. } => {
                among.within.is_none() && name.trim().eq_ignore_ascii_case(&button.name)
            }
            _ => false,
        };
        self.dialog_buttons().iter().position(is_meant).map(|index| index == 0)
    }

    /// The same for a key.
    pub fn dialog_answer_to(&self, combo: &str) -> Option<bool> {
        self.state.borrow().dialog.as_ref()?;
        let pressed = Combo::parse(combo).ok()?;
        let is = |key| Combo::parse(key).is_ok_and(|key| key == pressed);
        [("Enter", true), ("Escape", false)].into_iter().find(|(key, _)| is(key)).map(|(_, accepts)| accepts)
    }
}
