//! Bounds that several parts of a tab share. docs/limits.md states them for users.

use std::time::Duration;

pub const MOST_FRAMES: usize = 500;
pub const LONGEST_NAME: usize = 120;
pub const LONGEST_EXCEPTION: usize = 2_000;
/// A frame in a busy process must not hold up the page around it.
pub const FRAME_PATIENCE: Duration = Duration::from_millis(1500);
/// The pause before asking again, while one document gives way to the next.
pub const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(5);

// The spans that waiting is made of, here and in the page. docs/waiting.md has the rules.
/// Too short for a person to see.
pub const BRIEF: Duration = Duration::from_millis(120);
/// A pause after which a person takes the page to have stopped.
pub const QUIET: Duration = Duration::from_millis(300);
/// A clock's period, and the wait for doubtful work once the page has answered.
pub const SECOND: Duration = Duration::from_secs(1);
/// The wait for doubtful work while there is nothing else to show.
pub const LONG: Duration = Duration::from_millis(2500);
