//! The profile folder, and the files in it through which processes agree on who starts, owns and uses its browser.

use super::address::Address;
use super::endpoint::Endpoint;
use super::key_store::KeyStore;
use super::lock::Lock;
use super::os;
use crate::error::{Code, Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::NamedTempFile;

/// For the waits that no event can end: on a lock, or on a process that is not our child.
pub const POLL: Duration = Duration::from_millis(10);

const START_LOCK: &str = "intentic-start.lock";
const OWNER_LOCK: &str = "intentic-owner.lock";
const USERS_LOCK: &str = "intentic-users.lock";
const RECORD: &str = "intentic-browser.json";
const KEY_STORE: &str = "intentic-key-store.json";
const PORT_FILE: &str = "DevToolsActivePort";
const SOCKET_ENDING: &str = ".sock";

/// How we started the browser that has `target`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub target: String,
    pub headless: bool,
    pub guarded: bool,
    /// Its process id, where the profile tells it.
    pub holder: Option<i32>,
    #[serde(default)]
    pub authorities: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Profile(PathBuf);

impl Profile {
    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    /// A profile that is new and starts `visible` is for a person's logins, and gets the system's key store.
    pub fn create(folder: &Path, visible: bool) -> Result<Self> {
        os::create_private_folder(folder)
            .map_err(|cause| Error::io(format_args!("create the profile folder {}", folder.display()), cause))?;
        let (profile, has) = (Self::at(folder), |name| folder.join(name).exists());
        if !has(KEY_STORE) {
            // Release 1.0 used the basic store. Signing in with it left only the one lock.
            let of_first_release = has(RECORD) || (has(START_LOCK) && !has(USERS_LOCK));
            let is_basic = of_first_release || !(visible || has("Local State") || has("Default"));
            let choice = profile.draft(&if is_basic { KeyStore::Basic } else { KeyStore::System })?;
            // Of two callers at once, the first decides.
            if let Err(failed) = choice.persist_noclobber(folder.join(KEY_STORE))
                && !has(KEY_STORE)
            {
                return Err(profile.failure(failed.error));
            }
        }
        Ok(profile)
    }

    pub fn key_store(&self) -> Result<KeyStore> {
        self.read(KEY_STORE).ok_or_else(|| {
            let message = format!("{} cannot be read.", self.0.join(KEY_STORE).display());
            Error::new(Code::Io, message, r#"Restore it: it holds "basic" or "system", with the quotes."#)
        })
    }

    pub fn write_key_store(&self, store: KeyStore) -> Result<()> {
        self.write(KEY_STORE, &store)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn endpoint(&self) -> Option<Endpoint> {
        Endpoint::from_port_file(&fs::read_to_string(self.0.join(PORT_FILE)).ok()?)
    }

    fn socket(&self) -> Option<PathBuf> {
        let name = self.record()?.target;
        (name.ends_with(SOCKET_ENDING) && !name.contains('/')).then(|| self.0.join(name))
    }

    /// Where its browser may be. Either can be left over from an earlier one.
    pub fn addresses(&self) -> impl Iterator<Item = Address> + use<> {
        self.socket().map(Address::Pipe).into_iter().chain(self.endpoint().map(Address::Port))
    }

    pub fn forget_addresses(&self) {
        for left_over in self.socket().into_iter().chain([self.0.join(PORT_FILE)]) {
            let _ = fs::remove_file(left_over);
        }
    }

    pub fn new_socket(&self) -> Result<PathBuf> {
        let id = getrandom::u64().map_err(|cause| Error::io("name the browser's socket", cause))?;
        Ok(self.0.join(format!("intentic-{id:x}{SOCKET_ENDING}")))
    }

    pub fn record(&self) -> Option<Record> {
        self.read(RECORD)
    }

    pub fn write_record(&self, record: &Record) -> Result<()> {
        self.write(RECORD, record)
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.0.join(name)).ok()?).ok()
    }

    fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.draft(value)?.persist(self.0.join(name)).map(drop).map_err(|failed| self.failure(failed.error))
    }

    /// A whole file, so that no reader meets half of one.
    fn draft(&self, value: &impl Serialize) -> Result<NamedTempFile> {
        let file = NamedTempFile::new_in(&self.0).map_err(|cause| self.failure(cause))?;
        serde_json::to_writer(&file, value).map_err(|cause| self.failure(cause.into()))?;
        Ok(file)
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

    pub fn failure(&self, cause: io::Error) -> Error {
        Error::io(format_args!("write to the profile folder {}", self.0.display()), cause)
    }
}
