//! The system calls of launching, on Linux and macOS.

pub use super::owner_socket::dial;

use super::owner_socket::OwnerSocket;
use super::system::Hive;
use crate::cdp::{Hub, lost, pipe};
use std::fs::{self, DirBuilder};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::{fs::DirBuilderExt, net::UnixStream, process::CommandExt};
use std::path::Path;
use std::process::{Child, Command};
use tokio::net::unix::pipe::{Receiver, Sender};

pub const HAS_PIPE: bool = true;

/// Our ends of the debugging pipes. Chromium quits cleanly when they close.
pub struct Tie {
    hub: Hub,
    socket: Option<OwnerSocket>,
}

impl Tie {
    pub fn hub(&self) -> Option<Hub> {
        Some(self.hub.clone())
    }

    /// Any process that inherits the pipes is tied already.
    pub fn include(&self, _id: u32) -> io::Result<()> {
        Ok(())
    }

    /// On a file system without sockets, the browser serves this process alone.
    pub fn share(&mut self, socket: &Path) {
        self.socket = OwnerSocket::listen(socket, self.hub.clone()).ok();
    }
}

impl Drop for Tie {
    fn drop(&mut self) {
        self.hub.close(&lost("it closed or was killed"));
    }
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
        // A screenshot then crosses without the browser having to wait for us. A refusal only costs that.
        #[cfg(target_os = "linux")]
        // SAFETY: takes no pointers.
        let _ = unsafe { libc::fcntl(replies.0.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20) };
        inherited = vec![(out_of_the_way(&commands.0)?, 3), (out_of_the_way(&replies.1)?, 4)];
        let (source, sink) = (Receiver::from_owned_fd(replies.0.into())?, Sender::from_owned_fd(commands.1.into())?);
        tie = Some(Tie { hub: Hub::new(pipe::over(source, sink)), socket: None });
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

/// The id of the process that has the profile, or last had it.
pub fn holder(profile: &Path) -> Option<i32> {
    fs::read_link(profile.join("SingletonLock")).ok()?.to_str()?.rsplit('-').next()?.parse().ok()
}

/// The test of whether the browser that has the profile now is still running. It outlasts its lock by a moment.
pub fn watch_holder(profile: &Path) -> impl Fn() -> bool + Send + Sync + use<> {
    let pid = holder(profile);
    // SAFETY: takes no pointers, and signal 0 is not delivered.
    move || pid.is_some_and(|pid| pid > 0 && unsafe { libc::kill(pid, 0) } == 0)
}

pub fn registry(_hive: Hive, _key: &str, _value: &str) -> Option<String> {
    None
}
