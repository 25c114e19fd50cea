use super::*;
use proptest::prelude::*;
use serde_json::json;

type Wire = (&'static str, &'static str, Value);

fn navigated(session: &'static str, id: &str, parent: Option<&str>, loader: &str) -> Wire {
    let frame = json!({ "id": id, "parentId": parent, "loaderId": loader, "url": format!("http://{loader}.test/") });
    (session, "Page.frameNavigated", json!({ "frame": frame }))
}

fn started(frame: &str, loader: &str) -> Wire {
    ("root", "Page.frameStartedNavigating", json!({ "frameId": frame, "loaderId": loader, "url": "http://next.test/" }))
}

fn created(session: &'static str, frame: &str, unique: &str) -> Wire {
    let context = json!({ "id": 1, "uniqueId": unique, "name": "ours", "auxData": { "frameId": frame } });
    (session, "Runtime.executionContextCreated", json!({ "context": context }))
}

fn after(events: impl IntoIterator<Item = Wire>) -> State {
    let mut state = State::new("root", "ours", "main");
    for (session, method, params) in [navigated("root", "main", None, "first")].into_iter().chain(events) {
        state.apply(session, Event::parse(method, &params.to_string()).unwrap(), Instant::now());
    }
    state
}

#[test]
fn a_navigation_that_is_dropped_is_no_longer_awaited() {
    assert!(after([started("main", "a")]).main_navigation().is_some());
    let failed = ("root", "Network.loadingFailed", json!({ "requestId": "a", "errorText": ABORTED }));
    let state = after([started("main", "a"), failed]);
    assert!(state.main_navigation().is_none() && state.failure.is_none());
}

#[test]
fn a_commit_does_not_end_a_newer_navigation() {
    let state = after([started("main", "a"), started("main", "b"), navigated("root", "main", None, "a")]);
    assert_eq!(state.main_navigation().unwrap().loader.as_deref(), Some("b"));
}

#[test]
fn a_new_page_takes_the_old_frames_with_it() {
    let state = after([navigated("root", "child", Some("main"), "c"), navigated("root", "main", None, "second")]);
    assert_eq!(state.frames.all().count(), 1);
}

fn in_order(old: Vec<Wire>, new: Vec<Wire>, mut choices: Vec<bool>) -> Vec<Wire> {
    let (mut old, mut new) = (old.into_iter(), new.into_iter());
    std::iter::from_fn(|| match choices.pop() {
        Some(true) => old.next().or_else(|| new.next()),
        _ => new.next().or_else(|| old.next()),
    })
    .collect()
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    /// Each process reports in order, but the two race.
    #[test]
    fn a_frame_that_changes_process_ends_up_with_its_new_document(choices in prop::collection::vec(any::<bool>(), 7)) {
        let before = [navigated("root", "child", Some("main"), "c"), started("child", "d")];
        let old = vec![
            created("root", "child", "old"),
            ("root", "Runtime.executionContextDestroyed", json!({ "executionContextUniqueId": "old" })),
            ("root", "Page.frameDetached", json!({ "frameId": "child", "reason": "swap" })),
        ];
        let new = vec![
            ("other", "Runtime.executionContextsCleared", json!({})),
            navigated("other", "child", Some("main"), "d"),
            created("other", "child", "new"),
        ];
        let state = after(before.into_iter().chain(in_order(old, new, choices)));
        prop_assert_eq!(&state.frames.document("child").unwrap().id, "new");
        prop_assert!(state.frames.get("child").unwrap().navigation.is_none());
    }

    #[test]
    fn any_order_of_a_navigations_events_leaves_nothing_awaited(events in Just(vec![
        started("main", "a"),
        ("root", "Network.requestWillBeSent", json!({ "requestId": "a", "frameId": "main", "type": "Document" })),
        navigated("root", "main", None, "a"),
        created("root", "main", "doc"),
        ("root", "Page.frameAttached", json!({ "frameId": "child", "parentFrameId": "main" })),
        ("root", "Page.frameDetached", json!({ "frameId": "child", "reason": "remove" })),
    ]).prop_shuffle()) {
        let state = after(events);
        prop_assert!(state.main_navigation().is_none());
        prop_assert_eq!(&state.frames.main().unwrap().url, "http://a.test/");
        prop_assert!(state.frames.document("main").is_some());
    }
}
