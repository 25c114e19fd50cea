//! The shapes of aiming, filling and scrolling.

words! {
    /// The main thing that a step of a sign-in form asks for.
    Asks { Username, Password, Code }
    RefusalKind { Stale, Hidden, Covered, Disabled, Readonly, Unsuitable, Invalid }
    Purpose { Click, Hover, Grab, Drop }
    FillMethod {
        /// No keys can do it: a list, a date, a range.
        Direct,
        Field,
        Number,
        /// Only the editor knows its whole text, so it is selected with real keys.
        Editor,
        /// One box a character.
        Boxes,
        /// A slider that the page draws, moved by arrow keys.
        Steps,
        /// A part of a date, which reads one key at a time.
        Keys,
    }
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
    }
    Scrolled {
        moved: bool,
        /// Where to turn a real wheel, for what scrolls by script or inside a frame.
        wheel: Option<Point>,
    }
    FillPlan { method: FillMethod, secret: bool }
    /// What a field holds in place of the text that it was given. A secret one does not say.
    Kept { value: Option<String> }
    /// Whether Enter would still go to the field.
    Readiness { ready: bool, kept: Option<Kept> }
    FoundLogin { origin: String, asks: Asks, has_code: bool, username: String, focused: bool }
}
