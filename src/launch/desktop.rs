//! Finds the desktop of the program that started us. MCP clients hand a server only a few of their variables.

use super::system::{Host, Platform, System};
use std::collections::BTreeMap;

const DISPLAYS: [&str; 2] = ["DISPLAY", "WAYLAND_DISPLAY"];
/// What else a window, and the keyring behind its profile, need.
const SESSION: [&str; 6] = [
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "XDG_SESSION_TYPE",
    "XDG_CURRENT_DESKTOP",
    "KDE_SESSION_VERSION",
    "DBUS_SESSION_BUS_ADDRESS",
];
/// Enough for a client, its shell, `npx` and the shell of that.
const MOST_ANCESTORS: usize = 5;

/// The variables that this process lacks. One that is set, even to nothing, was somebody's choice.
pub fn desktop_variables() -> BTreeMap<String, String> {
    let is_unset = |name: &str| std::env::var_os(name).is_none();
    let found = DISPLAYS.into_iter().all(is_unset).then(|| of_nearest_ancestor(&Host)).flatten();
    found.into_iter().flatten().filter(|(name, _)| is_unset(name)).collect()
}

fn of_nearest_ancestor(system: &impl System) -> Option<BTreeMap<String, String>> {
    let parent = |process: &str| {
        let status = system.read_text(&format!("/proc/{process}/status"))?;
        status.lines().find_map(|line| Some(line.strip_prefix("PPid:")?.trim().to_owned()))
    };
    let first = (system.platform() == Platform::Linux).then(|| parent("self"))?;
    std::iter::successors(first, |process| parent(process)).take(MOST_ANCESTORS).find_map(|process| {
        let all = system.read_text(&format!("/proc/{process}/environ"))?;
        let pairs = all.split('\0').filter_map(|pair| pair.split_once('='));
        let wanted = pairs.filter(|(name, _)| DISPLAYS.contains(name) || SESSION.contains(name));
        let found: BTreeMap<String, String> = wanted.map(|(name, value)| (name.into(), value.into())).collect();
        DISPLAYS.iter().any(|name| found.contains_key(*name)).then_some(found)
    })
}
