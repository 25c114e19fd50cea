//! The table of calls into a document. `npm run generate` makes `src/injected/generated/calls.ts` of it,
//! against which the page's side is checked.
//!
//! `id` is an element's number in its document, and `max` is how much of each text to send back.

use super::shapes::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait PageCall: Clone + Serialize + Send + Sync + 'static {
    const NAME: &'static str;
    type Answer: DeserializeOwned + Send;
}

/// Stays in the page. See `World::element`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Element;

macro_rules! calls {
    ($($(#[doc = $doc:literal])* $name:ident = $spelt:literal { $($field:ident: $type:ty),* } -> $answer:ty;)*) => {
        $(
            $(#[doc = $doc])*
            #[derive(Clone, Serialize)]
            #[serde(rename_all = "camelCase")]
            pub struct $name { $(pub $field: $type),* }

            impl PageCall for $name {
                const NAME: &'static str = $spelt;
                type Answer = $answer;
            }
        )*

        /// Each call's name, its arguments with their types, and the type of its answer.
        #[cfg(test)]
        pub fn signatures(types: &mut crate::typescript::Types) -> Vec<(&'static str, Vec<(&'static str, String)>, String)> {
            vec![$(($spelt, vec![$((stringify!($field), types.name_of::<$type>())),*], types.name_of::<$answer>())),*]
        }
    };
}

calls! {
    // An action's life.
    Begin = "begin" {} -> ();
    /// The browser's word that the input has been handled.
    InputDelivered = "inputDelivered" {} -> ();
    Settle = "settle" { question: Question, look: Option<ViewRequest> } -> Settled;
    End = "end" {} -> ();
    Ping = "ping" {} -> ();
    IsAtRest = "isAtRest" { just_settled: bool } -> bool;
    FetchText = "fetchText" { url: String, max: usize } -> Option<String>;
    AfterNextPaint = "afterNextPaint" {} -> ();
    NextChange = "nextChange" {} -> ();

    // What only the browser knows.
    GetProgress = "progress" {} -> Progress;
    BindFrame = "bindFrame" { frame: String } -> ();
    NoteHandler = "noteHandler" {} -> ();
    NoteRootOf = "noteRootOf" {} -> ();
    /// Answers whether the sheet reveals anything on hover.
    LearnSheet = "learnSheet" { address: String, text: String } -> bool;

    // Reading.
    Look = "look" { request: ViewRequest } -> View;
    Locate = "locate" { wanted: Wanted, max: usize } -> Located;
    Read = "read" { id: Option<u64>, markdown: bool, max: usize } -> Reading;
    GetTable = "table" { id: Option<u64>, max: usize } -> TableReading;
    ShowsText = "showsText" { text: String } -> bool;
    IsOnShow = "isOnShow" { id: u64 } -> bool;
    GetTitle = "title" {} -> Title;
    SecretValues = "secretValues" {} -> Vec<String>;
    ViewportSize = "viewportSize" {} -> Point;
    OutlinesOf = "outlinesOf" { listed: Vec<Listed> } -> Vec<Outline>;
    TimeFrames = "timeFrames" { count: u32, measure_ms: u32, stall_ms: u32 } -> Timing;
    DescribeDisplay = "describeDisplay" {} -> Display;

    // The pointer.
    /// No answer means that no pointer can reach the element, and `ClickDirectly` has to.
    AimAt = "aimAt" { id: u64, purpose: Purpose, max: usize } -> Option<Aim>;
    /// Has a document swallow the presses that are meant for another.
    BarPresses = "barPresses" { count: u8 } -> ();
    ExplainMiss = "explainMiss" { max: usize } -> Miss;
    AimThroughFrame = "aimThroughFrame" { frame: String, point: Point, max: usize } -> Aim;
    OutOfFrame = "outOfFrame" { frame: String, point: Point } -> Point;
    CheckPoint = "checkPoint" { point: Point } -> ();
    ClickDirectly = "clickDirectly" { id: u64 } -> ();
    WatchForDrag = "watchForDrag" {} -> ();
    WatchForDrop = "watchForDrop" {} -> ();
    /// Answers whether the page has accepted the drag so far.
    TakesDrop = "takesDrop" {} -> bool;
    NativeDragBegan = "nativeDragBegan" {} -> bool;
    Scroll = "scroll" { id: Option<u64>, direction: Option<Direction> } -> Scrolled;
    WheelMoved = "wheelMoved" {} -> bool;

    // Fields.
    PrepareFill = "prepareFill" { id: u64, text: String, max: usize } -> FillPlan;
    FillDirectly = "fillDirectly" {} -> ();
    /// Answers false if the first box has turned out to be an ordinary field.
    FocusBox = "focusBox" { index: usize } -> bool;
    AfterSelectionChange = "afterSelectionChange" {} -> ();
    PasteFill = "pasteFill" {} -> bool;
    CaretToEnd = "caretToEnd" {} -> ();
    /// Answers with the key that brings a slider nearer to its value.
    NextStep = "nextStep" {} -> Option<String>;
    NeedsRetyping = "needsRetyping" {} -> bool;
    WasIgnored = "wasIgnored" {} -> bool;
    BeforeSubmit = "beforeSubmit" { max: usize } -> Readiness;
    /// Answers whether the focus is in a secret field.
    PrepareTyping = "prepareTyping" { text: String } -> bool;
    KeysWereLost = "keysWereLost" {} -> bool;
    FocusedFrame = "focusedFrame" {} -> Option<String>;
    /// Answers false if the browser is to insert the text.
    Paste = "paste" { text: String } -> bool;

    // Choices and files.
    ToggleToClick = "toggleToClick" { id: u64, on: bool } -> Option<Toggle>;
    StateOf = "stateOf" { id: u64 } -> Option<Checkedness>;
    /// Answers false for a list that the page draws itself.
    PrepareChoice = "prepareChoice" { id: u64, wanted: Vec<String>, max: usize } -> bool;
    BeginSelecting = "beginSelecting" { id: u64 } -> ();
    /// Answers whether the list has to be clicked first.
    PrepareToOpen = "prepareToOpen" {} -> bool;
    BeginSeeking = "beginSeeking" { label: String } -> ();
    SeekOption = "seekOption" { may_search: bool } -> Seeking;
    ClickOutside = "clickOutside" {} -> ();
    WaysToClose = "waysToClose" { succeeded: bool } -> Vec<Closing>;
    /// No answer means that it holds no file input.
    PrepareUpload = "prepareUpload" { id: u64 } -> Option<FileField>;
    /// The same, for the input whose chooser is open.
    PrepareChooser = "prepareChooser" {} -> FileField;
    /// While it is, `showOpenFilePicker` opens a chooser that can be given files.
    ExpectPicker = "expectPicker" { expected: bool } -> ();
    ClearFiles = "clearFiles" {} -> ();
    FilesArrived = "filesArrived" {} -> bool;
    FilesVanished = "filesVanished" {} -> bool;
    FileInput = "fileInput" { id: u64 } -> Option<Element>;

    // Sign-in forms.
    FindLogin = "findLogin" {} -> Option<FoundLogin>;
    /// Answers whether the form then asks for a password.
    FillUsername = "fillUsername" { origin: String, name: String } -> bool;
    FillPassword = "fillPassword" { origin: String, secret: String } -> ();
    FillCode = "fillCode" { origin: String, code: String } -> ();
    IsPastLogin = "isPastLogin" { origin: String } -> bool;

    // A person's own use of the page.
    TakePicker = "takePicker" {} -> Option<Picker>;
    Pick = "pick" { value: String } -> ();
    SelectedText = "selectedText" {} -> String;
    ObjectsToLeaving = "objectsToLeaving" {} -> bool;
    /// Answers whether the person has pressed Done.
    ShowRequest = "showRequest" { message: String } -> bool;
    WithdrawRequest = "withdrawRequest" {} -> ();

    // Pictures.
    PlaceForPicture = "placeForPicture" { id: u64, max: usize } -> Placed;
    UnfoldPage = "unfoldPage" {} -> Metrics;
    Visit = "visit" { top: f64, bottom: f64 } -> ();
    DrawRefs = "drawRefs" { listed: Vec<Listed>, whole_page: bool } -> ();
    MaskSecrets = "maskSecrets" {} -> Metrics;
    Unstage = "unstage" {} -> ();
}
