//! Plain HTTP through a proxy that tunnels only to TLS ports, as most are set up to do: each request is readdressed.

use super::network::Stream;
use futures_util::TryFutureExt;
use hyper::body::Incoming;
use hyper::header::{HOST, HeaderValue, PROXY_AUTHORIZATION};
use hyper::{Request, client, server, service::service_fn};
use hyper_util::rt::TokioIo;
use std::io;
use std::sync::Arc;
use tokio::sync::Mutex;

const BUFFER_BYTES: usize = 32 * 1024;

/// A stream that behaves as `host`'s port 80. A request can reach no other host, whatever it says.
pub async fn through(proxy: Stream, host: String, login: Option<HeaderValue>) -> io::Result<Stream> {
    let handshake = client::conn::http1::Builder::new().preserve_header_case(true).handshake(TokioIo::new(proxy));
    let (sender, to_proxy) = handshake.await.map_err(io::Error::other)?;
    let sender = Arc::new(Mutex::new(sender));
    let readdress = service_fn(move |mut request: Request<Incoming>| {
        let (sender, host, login) = (sender.clone(), host.clone(), login.clone());
        async move {
            let path = request.uri().path_and_query().map(|it| it.as_str()).filter(|it| it.starts_with('/'));
            *request.uri_mut() = format!("http://{host}{}", path.unwrap_or("/")).parse().map_err(io::Error::other)?;
            request.headers_mut().insert(HOST, host.parse().map_err(io::Error::other)?);
            request.headers_mut().extend(login.map(|login| (PROXY_AUTHORIZATION, login)));
            let mut sender = sender.lock().await;
            sender.ready().await.map_err(io::Error::other)?;
            sender.send_request(request).map_err(io::Error::other).await
        }
    });
    let (near, far) = tokio::io::duplex(BUFFER_BYTES);
    tokio::spawn(to_proxy);
    tokio::spawn(
        server::conn::http1::Builder::new().preserve_header_case(true).serve_connection(TokioIo::new(far), readdress),
    );
    Ok(Box::new(near))
}
