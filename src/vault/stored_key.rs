//! A vault's key where no program provides it: in the system's key store, or in a file that the user names.

use super::{FILE, Key, Vault, owner_only, random};
use crate::error::{Code, Error, Result};
use data_encoding::{BASE64, HEXLOWER, HEXLOWER_PERMISSIVE};
use keyring_core::api::CredentialStoreApi;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use zeroize::Zeroizing;

#[cfg(target_os = "macos")]
use apple_native_keyring_store::keychain::Store;
#[cfg(target_os = "linux")]
use dbus_secret_service_keyring_store::Store;
#[cfg(windows)]
use windows_native_keyring_store::Store;

const KEY_BYTES: usize = 32;

#[derive(Clone)]
pub enum KeyPlace {
    /// One key for all of a user's vaults, so that a vault can be moved.
    System,
    File(PathBuf),
}

fn in_store<T>(work: impl FnOnce(keyring_core::Entry) -> keyring_core::Result<T>) -> Result<Option<T>> {
    match Store::new().and_then(|store| store.build("intentic-browser", "vault key", None)).and_then(work) {
        Err(keyring_core::Error::NoEntry) => Ok(None),
        outcome => outcome.map(Some).map_err(|cause| {
            let hint = "Unlock it, or keep the key in a file: --vault-key-file, or the keyFile option.";
            Error::new(Code::VaultKey, format!("The system's key store cannot be used: {cause}."), hint)
        }),
    }
}

impl KeyPlace {
    fn name(&self) -> String {
        match self {
            Self::System => "the system's key store".into(),
            Self::File(path) => path.display().to_string(),
        }
    }

    fn read(&self) -> Result<Option<Key>> {
        let stored = match self {
            Self::System => in_store(|entry| entry.get_secret())?,
            Self::File(path) => match std::fs::read(path) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => None,
                read => Some(read.map_err(|cause| Error::io(format_args!("read {}", path.display()), cause))?),
            },
        };
        let Some(stored) = stored.map(Zeroizing::new) else { return Ok(None) };
        let spelt =
            [HEXLOWER_PERMISSIVE, BASE64].map(|it| Zeroizing::new(it.decode(stored.trim_ascii()).unwrap_or_default()));
        let bytes = [&stored].into_iter().chain(&spelt).find(|bytes| bytes.len() == KEY_BYTES).ok_or_else(|| {
            let hint = "A key is 32 bytes, as they are or in hex or base64. A file that does not exist yet gets one.";
            Error::new(Code::VaultKey, format!("What is in {} is not a key.", self.name()), hint)
        })?;
        Key::new(bytes).map(Some)
    }

    fn write(&self, key: &[u8]) -> Result<()> {
        let hex = Zeroizing::new(HEXLOWER.encode(key));
        match self {
            Self::System => in_store(|entry| entry.set_secret(hex.as_bytes())).map(drop),
            Self::File(path) => (owner_only().create_new(true).open(path))
                .and_then(|mut file| file.write_all(hex.as_bytes()).and_then(|()| file.sync_all()))
                .map_err(|cause| Error::io(format_args!("write the key to {}", path.display()), cause)),
        }
    }
}

impl Vault {
    /// Makes the key only while there is no vault yet, so that none is ever locked away.
    pub fn key_in(&self, place: &KeyPlace) -> Result<Key> {
        if let Some(key) = place.read()? {
            return Ok(key);
        }
        let _lock = self.lock()?;
        if !self.dir()?.join(FILE).exists() && place.read()?.is_none() {
            place.write(&*Zeroizing::new(random::<KEY_BYTES>()?))?;
        }
        place.read()?.ok_or_else(|| {
            let hint = "Name the place where its key is, or use another folder for a new vault.";
            Error::new(Code::VaultKey, format!("The vault has logins, but there is no key in {}.", place.name()), hint)
        })
    }
}
