//! Reads which program opens `https:` links, from each platform's own settings and without running anything.

use super::discovery::{PRODUCTS, command_folders, flatpak_launchers};
use super::system::{Hive, Platform, System};
use std::io::Cursor;

/// The binary of the default browser, if it is installed. On Linux and Windows it may be of any family.
pub fn find(system: &impl System) -> Option<String> {
    match system.platform() {
        Platform::Linux => from_mime_apps(system),
        Platform::Mac => from_launch_services(system),
        Platform::Windows => from_user_choice(system),
    }
}

fn from_mime_apps(system: &impl System) -> Option<String> {
    let list = |variable, fallback: &str| -> Vec<String> {
        system.env(variable).as_deref().unwrap_or(fallback).split(':').map(str::to_owned).collect()
    };
    let home = system.home();
    let settings = [list("XDG_CONFIG_HOME", &format!("{home}/.config")), list("XDG_CONFIG_DIRS", "/etc/xdg")].concat();
    let applications: Vec<_> = list("XDG_DATA_HOME", &format!("{home}/.local/share"))
        .into_iter()
        .chain(list("XDG_DATA_DIRS", "/usr/local/share:/usr/share"))
        .chain([format!("{home}/.local/share/flatpak/exports/share")])
        .chain(["/var/lib/flatpak/exports/share".into(), "/var/lib/snapd/desktop".into()])
        .map(|folder| format!("{folder}/applications"))
        .collect();
    let desktops = list("XDG_CURRENT_DESKTOP", "");
    let names: Vec<_> = desktops
        .iter()
        .map(|desktop| format!("{}-mimeapps.list", desktop.to_lowercase()))
        .chain(["mimeapps.list".into()])
        .collect();

    let program = |id: &str| {
        let entry = applications.iter().find_map(|folder| system.read_text(&format!("{folder}/{}", id.trim())))?;
        desktop_program(&entry, system)
    };
    settings
        .iter()
        .chain(&applications)
        .flat_map(|folder| names.iter().filter_map(move |name| system.read_text(&format!("{folder}/{name}"))))
        .find_map(|text| value(&text, "[Default Applications]", "x-scheme-handler/https")?.split(';').find_map(program))
}

fn desktop_program(entry: &str, system: &impl System) -> Option<String> {
    if let Some(id) = value(entry, "[Desktop Entry]", "X-Flatpak") {
        return flatpak_launchers(id, system).into_iter().find(|path| system.is_file(path));
    }
    // Snap writes `Exec=env NAME=value /snap/bin/chromium %U`.
    let words = shlex::split(value(entry, "[Desktop Entry]", "Exec")?)?;
    let program = words.into_iter().find(|word| word.rsplit('/').next() != Some("env") && !word.contains('='))?;
    if program.starts_with('/') {
        return system.is_file(&program).then_some(program);
    }
    command_folders(system).iter().map(|folder| format!("{folder}/{program}")).find(|path| system.is_file(path))
}

fn value<'a>(text: &'a str, group: &str, key: &str) -> Option<&'a str> {
    text.lines()
        .map(str::trim)
        .skip_while(|line| *line != group)
        .skip(1)
        .take_while(|line| !line.starts_with('['))
        .filter_map(|line| line.split_once('='))
        .find_map(|(name, value)| (name.trim() == key).then(|| value.trim()))
}

fn from_launch_services(system: &impl System) -> Option<String> {
    let path = "Library/Preferences/com.apple.LaunchServices/com.apple.launchservices.secure.plist";
    let settings = plist::Value::from_reader(Cursor::new(system.read(&format!("{}/{path}", system.home()))?)).ok()?;
    let handlers = settings.as_dictionary()?.get("LSHandlers")?.as_array()?;
    let bundle = handlers.iter().filter_map(plist::Value::as_dictionary).find_map(|handler| {
        let text = |key| handler.get(key)?.as_string();
        text("LSHandlerRoleAll").filter(|_| text("LSHandlerURLScheme") == Some("https"))
    })?;
    let product = PRODUCTS.iter().find(|product| product.mac_bundle.eq_ignore_ascii_case(bundle))?;
    product.locations(Platform::Mac, system).into_iter().find(|path| system.is_file(path))
}

fn from_user_choice(system: &impl System) -> Option<String> {
    let https = r"Software\Microsoft\Windows\Shell\Associations\UrlAssociations\https";
    // Recent Windows 11 keeps the choice under the first key and leaves the second out of date.
    let id = [r"UserChoiceLatest\ProgId", "UserChoice"]
        .iter()
        .find_map(|key| system.registry(Hive::CurrentUser, &format!(r"{https}\{key}"), "ProgId"))?;
    let command = system.registry(Hive::ClassesRoot, &format!(r"{id}\shell\open\command"), "")?;
    let end = command.to_ascii_lowercase().find(".exe")? + ".exe".len();
    let program = command[..end].trim_start_matches([' ', '"']);
    system.is_file(program).then(|| program.to_owned())
}
