//! Sets in a profile what no flag can: that nothing typed into pages is kept, and which authorities are trusted.

use super::os;
use serde_json::{Value, json};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use tempfile::NamedTempFile;

/// Chromium saves each tab's form fields and posted bodies in these, one-time codes and card codes among them.
const SESSION_FOLDERS: [&str; 2] = ["Sessions", "Sessions_Encrypted"];
/// The value of `session.restore_on_startup` for "Continue where you left off".
const RESTORE_TABS: u64 = 1;

/// Call while no browser has the profile. Whatever the person has chosen in its settings stands.
pub fn prepare(profile: &Path, authorities: &[String]) -> io::Result<()> {
    os::create_private_folder(&profile.join("Default"))?;
    for entry in fs::read_dir(profile)? {
        let folder = entry?.path();
        if folder.ends_with("Default") || folder.join("Preferences").is_file() {
            prepare_user(&folder, authorities)?;
        }
    }
    Ok(())
}

fn prepare_user(folder: &Path, authorities: &[String]) -> io::Result<()> {
    let read = |name| serde_json::from_slice::<Value>(&fs::read(folder.join(name)).ok()?).ok();
    let file = folder.join("Preferences");
    // No flag turns off the password and translation bubbles, which take the keyboard from the page.
    let first = json!({
        "credentials_enable_service": false,
        "profile": { "password_manager_leak_detection": false },
        "translate": { "enabled": false },
    });
    let mut settings = if file.exists() { read("Preferences") } else { Some(first) };
    if let Some(settings) = &mut settings
        && turn_off_form_history(settings).or(trust_only(settings, authorities)).is_some()
    {
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(settings.to_string().as_bytes())?;
        draft.persist(file)?;
    }
    let restores = |settings: Value| settings["session"]["restore_on_startup"] == RESTORE_TABS;
    let wanted = settings.is_some_and(restores) || read("Secure Preferences").is_some_and(restores);
    SESSION_FOLDERS.iter().try_for_each(|name| set_saving(&folder.join(name), wanted))
}

/// The history keeps every value that a form was sent with, a field named `code` included. `None` if nothing changed.
fn turn_off_form_history(settings: &mut Value) -> Option<()> {
    let autofill = settings.as_object_mut()?.entry("autofill").or_insert(json!({})).as_object_mut()?;
    (!autofill.contains_key("profile_enabled")).then(|| drop(autofill.insert("profile_enabled".into(), false.into())))
}

/// This is where the `CACertificates` policy would put them. `None` if nothing changed.
fn trust_only(settings: &mut Value, authorities: &[String]) -> Option<()> {
    let group = settings.as_object_mut()?.entry("certificates").or_insert(json!({})).as_object_mut()?;
    let before = group.insert("ca_certificates".into(), json!(authorities));
    (before.unwrap_or(json!([])) != json!(authorities)).then_some(())
}

/// No setting stops the saving, but a file in the folder's place does, however the browser ends.
fn set_saving(folder: &Path, wanted: bool) -> io::Result<()> {
    match (wanted, folder.is_file()) {
        (true, true) => fs::remove_file(folder),
        (false, false) => {
            if folder.exists() {
                fs::remove_dir_all(folder)?;
            }
            fs::write(folder, "")
        }
        _ => Ok(()),
    }
}
