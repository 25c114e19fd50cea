//! The system calls of launching, on Linux and macOS.

use super::system::Hive;
use std::fs::{self, DirBuilder};
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::{fs::DirBuilderExt, net::UnixStream, process::CommandExt};
use std::path::Path;
use std::process::{Child, Command};

/// Our ends of the debugging pipes. Nothing is sent on them; Chromium quits cleanly when they close.
pub struct Tie {
    _commands: PipeWriter,
    _replies: PipeReader,
}

/// The process group that the browser leads.
pub struct Handle(libc::pid_t);

impl Handle {
    pub fn kill(&self) {
        // SAFETY: takes no pointers.
        unsafe { libc::killpg(self.0, libc::SIGKILL) };
    }
}

pub fn flags(tied: bool) -> Vec<&'static str> {
    // SAFETY: takes no arguments and cannot fail.
    let root = cfg!(target_os = "linux") && unsafe { libc::geteuid() } == 0;
    // Chromium refuses to start its sandbox as root.
    root.then_some("no-sandbox").into_iter().chain(tied.then_some("remote-debugging-pipe")).collect()
}

/// The browser gets a session of its own, so that Ctrl-C and a closing terminal do not reach it.
pub fn spawn(mut command: Command, tied: bool) -> io::Result<(Child, Handle, Option<Tie>)> {
    let mut inherited = Vec::new();
    let mut tie = None;
    if tied {
        let (commands, replies) = (io::pipe()?, io::pipe()?);
        inherited = vec![(out_of_the_way(&commands.0)?, 3), (out_of_the_way(&replies.1)?, 4)];
        tie = Some(Tie { _commands: commands.1, _replies: replies.0 });
    }
    // SAFETY: between fork and exec this allocates nothing and makes only async-signal-safe calls.
    unsafe {
        command.pre_exec(move || {
            checked(libc::setsid())?;
            inherited.iter().try_for_each(|(pipe, number)| checked(libc::dup2(pipe.as_raw_fd(), *number)).map(drop))
        });
    }
    let child = command.spawn()?;
    let handle = Handle(child.id().cast_signed());
    Ok((child, handle, tie))
}

/// Copies a descriptor to a number above 4, where filling 3 and 4 cannot overwrite it.
fn out_of_the_way(pipe: &impl AsRawFd) -> io::Result<OwnedFd> {
    // SAFETY: `pipe` is open, and nothing else owns the new descriptor.
    unsafe { Ok(OwnedFd::from_raw_fd(checked(libc::fcntl(pipe.as_raw_fd(), libc::F_DUPFD_CLOEXEC, 5))?)) }
}

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Asks the browser's socket, because the process id in a lock left by a crash may since have been reused.
pub fn profile_is_open(profile: &Path) -> bool {
    fs::read_link(profile.join("SingletonSocket")).and_then(UnixStream::connect).is_ok()
}

/// The test of whether the browser that has the profile now is still running. It outlasts its lock by a moment.
pub fn watch_holder(profile: &Path) -> impl Fn() -> bool + Send + Sync + use<> {
    let lock = fs::read_link(profile.join("SingletonLock")).unwrap_or_default();
    let pid = lock.to_str().and_then(|lock| lock.rsplit('-').next()?.parse::<libc::pid_t>().ok());
    // SAFETY: takes no pointers, and signal 0 is not delivered.
    move || pid.is_some_and(|pid| pid > 0 && unsafe { libc::kill(pid, 0) } == 0)
}

pub fn registry(_hive: Hive, _key: &str, _value: &str) -> Option<String> {
    None
}
