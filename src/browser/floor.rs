//! Keeps other calls' actions from falling between the steps of a batch. Single actions share a floor,
//! and a batch has it alone. Each tab has one, and so does the choice of the current tab.

use super::Browser;
use super::call::Call;
use super::link::Floor;
use super::method::{Kind, Method};
use std::sync::atomic::Ordering;
use tokio::sync::{OwnedRwLockReadGuard, OwnedRwLockWriteGuard};

impl Browser {
    /// The floors that a call needs. The tab's is looked up only once the one before it is held.
    fn floors(&self, call: &Call, first: &Method) -> impl Iterator<Item = Floor> + Send {
        let (bound, leaves_tab) = (call.bound(), matches!(first.name, "open" | "selectTab"));
        let of_current = bound.is_none().then(|| self.floor.clone());
        let of_tab = move || self.link.borrow().as_ref().filter(|_| !leaves_tab)?.floor_of(bound.as_deref());
        of_current.into_iter().chain(std::iter::once_with(of_tab).flatten())
    }

    /// A wait and the answer to a dialog need no floor, since a batch may depend on them, or they on it.
    pub(super) async fn share_floor(&self, call: &Call, method: &Method) -> Vec<OwnedRwLockReadGuard<()>> {
        let mut held = Vec::new();
        let is_free = call.by_person || call.has_floor.load(Ordering::Relaxed);
        if is_free || method.kind != Kind::Action || matches!(method.name, "waitFor" | "answerDialog") {
            return held;
        }
        for floor in self.floors(call, method) {
            if floor.try_read().is_err() {
                call.op.waiting_for("an earlier batch to finish");
            }
            held.push(floor.read_owned().await);
        }
        held
    }

    pub(super) async fn take_floor(&self, call: &Call, first: &Method) -> Vec<OwnedRwLockWriteGuard<()>> {
        let mut held = Vec::new();
        call.op.waiting_for("earlier actions to finish");
        for floor in self.floors(call, first) {
            held.push(floor.write_owned().await);
        }
        call.has_floor.store(true, Ordering::Relaxed);
        held
    }
}
