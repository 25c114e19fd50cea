//! The control panel: a page on loopback where a person watches the browser and takes over.

mod access;
mod journal;
mod visit;

use crate::browser::Browser;
use crate::error::{Error, Result};
use access::Token;
use axum::Router;
use axum::extract::{State, WebSocketUpgrade};
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use axum::routing::get;
use axum::serve::ListenerExt;
use journal::Journal;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

const FILES: [(&str, &str, &str); 3] = [
    ("", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("panel.css", "text/css; charset=utf-8", include_str!("page/panel.css")),
    ("panel.js", "text/javascript; charset=utf-8", include_str!("../injected/generated/panel.js")),
];
/// A paste is the largest thing that the page sends.
const LARGEST_MESSAGE: usize = 1 << 20;
/// How long a request that is under way may hold up closing.
const LAST_REQUESTS: Duration = Duration::from_millis(500);

pub struct Panel {
    /// With its token.
    pub url: String,
    /// Cancel it to close the panel.
    pub closed: CancellationToken,
    browser: Arc<Browser>,
    token: Token,
    journal: Journal,
    /// Whether the last Take over has not been followed by a Hand back.
    has_taken_over: AtomicBool,
}

impl Panel {
    /// Listens at once, on a free port. The future answers requests until the panel is closed.
    pub fn open(browser: Arc<Browser>) -> Result<(Arc<Self>, impl Future<Output = Result<()>>)> {
        let failed = |cause| Error::io("listen on a loopback port", cause);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let (token, activity) = (Token::new()?, browser.activity());
        let panel = Arc::new(Self {
            url: format!("http://{}{}", listener.local_addr().map_err(failed)?, token.folder()),
            closed: CancellationToken::new(),
            browser,
            token,
            journal: Journal::default(),
            has_taken_over: AtomicBool::new(false),
        });
        Ok((panel.clone(), async move {
            let listener = tokio::net::TcpListener::from_std(listener).map_err(failed)?;
            let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
            let server = axum::serve(listener, panel.routes());
            tokio::select! {
                _ = server.with_graceful_shutdown(panel.closed.clone().cancelled_owned()).into_future() => {}
                () = async { panel.closed.cancelled().await; tokio::time::sleep(LAST_REQUESTS).await } => {}
                () = panel.journal.keep(activity) => {}
            }
            // With the panel gone, nobody could hand the browser back.
            if panel.has_taken_over.load(Ordering::Relaxed) {
                panel.browser.take_over(false);
            }
            Ok(())
        }))
    }

    fn routes(self: &Arc<Self>) -> Router {
        // The token is a parameter and not part of the route, since routes are not compared in constant time.
        let files = FILES.into_iter().fold(Router::new(), |router, (name, kind, text)| {
            router.route(&format!("/{{token}}/{name}"), get(async move || ([(CONTENT_TYPE, kind)], text)))
        });
        files
            .route("/{token}/socket", get(connect))
            .layer(axum::middleware::from_fn_with_state(self.token.clone(), access::guard))
            .with_state(self.clone())
    }
}

async fn connect(State(panel): State<Arc<Panel>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE);
    upgrade.on_upgrade(|socket| visit::attend(panel, socket))
}
