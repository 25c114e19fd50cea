//! The system calls of launching, on Windows.

use super::system::Hive;
use crate::cdp::{Hub, Transport};
use std::fs::{self, File};
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, OpenProcess, PROCESS_SET_QUOTA, PROCESS_TERMINATE, TerminateProcess,
};

pub const HAS_PIPE: bool = false;

/// A Job Object that kills the browser when this, its only handle, closes.
pub struct Tie {
    job: OwnedHandle,
}

impl Tie {
    pub fn hub(&self) -> Option<Hub> {
        None
    }

    pub fn include(&self, id: u32) -> io::Result<()> {
        // SAFETY: takes no pointers, and nothing else owns the new handle.
        let process =
            unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, 0, id)) };
        let process = OwnedHandle::try_from(process).map_err(|_| io::Error::last_os_error())?;
        // SAFETY: both handles are open.
        let included = unsafe { AssignProcessToJobObject(self.job.as_raw_handle(), process.as_raw_handle()) } != 0;
        if included { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    pub fn share(&mut self, _socket: &Path) {}
}

pub async fn dial(_socket: &Path) -> Option<Transport> {
    None
}

pub struct Handle(OwnedHandle);

impl Handle {
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateProcess(self.0.as_raw_handle(), 1) };
    }
}

pub fn flags(_tied: bool) -> Vec<&'static str> {
    Vec::new()
}

/// The browser does not share our console, so that Ctrl-C and a closing terminal do not reach it.
pub fn spawn(mut command: Command, tied: bool) -> io::Result<(Child, Handle, Option<Tie>)> {
    let mut child = command.creation_flags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP).spawn()?;
    let hold = || Ok((Handle(child.as_handle().try_clone_to_owned()?), tied.then(|| tie(&child)).transpose()?));
    match hold() {
        Ok((handle, tie)) => Ok((child, handle, tie)),
        Err(cause) => {
            let _ = child.kill();
            Err(cause)
        }
    }
}

fn tie(child: &Child) -> io::Result<Tie> {
    // SAFETY: both arguments may be null, and nothing else owns the new handle.
    let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(std::ptr::null(), std::ptr::null())) };
    let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: both handles are open, and `limits` has the type and size that `class` calls for.
    let tied = unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) != 0
            && AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) != 0
    };
    if tied { Ok(Tie { job }) } else { Err(io::Error::last_os_error()) }
}

/// A folder under the user's own inherits its private access list.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

/// A running browser keeps `lockfile` open and lets nobody else write to it.
pub fn profile_is_open(profile: &Path) -> bool {
    let opened = File::options().write(true).open(profile.join("lockfile"));
    opened.is_err_and(|cause| cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed()))
}

/// The profile does not say which process has it.
pub fn holder(_profile: &Path) -> Option<i32> {
    None
}

/// The test of whether the browser that has the profile now is still running.
pub fn watch_holder(profile: &Path) -> impl Fn() -> bool + Send + Sync + use<> {
    let profile = profile.to_owned();
    move || profile_is_open(&profile)
}

pub fn registry(hive: Hive, key: &str, value: &str) -> Option<String> {
    let root = match hive {
        Hive::CurrentUser => windows_registry::CURRENT_USER,
        Hive::ClassesRoot => windows_registry::CLASSES_ROOT,
    };
    root.open(key).ok()?.get_string(value).ok()
}
