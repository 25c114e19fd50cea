//! Giving files to a file input, to the chooser that a button opens, or to a zone that takes drops.

use super::drag::{Dragging, drag_event};
use crate::cdp::Session;
use crate::cdp::commands::SetFiles;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::notice::Notice;
use crate::tab::page::PageState;
use crate::tab::read::{Sought, Target};
use crate::tab::settle::Deed;
use crate::tab::state::Chooser;
use crate::tab::world::shapes::{FileField, Purpose};
use crate::tab::world::{Handle, calls};
use serde_json::json;
use std::path::Path;
use tokio::time::Instant;

/// In CDP's mask of drag operations.
const COPY: u8 = 1;

fn require_fit(subject: &str, FileField { multiple, takes_folder }: FileField, files: &[String]) -> Result<()> {
    let has_folder = files.iter().any(|path| Path::new(path).is_dir());
    let (code, takes, hint) = match (takes_folder, has_folder, files.len()) {
        (true, true, 1) | (false, false, 1) => return Ok(()),
        (false, false, _) if multiple => return Ok(()),
        (true, ..) => (Code::InvalidValue, "one folder", "Give the folder that holds the files."),
        (false, true, _) => (Code::UploadRefused, "files, not a folder", "Give the files in it."),
        (false, false, _) => (Code::InvalidValue, "one file", "Give one."),
    };
    Err(Error::new(code, format!("{subject} takes {takes}."), hint))
}

impl Tab {
    /// `files` have passed the policy. With none, the input is cleared.
    pub async fn upload(&self, op: &Op, target: &Target, files: Vec<String>) -> Result<PageState> {
        let files = &files;
        self.on_target(
            op,
            target,
            Sought::Any,
            |handle| async move { self.upload_to(op, &handle, files.clone()).await },
        )
        .await
    }

    async fn upload_to(&self, op: &Op, handle: &Handle, files: Vec<String>) -> Result<PageState> {
        let Handle { world, reference, id, .. } = handle;
        let field = self.retrying(op, handle, || self.ask(op, world, calls::PrepareUpload { id: *id })).await?;
        match field {
            Some(_) if files.is_empty() => {
                let action = self.begin_action(None);
                self.call_committing(op, handle, calls::ClearFiles {}).await?;
                action.page(op, Deed::Input).await
            }
            Some(field) => {
                require_fit(reference, field, &files)?;
                let input = self.promptly(op, world.element(calls::FileInput { id: *id })).await;
                let object_id = Some(input.map_err(|fault| self.explain(fault, reference))?);
                self.give(op, handle, &world.session, SetFiles { files, object_id, backend_node_id: None }, true).await
            }
            None if files.is_empty() => {
                let message = format!("{reference} is not a file input, so it cannot be cleared.");
                Err(Error::new(Code::WrongElement, message, "Use the page's own button to remove a file."))
            }
            None => {
                let Some(Chooser { session, node, multiple, .. }) = self.chooser_of(op, handle).await? else {
                    return self.drop_files(op, handle, files).await;
                };
                // An input in another frame than its button cannot be watched.
                let watched = match world.session.id() == session {
                    true => self.promptly(op, world.call_with_node(node, calls::PrepareChooser {})).await.ok(),
                    false => None,
                };
                let is_watched = watched.is_some();
                require_fit(reference, watched.unwrap_or(FileField { multiple, takes_folder: false }), &files)?;
                let command = SetFiles { files, object_id: None, backend_node_id: Some(node) };
                self.give(op, handle, &self.session.sibling(&session), command, is_watched).await
            }
        }
    }

    async fn give(
        &self,
        op: &Op,
        to: &Handle,
        session: &Session,
        files: SetFiles,
        is_watched: bool,
    ) -> Result<PageState> {
        let action = self.begin_action(None);
        self.state.send_modify(|state| state.chooser = None);
        self.deliver(op, vec![session.send(files)]).await?;
        to.world.release_handles();
        if is_watched && matches!(self.ask(op, &to.world, calls::FilesArrived {}).await, Ok(false)) {
            let message = format!("{} got no files.", to.reference);
            return Err(Error::new(Code::InvalidValue, message, "Check that the folder holds some."));
        }
        let page = action.page(op, Deed::Input).await?;
        if is_watched
            && page.pending.is_empty()
            && matches!(self.ask(op, &to.world, calls::FilesVanished {}).await, Ok(true))
        {
            let message =
                format!("{} got the files, but the page emptied it again.{}", to.reference, self.said_by(&page));
            let hint = "See whether the page has refused or has sent them, before you upload again.";
            return Err(Error::new(Code::InvalidValue, message, hint));
        }
        Ok(page)
    }

    /// The chooser that an earlier click on the element opened, or else the one that a click opens now.
    async fn chooser_of(&self, op: &Op, handle: &Handle) -> Result<Option<Chooser>> {
        let opened = || self.state.borrow().chooser.clone().filter(|chooser| chooser.opener == handle.reference);
        if opened().is_none() {
            handle.world.notify(calls::ExpectPicker { expected: true });
            let clicked = self.click_handle(op, handle).await;
            handle.world.notify(calls::ExpectPicker { expected: false });
            self.around.notices.retract(&Notice::ChooserOpened);
            clicked?;
        }
        Ok(opened())
    }

    async fn drop_files(&self, op: &Op, zone: &Handle, files: Vec<String>) -> Result<PageState> {
        let refused = || {
            let message = format!("{} is no file input, opened no file chooser and takes no drop.", zone.reference);
            Error::new(Code::WrongElement, message, "Use the page's file input, its upload button or its drop zone.")
        };
        let action = self.begin_action(None);
        let Ok(Some(spot)) = self.aim(op, zone, Purpose::Grab).await else { return Err(refused()) };
        self.call_committing(op, zone, calls::WatchForDrop {}).await?;
        let data = json!({ "items": [], "files": files, "dragOperationsMask": COPY });
        let mut dragging = Dragging::begin(&spot.session, None);
        for kind in ["dragEnter", "dragOver", "dragOver", "drop"] {
            // Anywhere else, the browser would open the file.
            if kind == "drop" && !matches!(self.ask(op, &zone.world, calls::TakesDrop {}).await, Ok(true)) {
                return Err(refused());
            }
            self.deliver(op, vec![spot.session.send(drag_event(kind, spot.point, data.clone()))]).await?;
        }
        dragging.finish();
        let page = action.page(op, Deed::Input).await?;
        if matches!(self.ask(op, &zone.world, calls::TakesDrop {}).await, Ok(false)) {
            Err(refused())
        } else {
            Ok(page)
        }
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
