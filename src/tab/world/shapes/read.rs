//! The shapes of listing, finding and reading.

use serde::{Deserialize, Serialize};

shapes! {
    Progress { parsed: bool, elements: u32 }
    Title { title: String, secrets: Vec<String> }

    ViewRequest {
        limit: usize,
        max: usize,
        offset: Option<usize>,
        find: Option<String>,
        within: Option<u64>,
        news: Option<News>,
        /// For an onlooker: leaves what the page remembers of the agent's last look as it is.
        peek: bool,
    }
    /// Asks for messages. `arrived` is whether the action led to this document.
    News { arrived: bool, max: usize }
    View {
        title: String,
        entries: Vec<Entry>,
        above: usize,
        below: usize,
        messages: Vec<String>,
        secrets: Vec<String>,
        retired: Vec<u64>,
        /// Large, fully parsed, and without custom elements.
        ordinary: bool,
        /// Other origins' style sheets that it needs and cannot read.
        sheets: Vec<String>,
    }
    /// An element, or the place of a frame.
    Entry { rank: f64, above: bool, frame: Option<String>, id: Option<u64>, element: Option<Description> }
    Description {
        role: String,
        name: String,
        value: Option<String>,
        states: Option<Vec<String>>,
        context: Option<String>,
        size: Option<[u32; 2]>,
        options: Option<Vec<String>>,
    }

    Match { id: u64, role: String, name: String, context: Option<String>, shown: bool }
    Located { matches: Vec<Match>, count: usize, similar: Vec<Match>, invalid: bool }
    Reading { parts: Vec<Part>, secrets: Vec<String> }
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Wanted {
    Selector { selector: String },
    Named { name: String, role: Option<String> },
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
