//! The tools that a page offers to agents through WebMCP, and their answers as they arrive.

use crate::cdp::events::{Event, OfferedTool, ToolResponded};
use crate::tab::Tab;
use crate::tab::notice::Notice;
use serde::Serialize;
use serde_json::Value;
use std::collections::{HashSet, VecDeque};

const MOST_TOOLS: usize = 100;
const LONGEST_DESCRIPTION: usize = 2000;

/// A tool that the page offers. All of its text is the page's.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PageTool {
    /// For `callPageTool`.
    name: String,
    /// Up to 2,000 characters.
    description: String,
    /// The JSON Schema of its input.
    #[cfg_attr(test, ts(type = "unknown"))]
    input_schema: Value,
}

#[derive(Default)]
pub struct PageTools {
    offered: Vec<OfferedTool>,
    /// Apps register their tools again on each redraw, which is no news.
    announced: HashSet<String>,
    answers: VecDeque<ToolResponded>,
}

impl PageTools {
    pub fn take_answer(&mut self, invocation: &str) -> Option<ToolResponded> {
        self.answers.remove(self.answers.iter().position(|it| it.invocation_id == invocation)?)
    }
}

impl Tab {
    /// Only the main frame's count: an advertisement could pass its own off as the page's.
    pub(super) fn note_page_tools(&self, event: &Event) {
        let is_main = |tool: &&OfferedTool| self.state.borrow().frames.main_id() == Some(&tool.frame_id);
        match event {
            Event::ToolsAdded(added) => {
                for tool in added.tools.iter().filter(is_main) {
                    let mut tools = self.page_tools.lock();
                    tools.offered.retain(|known| known.name != tool.name);
                    if tools.offered.len() < MOST_TOOLS {
                        tools.offered.push(tool.clone());
                    }
                    if tools.announced.len() < MOST_TOOLS && tools.announced.insert(tool.name.clone()) {
                        self.around.notices.announce(Notice::PageToolsOffered);
                    }
                }
            }
            Event::ToolsRemoved(removed) => {
                for tool in removed.tools.iter().filter(is_main) {
                    self.page_tools.lock().offered.retain(|known| known.name != tool.name);
                }
            }
            Event::ToolResponded(answer) => {
                let answers = &mut self.page_tools.lock().answers;
                answers.push_front(answer.clone());
                answers.truncate(MOST_TOOLS);
            }
            Event::FrameNavigated(navigated) if navigated.frame.parent_id.is_none() => {
                let mut tools = self.page_tools.lock();
                (tools.offered, tools.announced) = Default::default();
                self.around.notices.retract(&Notice::PageToolsOffered);
            }
            _ => {}
        }
    }

    pub fn page_tools(&self) -> Vec<PageTool> {
        let shown = |tool: &OfferedTool| PageTool {
            name: tool.name.clone(),
            description: self.around.redactor.clip(&tool.description, LONGEST_DESCRIPTION),
            input_schema: tool.input_schema.clone(),
        };
        self.page_tools.lock().offered.iter().map(shown).collect()
    }

    pub(in crate::tab) fn offers_tool(&self, name: &str) -> bool {
        self.page_tools.lock().offered.iter().any(|tool| tool.name == name)
    }
}
