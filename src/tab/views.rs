//! The latest views of a tab, for when the page cannot be asked, or need not be.

use super::page::PageState;
use std::collections::VecDeque;

const MOST_KEPT: usize = 8;

/// Newest first.
#[derive(Default)]
pub struct Views(VecDeque<PageState>);

impl Views {
    pub fn keep(&mut self, page: &PageState) {
        // A batch looks after each step, and must not push out the search that gave it its refs.
        let same_kind = self.0.iter().enumerate().filter(|(_, each)| each.filtered == page.filtered);
        if let Some((oldest, _)) = same_kind.skip(MOST_KEPT - 1).last() {
            self.0.remove(oldest);
        }
        self.0.push_front(page.clone());
    }

    pub fn latest(&self) -> impl Iterator<Item = &PageState> {
        self.0.iter()
    }

    /// The last unfiltered one, if it is of `url`.
    pub fn of(&self, url: &str) -> Option<&PageState> {
        self.latest().find(|page| !page.filtered).filter(|page| page.url == url)
    }
}
