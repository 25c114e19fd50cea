//! The browser's command line: our defaults, the caller's `args` over them, and the flags nobody may change.

use super::{Spec, os};
use crate::error::{Error, Result};
use crate::policy::metadata_hosts;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use url::Url;

/// For every run on a profile, whether a person or an agent is at the controls.
const PROFILE: &[&str] = &[
    "no-first-run",
    "no-default-browser-check",
    "hide-crash-restore-bubble",
    // Keeps the cookies that last for a session. No tabs come back, since `settings` lets none be saved.
    "restore-last-session",
    "disable-search-engine-choice-screen",
    // A bad certificate on loopback is no less safe than plain HTTP there.
    "allow-insecure-localhost",
    // Edge otherwise starts a copy of itself and exits, which takes its output and its exit out of our sight.
    "edge-skip-compat-layer-relaunch",
];

const DRIVEN: &[&str] = &[
    // A tab must keep working while its window is covered or another tab is in front.
    "disable-background-timer-throttling",
    "disable-backgrounding-occluded-windows",
    "disable-renderer-backgrounding",
    // Input is otherwise dropped until a new document has drawn its first frame.
    "allow-pre-commit-input",
    "disable-smooth-scrolling",
    // Its dialog is one that the protocol cannot answer.
    "disable-hang-monitor",
    "disable-default-apps",
    // Our rules for the resolver would put a warning about an unsupported flag across the window.
    "test-type",
    "disable-features=Translate,MediaRouter,OptimizationHints,PaintHolding,CalculateNativeWinOcclusion",
    // The first measures every link of a page, and the second sends the shape of its forms to Google.
    "disable-features=NavigationPredictor,AutofillServerCommunication",
    // Parts of the toolbar are web pages, whose processes start with the browser and compete with the first tab.
    "disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI",
    "disable-features=InitialWebUI,WebUIReloadButton",
    // After input, this holds a page's tasks back until the next frame is drawn.
    "disable-features=DeferRendererTasksAfterInput",
    // With either on, each navigation builds a new frame, which costs about a fifth more time.
    "disable-features=BackForwardCache,RenderDocument",
    // Without it, a picture of a tab in the background may wait for ever.
    "enable-features=CDPScreenshotNewSurface",
    // Without it, only sites in an origin trial can offer tools.
    "enable-features=WebMCP",
];

const HEADLESS: &[&str] = &[
    "headless=new",
    "window-size=1280,900",
    // The screen would otherwise be smaller than the window.
    "screen-info={1920x1080}",
    "mute-audio",
    // These protections ask a person, and there is none: the popup blocker, the repost prompt, the plain-HTTP warning.
    "disable-popup-blocking",
    "disable-prompt-on-repost",
    "disable-features=HttpsFirstBalancedModeAutoEnable",
    // With no mouse to find, pages would get their touch layouts and lose their hover styles.
    "blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// With `proxy-server`, these leave the browser no way to the network but the guard.
const GUARD: &[&str] = &[
    "proxy-bypass-list=<-loopback>",
    "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "disable-quic",
    "webrtc-ip-handling-policy=disable_non_proxied_udp",
    // The headless shell's name for the flag above.
    "force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    // An extension's proxy setting outranks the command line.
    "disable-extensions",
];

const DEFEATS_GUARD: &[&str] = &[
    "proxy-server",
    "proxy-bypass-list",
    "proxy-pac-url",
    "proxy-auto-detect",
    "no-proxy-server",
    "host-resolver-rules",
    "host-rules",
    "enable-quic",
    "origin-to-force-quic-on",
    "webrtc-ip-handling-policy",
    "force-webrtc-ip-handling-policy",
    "load-extension",
    "disable-extensions-except",
];

const PORT_FLAG: &str = "remote-debugging-port";

/// Chromium reads only the last of each, so ours and the caller's are joined.
const LISTS: &[&str] =
    &["host-resolver-rules", "enable-features", "disable-features", "enable-blink-features", "disable-blink-features"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Visible,
    Headless,
    /// Visible and without debugging, which some identity providers refuse.
    SignIn,
}

/// The caller's part of the command line, checked.
#[derive(Debug)]
pub struct Flags {
    /// What the caller asked for, through the option or through `--headless`.
    pub headless: Option<bool>,
    chosen: Vec<String>,
    needs_port: bool,
    guard_port: Option<u16>,
    url: Url,
}

impl Flags {
    pub fn new(spec: &Spec) -> Result<Self> {
        let args = spec.args.iter().map(|arg| arg.trim()).filter(|arg| !arg.is_empty());
        let chosen = args.map(|arg| check(arg, spec.guard_port.is_some())).collect::<Result<Vec<_>>>()?;
        let by_flag = chosen.iter().any(|flag| split(flag).0 == "headless");
        if by_flag && spec.headless == Some(false) {
            return Err(Error::invalid("args has --headless, but a window was asked for.", "Remove it from args."));
        }
        // A URL starts with a letter, so it is never read as a flag. `--` would not do: Debian's launcher drops it.
        let url = spec.url.as_deref().unwrap_or("about:blank");
        let url = Url::parse(url).map_err(|cause| {
            Error::invalid(format!("{url:?} is not a URL: {cause}."), "Give a whole address, with its https://.")
        })?;
        let needs_port = spec.needs_port || chosen.iter().any(|flag| split(flag).0 == PORT_FLAG);
        let headless = spec.headless.or(by_flag.then_some(true));
        Ok(Self { headless, chosen, needs_port, guard_port: spec.guard_port, url })
    }

    /// Any user of the machine can reach a port. A window needs one, since it outlives the process that holds its pipe.
    pub fn opens_port(&self, mode: Mode) -> bool {
        mode == Mode::Visible || (mode == Mode::Headless && (self.needs_port || !os::HAS_PIPE))
    }

    pub fn chooses_key_store(&self) -> bool {
        self.chosen.iter().any(|flag| split(flag).0 == "password-store")
    }

    /// `for_system` are flags that this machine and this profile need, without their dashes.
    pub fn command_line(&self, mode: Mode, profile: &Path, for_system: &[&str]) -> Vec<OsString> {
        let mut switches = Switches::default();
        switches.add(PROFILE);
        if mode != Mode::SignIn {
            switches.add(DRIVEN);
            // Interception does not see a WebSocket, or a worker that has a network of its own.
            let unresolved = metadata_hosts().map(|host| format!("host-resolver-rules=MAP {host} ~NOTFOUND"));
            switches.add(&unresolved.collect::<Vec<_>>());
        }
        if self.opens_port(mode) {
            switches.add(&[format!("{PORT_FLAG}=0")]);
        }
        if mode == Mode::Headless {
            switches.add(HEADLESS);
        }
        switches.add(for_system);
        switches.add(&self.chosen);
        if let Some(port) = self.guard_port {
            switches.add(&[format!("proxy-server=socks5://127.0.0.1:{port}")]);
            switches.add(GUARD);
        }
        let mut profile_flag = OsString::from("--user-data-dir=");
        profile_flag.push(profile);
        switches.into_args().chain([profile_flag, self.url.as_str().into()]).collect()
    }
}

impl Spec {
    /// Whether the browser will ask this machine's resolver. If not, a lookup of ours would give a name away.
    pub fn resolves_names(&self) -> bool {
        let diverts = |arg: &String| {
            let name = split(arg.trim().trim_start_matches('-')).0.to_ascii_lowercase();
            name.starts_with("proxy-") || name.starts_with("host-")
        };
        let is_set = |name: &&str| std::env::var(name).is_ok_and(|value| !value.is_empty());
        !self.args.iter().any(diverts) && !["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"].iter().any(is_set)
    }
}

/// Returns the flag without its dashes.
fn check(arg: &str, guarded: bool) -> Result<String> {
    let flag = arg.trim_start_matches('-');
    // Windows reads flag names in any case.
    let name = split(flag).0.to_ascii_lowercase();
    if flag == arg || name.is_empty() || name.contains(char::is_whitespace) || flag.contains('\0') {
        let hint = r#"Give each flag as one entry, such as "--lang=de"."#;
        return Err(Error::invalid(format!("{arg:?} in args is not a browser flag."), hint));
    }
    let hint = match name.as_str() {
        "user-data-dir" | "temp-profile" => "Use the profileDir option.",
        "single-argument" => "Remove it: it hides the flags that follow.",
        name if name.starts_with("remote-debugging-") && name != PORT_FLAG => {
            "Remove it, or start the browser yourself and use cdpUrl."
        }
        name if guarded && DEFEATS_GUARD.contains(&name) => {
            "It would let traffic past the policy. Remove it; for an upstream proxy, use the proxy option."
        }
        _ => return Ok(flag.to_owned()),
    };
    Err(Error::invalid(format!("--{name} cannot be set in args."), hint))
}

fn split(flag: &str) -> (&str, Option<&str>) {
    flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)))
}

/// Flags by name. A later one replaces an earlier one.
#[derive(Default)]
struct Switches(BTreeMap<String, Option<String>>);

impl Switches {
    fn add(&mut self, flags: &[impl AsRef<str>]) {
        for (name, value) in flags.iter().map(|flag| split(flag.as_ref())) {
            if name == "enable-features" {
                self.stop_disabling(value.unwrap_or_default());
            }
            let slot = self.0.entry(name.to_owned()).or_default();
            match slot {
                Some(list) if LISTS.contains(&name) => list.extend([",", value.unwrap_or_default()]),
                _ => *slot = value.map(str::to_owned),
            }
        }
    }

    /// A feature on both lists would stay off.
    fn stop_disabling(&mut self, enabled: &str) {
        // A feature's name may be followed by a trial or by parameters.
        let enabled: Vec<_> = enabled.split(',').filter_map(|entry| entry.trim().split(['<', ':']).next()).collect();
        if let Some(Some(disabled)) = self.0.get_mut("disable-features") {
            *disabled = disabled.split(',').filter(|name| !enabled.contains(name)).collect::<Vec<_>>().join(",");
        }
    }

    fn into_args(self) -> impl Iterator<Item = OsString> {
        self.0.into_iter().map(|(name, value)| match value {
            Some(value) => format!("--{name}={value}").into(),
            None => format!("--{name}").into(),
        })
    }
}
