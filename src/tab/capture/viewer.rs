//! A PDF that a frame shows: its text and the file itself, from the browser's viewer.

use super::screenshot::decode;
use crate::cdp::Session;
use crate::cdp::commands::Evaluate;
use crate::error::{Code, Error};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::BETWEEN_DOCUMENTS;
use crate::tab::page::{PagePart, PageState};
use crate::tab::world::{Attempt, Fault, World};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::time::Duration;

const SCRIPT: &str = include_str!("../../injected/generated/pdf-viewer.js");
/// The viewer keeps each page that it has read, at about 300 kB.
const MOST_PAGES: u32 = 2000;
const LONGEST_SEARCHED: usize = 20_000_000;
const MOST_FOUND: usize = 30;
const LONGEST_LINE: usize = 2000;
const STARTS_WITHIN: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Opened {
    Locked,
    Damaged,
    #[serde(untagged)]
    Readable {
        pages: u32,
    },
}

fn unsupported() -> Error {
    Error::new(Code::Unsupported, "This browser's PDF viewer cannot be read.", "Take a screenshot instead.")
}

/// A phrase may run on into the next line, which is then given too.
fn lines_with(text: &str, phrases: &[String]) -> impl Iterator<Item = String> {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let phrases: Vec<_> = phrases.iter().map(|phrase| plain(phrase)).collect();
    let holds = move |text: &str| {
        let text = plain(text);
        phrases.iter().any(|phrase| text.contains(phrase))
    };
    let mut end = 0;
    let lines = text.split('\n').zip(text.split('\n').skip(1).chain([""]));
    let found = lines.filter_map(move |(line, next)| {
        let (offset, both) = (end, format!("{line} {next}"));
        end += line.chars().count() + 1;
        let shown = if holds(line) { line } else { (holds(&both) && !holds(next)).then_some(both.as_str())? };
        Some((offset, shown.chars().take(LONGEST_LINE).collect::<String>()))
    });
    found.filter(|(offset, _)| *offset > 0).map(|(offset, line)| format!("At offset {offset}: {line}"))
}

impl Tab {
    pub(super) fn shows_pdf(&self, frame: &str) -> bool {
        self.state.borrow().frames.get(frame).is_some_and(|frame| frame.is_pdf)
    }

    /// The main frame's world, if it shows a PDF.
    pub(super) fn pdf_in_tab(&self) -> Option<World> {
        self.worlds().into_iter().next().filter(|world| self.is_main(world) && self.shows_pdf(&world.frame))
    }

    /// Up to `max` characters under a line of ours, or why there are none. `None` if `world` shows no PDF.
    pub(in crate::tab) async fn pdf_text(&self, op: &Op, world: &World, max: usize) -> Attempt<Option<String>> {
        if !self.shows_pdf(&world.frame) {
            return Ok(None);
        }
        let pages = match self.ask_viewer(op, world, "open()").await? {
            Opened::Locked => return Ok(Some("[This PDF is locked by a password, and can only be saved.]".into())),
            Opened::Damaged => return Ok(Some("[This PDF is damaged, and cannot be opened.]".into())),
            Opened::Readable { pages } if pages > MOST_PAGES => {
                return Ok(Some(format!("[This PDF has {pages} pages, and at most {MOST_PAGES} are read. Save it.]")));
            }
            Opened::Readable { pages: 1 } => "1 page".into(),
            Opened::Readable { pages } => format!("{pages} pages"),
        };
        let text: String = self.ask_viewer(op, world, &format!("text({max})")).await?;
        Ok(Some(if text.is_empty() {
            format!("[A PDF of {pages} with no text: it may be a scan. Take a screenshot.]")
        } else {
            format!("[A PDF of {pages}]\n{text}")
        }))
    }

    /// The lines of the tab's PDF that hold one of `phrases`, each with its offset in the text.
    pub(in crate::tab) async fn find_in_pdf(&self, op: &Op, phrases: &[String]) -> Attempt<Option<PageState>> {
        let world = if phrases.is_empty() { None } else { self.pdf_in_tab() };
        let Some(world) = world else { return Ok(None) };
        let text = self.pdf_text(op, &world, LONGEST_SEARCHED).await?.unwrap_or_default();
        let text = self.around.redactor.redact(&text);
        let mut found = lines_with(&text, phrases);
        // Our own first line also says why a PDF has no text.
        let lines = text.lines().take(1).map(str::to_owned).chain(found.by_ref().take(MOST_FOUND));
        let lines = Some(lines.map(|line| vec![PagePart::Text(line)]).collect());
        let (url, more_text) = (self.around.redactor.clip(&self.url(), LONGEST_LINE), found.next().is_some());
        Ok(Some(PageState { url, lines, more_text, filtered: true, ..PageState::default() }))
    }

    /// `None` if it has more than `max` bytes.
    pub(super) async fn original_pdf(&self, op: &Op, world: &World, max: usize) -> Attempt<Option<Vec<u8>>> {
        self.ask_viewer::<Opened>(op, world, "open()").await?;
        let encoded: Option<String> = self.ask_viewer(op, world, &format!("original({max})")).await?;
        Ok(encoded.as_deref().map(decode).transpose()?)
    }

    /// The viewer is blank until then.
    pub(super) async fn until_pdf_is_open(&self, op: &Op) {
        if let Some(world) = self.pdf_in_tab() {
            let _ = self.ask_viewer::<Opened>(op, &world, "open()").await;
        }
    }

    async fn ask_viewer<T: DeserializeOwned>(&self, op: &Op, world: &World, call: &str) -> Attempt<T> {
        op.waiting_for("the PDF to be read");
        let expression = format!("(() => {{ {SCRIPT} return bundled.{call}.then(JSON.stringify) }})()");
        let command = Evaluate { expression, await_promise: true, ..Evaluate::default() };
        let asked = async {
            let viewer = self.viewer_of(world).await?;
            loop {
                match viewer.send(command.clone()).await {
                    // The viewer's frame starts with an empty document, which is replaced under the question.
                    Err(error) if error.code == Code::Protocol => tokio::time::sleep(BETWEEN_DOCUMENTS).await,
                    answer => {
                        let json = answer?.result.value;
                        return serde_json::from_str(json.as_str().unwrap_or_default())
                            .map_err(|_| unsupported().into());
                    }
                }
            }
        };
        self.within(world, asked).await
    }

    async fn viewer_of(&self, world: &World) -> Attempt<Session> {
        let started = self.until(|state| state.frames.get(&world.frame)?.viewer.clone());
        let id = tokio::time::timeout(STARTS_WITHIN, started).await.map_err(|_| Fault::from(unsupported()))?;
        Ok(self.session.sibling(&id))
    }
}
