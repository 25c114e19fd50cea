//! The calls that only look at a page.

mod budget;
mod dialog_buttons;
mod evaluate;
mod frame_rate;
mod lasting;
mod onlooker;
mod rows;
mod search;
mod snapshot;
mod target;
mod text;
mod wait_for;

pub use evaluate::EvaluateOptions;
pub use frame_rate::{FrameStats, FramesOptions, RawFrames};
pub use rows::Table;
pub use search::Sought;
pub use snapshot::SnapshotOptions;
pub use target::Target;
pub use text::TextOptions;
pub use wait_for::WaitForOptions;
