//! A lock on a file, which the system releases however its holder ends.

use std::fs::File;

#[derive(Debug)]
pub struct Lock(pub(super) File);

impl Lock {
    /// Whether nobody else shares this lock.
    pub fn is_sole_holder(&self) -> bool {
        // Windows cannot change a lock's kind in place.
        let sole = self.0.unlock().is_ok() && self.0.try_lock().is_ok() && self.0.unlock().is_ok();
        self.0.lock_shared().is_ok() && sole
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread has just forked holds a copy of the descriptor.
        let _ = self.0.unlock();
    }
}
