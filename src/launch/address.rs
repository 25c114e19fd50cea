//! Where a running browser of ours is reached: on its debugging port, or through the process that holds its pipe.

use super::endpoint::{Answer, Endpoint};
use super::os;
use super::process::Process;
use crate::cdp::commands::GetVersion;
use crate::cdp::{Connection, Transport, lost, socket};
use crate::error::{Error, Result};
use std::path::PathBuf;
use std::time::Duration;
use tokio::time::timeout;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    Port(Endpoint),
    /// The path of the owner's socket, whose name is new at every start.
    Pipe(PathBuf),
}

impl Address {
    /// Tells this run of the browser from every other.
    pub fn target(&self) -> String {
        match self {
            Self::Port(endpoint) => endpoint.target.clone(),
            Self::Pipe(socket) => socket.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    pub fn port(&self) -> Option<u16> {
        match self {
            Self::Port(endpoint) => Some(endpoint.port),
            Self::Pipe(_) => None,
        }
    }

    pub async fn connect(&self) -> Result<Transport> {
        let joined = match self {
            Self::Port(endpoint) => {
                let url = endpoint.ws_url().parse().map_err(|cause| Error::io("read the browser's address", cause))?;
                return socket::connect(&url, &Default::default()).await;
            }
            Self::Pipe(socket) => match Process::with_target(&self.target()).and_then(|process| process.hub()) {
                Some(hub) => hub.join().await,
                None => os::dial(socket).await,
            },
        };
        joined.ok_or_else(|| lost("it closed or was killed"))
    }

    pub async fn probe(&self, patience: Duration) -> Answer {
        if let Self::Port(endpoint) = self {
            return endpoint.probe(patience).await;
        }
        let version = async { Connection::new(self.connect().await?).root().send(GetVersion {}).await };
        match timeout(patience, version).await {
            Ok(Ok(_)) => Answer::Ours { headless: true },
            Ok(Err(_)) => Answer::Gone,
            Err(_) => Answer::Silent,
        }
    }
}
