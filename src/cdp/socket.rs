//! The WebSocket transport, and finding a browser's socket from its HTTP address.

use super::connection::{LARGEST_MESSAGE, Transport, too_large};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{SinkExt, StreamExt};
use http_body_util::{BodyExt, Empty, Limited};
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{AUTHORIZATION, HOST, HeaderMap};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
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

/// Where a browser that asks its owner first takes connections. It needs no id after this.
const BROWSER_PATH: &str = "/devtools/browser";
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

/// One of the browser's `/json/…` documents, under the path and query of `base`. `None` if it is not found.
pub async fn get_json(base: &Url, name: &str, headers: &HeaderMap) -> Result<Option<Value>> {
    let folder = folder_of(base);
    let mut request = hyper::Request::new(Empty::<Bytes>::new());
    let path = format!("{folder}/json/{name}{}", &base[Position::AfterPath..Position::AfterQuery]);
    *request.uri_mut() = path.parse().map_err(|cause| failed(base, cause))?;
    request.headers_mut().insert(HOST, authority(base).parse().map_err(|cause| failed(base, cause))?);
    request.headers_mut().extend(headers.clone());

    let handshake = hyper::client::conn::http1::handshake(TokioIo::new(dial(base).await?));
    let (mut sender, connection) = handshake.await.map_err(|cause| failed(base, cause))?;
    tokio::spawn(connection);
    let response = sender.send_request(request).await.map_err(|cause| failed(base, cause))?;
    if response.status() == StatusCode::NOT_FOUND {
        return Ok(None);
    }
    if !response.status().is_success() {
        return Err(failed(base, format!("it answered {}", response.status())));
    }
    let body = Limited::new(response.into_body(), LARGEST_HTTP_REPLY).collect().await;
    serde_json::from_slice(&body.map_err(|cause| failed(base, cause))?.to_bytes())
        .map(Some)
        .map_err(|_| failed(base, "what answers there is not a browser's debugging port"))
}

fn folder_of(url: &Url) -> &str {
    url.path().trim_end_matches('/').trim_end_matches("/json/version")
}

async fn socket_address(url: &Url, headers: &HeaderMap) -> Result<Url> {
    if url.scheme().starts_with("ws") {
        return Ok(url.clone());
    }
    // Behind a proxy the browser names its own address, and the headers were meant for this one.
    let (mut address, folder) = (url.clone(), folder_of(url));
    let _ = address.set_scheme(if url.scheme() == "https" { "wss" } else { "ws" });
    // Debugging that was turned on in chrome://inspect serves no documents.
    let Some(version) = get_json(url, "version", headers).await? else {
        address.set_path(&format!("{folder}{BROWSER_PATH}"));
        return Ok(address);
    };
    let named = version["webSocketDebuggerUrl"].as_str().and_then(|named| Url::parse(named).ok());
    let named = named.ok_or_else(|| failed(url, "it names no debugging socket"))?;
    address.set_path(&format!("{folder}{}", named.path().strip_prefix(folder).unwrap_or(named.path())));
    address.set_query(named.query().or(url.query()));
    Ok(address)
}

/// `url` is the socket itself (ws, wss) or the debugging port (http, https), with or without `user:password@`.
pub async fn attach(url: &Url, headers: &HeaderMap, op: &Op) -> Result<Transport> {
    let mut headers = headers.clone();
    if !url.username().is_empty() || url.password().is_some() {
        let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let basic = format!("Basic {}", BASE64_STANDARD.encode(percent_decode_str(&login).collect::<Vec<_>>()));
        headers.entry(AUTHORIZATION).or_insert(basic.parse().map_err(|cause| failed(url, cause))?);
    }
    op.waiting_for(format!("the browser at {} to answer", authority(url)));
    let address = socket_address(url, &headers).await?;
    if address.path().contains(BROWSER_PATH) {
        let asks = "a person to press Allow, if the browser is asking whether to allow remote debugging";
        op.waiting_for(format!("the browser at {} to accept the connection, or for {asks}", authority(url)));
    }
    connect(&address, &headers).await
}

pub async fn connect(url: &Url, headers: &HeaderMap) -> Result<Transport> {
    let mut request = url.as_str().into_client_request().map_err(|cause| failed(url, cause))?;
    request.headers_mut().extend(headers.clone());
    let limit = Some(LARGEST_MESSAGE);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit).read_buffer_size(32 << 10);
    let opened = tokio_tungstenite::client_async_with_config(request, dial(url).await?, Some(config)).await;
    let opened = opened.map_err(|cause| match cause {
        SocketError::Http(reply) if reply.status() == StatusCode::FORBIDDEN && url.path().ends_with(BROWSER_PATH) => {
            Error {
                hint: "Ask the person to press Allow, then call again.".into(),
                ..failed(url, "it was not allowed")
            }
        }
        cause => failed(url, cause),
    });
    let (mut sink, mut source) = opened?.0.split();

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
