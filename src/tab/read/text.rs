//! The page's text, across frames, a page of it at a time.

use super::target::Target;
use crate::error::Result;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::world::shapes::{Part, Reading};
use crate::tab::world::{Attempt, Fault, World, calls};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use serde::Deserialize;

const PAGE_LENGTH: usize = 20_000;

/// Which text to read.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct TextOptions {
    /// Only the text of this element.
    pub within: Option<Target>,
    /// As Markdown, with tables, and with refs as the targets of links.
    pub markdown: Option<bool>,
    /// How many characters to skip.
    pub offset: Option<usize>,
}

impl Tab {
    pub async fn text(&self, op: &Op, options: TextOptions) -> Result<String> {
        let (markdown, offset) = (options.markdown.unwrap_or(false), options.offset.unwrap_or(0));
        let root = match &options.within {
            Some(target) => Some(self.find(op, target).await?),
            None => None,
        };
        let wanted = offset.saturating_add(PAGE_LENGTH);
        // The page counts UTF-16 units and stops there; redaction then shortens what it sent.
        let mut asked = wanted.saturating_add(1000);
        loop {
            let max = asked.saturating_add(self.around.redactor.slack());
            let read = match &root {
                Some(root) => self.text_of(op, &root.world, Some(root.id), markdown, max).await,
                None => async { self.text_of(op, &self.main_world(op).await?, None, markdown, max).await }.await,
            };
            let raw = match read {
                Err(Fault::Gone) if root.is_none() => continue,
                other => other
                    .map_err(|fault| self.explain(fault, root.as_ref().map_or("The page", |root| &root.reference)))?,
            };
            let text = self.around.redactor.redact(raw.trim());
            let is_whole = raw.encode_utf16().count() < max.saturating_sub(500);
            if is_whole || text.chars().count() > wanted.saturating_add(self.around.redactor.slack()) {
                return Ok(page_of(&text, offset));
            }
            asked = asked.saturating_mul(2);
        }
    }

    fn text_of<'a>(
        &'a self,
        op: &'a Op,
        world: &'a World,
        root: Option<u64>,
        markdown: bool,
        max: usize,
    ) -> BoxFuture<'a, Attempt<String>> {
        let resolve = move |part| async move {
            match part {
                Part::Text(text) => text,
                Part::Link(id) => self.ref_for(&world.document.id, id),
                Part::Frame { frame } => match self.world(&frame) {
                    Some(child) => format!(
                        "\n{}\n",
                        self.text_of(op, &child, None, markdown, max).await.unwrap_or_default().trim()
                    ),
                    None => String::new(),
                },
            }
        };
        async move {
            if let Some(text) = self.pdf_text(op, world, max).await? {
                return Ok(text);
            }
            let Reading { parts, secrets } =
                self.read_informed(op, world, calls::Read { id: root, markdown, max }).await?;
            self.track_secrets(&secrets);
            Ok(join_all(parts.into_iter().map(resolve)).await.concat())
        }
        .boxed()
    }
}

fn page_of(text: &str, offset: usize) -> String {
    let mut rest = text.chars().skip(offset);
    let mut page: String = rest.by_ref().take(PAGE_LENGTH).collect();
    if rest.next().is_some() {
        page += &format!("\n\n[There is more: read on with offset {}.]", offset + PAGE_LENGTH);
    } else if page.is_empty() && offset > 0 {
        page = format!("[The text ends at offset {}.]", text.chars().count());
    }
    page
}
