//! Pictures and prints of a page.

mod framing;
mod pdf;
mod screencast;
mod screenshot;
mod stage;

pub use pdf::PdfOptions;
pub use screencast::{Screencast, Viewer};
pub use screenshot::{Screenshot, ScreenshotOptions};
