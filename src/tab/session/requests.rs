//! A tab's log of requests. The browser keeps the bodies, until they are asked for.

use super::Since;
use super::sign_ins::SignIns;
use crate::cdp::Session;
use crate::cdp::commands::{Body, GetResponse};
use crate::cdp::events::{self, Event};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::state::ABORTED;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;
use tokio::time::{Instant, timeout};

const MOST_KEPT: usize = 1000;
const LONGEST_URL: usize = 2000;
const LONGEST_BODY: usize = 20_000;
/// A body that the page has not read is still on its way when the action ends.
const BODY_PATIENCE: Duration = Duration::from_secs(1);

/// Which requests to list.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct RequestsOptions {
    /// Only those with each of these words in their method, address, status or type.
    find: Option<String>,
    /// Only those that got no reply, or a status of 400 or more.
    failed: Option<bool>,
    /// The current page's by default.
    since: Option<Since>,
}

/// One request. Each step of a redirect is one.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RequestEntry {
    /// For `response`, such as `r12`.
    id: String,
    /// Such as `GET`.
    method: String,
    /// Up to 2,000 characters.
    url: String,
    /// 0 while there is no reply.
    status: u16,
    /// Such as `document`, `fetch`, `xhr`, `script` or `image`.
    r#type: String,
    /// How long it took, or has taken so far.
    ms: u32,
    /// The browser's reason, if it broke off, such as `net::ERR_CONNECTION_REFUSED`.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// The reply to a request.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ResponseDetails {
    /// The request that it answers.
    request: RequestEntry,
    /// By lower-case name. Those that could sign someone in are `[redacted]`.
    headers: BTreeMap<String, String>,
    /// Up to 20,000 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<String>,
    /// Why there is no `body`.
    #[serde(skip_serializing_if = "Option::is_none")]
    why_no_body: Option<String>,
}

struct Logged {
    entry: RequestEntry,
    /// The browser's id, which the steps of a redirect share.
    request: String,
    session: String,
    headers: BTreeMap<String, String>,
    began: Instant,
    ended: Option<Instant>,
}

impl Logged {
    fn has_empty_reply(&self) -> bool {
        self.entry.status == 204
            || self.headers.iter().any(|(name, value)| name.eq_ignore_ascii_case("content-length") && value == "0")
    }
}

#[derive(Default)]
pub struct Requests {
    kept: VecDeque<Logged>,
    count: u64,
    sign_ins: SignIns,
    /// When the current page was asked for.
    page_began: Option<Instant>,
}

impl Requests {
    /// Whether the current page is waiting for any.
    pub fn are_under_way(&self) -> bool {
        self.kept.iter().any(|it| it.ended.is_none() && Some(it.began) >= self.page_began)
    }

    fn unfinished(&mut self, request: &str) -> Option<&mut Logged> {
        self.kept.iter_mut().rev().find(|it| it.request == request).filter(|it| it.ended.is_none())
    }

    fn note_reply(&mut self, request: &str, response: &events::Response) -> Option<&mut Logged> {
        let logged = self.unfinished(request)?;
        (logged.entry.status, logged.headers) = (response.status, response.headers.clone());
        Some(logged)
    }

    fn note_end(&mut self, request: &str, error: Option<&String>, now: Instant) {
        if let Some(logged) = self.unfinished(request) {
            // The browser reports a reply with nothing to read as aborted, though all of it has come.
            let error = error.filter(|error| *error != ABORTED || !logged.has_empty_reply());
            (logged.ended, logged.entry.error) = (Some(now), error.cloned());
        }
    }

    fn note_start(&mut self, session: &str, sent: &events::RequestSent, now: Instant) {
        if let Some(redirect) = sent.redirect_response.as_ref().and_then(|it| self.note_reply(&sent.request_id, it)) {
            redirect.ended = Some(now);
        }
        self.sign_ins.learn(&sent.request.headers);
        if self.kept.len() == MOST_KEPT {
            self.kept.pop_front();
        }
        self.count += 1;
        let entry = RequestEntry {
            id: format!("r{}", self.count),
            method: sent.request.method.clone(),
            // More is kept than is shown, for secrets that are only tracked later.
            url: sent.request.url.chars().take(4 * LONGEST_URL).collect(),
            status: 0,
            r#type: sent.r#type.to_lowercase(),
            ms: 0,
            error: None,
        };
        let (request, session) = (sent.request_id.clone(), session.to_owned());
        self.kept.push_back(Logged { entry, request, session, headers: BTreeMap::new(), began: now, ended: None });
    }

    pub fn note(&mut self, session: &str, event: &Event, now: Instant) {
        match event {
            Event::RequestSent(sent) if sent.request.url.starts_with("http") => self.note_start(session, sent, now),
            Event::ResponseReceived(received) => drop(self.note_reply(&received.request_id, &received.response)),
            Event::RequestFinished(finished) => self.note_end(&finished.request_id, None, now),
            Event::RequestFailed(failed) => self.note_end(&failed.request_id, Some(&failed.error_text), now),
            Event::HeadersSent(events::HeadersSent { headers })
            | Event::HeadersReceived(events::HeadersReceived { headers }) => self.sign_ins.learn(headers),
            Event::FrameNavigated(navigated) if navigated.frame.parent_id.is_none() => {
                let first = self.kept.iter().find(|it| it.request == navigated.frame.loader_id);
                let is_restored = navigated.r#type == "BackForwardCacheRestore";
                self.page_began = Some(first.filter(|_| !is_restored).map_or(now, |it| it.began));
            }
            _ => {}
        }
    }
}

fn has_failed(entry: &RequestEntry) -> bool {
    entry.status >= 400 || entry.error.as_ref().is_some_and(|error| error != ABORTED)
}

impl Tab {
    fn shown(&self, log: &Requests, text: &str, longest: usize) -> String {
        self.around.redactor.clip(&log.sign_ins.hidden_in(text), longest)
    }

    fn entry_of(&self, log: &Requests, logged: &Logged) -> RequestEntry {
        self.around.redactor.track_password_in(&logged.entry.url);
        let ms = (logged.ended.unwrap_or_else(Instant::now) - logged.began).as_millis() as u32;
        RequestEntry { url: self.shown(log, &logged.entry.url, LONGEST_URL), ms, ..logged.entry.clone() }
    }

    pub async fn requests(&self, op: &Op, options: RequestsOptions) -> Vec<RequestEntry> {
        // A person may have typed a password that no look has seen. A page that cannot be asked still has its log.
        let _ = self.track_secret_fields(op).await;
        let wanted = options.find.unwrap_or_default().to_lowercase();
        // Only what is shown is searched, or a search could spell a secret out.
        let is_wanted = |entry: &RequestEntry| {
            let said = format!("{} {} {} {}", entry.method, entry.url, entry.status, entry.r#type).to_lowercase();
            wanted.split_whitespace().all(|word| said.contains(word))
        };
        let log = self.requests.lock();
        let start = match options.since.unwrap_or_default() {
            Since::Page => log.page_began,
            Since::Action => *self.acted_at.lock(),
            Since::Tab => None,
        };
        let in_period = log.kept.iter().filter(|it| Some(it.began) >= start);
        let chosen = in_period.filter(|it| options.failed != Some(true) || has_failed(&it.entry));
        chosen.map(|logged| self.entry_of(&log, logged)).filter(is_wanted).collect()
    }

    fn logged<T>(&self, id: &str, read: impl FnOnce(&Requests, &Logged) -> T) -> Result<T> {
        let log = self.requests.lock();
        let found = log.kept.iter().find(|logged| logged.entry.id.eq_ignore_ascii_case(id));
        found.map(|logged| read(&log, logged)).ok_or_else(|| {
            let message = format!("This tab's log has no request {}.", self.around.redactor.quote(id));
            Error::new(Code::NotFound, message, "List the requests, and give one's id, such as r12.")
        })
    }

    fn source_of(&self, logged: &Logged) -> (Session, GetResponse) {
        (self.session.sibling(&logged.session), GetResponse { request_id: logged.request.clone() })
    }

    /// The text that the page last got from `url`.
    pub(super) async fn text_at(&self, op: &Op, url: &str) -> Option<String> {
        let source = self.requests.lock().kept.iter().rfind(|it| it.entry.url == url).map(|it| self.source_of(it));
        self.body_text(op, source?).await.ok()
    }

    async fn body_text(
        &self,
        op: &Op,
        (session, command): (Session, GetResponse),
    ) -> std::result::Result<String, String> {
        let reply = self.promptly(op, async { Ok(session.send(command).await?) }).await;
        let gone =
            |_| "The browser does not have it: it is still arriving, too large, or an earlier page's.".to_owned();
        let Body { body, base64_encoded } = reply.map_err(gone)?;
        if !base64_encoded {
            return Ok(body);
        }
        let bytes = BASE64_STANDARD.decode(body).unwrap_or_default();
        String::from_utf8(bytes).map_err(|it| format!("It is {} bytes that are not text.", it.as_bytes().len()))
    }

    pub async fn response(&self, op: &Op, id: &str) -> Result<ResponseDetails> {
        let id = id.trim().trim_matches(['[', ']']);
        self.logged(id, |_, logged| self.around.fence.check_address(&logged.entry.url))??;
        let _ = self.track_secret_fields(op).await;
        let has_ended = |_: &_| self.logged(id, |_, logged| logged.ended.map(drop)).unwrap_or(Some(()));
        let _ = timeout(BODY_PATIENCE, self.until(has_ended)).await;
        let (entry, source) = self.logged(id, |_, logged| (logged.entry.clone(), self.source_of(logged)))?;
        let text = match entry.status {
            0 => Err("No reply has come.".into()),
            301..=303 | 307 | 308 => Err("It is a redirect.".into()),
            _ => self.body_text(op, source).await,
        };
        self.logged(id, |log, logged| {
            let header = |(name, value): (&String, &String)| {
                (name.to_lowercase(), self.shown(log, SignIns::header_shown(name, value), LONGEST_URL))
            };
            ResponseDetails {
                request: self.entry_of(log, logged),
                headers: logged.headers.iter().map(header).collect(),
                body: text.as_ref().ok().map(|text| self.shown(log, text, LONGEST_BODY)),
                why_no_body: text.err(),
            }
        })
    }
}
