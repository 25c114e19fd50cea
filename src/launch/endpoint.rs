//! A browser's debugging address, and the check that the very browser named in it is the one that answers.

use http_body_util::{BodyExt, Empty, Limited};
use hyper::body::Bytes;
use hyper_util::rt::TokioIo;
use serde::Deserialize;
use std::net::Ipv4Addr;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio::time::timeout;
use url::Url;

const TARGET_PREFIX: &str = "/devtools/browser/";
/// The kernel completes a loopback connection at once, but Windows takes two seconds to report a refusal.
const CONNECT_LIMIT: Duration = Duration::from_millis(100);
const MAX_REPLY_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    pub port: u16,
    /// The path of the browser's own target, new at every start.
    pub target: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Ours {
        headless: bool,
    },
    /// Nothing listens there, or something else does.
    Gone,
    Silent,
}

#[derive(Deserialize)]
struct Version {
    #[serde(rename = "webSocketDebuggerUrl")]
    ws_url: String,
    #[serde(rename = "User-Agent", default)]
    user_agent: String,
}

impl Endpoint {
    fn new(port: u16, target: &str) -> Option<Self> {
        (!target.strip_prefix(TARGET_PREFIX)?.is_empty()).then(|| Self { port, target: target.into() })
    }

    /// Reads the text of `DevToolsActivePort`.
    pub fn from_port_file(text: &str) -> Option<Self> {
        let mut lines = text.split_whitespace();
        Self::new(lines.next()?.parse().ok()?, lines.next()?)
    }

    pub fn from_ws_url(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        Self::new(url.port()?, url.path())
    }

    pub fn ws_url(&self) -> String {
        format!("ws://127.0.0.1:{}{}", self.port, self.target)
    }

    /// Makes the other side name its target. A WebSocket handshake would prove less: a server may accept any path.
    pub async fn probe(&self, patience: Duration) -> Answer {
        let stream = match timeout(CONNECT_LIMIT, TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))).await {
            Ok(Ok(stream)) => stream,
            Ok(Err(_)) => return Answer::Gone,
            Err(_) => return Answer::Silent,
        };
        match timeout(patience, self.version(stream)).await {
            Ok(Some(version)) if Self::from_ws_url(&version.ws_url).is_some_and(|it| it.target == self.target) => {
                Answer::Ours { headless: version.user_agent.contains("Headless") }
            }
            Ok(_) => Answer::Gone,
            Err(_) => Answer::Silent,
        }
    }

    async fn version(&self, stream: TcpStream) -> Option<Version> {
        let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.ok()?;
        let request = hyper::Request::get("/json/version").header("Host", format!("127.0.0.1:{}", self.port));
        let request = request.body(Empty::<Bytes>::new()).ok()?;
        // The connection ends once the sender and the body are dropped.
        let exchange = async move {
            let body = sender.send_request(request).await.ok()?.into_body();
            serde_json::from_slice(&Limited::new(body, MAX_REPLY_BYTES).collect().await.ok()?.to_bytes()).ok()
        };
        tokio::join!(exchange, connection).0
    }
}
