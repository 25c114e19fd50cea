//! A page that nobody sees and that never reaches the network, through which any origin's localStorage is used.

use super::Link;
use crate::cdp::Session;
use crate::cdp::commands::{
    AttachToTarget, BypassServiceWorker, CloseTarget, CreateHiddenTarget, FetchEnable, FulfillRequest, GetOwnTarget,
    GetStorageItems, Navigate, NetworkEnable, SetStorageItem,
};
use crate::cdp::events::Event;
use crate::cookies::{StorageItem, StoredOrigin};
use crate::error::Result;
use crate::tab::Tab;
use serde_json::{Value, json};

/// Dropping it closes the page.
pub struct Backstage {
    session: Session,
    target_id: String,
}

impl Link {
    /// It has the cookie jar of `tab`.
    pub async fn backstage(&self, tab: &Tab) -> Result<Backstage> {
        let root = self.connection.root();
        let context = tab.session().send(GetOwnTarget {}).await?.target_info.browser_context_id;
        let jars = self.jars.lock().await.clone();
        let browser_context_id = context.filter(|context| jars.values().any(|jar| jar == context));
        let page = CreateHiddenTarget { url: "about:blank", hidden: true, background: true, browser_context_id };
        let target_id = root.send(page).await?.target_id;
        let attached = root.send(AttachToTarget { target_id: target_id.clone(), flatten: true }).await?;
        let session = root.sibling(&attached.session_id);
        session.listen(|session, event| {
            if let Event::RequestPaused(paused) = event {
                let response_headers = vec![json!({ "name": "Content-Type", "value": "text/html" })];
                let request_id = paused.request_id;
                session.notify(FulfillRequest {
                    request_id,
                    response_code: 200,
                    response_phrase: "OK",
                    response_headers,
                    body: String::new(),
                });
            }
        });
        let backstage = Backstage { session, target_id };
        backstage.session.notify(NetworkEnable::default());
        backstage.session.notify(BypassServiceWorker { bypass: true });
        backstage
            .session
            .send(FetchEnable { patterns: vec![json!({ "urlPattern": "*" })], ..Default::default() })
            .await?;
        Ok(backstage)
    }
}

impl Backstage {
    pub async fn read(&self, origin: String) -> Result<StoredOrigin> {
        let storage_id = self.visit(&origin).await?;
        let entries = self.session.send(GetStorageItems { storage_id }).await?.entries;
        let local_storage = entries.into_iter().map(|(name, value)| StorageItem { name, value }).collect();
        Ok(StoredOrigin { origin, local_storage })
    }

    pub async fn write(&self, stored: &StoredOrigin) -> Result<()> {
        let storage_id = self.visit(&stored.origin).await?;
        let set = |StorageItem { name, value }: &StorageItem| {
            self.session.send(SetStorageItem {
                storage_id: storage_id.clone(),
                key: name.clone(),
                value: value.clone(),
            })
        };
        futures_util::future::try_join_all(stored.local_storage.iter().map(set)).await.map(drop)
    }

    /// The browser holds later commands until the new document is there.
    async fn visit(&self, origin: &str) -> Result<Value> {
        self.session.send(Navigate { url: format!("{origin}/") }).await?;
        Ok(json!({ "storageKey": format!("{origin}/"), "isLocalStorage": true }))
    }
}

impl Drop for Backstage {
    fn drop(&mut self) {
        self.session.sibling("").notify(CloseTarget { target_id: self.target_id.clone() });
    }
}
