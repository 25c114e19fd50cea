//! The shapes of pictures, outlines and frame rates.

use super::{Match, Point};
use serde_json::Value;

shapes! {
    Metrics { scroll_x: f64, scroll_y: f64, width: f64, height: f64, page_width: f64, page_height: f64, device_pixel_ratio: f64 }
    /// An element with its opposite corners.
    Placed { found: Match, from: Point, to: Point }
    Listed { id: u64, r#ref: String }
    /// The part of a listed element that is in view.
    Outline { r#ref: String, from: Point, to: Point }
    Timing { intervals: Vec<f64>, stalled: bool }
    Display { visibility: String, focused: bool, device_pixel_ratio: f64, viewport: (u32, u32), gpu: GpuInfo }
}

/// What draws a page's WebGL and WebGPU, or why nothing does.
#[derive(Clone, serde::Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GpuInfo {
    /// The unmasked vendor and renderer.
    #[cfg_attr(test, ts(type = "{ found: true; vendor: string; renderer: string } | { found: false; why: string }"))]
    webgl: Value,
    /// The default adapter. `fallback` means that it is software.
    #[cfg_attr(
        test,
        ts(type = "{ found: true; vendor: string; architecture: string; device: string; description: string; \
                   fallback: boolean } | { found: false; why: string }")
    )]
    webgpu: Value,
}
