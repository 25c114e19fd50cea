//! Which browsers exist, where they are installed, which one wins, and where its profile goes.

use super::system::{Platform, System};
use std::path::PathBuf;

/// Best first. Edge is last because it comes with Windows, so having it says nothing about the person's choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Brand {
    Brave,
    Chrome,
    Chromium,
    Vivaldi,
    /// Opera and Thorium, which are started only as the default browser or by name.
    Kindred,
    Unknown,
    Edge,
}

impl Brand {
    pub fn of(binary: &str) -> Self {
        let name = program_name(binary);
        let named = |word| name.contains(word);
        if named("brave") {
            Self::Brave
        } else if named("edge") {
            Self::Edge
        } else if named("vivaldi") {
            Self::Vivaldi
        } else if named("chromium") || binary.to_lowercase().ends_with(r"chromium\application\chrome.exe") {
            Self::Chromium
        } else if named("chrome") {
            Self::Chrome
        } else if named("opera") || named("thorium") || (name == "launcher" && binary.contains(r"\Opera")) {
            Self::Kindred
        } else {
            Self::Unknown
        }
    }
}

pub struct Product {
    commands: &'static [&'static str],
    flatpak: &'static str,
    mac_app: &'static str,
    pub mac_bundle: &'static str,
    windows: &'static str,
}

pub const PRODUCTS: [Product; 5] = [
    Product {
        commands: &["brave-browser", "brave-browser-stable", "brave"],
        flatpak: "com.brave.Browser",
        mac_app: "Brave Browser",
        mac_bundle: "com.brave.Browser",
        windows: r"BraveSoftware\Brave-Browser\Application\brave.exe",
    },
    Product {
        commands: &["google-chrome", "google-chrome-stable"],
        flatpak: "com.google.Chrome",
        mac_app: "Google Chrome",
        mac_bundle: "com.google.Chrome",
        windows: r"Google\Chrome\Application\chrome.exe",
    },
    Product {
        commands: &["chromium", "chromium-browser"],
        flatpak: "org.chromium.Chromium",
        mac_app: "Chromium",
        mac_bundle: "org.chromium.Chromium",
        windows: r"Chromium\Application\chrome.exe",
    },
    Product {
        commands: &["vivaldi", "vivaldi-stable", "vivaldi.vivaldi-stable"],
        flatpak: "com.vivaldi.Vivaldi",
        mac_app: "Vivaldi",
        mac_bundle: "com.vivaldi.Vivaldi",
        windows: r"Vivaldi\Application\vivaldi.exe",
    },
    Product {
        commands: &["microsoft-edge", "microsoft-edge-stable"],
        flatpak: "com.microsoft.Edge",
        mac_app: "Microsoft Edge",
        mac_bundle: "com.microsoft.Edge",
        windows: r"Microsoft\Edge\Application\msedge.exe",
    },
];

impl Product {
    pub fn locations(&self, platform: Platform, system: &impl System) -> Vec<String> {
        match platform {
            Platform::Linux => {
                let folders = command_folders(system);
                let in_folder = |folder| self.commands.iter().map(move |command| format!("{folder}/{command}"));
                folders.iter().flat_map(in_folder).chain(flatpak_launchers(self.flatpak, system)).collect()
            }
            Platform::Mac => ["", &system.home()]
                .map(|root| format!("{root}/Applications/{0}.app/Contents/MacOS/{0}", self.mac_app))
                .into(),
            Platform::Windows => [
                system.env("ProgramFiles").unwrap_or_else(|| r"C:\Program Files".into()),
                system.env("ProgramFiles(x86)").unwrap_or_else(|| r"C:\Program Files (x86)".into()),
                system.env("LOCALAPPDATA").unwrap_or_else(|| format!(r"{}\AppData\Local", system.home())),
            ]
            .map(|root| format!(r"{root}\{}", self.windows))
            .into(),
        }
    }
}

/// `PATH`, then the usual folders, which a service's `PATH` may lack.
pub fn command_folders(system: &impl System) -> Vec<String> {
    let path = system.env("PATH").unwrap_or_default();
    let mut folders = Vec::new();
    for folder in path.split(':').chain(["/usr/local/bin", "/usr/bin", "/snap/bin"]) {
        let folder = folder.trim_end_matches('/').to_owned();
        // WSL adds the Windows drive, where each look-up takes milliseconds and finds no Linux browser.
        if folder.starts_with('/') && !folder.starts_with("/mnt/c/") && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}

pub fn flatpak_launchers(id: &str, system: &impl System) -> [String; 2] {
    [&format!("{}/.local/share", system.home()), "/var/lib"].map(|root| format!("{root}/flatpak/exports/bin/{id}"))
}

pub fn candidates(platform: Platform, system: &impl System) -> Vec<String> {
    PRODUCTS.iter().flat_map(|product| product.locations(platform, system)).collect()
}

/// One binary for each product that is there, best first.
pub fn installed(system: &impl System) -> Vec<String> {
    let find =
        |product: &Product| product.locations(system.platform(), system).into_iter().find(|path| system.is_file(path));
    PRODUCTS.iter().filter_map(find).collect()
}

/// `chosen` is the binary of the system's default browser. It wins, unless it is Edge or cannot be driven.
pub fn pick_browser(chosen: Option<&str>, installed: &[String]) -> Option<String> {
    let chosen = chosen.filter(|binary| Brand::of(binary) != Brand::Unknown);
    let best = || chosen.into_iter().chain(installed.iter().map(String::as_str)).min_by_key(|path| Brand::of(path));
    chosen.filter(|binary| Brand::of(binary) != Brand::Edge).or_else(best).map(str::to_owned)
}

pub fn default_profile(binary: &str, system: &impl System) -> PathBuf {
    let root = confinement(binary, system).unwrap_or_else(|| PathBuf::from(system.home()).join(".intentic"));
    root.join("browser").join(program_name(binary))
}

/// Snap and Flatpak keep a browser out of most folders, the dot folders in home among them. This one is its own.
pub fn confinement(binary: &str, system: &impl System) -> Option<PathBuf> {
    let home = PathBuf::from(system.home());
    let target = system.link_target(binary).unwrap_or_default();
    let flatpak = [binary, &target].into_iter().find_map(|path| Some(path.split_once("/flatpak/exports/bin/")?.1));
    let snap = [binary, &target].into_iter().find_map(|path| path.split_once("/snap/bin/")?.1.split('.').next());
    let snap = snap.or_else(|| wraps_chromium_snap(binary, system).then_some("chromium"));
    let of_flatpak = flatpak.map(|id| home.join(".var/app").join(id).join("data/intentic"));
    of_flatpak.or_else(|| Some(home.join("snap").join(snap?).join("common/intentic")))
}

/// A confined browser cannot use a dot folder in home, so a profile that is named there gets a twin in its own.
pub fn reachable_profile(binary: &str, named: PathBuf, system: &impl System) -> PathBuf {
    let twin = || {
        let (own, in_home) = (confinement(binary, system)?, named.strip_prefix(system.home()).ok()?);
        let is_hidden = in_home.to_string_lossy().starts_with('.') && !in_home.starts_with(".var/app");
        // A Flatpak can be granted more, which a profile that it has used shows.
        (is_hidden && !system.is_file(&named.join("Local State").to_string_lossy()))
            .then(|| own.join("home").join(in_home))
    };
    twin().unwrap_or(named)
}

/// Every profile that we may have given to a browser.
pub fn own_profiles(system: &impl System) -> Vec<PathBuf> {
    let folders = std::fs::read_dir(PathBuf::from(system.home()).join(".intentic/browser")).into_iter().flatten();
    let of_installed = installed(system).into_iter().map(|binary| default_profile(&binary, system));
    folders.flatten().map(|folder| folder.path()).chain(of_installed).collect()
}

/// Ubuntu's `chromium-browser` is a script that runs the snap.
fn wraps_chromium_snap(binary: &str, system: &impl System) -> bool {
    program_name(binary) == "chromium-browser"
        && system.read_text(binary).is_some_and(|script| script.contains("/snap/bin/chromium"))
}

fn program_name(binary: &str) -> String {
    let name = binary.rsplit(['/', '\\']).next().unwrap_or(binary).to_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).to_owned()
}
