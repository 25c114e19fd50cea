//! The guard's edge: looking names up and dialling addresses.

use futures_util::stream::{FuturesUnordered, StreamExt};
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::timeout;

/// How long one address is tried alone, as RFC 8305 recommends.
const HEAD_START: Duration = Duration::from_millis(250);

pub trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

pub type Stream = Box<dyn Duplex>;

pub trait Network: Send + Sync + 'static {
    fn resolve(&self, name: &str) -> impl Future<Output = io::Result<Vec<IpAddr>>> + Send;
    fn dial(&self, address: SocketAddr) -> impl Future<Output = io::Result<Stream>> + Send;
}

pub struct System;

impl Network for System {
    async fn resolve(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        Ok(lookup_host((name, 0)).await?.map(|found| found.ip()).collect())
    }

    async fn dial(&self, address: SocketAddr) -> io::Result<Stream> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(Box::new(stream))
    }
}

/// The first attempt to succeed. The next address is tried as soon as one fails or has had its head start.
pub async fn first_to_connect<Attempt: Future<Output = io::Result<Stream>>>(
    addresses: Vec<IpAddr>,
    attempt: impl Fn(IpAddr) -> Attempt,
) -> io::Result<Stream> {
    let mut waiting = addresses.into_iter();
    let mut running = FuturesUnordered::new();
    let mut failure = io::Error::from(io::ErrorKind::AddrNotAvailable);
    loop {
        running.extend(waiting.next().map(&attempt));
        match timeout(HEAD_START, running.next()).await {
            Ok(Some(Ok(stream))) => return Ok(stream),
            // "Refused" from one address says more than "no route" from a family this machine lacks.
            Ok(Some(Err(cause))) if failure.kind() != io::ErrorKind::ConnectionRefused => failure = cause,
            Ok(None) => return Err(failure),
            Ok(Some(Err(_))) | Err(_) => {}
        }
    }
}
