//! Shares a browser's one pipe among many clients. Each gets a browser session of its own, which it takes for the
//! root, so that its settings and its tabs' sessions end when it leaves, as they do on a port.

use super::connection::{Transport, lost};
use crate::error::{Error, Result};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

/// The ids of the hub's own commands. Those of clients are positive.
const ATTACH: i64 = -1;
const DETACH: i64 = -2;
/// Chromium's code for a session that has ended.
const NO_SESSION: i64 = -32001;

type ToClient = mpsc::UnboundedSender<Result<String>>;

#[derive(Clone)]
pub struct Hub(Arc<Mutex<Routes>>);

#[derive(Default)]
struct Routes {
    /// `None` once closed.
    pipe: Option<mpsc::UnboundedSender<String>>,
    /// In the order in which their browser sessions were asked for.
    joining: VecDeque<(ToClient, oneshot::Sender<String>)>,
    sessions: HashMap<String, Route>,
}

struct Route {
    client: ToClient,
    /// `None` for a client's browser session.
    parent: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Addressed<'a> {
    id: Option<i64>,
    session_id: Option<&'a str>,
    method: Option<&'a str>,
    #[serde(borrow, alias = "result")]
    params: Option<&'a RawValue>,
}

impl Addressed<'_> {
    /// The session that an attachment or a detachment is about.
    fn subject(&self) -> Option<String> {
        Some(serde_json::from_str::<Addressed>(self.params?.get()).ok()?.session_id?.to_owned())
    }
}

impl Hub {
    pub fn new(Transport { outgoing, mut incoming }: Transport) -> Self {
        let hub = Self(Arc::new(Mutex::new(Routes { pipe: Some(outgoing), ..Routes::default() })));
        let reading = hub.clone();
        tokio::spawn(async move {
            loop {
                match incoming.recv().await.unwrap_or_else(|| Err(lost("it closed or was killed"))) {
                    Ok(text) => drop(reading.0.lock().deliver(text)),
                    Err(reason) => return reading.close(&reason),
                }
            }
        });
        hub
    }

    /// Closes the pipe, on which the browser quits.
    pub fn close(&self, reason: &Error) {
        for route in std::mem::take(&mut *self.0.lock()).sessions.into_values() {
            let _ = route.client.send(Err(reason.clone()));
        }
    }

    /// A connection of the caller's own. `None` if the pipe closes before the browser has answered.
    pub async fn join(&self) -> Option<Transport> {
        let (outgoing, mut commands) = mpsc::unbounded_channel();
        let (client, incoming) = mpsc::unbounded_channel();
        let (attached, session) = oneshot::channel::<String>();
        let (ready, joined) = oneshot::channel();
        {
            let mut routes = self.0.lock();
            routes.send(json!({ "id": ATTACH, "method": "Target.attachToBrowserTarget" }).to_string())?;
            routes.joining.push_back((client, attached));
        }
        // A task, so that the session is given back even if the caller stops waiting for it.
        let hub = self.clone();
        tokio::spawn(async move {
            let root = session.await.ok()?;
            let _ = ready.send(());
            while let Some(text) = commands.recv().await {
                hub.0.lock().forward(&root, text);
            }
            let mut routes = hub.0.lock();
            routes.forget(&root);
            routes.send(
                json!({ "id": DETACH, "method": "Target.detachFromTarget", "params": { "sessionId": root } })
                    .to_string(),
            )
        });
        joined.await.ok().map(|()| Transport { outgoing, incoming })
    }

    /// Serves a client in another process until either side hangs up.
    pub async fn serve(self, mut remote: Transport) -> Option<()> {
        let mut own = self.join().await?;
        loop {
            tokio::select! {
                command = remote.incoming.recv() => own.outgoing.send(command?.ok()?).ok()?,
                message = own.incoming.recv() => remote.outgoing.send(message?.ok()?).ok()?,
            }
        }
    }
}

impl Routes {
    fn send(&self, text: String) -> Option<()> {
        self.pipe.as_ref()?.send(text).ok()
    }

    /// Nearly all traffic is a tab's, and names its session last. That is routed without being parsed.
    fn tab_route(&self, text: &str) -> Option<&Route> {
        let (before, session) = text.strip_suffix("\"}")?.rsplit_once('"')?;
        self.sessions.get(session).filter(|route| route.parent.is_some() && before.ends_with(r#","sessionId":"#))
    }

    fn forward(&self, root: &str, text: String) -> Option<()> {
        if self.tab_route(&text).is_some() {
            return self.send(text);
        }
        let command: Addressed = serde_json::from_str(&text).ok()?;
        match command.session_id {
            None => self.send(readdressed(&text, Some(root))?),
            Some(session) if self.sessions.contains_key(session) => self.send(text),
            // The browser's own refusal would name no session, and so no client.
            Some(_) => {
                let error = json!({ "code": NO_SESSION, "message": "Session with given id not found." });
                self.sessions.get(root)?.client.send(Ok(json!({ "id": command.id, "error": error }).to_string())).ok()
            }
        }
    }

    fn deliver(&mut self, text: String) -> Option<()> {
        let is_plain = text.starts_with(r#"{"id":"#)
            || text.strip_prefix(r#"{"method":""#).is_some_and(|method| !method.starts_with("Target."));
        if is_plain && let Some(route) = self.tab_route(&text) {
            return route.client.send(Ok(text)).ok();
        }
        let message: Addressed = serde_json::from_str(&text).ok()?;
        let Some(session) = message.session_id else {
            let (client, attached) = (message.id == Some(ATTACH)).then(|| self.joining.pop_front())??;
            let root = message.subject()?;
            self.sessions.insert(root.clone(), Route { client, parent: None });
            return attached.send(root).ok();
        };
        let route = self.sessions.get(session)?;
        let (client, is_root) = (route.client.clone(), route.parent.is_none());
        match message.method {
            Some("Target.attachedToTarget") => {
                self.sessions
                    .insert(message.subject()?, Route { client: client.clone(), parent: Some(session.into()) });
            }
            Some("Target.detachedFromTarget") => self.forget(&message.subject()?),
            _ => {}
        }
        client.send(Ok(if is_root { readdressed(&text, None)? } else { text })).ok()
    }

    /// The sessions beneath one end with it unannounced, and commands on their way to them get no reply that could be
    /// routed. So the client is told of each.
    fn forget(&mut self, session: &str) {
        let Some(route) = self.sessions.remove(session) else { return };
        let beneath = self.sessions.iter().filter(|(_, it)| it.parent.as_deref() == Some(session));
        for child in beneath.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.forget(&child);
            let params = json!({ "sessionId": child });
            let event = json!({ "method": "Target.detachedFromTarget", "params": params, "sessionId": session });
            let _ = route.client.send(Ok(event.to_string()));
        }
    }
}

fn readdressed(text: &str, session: Option<&str>) -> Option<String> {
    let session = session.and_then(|id| serde_json::value::to_raw_value(id).ok());
    let mut fields: BTreeMap<&str, &RawValue> = serde_json::from_str(text).ok()?;
    fields.remove("sessionId");
    fields.extend(session.as_deref().map(|id| ("sessionId", id)));
    serde_json::to_string(&fields).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cdp::Connection;
    use crate::cdp::commands::PageEnable;
    use crate::error::Code;
    use serde_json::Value;

    /// The far end of the pipe.
    struct Browser(ToClient, mpsc::UnboundedReceiver<String>);

    impl Browser {
        fn say(&self, message: Value) {
            self.0.send(Ok(message.to_string())).unwrap();
        }

        async fn hear(&mut self) -> Value {
            serde_json::from_str(&self.1.recv().await.unwrap()).unwrap()
        }

        async fn admit(&mut self, hub: &Hub, root: &str) -> Connection {
            let answer = async {
                let id = self.hear().await["id"].clone();
                self.say(json!({ "id": id, "result": { "sessionId": root } }));
            };
            Connection::new(tokio::join!(hub.join(), answer).0.unwrap())
        }
    }

    fn piped() -> (Hub, Browser) {
        let ((outgoing, heard), (said, incoming)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        (Hub::new(Transport { outgoing, incoming }), Browser(said, heard))
    }

    #[tokio::test]
    async fn clients_that_use_one_id_get_their_own_replies_and_one_that_leaves_is_detached() {
        let (hub, mut browser) = piped();
        let (first, second) = (browser.admit(&hub, "A").await, browser.admit(&hub, "B").await);
        let (refused, granted) = (first.root().send(PageEnable {}), second.root().send(PageEnable {}));
        assert_eq!([&browser.hear().await["sessionId"], &browser.hear().await["sessionId"]], ["A", "B"]);
        browser.say(json!({ "id": 1, "result": {}, "sessionId": "B" }));
        browser.say(json!({ "id": 1, "error": { "message": "No" }, "sessionId": "A" }));
        assert!(granted.await.is_ok() && refused.await.is_err());
        drop(first);
        assert_eq!(browser.hear().await["params"]["sessionId"], "A");
    }

    #[tokio::test]
    async fn no_call_is_left_waiting_on_a_session_that_ended_with_its_parent() {
        let (hub, mut browser) = piped();
        let root = browser.admit(&hub, "A").await.root();
        let event =
            |method, child, parent| json!({ "method": method, "params": { "sessionId": child }, "sessionId": parent });
        let in_step = root.send(PageEnable {});
        browser.say(event("Target.attachedToTarget", "tab", "A"));
        browser.say(event("Target.attachedToTarget", "frame", "tab"));
        browser.say(json!({ "id": 1, "result": {}, "sessionId": "A" }));
        in_step.await.unwrap();
        let under_way = root.sibling("frame").send(PageEnable {});
        while browser.hear().await["sessionId"] != "frame" {}
        browser.say(event("Target.detachedFromTarget", "tab", "A"));
        assert_eq!(under_way.await.err().unwrap().code, Code::TabClosed);
        assert_eq!(root.sibling("frame").send(PageEnable {}).await.err().unwrap().code, Code::Protocol);
    }
}
