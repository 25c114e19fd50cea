//! The control panel: a page on loopback where a person watches the browser and takes over.

mod access;
mod files;
mod input;
mod journal;
mod visit;

use crate::browser::Browser;
use crate::error::{Error, Result};
use access::Token;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use files::Files;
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
    files: Files,
    /// Whether the last Take over was made here, and no Hand back has followed.
    has_control: AtomicBool,
}

impl Panel {
    /// Listens at once, on a free port. The future answers requests until the panel is closed.
    pub fn open(browser: Arc<Browser>) -> Result<(Arc<Self>, impl Future<Output = Result<()>>)> {
        let failed = |cause| Error::io("listen on a loopback port", cause);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let (token, activity, downloads) = (Token::new()?, browser.activity(), browser.saved_downloads());
        browser.handover.panels.send_modify(|panels| panels.served += 1);
        let panel = Arc::new(Self {
            url: format!("http://{}{}", listener.local_addr().map_err(failed)?, token.folder()),
            closed: CancellationToken::new(),
            browser,
            token,
            journal: Journal::default(),
            files: Files::default(),
            has_control: AtomicBool::new(false),
        });
        Ok((panel.clone(), async move {
            let listener = tokio::net::TcpListener::from_std(listener).map_err(failed)?;
            let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
            let server = axum::serve(listener, panel.routes());
            tokio::select! {
                _ = server.with_graceful_shutdown(panel.closed.clone().cancelled_owned()).into_future() => {}
                () = async { panel.closed.cancelled().await; tokio::time::sleep(LAST_REQUESTS).await } => {}
                () = panel.journal.keep(activity) => {}
                () = panel.files.offer_each(downloads) => {}
            }
            panel.files.forget_given();
            let panels = &panel.browser.handover.panels;
            panels.send_modify(|panels| panels.served -= 1);
            // With the panel gone, nobody could hand the browser back.
            if panel.has_control.load(Ordering::Relaxed) {
                panel.take_over(false);
            }
            Ok(())
        }))
    }

    fn take_over(&self, taken: bool) {
        self.has_control.store(taken, Ordering::Relaxed);
        self.browser.take_over(taken);
        self.browser.handover.panels.send_modify(|panels| panels.have_taken_over = taken);
    }

    fn routes(self: &Arc<Self>) -> Router {
        // The token is a parameter and not part of the route, since routes are not compared in constant time.
        let files = FILES.into_iter().fold(Router::new(), |router, (name, kind, text)| {
            router.route(&format!("/{{token}}/{name}"), get(async move || ([(CONTENT_TYPE, kind)], text)))
        });
        files
            .route("/{token}/socket", get(connect))
            .route("/{token}/given/{name}", post(take_file).layer(DefaultBodyLimit::max(files::LARGEST_GIVEN)))
            .route("/{token}/saved/{number}", get(serve_file))
            .layer(axum::middleware::from_fn_with_state(self.token.clone(), access::guard))
            .with_state(self.clone())
    }
}

async fn connect(State(panel): State<Arc<Panel>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE);
    upgrade.on_upgrade(|socket| visit::attend(panel, socket))
}

async fn take_file(
    State(panel): State<Arc<Panel>>,
    Path((_, name)): Path<(String, String)>,
    content: Bytes,
) -> std::result::Result<String, (StatusCode, String)> {
    let taken = panel.files.take(&name, content).await;
    taken.map(|number| number.to_string()).map_err(|cause| (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()))
}

async fn serve_file(
    State(panel): State<Arc<Panel>>,
    Path((_, number)): Path<(String, usize)>,
) -> std::result::Result<Response, StatusCode> {
    panel.files.serve(number).await.ok_or(StatusCode::NOT_FOUND)
}
