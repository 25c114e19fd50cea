//! A lock on a file, which Node lacks. The system releases it however its holder ends.

use napi_derive::napi;
use std::fs::File;

#[napi]
pub struct FileLock(File);

#[napi]
impl FileLock {
    /// Blocks until the lock is free, so hold it only for a moment.
    #[napi(constructor, catch_unwind)]
    pub fn new(path: String) -> napi::Result<Self> {
        let file = File::create(path)?;
        file.lock()?;
        Ok(Self(file))
    }

    #[napi(catch_unwind)]
    pub fn release(&self) -> napi::Result<()> {
        Ok(self.0.unlock()?)
    }
}
