//! The program's functions that Rust calls: the key provider, the save prompt, and Electron's tab.

use super::engine::Engine;
use super::{RUNTIME, envelope, from_json, promise};
use crate::browser::{Hook, Keyring, Listener, Output};
use crate::error::{Error, Result};
use napi::Env;
use napi::bindgen_prelude::{FnArgs, Function, Object};
use napi::threadsafe_function::ThreadsafeFunctionCallMode;
use napi_derive::napi;
use serde_json::json;

type Callback<'env> = Function<'env, FnArgs<(String, Reply)>, ()>;

/// The way back for one message.
#[napi]
pub struct Reply(Listener);

#[napi]
impl Reply {
    #[napi(catch_unwind)]
    pub fn text(&mut self, text: String) {
        (self.0)(Ok(text.into_bytes().into()));
    }

    #[napi(catch_unwind)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        (self.0)(Ok(bytes.to_vec().into()));
    }

    #[napi(catch_unwind)]
    pub fn fail(&mut self, message: String) {
        (self.0)(Err(message));
    }
}

/// Weak, so that only a call under way keeps the process alive.
fn hook(callback: Callback) -> napi::Result<Hook> {
    let function = callback.build_threadsafe_function().weak::<true>().build()?;
    Ok(Hook::new(move |message, listener| {
        function.call((message, Reply(listener)).into(), ThreadsafeFunctionCallMode::NonBlocking);
    }))
}

fn thrown(error: Error) -> napi::Error {
    napi::Error::from_reason(envelope(&Err(error)))
}

#[napi]
pub struct Vault(Keyring);

#[napi]
impl Vault {
    /// A bad folder throws an error whose message is the envelope.
    #[napi(constructor, catch_unwind)]
    pub fn new(dir: String, key_file: String, key_provider: Option<Callback>) -> napi::Result<Self> {
        let dir: Option<String> = from_json("LocalCredentialVault", "dir", &dir).map_err(thrown)?;
        let key_file: Option<String> = from_json("LocalCredentialVault", "keyFile", &key_file).map_err(thrown)?;
        Keyring::new(dir.as_deref(), key_file.as_deref(), key_provider.map(hook).transpose()?).map(Self).map_err(thrown)
    }

    #[napi]
    pub fn call<'env>(&self, env: &'env Env, method: String, argument: String) -> napi::Result<Object<'env>> {
        let (keyring, argument) = (self.0.clone(), zeroize::Zeroizing::new(argument));
        promise(env, async move {
            let value: Result<_> = keyring
                .unlock(move |vault, key| match method.as_str() {
                    "save" => Ok(json!(vault.save(key, from_json("save", "login", &argument)?)?)),
                    "remove" => Ok(json!(vault.remove(key, &from_json::<String>("remove", "id", &argument)?)?)),
                    _ => Ok(json!(vault.list(key)?)),
                })
                .await;
            value.map(Output::from)
        })
    }
}

#[napi]
impl Engine {
    #[napi]
    pub fn use_vault(&self, vault: &Vault) {
        self.browser.credentials.keyring.get_or_init(|| vault.0.clone());
    }

    #[napi]
    pub fn use_host(&self, host: Callback) -> napi::Result<()> {
        let host = hook(host)?;
        self.browser.host().map(|slot| slot.hook.get_or_init(|| host));
        Ok(())
    }

    /// A refusal throws an error whose message is the envelope.
    #[napi(catch_unwind)]
    pub fn start_capture(&self, host: Callback) -> napi::Result<()> {
        let runtime = RUNTIME.as_ref().map_err(|cause| napi::Error::from_reason(cause.to_string()))?;
        self.browser.start_capture(hook(host)?, runtime.handle()).map_err(thrown)
    }

    #[napi(catch_unwind)]
    pub fn stop_capture(&self) {
        self.browser.stop_capture();
    }
}
