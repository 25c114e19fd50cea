//! Printing the page to PDF.

use super::screenshot::decode;
use crate::cdp::commands::PrintToPdf;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use serde::Deserialize;

const LARGEST_PDF: usize = 100 << 20;
const PAPERS: &[(&str, f64, f64)] = &[
    ("letter", 8.5, 11.0),
    ("legal", 8.5, 14.0),
    ("tabloid", 11.0, 17.0),
    ("a3", 11.69, 16.54),
    ("a4", 8.27, 11.69),
    ("a5", 5.83, 8.27),
];

/// How to print.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PdfOptions {
    /// Letter (the default), Legal, Tabloid, A3, A4 or A5.
    pub format: Option<String>,
    /// The paper's width, in place of the format's.
    pub width: Option<Length>,
    /// The paper's height, in place of the format's.
    pub height: Option<Length>,
    /// Turn the paper on its side.
    pub landscape: Option<bool>,
    /// 1 cm on each side by default.
    pub margin: Option<Margin>,
    /// From 0.1 to 2.
    pub scale: Option<f64>,
    /// Such as `1-3, 7`.
    pub page_ranges: Option<String>,
    /// Print background colours and images. On by default.
    pub print_background: Option<bool>,
    /// HTML for the top of each page. Elements of class `title`, `url`, `date`, `pageNumber` and `totalPages` are filled in.
    pub header_template: Option<String>,
    /// HTML for the bottom of each page, like `headerTemplate`.
    pub footer_template: Option<String>,
    /// Include the structure that screen readers use.
    pub tagged: Option<bool>,
    /// Include the headings as bookmarks.
    pub outline: Option<bool>,
}

/// The space around each printed page.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields, rename = "PdfMargin"))]
#[serde(deny_unknown_fields)]
pub struct Margin {
    top: Option<Length>,
    right: Option<Length>,
    bottom: Option<Length>,
    left: Option<Length>,
}

/// CSS pixels, or a length in `px`, `pt`, `in`, `cm` or `mm`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(rename = "PdfLength"))]
#[serde(untagged, expecting = "expected a number of pixels, or a length such as 2cm")]
pub enum Length {
    Pixels(f64),
    Text(String),
}

fn inches(length: Option<Length>) -> Result<Option<f64>> {
    let text = match length {
        None => return Ok(None),
        Some(Length::Pixels(pixels)) => pixels.to_string(),
        Some(Length::Text(text)) => text.trim().to_lowercase(),
    };
    let units = [("px", 96.0), ("pt", 72.0), ("in", 1.0), ("cm", 2.54), ("mm", 25.4), ("", 96.0)];
    let parsed =
        units.iter().find_map(|(unit, per_inch)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? / per_inch));
    let error =
        || Error::invalid(format!("{text:?} is not a length."), "Give a number of pixels, or a length such as 2cm.");
    parsed.filter(|inches| (0.0..=200.0).contains(inches)).map(Some).ok_or_else(error)
}

impl PdfOptions {
    fn into_command(self) -> Result<PrintToPdf> {
        let format = self.format.as_deref().unwrap_or("letter").trim();
        let &(_, width, height) =
            PAPERS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(format)).ok_or_else(|| {
                Error::invalid(
                    format!("{format:?} is not a paper format."),
                    "Use Letter, Legal, Tabloid, A3, A4 or A5, or width and height.",
                )
            })?;
        let (margin, outline) = (self.margin.unwrap_or_default(), self.outline == Some(true));
        // An empty template would get the browser's own.
        let template = |given: Option<String>| given.or(Some("<span></span>".into()));
        Ok(PrintToPdf {
            prefer_css_page_size: Some(self.format.is_none() && self.width.is_none() && self.height.is_none()),
            paper_width: inches(self.width)?.unwrap_or(width),
            paper_height: inches(self.height)?.unwrap_or(height),
            landscape: self.landscape,
            margin_top: inches(margin.top)?,
            margin_right: inches(margin.right)?,
            margin_bottom: inches(margin.bottom)?,
            margin_left: inches(margin.left)?,
            scale: self.scale,
            page_ranges: self.page_ranges,
            print_background: self.print_background != Some(false),
            display_header_footer: self.header_template.is_some() || self.footer_template.is_some(),
            header_template: template(self.header_template),
            footer_template: template(self.footer_template),
            // The outline is made from the tags.
            generate_tagged_pdf: outline || self.tagged == Some(true),
            generate_document_outline: outline,
        })
    }
}

impl Tab {
    pub async fn pdf(&self, op: &Op, options: PdfOptions) -> Result<Vec<u8>> {
        let command = options.into_command()?;
        let made = async {
            if let Some(world) = self.pdf_in_tab().filter(|_| command.page_ranges.is_none()) {
                return self.original_pdf(op, &world, LARGEST_PDF).await;
            }
            let stage = self.stage().await;
            stage.mask_secrets(op).await?;
            op.waiting_for("the page to be printed");
            let printed = self.unless_blocked(async { Ok(self.session.send(command).await?) }).await?;
            Ok(Some(decode(&printed.data)?).filter(|pdf| pdf.len() <= LARGEST_PDF))
        };
        made.await.map_err(|fault| self.explain(fault, "The page"))?.ok_or_else(|| {
            let message = format!("The PDF is larger than {} MiB.", LARGEST_PDF >> 20);
            Error::new(Code::LimitExceeded, message, "Print part of it with pageRanges.")
        })
    }
}
