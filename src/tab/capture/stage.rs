//! The page as it is changed for a picture or a print, and put back.

use crate::error::{Code, Error};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::world::shapes::Metrics;
use crate::tab::world::{Attempt, Fault, Handle, World, calls};

/// Dropping it undoes whatever was done to the page meanwhile.
pub struct Stage<'a> {
    tab: &'a Tab,
    worlds: Vec<World>,
    _alone: tokio::sync::MutexGuard<'a, ()>,
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.tab.worlds().iter().for_each(|world| world.notify(calls::Unstage {}));
    }
}

impl Tab {
    pub(super) async fn stage(&self) -> Stage<'_> {
        Stage { tab: self, _alone: self.staging.lock().await, worlds: self.worlds() }
    }
}

impl Stage<'_> {
    pub fn draw_refs(&self, labelled: &[Handle], whole_page: bool) {
        for world in &self.worlds {
            let own = labelled.iter().filter(|handle| handle.world.frame == world.frame);
            let listed: Vec<_> = own.map(|handle| handle.listed()).collect();
            if !listed.is_empty() {
                world.notify(calls::DrawRefs { listed, whole_page });
            }
        }
    }

    pub async fn mask_secrets(&self, op: &Op) -> Attempt<Metrics> {
        let metrics = self.tab.read_frames(op, calls::MaskSecrets {}).await?;
        if !self.tab.around.redactor.is_empty() && self.worlds.iter().any(|world| self.tab.is_stuck(world)) {
            let message = "A frame is not answering, so a secret in it could not be masked.";
            return Err(Error::new(Code::PageUnresponsive, message, "Wait and try again, or reload.").into());
        }
        Ok(metrics.into_iter().next().ok_or(Fault::Gone)?.1)
    }
}
