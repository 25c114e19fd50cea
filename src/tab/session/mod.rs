//! A tab's CDP sessions: setting them up, and acting on their events as they come.

mod certificates;
mod console;
mod devices;
mod emulation;
mod interception;
mod judging;
mod page_tools;
mod period;
mod prompts;
mod requests;
mod set_up;
mod sign_ins;
mod source_maps;

pub use console::{Console, ConsoleEntry, ConsoleLog, ConsoleOptions};
pub use emulation::EmulateOptions;
pub use page_tools::{PageTool, PageTools};
use period::Since;
pub use requests::{RequestEntry, Requests, RequestsOptions, ResponseDetails};
