//! Joins the views of a tab's frames into one list of elements with refs.

use super::target::Target;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::{BETWEEN_DOCUMENTS, LONGEST_NAME, MOST_FRAMES};
use crate::tab::page::{Omitted, PageElement, PageState};
use crate::tab::world::shapes::{Description, Entry, News, View, ViewRequest};
use crate::tab::world::{Attempt, Fault, World, calls};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use serde::Deserialize;

const DEFAULT_LIMIT: usize = 150;
const HIGHEST_LIMIT: usize = 10_000;
const LONGEST_CONTEXT: usize = 80;
const LONGEST_MESSAGE: usize = 300;
const LONGEST_URL: usize = 2000;
const MOST_MESSAGES: usize = 5;

/// Which elements to list. By default, the 150 nearest to where a person would be looking.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct SnapshotOptions {
    /// Only those whose name, value or context holds this text, in any case and with or without accents.
    pub find: Option<String>,
    /// Only this element and those inside it.
    pub within: Option<Target>,
    /// List in document order, after skipping this many.
    pub offset: Option<usize>,
    /// How many to list, up to 10,000.
    pub limit: Option<usize>,
}

#[derive(Default)]
struct Gathered {
    /// In document order, each with the id of its document.
    entries: Vec<(String, Entry)>,
    omitted: Omitted,
    messages: Vec<String>,
    pending: Vec<String>,
}

impl Tab {
    /// `arrived` is whether the action led to a new document; `None` outside an action.
    pub(in crate::tab) fn view_request(&self, arrived: Option<bool>) -> ViewRequest {
        let news = arrived.map(|arrived| News { arrived, max: self.around.redactor.fetch_length(LONGEST_MESSAGE) });
        let max = self.around.redactor.fetch_length(LONGEST_NAME);
        ViewRequest { limit: DEFAULT_LIMIT, max, offset: None, find: None, within: None, news, peek: false }
    }

    pub async fn snapshot(&self, op: &Op, options: SnapshotOptions) -> Result<PageState> {
        let limit = options.limit.unwrap_or(DEFAULT_LIMIT);
        if limit > HIGHEST_LIMIT {
            let message = format!("A snapshot lists at most {HIGHEST_LIMIT} elements.");
            return Err(Error::new(Code::LimitExceeded, message, "Page through the rest with offset."));
        }
        let find = options.find.filter(|text| !text.trim().is_empty());
        let mut request = ViewRequest { limit, offset: options.offset, find, ..self.view_request(None) };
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
        let has_frames = self.state.borrow().frames.all().nth(1).is_some();
        let skipped = request.offset.filter(|_| has_frames).unwrap_or(0);
        let offset = request.offset.map(|offset| offset - skipped);
        let asked = ViewRequest { limit: request.limit.saturating_add(skipped), offset, ..request.clone() };
        let learns = async |ordinary| {
            Ok(if ordinary { self.inform_without_waiting(root).await } else { self.inform(root).await })
        };
        let seen = match seen {
            Some(view) if !self.promptly(op, learns(view.ordinary)).await? => Some(view),
            _ => None,
        };
        let mut view = self.view(op, root, &asked, seen).await?;
        let title =
            if self.is_main(root) { std::mem::take(&mut view.title) } else { self.last_seen.lock().title.clone() };
        let mut all = self.gather(op, root, view, &ViewRequest { within: None, ..asked }).await;

        let in_order = request.offset.is_some() || request.find.is_some() || request.within.is_some();
        let mut order: Vec<usize> = (0..all.entries.len()).collect();
        if !in_order {
            order.sort_by(|a, b| all.entries[*a].1.rank.total_cmp(&all.entries[*b].1.rank));
        }
        let mut chosen = vec![false; order.len()];
        order.into_iter().skip(skipped).take(request.limit).for_each(|index| chosen[index] = true);
        let mut elements = Vec::new();
        for (index, (document, entry)) in all.entries.into_iter().enumerate() {
            match entry {
                Entry { id: Some(id), element: Some(element), .. } if chosen[index] => {
                    elements.push(self.present(self.ref_for(&document, id), element));
                }
                Entry { above, .. } if (above && !in_order) || index < skipped => all.omitted.above += 1,
                _ => all.omitted.below += 1,
            }
        }

        let redactor = &self.around.redactor;
        let truncated = all.omitted.above + all.omitted.below > 0;
        let mut page = PageState {
            url: redactor.clip(&self.url(), LONGEST_URL),
            title: redactor.clip(&title, LONGEST_MESSAGE),
            status: self.state.borrow().status(),
            elements,
            truncated,
            omitted: truncated.then_some(all.omitted),
            ..PageState::default()
        };
        if !in_order {
            self.last_seen.lock().clone_from(&page);
        }
        page.messages =
            all.messages.iter().take(MOST_MESSAGES).map(|text| redactor.clip(text, LONGEST_MESSAGE)).collect();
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
            let frames: Vec<String> = view.entries.iter().filter_map(|entry| entry.frame.clone()).collect();
            let mut children = join_all(frames.into_iter().map(inside)).await.into_iter();
            let omitted = Omitted { above: view.above, below: view.below };
            let mut all = Gathered { omitted, messages: view.messages, ..Gathered::default() };
            for entry in view.entries {
                let Some(child) = entry.frame.as_ref().and_then(|_| children.next()) else {
                    all.entries.push((world.document.id.clone(), entry));
                    continue;
                };
                all.omitted.above += child.omitted.above;
                all.omitted.below += child.omitted.below;
                all.messages.extend(child.messages);
                all.pending.extend(child.pending);
                all.entries.extend(child.entries.into_iter().map(|(document, inner)| {
                    (document, Entry { rank: inner.rank + entry.rank, above: inner.above || entry.above, ..inner })
                }));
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

    fn present(&self, r#ref: String, element: Description) -> PageElement {
        let clip = |text: String, length| self.around.redactor.clip(&text, length);
        PageElement {
            r#ref,
            name: clip(element.name, LONGEST_NAME),
            value: element.value.map(|value| clip(value, LONGEST_NAME)),
            context: element.context.map(|context| clip(context, LONGEST_CONTEXT)),
            options: element.options.into_iter().flatten().map(|option| clip(option, LONGEST_CONTEXT)).collect(),
            role: element.role,
            states: element.states.unwrap_or_default(),
            size: element.size,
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
        let (elements, last) = (self.dialog_buttons(), self.last_seen.lock());
        PageState {
            title: if last.url == url { last.title.clone() } else { String::new() },
            url,
            dialog,
            elements,
            ..PageState::default()
        }
    }

    /// Nor can one that is waiting for a server.
    pub(in crate::tab) fn stalled_page(&self) -> PageState {
        let heading_to =
            self.state.borrow().main_navigation().map(|navigation| self.around.redactor.quote(&navigation.url));
        let pending = vec![heading_to.map_or("the page's document".into(), |url| format!("a navigation to {url}"))];
        let url = self.around.redactor.clip(&self.url(), LONGEST_URL);
        let last = Some(self.last_seen.lock().clone()).filter(|last| last.url == url);
        PageState { url, pending, ..last.unwrap_or_default() }
    }
}
