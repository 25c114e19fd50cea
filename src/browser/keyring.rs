//! A vault together with the way to its key, which is fetched for each use and then forgotten.

use super::files::off_thread;
use super::hook::Hook;
use crate::error::{Code, Error, Result};
use crate::vault::{Key, Vault};
use serde_json::Value;
use std::sync::Arc;

#[derive(Clone)]
pub struct Keyring {
    vault: Arc<Vault>,
    key_provider: Hook,
}

impl Keyring {
    pub fn new(dir: Option<&str>, key_provider: Hook) -> Result<Self> {
        let dir = dir.map(|typed| crate::launch::typed_path(typed.as_ref())).transpose()?;
        Ok(Self { vault: Arc::new(Vault::new(dir)), key_provider })
    }

    pub async fn unlock<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Vault, &Key) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let key = Key::new(&self.key_provider.ask(Value::Null).await.map_err(|cause| {
            Error::new(
                Code::VaultKey,
                format!("keyProvider gave no key: {}.", cause.trim_end_matches('.')),
                "Have it return the vault's 32 bytes as a Uint8Array or a Buffer.",
            )
        })?)?;
        let vault = self.vault.clone();
        off_thread(move || work(&vault, &key)).await
    }
}
