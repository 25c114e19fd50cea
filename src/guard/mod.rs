//! A loopback SOCKS5 server that applies the policy to every connection a browser makes.

mod lookout;
mod network;
mod plain_http;
mod proxies;
mod route;
#[cfg(test)]
mod tests;
mod upstream;

pub use lookout::Lookout;
pub use proxies::Proxies;
pub use upstream::Upstream;

use crate::error::{Code, Error, Result};
use crate::policy::Policy;
use fast_socks5::server::Socks5ServerProtocol;
use fast_socks5::{ReplyError, Socks5Command};
use network::{Network, Stream, System};
use route::Router;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{self, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::{sleep, timeout};

const HANDSHAKE_LIMIT: Duration = Duration::from_secs(30);
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const BUFFER_BYTES: usize = 32 * 1024;

/// A connection that was refused or could not be made. Chromium shows each of these as the same SOCKS error.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// As `Url::host_str` spells the host that the browser asked for.
    pub host: String,
    pub port: u16,
    pub error: Error,
}

/// Dropping it stops the listener and cuts every open connection.
#[derive(Debug)]
pub struct Guard {
    port: u16,
    server: JoinHandle<()>,
}

impl Guard {
    /// Listens on 127.0.0.1. `on_refusal` runs before the browser hears of the failure.
    pub async fn start(
        policy: Arc<Policy>,
        proxies: Proxies,
        on_refusal: impl Fn(Refusal) + Send + Sync + 'static,
    ) -> Result<Guard> {
        Guard::listen(Router::new(policy, proxies, System), on_refusal).await
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    async fn listen(
        router: Router<impl Network>,
        on_refusal: impl Fn(Refusal) + Send + Sync + 'static,
    ) -> Result<Guard> {
        let failed = |cause| {
            let message = format!("The network guard could not listen on loopback: {cause}.");
            Error::new(Code::Io, message, "Check that this process may open a local port.")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
        let port = listener.local_addr().map_err(failed)?.port();
        let shared = Arc::new((router, on_refusal));
        let server = tokio::spawn(async move {
            // The set aborts its tasks when this one is aborted.
            let mut connections = JoinSet::new();
            loop {
                tokio::select! {
                    accepted = listener.accept() => match accepted {
                        Ok((browser, _)) => {
                            let shared = shared.clone();
                            connections.spawn(async move { serve(browser, &shared.0, &shared.1).await });
                        }
                        // Out of descriptors, most likely, which passes as connections end.
                        Err(_) => sleep(ACCEPT_PAUSE).await,
                    },
                    Some(_) = connections.join_next() => {}
                }
            }
        });
        Ok(Guard { port, server })
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.server.abort();
    }
}

/// Gives `None` when the client goes away or does not speak SOCKS5, which leaves nobody to tell.
async fn serve(browser: TcpStream, router: &Router<impl Network>, on_refusal: &impl Fn(Refusal)) -> Option<()> {
    browser.set_nodelay(true).ok()?;
    let handshake = async { Socks5ServerProtocol::accept_no_auth(browser).await?.read_command().await };
    let (request, command, target) = timeout(HANDSHAKE_LIMIT, handshake).await.ok()?.ok()?;
    if command != Socks5Command::TCPConnect {
        return request.reply_error(&ReplyError::CommandNotSupported).await.ok();
    }
    let (host, port) = target.into_string_and_port();
    match router.connect(&host, port).await {
        Ok(server) => {
            let browser = request.reply_success(SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0))).await.ok()?;
            relay(browser, server).await.ok()
        }
        Err(error) => {
            let reply = match error.code {
                Code::PolicyBlocked => ReplyError::ConnectionNotAllowed,
                _ => ReplyError::HostUnreachable,
            };
            let host = if host.contains(':') { format!("[{host}]") } else { host };
            on_refusal(Refusal { host, port, error });
            request.reply_error(&reply).await.ok()
        }
    }
}

/// Ends when the browser hangs up. It never half-closes, so waiting for a silent server would only leak sockets.
async fn relay(mut browser: TcpStream, server: Stream) -> io::Result<()> {
    let (from_browser, mut to_browser) = browser.split();
    let (from_server, mut to_server) = io::split(server);
    let send = async {
        let mut from_browser = BufReader::with_capacity(BUFFER_BYTES, from_browser);
        // A server may answer and close before it has read the whole request. Its answer must still arrive.
        if io::copy_buf(&mut from_browser, &mut to_server).await.is_err() {
            io::copy_buf(&mut from_browser, &mut io::sink()).await?;
        }
        Ok(())
    };
    let receive = async {
        io::copy_buf(&mut BufReader::with_capacity(BUFFER_BYTES, from_server), &mut to_browser).await?;
        to_browser.shutdown().await?;
        std::future::pending().await
    };
    tokio::select! {
        ended = send => ended,
        ended = receive => ended,
    }
}
