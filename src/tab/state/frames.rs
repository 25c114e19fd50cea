//! The frames of a tab and the document in each, keyed by frame id: a frame can change process.

use crate::cdp::commands::FrameTree;
use crate::cdp::events::{ContextInfo, FrameInfo};
use std::collections::HashMap;
use tokio::time::Instant;

const PDF: &str = "application/pdf";

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub parent: Option<String>,
    pub url: String,
    pub loader: String,
    /// It shows the browser's error page.
    pub failed: bool,
    /// The HTTP status of its document, if we saw it arrive.
    pub status: Option<u16>,
    /// Its document is the answer to a form.
    pub posted: bool,
    pub is_pdf: bool,
    /// The session of the browser's viewer for that PDF.
    pub viewer: Option<String>,
    /// When its document arrived. `None` if that was before we attached.
    pub committed: Option<Instant>,
    /// When it last committed or changed process. Its document is reported some time after that.
    pub renewed: Option<Instant>,
    pub navigation: Option<Navigation>,
    /// The session that reported its last commit.
    pub session: String,
}

#[derive(Clone, Debug)]
pub struct Navigation {
    pub url: String,
    /// `None` while the page has only asked for it. It may then never start.
    pub loader: Option<String>,
    pub since: Instant,
    /// Why the load failed. The browser's error page is then on its way.
    pub error: Option<String>,
    pub status: Option<u16>,
    pub posts: bool,
}

/// Our isolated world in one document.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub session: String,
    /// Unique across processes, unlike `context_id`.
    pub id: String,
    pub context_id: i64,
}

#[derive(Default)]
pub struct Frames {
    main: Option<String>,
    frames: HashMap<String, Frame>,
    /// Apart from the tree, because a document restored from the back-forward cache is reported
    /// before its frame is. One for each session, because a process that a frame has left may report late.
    documents: HashMap<String, Vec<Document>>,
}

impl Frames {
    pub fn new(main: &str) -> Self {
        Self { frames: [(main.to_owned(), Frame::default())].into(), main: Some(main.to_owned()), ..Self::default() }
    }

    pub fn main_id(&self) -> Option<&str> {
        self.main.as_deref()
    }

    pub fn main(&self) -> Option<&Frame> {
        self.get(self.main.as_ref()?)
    }

    pub fn main_mut(&mut self) -> Option<&mut Frame> {
        self.frames.get_mut(self.main.as_ref()?)
    }

    pub fn get(&self, id: &str) -> Option<&Frame> {
        self.frames.get(id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Frame> {
        self.frames.get_mut(id)
    }

    pub fn all(&self) -> impl Iterator<Item = (&String, &Frame)> {
        self.frames.iter()
    }

    pub fn document(&self, frame: &str) -> Option<&Document> {
        let (known, home) = (self.documents.get(frame)?, self.get(frame).map(|frame| &frame.session));
        known.iter().find(|each| Some(&each.session) == home).or(known.last())
    }

    pub fn holds(&self, document: &str) -> bool {
        self.documents.values().flatten().any(|each| each.id == document)
    }

    pub fn navigating_with(&mut self, loader: &str) -> Option<&mut Frame> {
        let loads =
            |frame: &&mut Frame| frame.navigation.as_ref().is_some_and(|it| it.loader.as_deref() == Some(loader));
        self.frames.values_mut().find(loads)
    }

    pub fn attach(&mut self, id: String, parent: String) {
        if id != parent {
            self.frames.entry(id).or_default().parent = Some(parent);
        }
    }

    /// Adds what is missing. Events may already have told us more than the tree does.
    pub fn merge(&mut self, tree: FrameTree) {
        let mut trees = vec![tree];
        while let Some(FrameTree { frame: info, child_frames }) = trees.pop() {
            trees.extend(child_frames.into_iter().flatten());
            if info.parent_id.is_none() {
                self.name_main(&info.id);
            }
            let frame = self.frames.entry(info.id.clone()).or_default();
            let arrived = frame.navigation.take_if(|it| it.loader.as_ref() == Some(&info.loader_id)).is_some();
            if arrived || frame.loader.is_empty() {
                frame.url = address_of(&info);
                frame.is_pdf = info.mime_type == PDF;
                frame.loader = info.loader_id;
            }
            frame.parent = frame.parent.take().or(info.parent_id);
        }
    }

    /// Returns the navigation that this ends.
    pub fn commit(&mut self, session: &str, info: FrameInfo, restored: bool, now: Instant) -> Option<Navigation> {
        // The process that the frame has left may be slow to say so.
        self.documents.get_mut(&info.id).into_iter().for_each(|known| known.retain(|it| it.session == session));
        self.remove_children(&info.id);
        if info.parent_id.is_none() {
            self.name_main(&info.id);
        }
        let frame = self.frames.entry(info.id.clone()).or_default();
        frame.url = address_of(&info);
        (frame.committed, frame.renewed) = (Some(now), Some(now));
        frame.session = session.to_owned();
        frame.failed = info.unreachable_url.is_some();
        (frame.is_pdf, frame.viewer) = (info.mime_type == PDF, None);
        frame.parent = info.parent_id;
        frame.loader = info.loader_id;
        // A newer navigation may have started while this one was committing.
        let ended =
            frame.navigation.take_if(|it| restored || it.loader.as_ref().is_none_or(|loader| *loader == frame.loader));
        (frame.status, frame.posted) = ended.as_ref().map_or((None, false), |it| (it.status, it.posts));
        ended
    }

    fn name_main(&mut self, id: &str) {
        if let Some(old) = self.main.replace(id.to_owned()).filter(|old| old != id) {
            self.remove(&old);
        }
    }

    pub fn remove(&mut self, id: &str) {
        self.frames.remove(id);
        self.remove_children(id);
    }

    fn remove_children(&mut self, id: &str) {
        let mut parents = vec![id.to_owned()];
        while let Some(parent) = parents.pop() {
            parents.extend(self.frames.extract_if(|_, frame| frame.parent.as_ref() == Some(&parent)).map(|(id, _)| id));
        }
    }

    pub fn add_document(&mut self, session: &str, context: ContextInfo) {
        let document = Document { session: session.to_owned(), id: context.unique_id, context_id: context.id };
        let known = self.documents.entry(context.aux_data.frame_id).or_default();
        known.retain(|each| each.session != session);
        known.push(document);
    }

    pub fn drop_documents(&mut self, gone: impl Fn(&Document) -> bool) {
        self.documents.retain(|_, known| {
            known.retain(|document| !gone(document));
            !known.is_empty()
        });
    }
}

/// An error page stands for the address that could not be loaded.
fn address_of(info: &FrameInfo) -> String {
    info.unreachable_url.clone().unwrap_or_else(|| format!("{}{}", info.url, info.url_fragment))
}
