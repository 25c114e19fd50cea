//! The line to one document's isolated world: a call goes out, and JSON text comes back.

use super::calls::{Element, PageCall};
use super::fault::{Attempt, Fault, Refusal};
use crate::cdp::commands::{CallFunction, Evaluated, ReleaseObjectGroup, ResolveNode};
use crate::cdp::{Reply, Session, wire};
use crate::error::{Code, Error, Result};
use crate::tab::state::Document;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

const CALL: &str = "function (json) { return call(json, this) }";
const HANDLES: &str = "intentic";

#[derive(Clone)]
pub struct World {
    pub frame: String,
    pub session: Session,
    pub document: Document,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer<T> {
    Ok(T),
    Refused(Refusal),
}

impl World {
    fn send<C: PageCall>(&self, call: C, node: Option<String>) -> Reply<Evaluated> {
        tracing::trace!(target: "wire", "page call {}", C::NAME);
        self.session.send(CallFunction {
            function_declaration: CALL,
            unique_context_id: node.is_none().then(|| self.document.id.clone()),
            object_id: node,
            // The browser compiles each argument as a script, and one string is the least that can be.
            arguments: vec![json!({ "value": json!([C::NAME, call]).to_string() })],
            await_promise: true,
            object_group: Some(HANDLES.into()),
        })
    }

    pub fn notify(&self, call: impl PageCall) {
        drop(self.send(call, None));
    }

    /// Sent at once, like any command.
    pub fn call<C: PageCall>(&self, call: C) -> impl Future<Output = Attempt<C::Answer>> + use<C> {
        let (reply, document) = (self.send(call, None), self.document.id.clone());
        async move { decode(C::NAME, reply.await, document) }
    }

    /// Also passes a node that the browser has named.
    pub async fn call_with_node<C: PageCall>(&self, backend_node_id: i64, call: C) -> Attempt<C::Answer> {
        let execution_context_id = self.document.context_id;
        let resolved = self.session.send(ResolveNode { backend_node_id, execution_context_id, object_group: HANDLES });
        let node = resolved.await.ok().and_then(|resolved| resolved.object.object_id).ok_or(Fault::Gone)?;
        decode(C::NAME, self.send(call, Some(node)).await, self.document.id.clone())
    }

    /// The browser's handle to the element that `call` answers with.
    pub async fn element<C: PageCall<Answer = Option<Element>>>(&self, call: C) -> Attempt<String> {
        match self.send(call, None).await {
            Ok(Evaluated { result, exception_details: None }) if result.object_id.is_some() => {
                result.object_id.ok_or(Fault::Gone)
            }
            other => decode::<()>(C::NAME, other, self.document.id.clone()).and(Err(Fault::Gone)),
        }
    }

    pub fn release_handles(&self) {
        self.session.notify(ReleaseObjectGroup { object_group: HANDLES.into() });
    }
}

fn decode<T: DeserializeOwned>(name: &str, reply: Result<Evaluated>, document: String) -> Attempt<T> {
    let internal = |cause: String| {
        let message = format!("Reading the page failed in {name}: {cause}");
        Error::new(Code::Internal, message, "Try again, and report this if it repeats.")
    };
    let evaluated = match reply {
        Err(error) if error.code == Code::Disconnected => return Err(error.into()),
        // Chromium has many wordings for "that context no longer exists".
        Err(_) => return Err(Fault::Gone),
        Ok(evaluated) => evaluated,
    };
    if let Some(exception) = evaluated.exception_details {
        return Err(internal(exception.thrown()).into());
    }
    match wire::parse(evaluated.result.value.as_str().unwrap_or_default()) {
        Ok(Answer::Ok(value)) => Ok(value),
        Ok(Answer::Refused(refusal)) => Err(Fault::Refused(Refusal { document, ..refusal })),
        Err(cause) => Err(internal(format!("{:?} in its answer", cause.classify())).into()),
    }
}
