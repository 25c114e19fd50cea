//! The shapes of aiming, filling and scrolling.

words! {
    /// The main thing that a step of a sign-in form asks for.
    Asks { Username, Password, Code }
    RefusalKind { Stale, Hidden, Covered, Disabled, Readonly, Unsuitable, Invalid, Ambiguous,
        /// The value may yet come, as an option that is being loaded does.
        Absent,
    }
    /// A way to close a list.
    Closing { Escape, Click, Outside }
    Checkedness { Checked, Unchecked, Mixed }
    /// How a click went wrong.
    Miss {
        /// Something else came under the pointer, and the page heard nothing.
        Moved,
        /// That happened after the first of several clicks.
        CutShort,
        /// A cover came between the press and the release, of a control that acts on a whole click.
        Swallowed,
        /// The same, of an element that may want no more than the press.
        PressedOnly,
    }
    FillMethod {
        /// No keys can do it: a list, a date, very many lines.
        Direct,
        Field,
        Number,
        /// Only the editor knows its whole text, so it is selected with real keys.
        Editor,
        /// One box a character.
        Boxes,
        /// A slider, moved by arrow keys.
        Steps,
        /// A part of a date, which reads one key at a time.
        Keys,
    }
}

impl Checkedness {
    pub fn word(self) -> &'static str {
        match self {
            Self::Checked => "checked",
            Self::Unchecked => "unchecked",
            Self::Mixed => "mixed",
        }
    }
}

#[derive(Clone, Copy, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Purpose {
    Click { count: u8, is_first_try: bool },
    Hover,
    Grab,
    Drop,
}

/// One step in the search for an option.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Seeking {
    Found(u64),
    /// A click would take it back.
    AlreadyChosen,
    /// The list has been moved on.
    NotYet,
    Search(SearchField),
}

/// A way to scroll.
#[derive(Clone, Copy, serde::Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(rename = "ScrollDirection"))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

shapes! {
    #[derive(Copy)]
    Point { x: f64, y: f64 }
    Aim {
        point: Point,
        scrolled: bool,
        /// The element only shows once the pointer is here.
        hover_first: bool,
        /// The press is for a document inside the element.
        passes_on: Option<bool>,
        toggle: Option<Toggle>,
    }
    /// A checkbox, radio button or switch, before it is clicked.
    #[derive(Copy)]
    Toggle { id: u64, state: Checkedness }
    Scrolled {
        moved: bool,
        /// Where to turn a real wheel, for what scrolls by script or inside a frame.
        wheel: Option<Wheel>,
    }
    #[derive(Copy)]
    Wheel { at: Point, by: Point }
    /// A field in which a list is searched, and what it holds.
    SearchField { id: u64, value: String }
    FileField { multiple: bool, takes_folder: bool }
    FillPlan { method: FillMethod, secret: bool }
    /// What a field holds in place of the text that it was given. A secret one does not say.
    Kept { value: Option<String> }
    #[derive(Default)]
    Readiness {
        /// Enter would still go to the field.
        ready: bool,
        /// Enter would send something else than what it was given.
        altered: bool,
        kept: Option<Kept>,
    }
    FoundLogin { origin: String, asks: Asks, has_code: bool, username: String, focused: bool }
}
