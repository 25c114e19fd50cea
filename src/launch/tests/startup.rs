use super::*;
use crate::error::Code;
use std::fs;

async fn written_pid(folder: &TempDir) -> libc::pid_t {
    let read = || fs::read_to_string(folder.path().join("pid")).ok()?.trim().parse().ok();
    eventually("the script starts", || read().is_some()).await;
    read().unwrap()
}

#[tokio::test]
async fn an_early_exit_is_reported_with_its_last_words() {
    let folder = TempDir::new().unwrap();
    let error = lease(&scripted(&folder, "seq 5000; printf 'bad \\377 luck' >&2; exit 3")).await.unwrap_err();
    assert_eq!(error.code, Code::LaunchFailed);
    assert!(error.message.contains("status: 3") && error.message.contains("5000 | bad \u{fffd} luck"), "{error}");
    assert!(error.message.len() < 500);
}

#[tokio::test]
async fn a_line_that_names_the_cause_ends_the_wait_and_the_process() {
    for (line, code) in [
        ("DevTools remote debugging is disallowed by the system admin.", Code::DebuggingForbidden),
        ("DevTools remote debugging requires a non-default data directory.", Code::DebuggingForbidden),
        ("Opening in existing browser session.", Code::ProfileLocked),
        ("[1:1:ERROR] Failed to create /p/SingletonLock: File exists (17)", Code::ProfileLocked),
        ("[1:1:ERROR] Missing X server or $DISPLAY", Code::LaunchFailed),
        ("[1:1:FATAL] No usable sandbox!", Code::LaunchFailed),
        ("chrome: error while loading shared libraries: libnss3.so", Code::LaunchFailed),
    ] {
        let folder = TempDir::new().unwrap();
        let spec = scripted(&folder, &format!("echo $$ > pid; echo '{line}' >&2; exec sleep 600"));
        assert_eq!(lease(&spec).await.unwrap_err().code, code, "{line}");
        let pid = written_pid(&folder).await;
        eventually("the process is reaped", || !exists(pid)).await;
    }
}

#[tokio::test]
async fn a_cancelled_start_leaves_no_process_and_no_lock() {
    let folder = TempDir::new().unwrap();
    let spec = Spec { headless: Some(false), ..scripted(&folder, "echo $$ > pid; exec sleep 600") };
    let pid = tokio::select! {
        outcome = lease(&spec) => panic!("{outcome:?}"),
        pid = written_pid(&folder) => pid,
    };
    eventually("the process is reaped", || !exists(pid)).await;
    assert_eq!(lease(&scripted(&folder, "exit 0")).await.unwrap_err().code, Code::LaunchFailed);
}

#[tokio::test]
async fn a_browser_that_will_not_quit_is_killed() {
    let folder = TempDir::new().unwrap();
    let script = "echo $$ > pid; echo DevTools listening on ws://127.0.0.1:1/devtools/browser/a; exec sleep 600";
    lease(&scripted(&folder, script)).await.unwrap().wait_for_exit().await;
    assert!(!exists(written_pid(&folder).await));
}

#[tokio::test]
async fn a_profile_locked_from_another_computer_is_reported() {
    let folder = TempDir::new().unwrap();
    let spec = headless_in(&folder);
    let profile = spec.profile_dir.as_ref().unwrap();
    fs::create_dir(profile).unwrap();
    std::os::unix::fs::symlink("another-computer-1", profile.join("SingletonLock")).unwrap();
    let error = lease(&spec).await.unwrap_err();
    assert_eq!(error.code, Code::ProfileLocked, "{error}");
}
