//! Which area a picture shows, and at what scale. Model APIs shrink or refuse large images.

use crate::error::{Error, Result};

const LONGEST_SIDE: f64 = 1456.0;
const MOST_PIXELS: f64 = 1_150_000.0;
/// So that a line of text which one part cuts is whole in the next.
const PARTS_OVERLAP: f64 = 32.0;

/// In CSS pixels, from the page's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    /// By how much a picture of it must shrink to suit a model.
    pub fn scale_to_fit(self, pixel_ratio: f64) -> f64 {
        let (width, height) = (self.width * pixel_ratio, self.height * pixel_ratio);
        let scale = (LONGEST_SIDE / width.max(height)).min((MOST_PIXELS / (width * height)).sqrt());
        // The browser rounds each side, perhaps up.
        if scale >= 1.0 { 1.0 } else { (scale * 0.998).max(1.0 / width.min(height)) }
    }

    /// The stretch with this number, from 1, that fits a picture legibly, and how many of those there are.
    pub fn part(self, number: u32) -> Result<(Self, u32)> {
        let drawn_width = self.width.min(LONGEST_SIDE);
        let tallest = ((MOST_PIXELS / drawn_width).min(LONGEST_SIDE) * self.width / drawn_width).floor();
        let step = tallest - PARTS_OVERLAP;
        let parts = ((self.height - PARTS_OVERLAP) / step).ceil().max(1.0) as u32;
        if !(1..=parts).contains(&number) {
            let hint = format!("Give a part from 1 to {parts}.");
            return Err(Error::invalid(format!("The picture has no part {number}."), hint));
        }
        let skipped = f64::from(number - 1) * step;
        Ok((Self { y: self.y + skipped, height: tallest.min(self.height - skipped), ..self }, parts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(width: f64, height: f64) -> Area {
        Area { x: 0.0, y: 0.0, width, height }
    }

    #[test]
    fn only_what_is_too_large_shrinks() {
        assert_eq!(area(1280.0, 813.0).scale_to_fit(1.0), 1.0);
        for (width, height, ratio) in [(1280.0, 813.0, 2.0), (1280.0, 12_000.0, 1.0), (1457.0, 20.0, 1.0)] {
            let scale = area(width, height).scale_to_fit(ratio) * ratio;
            let (width, height) = ((width * scale).ceil(), (height * scale).ceil());
            assert!(width.max(height) <= LONGEST_SIDE && width * height <= MOST_PIXELS);
            assert!(width.max(height) > 1300.0);
        }
    }

    #[test]
    fn parts_cover_the_area_at_full_size() {
        for (height, count) in [(10.0, 1), (898.0, 1), (899.0, 2), (12_000.0, 14)] {
            let (whole, mut reached) = (area(1280.0, height), 0.0);
            for number in 1..=count {
                let (part, parts) = whole.part(number).unwrap();
                assert!(part.y <= reached && parts == count && part.scale_to_fit(1.0) == 1.0);
                reached = part.y + part.height;
            }
            assert_eq!(reached, height);
            assert!(whole.part(0).is_err() && whole.part(count + 1).is_err());
        }
    }
}
