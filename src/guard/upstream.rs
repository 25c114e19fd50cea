//! The proxy that the guard sends its connections through: HTTP `CONNECT` or SOCKS5.

use super::network::Stream;
use crate::error::{Error, Result};
use crate::policy::{Host, unquote};
use base64::prelude::{BASE64_STANDARD, Engine};
use fast_socks5::client::{Config, Socks5Stream};
use fast_socks5::util::target_addr::TargetAddr;
use fast_socks5::{AuthenticationMethod, Socks5Command};
use http_body_util::Empty;
use hyper::client::conn::http1;
use hyper::{Request, header};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use std::{fmt, io};
use url::Url;

/// SOCKS5 gives each of them one byte for its length.
const MAX_SOCKS_CREDENTIAL_BYTES: usize = 255;

/// Neither `Display` nor `Debug` shows the login.
#[derive(Clone)]
pub struct Upstream {
    protocol: Protocol,
    pub(super) host: Host,
    pub(super) port: u16,
    login: Option<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    Http,
    Socks5,
}

impl Upstream {
    /// Reads `http://`, `socks5://` or a bare `host:port` (HTTP), each with an optional `user:password@`.
    pub fn parse(proxy: &str) -> Result<Upstream> {
        // No message quotes the input: in a malformed one, any part could be the password.
        let invalid = |problem: &str| {
            let hint = "Write it like http://host:8080 or socks5://user:password@host:1080.";
            Error::invalid(format!("The proxy option {problem}."), hint)
        };
        let text = unquote(proxy);
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        let protocol = match scheme.to_ascii_lowercase().as_str() {
            "http" => Protocol::Http,
            "socks" | "socks5" | "socks5h" => Protocol::Socks5,
            _ => return Err(invalid("has a scheme other than http or socks5")),
        };
        // Split off first, because people leave the # / ? and @ of a password unescaped.
        let (login, server) = rest.rsplit_once('@').map_or((None, rest), |(login, server)| (Some(login), server));
        let url = Url::parse(&format!("proxy://{server}")).ok().filter(|url| matches!(url.path(), "" | "/"));
        let (host, port) = url
            .and_then(|url| Some((Host::parse(url.host_str()?)?, url.port())))
            .ok_or_else(|| invalid("is not a host and a port"))?;

        let decode = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let login = login.map(|login| login.split_once(':').unwrap_or((login, "")));
        let login = login.map(|(user, password)| (decode(user), decode(password)));
        let longest = login.as_ref().map_or(0, |(user, password)| user.len().max(password.len()));
        if protocol == Protocol::Socks5 && longest > MAX_SOCKS_CREDENTIAL_BYTES {
            return Err(invalid("has a user or password longer than the 255 bytes that SOCKS5 allows"));
        }
        let port = port.unwrap_or(if protocol == Protocol::Http { 80 } else { 1080 });
        Ok(Upstream { protocol, host, port, login })
    }

    /// Turns a stream to the proxy into a stream to `host`.
    pub(super) async fn tunnel(&self, stream: Stream, host: &Host, port: u16) -> io::Result<Stream> {
        match self.protocol {
            Protocol::Http => self.http_tunnel(stream, format!("{host}:{port}")).await,
            Protocol::Socks5 => self.socks_tunnel(stream, host, port).await.map_err(|cause| match cause {
                fast_socks5::SocksError::AuthenticationRejected(_) => io::Error::other("it rejected the login"),
                fast_socks5::SocksError::ReplyError(reply) => io::Error::other(format!("it answered \"{reply}\"")),
                cause => io::Error::other(cause.to_string().trim_end_matches('.')),
            }),
        }
    }

    pub(super) fn basic_login(&self) -> Option<header::HeaderValue> {
        let (user, password) = self.login.as_ref()?;
        format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))).parse().ok()
    }

    /// A proxy that will not tunnel there fails it as `Unsupported`.
    async fn http_tunnel(&self, stream: Stream, authority: String) -> io::Result<Stream> {
        let mut request = Request::connect(&authority).header(header::HOST, &authority);
        if let Some(login) = self.basic_login() {
            request = request.header(header::PROXY_AUTHORIZATION, login);
        }
        let request = request.body(Empty::<&'static [u8]>::new()).map_err(io::Error::other)?;
        let handshake = http1::Builder::new().title_case_headers(true).handshake(TokioIo::new(stream));
        let (mut sender, connection) = handshake.await.map_err(io::Error::other)?;
        let drive = async { connection.with_upgrades().await.map_err(io::Error::other) };
        let ask = async {
            let response = sender.send_request(request).await.map_err(io::Error::other)?;
            if !response.status().is_success() {
                let will_not = matches!(response.status().as_u16(), 403 | 405 | 501);
                let kind = if will_not { io::ErrorKind::Unsupported } else { io::ErrorKind::Other };
                return Err(io::Error::new(kind, format!("it answered {}", response.status())));
            }
            hyper::upgrade::on(response).await.map_err(io::Error::other)
        };
        let (tunnel, ()) = tokio::try_join!(ask, drive)?;
        Ok(Box::new(TokioIo::new(tunnel)))
    }

    async fn socks_tunnel(&self, stream: Stream, host: &Host, port: u16) -> fast_socks5::Result<Stream> {
        let login =
            self.login.clone().map(|(username, password)| AuthenticationMethod::Password { username, password });
        let target = match host {
            Host::Name(name) => TargetAddr::Domain(name.clone(), port),
            Host::Address(address) => TargetAddr::Ip((*address, port).into()),
        };
        let mut socks = Socks5Stream::use_stream(stream, login, Config::default()).await?;
        socks.request(Socks5Command::TCPConnect, target).await?;
        Ok(socks.get_socket())
    }
}

impl fmt::Display for Upstream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.protocol == Protocol::Http { "http" } else { "socks5" };
        write!(formatter, "{scheme}://{}:{}", self.host, self.port)
    }
}

impl fmt::Debug for Upstream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
