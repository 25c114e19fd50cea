//! Calls on a tab that an application lends us.

use super::Browser;
use super::hosted::Host;
use super::options::Endpoint;
use super::output::Output;
use crate::error::{Code, Result};

/// Counts a call as ended even if it is dropped.
struct Visit<'a>(Option<&'a Host>);

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        drop(self.0.map(|host| host.count_call(false)));
    }
}

impl Browser {
    pub fn host(&self) -> Option<&Host> {
        match &self.settings.endpoint {
            Endpoint::Hosted { host, .. } => Some(host),
            _ => None,
        }
    }

    /// Keeps a hidden view awake during `call`. A call that is cut short returns only once nothing more will be sent for it.
    pub(super) async fn as_guest(&self, call: impl Future<Output = Result<Output>>) -> Result<Output> {
        let Some(host) = self.host() else { return call.await };
        drop(host.count_call(true));
        let mut visit = Visit(Some(host));
        let outcome = call.await;
        if self.stop.is_cancelled() {
            self.let_go().await;
        } else if outcome.as_ref().is_err_and(|error| matches!(error.code, Code::Aborted | Code::Timeout)) {
            host.flush().await;
        }
        visit.0 = None;
        host.count_call(false).await;
        outcome
    }
}
