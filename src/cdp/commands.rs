//! The commands in use, with only the fields in use. A field that is `None` is not sent.

use super::events::{ExceptionDetails, FrameInfo, RemoteObject, TargetInfo};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub trait Command: Serialize {
    const METHOD: &'static str;
    type Response: DeserializeOwned;
}

macro_rules! commands {
    ($($name:ident = $method:literal { $($(#[$spelling:meta])? $field:ident: $type:ty),* } -> $response:ty;)*) => {
        $(
            #[derive(Clone, Default, Serialize)]
            #[serde(rename_all = "camelCase")]
            pub struct $name { $($(#[$spelling])? pub $field: $type),* }

            impl Command for $name {
                const METHOD: &'static str = $method;
                type Response = $response;
            }
        )*

        /// Each method with its parameters, as they are spelt on the wire.
        #[cfg(test)]
        pub fn all() -> Vec<(&'static str, Value)> {
            vec![$(($method, serde_json::json!($name::default()))),*]
        }
    };
}

type Done = IgnoredAny;
type Word = &'static str;

commands! {
    CloseBrowser = "Browser.close" {} -> Done;
    GetVersion = "Browser.getVersion" {} -> Version;
    GetProcesses = "SystemInfo.getProcessInfo" {} -> Processes;
    SetDownloadBehavior = "Browser.setDownloadBehavior" { behavior: Word, download_path: Option<String>, events_enabled: bool, browser_context_id: Option<String> } -> Done;
    CancelDownload = "Browser.cancelDownload" { guid: String, browser_context_id: Option<String> } -> Done;
    SetPermission = "Browser.setPermission" { permission: Value, setting: Word, origin: String, browser_context_id: Option<String> } -> Done;
    ResetPermissions = "Browser.resetPermissions" { browser_context_id: Option<String> } -> Done;

    SetAutoAttach = "Target.setAutoAttach" { auto_attach: bool, wait_for_debugger_on_start: bool, flatten: bool, filter: Value } -> Done;
    CreateTarget = "Target.createTarget" { url: Word, browser_context_id: Option<String> } -> Created;
    CreateContext = "Target.createBrowserContext" { dispose_on_detach: bool } -> CreatedContext;
    CreateHiddenTarget = "Target.createTarget" { url: Word, hidden: bool, background: bool, browser_context_id: Option<String> } -> Created;
    AttachToTarget = "Target.attachToTarget" { target_id: String, flatten: bool } -> Attached;
    CloseTarget = "Target.closeTarget" { target_id: String } -> Done;
    ActivateTarget = "Target.activateTarget" { target_id: String } -> Done;
    GetTargets = "Target.getTargets" {} -> Targets;
    GetOwnTarget = "Target.getTargetInfo" {} -> OwnTarget;

    PageEnable = "Page.enable" {} -> Done;
    GetFrameTree = "Page.getFrameTree" {} -> Tree;
    AddScript = "Page.addScriptToEvaluateOnNewDocument" { source: String, world_name: Option<String>, run_immediately: bool } -> Done;
    AllowPrerendering = "Page.setPrerenderingAllowed" { is_allowed: bool } -> Done;
    Navigate = "Page.navigate" { url: String } -> Navigated;
    Reload = "Page.reload" {} -> Done;
    BringToFront = "Page.bringToFront" {} -> Done;
    StopLoading = "Page.stopLoading" {} -> Done;
    GetHistory = "Page.getNavigationHistory" {} -> History;
    GoToHistoryEntry = "Page.navigateToHistoryEntry" { entry_id: i64 } -> Done;
    HandleDialog = "Page.handleJavaScriptDialog" { accept: bool, prompt_text: Option<String> } -> Done;
    InterceptFileChooser = "Page.setInterceptFileChooserDialog" { enabled: bool } -> Done;
    CaptureScreenshot = "Page.captureScreenshot" { clip: Option<Clip>, capture_beyond_viewport: bool, optimize_for_speed: bool } -> Encoded;
    GetLayoutMetrics = "Page.getLayoutMetrics" {} -> Layout;
    StartScreencast = "Page.startScreencast" { format: Word, quality: u8, max_width: u32, max_height: u32, every_nth_frame: u32, send_last_frame: bool } -> Done;
    AcknowledgeFrame = "Page.screencastFrameAck" { session_id: i64 } -> Done;
    StopScreencast = "Page.stopScreencast" {} -> Done;
    PrintToPdf = "Page.printToPDF" {
        landscape: Option<bool>, display_header_footer: bool, print_background: bool, scale: Option<f64>,
        paper_width: f64, paper_height: f64, margin_top: Option<f64>, margin_bottom: Option<f64>,
        margin_left: Option<f64>, margin_right: Option<f64>, page_ranges: Option<String>,
        header_template: Option<String>, footer_template: Option<String>, generate_document_outline: bool,
        #[serde(rename = "generateTaggedPDF")] generate_tagged_pdf: bool,
        #[serde(rename = "preferCSSPageSize")] prefer_css_page_size: Option<bool>
    } -> Encoded;

    RuntimeEnable = "Runtime.enable" {} -> Done;
    Resume = "Runtime.runIfWaitingForDebugger" {} -> Done;
    TerminateExecution = "Runtime.terminateExecution" {} -> Done;
    AddBinding = "Runtime.addBinding" { name: Word, execution_context_name: String } -> Done;
    RemoveBinding = "Runtime.removeBinding" { name: Word } -> Done;
    DiscardConsoleEntries = "Runtime.discardConsoleEntries" {} -> Done;
    ReleaseObjectGroup = "Runtime.releaseObjectGroup" { object_group: String } -> Done;
    Evaluate = "Runtime.evaluate" {
        expression: String, await_promise: bool, user_gesture: bool, repl_mode: bool, timeout: Option<f64>,
        object_group: Option<String>
    } -> Evaluated;
    CallFunction = "Runtime.callFunctionOn" {
        function_declaration: Word, unique_context_id: Option<String>, object_id: Option<String>,
        arguments: Vec<Value>, await_promise: bool, object_group: Option<String>
    } -> Evaluated;

    LogEnable = "Log.enable" {} -> Done;
    InspectorEnable = "Inspector.enable" {} -> Done;
    EmulateFocus = "Emulation.setFocusEmulationEnabled" { enabled: bool } -> Done;
    EmulateScreen = "Emulation.setDeviceMetricsOverride" { width: u32, height: u32, device_scale_factor: f64, mobile: bool } -> Done;
    RestoreScreen = "Emulation.clearDeviceMetricsOverride" {} -> Done;
    EmulateTouch = "Emulation.setTouchEmulationEnabled" { enabled: bool, max_touch_points: u8 } -> Done;
    EmulateUserAgent = "Emulation.setUserAgentOverride" { user_agent: Word, accept_language: Option<String>, user_agent_metadata: Option<Value> } -> Done;
    EmulateMedia = "Emulation.setEmulatedMedia" { features: Vec<Value> } -> Done;
    EmulateLocale = "Emulation.setLocaleOverride" { locale: Option<String> } -> Done;
    EmulateTimezone = "Emulation.setTimezoneOverride" { timezone_id: String } -> Done;
    EmulatePlace = "Emulation.setGeolocationOverride" { latitude: f64, longitude: f64, accuracy: f64 } -> Done;
    RestorePlace = "Emulation.clearGeolocationOverride" {} -> Done;
    EmulateOffline = "Network.emulateNetworkConditions" { offline: bool, latency: u8, download_throughput: i8, upload_throughput: i8 } -> Done;

    NetworkEnable = "Network.enable" { max_total_buffer_size: u32, max_resource_buffer_size: u32, max_post_data_size: u32 } -> Done;
    GetResponse = "Network.getResponseBody" { request_id: String } -> Body;
    SearchResponse = "Network.searchInResponseBody" { request_id: String, query: Word } -> Found;
    BypassServiceWorker = "Network.setBypassServiceWorker" { bypass: bool } -> Done;
    EmulateNetwork = "Network.emulateNetworkConditionsByRule" { matched_network_conditions: Vec<Value> } -> Done;
    SetCookies = "Network.setCookies" { cookies: Vec<Value> } -> Done;
    GetAllCookies = "Network.getAllCookies" {} -> Cookies;
    GetStorageItems = "DOMStorage.getDOMStorageItems" { storage_id: Value } -> StorageItems;
    SetStorageItem = "DOMStorage.setDOMStorageItem" { storage_id: Value, key: String, value: String } -> Done;
    SecurityEnable = "Security.enable" {} -> Done;
    AskAboutCertificates = "Security.setOverrideCertificateErrors" { r#override: bool } -> Done;
    RuleOnCertificate = "Security.handleCertificateError" { event_id: i64, action: Word } -> Done;
    FetchEnable = "Fetch.enable" { patterns: Vec<Value>, handle_auth_requests: bool } -> Done;
    FetchDisable = "Fetch.disable" {} -> Done;
    ContinueRequest = "Fetch.continueRequest" { request_id: String } -> Done;
    AnswerChallenge = "Fetch.continueWithAuth" { request_id: String, auth_challenge_response: ChallengeAnswer } -> Done;
    FulfillRequest = "Fetch.fulfillRequest" { request_id: String, response_code: u16, response_phrase: Word, response_headers: Vec<Value>, body: String } -> Done;
    PageToolsEnable = "WebMCP.enable" {} -> Done;
    InvokeTool = "WebMCP.invokeTool" { frame_id: String, tool_name: String, input: serde_json::Map<String, Value> } -> Invocation;
    FailRequest = "Fetch.failRequest" { request_id: String, error_reason: Word } -> Done;

    GetFrameOwner = "DOM.getFrameOwner" { frame_id: String } -> Owner;
    ResolveNode = "DOM.resolveNode" { backend_node_id: i64, execution_context_id: i64, object_group: Word } -> Resolved;
    SetFiles = "DOM.setFileInputFiles" { files: Vec<String>, object_id: Option<String>, backend_node_id: Option<i64> } -> Done;
    CaptureDom = "DOMSnapshot.captureSnapshot" { computed_styles: Vec<Word> } -> DomSnapshot;

    MouseEvent = "Input.dispatchMouseEvent" {
        r#type: Word, x: f64, y: f64, modifiers: u8, button: Option<Word>, buttons: u8, click_count: u8,
        force: Option<f64>, delta_x: Option<f64>, delta_y: Option<f64>
    } -> Done;
    KeyEvent = "Input.dispatchKeyEvent" {
        r#type: Word, modifiers: u8, key: String, code: Word, windows_virtual_key_code: u32, location: u8,
        is_keypad: Option<bool>, text: Option<String>, commands: Option<Vec<Word>>
    } -> Done;
    InsertText = "Input.insertText" { text: String } -> Done;
    InterceptDrags = "Input.setInterceptDrags" { enabled: bool } -> Done;
    DragEvent = "Input.dispatchDragEvent" { r#type: Word, x: f64, y: f64, data: Value } -> Done;
}

macro_rules! responses {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name { $(pub $field: $type),* }
    )*};
}

responses! {
    Version { user_agent: String }
    Processes { process_info: Vec<ProcessInfo> }
    ProcessInfo { r#type: String, id: u32 }
    Attached { session_id: String }
    Cookies { cookies: Vec<Value> }
    StorageItems { entries: Vec<(String, String)> }
    Created { target_id: String }
    CreatedContext { browser_context_id: String }
    Targets { target_infos: Vec<TargetInfo> }
    OwnTarget { target_info: TargetInfo }
    Tree { frame_tree: FrameTree }
    FrameTree { frame: FrameInfo, child_frames: Option<Vec<FrameTree>> }
    Navigated { loader_id: Option<String>, error_text: Option<String> }
    History { current_index: i64, entries: Vec<HistoryEntry> }
    HistoryEntry { id: i64, url: String, title: String }
    Body { body: String, base64_encoded: bool }
    Invocation { invocation_id: String }
    Encoded { data: String }
    Layout { css_visual_viewport: VisualViewport }
    VisualViewport { offset_x: f64, offset_y: f64, scale: f64, zoom: Option<f64> }
    Evaluated { result: RemoteObject, exception_details: Option<ExceptionDetails> }
    Found { result: Vec<IgnoredAny> }
    Owner { backend_node_id: i64 }
    Resolved { object: RemoteObject }
    DomSnapshot { documents: Vec<DomDocument>, strings: Vec<String> }
    DomDocument { frame_id: usize, nodes: DomNodes }
    DomNodes { node_name: Vec<usize>, backend_node_id: Vec<i64>, shadow_root_type: Option<Rare>, is_clickable: Option<Rare> }
    Rare { index: Vec<usize>, value: Option<Vec<usize>> }
}

#[derive(Clone, Serialize)]
pub struct Clip {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub scale: f64,
}

#[derive(Clone, Default, Serialize)]
pub struct ChallengeAnswer {
    pub response: Word,
    pub username: String,
    pub password: String,
}

/// Makes each new frame and worker wait until it is set up.
pub fn auto_attach(types: &[&str]) -> SetAutoAttach {
    let filter = types.iter().map(|kind| serde_json::json!({ "type": kind })).collect();
    SetAutoAttach { auto_attach: true, wait_for_debugger_on_start: true, flatten: true, filter }
}
