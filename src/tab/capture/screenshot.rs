//! Screenshots.

use crate::cdp::commands::{CaptureScreenshot, Clip};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::read::Target;
use crate::tab::world::shapes::{Metrics, Placed, Point};
use crate::tab::world::{Attempt, Fault, Handle, World, calls};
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
    /// Draw each listed element's ref on it.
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
    /// Where it was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub path: Option<String>,
}

/// The page with its secrets masked and its refs drawn, until this is dropped.
pub struct Staged<'a> {
    worlds: Vec<World>,
    _alone: tokio::sync::MutexGuard<'a, ()>,
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        self.worlds.iter().for_each(|world| world.notify(calls::Unstage {}));
    }
}

pub fn decode(data: &str) -> Result<Vec<u8>> {
    let garbled = |_| Error::new(Code::Protocol, "The browser sent a file that could not be decoded.", "Try again.");
    base64::engine::general_purpose::STANDARD.decode(data).map_err(garbled)
}

impl Tab {
    pub(in crate::tab) async fn stage(
        &self,
        op: &Op,
        labelled: &[Handle],
        whole_page: bool,
    ) -> Attempt<(Staged<'_>, Metrics)> {
        let staged = Staged { _alone: self.staging.lock().await, worlds: self.worlds() };
        for world in &staged.worlds {
            let own = labelled.iter().filter(|handle| handle.world.frame == world.frame);
            let own: Vec<_> = own.map(|handle| handle.listed()).collect();
            if !own.is_empty() {
                world.notify(calls::DrawRefs { listed: own, whole_page });
            }
        }
        let mut metrics = self.read_frames(op, calls::MaskSecrets {}).await?;
        if !self.around.redactor.is_empty() && staged.worlds.iter().any(|world| self.is_stuck(world)) {
            let message = "A frame is not answering, so a secret in it could not be masked.";
            return Err(Error::new(Code::PageUnresponsive, message, "Wait and try again, or reload.").into());
        }
        let (_, metrics) = metrics.drain(..).next().ok_or(Fault::Gone)?;
        Ok((staged, metrics))
    }

    pub async fn screenshot(&self, op: &Op, options: &ScreenshotOptions) -> Result<Screenshot> {
        let handle = match &options.target {
            Some(target) => Some(self.find(op, target).await?),
            None => None,
        };
        let subject = handle.as_ref().map_or("The page", |handle| &handle.reference);
        self.capture(op, handle.as_ref(), options).await.map_err(|fault| self.explain(fault, subject))
    }

    async fn capture(&self, op: &Op, handle: Option<&Handle>, options: &ScreenshotOptions) -> Attempt<Screenshot> {
        let element = match handle {
            Some(handle) => Some(self.place_element(op, handle).await?),
            None => None,
        };
        let whole_page = options.full_page == Some(true) && element.is_none();
        let mut labelled = Vec::new();
        if options.annotate == Some(true) {
            for listed in self.snapshot(op, Default::default()).await?.elements {
                if let Some(Target::Ref(number)) = Target::parse_ref(&listed.r#ref) {
                    labelled.extend(self.handle_for(number));
                }
            }
        }
        let (_staged, page) = self.stage(op, &labelled, whole_page).await?;

        let area = |x: f64, y: f64, width: f64, height: f64| Clip { x, y, width, height, scale: 1.0 };
        let (what, clip) = match element {
            Some((what, from, to)) => {
                let (width, height) = ((to.x - from.x).round().max(1.0), (to.y - from.y).round().max(1.0));
                (what, Some(area(from.x + page.scroll_x, from.y + page.scroll_y, width, height)))
            }
            None if whole_page => ("the whole page".into(), Some(area(0.0, 0.0, page.page_width, page.page_height))),
            None => ("the visible page".into(), None),
        };
        let (css_width, css_height) = clip.as_ref().map_or((page.width, page.height), |clip| (clip.width, clip.height));
        if css_width.max(css_height) * page.device_pixel_ratio > LONGEST_SIDE {
            let message = format!(
                "A picture of {what} would be {css_width} by {css_height}, and the limit is {LONGEST_SIDE} pixels a side."
            );
            return Err(Error::new(
                Code::LimitExceeded,
                message,
                "Scroll and take pictures of the visible page, or use pdf.",
            )
            .into());
        }
        let capture_beyond_viewport = clip.as_ref().is_some_and(|clip| {
            let (x, y) = (clip.x - page.scroll_x, clip.y - page.scroll_y);
            x < -1.0 || y < -1.0 || x + clip.width > page.width + 1.0 || y + clip.height > page.height + 1.0
        });
        op.waiting_for("the page to be drawn");
        let drawn = self.session.send(CaptureScreenshot { clip, capture_beyond_viewport, optimize_for_speed: true });
        let png = decode(&self.unless_blocked(async { Ok(drawn.await?) }).await?.data)?;
        // A PNG's header holds its width and height at these offsets.
        let side =
            |at: usize| png.get(at..).and_then(|rest| rest.first_chunk()).map_or(0, |bytes| u32::from_be_bytes(*bytes));
        let (css_width, css_height, device_pixel_ratio) =
            (css_width as u32, css_height as u32, page.device_pixel_ratio);
        Ok(Screenshot {
            width: side(16),
            height: side(20),
            png,
            what,
            css_width,
            css_height,
            device_pixel_ratio,
            path: None,
        })
    }

    /// Brings the element into view, and gives its description and its corners in the tab's viewport.
    async fn place_element(&self, op: &Op, handle: &Handle) -> Attempt<(String, Point, Point)> {
        let place = calls::PlaceForPicture { id: handle.id, max: self.name_length() };
        let Placed { found, from, to } = self.ask(op, &handle.world, place).await?;
        let what = self.mention(&handle.world.document.id, &found);
        Ok((what, self.in_tab(op, &handle.world, from).await?, self.in_tab(op, &handle.world, to).await?))
    }
}
