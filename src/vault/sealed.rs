//! The vault file, `logins.vault`. It is encrypted with XChaCha20-Poly1305:
//!
//! | Bytes | Content |
//! |---|---|
//! | 7 | `IBVAULT` |
//! | 1 | The format version |
//! | 40 | The key check: a random 24-byte nonce, and the tag of the empty message under it |
//! | 40 | The key check again, with every bit inverted |
//! | 24 | A random nonce, new for each write |
//! | rest | The encrypted logins and their 16-byte tag; the 88 bytes before the nonce are the associated data |
//!
//! The logins are a JSON list of `{ id, origin, username, password, match, totp? }`. The key check tells a wrong key
//! from damage to the logins, and its second copy tells a wrong key from damage to the check.

use super::{Login, random};
use crate::error::{Code, Error, Result};
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use std::path::Path;
use zeroize::Zeroizing;

pub const MAX_BYTES: usize = 16 * 1024 * 1024;

const MAGIC: &[u8] = b"IBVAULT";
/// Adds `totp`. A vault without one stays at version 1, and with one is refused by a release that would drop it.
const VERSION: u8 = 2;
const NONCE_BYTES: usize = 24;
const TAG_BYTES: usize = 16;
const CHECK_BYTES: usize = NONCE_BYTES + TAG_BYTES;
const HEADER_BYTES: usize = MAGIC.len() + 1 + 2 * CHECK_BYTES;

/// The host's key. It is zeroed on drop, and boxed so that moving it leaves no copy behind.
pub struct Key(Box<XChaCha20Poly1305>);

impl Key {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let refuse = |problem: String| Error::new(Code::VaultKey, problem, KEY_HINT);
        let cipher = XChaCha20Poly1305::new_from_slice(bytes)
            .map_err(|_| refuse(format!("The vault key has {} bytes instead of 32.", bytes.len())))?;
        // A provider that returns one buffer twice hands over what was zeroed after its first use.
        if bytes.iter().all(|&byte| byte == 0) {
            return Err(refuse("The vault key is all zeros.".into()));
        }
        Ok(Self(Box::new(cipher)))
    }

    /// A new nonce, followed by the ciphertext and its tag.
    fn encrypt(&self, msg: &[u8], aad: &[u8]) -> Result<Vec<u8>> {
        let nonce = random::<NONCE_BYTES>()?;
        let ciphertext = self.0.encrypt(&nonce.into(), Payload { msg, aad }).map_err(|_| full())?;
        Ok([&nonce[..], &ciphertext].concat())
    }

    fn decrypt(&self, sealed: &[u8], aad: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        self.0.decrypt(&(*nonce).into(), Payload { msg, aad }).ok().map(Zeroizing::new)
    }
}

const KEY_HINT: &str = "Have keyProvider return a fresh copy of the vault's 32 random bytes on every call.";

pub fn seal(key: &Key, logins: &[Login]) -> Result<Vec<u8>> {
    // Sized up front: a buffer that grows leaves passwords in the memory it frees.
    let mut plain = Zeroizing::new(Vec::with_capacity(2 + logins.iter().map(Login::max_json_bytes).sum::<usize>()));
    serde_json::to_writer(&mut *plain, logins).map_err(|cause| Error::io("encode the logins", cause))?;
    let check = key.encrypt(&[], &[])?;
    let version = if logins.iter().any(|login| login.info().totp.is_some()) { VERSION } else { 1 };
    let header = [MAGIC, &[version], &check, &inverted(&check)].concat();
    let file = [&header[..], &key.encrypt(&plain, &header)?].concat();
    if file.len() > MAX_BYTES { Err(full()) } else { Ok(file) }
}

pub fn open(key: &Key, file: &[u8], path: &Path) -> Result<Vec<Login>> {
    let path = path.display();
    let damaged = || {
        let hint = "It was left as it is. Restore it from a backup, or move it away to start an empty vault.";
        Error::new(Code::VaultDamaged, format!("The vault {path} is damaged."), hint)
    };
    let &version = file.strip_prefix(MAGIC).and_then(<[u8]>::first).ok_or_else(damaged)?;
    if version > VERSION {
        let message = format!("The vault {path} has format version {version}; this release reads up to {VERSION}.");
        return Err(Error::new(Code::Unsupported, message, "Upgrade @intentic/browser."));
    }
    let (header, body) = file.split_at_checked(HEADER_BYTES).ok_or_else(damaged)?;
    if let Some(plain) = key.decrypt(body, header) {
        return serde_json::from_slice(&plain).map_err(|_| damaged());
    }
    let (check, copy) = header[MAGIC.len() + 1..].split_at(CHECK_BYTES);
    if inverted(check) == copy && key.decrypt(check, &[]).is_none() {
        let hint = "Use the key that it was saved with, or another folder for a new vault.";
        return Err(Error::new(Code::VaultKey, format!("The vault {path} was saved with another key."), hint));
    }
    Err(damaged())
}

fn inverted(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|byte| !byte).collect()
}

fn full() -> Error {
    let message = format!("The vault would grow past {} MiB.", MAX_BYTES >> 20);
    Error::new(Code::LimitExceeded, message, "Remove logins that are no longer needed.")
}
