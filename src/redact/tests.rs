use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use std::collections::BTreeSet;

fn tracking(secrets: &[&str]) -> Redactor {
    let redactor = Redactor::default();
    secrets.iter().for_each(|secret| redactor.declare(secret));
    redactor
}

fn assert_redacts(redactor: &Redactor, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(redactor.redact(text), *expected);
    }
}

#[test]
fn without_secrets_text_is_borrowed() {
    let redactor = tracking(&[""]);
    assert!(redactor.is_empty());
    assert_eq!(redactor.slack(), 0);
    assert!(matches!(redactor.redact("anything"), Cow::Borrowed("anything")));
}

#[test]
fn base64_is_found_wherever_the_secret_starts() {
    use base64::Engine;
    let redactor = tracking(&["hunter2-x9", "short"]);
    let shown = |text: &str| redactor.redact(&base64::engine::general_purpose::STANDARD.encode(text)).into_owned();
    assert_eq!(shown("hunter2-x9"), "[redacted]Q==");
    assert_eq!(shown("ada:hunter2-x9"), "YWRhOm[redacted]k=");
    assert_eq!(shown("anna:hunter2-x9"), "YW5uYTp[redacted]");
    assert_eq!(shown("short"), "c2hvcnQ=");
    let redactor = tracking(&["ab?defghi", "grüße-egr"]);
    assert_redacts(&redactor, &[("?t=YWI%2FZGVmZ2hp", "?t=[redacted]"), ("Z3L832UtZWdy", "[redacted]")]);
}

#[test]
fn any_mix_of_escapes_is_found() {
    let redactor = tracking(&["grüße & 1+1"]);
    for form in ["grüße+%26+1%2B1", "grüße %26 1+1", "gr%FC%DFe+%26+1%2B1", "%67r%c3%BCße%20&%201+1"] {
        assert_eq!(redactor.redact(&format!("é%?q={form}&r=%2")), "é%?q=[redacted]&r=%2", "{form}");
    }
}

#[test]
fn every_encoding_is_found() {
    let redactor = tracking(&["p&ß  \"<w'/~|😀"]);
    for form in [
        "p&ß  \"<w'/~|😀",
        "p&ß \"<w'/~|😀",
        "p%26%C3%9F%20%20%22%3Cw'%2F~%7C%F0%9F%98%80",
        "p%26%c3%9f%20%20%22%3cw'%2f~%7c%f0%9f%98%80",
        "p&%C3%9F%20%20%22%3Cw'/~%7C%F0%9F%98%80",
        "p&%C3%9F%20%20%22%3Cw%27/~|%F0%9F%98%80",
        "p%26%C3%9F++%22%3Cw%27%2F%7E%7C%F0%9F%98%80",
        "p%2526%25C3%259F%2520%2520%2522%253Cw'%252F~%257C%25F0%259F%2598%2580",
        r#"p&ß  \"<w'/~|😀"#,
        r#"p&ß  \\\"<w'/~|😀"#,
        r#"p&\u00df  \"<w'\/~|\ud83d\ude00"#,
        r#"p\u0026ß  \"\u003cw'/~|😀"#,
        r"p\u0026\u00DF  \u0022\u003Cw\u0027/~|\uD83D\uDE00",
        "p&amp;ß  &quot;&lt;w&#x27;/~|😀",
        r#"p&amp;ß  \"&lt;w'/~|😀"#,
    ] {
        assert_eq!(redactor.redact(&format!("a{form}z")), "a[redacted]z", "{form}");
        assert!(redactor.slack() >= form.encode_utf16().count());
    }
}

#[test]
fn other_cases_and_character_sets_are_found() {
    let redactor = tracking(&["Hasło-Secret99", "пароль-7", "暗号ソ表42", "straße-9x"]);
    for form in [
        "HASŁO-SECRET99",
        "hasło-secret99",
        "Has%B3o-Secret99",
        "Has%26%23322%3Bo-Secret99",
        "Has\u{fffd}o-Secret99",
        "HasÅ‚o-Secret99",
        "Пароль-7",
        "%EF%E0%F0%EE%EB%FC-7",
        "%D0%C1%D2%CF%CC%D8-7",
        "%88%C3%8D%86%83%5C%95%5C42",
        "STRASSE-9X",
    ] {
        assert_eq!(redactor.redact(&format!("<{form}>")), "<[redacted]>", "{form}");
    }
}

#[test]
fn an_ordinary_word_or_number_is_hidden_only_as_the_value_of_a_key() {
    let redactor = Redactor::default();
    ["admin", "12", "2027", "12/2027", "Delete", "Kontoeinstellungen"].iter().for_each(|it| redactor.track(it));
    for text in [
        "admin",
        "12",
        "Change admin",
        "Role: admin, since 12/2027",
        r#"He said: "admin""#,
        "/admin/users?q=admin+guide&total=12.50&day=2027-01-15#admin",
        r#"{"admin":["x","admin"],"a":"admin page","b":120}"#,
        "Delete Kontoeinstellungen",
    ] {
        assert_eq!(redactor.redact(text), text);
    }
    for text in [
        "/in?pw=*&x=1",
        "Sent pw=*.",
        "?next=%2Fin%3Fpw%3D*%26x",
        r#"{"pw":"*"}"#,
        r#"{"pw": ["*"], "month": *}"#,
        r#""{\"pw\":\"*\"}""#,
        r#"{user: "ann", pw: "*"}"#,
        r#"<input value="*">"#,
        "name=\"pw\"\r\n\r\n*\r\n--",
    ] {
        for secret in ["admin", "12"] {
            assert_eq!(redactor.redact(&text.replace('*', secret)), text.replace('*', MARKER));
        }
    }
    redactor.declare("admin");
    assert_eq!(redactor.redact("Change admin"), "Change [redacted]");
}

#[test]
fn a_stronger_secret_is_hidden_everywhere() {
    for secret in ["hunter2", "481592", "481-592", "aDmIn", "open sesame", "correcthorsebatterystaple", "x7!q"] {
        let redactor = Redactor::default();
        redactor.track(secret);
        assert_eq!(redactor.redact(&format!("It is {secret} now")), "It is [redacted] now");
    }
}

#[test]
fn the_password_of_an_address_needs_no_tracking() {
    assert_redacts(
        &Redactor::default(),
        &[
            ("See https://bob:p%40ss:1@a.test:8443/x@y", "See https://bob:[redacted]@a.test:8443/x@y"),
            ("http://bob@a.test:80/ http://a.test:80/@ann", "http://bob@a.test:80/ http://a.test:80/@ann"),
        ],
    );
}

#[test]
fn our_own_paths_stay_whole() {
    let redactor = tracking(&["admin"]);
    redactor.spare("/home/admin/page.pdf".as_ref());
    assert_eq!(redactor.redact("admin saved /home/admin/page.pdf"), "[redacted] saved /home/admin/page.pdf");
}

#[test]
fn a_script_does_not_read_a_field_back() {
    let json = r#"{"admin":["admin","admin page"]}"#.to_owned();
    assert_eq!(without_field_values(json, &["admin".into()]), r#"{"admin":["[redacted]","admin page"]}"#);
}

#[test]
fn no_cut_shows_part_of_an_escaped_form() {
    let secret = "abcdefghij'klmnopqrstuvwxyz";
    let redactor = tracking(&[secret]);
    let escaped = |escape: fn(u8) -> String| secret.bytes().map(escape).collect::<String>();
    for form in [escaped(|byte| format!("%{byte:X}")), escaped(|byte| format!("&#x{byte:x};"))] {
        let sent: String = format!("12345678901234 {form}").chars().take(20 + redactor.slack()).collect();
        assert_eq!(redactor.clip(&sent, 20), "12345678901234 …");
    }
}

#[test]
fn card_numbers_are_found_however_they_are_grouped() {
    let redactor = tracking(&["4242 4242 4242 4241", "378282246310005"]);
    for form in ["4242424242424241", "4242-4242-4242-4241", "4242+4242+4242+4241", "3782 822463 10005"] {
        assert_eq!(redactor.redact(form), MARKER);
    }
}

#[test]
fn overlapping_secrets_leave_no_remnant() {
    let redactor = tracking(&["abcdefgh", "efghijkl", "bcdefg", "xyxyxy"]);
    assert_redacts(&redactor, &[("<abcdefghijkl>", "<[redacted]>"), ("<xyxyxyxy>", "<[redacted]>")]);
}

#[test]
fn a_one_letter_secret_is_hidden_only_as_a_whole_value() {
    assert_redacts(
        &tracking(&["a"]),
        &[
            ("a", MARKER),
            ("Buy a banana", "Buy a banana"),
            ("/a?a=ab&pw=a&x=a#a", "/a?a=ab&pw=[redacted]&x=[redacted]#a"),
            (r#"{"a":"a","b":"a b"}"#, r#"{"a":"[redacted]","b":"a b"}"#),
            (r#""{\"pw\":\"a\"}""#, r#""{\"pw\":\"[redacted]\"}""#),
        ],
    );
}

#[test]
fn a_short_secret_is_hidden_only_as_a_whole_token() {
    let redactor = tracking(&["123"]);
    for text in ["41234", "e123", "123px", "$123.50", "1,123", "123,000", "0.123"] {
        assert_eq!(redactor.redact(text), text);
    }
    for text in ["CVC 123.", "cvc%3D123", r"code:\n123", "4242,123,12", "验证码123", "(123)"] {
        assert_eq!(redactor.redact(text), text.replace("123", MARKER));
    }
}

#[test]
fn the_marker_is_never_redacted() {
    let redactor = tracking(&["redacted", "[red", "acted] now", "hunter2"]);
    assert_redacts(&redactor, &[("hunter2 now", "[redacted] now"), ("[redacted] now", "[redacted] now")]);
}

fn type_keys(redactor: &Redactor, value: &str) {
    value.char_indices().for_each(|(offset, key)| redactor.track_typed(&value[..offset + key.len_utf8()]));
}

#[test]
fn typing_leaves_only_finished_values() {
    let redactor = tracking(&["hun"]);
    for value in ["hunter2é", "hunter2é", "hunter2é!"] {
        type_keys(&redactor, value);
    }
    ["4", "42", "424", "4242", "4242 1"].iter().for_each(|value| redactor.track_typed(value));
    let expected = ["hun", "hunter2é", "hunter2é!", "4242 1"].map(String::from);
    let kept: BTreeSet<_> = redactor.state.lock().recent.secrets.keys().cloned().collect();
    assert_eq!(kept, BTreeSet::from(expected));
}

#[test]
fn tracking_a_typed_value_keeps_it() {
    let redactor = Redactor::default();
    redactor.track_typed("hunter");
    redactor.declare("hunter");
    assert_eq!(redactor.redact("hunter"), MARKER);
    redactor.track_typed("hunter2");
    assert_eq!(redactor.redact("hunter, hunter2"), "[redacted], [redacted]");
}

#[test]
fn clipping_redacts_first() {
    let redactor = tracking(&["correct horse battery staple", "777"]);
    for (text, max, expected) in [
        ("héllo", 5, "héllo"),
        ("héllo!", 5, "héll…"),
        ("héllo", 0, ""),
        ("pw: correct horse battery staple, and more", 20, "pw: [redacted]…"),
        ("pw: correct horse battery staple", 20, "pw: [redacted]"),
        ("pw: correct horse battery staple", 8, "pw: …"),
        ("777 777 777", 15, "[redacted] …"),
    ] {
        assert_eq!(redactor.clip(text, max), expected);
    }
}

#[test]
fn json_is_redacted_except_under_kept_keys() {
    let mut value = json!({ "role": "button", "rows": [{ "name": "a button", "role": ["button"], "size": 3 }] });
    tracking(&["button"]).redact_json(&mut value, &["role"]);
    assert_eq!(value, json!({ "role": "button", "rows": [{ "name": "a [redacted]", "role": ["button"], "size": 3 }] }));
}

#[test]
fn thousands_of_secrets_are_all_found() {
    let redactor = Redactor::default();
    let secrets: Vec<_> = (0..3000).map(|index| format!("tok/{index:05}")).collect();
    secrets.iter().for_each(|secret| redactor.track(secret));
    assert_eq!(redactor.redact(&secrets.join(" ")), vec![MARKER; 3000].join(" "));
    type_keys(&redactor, "00001 and more");
    assert_eq!(redactor.redact("<tok/00001 and more> 00001 and"), "<[redacted]> 00001 and");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_other_encoders_write_is_found(secret in "[a-z][ -~éß😀]{5,12}[a-z]") {
        let redactor = tracking(&[&secret]);
        let form: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        prop_assert_eq!(redactor.redact(&form), MARKER);
        let nested = json!(json!(secret).to_string()).to_string();
        prop_assert_eq!(redactor.redact(&nested), r#""\"[redacted]\"""#);
        // A path loses its dot segments, and what is left is no longer the secret.
        prop_assume!(!secret.contains("/.") && !secret.contains("\\."));
        for start in ["ws://h/", "ws://h/?", "ws://h/#"] {
            let url = url::Url::parse(&format!("{start}{secret}")).unwrap();
            prop_assert_eq!(redactor.redact(url.as_str()), format!("{start}{MARKER}"));
        }
    }

    #[test]
    fn redacting_twice_changes_nothing(
        secrets in prop::collection::vec("[ad1\\]\\[ =\"]{1,7}", 1..4),
        pieces in prop::collection::vec((0..4usize, "[ad1\\]\\[ =\"&é]{0,3}"), 0..8),
    ) {
        let redactor = tracking(&secrets.iter().map(String::as_str).collect::<Vec<_>>());
        let text: String = pieces.iter().flat_map(|(pick, gap)| [secrets.get(*pick).map_or("", |s| s), gap]).collect();
        let once = redactor.redact(&text);
        prop_assert_eq!(&redactor.redact(&once), &once);
    }

    #[test]
    fn no_cut_shows_part_of_a_secret(
        secret in "[A-Z]{6,20}",
        gaps in prop::collection::vec("[a-z é😀]{0,12}", 2..5),
        max in 0..60usize,
    ) {
        let redactor = tracking(&[&secret]);
        let sent: String = gaps.join(&secret).chars().take(max + redactor.slack()).collect();
        let clipped = redactor.clip(&sent, max);
        prop_assert!(clipped.chars().count() <= max);
        prop_assert!(!clipped.contains(|c: char| c.is_ascii_uppercase()), "{}", clipped);
        prop_assert!(gaps.join(MARKER).starts_with(clipped.trim_end_matches('…')));
    }
}
