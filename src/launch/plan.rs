//! Fills in what a `Spec` leaves open, and explains the choice for `doctor`.

use super::discovery::{self, Brand};
use super::flags::Flags;
use super::system::{Host, System};
use super::{Spec, default_browser};
use crate::error::{Code, Error, Result};
use serde::Serialize;
use std::path::{Path, PathBuf};

const PATH_VARIABLE: &str = "INTENTIC_BROWSER_PATH";

pub struct Plan {
    pub executable: PathBuf,
    pub why: &'static str,
    pub profile: PathBuf,
    pub headless: bool,
    pub flags: Flags,
    pub authorities: Vec<String>,
}

impl Plan {
    pub fn new(spec: &Spec, system: &impl System) -> Result<Self> {
        let flags = Flags::new(spec)?;
        let (executable, why) = choose(spec, system)?;
        let profile = match &spec.profile_dir {
            Some(folder) => as_typed(folder, system),
            None => discovery::default_profile(&executable.to_string_lossy(), system),
        };
        let profile = std::path::absolute(profile).map_err(|cause| {
            Error::invalid(format!("profileDir is not usable: {cause}."), "Name a folder, or leave the option out.")
        })?;
        let profile = discovery::reachable_profile(&executable.to_string_lossy(), profile, system);
        let headless = flags.headless.unwrap_or_else(|| !system.has_display());
        Ok(Self { executable, why, profile, headless, flags, authorities: spec.authorities.clone() })
    }
}

fn choose(spec: &Spec, system: &impl System) -> Result<(PathBuf, &'static str)> {
    if let Some(path) = &spec.executable {
        return Ok((locate(path, "executablePath", system)?, "It was named by executablePath."));
    }
    if let Some(path) = system.env(PATH_VARIABLE) {
        return Ok((locate(path.as_ref(), PATH_VARIABLE, system)?, "It was named by INTENTIC_BROWSER_PATH."));
    }
    let default = default_browser::find(system);
    let picked = discovery::pick_browser(default.as_deref(), &discovery::installed(system)).ok_or_else(|| {
        Error::new(
            Code::NoBrowser,
            "No Chromium-family browser was found.",
            format!(
                "Install Brave, Chrome, Chromium, Vivaldi or Edge, or name one in executablePath or {PATH_VARIABLE}."
            ),
        )
    })?;
    let why = match default {
        Some(default) if default == picked => "It is the default browser.",
        Some(default) if Brand::of(&default) == Brand::Edge => "It outranks Edge, the default browser.",
        _ => "It is the best one installed, and no Chromium-family browser is set as the default.",
    };
    Ok((picked.into(), why))
}

fn locate(named: &Path, source: &str, system: &impl System) -> Result<PathBuf> {
    let mut path = as_typed(named, system);
    // On macOS the thing a person sees and copies is the bundle.
    if let (true, Some(name)) = (path.extension().is_some_and(|end| end == "app") && path.is_dir(), path.file_stem()) {
        path = path.join("Contents/MacOS").join(name);
    }
    which::which(&path).map_err(|_| {
        Error::new(
            Code::NoBrowser,
            format!("{source} names {named:?}, which is not an executable file or a command on PATH."),
            "Correct it, or leave it out to use an installed browser.",
        )
    })
}

/// An absolute path from one as a person typed it.
pub fn typed_path(path: &Path) -> Result<PathBuf> {
    std::path::absolute(as_typed(path, &Host)).map_err(|cause| {
        Error::invalid(format!("The path {path:?} is not usable: {cause}."), "Name a place, or leave the option out.")
    })
}

/// A path from a settings file has met no shell, so `~` and the quotes of "Copy as path" are still in it.
fn as_typed(path: &Path, system: &impl System) -> PathBuf {
    let path = path.to_str().map_or(path, |text| Path::new(text.trim().trim_matches('"')));
    path.strip_prefix("~").map_or_else(|_| path.to_owned(), |rest| Path::new(&system.home()).join(rest))
}

/// Which browser would be started, and why.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    /// The binary of the system's default browser, if one was recognised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_browser: Option<String>,
    /// The Chromium-family browsers found, best first.
    pub installed: Vec<String>,
    /// The binary that would be started. Absent when none can be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picked: Option<String>,
    /// The reason for the choice, or what stands in the way and what to do about it.
    pub why: String,
    /// The profile folder it would use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// Whether it would run without a window.
    pub headless: bool,
}

pub fn diagnose(spec: &Spec) -> Diagnosis {
    let plan = Plan::new(spec, &Host);
    let text = |path: &Path| path.to_string_lossy().into_owned();
    Diagnosis {
        default_browser: default_browser::find(&Host),
        installed: discovery::installed(&Host),
        picked: plan.as_ref().ok().map(|plan| text(&plan.executable)),
        why: plan.as_ref().map_or_else(Error::to_string, |plan| plan.why.into()),
        profile: plan.as_ref().ok().map(|plan| text(&plan.profile)),
        headless: plan.map_or_else(|_| spec.headless.unwrap_or(!Host.has_display()), |plan| plan.headless),
    }
}
