//! Finds a browser, starts it on a profile of our own, and decides who may reuse or quit it.

mod address;
mod authorities;
mod default_browser;
mod desktop;
mod discovery;
mod endpoint;
mod flags;
mod key_store;
mod lease;
mod lock;
#[cfg(unix)]
mod owner_socket;
mod plan;
mod process;
mod profile;
mod settings;
mod startup;
mod successor;
mod system;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

#[cfg(test)]
mod tests;

pub use authorities::read_authorities;
pub use desktop::desktop_variables;
pub use discovery::pick_browser;
pub use lease::{Lease, acquire, own_endpoint, sign_in};
pub use plan::{Diagnosis, diagnose, typed_path};

use std::path::PathBuf;
use system::{Host, Platform};

/// The browser a caller asks for. Whatever is left out has a default.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    /// A path or a name on `PATH`. Defaults to `INTENTIC_BROWSER_PATH`, then to the best browser found.
    pub executable: Option<PathBuf>,
    pub profile_dir: Option<PathBuf>,
    /// Defaults to "there is no display".
    pub headless: Option<bool>,
    pub args: Vec<String>,
    /// More certificate authorities to trust, from `read_authorities`.
    pub authorities: Vec<String>,
    /// Whether a headless browser must have a debugging port too.
    pub needs_port: bool,
    /// The port of our SOCKS5 guard on 127.0.0.1.
    pub guard_port: Option<u16>,
    /// The first tab of a browser that has to be started. Defaults to `about:blank`.
    pub url: Option<String>,
}

/// Where browsers are looked for, best first. `platform` is a value of Node's `process.platform`.
pub fn browser_candidates(platform: &str) -> Vec<String> {
    discovery::candidates(Platform::from_node(platform), &Host)
}

/// The profile that `binary` gets unless the caller names one.
pub fn profile_dir(binary: &str) -> PathBuf {
    discovery::default_profile(binary, &Host)
}
