//! The events in use, with only the fields in use. A missing field takes its default.

use super::wire;
use crate::error::Error;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

macro_rules! shapes {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(rename_all = "camelCase", default)]
        pub struct $name { $(pub $field: $type),* }
    )*};
}

macro_rules! events {
    ($($name:ident = $method:literal { $($field:ident: $type:ty),* })*) => {
        shapes! { $($name { $($field: $type),* })* }

        #[derive(Clone, Debug)]
        pub enum Event {
            /// Ours: the session is over, and this is why.
            Ended(Error),
            $($name($name)),*
        }

        impl Event {
            pub fn parse(method: &str, params: &str) -> Option<Event> {
                match method {
                    $($method => wire::parse(params).ok().map(Event::$name),)*
                    _ => None,
                }
            }
        }

        /// Each event with the fields that we read.
        #[cfg(test)]
        pub const ALL: &[(&str, &[&str])] = &[$(($method, &[$(stringify!($field)),*])),*];
    };
}

events! {
    AttachedToTarget = "Target.attachedToTarget" { session_id: String, target_info: TargetInfo, waiting_for_debugger: bool }
    DetachedFromTarget = "Target.detachedFromTarget" { session_id: String }
    TargetCrashed = "Inspector.targetCrashed" {}
    DownloadWillBegin = "Browser.downloadWillBegin" { frame_id: String, guid: String, suggested_filename: String }
    DownloadProgress = "Browser.downloadProgress" { guid: String, total_bytes: f64, received_bytes: f64, state: String, file_path: Option<String> }

    FrameAttached = "Page.frameAttached" { frame_id: String, parent_frame_id: String }
    FrameDetached = "Page.frameDetached" { frame_id: String, reason: String }
    NavigationRequested = "Page.frameRequestedNavigation" { frame_id: String, url: String, disposition: String }
    NavigationStarted = "Page.frameStartedNavigating" { frame_id: String, url: String, loader_id: String, navigation_type: String }
    FrameNavigated = "Page.frameNavigated" { frame: FrameInfo, r#type: String }
    NavigatedWithinDocument = "Page.navigatedWithinDocument" { frame_id: String, url: String }
    DocumentParsed = "Page.domContentEventFired" {}
    WindowOpen = "Page.windowOpen" { url: String }
    DialogOpening = "Page.javascriptDialogOpening" { r#type: String, message: String, default_prompt: String }
    DialogClosed = "Page.javascriptDialogClosed" { result: bool }
    FileChooserOpened = "Page.fileChooserOpened" { mode: String, backend_node_id: Option<i64> }
    ScreencastFrame = "Page.screencastFrame" { data: String, session_id: i64 }
    DragIntercepted = "Input.dragIntercepted" { data: Value }

    ToolsAdded = "WebMCP.toolsAdded" { tools: Vec<OfferedTool> }
    ToolsRemoved = "WebMCP.toolsRemoved" { tools: Vec<OfferedTool> }
    ToolResponded = "WebMCP.toolResponded" { invocation_id: String, status: String, output: Value, error_text: String, exception: Option<RemoteObject> }

    ContextCreated = "Runtime.executionContextCreated" { context: ContextInfo }
    ContextDestroyed = "Runtime.executionContextDestroyed" { execution_context_unique_id: String }
    ContextsCleared = "Runtime.executionContextsCleared" {}
    BindingCalled = "Runtime.bindingCalled" { name: String, payload: String }
    ConsoleCalled = "Runtime.consoleAPICalled" { r#type: String, args: Vec<RemoteObject>, timestamp: f64, stack_trace: StackTrace }
    ExceptionThrown = "Runtime.exceptionThrown" { timestamp: f64, exception_details: ExceptionDetails }
    LogEntryAdded = "Log.entryAdded" { entry: LogEntry }

    RequestSent = "Network.requestWillBeSent" { request_id: String, loader_id: String, frame_id: String, r#type: String, request: Request, redirect_response: Option<Response> }
    HeadersSent = "Network.requestWillBeSentExtraInfo" { headers: BTreeMap<String, String> }
    HeadersReceived = "Network.responseReceivedExtraInfo" { headers: BTreeMap<String, String> }
    ResponseReceived = "Network.responseReceived" { request_id: String, response: Response }
    RequestFinished = "Network.loadingFinished" { request_id: String, encoded_data_length: f64 }
    RequestFailed = "Network.loadingFailed" { request_id: String, error_text: String }
    RequestPaused = "Fetch.requestPaused" { request_id: String, frame_id: String, resource_type: String, request: Request }
    CertificateError = "Security.certificateError" { event_id: i64, error_type: String, request_u_r_l: String }
    AuthRequired = "Fetch.authRequired" { request_id: String, frame_id: String, resource_type: String, request: Request, auth_challenge: Challenge }
}

shapes! {
    TargetInfo { target_id: String, r#type: String, title: String, url: String, opener_id: Option<String>, parent_frame_id: Option<String>, subtype: Option<String>, browser_context_id: Option<String> }
    FrameInfo { id: String, parent_id: Option<String>, loader_id: String, mime_type: String, url: String, url_fragment: String, unreachable_url: Option<String> }
    ContextInfo { id: i64, unique_id: String, name: String, aux_data: ContextPlace }
    ContextPlace { frame_id: String }
    Request { url: String, method: String, headers: BTreeMap<String, String> }
    Response { status: u16, headers: BTreeMap<String, String> }
    OfferedTool { name: String, description: String, input_schema: Value, frame_id: String }
    Challenge { origin: String, realm: String }
    RemoteObject {
        r#type: String, subtype: String, value: Value, unserializable_value: Option<String>, description: Option<String>,
        object_id: Option<String>, preview: Option<Preview>
    }
    Preview { properties: Vec<PreviewProperty>, overflow: bool }
    PreviewProperty { name: String, r#type: String, value: String }
    ExceptionDetails { text: String, url: String, line_number: i64, column_number: i64, exception: Option<RemoteObject>, stack_trace: StackTrace }
    StackTrace { call_frames: Vec<CallFrame> }
    CallFrame { url: String, line_number: i64, column_number: i64 }
    LogEntry { source: String, level: String, text: String, timestamp: f64, url: String, line_number: Option<i64> }
}

impl ExceptionDetails {
    /// What was thrown, with its stack if it has one.
    pub fn thrown(&self) -> String {
        match &self.exception {
            Some(RemoteObject { description: Some(description), .. }) => description.clone(),
            Some(RemoteObject { value: Value::String(text), .. }) => text.clone(),
            Some(RemoteObject { value, .. }) => value.to_string(),
            None => self.text.clone(),
        }
    }
}
