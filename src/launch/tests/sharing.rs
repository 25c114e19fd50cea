use super::*;
use crate::error::Code;
use crate::launch::sign_in;
use std::fs;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

#[tokio::test]
async fn racing_callers_share_one_browser_and_know_who_may_quit_it() {
    let folder = TempDir::new().unwrap();
    let spec = headless_in(&folder);
    let (first, second) = tokio::try_join!(lease(&spec), lease(&spec)).unwrap();
    assert_eq!(first.address, second.address);
    let facts = |lease: &Lease| (lease.started, lease.alone, lease.may_quit());
    assert_eq!([facts(&first), facts(&second)], [(true, true, true), (false, false, false)]);
    drop(first);
    assert!(second.may_quit());
    drop(second);

    let third = lease(&Spec { headless: Some(false), ..spec.clone() }).await.unwrap();
    assert_eq!((facts(&third), third.headless), ((false, true, true), true));
    assert_eq!(sign_in(&spec).await.unwrap_err().code, Code::ProfileLocked);
    let guarded = lease(&Spec { guard_port: Some(1080), ..spec }).await.unwrap_err();
    assert!(guarded.message.contains("started without a policy"), "{guarded}");
    quit(third).await;
    folder.close().unwrap();
}

#[tokio::test]
async fn a_cookie_survives_a_restart() {
    let folder = TempDir::new().unwrap();
    let spec = headless_in(&folder);
    let first = lease(&spec).await.unwrap();
    let cookie = json!({ "name": "login", "value": "kept", "url": "http://127.0.0.1/", "expires": 4e9 });
    call(&first, "Storage.setCookies", json!({ "cookies": [cookie] })).await;
    quit(first).await;
    let second = lease(&spec).await.unwrap();
    assert!(second.started);
    assert_eq!(call(&second, "Storage.getCookies", json!({})).await["cookies"][0]["value"], "kept");
    quit(second).await;
}

#[tokio::test]
async fn whatever_else_has_the_port_is_not_adopted() {
    let (theirs, ours) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let other_browser = lease(&Spec { needs_port: true, ..headless_in(&theirs) }).await.unwrap();
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let spec = headless_in(&ours);
    let profile = spec.profile_dir.as_ref().unwrap();
    fs::create_dir(profile).unwrap();
    for port in [other_browser.address.port().unwrap(), silent.local_addr().unwrap().port()] {
        fs::write(profile.join("DevToolsActivePort"), format!("{port}\n/devtools/browser/earlier")).unwrap();
        let own = lease(&spec).await.unwrap();
        assert!(own.started && own.address.port() != Some(port));
        quit(own).await;
    }
    quit(other_browser).await;
}

#[tokio::test]
async fn a_guarded_browser_uses_the_guard_is_not_shared_and_ends_with_its_lease() {
    let folder = TempDir::new().unwrap();
    let guard = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = guard.local_addr().unwrap().port();
    let plain = headless_in(&folder);
    let spec = Spec { guard_port: Some(port), url: Some(format!("http://localhost:{port}/")), ..plain.clone() };
    let guarded = lease(&spec).await.unwrap();

    // Even a loopback name arrives as a SOCKS5 request, unresolved.
    let asked_for_localhost = async {
        loop {
            let (mut client, _) = guard.accept().await.unwrap();
            let mut bytes = [0; 300];
            let request = async {
                client.read_exact(&mut bytes[..3]).await?;
                assert_eq!(bytes[..3], [5, 1, 0]);
                client.write_all(&[5, 0]).await?;
                client.read(&mut bytes).await
            };
            // A browser that is starting drops some of the connections that it has opened.
            let length = request.await.unwrap_or(0);
            if bytes[..length].starts_with(b"\x05\x01\x00\x03\x09localhost") {
                break;
            }
        }
    };
    tokio::time::timeout(HANG_LIMIT, asked_for_localhost).await.unwrap();
    for other in [&plain, &spec] {
        assert!(lease(other).await.unwrap_err().message.contains("cannot be shared"));
    }

    drop(guarded);
    let next = lease(&plain).await.unwrap();
    assert!(next.started);
    quit(next).await;
}
