use crate::error::Code;
use crate::launch::discovery::{candidates, default_profile, installed};
use crate::launch::plan::Plan;
use crate::launch::system::{Hive, Platform, System};
use crate::launch::{Spec, default_browser, pick_browser};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Variables, files, links and registry values in one table, keyed `$NAME`, `/path`, `link /path` and `Hive key value`.
struct Machine(Platform, HashMap<String, Vec<u8>>);

fn machine(platform: Platform, entries: &[(&str, &str)]) -> Machine {
    Machine(platform, entries.iter().map(|(key, value)| (key.to_string(), value.as_bytes().to_vec())).collect())
}

impl System for Machine {
    fn platform(&self) -> Platform {
        self.0
    }
    fn home(&self) -> String {
        if self.0 == Platform::Windows { r"C:\Users\me" } else { "/home/me" }.into()
    }
    fn env(&self, name: &str) -> Option<String> {
        self.read_text(&format!("${name}"))
    }
    fn is_file(&self, path: &str) -> bool {
        self.1.contains_key(path)
    }
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.1.get(path).cloned()
    }
    fn link_target(&self, path: &str) -> Option<String> {
        self.read_text(&format!("link {path}"))
    }
    fn registry(&self, hive: Hive, key: &str, value: &str) -> Option<String> {
        self.read_text(&format!("{hive:?} {key} {value}"))
    }
}

fn picked(machine: &Machine) -> PathBuf {
    Plan::new(&Spec::default(), machine).unwrap().executable
}

#[test]
fn the_default_browser_wins_unless_it_is_edge_or_of_another_family() {
    let [brave, chrome, edge, firefox] =
        ["/b/brave-browser", "/b/google-chrome", r"C:\Edge\msedge.exe", "/b/firefox"].map(Some);
    let chromium = Some(r"C:\Chromium\Application\chrome.exe");
    for (chosen, present, expected) in [
        (chrome, vec![brave, chrome], chrome),
        (chrome, vec![], chrome),
        (edge, vec![edge, chrome], chrome),
        (edge, vec![], edge),
        (firefox, vec![chrome, brave], brave),
        (firefox, vec![], None),
        (None, vec![edge, chromium, chrome], chrome),
        (None, vec![edge], edge),
    ] {
        let present: Vec<_> = present.into_iter().flatten().map(String::from).collect();
        assert_eq!(pick_browser(chosen, &present).as_deref(), expected, "{chosen:?} with {present:?}");
    }
}

#[test]
fn candidates_run_from_brave_to_edge_on_every_platform() {
    for platform in [Platform::Linux, Platform::Mac, Platform::Windows] {
        let all = candidates(platform, &machine(platform, &[]));
        assert!(all[0].to_lowercase().contains("brave") && all.last().unwrap().contains("Edge"), "{all:?}");
    }
}

#[test]
fn linux_looks_on_path_and_in_snap_and_flatpak_but_not_in_the_working_folder() {
    let found = ["/var/lib/flatpak/exports/bin/com.brave.Browser", "/opt/bin/google-chrome", "/snap/bin/chromium"];
    let mut entries = found.map(|path| (path, "")).to_vec();
    entries.extend([("$PATH", ".:/opt/bin/"), ("./vivaldi", "")]);
    assert_eq!(installed(&machine(Platform::Linux, &entries)), found);
}

#[test]
fn linux_follows_mimeapps_to_the_program() {
    let list = "[Added Associations]\nx-scheme-handler/https=other.desktop\n\
                [Default Applications]\r\nx-scheme-handler/https = gone.desktop;web.desktop;\r\n";
    for (entry, program) in [
        ("Exec=/usr/bin/vivaldi-stable %U", "/usr/bin/vivaldi-stable"),
        ("Exec=chromium %U\n[Desktop Action new]\nExec=other", "/usr/bin/chromium"),
        ("Exec=\"/opt/my apps/chrome\" --flag=1", "/opt/my apps/chrome"),
        ("Exec=env HINT=/a/b.desktop /snap/bin/chromium %U", "/snap/bin/chromium"),
        ("Exec=/usr/bin/flatpak run x\nX-Flatpak=com.google.Chrome", "/var/lib/flatpak/exports/bin/com.google.Chrome"),
    ] {
        let entries = [
            ("/home/me/.config/mimeapps.list", list),
            ("/usr/share/applications/web.desktop", &format!("[Desktop Entry]\n{entry}\n")),
            ("/usr/bin/brave-browser", ""),
            (program, ""),
        ];
        assert_eq!(picked(&machine(Platform::Linux, &entries)), Path::new(program));
    }
}

#[test]
fn macos_reads_the_binary_launch_services_list() {
    let chrome = "/home/me/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
    let brave = "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser";
    let mut mac = machine(Platform::Mac, &[(chrome, ""), (brave, "")]);
    assert_eq!(picked(&mac), Path::new(brave));

    let handlers = [("mailto", "com.brave.browser"), ("https", "com.google.chrome")].map(|(scheme, bundle)| {
        plist::Dictionary::from_iter([("LSHandlerURLScheme", scheme), ("LSHandlerRoleAll", bundle)]).into()
    });
    let settings = plist::Dictionary::from_iter([("LSHandlers", plist::Value::Array(handlers.into()))]);
    let path = "/home/me/Library/Preferences/com.apple.LaunchServices/com.apple.launchservices.secure.plist";
    plist::Value::from(settings).to_writer_binary(mac.1.entry(path.into()).or_default()).unwrap();
    assert_eq!(picked(&mac), Path::new(chrome));

    mac.1.get_mut(path).unwrap().truncate(40);
    assert_eq!(picked(&mac), Path::new(brave));
}

#[test]
fn windows_reads_user_choice_and_ranks_edge_last() {
    let edge = r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe";
    let vivaldi = r"C:\Users\me\AppData\Local\Vivaldi\Application\vivaldi.exe";
    let choice = r"CurrentUser Software\Microsoft\Windows\Shell\Associations\UrlAssociations\https\UserChoice ProgId";
    let command = format!("\"{edge}\" --single-argument %1");
    let entries = [(choice, "MSEdgeHTM"), (r"ClassesRoot MSEdgeHTM\shell\open\command ", &command), (edge, "")];
    let mut windows = machine(Platform::Windows, &entries);
    assert_eq!(default_browser::find(&windows).as_deref(), Some(edge));
    assert_eq!(picked(&windows), Path::new(edge));
    windows.1.insert(vivaldi.into(), Vec::new());
    assert_eq!(picked(&windows), Path::new(vivaldi));
}

#[test]
fn a_profile_goes_where_the_browser_may_write() {
    let script = ("/usr/bin/chromium-browser", "#!/bin/sh\nexec /snap/bin/chromium \"$@\"");
    let linux = machine(Platform::Linux, &[script, ("link /usr/bin/brave", "/snap/bin/brave")]);
    for (binary, profile) in [
        ("/usr/bin/chromium", ".intentic/browser/chromium"),
        (r"C:\Brave\Brave.EXE", ".intentic/browser/brave"),
        ("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", ".intentic/browser/google chrome"),
        ("/snap/bin/chromium", "snap/chromium/common/intentic/browser/chromium"),
        ("/usr/bin/chromium-browser", "snap/chromium/common/intentic/browser/chromium-browser"),
        ("/usr/bin/brave", "snap/brave/common/intentic/browser/brave"),
        ("/var/lib/flatpak/exports/bin/com.a.B", ".var/app/com.a.B/data/intentic/browser/com.a.b"),
    ] {
        assert_eq!(default_profile(binary, &linux), Path::new("/home/me").join(profile));
    }
}

#[test]
fn headless_is_the_default_only_without_a_display() {
    for (variable, headless) in [("$TERM", true), ("$DISPLAY", false), ("$WAYLAND_DISPLAY", false)] {
        let linux = machine(Platform::Linux, &[("/usr/bin/chromium", ""), (variable, "0")]);
        assert_eq!(Plan::new(&Spec::default(), &linux).unwrap().headless, headless);
    }
}

#[test]
fn a_missing_browser_is_named_with_the_setting_that_asked_for_it() {
    let failure = |entries| Plan::new(&Spec::default(), &machine(Platform::Linux, entries)).err().unwrap();
    assert_eq!(failure(&[]).code, Code::NoBrowser);
    let error = failure(&[("$INTENTIC_BROWSER_PATH", "/no/such/browser"), ("/usr/bin/chromium", "")]);
    assert_eq!(error.code, Code::NoBrowser);
    assert!(error.message.contains("INTENTIC_BROWSER_PATH names \"/no/such/browser\""), "{error}");
}

#[cfg(unix)]
#[test]
fn paths_work_as_people_type_them() {
    let plan = |profile: &str| {
        let spec = Spec { executable: Some("sh".into()), profile_dir: Some(profile.into()), ..Spec::default() };
        Plan::new(&spec, &machine(Platform::Linux, &[("$INTENTIC_BROWSER_PATH", "/ignored")])).unwrap()
    };
    assert!(plan("p").executable.is_absolute() && plan("p").executable.ends_with("sh"));
    assert_eq!(plan("p").profile, std::env::current_dir().unwrap().join("p"));
    assert_eq!(plan(" \"~/my profile\"\n").profile, Path::new("/home/me/my profile"));
}
