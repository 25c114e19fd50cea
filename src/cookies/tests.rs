use super::*;
use serde_json::json;

const NETSCAPE: &str = include_str!("../../__test__/fixtures/cookies/cookies.txt");
const STORAGE_STATE: &str = include_str!("../../__test__/fixtures/cookies/storage-state.json");
const EXTENSION: &str = include_str!("../../__test__/fixtures/cookies/extension-export.json");

fn run(options: Value) -> Result<Import> {
    prepare(&serde_json::from_value(options).unwrap())
}

fn from_file(bytes: impl AsRef<[u8]>) -> Result<Import> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    run(json!({ "file": file.path(), "domains": ["example.com"] }))
}

/// The CDP form of a cookie of example.com with these extra fields.
fn param(fields: Value) -> Result<Value> {
    let mut cookie = json!({ "name": "id", "value": "s3cret", "domain": "example.com" });
    cookie.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    Ok(run(json!({ "cookies": [cookie], "domains": ["example.com", "localhost", "127.0.0.1"] }))?.cookies.remove(0))
}

fn assert_is_the_sample(bytes: impl AsRef<[u8]>) {
    let mut import = from_file(bytes).unwrap();
    // cookies.txt has no column for it.
    for cookie in &mut import.cookies {
        cookie.as_object_mut().unwrap().remove("sameSite");
    }
    let expected = json!([
        { "name": "sid", "value": "a1=b2", "domain": ".example.com", "path": "/", "secure": true, "httpOnly": true,
          "expires": 4_102_444_800.0 },
        { "name": "theme", "value": "très dark", "url": "http://app.example.com/", "path": "/ui", "secure": false,
          "httpOnly": false },
        { "name": "seen", "value": "", "url": "https://example.com/", "path": "/", "secure": true, "httpOnly": false },
    ]);
    assert_eq!((Value::from(import.cookies), import.skipped, import.expired), (expected, 1, 1));
}

#[test]
fn every_kind_of_file_gives_the_same_cookies_however_it_was_saved() {
    for sample in [NETSCAPE, STORAGE_STATE, EXTENSION].map(|sample| sample.replace("\r\n", "\n")) {
        assert_is_the_sample(&sample);
        assert_is_the_sample(format!("\u{feff}\n{sample}\n \n"));
        assert_is_the_sample(sample.replace('\n', "\r\n"));
        assert_is_the_sample(sample.replace('\n', "\r"));
        assert_is_the_sample(sample.replace('\n', " \t\n"));
        assert_is_the_sample(sample.replace("\t\n", "\n"));
        assert_is_the_sample(sample.replace('\t', "   "));
        assert_is_the_sample(sample.replace('\t', "\t\t"));
        assert_is_the_sample(sample.replace("TRUE", "True").replace("# Netscape HTTP Cookie File\n", ""));
        assert_is_the_sample(sample.replace("4102444800", "4102444800000"));
        assert_is_the_sample(format!("\u{feff}{sample}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
}

#[test]
fn a_named_domain_covers_its_subdomains_and_nothing_else() {
    let hosts =
        ["app.example.com", ".eu.app.example.com", ".example.com", "myapp.example.com", "app.example.com.test", ""];
    let cookies = hosts.map(|host| json!({ "name": host, "value": "1", "domain": host }));
    let import = run(json!({ "cookies": cookies, "domains": ["app.example.com"] })).unwrap();
    assert_eq!(import.cookies.iter().map(|cookie| &cookie["name"]).collect::<Vec<_>>(), hosts[..2]);
    assert_eq!(import.skipped, 4);
}

#[test]
fn domains_are_read_as_people_type_them() {
    let typed = [" Example.COM. ", ".example.com", "*.example.com", "https://example.com:8443/a?b", "bücher.example"];
    let typed = [&typed[..], &["localhost:3000", "::1", "127.0.0.1"]].concat();
    let import = run(json!({ "cookies": [], "domains": typed })).unwrap();
    assert_eq!(import.domains, ["example.com", "xn--bcher-kva.example", "localhost", "[::1]", "127.0.0.1"]);
    for domains in [&[][..], &[""], &["*"], &["."], &["com"], &["*.co.uk"], &["github.io"], &["a.com,b.com"], &["a b"]]
    {
        let error = run(json!({ "cookies": [], "domains": domains })).err();
        assert_eq!(error.map(|error| error.code), Some(Code::InvalidArgument), "{domains:?}");
    }
}

#[test]
fn a_cookie_is_never_widened() {
    for (fields, url) in [
        (json!({}), "http://example.com/"),
        (json!({ "domain": ".example.com", "hostOnly": true }), "http://example.com/"),
        (json!({ "domain": null, "url": "https://example.com:8443/a" }), "https://example.com/"),
        (json!({ "url": "http://example.org/" }), "http://example.com/"),
        (json!({ "domain": ".example.com", "name": "__Host-id" }), "https://example.com/"),
        (json!({ "domain": ".localhost" }), "http://localhost/"),
        (json!({ "domain": "127.0.0.1", "hostOnly": false }), "http://127.0.0.1/"),
    ] {
        let param = param(fields).unwrap();
        assert_eq!((param["url"].as_str(), param.get("domain")), (Some(url), None));
    }
}

#[test]
fn each_tool_s_fields_are_understood() {
    let partition = |crosses| json!({ "topLevelSite": "https://example.org", "hasCrossSiteAncestor": crosses });
    let year_2100 = json!(4_102_444_800.0);
    for (fields, key, expected) in [
        (json!({ "expiry": 4_102_444_800u64 }), "expires", year_2100.clone()),
        (json!({ "expires": "2100-01-01T00:00:00.000Z" }), "expires", year_2100.clone()),
        (json!({ "expires": 15_746_918_400_000_000u64 }), "expires", year_2100),
        (json!({ "expires": 253_402_300_799u64 }), "expires", json!(253_402_300_799.0)),
        (json!({ "expires": 5, "session": true }), "expires", Value::Null),
        (json!({ "sameSite": "no_restriction", "secure": true }), "sameSite", json!("None")),
        (json!({ "sameSite": "None" }), "sameSite", Value::Null),
        (json!({ "sameSite": "strict" }), "sameSite", json!("Strict")),
        (json!({ "partitionKey": "https://example.org" }), "partitionKey", partition(true)),
        (json!({ "partitionKey": partition(false) }), "partitionKey", partition(false)),
        (
            json!({ "partitionKey": "https://example.org", "_crHasCrossSiteAncestor": false }),
            "partitionKey",
            partition(false),
        ),
    ] {
        assert_eq!(param(fields).unwrap()[key], expected);
    }
}

#[test]
fn errors_name_the_place_and_never_the_value() {
    for (error, place) in [
        (param(json!({ "value": "s3cret; b=c" })).err(), "cookies[0] has a `;`"),
        (param(json!({ "value": "s3cret".repeat(700) })).err(), "cookies[0] is larger"),
        (param(json!({ "secure": "s3cret" })).err(), "`secure`"),
        (param(json!({ "expires": "s3cret" })).err(), "expiry"),
        (param(json!({ "domain": null })).err(), "`domain`"),
        (run(json!({ "cookies": "id=s3cret", "domains": ["example.com"] })).err(), "not a list"),
        (run(json!({ "domains": ["example.com"] })).err(), "one source"),
        (from_file("# Cookies\r\n\r\nid=s3cret\r\n").err(), "Line 3 of"),
        (from_file(b"example.com\tFALSE\t/\tFALSE\t0\tid\ts3cret\xe9").err(), "not UTF-8"),
        (from_file("[\n\n\"s3cret\"]").err(), "Cookie 1 on line 3 of"),
        (from_file("[\n{\"value\": \"s3cret").err(), "line 2"),
        (from_file("{\"cookies\": \"s3cret\"}").err(), "no list of cookies"),
        (from_file(" \n").err(), "is empty"),
    ] {
        let error = error.unwrap().to_string();
        assert!(error.contains(place) && !error.contains("s3cret"), "{error}");
    }
}

#[test]
fn too_much_is_refused() {
    let many = "example.com\tFALSE\t/\tFALSE\t0\tid\t1\n".repeat(MAX_COOKIES + 1);
    assert_eq!(from_file(many).err().unwrap().code, Code::LimitExceeded);
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(33 << 20).unwrap();
    assert_eq!(
        run(json!({ "file": huge.path(), "domains": ["example.com"] })).err().unwrap().code,
        Code::LimitExceeded
    );
}
