//! Reuses the browser on a profile or starts one, and keeps track of who is using it.

use super::address::Address;
use super::endpoint::Answer;
use super::lock::Lock;
use super::plan::Plan;
use super::process::{EXIT_GRACE, Process, SUBPROCESS_GRACE};
use super::profile::{POLL, Profile, Record};
use super::system::{Host, System};
use super::{Spec, discovery, os, startup};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

const PROBE_PATIENCE: Duration = Duration::from_secs(1);
/// A quitting browser closes its port a moment before it lets go of the profile.
const RELEASE_GRACE: Duration = Duration::from_secs(1);

/// One caller's use of a running browser. Dropping it leaves the browser running, unless that is guarded.
pub struct Lease {
    pub address: Address,
    pub started: bool,
    /// No other lease, in any process, used this browser when this one was granted.
    pub alone: bool,
    /// Of the browser that is running, which need not be what was asked for.
    pub headless: bool,
    guarded: bool,
    confined: bool,
    profile: Profile,
    /// Present if this process started the browser, for this lease or an earlier one.
    process: Option<Arc<Process>>,
    is_running: Box<dyn Fn() -> bool + Send + Sync>,
    user_lock: Lock,
    start_lock: Option<Lock>,
}

/// Other callers on the profile wait until the lease is `ready` or dropped.
pub async fn acquire(spec: &Spec, op: &Op) -> Result<Lease> {
    let plan = Plan::new(spec, &Host)?;
    let profile = Profile::create(&plan.profile, !plan.headless)?;
    let guarded = spec.guard_port.is_some();
    op.waiting_for("another caller to finish starting the browser");
    let start_lock = profile.lock_start().await?;
    let user_lock = profile.lock_as_user()?;

    op.waiting_for(format!("the browser that has the profile {} to answer", plan.profile.display()));
    let running = find_running(&profile).await?;
    let started = running.is_none();
    let (address, headless, process) = match running {
        Some(running) if running.guarded || guarded => return Err(not_shareable(&profile, running.guarded)),
        Some(running) if running.authorities != spec.authorities => return Err(trusts_others(&profile)),
        Some(running) if spec.needs_port && running.address.port().is_none() => return Err(has_no_port(&profile)),
        Some(Running { address, headless, .. }) => {
            let process = Process::with_target(&address.target());
            (address, headless, process)
        }
        None => {
            op.waiting_for(format!("{} to start", plan.executable.display()));
            let (address, process) = startup::start(&plan, &profile, guarded).await?;
            (address, plan.headless, Some(process))
        }
    };
    Ok(Lease {
        address,
        started,
        alone: started || user_lock.is_sole_holder(),
        headless,
        guarded,
        confined: discovery::confinement(&plan.executable.to_string_lossy(), &Host).is_some(),
        is_running: Box::new(os::watch_holder(profile.path())),
        profile,
        process,
        user_lock,
        start_lock: Some(start_lock),
    })
}

impl Lease {
    /// Lets the next caller in.
    pub fn ready(&mut self) {
        self.start_lock = None;
    }

    /// A folder that a Snap or Flatpak browser can write to. Any other browser needs none.
    pub fn confined_downloads(&self) -> Option<PathBuf> {
        self.confined.then(|| self.profile.path().join("intentic-downloads"))
    }

    /// Whether this lease started the browser or is now its only user.
    pub fn may_quit(&self) -> bool {
        self.started || self.user_lock.is_sole_holder()
    }

    /// After `Browser.close`: returns once the profile can be deleted or reused. Kills a child of ours that lingers.
    pub async fn wait_for_exit(self) {
        if let Some(process) = &self.process {
            return process.finish().await;
        }
        let let_go = async {
            while (self.profile.is_open() && (self.is_running)())
                || matches!(self.address.probe(PROBE_PATIENCE).await, Answer::Ours { .. })
            {
                sleep(POLL).await;
            }
        };
        let gone = async {
            while (self.is_running)() {
                sleep(POLL).await;
            }
        };
        let _ = timeout(EXIT_GRACE, let_go).await;
        // Only briefly: a process that its parent has not reaped still counts as running.
        let _ = timeout(SUBPROCESS_GRACE, gone).await;
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let (true, Some(process)) = (self.guarded, &self.process) {
            process.dismiss();
        }
    }
}

impl fmt::Debug for Lease {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Lease")
            .field("address", &self.address)
            .field("started", &self.started)
            .finish_non_exhaustive()
    }
}

/// The port of a running browser that may be shared: on the default browser's profile, or else on any other of ours.
pub async fn own_endpoint() -> Option<u16> {
    let default = Plan::new(&Spec::default(), &Host).map(|plan| plan.profile);
    for folder in default.into_iter().chain(discovery::own_profiles(&Host)) {
        if let State::Running(Running { address, guarded: false, .. }) =
            look(&Profile::at(&folder), PROBE_PATIENCE).await
            && let Some(port) = address.port()
        {
            return Some(port);
        }
    }
    None
}

/// Opens `spec.url` on the profile in a window without debugging, and returns when the person quits that browser.
pub async fn sign_in(spec: &Spec) -> Result<()> {
    let plan = Plan::new(&Spec { headless: Some(false), ..spec.clone() }, &Host)?;
    let profile = Profile::create(&plan.profile, true)?;
    let start_lock = profile.lock_start().await?;
    let running = timeout(2 * EXIT_GRACE, find_running(&profile)).await;
    if !matches!(running, Ok(Ok(None))) {
        return Err(Error {
            hint: "Close that browser, or stop the program that drives it, then sign in.".into(),
            ..startup::profile_locked(profile.path())
        });
    }
    if !Host.has_display() {
        return Err(startup::no_display());
    }
    let closed = startup::start_for_person(&plan, &profile).await?;
    drop(start_lock);
    closed.await
}

struct Running {
    address: Address,
    headless: bool,
    guarded: bool,
    authorities: Vec<String>,
}

enum State {
    Free,
    Running(Running),
    /// Alive, but it has not answered yet.
    Slow,
    /// Its owner has ended, so it is quitting.
    Orphaned,
    /// Open in a browser that offers no debugging.
    Taken,
}

/// Waits out the states that pass by themselves. `None` means that the profile is free.
async fn find_running(profile: &Profile) -> Result<Option<Running>> {
    let since = Instant::now();
    let mut patience = PROBE_PATIENCE;
    loop {
        match look(profile, patience).await {
            State::Free => return Ok(None),
            State::Running(running) => return Ok(Some(running)),
            State::Slow => patience += PROBE_PATIENCE,
            State::Orphaned if since.elapsed() < EXIT_GRACE + RELEASE_GRACE => {}
            State::Taken if since.elapsed() < RELEASE_GRACE => {}
            State::Orphaned | State::Taken => return Err(startup::profile_locked(profile.path())),
        }
        sleep(POLL).await;
    }
}

async fn look(profile: &Profile, patience: Duration) -> State {
    let last = profile.record();
    let is_tied = |record: &Record| record.headless || record.guarded;
    for address in profile.addresses() {
        let record = last.as_ref().filter(|record| record.target == address.target());
        let tied = record.is_some_and(is_tied);
        let answer = address.probe(patience).await;
        let owned = tied && profile.has_owner();
        match answer {
            Answer::Ours { .. } if tied && !owned => return State::Orphaned,
            Answer::Ours { headless } => {
                let (headless, guarded) = record.map_or((headless, false), |record| (record.headless, record.guarded));
                let authorities = record.map(|record| record.authorities.clone()).unwrap_or_default();
                return State::Running(Running { address, headless, guarded, authorities });
            }
            Answer::Silent if owned || profile.is_open() => return State::Slow,
            Answer::Silent | Answer::Gone => {}
        }
    }
    if !profile.is_open() {
        return State::Free;
    }
    // The owner's socket goes with the owner, ahead of the browser.
    let holder = last.filter(is_tied).and_then(|record| record.holder);
    if holder.is_some() && holder == os::holder(profile.path()) { State::Orphaned } else { State::Taken }
}

fn trusts_others(profile: &Profile) -> Error {
    Error::new(
        Code::ProfileLocked,
        format!("The browser on the profile {} was started with other trustCertificates.", profile.path().display()),
        "Close that browser first, or use another profileDir.",
    )
}

fn has_no_port(profile: &Profile) -> Error {
    Error::new(
        Code::ProfileLocked,
        format!("The headless browser on the profile {} was started without a port.", profile.path().display()),
        "Call ensureBrowser before the first Browser starts one, or close that browser first.",
    )
}

fn not_shareable(profile: &Profile, running_is_guarded: bool) -> Error {
    let reason = if running_is_guarded {
        "is under another caller's policy or proxy, and cannot be shared"
    } else {
        "was started without a policy or proxy, and cannot be put under one"
    };
    Error::new(
        Code::ProfileLocked,
        format!("The browser running on the profile {} {reason}.", profile.path().display()),
        "Close that browser first, or use another profileDir.",
    )
}
