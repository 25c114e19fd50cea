//! The part of a tab's past that a log is cut to.

use serde::Deserialize;

/// Where a log begins: at the current page, at the last action, or when the tab opened.
#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Since {
    #[default]
    Page,
    Action,
    Tab,
}
