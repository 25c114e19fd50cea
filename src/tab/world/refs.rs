//! Refs. Each document numbers its own elements; this gives those numbers refs that are never reused.

use super::World;
use super::shapes::Listed;
use crate::cdp::Reply;
use crate::cdp::commands::Found;
use crate::error::{Code, Error, Result};
use crate::tab::Tab;
use futures_util::future::BoxFuture;
use std::collections::HashMap;
use std::sync::atomic::Ordering;

/// What we keep about one document.
#[derive(Default)]
pub struct Known {
    refs: HashMap<u64, u64>,
    ids: HashMap<u64, u64>,
    /// Child frames whose elements the document has been told about.
    pub bound_frames: Vec<String>,
    pub inspected: bool,
    pub unanswered: Option<BoxFuture<'static, ()>>,
    pub search: Option<Reply<Found>>,
}

pub const LOOK_AGAIN: &str = "Take a new snapshot and use a ref from it.";

pub type Refs = HashMap<String, Known>;

/// An element that a call is about.
#[derive(Clone)]
pub struct Handle {
    pub world: World,
    /// Its number in its document.
    pub id: u64,
    pub reference: String,
    /// For one found by name or selector, how many commits the call had made by then.
    pub looked_up_at: Option<u32>,
}

impl Handle {
    pub fn listed(&self) -> Listed {
        Listed { id: self.id, r#ref: self.reference.clone() }
    }
}

impl Tab {
    pub(in crate::tab) fn ref_for(&self, document: &str, id: u64) -> String {
        let mut refs = self.refs.lock();
        let known = refs.entry(document.to_owned()).or_default();
        let number = *known.refs.entry(id).or_insert_with(|| {
            let number = self.around.next_ref.fetch_add(1, Ordering::Relaxed);
            known.ids.insert(number, id);
            number
        });
        format!("e{number}")
    }

    /// Forgets the numbers that `document` has retired, and the documents that are gone.
    pub(in crate::tab) fn forget_refs(&self, document: &str, retired: &[u64]) {
        let (state, mut refs) = (self.state.borrow(), self.refs.lock());
        refs.retain(|document, _| state.frames.holds(document));
        let Some(known) = refs.get_mut(document) else { return };
        for number in retired.iter().filter_map(|id| known.refs.remove(id)) {
            known.ids.remove(&number);
        }
    }

    pub(in crate::tab) fn handle_in(&self, world: &World, id: u64) -> Handle {
        Handle { reference: self.ref_for(&world.document.id, id), id, world: world.clone(), looked_up_at: None }
    }

    pub(in crate::tab) fn handle_for(&self, number: u64) -> Result<Handle> {
        let reference = format!("e{number}");
        let worlds = self.worlds();
        let refs = self.refs.lock();
        let found =
            worlds.into_iter().find_map(|world| Some((*refs.get(&world.document.id)?.ids.get(&number)?, world)));
        if let Some((id, world)) = found {
            return Ok(Handle { world, id, reference, looked_up_at: None });
        }
        let message = if number < self.around.next_ref.load(Ordering::Relaxed) {
            format!("{reference} is stale: its element is gone, or is on another page or tab.")
        } else {
            format!("{reference} is not a ref from any snapshot.")
        };
        Err(Error::new(Code::StaleRef, message, LOOK_AGAIN))
    }
}
