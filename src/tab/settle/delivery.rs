//! Waiting until the page has handled the input that was sent to it.

use crate::cdp::Reply;
use crate::error::{Code, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::world::Fault;
use serde::de::IgnoredAny;

pub type Sent = Vec<Reply<IgnoredAny>>;

impl Tab {
    /// Returns false if the input led the page to open a dialog or to close,
    /// so that no more should be sent.
    pub(in crate::tab) async fn deliver(&self, op: &Op, sent: Sent) -> Result<bool> {
        op.commit();
        let handled = async {
            for reply in sent {
                match reply.await {
                    // The frame that took the input has gone because of it.
                    Err(error) if error.code == Code::TabClosed => return Err(Fault::Gone),
                    other => other?,
                };
            }
            Ok(())
        };
        match self.promptly(op, handled).await {
            Ok(()) => Ok(true),
            Err(Fault::Failed(error)) => Err(error),
            Err(_) => Ok(false),
        }
    }
}
