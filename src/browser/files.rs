//! Files in the output folder: private, whole or absent, with a safe name, and never over another file.

use crate::error::{Error, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Leaves room for a number and an extension within the usual 255 bytes.
const LONGEST_STEM: usize = 48;

fn create(folder: &Path, wanted: &str) -> io::Result<(File, PathBuf)> {
    let mut builder = fs::DirBuilder::new();
    let mut new_file = File::options();
    new_file.write(true).create_new(true);
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut new_file, 0o600);
    }
    builder.recursive(true).create(folder)?;

    let options = sanitize_filename::Options { windows: true, truncate: true, replacement: "_" };
    let safe = sanitize_filename::sanitize_with_options(wanted.trim_start_matches(['.', '-', ' ']), options);
    let (stem, extension) = safe.split_at(safe.rfind('.').filter(|at| safe.len() - at <= 16).unwrap_or(safe.len()));
    let stem: String = if stem.is_empty() { "download".into() } else { stem.chars().take(LONGEST_STEM).collect() };
    let mut number = 1;
    loop {
        let path = folder.join(if number == 1 {
            format!("{stem}{extension}")
        } else {
            format!("{stem} ({number}){extension}")
        });
        match new_file.open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => return Ok((created?, path)),
        }
    }
}

/// For work that waits on the disk.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|cause| Error::io("finish working with a file", cause))?
}

/// Makes a new file, and takes it away again if `fill` fails.
async fn make(
    folder: PathBuf,
    name: String,
    fill: impl FnOnce(File, &Path) -> io::Result<()> + Send + 'static,
) -> Result<PathBuf> {
    let attempt = format!("write to {}", folder.display());
    let made = move || {
        let (file, path) = create(&folder, &name)?;
        fill(file, &path).inspect_err(|_| drop(fs::remove_file(&path)))?;
        io::Result::Ok(path)
    };
    off_thread(move || made().map_err(|cause| Error::io(attempt, cause))).await
}

pub async fn write(bytes: Vec<u8>, folder: PathBuf, name: String) -> Result<PathBuf> {
    make(folder, name, move |mut file, _| file.write_all(&bytes)).await
}

pub async fn move_in(source: PathBuf, folder: PathBuf, name: String) -> Result<PathBuf> {
    make(folder, name, move |file, path| {
        fs::set_permissions(&source, file.metadata()?.permissions())?;
        drop(file);
        // Another Browser's folder, where the download may have landed, can be on another disk.
        fs::rename(&source, path).or_else(|_| fs::copy(&source, path).and_then(|_| fs::remove_file(&source)))
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_file_that_cannot_be_finished_is_taken_away() {
        let folder = tempfile::tempdir().unwrap();
        let half = |mut file: File, _: &Path| file.write_all(b"%PDF").and(Err(io::ErrorKind::StorageFull.into()));
        assert!(make(folder.path().into(), "page.pdf".into(), half).await.is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn names_stay_inside_the_folder_and_never_collide() {
        let folder = tempfile::tempdir().unwrap();
        let name = |wanted| {
            create(folder.path(), wanted).unwrap().1.strip_prefix(folder.path()).unwrap().display().to_string()
        };
        assert_eq!(name("report.csv"), "report.csv");
        assert_eq!(name("report.csv"), "report (2).csv");
        assert_eq!(name("../../.bashrc"), "_.._.bashrc");
        assert_eq!(name("a\nb:c.txt"), "a_b_c.txt");
        assert_eq!(name(".."), "download");
    }
}
