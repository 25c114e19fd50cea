//! Bounds that several parts of a tab share. docs/limits.md states them for users.

use std::time::Duration;

pub const MOST_FRAMES: usize = 500;
pub const LONGEST_NAME: usize = 120;
pub const LONGEST_EXCEPTION: usize = 2_000;
/// A frame in a busy process must not hold up the page around it.
pub const FRAME_PATIENCE: Duration = Duration::from_millis(1500);
/// A navigation that the page asked for and the browser has not begun by then was cancelled.
pub const NAVIGATION_START: Duration = Duration::from_millis(1000);
/// The pause before asking again, while one document gives way to the next.
pub const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(5);
