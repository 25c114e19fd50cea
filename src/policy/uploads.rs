//! Which files may be handed to a page.

use super::address::excerpt;
use crate::error::{Code, Error, Result};
use std::path::{Component, Path, PathBuf};

const MOST_IN_FOLDER: usize = 10_000;

/// The files and folders of `uploadFiles`. The way to a listed entry may pass through links, as `/tmp` does on
/// macOS, but nothing below it may be a link, and neither may the file itself.
#[derive(Clone, Debug, Default)]
pub struct Uploads {
    allowed: Vec<PathBuf>,
}

impl Uploads {
    /// An entry need not exist yet.
    pub fn new(allowed: &[String]) -> Result<Self> {
        let entry = |text: &String| {
            direct_path(text).ok_or_else(|| {
                let message = format!("{:?} in uploadFiles is not an absolute path without \"..\".", excerpt(text));
                Error::invalid(message, "List each file or folder by its full path.")
            })
        };
        Ok(Self { allowed: allowed.iter().map(entry).collect::<Result<_>>()? })
    }

    pub fn check(&self, path: &str) -> Result<PathBuf> {
        let refuse = |reason: &str, hint: &str| {
            Error::new(Code::UploadRefused, format!("{:?} cannot be uploaded: {reason}.", excerpt(path)), hint)
        };
        let ask =
            "Ask the person who set up the browser to list the file or its folder in uploadFiles (--upload-file).";
        let real_file = "Give the full path of a regular file that uploadFiles lists.";

        if self.allowed.is_empty() {
            return Err(refuse("uploadFiles lists no files", ask));
        }
        let file = direct_path(path).ok_or_else(|| refuse("the path is relative or contains \"..\"", real_file))?;
        // The list comes before the disk, so a refusal never tells whether an unlisted file exists.
        let listed = self.allowed.iter().filter(|entry| file.starts_with(entry));
        let entry = listed.max_by_key(|entry| entry.as_os_str().len());
        let entry = entry.ok_or_else(|| refuse("it is not in uploadFiles", ask))?;

        let mut below_entry = file.ancestors().take_while(|step| step != entry);
        if file.is_symlink() || below_entry.any(Path::is_symlink) {
            return Err(refuse("it is, or lies behind, a symbolic link", real_file));
        }
        match file.symlink_metadata() {
            Ok(found) if found.is_file() => Ok(file),
            Ok(found) if found.is_dir() => match flaw_in(&file) {
                None => Ok(file),
                Some(flaw) => Err(refuse(&flaw, "Give a folder of regular files that uploadFiles lists.")),
            },
            Ok(_) => Err(refuse("it is not a regular file", real_file)),
            Err(cause) => Err(refuse(&cause.to_string(), real_file)),
        }
    }
}

/// Why a page may not have the whole of `folder`.
fn flaw_in(folder: &Path) -> Option<String> {
    let (mut unread, mut count) = (vec![folder.to_owned()], 0);
    while let Some(folder) = unread.pop() {
        let entries = match folder.read_dir() {
            Ok(entries) => entries,
            Err(cause) => return Some(cause.to_string()),
        };
        for entry in entries {
            count += 1;
            match entry.and_then(|entry| Ok((entry.file_type()?, entry.path()))) {
                _ if count > MOST_IN_FOLDER => {
                    return Some(format!("it holds over {MOST_IN_FOLDER} files and folders"));
                }
                Ok((kind, _)) if kind.is_file() => {}
                Ok((kind, path)) if kind.is_dir() => unread.push(path),
                Ok((_, path)) => return Some(format!("{path:?} is a symbolic link or a special file")),
                Err(cause) => return Some(cause.to_string()),
            }
        }
    }
    None
}

fn direct_path(text: &str) -> Option<PathBuf> {
    let path = Path::new(text);
    let direct = path.is_absolute() && path.components().all(|part| part != Component::ParentDir);
    direct.then(|| path.components().collect())
}
