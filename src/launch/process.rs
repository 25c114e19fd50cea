//! A browser process of ours: its output, its exit, and the tie that ends it with this process.
//! Plain threads watch it: tokio's watcher may install a SIGCHLD handler in the host, and stops with its runtime.

use super::lock::Lock;
use super::os;
use crate::cdp::Hub;
use parking_lot::Mutex;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// How long a browser that was asked to quit may take to save its profile.
pub const EXIT_GRACE: Duration = Duration::from_secs(5);
/// How long its subprocesses may take to follow it.
pub const SUBPROCESS_GRACE: Duration = Duration::from_secs(1);
const SUCCESSOR_POLL: Duration = Duration::from_millis(200);
const MAX_LINE_BYTES: u64 = 4096;

/// Every process of ours that has not ended. Being listed keeps its tie whole after the last lease is gone.
static RUNNING: Mutex<Vec<Arc<Process>>> = Mutex::new(Vec::new());

pub struct Process {
    handle: Arc<os::Handle>,
    tie: Mutex<Option<(Lock, os::Tie)>>,
    /// Its address's target, once the browser has answered.
    pub target: OnceLock<String>,
    status: OnceLock<ExitStatus>,
    exited: CancellationToken,
    /// Subprocesses inherit the output pipe, so its end means that they have all gone too.
    ended: CancellationToken,
}

impl Process {
    /// With an `owner` lock, the browser ends when this process does. Also returns the lines it prints.
    pub fn spawn(
        executable: &Path,
        args: &[OsString],
        owner: Option<Lock>,
    ) -> io::Result<(Arc<Self>, mpsc::Receiver<String>)> {
        let (output, writer) = io::pipe()?;
        let mut command = Command::new(executable);
        command.args(args).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let (mut child, handle, tie) = os::spawn(command, owner.is_some())?;
        let process = Self::new(Arc::new(handle), owner.zip(tie));
        let (sender, lines) = mpsc::channel(64);
        let watcher = watch("browser-output", move || forward_lines(output, &sender)).and_then(|reader| {
            // Waiting fails only in a host that ignores SIGCHLD, and then too only once the child has gone.
            process.watch(move || child.wait().ok(), move || drop(reader.join()))
        });
        watcher.inspect_err(|_| process.kill())?;
        Ok((process, lines))
    }

    /// Passes the tie to the process `id`, which this one started before it exited.
    pub fn hand_over(&self, id: u32, is_running: impl Fn() -> bool + Send + 'static) -> io::Result<Arc<Self>> {
        let tie = self.tie.lock().take();
        tie.iter().try_for_each(|(_, tie)| tie.include(id))?;
        let process = Self::new(self.handle.clone(), tie);
        let exit = move || {
            while is_running() {
                thread::sleep(SUCCESSOR_POLL);
            }
            None
        };
        process.watch(exit, || {}).map(|()| process)
    }

    fn new(handle: Arc<os::Handle>, tie: Option<(Lock, os::Tie)>) -> Arc<Self> {
        Arc::new(Self {
            handle,
            tie: Mutex::new(tie),
            target: OnceLock::new(),
            status: OnceLock::new(),
            exited: CancellationToken::new(),
            ended: CancellationToken::new(),
        })
    }

    fn watch(
        self: &Arc<Self>,
        exit: impl FnOnce() -> Option<ExitStatus> + Send + 'static,
        end: impl FnOnce() + Send + 'static,
    ) -> io::Result<()> {
        let watched = self.clone();
        RUNNING.lock().push(self.clone());
        let watcher = watch("browser-exit", move || {
            if let Some(status) = exit() {
                let _ = watched.status.set(status);
            }
            watched.exited.cancel();
            end();
            // One that never answered may have a successor, which cutting the tie would end.
            if watched.target.get().is_some() {
                watched.tie.lock().take();
            }
            RUNNING.lock().retain(|other| !Arc::ptr_eq(other, &watched));
            watched.ended.cancel();
        });
        watcher.map(drop)
    }

    pub fn with_target(target: &str) -> Option<Arc<Self>> {
        RUNNING.lock().iter().find(|process| process.target.get().is_some_and(|own| own == target)).cloned()
    }

    pub fn hub(&self) -> Option<Hub> {
        self.tie.lock().as_ref()?.1.hub()
    }

    /// Lets this user's other processes in at `socket`.
    pub fn share(&self, socket: &Path) {
        self.tie.lock().iter_mut().for_each(|(_, tie)| tie.share(socket));
    }

    pub async fn exit(&self) -> Option<ExitStatus> {
        self.exited.cancelled().await;
        self.status.get().copied()
    }

    pub fn kill(&self) {
        if !self.ended.is_cancelled() {
            self.handle.kill();
        }
    }

    /// Cuts the tie, which ends the browser, and kills it if that has not worked in time.
    pub fn dismiss(self: &Arc<Self>) {
        if self.tie.lock().take().is_none() || self.exited.is_cancelled() {
            return;
        }
        let process = Arc::downgrade(self);
        let backstop = watch("browser-backstop", move || {
            thread::sleep(EXIT_GRACE);
            process.upgrade().inspect(|process| process.kill());
        });
        if backstop.is_err() {
            self.kill();
        }
    }

    /// Waits for a browser that has been asked to quit, and kills one that does not.
    pub async fn finish(&self) {
        if timeout(EXIT_GRACE, self.exit()).await.is_err() {
            self.kill();
        }
        // Not for ever: a program the person opened from the browser holds the pipe too.
        let _ = timeout(SUBPROCESS_GRACE, self.ended.cancelled()).await;
    }
}

fn watch(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<thread::JoinHandle<()>> {
    thread::Builder::new().name(name.into()).spawn(work)
}

/// Reads on when nobody listens any more, since a full pipe would stall the browser.
fn forward_lines(output: PipeReader, lines: &mpsc::Sender<String>) {
    let mut output = BufReader::new(output);
    let mut line = Vec::new();
    while output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let _ = lines.blocking_send(String::from_utf8_lossy(&line).trim().to_owned());
        line.clear();
    }
}
