//! The table of a `Browser`'s asynchronous methods. The JavaScript methods, `index.d.ts`, the steps of
//! `run` and the tools' schemas all come from it. `+ panel` marks what the panel's controls may call.

use super::actions::OpenOptions;
use super::arguments::parse;
use super::call::{LastLook, Step};
use super::cookie_import::SyncedCookies;
use super::flow::{Flow, FlowOptions, ReplayOptions};
use super::link::TabInfo;
use super::method::{Kind, Method};
use super::output::{Bytes, Output, Report};
use super::reading::ScreenshotSubject;
use crate::cookies::{ExportSignInOptions, StorageState, SyncCookiesOptions};
use crate::error::{Error, Result};
use crate::one_or_many::OneOrMany;
use crate::tab::*;
use crate::wording::camel_case;
use futures_util::FutureExt;
use serde_json::json;

macro_rules! plain_outputs {
    ($($type:ty),*) => {$(
        impl From<$type> for Output {
            fn from(value: $type) -> Self {
                json!(value).into()
            }
        }
    )*};
}

plain_outputs!(
    (),
    String,
    Address,
    Table,
    ConsoleLog,
    Vec<RequestEntry>,
    ResponseDetails,
    Vec<PageTool>,
    RawFrames,
    Vec<TabInfo>,
    SyncedCookies,
    Flow
);

macro_rules! methods {
    ($($(#[doc = $doc:literal])+ $kind:ident $name:literal $(+ $panel:ident)? => $function:ident($($param:ident: $type:ty),*) -> $output:ty;)*) => {
        pub const METHODS: &[Method] = &[$(Method {
            name: $name,
            kind: Kind::$kind,
            in_panel: !stringify!($($panel)?).is_empty(),
            params: &[$(stringify!($param)),*],
            check: |args| {
                let _args = &mut args.iter().cloned();
                $(parse::<$type>($name, &camel_case(stringify!($param)), _args.next().unwrap_or_default())?;)*
                Ok(())
            },
            run: |browser, call, args| async move {
                let _args = &mut args.into_iter();
                $(let $param: $type = parse($name, &camel_case(stringify!($param)), _args.next().unwrap_or_default())?;)*
                browser.$function(call, $($param),*).await.map(<$output as Into<Output>>::into)
            }.boxed(),
            #[cfg(test)]
            declare: |types| super::method::Signature {
                docs: &[$($doc),+],
                params: vec![$(types.name_of::<$type>()),*],
                output: types.name_of::<$output>(),
            },
            #[cfg(test)]
            schemas: || vec![$(super::method::schema_of::<$type>()),*],
        }),*];
    };
}

methods! {
    /// Opens `url` in a new tab, which becomes the current one. Without it, only makes sure that there is a tab.
    Action "open" + panel => open(url: Option<String>, options: Option<OpenOptions>) -> PageState;
    /// Goes to a URL, a bare host such as `localhost:3000`, or a search for the words given.
    Action "navigate" + panel => navigate(url: String) -> PageState;
    /// Goes one page back.
    Action "back" + panel => back() -> PageState;
    /// Goes one page forward.
    Action "forward" + panel => forward() -> PageState;
    /// Loads the page again.
    Action "reload" + panel => reload() -> PageState;
    /// Makes one of `tabs()` the current tab.
    Action "selectTab" + panel => select_tab(id: String) -> PageState;
    /// Closes a tab, by default the current one. Resolves to the tab that is then current.
    Action "closeTab" + panel => close_tab(id: Option<String>) -> PageState;

    /// Clicks with the real pointer. The click lands on its element, once, or does not happen.
    Action "click" => click(target: Target, options: Option<ClickOptions>) -> PageState;
    /// Moves the pointer over an element.
    Action "hover" => hover(target: Target) -> PageState;
    /// Drags one element onto another.
    Action "drag" => drag(from: Target, to: Target) -> PageState;
    /// Clicks a point of the visible page, in CSS pixels.
    Action "clickAt" => click_at(x: f64, y: f64) -> PageState;
    /// Replaces the content of a field. `submit` then presses Enter.
    Action "fill" => fill(target: Target, text: String, submit: Option<bool>) -> PageState;
    /// Fills the page's sign-in form, or its current step, from the `vault`, and does not submit it. `id` chooses among several logins.
    Action "fillCredential" => fill_credential(id: Option<String>) -> PageState;
    /// Types key by key into whatever has the focus.
    Action "type" => type_text(text: String) -> PageState;
    /// Puts text into whatever has the focus, exactly and at once: an editor does not indent it. The clipboard is left alone.
    Action "paste" => paste(text: String) -> PageState;
    /// Presses a key or a combination, such as `Enter` or `ctrl+a`.
    Action "press" => press(combo: String) -> PageState;
    /// Chooses options of a list by label or value.
    Action "select" => select(target: Target, values: OneOrMany) -> PageState;
    /// Ticks a checkbox, radio button or switch, or with `false` clears it.
    Action "check" => check(target: Target, on: Option<bool>) -> PageState;
    /// Gives files to a file input, or to a button that opens a file chooser. `uploadFiles` must list them.
    Action "upload" => upload(target: Target, paths: OneOrMany) -> PageState;
    /// Scrolls the page or a pane.
    Action "scroll" => scroll(options: ScrollOptions) -> PageState;
    /// Has the tab, and those opened from it, pass for another screen, device or place. `{}` undoes it.
    Action "emulate" => emulate(options: Option<EmulateOptions>) -> PageState;
    /// Accepts or dismisses the page's `dialog`. `text` answers a prompt, or is `user:password` for a sign-in.
    Action "answerDialog" + panel => answer_dialog(accept: bool, text: Option<String>) -> PageState;
    /// Calls one of `pageTools()`. Its answer is in `events`.
    Action "callPageTool" => call_page_tool(name: String, input: Option<ToolInput>) -> PageState;
    /// Waits for something that no action caused, until the deadline.
    Action "waitFor" => wait_for(options: WaitForOptions) -> PageState;
    /// Shows `message` to a person, in the panel or the window, and waits up to ten minutes for them to hand the browser back.
    Action "askPerson" => ask_person(message: String) -> PageState;
    /// Does several actions in order, each settled before the next. Stops at the first that fails, and says which.
    Batch "run" => run(steps: Vec<Step>) -> PageState;
    /// Does a flow again, with other `values` in its fields. Stops at a step that the page no longer fits, and shows the page.
    Batch "replay" => replay(flow: Flow, options: Option<ReplayOptions>) -> PageState;
    /// Takes steps as a model writes them, and reports each look, the page and any failure.
    Tools "report" => report(steps: Vec<Step>, find: LastLook) -> Report;

    /// Shows the page: its text, and refs for what can be clicked or typed into.
    Reading "snapshot" => snapshot(options: Option<SnapshotOptions>) -> PageState;
    /// The text that a person could read, frames included: 20,000 characters, then how to go on.
    Reading "text" => text(options: Option<TextOptions>) -> String;
    /// A table, a grid or a list of cards as columns and cells, whole. By default the largest on the page.
    Reading "rows" => rows(target: Option<Target>) -> Table;
    /// A PNG of the visible page, of the whole page, or of one element. A string is a CSS selector or a ref.
    Reading "screenshot" + panel => screenshot(options: Option<ScreenshotSubject>) -> Screenshot;
    /// Prints the page.
    Reading "pdf" => pdf(options: Option<PdfOptions>) -> Bytes;
    /// Prints the page to a new file under `artifacts/` in the output folder, and resolves to its path.
    Reading "savePdf" => save_pdf(options: Option<PdfOptions>) -> String;
    /// The current tab's address and title.
    Reading "currentUrl" => current_url() -> Address;
    /// The browser's tabs.
    Reading "tabs" => tabs() -> Vec<TabInfo>;
    /// The actions that have succeeded so far, for `replay`.
    Reading "flow" => flow(options: Option<FlowOptions>) -> Flow;
    /// What has been logged on the current page.
    Reading "console" => console(options: Option<ConsoleOptions>) -> ConsoleLog;
    /// The requests of the current page, oldest first. A tab keeps the newest 1,000.
    Reading "requests" => requests(options: Option<RequestsOptions>) -> Vec<RequestEntry>;
    /// The headers and the body that answered one of `requests()`.
    Reading "response" => response(id: String) -> ResponseDetails;
    /// The tools that the page offers through WebMCP.
    Reading "pageTools" => page_tools() -> Vec<PageTool>;
    /// Waits for the work that `evaluate` started. Actions do this by themselves.
    Reading "settleAfterAction" => settle_after_action() -> PageState;

    /// Runs JavaScript in the page and awaits it. Resolves to JSON text. A number is the timeout. For trusted code.
    Host "evaluate" => evaluate(expression: String, options: Option<EvaluateOptions>) -> String;
    /// Answers or fails the requests that match, in every tab, in place of the earlier mocks. For trusted code.
    Host "mock" => mock(mocks: Vec<Mock>) -> ();
    /// Measures the intervals between the page's frames, and names its GPU. `frameStats` sums them up. For trusted code.
    Host "frames" => frames(options: Option<FramesOptions>) -> RawFrames;
    /// Gives the browser the cookies and localStorage of the named domains, from a list or a file. For trusted code.
    Host "syncCookies" => sync_cookies(options: SyncCookiesOptions) -> SyncedCookies;
    /// The cookies and localStorage of the named domains, as a Playwright storage state. Never show it to a model.
    Host "exportSignIn" => export_sign_in(options: ExportSignInOptions) -> StorageState;

    /// Lets go of the browser and leaves it running. The next call connects again.
    Ending "disconnect" => disconnect() -> ();
    /// Lets go, and cleanly quits a browser that this library started.
    Ending "close" => close() -> ();
}

pub fn method(name: &str) -> Result<&'static Method> {
    let found = METHODS.iter().find(|method| method.name == name);
    found.ok_or_else(|| Error::invalid(format!("There is no method {name:?}."), "See docs/api.md for the methods."))
}

pub fn public_names() -> impl Iterator<Item = &'static str> {
    METHODS.iter().filter(|method| method.kind != Kind::Tools).map(|method| method.name)
}
