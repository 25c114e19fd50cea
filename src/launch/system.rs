//! The view of the machine that discovery works from, so that every platform can be tested on any other.

use super::os;
use std::path::Path;

/// Settings files and launcher scripts are far smaller; a browser's own binary is far larger.
const MAX_FILE_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Linux,
    Mac,
    Windows,
}

impl Platform {
    /// The other Unix systems lay out their desktops as Linux does.
    pub fn from_node(name: &str) -> Self {
        match name {
            "darwin" => Self::Mac,
            "win32" => Self::Windows,
            _ => Self::Linux,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Hive {
    CurrentUser,
    ClassesRoot,
}

/// Paths are text here, because they may be those of another platform.
pub trait System {
    fn platform(&self) -> Platform;
    fn home(&self) -> String;
    /// An empty variable counts as unset.
    fn env(&self, name: &str) -> Option<String>;
    fn is_file(&self, path: &str) -> bool;
    fn read(&self, path: &str) -> Option<Vec<u8>>;
    fn link_target(&self, path: &str) -> Option<String>;
    fn registry(&self, hive: Hive, key: &str, value: &str) -> Option<String>;

    fn read_text(&self, path: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.read(path)?).into_owned())
    }

    fn has_display(&self) -> bool {
        match self.platform() {
            Platform::Linux => self.env("DISPLAY").or_else(|| self.env("WAYLAND_DISPLAY")).is_some(),
            Platform::Mac | Platform::Windows => self.env("SSH_CONNECTION").is_none(),
        }
    }
}

/// The machine this process runs on.
pub struct Host;

impl System for Host {
    fn platform(&self) -> Platform {
        match std::env::consts::OS {
            "macos" => Platform::Mac,
            "windows" => Platform::Windows,
            _ => Platform::Linux,
        }
    }

    fn home(&self) -> String {
        std::env::home_dir().unwrap_or_else(|| ".".into()).to_string_lossy().into_owned()
    }

    fn env(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.trim().is_empty())
    }

    fn is_file(&self, path: &str) -> bool {
        Path::new(path).is_file()
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        std::fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES)?;
        std::fs::read(path).ok()
    }

    fn link_target(&self, path: &str) -> Option<String> {
        std::fs::read_link(path).ok()?.into_os_string().into_string().ok()
    }

    fn registry(&self, hive: Hive, key: &str, value: &str) -> Option<String> {
        os::registry(hive, key, value)
    }
}
