//! Screenshots.

use super::framing::Area;
use crate::cdp::commands::{CaptureScreenshot, Clip, GetLayoutMetrics};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::PageElement;
use crate::tab::read::Target;
use crate::tab::world::shapes::{Metrics, Placed, Point};
use crate::tab::world::{Attempt, Handle, calls};
use base64::Engine;
use serde::{Deserialize, Serialize};

/// The largest surface that Chromium can draw, in device pixels.
const LONGEST_SIDE: f64 = 16_384.0;

/// What to take a picture of. By default, the visible page.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ScreenshotOptions {
    /// One element.
    pub target: Option<Target>,
    /// The whole page, not only what is in view.
    pub full_page: Option<bool>,
    /// One stretch of the whole page or of the element, from 1, short enough to stay legible.
    pub part: Option<u32>,
    /// Do not shrink the picture to 1,456 pixels a side and 1.15 megapixels, which is what suits a model.
    pub full_size: Option<bool>,
    /// Draw its ref on each listed element that is not covered.
    pub annotate: Option<bool>,
    /// Also write the picture under `artifacts/` in the output folder.
    pub save: Option<bool>,
}

/// A picture of the page.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Screenshot {
    /// The picture.
    #[cfg_attr(not(test), serde(skip))]
    #[cfg_attr(test, ts(type = "Buffer"))]
    pub png: Vec<u8>,
    /// In pixels of the picture.
    width: u32,
    /// In pixels of the picture.
    height: u32,
    /// "the visible page", "the whole page", or the element.
    what: String,
    /// In CSS pixels, as `clickAt` counts.
    css_width: u32,
    /// In CSS pixels, as `clickAt` counts.
    css_height: u32,
    /// Pixels of the picture to one CSS pixel.
    device_pixel_ratio: f64,
    /// How many parts there are, if `part` was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    parts: Option<u32>,
    /// Where it was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub path: Option<String>,
}

pub fn decode(data: &str) -> Result<Vec<u8>> {
    let garbled = |_| Error::new(Code::Protocol, "The browser sent a file that could not be decoded.", "Try again.");
    base64::engine::general_purpose::STANDARD.decode(data).map_err(garbled)
}

impl Tab {
    pub async fn screenshot(&self, op: &Op, options: &ScreenshotOptions) -> Result<Screenshot> {
        let handle = match &options.target {
            Some(target) => Some(self.find(op, target).await?),
            None => None,
        };
        let subject = handle.as_ref().map_or("The page", |handle| &handle.reference);
        self.capture(op, handle.as_ref(), options).await.map_err(|fault| self.explain(fault, subject))
    }

    async fn capture(&self, op: &Op, handle: Option<&Handle>, options: &ScreenshotOptions) -> Attempt<Screenshot> {
        let labelled = if options.annotate == Some(true) { self.listed_handles(op).await? } else { Vec::new() };
        self.until_pdf_is_open(op).await;
        let stage = self.stage().await;
        let whole_page = handle.is_none() && (options.full_page == Some(true) || options.part.is_some());
        let element = match handle {
            Some(handle) => Some(self.place_element(op, handle).await?),
            None => None,
        };
        if whole_page {
            self.show_whole_page(op, options.part).await?;
        }
        stage.draw_refs(&labelled, whole_page || element.is_some());
        let page = stage.mask_secrets(op).await?;

        let screen = Area { x: page.scroll_x, y: page.scroll_y, width: page.width, height: page.height };
        let (what, area) = match element {
            Some((what, from, to)) => {
                let (width, height) = ((to.x - from.x).round().max(1.0), (to.y - from.y).round().max(1.0));
                (what, Area { x: from.x + screen.x, y: from.y + screen.y, width, height })
            }
            None if whole_page => ("the whole page".into(), page_area(&page)),
            None => ("the visible page".into(), screen),
        };
        let (area, parts) = options.part.map_or(Ok((area, 1)), |number| area.part(number))?;
        let scale = if options.full_size == Some(true) { 1.0 } else { area.scale_to_fit(page.device_pixel_ratio) };
        let device_pixel_ratio = page.device_pixel_ratio * scale;
        let (css_width, css_height) = (area.width as u32, area.height as u32);
        if area.width.max(area.height) * device_pixel_ratio > LONGEST_SIDE {
            let message = format!(
                "A picture of {what} would be {css_width} by {css_height}, and the limit is {LONGEST_SIDE} pixels a side."
            );
            return Err(Error::new(Code::LimitExceeded, message, "Take it in parts, or use pdf.").into());
        }
        op.waiting_for("the page to be drawn");
        let png = self.unless_blocked(self.draw(area, screen, scale)).await?;
        // A PNG's header holds its width and height at these offsets.
        let [width, height] = [16, 20]
            .map(|at| png.get(at..).and_then(|rest| rest.first_chunk()).map_or(0, |bytes| u32::from_be_bytes(*bytes)));
        let parts = options.part.and(Some(parts));
        Ok(Screenshot { png, width, height, what, css_width, css_height, device_pixel_ratio, parts, path: None })
    }

    async fn draw(&self, area: Area, screen: Area, scale: f64) -> Attempt<Vec<u8>> {
        let mut command = CaptureScreenshot { optimize_for_speed: true, ..Default::default() };
        if area != screen || scale != 1.0 {
            // A clip counts in the window's pixels, which the browser's zoom does not change.
            let zoom = self.session.send(GetLayoutMetrics {}).await?.css_visual_viewport.zoom.unwrap_or(1.0);
            let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|length| length * zoom);
            command.clip = Some(Clip { x, y, width, height, scale });
            let (x, y) = (area.x - screen.x, area.y - screen.y);
            command.capture_beyond_viewport =
                x.min(y) < -1.0 || x + area.width > screen.width + 1.0 || y + area.height > screen.height + 1.0;
        }
        Ok(decode(&self.session.send(command).await?.data)?)
    }

    async fn listed_handles(&self, op: &Op) -> Result<Vec<Handle>> {
        let handle = |listed: &PageElement| match Target::parse_ref(&listed.r#ref)? {
            Target::Ref(number) => self.handle_for(number).into_iter().next(),
            _ => None,
        };
        Ok(self.snapshot(op, Default::default()).await?.elements.iter().filter_map(handle).collect())
    }

    /// Unfolds an app's main pane, and has what loads on sight loaded.
    async fn show_whole_page(&self, op: &Op, part: Option<u32>) -> Attempt<()> {
        let main = self.main_world(op).await?;
        let whole = page_area(&self.ask(op, &main, calls::UnfoldPage {}).await?);
        let (area, _) = part.map_or(Ok((whole, 1)), |number| whole.part(number))?;
        self.read(op, &main, calls::Visit { top: area.y, bottom: area.y + area.height }).await
    }

    /// Brings the element into view, and gives its description and its corners in the tab's viewport.
    async fn place_element(&self, op: &Op, handle: &Handle) -> Attempt<(String, Point, Point)> {
        let place = calls::PlaceForPicture { id: handle.id, max: self.name_length() };
        let Placed { found, from, to } = self.read(op, &handle.world, place).await?;
        let what = self.mention(&handle.world.document.id, &found);
        Ok((what, self.in_tab(op, &handle.world, from).await?, self.in_tab(op, &handle.world, to).await?))
    }
}

fn page_area(page: &Metrics) -> Area {
    Area { x: 0.0, y: 0.0, width: page.page_width, height: page.page_height }
}
