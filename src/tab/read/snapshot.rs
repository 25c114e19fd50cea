//! Joins the views of a tab's frames into one page of lines and refs.

use super::budget::{self, LeftOut};
use super::target::Target;
use crate::error::{Code, Error, Result};
use crate::one_or_many::OneOrMany;
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::{BETWEEN_DOCUMENTS, LONGEST_NAME, MOST_FRAMES};
use crate::tab::page::{Omitted, PageElement, PagePart, PageState};
use crate::tab::world::shapes::{Description, Entry, EntryPart, EntryText, View, ViewRequest};
use crate::tab::world::{Attempt, Fault, World, calls};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use serde::Deserialize;

const HIGHEST_LIMIT: usize = 10_000;
const LONGEST_CONTEXT: usize = 80;
const LONGEST_MESSAGE: usize = 300;
/// A row is named by its text.
const LONGEST_TEXT: usize = 1500;
const MOST_HEADINGS: usize = 8;
const LONGEST_HEADING: usize = 40;
const LONGEST_URL: usize = 2000;
const MOST_MESSAGES: usize = 5;

/// What to show. By default, what is on the screen and a little around it.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct SnapshotOptions {
    /// Only the rows that hold this phrase, or one of these, in any case and with or without accents.
    pub find: Option<OneOrMany>,
    /// Only this element and those inside it.
    pub within: Option<Target>,
    /// List in document order, after skipping this many.
    pub offset: Option<usize>,
    /// How many elements to list, up to 10,000, in place of the usual budget.
    pub limit: Option<usize>,
}

#[derive(Default)]
struct Gathered {
    /// In reading order, each with the id of its document.
    entries: Vec<(String, Entry)>,
    left_out: LeftOut,
    on_hover: Vec<String>,
    messages: Vec<String>,
    pending: Vec<String>,
}

impl Tab {
    /// `arrived` is whether the action led to a new document; `None` outside an action.
    pub(in crate::tab) fn view_request(&self, arrived: Option<bool>) -> ViewRequest {
        let (extent, max) = (budget::extent(None, None), self.name_length());
        ViewRequest { extent, max, find: Vec::new(), within: None, arrived, peek: false }
    }

    pub async fn snapshot(&self, op: &Op, options: SnapshotOptions) -> Result<PageState> {
        if options.limit > Some(HIGHEST_LIMIT) {
            let message = format!("A snapshot lists at most {HIGHEST_LIMIT} elements.");
            return Err(Error::new(Code::LimitExceeded, message, "Page through the rest with offset."));
        }
        let mut find = options.find.map(Vec::from).unwrap_or_default();
        find.retain(|phrase| !phrase.trim().is_empty());
        if let Some(page) = self.find_in_pdf(op, &find).await.map_err(|fault| self.explain(fault, "The page"))? {
            return Ok(page);
        }
        let offset = options.offset.or((!find.is_empty() || options.within.is_some()).then_some(0));
        let extent = budget::extent(offset.map(|offset| offset.min(u32::MAX as usize)), options.limit);
        let mut request = ViewRequest { extent, find, ..self.view_request(None) };
        if let Some(target) = &options.within {
            let root = self.find(op, target).await?;
            request.within = Some(root.id);
            return self
                .look(op, &root.world, &request, None)
                .await
                .map_err(|fault| self.explain(fault, &root.reference));
        }
        let cap = self.cap(op);
        loop {
            let looked = match self.arrival(cap).await {
                Ok(Some(main)) => self.look(op, &main, &request, None).await,
                Ok(None) => return Ok(self.stalled_page()),
                Err(fault) => Err(fault),
            };
            match looked {
                Err(Fault::Gone) => tokio::time::sleep(BETWEEN_DOCUMENTS).await,
                Err(Fault::Dialog) => return Ok(self.dialog_page()),
                other => return other.map_err(|fault| self.explain(fault, "The page")),
            }
        }
    }

    /// `seen` is the view of `root`, if it has been taken already.
    pub(in crate::tab) async fn look(
        &self,
        op: &Op,
        root: &World,
        request: &ViewRequest,
        seen: Option<View>,
    ) -> Attempt<PageState> {
        // With frames, only the joined list knows where the offset falls.
        let mut asked = request.clone();
        if let (Some(offset), true) = (request.extent.offset, self.state.borrow().frames.all().nth(1).is_some()) {
            (asked.extent.offset, asked.extent.limit) = (Some(0), request.extent.limit.map(|limit| limit + offset));
        }
        let learns = async |ordinary| {
            Ok(if ordinary { self.inform_without_waiting(root).await } else { self.inform(root).await })
        };
        let seen = match seen {
            Some(view) if !self.promptly(op, learns(view.ordinary)).await? => Some(view),
            _ => None,
        };
        let mut view = self.view(op, root, &asked, seen).await?;
        let (redactor, modal) = (&self.around.redactor, view.modal);
        let url = redactor.clip(&self.url(), LONGEST_URL);
        let title = match self.is_main(root) {
            true => std::mem::take(&mut view.title),
            false => self.views.lock().of(&url).map(|page| page.title.clone()).unwrap_or_default(),
        };
        let mut all = self.gather(op, root, view, &ViewRequest { within: None, ..asked }).await;
        let mut entries: Vec<_> = all.entries.iter_mut().map(|(_, entry)| entry).collect();
        budget::spend(&mut entries, &request.extent, &mut all.left_out);

        let LeftOut { above, below, text: more_text, headings } = all.left_out;
        let clipped = |texts: Vec<String>, most, length| {
            let mut kept = Vec::new();
            for text in texts.iter().map(|text| redactor.clip(text, length)) {
                if kept.len() < most && !text.is_empty() && !kept.contains(&text) {
                    kept.push(text);
                }
            }
            kept
        };
        let mut page = PageState {
            url,
            title: redactor.clip(&title, LONGEST_MESSAGE),
            status: self.state.borrow().status(),
            modal,
            filtered: request.extent.offset.is_some(),
            truncated: above + below > 0,
            omitted: (above + below > 0).then_some(Omitted { above, below }),
            more_text,
            headings_below: clipped(headings, MOST_HEADINGS, LONGEST_HEADING),
            on_hover: clipped(all.on_hover, MOST_HEADINGS, LONGEST_CONTEXT),
            ..PageState::default()
        };
        let shown = all.entries.into_iter().filter(|(_, entry)| !entry.parts.is_empty());
        let lines = shown.map(|(document, entry)| self.present_line(&document, entry, &mut page.elements));
        page.lines = Some(lines.collect());
        if !request.peek {
            self.views.lock().keep(&page);
        }
        page.messages = clipped(all.messages, MOST_MESSAGES, LONGEST_MESSAGE);
        page.pending = all.pending;
        if self.state.borrow().frames.all().count() > MOST_FRAMES {
            page.pending.push(format!("frames beyond the first {MOST_FRAMES}, which are not used"));
        }
        Ok(page)
    }

    async fn view(&self, op: &Op, world: &World, request: &ViewRequest, seen: Option<View>) -> Attempt<View> {
        let read = || self.read_informed(op, world, calls::Look { request: request.clone() });
        let view = match seen {
            Some(view) => view,
            None => read().await?,
        };
        if view.sheets.is_empty() || !self.promptly(op, self.hand_over_sheets(world, &view.sheets).map(Ok)).await? {
            return Ok(view);
        }
        self.forget_refs(&world.document.id, &view.retired);
        read().await
    }

    /// Puts the entries of each visible frame in that frame's place.
    fn gather<'a>(
        &'a self,
        op: &'a Op,
        world: &'a World,
        view: View,
        request: &'a ViewRequest,
    ) -> BoxFuture<'a, Gathered> {
        self.track_secrets(&view.secrets);
        self.forget_refs(&world.document.id, &view.retired);
        let inside = move |frame: String| async move {
            let unread = |why: &str| Gathered { pending: vec![why.into()], ..Gathered::default() };
            let Some(child) = self.world(&frame) else {
                let renewed = self.state.borrow().frames.get(&frame).filter(|it| !it.failed).and_then(|it| it.renewed);
                let is_starting = renewed.is_some_and(|at| at.elapsed() < self.around.settle_cap);
                return if is_starting { unread("a frame that is still starting") } else { Gathered::default() };
            };
            match self.view(op, &child, request, None).await {
                Ok(view) => self.gather(op, &child, view, request).await,
                Err(Fault::Failed(error)) if error.code == Code::PageUnresponsive => {
                    unread("a frame that is not answering")
                }
                Err(_) => Gathered::default(),
            }
        };
        async move {
            let frame_of =
                |part: &EntryPart| if let EntryPart::Frame(frame) = part { Some(frame.clone()) } else { None };
            let frames: Vec<String> = view.entries.iter().flat_map(|entry| &entry.parts).filter_map(frame_of).collect();
            let mut children = join_all(frames.into_iter().map(inside)).await.into_iter();
            let left_out =
                LeftOut { above: view.above, below: view.below, text: view.more_text, headings: view.headings };
            let mut all =
                Gathered { left_out, on_hover: view.on_hover, messages: view.messages, ..Gathered::default() };
            for mut entry in view.entries {
                let (rank, above) = (entry.rank, entry.above);
                let frames = entry.parts.extract_if(.., |part| frame_of(part).is_some()).count();
                all.entries.push((world.document.id.clone(), entry));
                for child in children.by_ref().take(frames) {
                    all.left_out.above += child.left_out.above;
                    all.left_out.below += child.left_out.below;
                    all.left_out.text |= child.left_out.text;
                    all.on_hover.extend(child.on_hover);
                    all.messages.extend(child.messages);
                    all.pending.extend(child.pending);
                    all.entries.extend(child.entries.into_iter().map(|(document, inner)| {
                        (document, Entry { rank: inner.rank + rank, above: inner.above || above, ..inner })
                    }));
                }
            }
            all
        }
        .boxed()
    }

    pub(in crate::tab) fn track_secrets(&self, values: &[String]) {
        let redactor = &self.around.redactor;
        // An old password beside a new one that adds a character is not an unfinished one.
        let is_extended = |value: &&String| {
            values
                .iter()
                .any(|other| other.len() > value.len() && other.len() <= value.len() + 4 && other.starts_with(*value))
        };
        values.iter().filter(is_extended).for_each(|value| redactor.track(value));
        values.iter().for_each(|value| redactor.track_typed(value));
    }

    /// Adds the line's elements to `elements`.
    fn present_line(&self, document: &str, entry: Entry, elements: &mut Vec<PageElement>) -> Vec<PagePart> {
        let present = |part| match part {
            EntryPart::Text(EntryText { text, uncut }) => {
                Some(PagePart::Text(self.cut_safely(text, uncut, LONGEST_TEXT)))
            }
            EntryPart::Control(control) => {
                let r#ref = self.ref_for(document, control.id);
                elements.push(self.present(r#ref.clone(), control.element));
                Some(PagePart::Element { r#ref, bare: control.bare, on_hover: control.folded })
            }
            EntryPart::Frame(_) => None,
        };
        entry.parts.into_iter().filter_map(present).collect()
    }

    /// The page's own cut could go through a secret, so it stands only where there is none around it.
    fn cut_safely(&self, text: String, uncut: Option<String>, length: usize) -> String {
        let redactor = &self.around.redactor;
        redactor.clip(&uncut.filter(|uncut| redactor.redact(uncut) != *uncut).unwrap_or(text), length)
    }

    fn present(&self, r#ref: String, element: Description) -> PageElement {
        let clip = |text: String, length| self.around.redactor.clip(&text, length);
        PageElement {
            r#ref,
            role: element.role,
            name: self.cut_safely(
                element.name,
                element.uncut,
                if element.captioned { LONGEST_TEXT } else { LONGEST_NAME },
            ),
            value: element.value.map(|value| clip(value, LONGEST_NAME)),
            states: element.states.unwrap_or_default(),
            context: element.context.map(|context| clip(context, LONGEST_CONTEXT)),
            size: element.size,
            options: element.options.into_iter().flatten().map(|option| clip(option, LONGEST_CONTEXT)).collect(),
            placeholder: element.placeholder.map(|text| clip(text, LONGEST_CONTEXT)),
            href: element.href.map(|href| clip(href, LONGEST_URL)),
        }
    }

    /// A page behind a dialog cannot be read.
    pub(in crate::tab) fn dialog_page(&self) -> PageState {
        let mut dialog = self.state.borrow().dialog.clone();
        if let Some(dialog) = &mut dialog {
            dialog.message = self.around.redactor.clip(&dialog.message, LONGEST_URL);
            dialog.default_value = self.around.redactor.clip(&dialog.default_value, LONGEST_MESSAGE);
        }
        let url = self.around.redactor.clip(&self.url(), LONGEST_URL);
        PageState {
            title: self.views.lock().of(&url).map(|last| last.title.clone()).unwrap_or_default(),
            url,
            dialog,
            elements: self.dialog_buttons(),
            ..PageState::default()
        }
    }

    /// Nor can one that is waiting for a server.
    pub(in crate::tab) fn stalled_page(&self) -> PageState {
        let heading_to =
            self.state.borrow().main_navigation().map(|navigation| self.around.redactor.quote(&navigation.url));
        let pending = vec![heading_to.map_or("the page's document".into(), |url| format!("a navigation to {url}"))];
        let url = self.around.redactor.clip(&self.url(), LONGEST_URL);
        let last = self.views.lock().of(&url).cloned();
        PageState { url, pending, ..last.unwrap_or_default() }
    }
}
