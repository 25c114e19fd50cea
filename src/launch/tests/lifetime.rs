use super::*;
use crate::error::Code;
use crate::launch::flags::Mode;
use crate::launch::plan::Plan;
use crate::launch::profile::Profile;
use crate::launch::system::Host;
use crate::launch::{os, process::Process};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

fn profile(spec: &Spec) -> &Path {
    spec.profile_dir.as_ref().unwrap()
}

fn browser_pid(spec: &Spec) -> libc::pid_t {
    let lock = fs::read_link(profile(spec).join("SingletonLock")).unwrap();
    lock.to_str().unwrap().rsplit('-').next().unwrap().parse().unwrap()
}

/// Starts the browser the way some other program would.
fn start_unrecorded(spec: &Spec, mode: Mode) -> std::sync::Arc<Process> {
    let plan = Plan::new(spec, &Host).unwrap();
    let owner = Profile::create(&plan.profile, false).unwrap().lock_as_owner().unwrap();
    let args = plan.flags.command_line(mode, &plan.profile, &os::flags(true));
    Process::spawn(&plan.executable, &args, Some(owner)).unwrap().0
}

#[tokio::test]
async fn a_stalled_browser_is_waited_for_and_a_killed_one_replaced() {
    let folder = TempDir::new().unwrap();
    let spec = headless_in(&folder);
    let first = lease(&spec).await.unwrap();
    assert_eq!(fs::metadata(profile(&spec)).unwrap().permissions().mode() & 0o777, 0o700);
    call(&first, "Browser.getVersion", json!({})).await;
    let pid = browser_pid(&spec);

    signal(pid, libc::SIGSTOP);
    let stalled = lease_within(&spec, Duration::from_millis(2500)).await;
    signal(pid, libc::SIGCONT);
    assert_eq!(stalled.unwrap_err().code, Code::Timeout);
    assert_eq!(lease(&spec).await.unwrap().address, first.address);

    signal(pid, libc::SIGKILL);
    eventually("the browser is reaped", || !exists(pid)).await;
    let second = lease(&spec).await.unwrap();
    assert!(second.started && second.alone);
    let pid = browser_pid(&spec);
    quit(second).await;
    assert!(!exists(pid));
}

#[tokio::test]
async fn a_profile_open_without_a_port_is_locked_and_closing_the_tie_quits_cleanly() {
    let folder = TempDir::new().unwrap();
    let spec = headless_in(&folder);
    let hidden = Spec { args: [spec.args.clone(), vec!["--headless".into()]].concat(), ..spec.clone() };
    let holder = start_unrecorded(&hidden, Mode::SignIn);
    eventually("the profile is open", || os::profile_is_open(profile(&spec))).await;
    assert_eq!(lease(&spec).await.unwrap_err().code, Code::ProfileLocked);
    holder.dismiss();
    assert!(holder.exit().await.unwrap().success());
}

#[tokio::test]
async fn a_browser_started_elsewhere_on_our_profile_is_reused_and_waited_for() {
    let folder = TempDir::new().unwrap();
    let spec = headless_in(&folder);
    let _elsewhere = start_unrecorded(&Spec { needs_port: true, ..spec.clone() }, Mode::Headless);
    eventually("the port is published", || Profile::at(profile(&spec)).endpoint().is_some()).await;
    let adopted = lease(&spec).await.unwrap();
    assert!(!adopted.started && adopted.headless && adopted.may_quit());
    quit(adopted).await;
    assert!(!os::profile_is_open(profile(&spec)));
}
