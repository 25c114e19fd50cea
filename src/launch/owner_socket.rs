//! The socket in a profile through which the same user's other processes share a browser that has no port.

use crate::cdp::{Hub, Transport, pipe};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;
use tokio::net::{UnixListener, UnixStream};
use tokio::task::JoinHandle;

const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// Dropping it stops listening, and removes the socket.
pub struct OwnerSocket {
    path: PathBuf,
    server: JoinHandle<()>,
}

impl OwnerSocket {
    pub fn listen(path: &Path, hub: Hub) -> io::Result<Self> {
        let (_link, short) = shortened(path)?;
        let listener = UnixListener::bind(short)?;
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        let owner = fs::metadata(path)?.uid();
        let server = tokio::spawn(async move {
            loop {
                match listener.accept().await {
                    // The mode alone would let in whoever connected before it was set.
                    Ok((client, _)) if client.peer_cred().is_ok_and(|peer| peer.uid() == owner) => {
                        tokio::spawn(hub.clone().serve(transport(client)));
                    }
                    // A stranger, or no descriptor to spare.
                    _ => tokio::time::sleep(ACCEPT_PAUSE).await,
                }
            }
        });
        Ok(Self { path: path.to_owned(), server })
    }
}

impl Drop for OwnerSocket {
    fn drop(&mut self) {
        self.server.abort();
        let _ = fs::remove_file(&self.path);
    }
}

pub async fn dial(path: &Path) -> Option<Transport> {
    let (_link, short) = path.exists().then(|| shortened(path))?.ok()?;
    UnixStream::connect(short).await.ok().map(transport)
}

fn transport(stream: UnixStream) -> Transport {
    let (source, sink) = stream.into_split();
    pipe::over(source, sink)
}

/// A socket's address holds about a hundred bytes, so a profile of any depth is reached through a passing link.
fn shortened(path: &Path) -> io::Result<(TempDir, PathBuf)> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    let holder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
    let link = holder.path().join("p");
    symlink(folder, &link)?;
    Ok((holder, link.join(name)))
}
