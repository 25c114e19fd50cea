//! A vault together with the way to its key, which is fetched for each use and then forgotten.

use super::files::off_thread;
use super::hook::Hook;
use crate::error::{Code, Error, Result};
use crate::vault::{Key, KeyPlace, Vault};
use serde_json::Value;
use std::sync::Arc;

#[derive(Clone)]
pub struct Keyring {
    vault: Arc<Vault>,
    source: KeySource,
}

#[derive(Clone)]
enum KeySource {
    Provider(Hook),
    Stored(KeyPlace),
}

impl Keyring {
    /// With neither a provider nor a file, the key is in the system's key store.
    pub fn new(dir: Option<&str>, key_file: Option<&str>, key_provider: Option<Hook>) -> Result<Self> {
        let path = |typed: Option<&str>| typed.map(|typed| crate::launch::typed_path(typed.as_ref())).transpose();
        let place = path(key_file)?.map_or(KeyPlace::System, KeyPlace::File);
        let source = key_provider.map_or(KeySource::Stored(place), KeySource::Provider);
        Ok(Self { vault: Arc::new(Vault::new(path(dir)?)), source })
    }

    pub async fn unlock<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Vault, &Key) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let vault = self.vault.clone();
        let provider = match self.source.clone() {
            KeySource::Stored(place) => return off_thread(move || work(&vault, &vault.key_in(&place)?)).await,
            KeySource::Provider(provider) => provider,
        };
        let key = Key::new(&provider.ask(Value::Null).await.map_err(|cause| {
            Error::new(
                Code::VaultKey,
                format!("keyProvider gave no key: {}.", cause.trim_end_matches('.')),
                "Have it return the vault's 32 bytes as a Uint8Array or a Buffer.",
            )
        })?)?;
        off_thread(move || work(&vault, &key)).await
    }
}
