//! Pictures and prints of a page.

mod pdf;
mod screencast;
mod screenshot;

pub use pdf::PdfOptions;
pub use screencast::{Screencast, Viewer};
pub use screenshot::{Screenshot, ScreenshotOptions};
