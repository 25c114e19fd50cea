//! One action, reduced to what is safe to keep.

use crate::redact::Redactor;
use serde_json::{Value, json};
use std::time::{Duration, SystemTime};
use url::Url;

const MAX_LABEL_CHARS: usize = 64;
const MAX_TARGET_CHARS: usize = 200;
const MAX_URL_CHARS: usize = 500;

#[derive(Clone)]
pub struct Entry {
    /// The surface that asked for the action.
    pub source: String,
    pub action: &'static str,
    pub target: Option<String>,
    pub url: Option<String>,
    /// "ok" or an error code.
    pub outcome: String,
    pub duration: Duration,
}

impl Entry {
    /// The entry as it is logged and shown, stamped with the present time.
    pub fn to_json(&self, redactor: &Redactor) -> Value {
        let mut line = json!({
            "time": humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            "source": redactor.clip(&self.source, MAX_LABEL_CHARS),
            "action": self.action,
        });
        if let Some(target) = &self.target {
            let address = Url::parse(target).ok().filter(Url::has_host).map(without_values);
            line["target"] = redactor.clip(address.as_ref().unwrap_or(target), MAX_TARGET_CHARS).into();
        }
        if let Some(url) = self.url.as_deref().filter(|url| !url.is_empty()) {
            // What does not parse may be words meant for a search engine, which are typed text.
            let address = Url::parse(url).map_or_else(|_| "(not a URL)".to_owned(), without_values);
            line["url"] = redactor.clip(&address, MAX_URL_CHARS).into();
        }
        line["outcome"] = self.outcome.chars().take(MAX_LABEL_CHARS).collect::<String>().into();
        line["durationMs"] = u64::try_from(self.duration.as_millis()).unwrap_or(u64::MAX).into();
        line
    }
}

/// Where a URL leads, without the data it carries.
fn without_values(url: Url) -> String {
    let scheme = url.scheme();
    if matches!(scheme, "data" | "javascript") || url.cannot_be_a_base() && scheme != "about" {
        return format!("{scheme}:");
    }
    let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
    let mut address = format!("{scheme}:{}{host}{}", if url.has_authority() { "//" } else { "" }, url.path());
    // A parameter without `=` is all value, and so is one whose only `=` is base64 padding.
    let pairs =
        url.query().unwrap_or_default().split('&').filter_map(|pair| pair.trim_end_matches('=').split_once('='));
    for (index, (name, _)) in pairs.enumerate() {
        address.extend([if index == 0 { "?" } else { "&" }, name, "="]);
    }
    address
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(target: Option<&str>, url: Option<&str>) -> Entry {
        Entry {
            source: "api".into(),
            action: "click",
            target: target.map(Into::into),
            url: url.map(Into::into),
            outcome: "ok".into(),
            duration: Duration::from_millis(12),
        }
    }

    #[test]
    fn absent_fields_are_left_out() {
        let line = entry(None, None).to_json(&Redactor::default());
        let time = line["time"].as_str().unwrap();
        assert!(humantime::parse_rfc3339(time).is_ok());
        assert_eq!(
            line,
            json!({ "time": time, "source": "api", "action": "click", "outcome": "ok", "durationMs": 12 })
        );
    }

    #[test]
    fn urls_lose_the_data_they_carry() {
        for (url, expected) in [
            ("https://ada:pw@example.test:8443/a?q=cats&page=2#token", "https://example.test:8443/a?q=&page="),
            ("https://example.test/?bare&c2VjcmV0cw==&k=a=b", "https://example.test/?k="),
            ("file:///notes/a.html#x", "file:///notes/a.html"),
            ("about:blank#x", "about:blank"),
            ("data:text/html,private", "data:"),
            ("javascript://%0Aalert(1)", "javascript:"),
            ("view-source:https://example.test/?q=cats", "view-source:"),
            ("cheap flights", "(not a URL)"),
        ] {
            assert_eq!(entry(None, Some(url)).to_json(&Redactor::default())["url"], expected);
        }
        let line = entry(Some("https://example.test/?q=cats"), None).to_json(&Redactor::default());
        assert_eq!(line["target"], "https://example.test/?q=");
    }

    #[test]
    fn fields_are_redacted_and_bounded() {
        let redactor = Redactor::default();
        redactor.track("open sesame");
        let target = format!("open sesame\n{}", "x".repeat(10_000));
        let url = format!("https://example.test/open sesame/{}", "x".repeat(10_000));
        let line = entry(Some(&target), Some(&url)).to_json(&redactor).to_string();
        assert!(!line.contains("sesame") && !line.contains('\n') && line.len() < 1000, "{line}");
    }
}
