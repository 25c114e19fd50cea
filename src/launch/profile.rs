//! The profile folder, and the files in it through which processes agree on who starts, owns and uses its browser.
//! They are file locks because the system releases those however their holder ends.

use super::endpoint::Endpoint;
use super::os;
use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// For the waits that no event can end: on a lock, or on a process that is not our child.
pub const POLL: Duration = Duration::from_millis(10);

const START_LOCK: &str = "intentic-start.lock";
const OWNER_LOCK: &str = "intentic-owner.lock";
const USERS_LOCK: &str = "intentic-users.lock";
const RECORD: &str = "intentic-browser.json";

/// No flag turns off the password and translation bubbles, which take the keyboard from the page.
const FIRST_PREFERENCES: &str = r#"{"credentials_enable_service":false,"profile":{"password_manager_leak_detection":false},"translate":{"enabled":false}}"#;

/// How we started the browser that has `target`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub target: String,
    pub headless: bool,
    pub guarded: bool,
}

#[derive(Clone, Debug)]
pub struct Profile(PathBuf);

impl Profile {
    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    pub fn create(folder: &Path) -> Result<Self> {
        os::create_private_folder(folder)
            .map_err(|cause| Error::io(format_args!("create the profile folder {}", folder.display()), cause))?;
        Ok(Self::at(folder))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Leaves a profile that has been used before as it is.
    pub fn seed_preferences(&self) -> Result<()> {
        let folder = self.0.join("Default");
        let written = os::create_private_folder(&folder)
            .and_then(|()| File::create_new(folder.join("Preferences")))
            .and_then(|mut file| file.write_all(FIRST_PREFERENCES.as_bytes()));
        match written {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => Err(self.failure(cause)),
            _ => Ok(()),
        }
    }

    pub fn endpoint(&self) -> Option<Endpoint> {
        Endpoint::from_port_file(&fs::read_to_string(self.0.join("DevToolsActivePort")).ok()?)
    }

    pub fn record_of(&self, endpoint: &Endpoint) -> Option<Record> {
        let record: Record = serde_json::from_slice(&fs::read(self.0.join(RECORD)).ok()?).ok()?;
        (record.target == endpoint.target).then_some(record)
    }

    pub fn write_record(&self, record: &Record) -> Result<()> {
        let written = serde_json::to_vec(record).map_err(io::Error::from);
        written.and_then(|json| fs::write(self.0.join(RECORD), json)).map_err(|cause| self.failure(cause))
    }

    /// Whether some browser, ours or not, has the profile open. A sandboxed one may go unseen.
    pub fn is_open(&self) -> bool {
        os::profile_is_open(&self.0)
    }

    /// Held by one caller at a time, from looking for the browser until that caller has chosen its tab.
    pub async fn lock_start(&self) -> Result<Lock> {
        let lock = self.open_lock(START_LOCK)?;
        loop {
            match lock.0.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL).await,
                Err(TryLockError::Error(cause)) => return Err(self.failure(cause)),
            }
        }
    }

    /// Held for as long as a browser that ends with its owner is meant to run.
    pub fn lock_as_owner(&self) -> Result<Lock> {
        self.share(OWNER_LOCK)
    }

    pub fn has_owner(&self) -> bool {
        self.open_lock(OWNER_LOCK).is_ok_and(|lock| lock.0.try_lock().is_err())
    }

    pub fn lock_as_user(&self) -> Result<Lock> {
        self.share(USERS_LOCK)
    }

    /// Blocks only for the instant in which another caller tests the lock.
    fn share(&self, name: &str) -> Result<Lock> {
        let lock = self.open_lock(name)?;
        lock.0.lock_shared().map_err(|cause| self.failure(cause))?;
        Ok(lock)
    }

    fn open_lock(&self, name: &str) -> Result<Lock> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(self.0.join(name));
        file.map(Lock).map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::io(format_args!("write to the profile folder {}", self.0.display()), cause)
    }
}

#[derive(Debug)]
pub struct Lock(File);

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
