//! Giving files to a file input, or to the chooser that a button opens.

use crate::cdp::commands::SetFiles;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::read::Target;
use crate::tab::settle::Deed;
use crate::tab::state::Chooser;
use crate::tab::world::{Handle, calls};
use tokio::time::Instant;

impl Tab {
    /// `files` have passed the policy.
    pub async fn upload(&self, op: &Op, target: &Target, files: Vec<String>) -> Result<PageState> {
        let handle = self.find(op, target).await?;
        let prepare = || self.ask(op, &handle.world, calls::PrepareUpload { id: handle.id, files: files.len() });
        let (session, command) = if self.retrying(op, &handle, prepare).await? {
            let input = self.promptly(op, handle.world.element(calls::FileInput { id: handle.id })).await;
            let object_id = Some(input.map_err(|fault| self.explain(fault, &handle.reference))?);
            (handle.world.session.clone(), SetFiles { files, object_id, backend_node_id: None })
        } else {
            let chooser = self.chooser_of(op, &handle).await?;
            if files.len() > 1 && !chooser.multiple {
                return Err(Error::new(
                    Code::InvalidValue,
                    format!("{} takes one file.", handle.reference),
                    "Give one.",
                ));
            }
            (
                self.session.sibling(&chooser.session),
                SetFiles { files, object_id: None, backend_node_id: Some(chooser.node) },
            )
        };
        let action = self.begin_action(None);
        self.state.send_modify(|state| state.chooser = None);
        self.deliver(op, vec![session.send(command)]).await?;
        handle.world.release_handles();
        action.page(op, Deed::Input).await
    }

    /// The chooser that an earlier click on the element opened, or else the one that a click opens now.
    async fn chooser_of(&self, op: &Op, handle: &Handle) -> Result<Chooser> {
        let opened = || self.state.borrow().chooser.clone().filter(|chooser| chooser.opener == handle.reference);
        if opened().is_none() {
            self.click_handle(op, handle).await?;
            self.around.notices.retract(&Notice::ChooserOpened);
        }
        opened().ok_or_else(|| {
            let message = format!("{} is not a file input, and clicking it opened no file chooser.", handle.reference);
            Error::new(Code::WrongElement, message, "Use the page's file input or its upload button.")
        })
    }

    pub(super) fn note_chooser_opener(&self, clicked: &Handle, since: Instant) {
        self.state.send_if_modified(|state| {
            if let Some(chooser) = state.chooser.as_mut().filter(|chooser| chooser.at >= since) {
                chooser.opener.clone_from(&clicked.reference);
            }
            false
        });
    }
}
