//! Appends lines to a file that several processes share, and rotates it by size.

use crate::error::{Error, Result};
use same_file::Handle;
use serde_json::Value;
use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const MAX_BYTES: u64 = 10 * 1024 * 1024;
/// Older lines are kept in `<name>.1` (the newest) to `<name>.3`.
const GENERATIONS: u32 = 3;
const LOCK_PATIENCE: Duration = Duration::from_secs(1);

pub struct AuditLog {
    path: PathBuf,
    max_bytes: u64,
}

impl AuditLog {
    pub fn new(path: PathBuf) -> Self {
        Self { path, max_bytes: MAX_BYTES }
    }

    pub fn append(&self, line: &Value) -> Result<()> {
        self.write(format!("\n{line}\n").as_bytes())
            .map_err(|cause| Error::io(format_args!("write the audit log {}", self.path.display()), cause))
    }

    /// The file is opened for each line, so one that was deleted or moved is simply started again.
    fn write(&self, between_newlines: &[u8]) -> io::Result<()> {
        loop {
            let mut file = self.open()?;
            let locked = lock(&file);
            let size = file.metadata()?.len();
            // A log that cannot be rotated grows, which is better than losing the line.
            if locked && size >= self.max_bytes && self.rotate(&file).is_ok() {
                continue;
            }
            // A writer that was killed can leave half a line, which must not swallow this one.
            let start = if size == 0 || ends_in_newline(&mut file)? { 1 } else { 0 };
            let written = file.write_all(&between_newlines[start..]);
            // A full disk takes part of a line. Windows cuts no file that is open only for appending.
            if written.is_err() && locked {
                let _ = OpenOptions::new().write(true).open(&self.path).and_then(|file| file.set_len(size));
            }
            return written;
        }
    }

    fn open(&self) -> io::Result<File> {
        let (mut options, mut folder) = (OpenOptions::new(), DirBuilder::new());
        options.read(true).append(true).create(true);
        folder.recursive(true);
        #[cfg(unix)]
        {
            use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
            options.mode(0o600);
            folder.mode(0o700);
        }
        match (options.open(&self.path), self.path.parent()) {
            (Err(cause), Some(parent)) if cause.kind() == ErrorKind::NotFound => {
                folder.create(parent)?;
                options.open(&self.path)
            }
            (opened, _) => opened,
        }
    }

    /// Moves `full` aside, unless another writer did so while this one waited for its lock.
    fn rotate(&self, full: &File) -> io::Result<()> {
        if Handle::from_file(self.open()?)? != Handle::from_file(full.try_clone()?)? {
            return Ok(());
        }
        // Shifting stops at the first gap, so repeated attempts on a log that cannot move push nothing out.
        let gap = (1..GENERATIONS).find(|&age| !self.generation(age).exists()).unwrap_or(GENERATIONS);
        for age in (1..gap).rev() {
            fs::rename(self.generation(age), self.generation(age + 1))?;
        }
        fs::rename(&self.path, self.generation(1))
    }

    fn generation(&self, age: u32) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(format!(".{age}"));
        name.into()
    }
}

/// Gives up on a suspended holder or a file system without locks: a single append is whole even so.
fn lock(file: &File) -> bool {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                std::thread::sleep(Duration::from_micros(100));
            }
            outcome => return outcome.is_ok(),
        }
    }
}

fn ends_in_newline(file: &mut File) -> io::Result<bool> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last == *b"\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_deleted_log_is_started_again_and_is_private() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("output");
        let log = AuditLog::new(folder.join("audit.log"));
        log.append(&json!(1)).unwrap();
        fs::remove_dir_all(&folder).unwrap();
        log.append(&json!("two\nlines")).unwrap();
        assert_eq!(fs::read_to_string(&log.path).unwrap(), "\"two\\nlines\"\n");
        #[cfg(unix)]
        for (path, mode) in [(&folder, 0o700), (&log.path, 0o600)] {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, mode);
        }
    }

    #[test]
    fn half_a_line_does_not_swallow_the_next() {
        let root = tempfile::tempdir().unwrap();
        let log = AuditLog::new(root.path().join("audit.log"));
        fs::write(&log.path, "{\"act").unwrap();
        log.append(&json!(1)).unwrap();
        log.append(&json!(2)).unwrap();
        assert_eq!(fs::read_to_string(&log.path).unwrap(), "{\"act\n1\n2\n");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_disk_is_an_error() {
        let error = AuditLog::new("/dev/full".into()).append(&json!(1)).unwrap_err();
        assert!(error.message.contains("No space left"), "{error}");
    }

    #[test]
    fn a_writer_that_never_unlocks_does_not_cost_the_line() {
        let root = tempfile::tempdir().unwrap();
        let log = AuditLog::new(root.path().join("audit.log"));
        let holder = log.open().unwrap();
        holder.lock().unwrap();
        let outcome = log.append(&json!(1));
        drop(holder);
        // Windows enforces locks on writers too.
        assert_eq!(outcome.is_ok(), cfg!(unix));
        assert_eq!(fs::read_to_string(&log.path).unwrap(), if cfg!(unix) { "1\n" } else { "" });
    }

    #[test]
    fn only_the_newest_generations_are_kept() {
        let root = tempfile::tempdir().unwrap();
        let log = AuditLog { path: root.path().join("audit.log"), max_bytes: 1 };
        (1..=6).for_each(|number| log.append(&json!(number)).unwrap());
        let files = [log.path.clone(), log.generation(1), log.generation(2), log.generation(3)];
        assert_eq!(files.map(|path| fs::read_to_string(path).unwrap()), ["6\n", "5\n", "4\n", "3\n"]);
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 4);
    }

    /// Each append opens and locks the file afresh, so threads contend exactly as processes do.
    #[test]
    fn concurrent_writers_lose_nothing_across_rotations() {
        for _ in 0..20 {
            let root = tempfile::tempdir().unwrap();
            // 800 lines of 5 bytes fill the log and all three generations.
            let log = &AuditLog { path: root.path().join("audit.log"), max_bytes: 1000 };
            std::thread::scope(|scope| {
                for first in (1000..1800).step_by(100) {
                    scope.spawn(move || (first..first + 100).for_each(|number| log.append(&json!(number)).unwrap()));
                }
            });
            let files =
                fs::read_dir(root.path()).unwrap().map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
            let mut numbers: Vec<u32> = files.collect::<String>().lines().map(|line| line.parse().unwrap()).collect();
            numbers.sort_unstable();
            assert_eq!(numbers, (1000..1800).collect::<Vec<_>>());
        }
    }
}
