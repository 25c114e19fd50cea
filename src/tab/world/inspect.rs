//! Tells each document what only the browser knows: which element holds which frame, what other origins'
//! style sheets say, and the closed shadow roots and handlers that the probe could not see being made.

use super::calls::PageCall;
use super::shapes::Progress;
use super::{Attempt, World, calls};
use crate::cdp::Reply;
use crate::cdp::commands::{CaptureDom, DomSnapshot, Found, GetFrameOwner, GetResponse, SearchResponse};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::FRAME_PATIENCE;
use futures_util::FutureExt;
use futures_util::future::{OptionFuture, join_all};

const MOST_NODES_TOLD: usize = 3000;
/// Listing every node of a larger document takes the browser seconds.
const LARGEST_INSPECTED: u32 = 30_000;
const LISTED_ANYWAY: &[&str] = &["A", "BUTTON", "INPUT", "SELECT", "TEXTAREA", "LABEL", "SUMMARY", "OPTION", "#text"];

impl Tab {
    /// Returns whether the document learned anything that changes what it lists.
    pub(in crate::tab) async fn inform(&self, world: &World) -> bool {
        let (bound, inspected) = tokio::join!(self.bind_frames(world), self.inspect(world));
        if bound || inspected {
            world.release_handles();
        }
        bound || inspected
    }

    /// For the first look at a large document with no custom element, which is most unlikely to declare
    /// a closed root. The search is left running, and the next call collects its answer.
    pub(in crate::tab) async fn inform_without_waiting(&self, world: &World) -> bool {
        let loader = self
            .state
            .borrow()
            .frames
            .get(&world.frame)
            .filter(|it| it.committed.is_some())
            .map(|it| it.loader.clone());
        let Some(loader) = loader else { return self.inform(world).await };
        let bound = self.bind_frames(world).await;
        let mut refs = self.refs.lock();
        let known = refs.entry(world.document.id.clone()).or_default();
        if !known.inspected && known.search.is_none() {
            known.search = Some(search_markup(world, loader));
        }
        bound
    }

    async fn bind_frames(&self, world: &World) -> bool {
        let children: Vec<String> = {
            let state = self.state.borrow();
            state
                .frames
                .all()
                .filter(|(_, frame)| frame.parent.as_ref() == Some(&world.frame) && !frame.failed)
                .map(|(id, _)| id.clone())
                .collect()
        };
        let known = self.refs.lock().entry(world.document.id.clone()).or_default().bound_frames.clone();
        let bind = async |frame_id: &String| -> Attempt<()> {
            let owner = world.session.send(GetFrameOwner { frame_id: frame_id.clone() }).await?;
            world.call_with_node(owner.backend_node_id, calls::BindFrame { frame: frame_id.clone() }).await
        };
        let outcomes = join_all(children.iter().filter(|id| !known.contains(id)).map(bind)).await;
        self.refs.lock().entry(world.document.id.clone()).or_default().bound_frames = children;
        !outcomes.is_empty()
    }

    async fn inspect(&self, world: &World) -> bool {
        if self.refs.lock().get(&world.document.id).is_some_and(|known| known.inspected) {
            return false;
        }
        let Some(frame) = self.state.borrow().frames.get(&world.frame).cloned() else { return false };
        let before_probe = frame.committed.is_none();
        let running = self.refs.lock().get_mut(&world.document.id).and_then(|known| known.search.take());
        let search = running.unwrap_or_else(|| search_markup(world, frame.loader));
        let Ok(Progress { parsed, elements: size }) = world.call(calls::GetProgress {}).await else { return false };
        let declares_roots =
            search.await.map_or(!frame.url.starts_with("about:blank"), |found| !found.result.is_empty());
        self.refs.lock().entry(world.document.id.clone()).or_default().inspected = parsed;
        if !(before_probe || declares_roots) || size > LARGEST_INSPECTED || size <= 3 {
            return false;
        }
        let Ok(snapshot) = world.session.send(CaptureDom::default()).await else { return false };
        let nodes = unseen_nodes(&snapshot, &world.frame, before_probe);
        let tell = async |&(node, unseen): &(i64, Unseen)| match unseen {
            Unseen::Root => world.call_with_node(node, calls::NoteRootOf {}).await,
            Unseen::Handler => world.call_with_node(node, calls::NoteHandler {}).await,
        };
        !join_all(nodes.iter().take(MOST_NODES_TOLD).map(tell)).await.is_empty()
    }

    /// Returns whether any of them reveals something on hover. `Page.getResourceContent` would fetch them again.
    pub(in crate::tab) async fn hand_over_sheets(&self, world: &World, urls: &[String]) -> bool {
        let hand_over = async |url: &String| -> Attempt<bool> {
            let loaded = self.state.borrow().sheets.iter().find(|(address, _)| address == url).cloned();
            let asked =
                OptionFuture::from(loaded.map(|(_, request_id)| world.session.send(GetResponse { request_id })));
            let sheet = asked.await.and_then(Result::ok).map(|it| it.body).filter(|text| text.contains(":hover"));
            world.call(calls::LearnSheet { address: url.clone(), text: sheet.unwrap_or_default() }).await
        };
        join_all(urls.iter().map(hand_over)).await.into_iter().any(|it| matches!(it, Ok(true)))
    }

    /// A frame that has left a question unanswered is passed over until it answers one.
    pub(in crate::tab) fn note_stuck(&self, world: &World) {
        let ping = world.call(calls::Ping {}).map(drop).boxed();
        self.refs.lock().entry(world.document.id.clone()).or_default().unanswered = Some(ping);
    }

    pub(in crate::tab) fn is_stuck(&self, world: &World) -> bool {
        let mut refs = self.refs.lock();
        let Some(known) = refs.get_mut(&world.document.id) else { return false };
        known.unanswered.take_if(|ping| ping.now_or_never().is_some());
        known.unanswered.is_some()
    }

    /// Asks the main frame, and every other frame that answers in time.
    pub(in crate::tab) async fn read_frames<C: PageCall>(&self, op: &Op, call: C) -> Attempt<Vec<(World, C::Answer)>> {
        self.main_world(op).await?;
        let worlds = self.worlds();
        let answers = join_all(worlds.iter().map(|world| self.read_informed(op, world, call.clone()))).await;
        let mut all = Vec::new();
        for (world, answer) in worlds.into_iter().zip(answers) {
            match answer {
                Ok(answer) => all.push((world, answer)),
                Err(fault) if self.is_main(&world) => return Err(fault),
                Err(_) => {}
            }
        }
        Ok(all)
    }

    /// Reads a document once it knows what the browser knows.
    pub(in crate::tab) async fn read_informed<C: PageCall>(
        &self,
        op: &Op,
        world: &World,
        call: C,
    ) -> Attempt<C::Answer> {
        let informed = self.within(world, async { Ok(self.inform(world).await) });
        if self.is_main(world) {
            self.promptly(op, informed).await?;
            return self.read(op, world, call).await;
        }
        let taken_up = async { informed.await.and(self.within(world, world.call(calls::Ping {})).await) };
        // Frames of one process take turns, so only another process can be hung by itself.
        if world.session.id() == self.session.id() {
            taken_up.await?;
        } else if self.is_stuck(world) || tokio::time::timeout(FRAME_PATIENCE, taken_up).await.is_err() {
            self.note_stuck(world);
            return Err(self.unresponsive(FRAME_PATIENCE).into());
        }
        self.within(world, world.call(call)).await
    }
}

/// The parser makes declarative roots without a script, so the markup is the only sign of them.
fn search_markup(world: &World, loader: String) -> Reply<Found> {
    world.session.send(SearchResponse { request_id: loader, query: "shadowrootmode" })
}

/// What the probe has missed about a node.
#[derive(Clone, Copy)]
enum Unseen {
    Root,
    Handler,
}

fn unseen_nodes(
    DomSnapshot { documents, strings }: &DomSnapshot,
    frame: &str,
    handlers_too: bool,
) -> Vec<(i64, Unseen)> {
    let string = |index: Option<&usize>| index.and_then(|index| strings.get(*index)).map_or("", String::as_str);
    let Some(nodes) = documents.iter().find(|it| string(Some(&it.frame_id)) == frame).map(|it| &it.nodes) else {
        return Vec::new();
    };
    let in_closed_roots =
        nodes.shadow_root_type.iter().flat_map(|types| types.index.iter().zip(types.value.iter().flatten()));
    let in_closed_roots =
        in_closed_roots.filter(|(_, kind)| string(Some(kind)) == "closed").map(|(index, _)| (index, Unseen::Root));
    let clickable = nodes.is_clickable.iter().filter(|_| handlers_too).flat_map(|flags| &flags.index);
    let clickable = clickable.filter(|index| !LISTED_ANYWAY.contains(&string(nodes.node_name.get(**index))));
    let all = in_closed_roots.chain(clickable.map(|index| (index, Unseen::Handler)));
    all.filter_map(|(index, call)| Some((*nodes.backend_node_id.get(*index)?, call))).collect()
}
