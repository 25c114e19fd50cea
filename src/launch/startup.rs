//! Starts the browser and reads what it prints, up to its debugging address or the reason there will be none.

use super::address::Address;
use super::endpoint::Endpoint;
use super::flags::Mode;
use super::key_store::{KeyStore, Keyring};
use super::plan::Plan;
use super::process::Process;
use super::profile::{Profile, Record};
use super::system::Host;
use super::{os, settings, successor};
use crate::error::{Code, Error, Result};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::mpsc;

/// The last lines may arrive just after the exit.
const LAST_WORDS_LIMIT: Duration = Duration::from_millis(200);
const QUOTED_LINES: usize = 5;
const QUOTED_CHARS: usize = 300;
/// Chromium's `RESULT_CODE_PROFILE_IN_USE`.
const PROFILE_IN_USE: i32 = 21;

/// Starts a browser to drive. Dropping the future kills it.
pub async fn start(plan: &Plan, profile: &Profile, guarded: bool) -> Result<(Address, Arc<Process>)> {
    let mode = if plan.headless { Mode::Headless } else { Mode::Visible };
    let mut startup = Startup::spawn(plan, profile, mode, plan.headless || guarded).await?;
    let mut unfinished = KillOnDrop(Some(startup.process.clone()));
    let address = match plan.flags.opens_port(mode) {
        true => startup.endpoint().await?.map(Address::Port),
        false => startup.pipe(profile.new_socket()?).await?,
    };
    let running = match address {
        Some(address) => Some((address, startup.process.clone())),
        None if plan.flags.opens_port(mode) && successor::may_follow(startup.status().await) => {
            successor::find(&startup.process, profile).await?
        }
        None => None,
    };
    let Some((address, process)) = running else {
        return Err(startup.early_exit().await);
    };
    let holder = os::holder(profile.path());
    profile.write_record(&Record {
        target: address.target(),
        headless: plan.headless,
        guarded,
        holder,
        authorities: plan.authorities.clone(),
    })?;
    let _ = process.target.set(address.target());
    unfinished.0 = None;
    Ok((address, process))
}

/// Starts a browser for a person, who alone closes it.
pub async fn start_for_person<'a>(
    plan: &'a Plan,
    profile: &Profile,
) -> Result<impl Future<Output = Result<()>> + use<'a>> {
    let mut startup = Startup::spawn(plan, profile, Mode::SignIn, false).await?;
    let (profile, since) = (profile.clone(), Instant::now());
    Ok(async move {
        while startup.endpoint().await.inspect_err(|_| startup.process.kill())?.is_some() {}
        match startup.process.exit().await {
            status if successor::may_follow(status) && since.elapsed() < successor::APPEARS_WITHIN => {
                successor::wait_for(&profile, || None::<()>).await;
                Ok(())
            }
            Some(status) if !status.success() => Err(startup.early_exit().await),
            _ => Ok(()),
        }
    })
}

async fn key_store(plan: &Plan, profile: &Profile, mode: Mode) -> Result<KeyStore> {
    let known = profile.key_store()?;
    if known == KeyStore::Basic || plan.flags.chooses_key_store() {
        return Ok(known);
    }
    let store = known.meeting(Keyring::ask(&Host).await, mode == Mode::SignIn, profile.path())?;
    if store != known {
        profile.write_key_store(store)?;
    }
    Ok(store)
}

struct KillOnDrop(Option<Arc<Process>>);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        if let Some(process) = &self.0 {
            process.kill();
        }
    }
}

struct Startup<'a> {
    plan: &'a Plan,
    process: Arc<Process>,
    lines: mpsc::Receiver<String>,
    last_lines: VecDeque<String>,
}

impl<'a> Startup<'a> {
    async fn spawn(plan: &'a Plan, profile: &Profile, mode: Mode, tied: bool) -> Result<Self> {
        let for_system = [&os::flags(tied)[..], key_store(plan, profile, mode).await?.flags()].concat();
        settings::prepare(profile.path(), &plan.authorities).map_err(|cause| profile.failure(cause))?;
        profile.forget_addresses();
        let args = plan.flags.command_line(mode, profile.path(), &for_system);
        let owner = tied.then(|| profile.lock_as_owner()).transpose()?;
        let (process, lines) = Process::spawn(&plan.executable, &args, owner).map_err(|cause| {
            Error::new(
                Code::LaunchFailed,
                format!("Could not start {}: {cause}.", plan.executable.display()),
                "Check that it is a browser built for this system, or name another in executablePath.",
            )
        })?;
        Ok(Self { plan, process, lines, last_lines: VecDeque::new() })
    }

    /// Waits for the first answer on the pipe, then shares that at `socket`. `None` once the browser has gone.
    async fn pipe(&mut self, socket: PathBuf) -> Result<Option<Address>> {
        let hub = self.process.hub();
        tokio::select! {
            Some(_) = async { hub?.join().await } => {
                self.process.share(&socket);
                Ok(Some(Address::Pipe(socket)))
            }
            // A launcher script may add a port of its own.
            announced = self.endpoint() => Ok(announced?.map(Address::Port)),
        }
    }

    /// `None` once the browser has gone without announcing one.
    async fn endpoint(&mut self) -> Result<Option<Endpoint>> {
        let exit = async {
            self.process.exit().await;
            tokio::time::sleep(LAST_WORDS_LIMIT).await;
        };
        tokio::pin!(exit);
        loop {
            let line = tokio::select! {
                line = self.lines.recv() => line,
                () = &mut exit => None,
            };
            let Some(line) = line else { return Ok(None) };
            if let Some(endpoint) = line.split_once("DevTools listening on ").and_then(|it| Endpoint::from_ws_url(it.1))
            {
                return Ok(Some(endpoint));
            }
            if let Some(error) = known_failure(&line, &self.plan.profile) {
                return Err(error);
            }
            if !line.is_empty() {
                self.last_lines.push_back(line.chars().take(QUOTED_CHARS).collect());
            }
            if self.last_lines.len() > QUOTED_LINES {
                self.last_lines.pop_front();
            }
        }
    }

    async fn status(&self) -> Option<ExitStatus> {
        tokio::time::timeout(LAST_WORDS_LIMIT, self.process.exit()).await.ok().flatten()
    }

    async fn early_exit(&mut self) -> Error {
        let status = self.status().await;
        if status.as_ref().and_then(ExitStatus::code) == Some(PROFILE_IN_USE) {
            return profile_locked(&self.plan.profile);
        }
        let how = status.map_or("closed its output".into(), |status| format!("ended early ({status})"));
        let said = match self.last_lines.make_contiguous().join(" | ") {
            words if words.is_empty() => "It printed nothing.".into(),
            words => format!("It printed: {words:?}"),
        };
        Error::new(
            Code::LaunchFailed,
            format!("{} {how}. {said}", self.plan.executable.display()),
            "Check that it is a Chromium-family browser that starts by itself, or name another in executablePath.",
        )
    }
}

pub fn profile_locked(profile: &Path) -> Error {
    Error::new(
        Code::ProfileLocked,
        format!("The profile {} is open in another browser.", profile.display()),
        "Quit that browser (a sign-in window, perhaps), or use another profileDir.",
    )
}

pub fn no_display() -> Error {
    Error::new(
        Code::LaunchFailed,
        "There is no display to open a browser window on.",
        "Run this in a desktop session. Anything but signing in also works with headless: true.",
    )
}

/// Recognises the lines after which waiting is pointless, though the browser may well keep running.
pub fn known_failure(line: &str, profile: &Path) -> Option<Error> {
    let says = |words| line.contains(words);
    let folder = profile.display();
    let (code, message, hint) = if says("remote debugging is disallowed") {
        (
            Code::DebuggingForbidden,
            "The RemoteDebuggingAllowed policy forbids driving this browser.".into(),
            "Ask the administrator to allow it, or name another browser in executablePath.",
        )
    } else if says("requires a non-default data directory") {
        (
            Code::DebuggingForbidden,
            format!("The browser refuses to be driven on its everyday profile, {folder}."),
            "Leave profileDir out, or name a folder of its own.",
        )
    } else if says("profile appears to be in use") {
        (
            Code::ProfileLocked,
            format!("The profile {folder} is locked by a browser on another computer or in another container."),
            "Quit that browser. If it is gone, delete SingletonLock in the profile.",
        )
    } else if says("Opening in existing browser session") || (says("SingletonLock") && says("File exists")) {
        return Some(profile_locked(profile));
    } else if says("SingletonLock") && says("Permission denied") {
        (
            Code::LaunchFailed,
            format!("The browser may not write to the profile {folder}."),
            "Check the folder's owner. A Snap or Flatpak browser is kept out of most folders: leave profileDir out.",
        )
    } else if says("Missing X server") || says("Failed to connect to Wayland display") {
        return Some(no_display());
    } else if says("No usable sandbox") || says("SUID sandbox helper binary") || says("Failed to move to new namespace")
    {
        (
            Code::LaunchFailed,
            "The browser cannot set up its sandbox on this system.".into(),
            "Allow unprivileged user namespaces, or install the browser's sandbox package (chromium-sandbox on \
             Debian). In a container that isolates it already, pass args: [\"--no-sandbox\"].",
        )
    } else if says("Cannot start http server for devtools") {
        (
            Code::LaunchFailed,
            "The browser could not open a debugging port.".into(),
            "Check that programs may listen on 127.0.0.1.",
        )
    } else if let Some((_, library)) = line.split_once("error while loading shared libraries: ") {
        (
            Code::LaunchFailed,
            format!("The browser lacks a system library: {library:?}."),
            "Install that library, or a browser from the system's own packages.",
        )
    } else {
        return None;
    };
    Some(Error::new(code, message, hint))
}
