//! The notices that have not been told yet.

use crate::tab::notice::Notice;
use parking_lot::Mutex;

const MOST_KEPT: usize = 12;

#[derive(Default)]
pub struct Notices(Mutex<Untold>);

#[derive(Default)]
struct Untold {
    kept: Vec<Notice>,
    dropped: usize,
}

impl Notices {
    /// Shows in the `events` of the next page that a call returns.
    pub fn announce(&self, notice: Notice) {
        let Untold { kept, dropped } = &mut *self.0.lock();
        if kept.contains(&notice) {
            return;
        }
        if kept.len() == MOST_KEPT {
            kept.remove(0);
            *dropped += 1;
        }
        kept.push(notice);
    }

    /// Takes back a notice that the same call has dealt with.
    pub fn retract(&self, notice: &Notice) {
        self.0.lock().kept.retain(|each| each != notice);
    }

    pub fn take(&self) -> Vec<Notice> {
        let Untold { kept, dropped } = std::mem::take(&mut *self.0.lock());
        (dropped > 0).then_some(Notice::EarlierLeftOut(dropped)).into_iter().chain(kept).collect()
    }
}
