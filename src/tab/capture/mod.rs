//! Pictures and prints of a page, and the PDFs that it shows.

mod framing;
mod pdf;
mod screencast;
mod screenshot;
mod stage;
mod viewer;

pub use pdf::PdfOptions;
pub use screencast::{Screencast, Viewer};
pub use screenshot::{Screenshot, ScreenshotOptions};
