//! Cookie jars: named browser contexts that share nothing with the profile, and end with the connection.

use super::Link;
use crate::cdp::commands::CreateContext;
use crate::error::{Code, Error, Result};
use crate::tab::Tab;
use std::sync::Arc;

const MOST_JARS: usize = 100;

impl Link {
    /// A new tab in the jar of that name, made current.
    pub async fn isolated_tab(&self, name: &str) -> Result<Arc<Tab>> {
        if self.hosted {
            return Err(crate::browser::hosted::one_tab_only());
        }
        let context = self.jar(name.trim()).await?;
        self.new_tab_in(Some(context)).await
    }

    async fn jar(&self, name: &str) -> Result<String> {
        if name.is_empty() {
            return Err(Error::invalid(
                "isolated is blank.",
                "Name the cookie jar, or leave it out for the profile's.",
            ));
        }
        let mut jars = self.jars.lock().await;
        if let Some(context) = jars.get(name) {
            return Ok(context.clone());
        }
        if jars.len() == MOST_JARS {
            let message = format!("A Browser has at most {MOST_JARS} cookie jars.");
            return Err(Error::new(Code::LimitExceeded, message, "Use one again, or disconnect to throw them away."));
        }
        let root = self.connection.root();
        let context = root.send(CreateContext { dispose_on_detach: true }).await?.browser_context_id;
        self.downloads.extend_to(&root, &context);
        jars.insert(name.into(), context.clone());
        Ok(context)
    }
}
