//! Files that cross the panel: those that a person gives to a page, and those that the browser has saved.

use super::journal::Journal;
use crate::error::{Error, Result};
use axum::body::{Body, Bytes};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use serde_json::json;
use std::path::PathBuf;
use tempfile::TempDir;
use tokio::io::AsyncReadExt;
use tokio::sync::broadcast::{self, error::RecvError};

pub const LARGEST_GIVEN: usize = 256 << 20;
const CHUNK: usize = 64 << 10;

/// The panel's page knows each by its number, never by its path.
#[derive(Default)]
pub struct Files {
    /// A page may read a file at any later time, so each stays until the panel closes.
    given: Mutex<Vec<(TempDir, PathBuf)>>,
    saved: Mutex<Vec<PathBuf>>,
    /// The number and the name of each saved file.
    pub links: Journal,
}

impl Files {
    pub async fn take(&self, name: &str, content: Bytes) -> std::io::Result<usize> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("intentic-panel-").tempdir()?;
        let path = folder.path().join(sanitize_filename::sanitize(name));
        tokio::fs::write(&path, content).await?;
        let mut given = self.given.lock();
        given.push((folder, path));
        Ok(given.len() - 1)
    }

    pub fn paths_of(&self, numbers: &[usize]) -> Result<Vec<String>> {
        let given = self.given.lock();
        let paths: Option<_> = numbers.iter().map(|number| Some(given.get(*number)?.1.display().to_string())).collect();
        paths.ok_or_else(|| Error::invalid("That file has not been received.", "Choose it again."))
    }

    pub fn forget_given(&self) {
        self.given.lock().clear();
    }

    pub fn offer(&self, path: PathBuf) {
        let mut saved = self.saved.lock();
        self.links
            .add(json!({ "number": saved.len(), "name": path.file_name().unwrap_or_default().to_string_lossy() }));
        saved.push(path);
    }

    pub async fn offer_each(&self, mut downloads: broadcast::Receiver<PathBuf>) {
        loop {
            match downloads.recv().await {
                Ok(path) => self.offer(path),
                Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return,
            }
        }
    }

    /// Always as a download: shown, a site's file would run with the panel's origin.
    pub async fn serve(&self, number: usize) -> Option<Response> {
        let path = self.saved.lock().get(number)?.clone();
        let chunks = futures_util::stream::try_unfold(tokio::fs::File::open(path).await.ok()?, async |mut file| {
            let mut chunk = Vec::with_capacity(CHUNK);
            file.read_buf(&mut chunk).await.map(|read| (read > 0).then_some((chunk, file)))
        });
        let headers = [(CONTENT_TYPE, "application/octet-stream"), (CONTENT_DISPOSITION, "attachment")];
        Some((headers, Body::from_stream(chunks)).into_response())
    }
}
