//! Turns positions in the scripts that a page ran into positions in their sources.

use crate::op::Op;
use crate::tab::Tab;
use crate::tab::world::calls;
use sourcemap::{DecodedMap, locate_sourcemap_reference_slice};
use std::collections::HashMap;
use std::ops::Range;
use url::Url;

const MOST_SCRIPTS: usize = 20;
const LARGEST_MAP: usize = 30 << 20;

/// `url:line:column`, counted from 1, as a stack trace has it.
struct Position<'a> {
    span: Range<usize>,
    url: &'a str,
    line: u32,
    column: u32,
}

fn positions(text: &str) -> impl Iterator<Item = Position<'_>> {
    text.split([' ', '(', ')', '\n']).filter(|word| word.starts_with("http")).filter_map(move |word| {
        let mut parts = word.rsplitn(3, ':');
        let (column, line, url) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        Some(Position { span: start..start + word.len(), url, line, column })
    })
}

/// By the script's address: its map, and the address that the map's sources are relative to.
#[derive(Default)]
pub struct SourceMaps(HashMap<String, Option<(DecodedMap, Url)>>);

impl SourceMaps {
    fn source_of(&self, position: &Position) -> Option<String> {
        let (map, base) = self.0.get(position.url)?.as_ref()?;
        let line = position.line.checked_sub(1)?;
        let token = map.lookup_token(line, position.column.saturating_sub(1)).filter(|it| it.get_dst_line() == line)?;
        let source = base.join(token.get_source()?).ok()?;
        Some(format!("{source}:{}:{}", token.get_src_line() + 1, token.get_src_col() + 1))
    }

    pub fn apply(&self, text: &str) -> String {
        let (mut mapped, mut done) = (String::new(), 0);
        for (span, source) in positions(text).filter_map(|it| Some((it.span.clone(), self.source_of(&it)?))) {
            mapped.extend([&text[done..span.start], &source]);
            done = span.end;
        }
        mapped + &text[done..]
    }
}

impl Tab {
    /// The maps of the first scripts that `texts` name.
    pub(super) async fn source_maps(&self, op: &Op, texts: Vec<&str>) -> SourceMaps {
        let mut maps = SourceMaps::default();
        let urls: Vec<_> = texts.into_iter().flat_map(positions).map(|it| it.url).collect();
        for url in urls {
            if maps.0.len() < MOST_SCRIPTS && !maps.0.contains_key(url) {
                maps.0.insert(url.to_owned(), self.source_map(op, url).await);
            }
        }
        maps
    }

    async fn source_map(&self, op: &Op, script: &str) -> Option<(DecodedMap, Url)> {
        let reference = locate_sourcemap_reference_slice(self.text_at(op, script).await?.as_bytes()).ok()??;
        let script = Url::parse(script).ok()?;
        let address = script.join(reference.get_url()).ok()?;
        if address.scheme() == "data" {
            // Bundlers disagree on how the type before the comma is spelt.
            let (_, encoded) = address.path().split_once(',')?;
            return Some((
                sourcemap::decode_data_url(&format!("data:application/json;base64,{encoded}")).ok()?,
                script,
            ));
        }
        // The page fetches it, so that the policy applies.
        let (world, url) = (self.main_world(op).await.ok()?, address.to_string());
        let fetch = calls::FetchText { url, max: LARGEST_MAP };
        let text =
            if address.origin() == script.origin() { self.ask(op, &world, fetch).await.ok()?? } else { return None };
        Some((sourcemap::decode_slice(text.as_bytes()).ok()?, address))
    }
}
