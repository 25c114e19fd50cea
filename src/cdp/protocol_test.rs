//! Checks every name that we send or read against the browser's own description of its protocol.

use super::{Connection, commands, events, socket};
use crate::launch::{Spec, acquire};
use crate::op::Op;
use serde_json::Value;

/// Older browsers ignore these, and do well enough without. Each has a version that is known to have it.
const NEWER_FIELDS: [(&str, u32); 1] = [("sendLastFrame", 156)];

fn assert_known(protocol: &Value, kind: &str, method: &str, fields: Vec<String>) {
    let (domain, name) = method.split_once('.').unwrap();
    let find =
        |list: &Value, key: &str, wanted: &str| list.as_array()?.iter().find(|each| each[key] == wanted).cloned();
    let domain = find(&protocol["domains"], "domain", domain).unwrap_or_else(|| panic!("no domain for {method}"));
    let entry = find(&domain[kind], "name", name).unwrap_or_else(|| panic!("{method} is unknown"));
    for field in fields {
        assert!(find(&entry["parameters"], "name", &field).is_some(), "{method} has no {field}");
    }
}

#[tokio::test]
async fn the_browser_knows_every_command_event_and_field() {
    let profile = tempfile::tempdir().unwrap();
    let args = ["gpu", "quic", "background-networking", "component-update", "sync"].map(|it| format!("--disable-{it}"));
    let spec = Spec {
        profile_dir: Some(profile.path().into()),
        headless: Some(true),
        args: args.into(),
        needs_port: true,
        ..Spec::default()
    };
    let lease = acquire(&spec, &Op::default()).await.unwrap();
    let port = format!("http://127.0.0.1:{}", lease.address.port().unwrap()).parse().unwrap();
    let protocol = socket::get_json(&port, "protocol", &Default::default()).await.unwrap().unwrap();
    let version = socket::get_json(&port, "version", &Default::default()).await.unwrap().unwrap();
    let major: u32 = version["Browser"].as_str().unwrap().split(['/', '.']).nth(1).unwrap().parse().unwrap();
    let connection = Connection::new(lease.address.connect().await.unwrap());
    connection.root().notify(commands::CloseBrowser {});
    lease.wait_for_exit().await;

    for (method, params) in commands::all() {
        let is_expected = |field: &&String| !NEWER_FIELDS.iter().any(|(newer, since)| newer == field && major < *since);
        let fields = params.as_object().unwrap().keys().filter(is_expected).cloned().collect();
        assert_known(&protocol, "commands", method, fields);
    }
    for (method, fields) in events::ALL {
        assert_known(
            &protocol,
            "events",
            method,
            fields.iter().map(|field| crate::wording::camel_case(field)).collect(),
        );
    }
}
