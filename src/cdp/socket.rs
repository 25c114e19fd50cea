//! The WebSocket transport, and finding a browser's socket from its HTTP address.

use super::connection::{LARGEST_MESSAGE, Transport, too_large};
use crate::error::{Code, Error, Result};
use futures_util::{SinkExt, StreamExt};
use http_body_util::{BodyExt, Empty, Limited};
use hyper::body::Bytes;
use hyper::header::{HOST, HeaderMap};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use std::fmt::Display;
use std::sync::{Arc, LazyLock};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error as SocketError, Message};
use url::{Position, Url};

const LARGEST_HTTP_REPLY: usize = 16 << 20;

trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it cross-compiles to every target")]
static TLS: LazyLock<std::result::Result<TlsConnector, rustls::Error>> = LazyLock::new(|| {
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let builder = rustls::ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    Ok(Arc::new(builder.with_safe_default_protocol_versions()?.with_root_certificates(roots).with_no_client_auth())
        .into())
});

/// Names the host alone: the rest of the address may hold a token.
fn failed(url: &Url, cause: impl Display) -> Error {
    Error::new(
        Code::ConnectFailed,
        format!("Could not connect to the browser at {}: {cause}.", authority(url)),
        "Check that it is running with remote debugging, and check cdpUrl and headers.",
    )
}

fn authority(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

async fn dial(url: &Url) -> Result<Box<dyn Stream>> {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let port = url.port_or_known_default().unwrap_or_default();
    let stream = TcpStream::connect((host, port)).await.map_err(|cause| failed(url, cause))?;
    stream.set_nodelay(true).map_err(|cause| failed(url, cause))?;
    if matches!(url.scheme(), "http" | "ws") {
        return Ok(Box::new(stream));
    }
    let name = host.to_owned().try_into().map_err(|cause| failed(url, cause))?;
    let tls = TLS.as_ref().map_err(|cause| failed(url, cause))?;
    Ok(Box::new(tls.connect(name, stream).await.map_err(|cause| failed(url, cause))?))
}

/// One of the browser's `/json/…` documents, under the path and query of `base`.
pub async fn get_json(base: &Url, name: &str, headers: &HeaderMap) -> Result<Value> {
    let folder = base.path().trim_end_matches('/').trim_end_matches("/json/version");
    let mut request = hyper::Request::new(Empty::<Bytes>::new());
    let path = format!("{folder}/json/{name}{}", &base[Position::AfterPath..Position::AfterQuery]);
    *request.uri_mut() = path.parse().map_err(|cause| failed(base, cause))?;
    request.headers_mut().insert(HOST, authority(base).parse().map_err(|cause| failed(base, cause))?);
    request.headers_mut().extend(headers.clone());

    let handshake = hyper::client::conn::http1::handshake(TokioIo::new(dial(base).await?));
    let (mut sender, connection) = handshake.await.map_err(|cause| failed(base, cause))?;
    tokio::spawn(connection);
    let response = sender.send_request(request).await.map_err(|cause| failed(base, cause))?;
    if !response.status().is_success() {
        return Err(failed(base, format!("it answered {}", response.status())));
    }
    let body = Limited::new(response.into_body(), LARGEST_HTTP_REPLY).collect().await;
    serde_json::from_slice(&body.map_err(|cause| failed(base, cause))?.to_bytes())
        .map_err(|_| failed(base, "what answers there is not a browser's debugging port"))
}

async fn socket_address(url: &Url, headers: &HeaderMap) -> Result<Url> {
    if url.scheme().starts_with("ws") {
        return Ok(url.clone());
    }
    let version = get_json(url, "version", headers).await?;
    let named = version["webSocketDebuggerUrl"].as_str().and_then(|named| Url::parse(named).ok());
    let named = named.ok_or_else(|| failed(url, "it names no debugging socket"))?;
    // Behind a proxy the browser names its own address, and the headers were meant for this one.
    let mut address = url.clone();
    let _ = address.set_scheme(if url.scheme() == "https" { "wss" } else { "ws" });
    let folder = url.path().trim_end_matches('/').trim_end_matches("/json/version");
    address.set_path(&format!("{folder}{}", named.path().strip_prefix(folder).unwrap_or(named.path())));
    address.set_query(named.query().or(url.query()));
    Ok(address)
}

/// `url` is the socket itself (ws, wss) or the debugging port (http, https).
pub async fn connect(url: &Url, headers: &HeaderMap) -> Result<Transport> {
    let url = socket_address(url, headers).await?;
    let mut request = url.as_str().into_client_request().map_err(|cause| failed(&url, cause))?;
    request.headers_mut().extend(headers.clone());
    let limit = Some(LARGEST_MESSAGE);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit).read_buffer_size(32 << 10);
    let opened = tokio_tungstenite::client_async_with_config(request, dial(&url).await?, Some(config)).await;
    let (mut sink, mut source) = opened.map_err(|cause| failed(&url, cause))?.0.split();

    let (outgoing, mut to_send) = mpsc::unbounded_channel::<String>();
    let (received, incoming) = mpsc::unbounded_channel();
    let write = async move {
        // Commands that were queued together leave in one packet.
        let mut batch = Vec::new();
        while to_send.recv_many(&mut batch, 256).await > 0 {
            for text in batch.drain(..) {
                sink.feed(Message::text(text)).await?;
            }
            sink.flush().await?;
        }
        sink.close().await
    };
    let read = async move {
        while let Some(message) = source.next().await {
            let _ = received.send(match message {
                Ok(Message::Text(text)) => Ok(text.to_string()),
                Ok(Message::Binary(bytes)) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
                Err(SocketError::Capacity(_)) => Err(too_large()),
                Err(_) => return,
                Ok(_) => continue,
            });
        }
    };
    tokio::spawn(async move {
        tokio::select! {
            _ = write => {}
            () = read => {}
        }
    });
    Ok(Transport { outgoing, incoming })
}
