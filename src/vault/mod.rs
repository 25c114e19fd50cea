//! Saved logins, in one encrypted file that several processes may share. `sealed` describes its format.

mod login;
mod sealed;
mod stored_key;
#[cfg(test)]
mod tests;
mod totp;

pub use login::{Login, LoginInfo, Match, NewLogin};
pub use sealed::Key;
pub use stored_key::KeyPlace;

use crate::error::{Code, Error, Result};
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

const FILE: &str = "logins.vault";
/// The next version of the file while it is written. One left by a killed writer is simply overwritten.
const DRAFT: &str = "logins.vault.new";
const LOCK: &str = "logins.lock";

pub struct Vault {
    /// `None` when no folder was given and the user has no home folder.
    dir: Option<PathBuf>,
}

impl Vault {
    pub fn new(dir: Option<PathBuf>) -> Self {
        Self { dir: dir.or_else(|| Some(dirs::home_dir()?.join(".intentic").join("browser").join("vault"))) }
    }

    /// Adds a login, or replaces the one with the same origin and username, which keeps its id.
    pub fn save(&self, key: &Key, login: NewLogin) -> Result<LoginInfo> {
        let login = Login::new(login)?;
        let _lock = self.lock()?;
        let mut logins = self.logins(key)?;
        let info = login.store_in(&mut logins);
        self.write(key, &logins)?;
        Ok(info)
    }

    pub fn list(&self, key: &Key) -> Result<Vec<LoginInfo>> {
        Ok(self.logins(key)?.iter().map(Login::info).collect())
    }

    /// Whether there was such a login.
    pub fn remove(&self, key: &Key, id: &str) -> Result<bool> {
        let _lock = self.lock()?;
        let mut logins = self.logins(key)?;
        let Some(index) = logins.iter().position(|login| login.info().id == id.trim()) else {
            return Ok(false);
        };
        logins.remove(index);
        self.write(key, &logins)?;
        Ok(true)
    }

    /// Every login with its password. Reading needs no lock, because the file is only ever replaced whole.
    pub fn logins(&self, key: &Key) -> Result<Vec<Login>> {
        let path = self.dir()?.join(FILE);
        let mut bytes = Vec::new();
        match File::open(&path).and_then(|file| file.take(sealed::MAX_BYTES as u64).read_to_end(&mut bytes)) {
            Ok(_) => sealed::open(key, &bytes, &path),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(cause) => Err(Error::io(format_args!("read the vault {}", path.display()), cause)),
        }
    }

    fn dir(&self) -> Result<&Path> {
        let homeless = || Error::new(Code::Io, "There is no home folder to keep the vault in.", "Pass `dir`.");
        self.dir.as_deref().ok_or_else(homeless)
    }

    /// Held until the file is dropped or the process ends, however it ends.
    fn lock(&self) -> Result<File> {
        let dir = self.dir()?;
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        (folder.recursive(true).create(dir))
            .and_then(|()| create_private(&dir.join(LOCK)))
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|cause| Error::io(format_args!("lock the vault in {}", dir.display()), cause))
    }

    fn write(&self, key: &Key, logins: &[Login]) -> Result<()> {
        let dir = self.dir()?;
        replace_file(dir, &sealed::seal(key, logins)?)
            .map_err(|cause| Error::io(format_args!("write the vault in {}", dir.display()), cause))
    }
}

fn replace_file(dir: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = create_private(&dir.join(DRAFT))?;
    draft.write_all(bytes)?;
    draft.sync_all()?;
    fs::rename(dir.join(DRAFT), dir.join(FILE))?;
    // The rename itself survives a power cut only once the folder is synced.
    #[cfg(unix)]
    File::open(dir)?.sync_all()?;
    Ok(())
}

fn create_private(path: &Path) -> io::Result<File> {
    owner_only().create(true).truncate(true).open(path)
}

fn owner_only() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|cause| {
        Error::new(Code::Internal, format!("The system gave no random bytes: {cause}."), "Try again.")
    })?;
    Ok(bytes)
}
