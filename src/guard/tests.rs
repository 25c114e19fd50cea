//! The real network is used only for servers these tests start. Every other address exists only in `Fake`.

use super::*;
use fast_socks5::client::{Config, Socks5Stream};
use fast_socks5::util::target_addr::TargetAddr;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::net::IpAddr;
use tokio::io::{AsyncBufReadExt, AsyncReadExt};

const HANG_LIMIT: Duration = Duration::from_secs(20);

/// Gives each lookup the next answer. Every address echoes, except those listed as refusing or silent.
#[derive(Clone, Default)]
struct Fake {
    answers: Arc<Mutex<Vec<&'static str>>>,
    dialled: Arc<Mutex<Vec<String>>>,
    refusing: &'static [&'static str],
    silent: &'static [&'static str],
}

impl Fake {
    fn answering(answers: &[&'static str]) -> Fake {
        Fake { answers: Arc::new(Mutex::new(answers.iter().rev().copied().collect())), ..Fake::default() }
    }
}

impl Network for Fake {
    async fn resolve(&self, _: &str) -> io::Result<Vec<IpAddr>> {
        let answer = self.answers.lock().pop().ok_or(io::ErrorKind::NotFound)?;
        Ok(answer.split(' ').map(|address| address.parse().unwrap()).collect())
    }

    async fn dial(&self, address: SocketAddr) -> io::Result<Stream> {
        let address = address.ip().to_string();
        self.dialled.lock().push(address.clone());
        if self.refusing.contains(&&*address) {
            return Err(io::ErrorKind::ConnectionRefused.into());
        }
        if self.silent.contains(&&*address) {
            std::future::pending::<()>().await;
        }
        let (near, far) = io::duplex(1024);
        tokio::spawn(echo(far));
        Ok(Box::new(near))
    }
}

/// Resolves like `Fake`, and dials nothing but one server of the test.
struct OnlyProxy(Fake, SocketAddr);

impl Network for OnlyProxy {
    async fn resolve(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        self.0.resolve(name).await
    }

    async fn dial(&self, address: SocketAddr) -> io::Result<Stream> {
        assert_eq!(address, self.1);
        System.dial(address).await
    }
}

struct Client {
    guard: Guard,
    refusals: Arc<Mutex<Vec<Refusal>>>,
}

impl Client {
    async fn new(options: Value, proxy: Option<String>, network: impl Network) -> Client {
        let policy = Arc::new(Policy::new(&serde_json::from_value(options).unwrap()).unwrap());
        let chosen = proxy.map(|proxy| Proxies::Chosen(Upstream::parse(&proxy).unwrap()));
        let router = Router::new(policy, chosen.unwrap_or(Proxies::Variables(Default::default())), network);
        let refusals = Arc::new(Mutex::new(Vec::new()));
        let seen = refusals.clone();
        Client { guard: Guard::listen(router, move |refusal| seen.lock().push(refusal)).await.unwrap(), refusals }
    }

    /// Sends every host as a name, as Chromium does.
    async fn request(&self, command: Socks5Command, host: &str, port: u16) -> fast_socks5::Result<TcpStream> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.guard.port())).await?;
        let mut socks = Socks5Stream::use_stream(stream, None, Config::default()).await?;
        timeout(HANG_LIMIT, socks.request(command, TargetAddr::Domain(host.into(), port))).await.unwrap()?;
        Ok(socks.get_socket())
    }

    async fn assert_echoes(&self, host: &str, port: u16) -> TcpStream {
        let mut stream = self.request(Socks5Command::TCPConnect, host, port).await.unwrap();
        stream.write_u32(7).await.unwrap();
        assert_eq!(timeout(HANG_LIMIT, stream.read_u32()).await.unwrap().unwrap(), 7);
        stream
    }

    async fn assert_refused(&self, host: &str, code: Code, reason: &str) -> Refusal {
        self.request(Socks5Command::TCPConnect, host, 80).await.expect_err(host);
        let refusal = self.refusals.lock().pop().expect("the refusal is reported before the reply");
        assert_eq!((refusal.error.code, refusal.port), (code, 80), "{host}");
        assert!(refusal.error.message.contains(reason), "{}", refusal.error);
        refusal
    }
}

async fn echo(stream: impl network::Duplex) {
    let (mut reader, mut writer) = io::split(stream);
    io::copy(&mut reader, &mut writer).await.ok();
}

/// Serves one connection on loopback.
async fn server<Serving: Future<Output: Send + 'static> + Send>(
    serve: impl FnOnce(TcpStream) -> Serving + Send + 'static,
) -> (SocketAddr, JoinHandle<Serving::Output>) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    (listener.local_addr().unwrap(), tokio::spawn(async move { serve(listener.accept().await.unwrap().0).await }))
}

/// Answers one `CONNECT` with `status`, echoes, and gives back the request.
async fn http_proxy(status: &'static str) -> (SocketAddr, JoinHandle<String>) {
    server(move |stream| async move {
        let (mut stream, mut head) = (BufReader::new(stream), String::new());
        while stream.read_line(&mut head).await.unwrap() > 2 {}
        stream.write_all(format!("HTTP/1.1 {status}\r\n\r\n").as_bytes()).await.unwrap();
        echo(stream).await;
        head
    })
    .await
}

#[tokio::test]
async fn a_large_reply_arrives_whole_and_then_ends() {
    let body: Vec<u8> = (0..4_000_000u32).map(|index| (index % 251) as u8).collect();
    let sent = body.clone();
    let (address, _) = server(|mut stream| async move { stream.write_all(&sent).await }).await;
    let client = Client::new(json!({}), None, System).await;
    let mut stream = client.request(Socks5Command::TCPConnect, "127.0.0.1", address.port()).await.unwrap();
    let mut received = Vec::new();
    timeout(HANG_LIMIT, stream.read_to_end(&mut received)).await.unwrap().unwrap();
    assert!(received == body);
}

#[tokio::test]
async fn dropping_the_guard_cuts_connections_and_stops_listening() {
    let (address, served) = server(echo).await;
    let client = Client::new(json!({}), None, System).await;
    let mut stream = client.assert_echoes("127.0.0.1", address.port()).await;
    let listening = client.guard.server.abort_handle();
    drop(client);
    assert!(timeout(HANG_LIMIT, stream.read_u8()).await.unwrap().is_err());
    timeout(HANG_LIMIT, served).await.unwrap().unwrap();
    assert!(listening.is_finished());
}

#[tokio::test]
async fn a_refused_host_is_neither_resolved_nor_dialled() {
    let fake = Fake::answering(&["11.0.0.1"]);
    let client = Client::new(json!({ "blockHosts": ["ads.test"], "allowLoopback": false }), None, fake.clone()).await;
    let table = [
        ("x.ADS.test.", "blockHosts"),
        ("app.localhost", "allowLoopback"),
        ("0x7f.1", "allowLoopback"),
        ("169.254.169.254", "metadata"),
        ("a b", "not a valid host"),
    ];
    for (host, rule) in table {
        assert_eq!(client.assert_refused(host, Code::PolicyBlocked, rule).await.host, host);
    }
    assert_eq!(client.assert_refused("::1", Code::PolicyBlocked, "allowLoopback").await.host, "[::1]");
    assert_eq!((fake.answers.lock().len(), fake.dialled.lock().len()), (1, 0));
}

#[tokio::test]
async fn every_resolved_address_is_checked() {
    let fake = Fake::answering(&["11.0.0.1 10.0.0.1", "::ffff:127.0.0.1", "169.254.169.254", "11.0.0.9"]);
    let options = json!({
        "allowHosts": ["a.test"], "blockHosts": ["11.0.0.9"], "allowLoopback": false, "allowPrivateNetwork": false,
    });
    let client = Client::new(options, None, fake.clone()).await;
    for rule in ["allowPrivateNetwork", "allowLoopback", "metadata", "blockHosts"] {
        client.assert_refused("a.test", Code::PolicyBlocked, rule).await;
    }
    assert!(fake.dialled.lock().is_empty());
}

#[tokio::test]
async fn a_public_name_never_leads_inside() {
    let answers = ["10.0.0.1", "11.0.0.1", "11.0.0.2", "127.0.0.1", "10.0.0.2 11.0.0.3"];
    let fake = Fake { refusing: &["11.0.0.3"], ..Fake::answering(&answers) };
    let client = Client::new(json!({}), None, fake.clone()).await;
    for host in ["intranet.test", "a.test", "a.test"] {
        client.assert_echoes(host, 80).await;
    }
    client.assert_refused("A.test.", Code::PolicyBlocked, "DNS rebinding").await;
    client.assert_refused("mixed.test", Code::NavigationFailed, "connection refused").await;
    assert_eq!(*fake.dialled.lock(), ["10.0.0.1", "11.0.0.1", "11.0.0.2", "11.0.0.3"]);
}

#[tokio::test]
async fn a_dead_address_gives_way_to_the_next() {
    let fake = Fake { refusing: &["::1"], silent: &["2600::1"], ..Fake::answering(&["2600::1 11.0.0.1"]) };
    let client = Client::new(json!({}), None, fake.clone()).await;
    client.assert_echoes("app.localhost", 80).await;
    client.assert_echoes("a.test", 80).await;
    assert_eq!(*fake.dialled.lock(), ["::1", "127.0.0.1", "2600::1", "11.0.0.1"]);
    client.assert_refused("unknown.test", Code::NavigationFailed, "no such host").await;
}

#[tokio::test]
async fn other_protocols_and_commands_are_turned_away() {
    let fake = Fake::default();
    let client = Client::new(json!({}), None, fake.clone()).await;
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, client.guard.port())).await.unwrap();
    stream.write_all(b"GET / HTTP/1.1\r\n\r\n").await.unwrap();
    assert!(timeout(HANG_LIMIT, stream.read_u8()).await.unwrap().is_err());
    for command in [Socks5Command::UDPAssociate, Socks5Command::TCPBind] {
        client.request(command, "localhost", 80).await.unwrap_err();
    }
    assert!(fake.dialled.lock().is_empty());
    client.assert_echoes("localhost", 80).await;
}

#[tokio::test]
async fn an_http_proxy_gets_the_name_and_the_login() {
    let (address, head) = http_proxy("200 OK").await;
    let (proxy, network) = (format!("ada:p%40#s@{address}"), OnlyProxy(Fake::default(), address));
    let client = Client::new(json!({ "blockHosts": ["ads.test"] }), Some(proxy), network).await;
    client.assert_refused("ads.test", Code::PolicyBlocked, "blockHosts").await;
    client.assert_echoes("a.test", 443).await;
    let head = timeout(HANG_LIMIT, head).await.unwrap().unwrap();
    assert!(head.starts_with("CONNECT a.test:443 HTTP/1.1\r\n"), "{head}");
    assert!(head.contains("Proxy-Authorization: Basic YWRhOnBAI3M=\r\n"), "{head}");
}

#[tokio::test]
async fn under_an_address_rule_the_proxy_gets_the_checked_address() {
    let (address, head) = http_proxy("200 OK").await;
    let network = OnlyProxy(Fake::answering(&["127.0.0.1", "2600::1"]), address);
    let client = Client::new(json!({ "allowLoopback": false }), Some(address.to_string()), network).await;
    client.assert_refused("inside.test", Code::PolicyBlocked, "allowLoopback").await;
    client.assert_echoes("a.test", 443).await;
    assert!(timeout(HANG_LIMIT, head).await.unwrap().unwrap().starts_with("CONNECT [2600::1]:443 "));
}

#[tokio::test]
async fn a_socks_proxy_gets_the_name_and_the_login() {
    let (address, asked) = server(|stream| async {
        let login = |user: String, password: String| user == "ada" && password == "secret";
        let (session, _) = Socks5ServerProtocol::accept_password_auth(stream, login).await.unwrap();
        let (request, _, target) = session.read_command().await.unwrap();
        echo(request.reply_success((Ipv4Addr::UNSPECIFIED, 0).into()).await.unwrap()).await;
        target.to_string()
    })
    .await;
    let proxy = format!("socks5://ada:secret@{address}");
    let client = Client::new(json!({}), Some(proxy), OnlyProxy(Fake::default(), address)).await;
    client.assert_echoes("a.test", 443).await;
    assert_eq!(timeout(HANG_LIMIT, asked).await.unwrap().unwrap(), "a.test:443");
}

#[tokio::test]
async fn a_failing_proxy_is_named_and_never_bypassed() {
    let (address, _) = http_proxy("407 Proxy Authentication Required").await;
    let proxy = format!("http://ada:secret@{address}");
    let client = Client::new(json!({}), Some(proxy), OnlyProxy(Fake::default(), address)).await;
    let reason = format!("the proxy http://{address} failed: it answered 407");
    client.assert_refused("a.test", Code::NavigationFailed, &reason).await;

    let fake = Fake { refusing: &["10.0.0.8"], ..Fake::answering(&["11.0.0.1"]) };
    let client = Client::new(json!({}), Some("socks5://10.0.0.8".into()), fake.clone()).await;
    client.assert_refused("a.test", Code::NavigationFailed, "socks5://10.0.0.8:1080 failed: connection refused").await;
    assert_eq!(*fake.dialled.lock(), ["10.0.0.8"]);
}

#[test]
fn a_proxy_is_read_as_typed_and_its_password_never_shown() {
    let table = [
        (" Proxy.test:3128\n", "http://proxy.test:3128"),
        ("\"HTTP://ada:se/cr@et@proxy.test/\"", "http://proxy.test:80"),
        ("socks5h://ada:secret@[::1]:9050", "socks5://[::1]:9050"),
    ];
    for (typed, shown) in table {
        assert_eq!(format!("{:?}", Upstream::parse(typed).unwrap()), shown);
    }
    let long = format!("socks5://ada:{}@a.test", "secret".repeat(50));
    for typed in
        ["", "https://ada:secret@a.test", "ada:secret", "ada:secret@", "a.test:1:ada:secret", "a.test/x.pac", &long]
    {
        let error = Upstream::parse(typed).unwrap_err();
        assert_eq!(error.code, Code::InvalidArgument);
        assert!(!error.to_string().contains("secret"), "{error}");
    }
}

#[tokio::test]
async fn with_no_guard_a_plain_name_is_looked_up_once_and_judged() {
    let policy = Arc::new(Policy::new(&Default::default()).unwrap());
    let lookout = Lookout::new(Fake::answering(&["93.184.215.14 169.254.169.254", "93.184.215.14"]));
    let check = |url: &str| lookout.check(&policy, &url.parse().unwrap());
    for _ in 0..2 {
        let refusal = check("http://sly.example.com/latest").unwrap().await.unwrap_err();
        assert!(refusal.message.contains("resolves to 169.254.169.254"), "{refusal}");
    }
    for url in ["http://example.com/", "http://unknown.example.com/"] {
        check(url).unwrap().await.unwrap();
    }
    for url in ["https://sly.example.com/", "http://127.0.0.1/", "http://app.localhost/", "http://shop.test/"] {
        assert!(check(url).is_none(), "{url}");
    }
}
