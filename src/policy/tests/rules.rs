use super::{seeded, url};
use crate::error::Code;
use crate::policy::{Host, Policy, Scope, same_site};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::net::Ipv4Addr;

fn policy(options: Value) -> Policy {
    Policy::new(&serde_json::from_value(options).unwrap()).unwrap()
}

#[track_caller]
fn assert_allows(policy: &Policy, urls: &[&str]) {
    for text in urls {
        assert_eq!(policy.check_url(&url(text)), Ok(()), "{text}");
    }
}

#[track_caller]
fn assert_refuses(policy: &Policy, rule: &str, urls: &[&str]) {
    for text in urls {
        let error = policy.check_url(&url(text)).expect_err(text);
        assert_eq!(error.code, Code::PolicyBlocked);
        assert!(error.message.contains(rule), "{text}: {error}");
    }
}

fn is_intercepted(policy: &Policy, text: &str) -> bool {
    let url = url(text);
    policy.intercept_patterns().iter().any(|pattern| {
        assert!(pattern.starts_with('*') && pattern.ends_with('*') && !pattern.contains(['?', '\\']));
        pattern.split('*').try_fold(url.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
    })
}

fn spellings(address: Ipv4Addr) -> [String; 8] {
    let number = u32::from(address);
    [
        address.to_string(),
        format!("{address}."),
        number.to_string(),
        format!("{number:#x}"),
        format!("user:pw@{address}"),
        format!("[::ffff:{address}]"),
        format!("user@[64:ff9b::{address}]"),
        format!("[2002:{:x}:{:x}::1]", number >> 16, number & 0xffff),
    ]
}

#[test]
fn by_default_only_web_schemes_open() {
    let policy = policy(json!({}));
    assert_allows(&policy, &["https://example.com", "http://localhost:3000", "http://10.0.0.1", "about:blank#top"]);
    let others = ["file:///notes.txt", "javascript:1", "data:,a", "chrome://version", "about:version", "ftp://a.test"];
    assert_refuses(&policy, "allowSchemes", &others);
}

#[test]
fn metadata_is_refused_even_when_listed_and_is_always_intercepted() {
    let names = ["metadata", "METADATA.google.internal.", "a:b@metadata.goog", "instance-data", "[fd00:ec2::254]"];
    let addresses = ["169.254.169.254", "169.254.170.2", "100.100.100.200", "168.63.129.16", "192.0.0.192"];
    let addresses = addresses.into_iter().flat_map(|address| spellings(address.parse().unwrap()));
    let (default, listed) = (policy(json!({})), policy(json!({ "allowHosts": ["0.0.0.0/0", "metadata"] })));
    for host in addresses.chain(names.map(String::from)) {
        let text = format!("http://{host}/");
        assert_refuses(&default, "cloud metadata", &[&text]);
        assert_refuses(&listed, "cloud metadata", &[&text]);
        assert!(is_intercepted(&default, &text), "{text}");
    }
    assert_allows(&default, &["https://metadata.example.com"]);
    assert!(!is_intercepted(&default, "http://127.0.0.1:8080/api/metadata/logo@2x.png?ids[]=1"));
}

#[test]
fn an_allowed_scheme_does_not_lift_the_host_rules() {
    let policy = policy(json!({ "allowSchemes": ["FILE://", " data: ", "view-source"], "blockHosts": ["a.test"] }));
    assert_allows(&policy, &["file:///notes.txt", "data:,a", "view-source:https://b.test"]);
    assert_refuses(&policy, "blockHosts", &["view-source:https://a.test", "file://a.test/share"]);
    assert_refuses(&policy, "allowSchemes", &["view-source:chrome://version"]);
    assert_refuses(&policy, "wrapped", &["view-source:view-source:https://a.test"]);
}

#[test]
fn entries_work_as_people_type_them() {
    let entries = ["bücher.test", " BÜCHER.Test. ", "*.xn--bcher-kva.test", ".bücher.test", "*://*.bücher.test/*"];
    for entry in entries.into_iter().chain(["https://me@bücher.test/a?b#c", "\"bücher.test\"", "\u{feff}bücher.test\r"])
    {
        let policy = policy(json!({ "blockHosts": [entry] }));
        let refused = ["http://bücher.test", "https://a.b.xn--bcher-kva.test.:8443/"];
        assert_refuses(&policy, "xn--bcher-kva.test in policy.blockHosts", &refused);
        assert_allows(&policy, &["http://bucher.test", "http://xn--bcher-kva.test.example", "http://localhost"]);
    }
}

#[test]
fn a_written_port_narrows_an_entry() {
    let policy = policy(json!({ "blockHosts": ["https://a.test:443/", "b.test:80", "[::1]:3000"] }));
    assert_refuses(&policy, "blockHosts", &["https://a.test", "http://b.test", "http://[0::1]:3000"]);
    assert_allows(&policy, &["http://a.test", "https://b.test", "http://[::1]:3001"]);
}

#[test]
fn ranges_match_their_addresses() {
    let policy = policy(json!({ "blockHosts": ["10.16.0.0/12", "fd12::/16", "::1"] }));
    let inside = ["http://10.31.2.3", "http://[fd12::9]", "http://[::1]"];
    assert_refuses(&policy, "blockHosts", &inside);
    assert!(inside.iter().all(|text| is_intercepted(&policy, text)));
    assert_allows(&policy, &["http://10.32.0.1", "http://[fd13::9]"]);
}

#[test]
fn an_entry_that_cannot_be_understood_is_an_error() {
    let hosts = ["", "*", "a b", "a.test,b.test", "a.test\nb.test", "a*.test", "a..test", "a.test:x", "a.test:70000"];
    let hosts = hosts.into_iter().chain(["3000", "192.168.1", "192.168.*.*", "10.0.0.0/33", "https://", "file:///a"]);
    let options = hosts.map(|entry| json!({ "allowHosts": [entry] }));
    for options in options.chain(["", "file, data", "*"].map(|entry| json!({ "allowSchemes": [entry] }))) {
        let error = Policy::new(&serde_json::from_value(options.clone()).unwrap()).expect_err(&options.to_string());
        assert_eq!(error.code, Code::InvalidArgument);
    }
}

#[test]
fn every_refusal_wins_over_allow_hosts() {
    let listed = policy(json!({
        "allowHosts": ["a.test", "localhost", "10.0.0.1"],
        "blockHosts": ["ads.a.test"],
        "allowLoopback": false,
        "allowPrivateNetwork": false,
    }));
    assert_allows(&listed, &["https://www.a.test", "about:blank"]);
    assert_refuses(&listed, "allowHosts", &["https://b.test", "https://aa.test", "https://a.test@b.test"]);
    assert_refuses(&listed, "blockHosts", &["https://x.ads.a.test"]);
    assert_refuses(&listed, "allowLoopback", &["http://app.localhost.", "http://127.1", "http://0", "http://[::]"]);
    assert_refuses(&listed, "allowPrivateNetwork", &["http://10.0.0.1", "http://[fe80::1]"]);
    assert_refuses(&policy(json!({ "allowHosts": [] })), "allowHosts", &["https://a.test", "http://localhost"]);
}

#[test]
fn addresses_fall_into_scopes() {
    let table = [
        (Scope::Loopback, "127.255.0.1 0.0.0.0 ::1 :: ::ffff:127.0.0.1 ::127.0.0.1"),
        (Scope::Private, "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.1 224.0.0.1 fc00::1 ff02::1"),
        (Scope::Public, "11.0.0.1 172.15.255.255 172.32.0.0 100.128.0.0 2600::1 64:ff9b::11.0.0.1"),
    ];
    for (scope, addresses) in table {
        for address in addresses.split(' ') {
            assert_eq!(Scope::of(address.parse().unwrap()), scope, "{address}");
        }
    }
}

#[test]
fn only_network_rules_need_the_guard_and_only_block_hosts_can_be_attached() {
    let table = [
        (json!({}), false, true),
        (json!({ "allowSchemes": ["file"] }), false, true),
        (json!({ "blockHosts": ["a.test"] }), true, true),
        (json!({ "blockHosts": ["10.0.0.0/24"] }), true, true),
        (json!({ "blockHosts": ["10.0.0.0/23"] }), true, false),
        (json!({ "allowLoopback": true }), true, true),
        (json!({ "allowHosts": [] }), true, false),
        (json!({ "allowLoopback": false }), true, false),
        (json!({ "allowPrivateNetwork": false }), true, false),
    ];
    for (options, guarded, attachable) in table {
        let policy = policy(options.clone());
        assert_eq!(policy.needs_guard(), guarded, "{options}");
        let refusal = policy.check_attachable().err().map(|error| error.code);
        assert_eq!(refusal, (!attachable).then_some(Code::Unsupported), "{options}");
    }
}

#[test]
fn a_long_block_list_intercepts_everything() {
    let hosts: Vec<_> = (0..1000).map(|number| format!("host{number}.test")).collect();
    assert_eq!(policy(json!({ "blockHosts": hosts })).intercept_patterns(), ["*"]);
}

#[test]
fn sites_follow_the_public_suffix_list() {
    let table = [
        ("https://a.example.co.uk", "http://b.example.co.uk.:81", true),
        ("https://one.co.uk", "https://two.co.uk", false),
        ("https://one.github.io", "https://two.github.io", false),
        ("https://one.公司.cn", "https://two.公司.cn", false),
        ("http://localhost:1", "http://localhost:2", true),
        ("http://127.0.0.1", "http://127.1.0.1", false),
        ("about:blank", "about:blank", false),
    ];
    for (a, b, same) in table {
        assert_eq!(same_site(&url(a), &url(b)), same, "{a} {b}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_domain_covers_its_subdomains_and_no_lookalike(name in "[a-z]{1,9}\\.test", label in "[a-z]{1,9}") {
        let blocking = policy(json!({ "blockHosts": [name.to_uppercase()] }));
        let allowing = policy(json!({ "allowHosts": [format!("{name}.")] }));
        let inside = format!("http://{label}.{name}./");
        assert_refuses(&blocking, "blockHosts", &[&inside]);
        assert_allows(&allowing, &[&inside]);
        prop_assert!(is_intercepted(&blocking, &inside));
        for outside in [format!("http://{label}{name}/"), format!("http://{name}.{label}.example/{name}")] {
            assert_allows(&blocking, &[&outside]);
            assert_refuses(&allowing, "allowHosts", &[&outside]);
        }
    }

    #[test]
    fn every_spelling_of_a_blocked_address_is_refused_and_intercepted(number in 2u32.., length in 0..=32) {
        let address = Ipv4Addr::from(number);
        let policy = policy(json!({ "blockHosts": [format!("{address}/{length}")] }));
        for host in spellings(address) {
            let text = format!("http://{host}/");
            assert_refuses(&policy, "refused", &[&text]);
            prop_assert!(is_intercepted(&policy, &text));
            prop_assert_eq!(Host::of(&url(&text)).unwrap().scope(), Some(Scope::of(address.into())));
        }
    }

    #[test]
    fn any_entry_is_an_error_or_a_rule_with_sound_patterns(entry in "[a-c0-9.:/*@\\[\\]%?ü -]{0,16}|\\PC{0,12}") {
        match Policy::new(&serde_json::from_value(json!({ "blockHosts": [entry] })).unwrap()) {
            Ok(policy) => prop_assert!(policy.intercept_patterns().iter().all(|pattern| !pattern.contains(['?', '\\']))),
            Err(error) => prop_assert_eq!(error.code, Code::InvalidArgument),
        }
    }
}
