use super::seeded;
use crate::error::Code;
use crate::policy::{address, check_search_url};
use proptest::prelude::*;

fn searched_words(typed: &str) -> Option<String> {
    let url = address(typed, None).unwrap();
    (url.host_str() == Some("duckduckgo.com")).then(|| url.query_pairs().next().unwrap().1.into_owned())
}

#[test]
fn urls_and_hosts_open_as_typed() {
    let table = [
        ("HTTPS://Example.COM/Path", "https://example.com/Path"),
        (" <\"example.com\">\n", "https://example.com/"),
        ("“example.com./a b?c=d@e”", "https://example.com./a%20b?c=d@e"),
        ("//example.com:8443", "https://example.com:8443/"),
        ("example.com:80", "http://example.com/"),
        ("пример.рф", "https://xn--e1afmkfd.xn--p1ai/"),
        ("shop.test", "https://shop.test/"),
        ("shop.test:3000", "http://shop.test:3000/"),
        ("LocalHost:3000", "http://localhost:3000/"),
        ("localhost", "http://localhost/"),
        ("localhost:443", "https://localhost/"),
        ("app.localhost/x", "http://app.localhost/x"),
        ("printer.local", "http://printer.local/"),
        ("devbox:8080", "http://devbox:8080/"),
        ("127.0.0.1:8080/x", "http://127.0.0.1:8080/x"),
        ("[::1]:8080", "http://[::1]:8080/"),
        ("::1", "http://[::1]/"),
        ("About:Blank", "about:blank"),
        ("JavaScript:say('a b')", "javascript:say('a b')"),
        ("data:text/html,<p>a b</p>", "data:text/html,<p>a b</p>"),
        ("view-source:https://example.com", "view-source:https://example.com"),
        ("chrome://version", "chrome://version"),
        ("slack://open", "slack://open"),
        #[cfg(unix)]
        ("/notes/my list.html", "file:///notes/my%20list.html"),
    ];
    for (typed, expected) in table {
        assert_eq!(address(typed, None).unwrap().as_str(), expected, "{typed}");
    }
}

#[test]
fn everything_else_is_a_search() {
    let phrases = ["green tea", "site:example.com tea", "note: milk", "javascript: a guide", "\"exact phrase\""];
    let words =
        ["tea", "app", "node.js", "3.14", "42", "10:30", "ada@example.com", "tcp/ip", "c++&c#", "todo:", "日本"];
    for typed in phrases.into_iter().chain(words).chain(["example.com reviews", "what is https://example.com"]) {
        assert_eq!(searched_words(typed).as_deref(), Some(typed));
    }
}

#[test]
fn empty_broken_and_oversized_addresses_are_errors() {
    for typed in ["", " \n", "\"\"", "< >", "https://", "http://a b/", "http://a.test:99999"] {
        assert_eq!(address(typed, None).unwrap_err().code, Code::InvalidArgument, "{typed}");
    }
    assert!(address(&format!("https://a.test/{}", "a".repeat(2_000_000)), None).is_ok());
    for typed in ["a".repeat(3_000_000), "a & ".repeat(400_000)] {
        assert_eq!(address(&typed, None).unwrap_err().code, Code::LimitExceeded);
    }
}

#[test]
fn a_search_url_takes_any_placeholder_or_none() {
    for ending in ["%s", "{query}", "{searchTerms}", ""] {
        let search_url = format!("https://find.test/?q={ending}");
        assert_eq!(check_search_url(&search_url), Ok(()));
        assert_eq!(address("a &b", Some(&search_url)).unwrap().as_str(), "https://find.test/?q=a%20%26b");
    }
    for search_url in ["", "find", "https://find.test", "https://%s.test/", "javascript:%s"] {
        assert_eq!(check_search_url(search_url).unwrap_err().code, Code::InvalidArgument, "{search_url}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn words_reach_the_search_engine_unchanged(typed in "[a-z]{1,8} \\PC{0,20}[a-z]") {
        prop_assert_eq!(searched_words(&typed), Some(typed));
    }

    #[test]
    fn wrapping_and_case_do_not_change_a_host(host in "[a-z]{1,9}\\.(com|co\\.uk|localhost)(:[1-9][0-9]{1,3})?") {
        prop_assert_eq!(searched_words(&host), None);
        prop_assert_eq!(address(&format!("\t<{}> ", host.to_uppercase()), None), address(&host, None));
    }

    #[test]
    fn a_result_typed_again_is_itself(typed in "(http://|about:)?[a-c0-9.:/@\\[\\]%?# -]{0,16}|\\PC{0,12}") {
        if let Ok(url) = address(&typed, None) {
            prop_assert_eq!(address(url.as_str(), None), Ok(url));
        }
    }
}
