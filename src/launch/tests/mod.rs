//! Discovery and flags as pure decisions; starting and sharing against real processes.

mod discovery;
mod flags;
#[cfg(unix)]
mod lifetime;
mod sharing;
#[cfg(unix)]
mod startup;

use super::{Lease, Spec, acquire};
use crate::error::Result;
use crate::op::Op;
use serde_json::{Value, json};
use std::time::Duration;
use tempfile::TempDir;

const HANG_LIMIT: Duration = Duration::from_secs(60);
const QUIET: [&str; 5] = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

fn headless_in(folder: &TempDir) -> Spec {
    Spec {
        profile_dir: Some(folder.path().join("a profile é")),
        headless: Some(true),
        args: QUIET.map(String::from).into(),
        ..Spec::default()
    }
}

async fn lease_within(spec: &Spec, limit: Duration) -> Result<Lease> {
    let op = Op::new(Some(limit), Default::default());
    let mut lease = op.run(acquire(spec, &op)).await?;
    lease.ready();
    Ok(lease)
}

async fn lease(spec: &Spec) -> Result<Lease> {
    lease_within(spec, HANG_LIMIT).await
}

/// Null if the browser hangs up without an answer.
async fn call(lease: &Lease, method: &str, params: Value) -> Value {
    let mut transport = lease.address.connect().await.unwrap();
    transport.outgoing.send(json!({ "id": 1, "method": method, "params": params }).to_string()).unwrap();
    let reply = transport.incoming.recv().await.and_then(|reply| serde_json::from_str::<Value>(&reply.ok()?).ok());
    reply.unwrap_or_default()["result"].clone()
}

async fn quit(lease: Lease) {
    call(&lease, "Browser.close", json!({})).await;
    lease.wait_for_exit().await;
}

#[cfg(unix)]
async fn eventually(what: &str, holds: impl Fn() -> bool) {
    let wait = async {
        while !holds() {
            tokio::time::sleep(super::profile::POLL).await;
        }
    };
    tokio::time::timeout(HANG_LIMIT, wait).await.unwrap_or_else(|_| panic!("never happened: {what}"));
}

/// A spec whose browser is a shell script.
#[cfg(unix)]
fn scripted(folder: &TempDir, script: &str) -> Spec {
    let (source, executable) = (folder.path().join("source"), folder.path().join("browser"));
    std::fs::write(&source, format!("#!/bin/sh\ncd \"$(dirname \"$0\")\"\n{script}\n")).unwrap();
    // A file written here may still be open in another test's fork, and could then not be run.
    let installed = std::process::Command::new("install").args(["-m", "755"]).args([&source, &executable]).status();
    assert!(installed.unwrap().success());
    Spec { executable: Some(executable), ..headless_in(folder) }
}

/// False only once the process has also been reaped.
#[cfg(unix)]
fn exists(pid: libc::pid_t) -> bool {
    signal(pid, 0)
}

#[cfg(unix)]
fn signal(pid: libc::pid_t, signal: libc::c_int) -> bool {
    // SAFETY: takes no pointers.
    unsafe { libc::kill(pid, signal) == 0 }
}
