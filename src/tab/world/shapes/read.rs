//! The shapes of listing, finding and reading.

use serde::{Deserialize, Serialize};

shapes! {
    Progress { parsed: bool, elements: u32 }
    Title { title: String, secrets: Vec<String> }

    ViewRequest {
        extent: Extent,
        max: usize,
        find: Vec<String>,
        within: Option<u64>,
        /// Asks for messages, and says whether the action led to this document.
        arrived: Option<bool>,
        /// For an onlooker: leaves what the page remembers of the agent's last look as it is.
        peek: bool,
    }
    /// How much to send. `offset` and `limit` count controls, and the lengths characters.
    Extent { offset: Option<usize>, limit: Option<usize>, near_length: usize, whole_length: usize, most_length: usize }
    View {
        title: String,
        entries: Vec<Entry>,
        /// The names of the controls that every row reveals on hover.
        on_hover: Vec<String>,
        modal: bool,
        /// What was not sent: counts of controls, whether there is text among it, and the next headings.
        above: usize,
        below: usize,
        more_text: bool,
        headings: Vec<String>,
        messages: Vec<String>,
        secrets: Vec<String>,
        retired: Vec<u64>,
        /// Large, fully parsed, and without custom elements.
        ordinary: bool,
        /// Other origins' style sheets that it needs and cannot read.
        sheets: Vec<String>,
    }
    /// One line. `rank` is 0 on the screen, less on top of it, and otherwise the distance to it.
    Entry { rank: f64, above: bool, parts: Vec<EntryPart> }
    /// `uncut` is the text with its surroundings, where the page has cut it.
    EntryText { text: String, uncut: Option<String> }
    EntryControl {
        id: u64,
        element: Description,
        /// The rest of its line says its name.
        bare: bool,
        /// It is one of those in `on_hover`.
        folded: bool,
    }
    Description {
        role: String,
        name: String,
        /// Its name is all the text on it, as a row's is.
        captioned: bool,
        uncut: Option<String>,
        value: Option<String>,
        states: Option<Vec<String>>,
        context: Option<String>,
        size: Option<[u32; 2]>,
        options: Option<Vec<String>>,
        placeholder: Option<String>,
        href: Option<String>,
    }

    /// A selector, or else a name.
    Wanted {
        selector: Option<String>,
        name: Option<String>,
        role: Option<String>,
        r#in: Option<String>,
        nth: Option<i32>,
        /// A field is meant, rather than a heading or a link of the same name.
        to_fill: bool,
    }
    Match { id: u64, role: String, name: String, context: Option<String>, shown: bool }
    Located {
        matches: Vec<Match>,
        count: usize,
        /// Whether the name is all of theirs.
        whole: bool,
        similar: Vec<Match>,
        invalid: bool,
        /// Where nothing matches: the open modal, and whether something behind it would.
        modal: Option<Match>,
        behind: bool,
    }
    TableReading { table: Option<FoundTable>, secrets: Vec<String> }
    FoundTable { columns: Vec<String>, rows: Vec<FoundRow>, undrawn: usize, size: f64 }
    FoundRow { cells: Vec<String>, links: Vec<String>, id: Option<u64> }
    Reading { parts: Vec<Part>, secrets: Vec<String> }
}

#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum EntryPart {
    Text(EntryText),
    Control(Box<EntryControl>),
    /// The frame whose lines belong here.
    Frame(String),
}

/// Text, the number of a link, or a frame whose text belongs here.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Part {
    Text(String),
    Link(u64),
    Frame { frame: String },
}
