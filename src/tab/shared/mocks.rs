//! The replies that stand in for a server's.

use crate::cdp::commands::FulfillRequest;
use crate::cdp::events::Request;
use crate::error::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::StatusCode;
use hyper::header::{HeaderName, HeaderValue};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use url::{Position, Url};
use wildmatch::WildMatchPattern;

/// How to answer the requests that match.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Mock {
    /// An address, or a path that starts with `/`, with or without the query. `*` stands for any text.
    url: String,
    /// Any by default.
    method: Option<String>,
    /// 200 by default.
    status: Option<u16>,
    /// Besides the type of the body, and those that let another site read it.
    headers: Option<BTreeMap<String, String>>,
    /// Text, or anything else as JSON.
    #[cfg_attr(test, ts(type = "unknown", optional), schemars(with = "Option<String>"))]
    body: Option<Value>,
    /// Breaks the request off, as a lost connection would.
    fail: Option<bool>,
}

pub enum Mocked {
    Reply(FulfillRequest),
    Failure,
}

#[derive(Default)]
pub struct Mocks(Mutex<Vec<Mock>>);

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a String> {
    request.headers.iter().find(|(each, _)| each.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

impl Mock {
    fn fault(&self) -> Option<String> {
        let is_sound = |(name, value): &(&String, &String)| {
            HeaderName::try_from(*name).is_ok() && HeaderValue::try_from(*value).is_ok()
        };
        if !["/", "*", "http"].iter().any(|start| self.url.starts_with(start)) {
            return Some("url has to start with http, / or *".into());
        }
        if self.status.is_some_and(|status| !(200..600).contains(&status)) {
            return Some("status has to be from 200 to 599".into());
        }
        self.headers.iter().flatten().find(|it| !is_sound(it)).map(|(name, _)| format!("{name:?} is no valid header"))
    }

    fn matches(&self, method: &str, url: &Url) -> bool {
        let from = if self.url.starts_with('/') { Position::BeforePath } else { Position::BeforeScheme };
        let pattern = WildMatchPattern::<'*', '\0'>::new(&self.url);
        self.method.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(method))
            && [Position::AfterPath, Position::AfterQuery].into_iter().any(|to| pattern.matches(&url[from..to]))
    }

    fn body(&self) -> (String, &'static str) {
        match &self.body {
            None => (String::new(), "text/plain"),
            Some(Value::String(text)) if text.trim_start().starts_with('<') => (text.clone(), "text/html"),
            Some(Value::String(text)) if !text.trim_start().starts_with(['{', '[']) => (text.clone(), "text/plain"),
            Some(Value::String(json)) => (json.clone(), "application/json"),
            Some(value) => (value.to_string(), "application/json"),
        }
    }
}

impl Mocks {
    pub fn replace(&self, mocks: Vec<Mock>) -> Result<()> {
        if let Some((at, fault)) = mocks.iter().enumerate().find_map(|(at, mock)| Some((at, mock.fault()?))) {
            return Err(Error::invalid(
                format!("mock: in mocks[{at}], {fault}."),
                "Correct it. The earlier mocks stay.",
            ));
        }
        *self.0.lock() = mocks;
        Ok(())
    }

    /// What has to be intercepted for them, and a little more.
    pub fn patterns(&self) -> Vec<Value> {
        self.0.lock().iter().map(|mock| json!({ "urlPattern": format!("*{}*", mock.url) })).collect()
    }

    /// The answer of the first mock that matches.
    pub fn answer(&self, request_id: &str, request: &Request) -> Option<Mocked> {
        let mocks = self.0.lock();
        let url = mocks.first().and_then(|_| Url::parse(&request.url).ok())?;
        let asks_leave = header(request, "access-control-request-method").filter(|_| request.method == "OPTIONS");
        let mock = mocks.iter().find(|mock| mock.matches(asks_leave.unwrap_or(&request.method), &url))?;
        let mut headers = BTreeMap::new();
        for (asked, allowed) in [
            ("origin", "access-control-allow-origin"),
            ("access-control-request-method", "access-control-allow-methods"),
            ("access-control-request-headers", "access-control-allow-headers"),
        ] {
            headers.extend(header(request, asked).map(|value| (allowed.to_owned(), value.clone())));
        }
        headers.extend(header(request, "origin").map(|_| ("access-control-allow-credentials".into(), "true".into())));
        let (status, body) = match asks_leave {
            Some(_) => (204, String::new()),
            None if mock.fail == Some(true) => return Some(Mocked::Failure),
            None => {
                let (body, kind) = mock.body();
                headers.insert("content-type".into(), format!("{kind}; charset=utf-8"));
                headers.extend(mock.headers.iter().flatten().map(|(name, value)| (name.to_lowercase(), value.clone())));
                (mock.status.unwrap_or(200), body)
            }
        };
        Some(Mocked::Reply(FulfillRequest {
            request_id: request_id.into(),
            response_code: status,
            // The browser refuses a status that it has no phrase for.
            response_phrase: StatusCode::from_u16(status).ok().and_then(|it| it.canonical_reason()).unwrap_or("Mocked"),
            response_headers: headers
                .into_iter()
                .map(|(name, value)| json!({ "name": name, "value": value }))
                .collect(),
            body: BASE64_STANDARD.encode(body),
        }))
    }
}
