//! The commands that may reach the application's debugger. It would obey many that reach far beyond one tab.

use crate::error::{Code, Error, Result};
use crate::policy::Uploads;
use serde::Deserialize;
use serde_json::Value;

/// Each acts on the lent tab and its frames alone.
const ALLOWED: &[(&str, &[&str])] = &[
    ("DOM", &["getFrameOwner", "resolveNode", "setFileInputFiles"]),
    ("DOMSnapshot", &["captureSnapshot"]),
    (
        "Emulation",
        &[
            "clearDeviceMetricsOverride",
            "clearGeolocationOverride",
            "setDeviceMetricsOverride",
            "setEmulatedMedia",
            "setFocusEmulationEnabled",
            "setGeolocationOverride",
            "setLocaleOverride",
            "setTimezoneOverride",
            "setTouchEmulationEnabled",
            "setUserAgentOverride",
        ],
    ),
    ("Fetch", &["continueRequest", "continueWithAuth", "enable", "failRequest", "fulfillRequest"]),
    ("Input", &["dispatchDragEvent", "dispatchKeyEvent", "dispatchMouseEvent", "insertText", "setInterceptDrags"]),
    ("Inspector", &["enable"]),
    ("Log", &["enable"]),
    (
        "Network",
        &[
            "emulateNetworkConditions",
            "enable",
            "getResponseBody",
            "searchInResponseBody",
            "setBypassServiceWorker",
            "setCookies",
        ],
    ),
    (
        "Page",
        &[
            "addScriptToEvaluateOnNewDocument",
            "captureScreenshot",
            "enable",
            "getFrameTree",
            "getLayoutMetrics",
            "getNavigationHistory",
            "handleJavaScriptDialog",
            "navigate",
            "navigateToHistoryEntry",
            "printToPDF",
            "reload",
            "screencastFrameAck",
            "setInterceptFileChooserDialog",
            "setPrerenderingAllowed",
            "startScreencast",
            "stopLoading",
            "stopScreencast",
        ],
    ),
    (
        "Runtime",
        &[
            "addBinding",
            "callFunctionOn",
            "discardConsoleEntries",
            "enable",
            "evaluate",
            "releaseObjectGroup",
            "removeBinding",
            "runIfWaitingForDebugger",
            "terminateExecution",
        ],
    ),
    ("Target", &["getTargetInfo", "setAutoAttach"]),
    ("WebMCP", &["enable", "invokeTool"]),
];

/// The options of `createElectronHostTarget` that the engine enforces.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct HostTarget {
    pub upload_files: Option<Vec<String>>,
    cookie_import: Option<bool>,
}

/// What the application has allowed beyond browsing.
#[derive(Clone, Default)]
pub struct Grants {
    pub uploads: Uploads,
    cookie_import: bool,
}

fn is_listed(method: &str) -> bool {
    let (domain, name) = method.split_once('.').unwrap_or_default();
    ALLOWED.iter().any(|(listed, names)| *listed == domain && names.contains(&name))
}

fn is_part_of_tab(filter_entry: &Value) -> bool {
    matches!(filter_entry["type"].as_str(), Some("iframe" | "worker" | "worklet"))
}

impl Grants {
    pub fn new(target: &HostTarget) -> Result<Self> {
        let uploads = Uploads::new(target.upload_files.as_deref().unwrap_or_default())?;
        Ok(Self { uploads, cookie_import: target.cookie_import == Some(true) })
    }

    pub fn check_cookie_import(&self) -> Result<()> {
        let (message, hint) =
            ("The application has not allowed cookie import.", "Pass cookieImport: true to createElectronHostTarget.");
        if self.cookie_import { Ok(()) } else { Err(Error::new(Code::ConsentRequired, message, hint)) }
    }

    pub(super) fn allow(&self, method: &str, params: &Value, to_root: bool) -> bool {
        let is_granted = |file: &Value| file.as_str().is_some_and(|path| self.uploads.check(path).is_ok());
        is_listed(method)
            && match method {
                "DOM.setFileInputFiles" => params["files"].as_array().is_some_and(|files| files.iter().all(is_granted)),
                "Input.dispatchDragEvent" => {
                    params["data"]["files"].as_array().is_none_or(|files| files.iter().all(is_granted))
                }
                "Network.setCookies" => self.cookie_import,
                "Page.printToPDF" => to_root,
                "Target.getTargetInfo" => params["targetId"].is_null(),
                "Target.setAutoAttach" => {
                    params["filter"].as_array().is_some_and(|kinds| kinds.iter().all(is_part_of_tab))
                }
                _ => true,
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// The engine sends these only to a whole browser, or to one that has no guard.
    const DENIED: &[&str] = &[
        "Browser.cancelDownload",
        "Browser.close",
        "Browser.getVersion",
        "Browser.resetPermissions",
        "Browser.setDownloadBehavior",
        "Browser.setPermission",
        "DOMStorage.getDOMStorageItems",
        "DOMStorage.setDOMStorageItem",
        "Fetch.disable",
        "Network.emulateNetworkConditionsByRule",
        "Network.getAllCookies",
        "Page.bringToFront",
        "Security.enable",
        "Security.handleCertificateError",
        "Security.setOverrideCertificateErrors",
        "SystemInfo.getProcessInfo",
        "Target.activateTarget",
        "Target.attachToTarget",
        "Target.closeTarget",
        "Target.createBrowserContext",
        "Target.createTarget",
        "Target.getTargets",
    ];

    #[test]
    fn every_command_in_use_is_either_allowed_or_denied_on_purpose() {
        for (method, _) in crate::cdp::commands::all() {
            assert_ne!(is_listed(method), DENIED.contains(&method), "add {method} to ALLOWED or to DENIED");
        }
    }

    #[test]
    fn nothing_reaches_beyond_the_tab_or_its_grants() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = file.path().to_str().unwrap();
        let all =
            Grants::new(&HostTarget { upload_files: Some(vec![path.into()]), cookie_import: Some(true) }).unwrap();
        let never = [
            "Network.clearBrowserCookies",
            "Network.getCookies",
            "Page.close",
            "Page.setDownloadBehavior",
            "Security.setIgnoreCertificateErrors",
            "Storage.getCookies",
            "enable",
        ];
        for method in never.iter().chain(DENIED) {
            assert!(!all.allow(method, &json!({}), true), "{method}");
        }
        for (method, params, granted, by_default) in [
            ("DOM.setFileInputFiles", json!({ "files": [path] }), true, false),
            ("DOM.setFileInputFiles", json!({ "files": [path, format!("{path}.other")] }), false, false),
            ("Input.dispatchDragEvent", json!({ "data": { "files": [path] } }), true, false),
            ("Network.setCookies", json!({}), true, false),
            ("Target.getTargetInfo", json!({ "targetId": "another" }), false, false),
            ("Target.setAutoAttach", json!(crate::cdp::commands::auto_attach(&["page"])), false, false),
            (
                "Target.setAutoAttach",
                json!(crate::cdp::commands::auto_attach(&["iframe", "worker", "worklet"])),
                true,
                true,
            ),
        ] {
            assert_eq!(all.allow(method, &params, true), granted, "{method} {params}");
            assert_eq!(Grants::default().allow(method, &params, true), by_default, "{method} {params}");
        }
        assert!(!all.allow("Page.printToPDF", &json!({}), false));
    }
}
