//! Who may reach the panel: whoever has its token, names a loopback host, and is not another site's page.

use crate::error::{Error, Result};
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{StatusCode, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use subtle::ConstantTimeEq;

/// No `frame-ancestors`: hosts show the panel in a frame, and a page without the token cannot.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; \
         form-action 'none'; require-trusted-types-for 'script'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; 24];
        getrandom::fill(&mut bytes).map_err(|cause| Error::io("get random numbers", cause))?;
        Ok(Self(base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bytes)))
    }

    /// The path that every route is under.
    pub fn folder(&self) -> String {
        format!("/{}/", self.0)
    }

    fn admits(&self, request: &Request) -> Option<()> {
        let given = request.uri().path().split('/').nth(1)?;
        let host = request.headers().get(header::HOST)?.to_str().ok()?;
        // Any port, so that a forwarded one works. It is the name that a rebound domain cannot fake.
        let on_loopback = matches!(host.parse::<Authority>().ok()?.host(), "127.0.0.1" | "localhost" | "[::1]");
        let origin = request.headers().get(header::ORIGIN);
        let from_itself = origin.is_none_or(|origin| *origin == format!("http://{host}"));
        (bool::from(given.as_bytes().ct_eq(self.0.as_bytes())) && on_loopback && from_itself).then_some(())
    }
}

pub async fn guard(State(token): State<Token>, request: Request, next: Next) -> Response {
    let mut response = match token.admits(&request) {
        None => (StatusCode::FORBIDDEN, "Open the panel at the whole address that was given for it.").into_response(),
        // Copying an address often loses its last slash.
        Some(()) if request.uri().path().matches('/').count() == 1 => {
            axum::response::Redirect::temporary(&token.folder()).into_response()
        }
        Some(()) => next.run(request).await,
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
