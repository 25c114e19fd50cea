//! The options of a `Browser`, and checking them before anything starts.

use super::hosted::{Grants, Host, HostTarget};
use crate::audit::AuditLog;
use crate::error::{Code, Error, Result};
use crate::guard::{Lookout, Upstream};
use crate::launch::{Spec, read_authorities};
use crate::policy::{self, Policy, PolicyOptions, Scope, Uploads, check_search_url};
use crate::tab::Surroundings;
use hyper::header::{HeaderMap, HeaderName, HeaderValue};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use url::Url;

const DEFAULT_SETTLE_CAP: Duration = Duration::from_secs(5);
const DEFAULT_LARGEST_DOWNLOAD: f64 = (1 << 30) as f64;
const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// How a `Browser` starts or attaches, and what it may do.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BrowserOptions {
    /// The browser to start. By default the system's default Chromium-family browser, else the best installed.
    pub executable_path: Option<String>,
    /// Its profile. By default `~/.intentic/browser/<browser>`.
    pub profile_dir: Option<String>,
    /// Run without a window. By default only where there is no display.
    pub headless: Option<bool>,
    /// More command-line flags for it.
    pub args: Option<Vec<String>>,
    /// Attach to this running browser (`http://`, `ws://` or `wss://`), and never start or quit one.
    pub cdp_url: Option<String>,
    /// Sent when connecting to `cdpUrl`.
    #[cfg_attr(test, ts(type = "Record<string, string>", optional))]
    pub headers: Option<BTreeMap<String, String>>,
    /// Drive this tab of an Electron application, and never start or quit a browser.
    #[cfg_attr(test, ts(as = "Option<super::hosted::OpaqueHostTarget>", optional))]
    pub host_target: Option<HostTarget>,
    /// The logins that `fillCredential` may use, and where `installCapture` saves.
    #[cfg_attr(test, ts(type = "import('./dist/types/credentials.js').LocalCredentialVault", optional))]
    pub vault: Option<IgnoredAny>,
    /// The deadline of each call. 30 seconds by default.
    pub timeout_ms: Option<f64>,
    /// The longest that an action waits for the work it caused. 5 seconds by default.
    pub settle_ms: Option<f64>,
    /// Aborts the calls under way and refuses later ones, except `close` and `disconnect`.
    #[cfg_attr(test, ts(type = "AbortSignal", optional))]
    pub signal: Option<IgnoredAny>,
    /// Where `navigate` sends words, with `%s` in their place. DuckDuckGo by default.
    pub search_url: Option<String>,
    /// Holds `artifacts/`, `downloads/` and `audit.log`. By default `~/.intentic/browser/output`.
    pub output_dir: Option<String>,
    /// Where the browser may go.
    pub policy: Option<PolicyOptions>,
    /// An upstream proxy: `http://` or `socks5://`, with an optional `user:password@`.
    pub proxy: Option<String>,
    /// The files, and folders of files, that `upload` may send, as absolute paths. None by default.
    pub upload_files: Option<Vec<String>>,
    /// Whether downloads are saved, which is the default.
    pub downloads: Option<DownloadRule>,
    /// A larger download is cancelled. 1 GiB by default.
    pub max_download_bytes: Option<f64>,
    /// The audit log's path, or `false` for none.
    #[cfg_attr(test, ts(type = "string | false", optional))]
    pub audit_log: Option<AuditChoice>,
}

/// What happens to a download.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum DownloadRule {
    #[default]
    Save,
    Deny,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a path or false")]
pub enum AuditChoice {
    Path(String),
    Enabled(bool),
}

pub enum Endpoint {
    Launch { spec: Spec, upstream: Option<Upstream> },
    Attach { url: Url, headers: HeaderMap },
    Hosted { host: Host, grants: Grants, upstream: Option<Upstream> },
}

pub struct Settings {
    pub endpoint: Endpoint,
    pub timeout: Option<Duration>,
    pub search_url: Option<String>,
    pub output_dir: PathBuf,
    pub uploads: Uploads,
    pub downloads: DownloadRule,
    pub largest_download: f64,
}

pub fn duration(name: &str, milliseconds: f64) -> Result<Duration> {
    let valid = Duration::try_from_secs_f64(milliseconds / 1000.0).ok().filter(|it| !it.is_zero());
    let error = || {
        Error::invalid(format!("{name} must be a positive number of milliseconds."), "Leave it out for the default.")
    };
    valid.map(|it| it.min(LONGEST_TIMEOUT)).ok_or_else(error)
}

fn path(typed: &str) -> Result<PathBuf> {
    crate::launch::typed_path(typed.as_ref())
}

impl BrowserOptions {
    pub(super) fn check(self) -> Result<(Settings, Surroundings, Option<AuditLog>)> {
        let policy = Policy::new(&self.policy.clone().unwrap_or_default())?;
        let endpoint = self.endpoint(&policy)?;
        self.search_url.as_deref().map(check_search_url).transpose()?;
        let output_dir = path(self.output_dir.as_deref().unwrap_or("~/.intentic/browser/output"))?;
        let audit = match self.audit_log {
            Some(AuditChoice::Enabled(false)) => None,
            Some(AuditChoice::Path(typed)) => Some(path(&typed)?),
            _ => Some(output_dir.join("audit.log")),
        };
        let settle_cap = self.settle_ms.map_or(Ok(DEFAULT_SETTLE_CAP), |it| duration("settleMs", it))?;
        let resolves_names = match &endpoint {
            Endpoint::Launch { spec, upstream } => upstream.is_none() && !policy.needs_guard() && spec.resolves_names(),
            Endpoint::Attach { url, .. } => policy::Host::of(url).and_then(|it| it.scope()) == Some(Scope::Loopback),
            Endpoint::Hosted { .. } => false,
        };
        let attached = matches!(endpoint, Endpoint::Attach { .. });
        let around = Surroundings::new(policy, attached, resolves_names.then(Lookout::default), settle_cap);
        let upload_files = self.upload_files.or(self.host_target.and_then(|target| target.upload_files));
        let settings = Settings {
            endpoint,
            timeout: self.timeout_ms.map(|it| duration("timeoutMs", it)).transpose()?,
            search_url: self.search_url,
            output_dir,
            uploads: Uploads::new(&upload_files.unwrap_or_default())?,
            downloads: self.downloads.unwrap_or_default(),
            largest_download: self.max_download_bytes.unwrap_or(DEFAULT_LARGEST_DOWNLOAD),
        };
        Ok((settings, around, audit.map(AuditLog::new)))
    }

    pub fn launch_spec(&self) -> Spec {
        Spec {
            executable: self.executable_path.clone().map(PathBuf::from),
            profile_dir: self.profile_dir.clone().map(PathBuf::from),
            headless: self.headless,
            args: self.args.clone().unwrap_or_default(),
            ..Spec::default()
        }
    }

    fn endpoint(&self, policy: &Policy) -> Result<Endpoint> {
        let certificates = self.policy.as_ref().and_then(|it| it.trust_certificates.as_deref()).unwrap_or_default();
        let is_hosted = self.host_target.is_some();
        if (is_hosted && policy.trusts_some_host())
            || (!certificates.is_empty() && (is_hosted || self.cdp_url.is_some()))
        {
            let message = "trustCertificates is for a browser that we launch, and trustHosts is not for a hostTarget.";
            return Err(Error::new(Code::Unsupported, message, "Set up trust in that browser or application itself."));
        }
        let Some(typed) = self.cdp_url.as_deref().map(str::trim) else {
            let upstream = self.proxy.as_deref().map(Upstream::parse).transpose()?;
            return match &self.host_target {
                None => {
                    let spec = Spec { authorities: read_authorities(certificates)?, ..self.launch_spec() };
                    Ok(Endpoint::Launch { spec, upstream })
                }
                Some(_) if self.downloads == Some(DownloadRule::Save) => {
                    Err(Error::new(Code::Unsupported, "A hostTarget cannot save downloads.", "Leave out downloads."))
                }
                Some(target) => Ok(Endpoint::Hosted { host: Host::default(), grants: Grants::new(target)?, upstream }),
            };
        };
        if self.host_target.is_some() {
            return Err(Error::invalid("cdpUrl and hostTarget name two different browsers.", "Give one of them."));
        }
        policy.check_attachable()?;
        if self.proxy.is_some() {
            let message = "proxy cannot be applied to a browser that is attached by cdpUrl.";
            return Err(Error::new(Code::Unsupported, message, "Start that browser with --proxy-server instead."));
        }
        let spelt_out = match typed.parse::<u16>() {
            Ok(port) => format!("http://127.0.0.1:{port}"),
            Err(_) if typed.contains("://") => typed.to_owned(),
            Err(_) => format!("http://{typed}"),
        };
        let url = Url::parse(&spelt_out).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"));
        let url = url.ok_or_else(|| {
            Error::invalid(
                "cdpUrl is not an http, https, ws or wss address.",
                "Give one such as http://localhost:9222.",
            )
        })?;
        let header = |(name, value): (&String, &String)| {
            let parsed = HeaderName::try_from(name.trim()).ok().zip(HeaderValue::try_from(value.trim()).ok());
            parsed.ok_or_else(|| {
                Error::invalid(format!("The header {name:?} is not valid."), "Check its name and its value.")
            })
        };
        Ok(Endpoint::Attach { url, headers: self.headers.iter().flatten().map(header).collect::<Result<_>>()? })
    }
}
