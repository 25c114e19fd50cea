use super::*;

/// Written once, with the key 1, 2, … 32. Every later release must open it, so it is never regenerated.
const VERSION_1: &[u8] = include_bytes!("../../__test__/fixtures/vault/version-1.vault");

fn key() -> Key {
    Key::new(&(1..=32).collect::<Vec<u8>>()).unwrap()
}

fn login(origin: &str, username: &str, password: &str) -> NewLogin {
    NewLogin { origin: origin.into(), username: username.into(), password: password.into(), r#match: None, totp: None }
}

fn vault_holding(file: Option<&[u8]>) -> (Vault, tempfile::TempDir) {
    let dir = tempfile::tempdir().unwrap();
    if let Some(file) = file {
        fs::write(dir.path().join(FILE), file).unwrap();
    }
    (Vault::new(Some(dir.path().into())), dir)
}

#[test]
fn the_version_1_sample_opens() {
    let logins = vault_holding(Some(VERSION_1)).0.logins(&key()).unwrap();
    let rows: Vec<_> = (logins.iter().map(|login| (login.info(), login.password())))
        .map(|(info, password)| format!("{} {} {} {password}", info.id, info.origin, info.username))
        .collect();
    assert_eq!(
        rows,
        ["00000000000000a1 https://example.com first pä\"ss 🔑", "00000000000000b2 https://id.example.org second two"]
    );
    assert!(!logins[0].allows("https://www.example.com"));
    assert!(logins[1].allows("https://www.example.org"));
}

#[test]
fn logins_are_saved_replaced_and_removed() {
    let (vault, _dir) = vault_holding(None);
    assert_eq!(vault.list(&key()).unwrap(), []);
    let first = vault.save(&key(), login("example.com", "first", "old")).unwrap();
    let second = vault.save(&key(), login("example.com", "second", "other")).unwrap();
    assert_eq!(vault.save(&key(), login("https://example.com/login", "first ", " new ")).unwrap(), first);
    assert_eq!(vault.list(&key()).unwrap(), [first.clone(), second.clone()]);
    assert_eq!(vault.logins(&key()).unwrap()[0].password(), " new ");
    assert!(vault.remove(&key(), &first.id).unwrap());
    assert!(!vault.remove(&key(), &first.id).unwrap());
    assert_eq!(vault.list(&key()).unwrap(), [second]);
}

#[test]
fn the_files_are_private_and_show_nothing() {
    let root = tempfile::tempdir().unwrap();
    let dir = root.path().join("vault");
    Vault::new(Some(dir.clone())).save(&key(), login("example.com", "example", "example")).unwrap();
    assert!(!String::from_utf8_lossy(&fs::read(dir.join(FILE)).unwrap()).contains("example"));
    #[cfg(unix)]
    for (path, mode) in [(dir.join(FILE), 0o600), (dir.join(LOCK), 0o600), (dir, 0o700)] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn a_key_is_32_bytes_that_were_not_zeroed() {
    for bytes in [&[1; 31][..], &[1; 33], &[], &[0; 32]] {
        assert_eq!(Key::new(bytes).err().unwrap().code, Code::VaultKey);
    }
}

#[test]
fn a_file_that_cannot_be_read_is_never_overwritten() {
    let newer = [b"IBVAULT\x03", &VERSION_1[8..]].concat();
    for (file, key, code) in [
        (VERSION_1, Key::new(&[9; 32]).unwrap(), Code::VaultKey),
        (&VERSION_1[..150], key(), Code::VaultDamaged),
        (&[], key(), Code::VaultDamaged),
        (&newer, key(), Code::Unsupported),
    ] {
        let (vault, dir) = vault_holding(Some(file));
        assert_eq!(vault.save(&key, login("example.com", "a", "b")).unwrap_err().code, code);
        assert_eq!(vault.remove(&key, "00000000000000a1").unwrap_err().code, code);
        assert_eq!(fs::read(dir.path().join(FILE)).unwrap(), file);
    }
}

#[test]
fn damage_anywhere_is_reported_as_damage() {
    for offset in 0..VERSION_1.len() {
        let mut flipped = VERSION_1.to_vec();
        flipped[offset] ^= 1;
        for file in [&flipped, &VERSION_1[..offset]] {
            assert_eq!(sealed::open(&key(), file, Path::new(FILE)).err().unwrap().code, Code::VaultDamaged, "{offset}");
        }
    }
}

#[test]
fn a_write_that_was_cut_short_or_fails_loses_nothing() {
    let (vault, dir) = vault_holding(Some(VERSION_1));
    fs::write(dir.path().join(DRAFT), [0; 5000]).unwrap();
    vault.save(&key(), login("example.net", "third", "three")).unwrap();
    fs::create_dir(dir.path().join(DRAFT)).unwrap();
    assert_eq!(vault.save(&key(), login("example.net", "fourth", "four")).unwrap_err().code, Code::Io);
    assert_eq!(vault.list(&key()).unwrap().len(), 3);
}

/// Each save opens the lock afresh, so threads contend exactly as processes do.
#[test]
fn concurrent_saves_all_survive() {
    let (vault, _dir) = &vault_holding(None);
    std::thread::scope(|scope| {
        for writer in 0..6 {
            scope.spawn(move || {
                for round in 0..4 {
                    let saved = vault.save(&key(), login("example.com", &format!("{writer}.{round}"), "pw")).unwrap();
                    assert!(vault.list(&key()).unwrap().contains(&saved));
                }
            });
        }
    });
    assert_eq!(vault.list(&key()).unwrap().len(), 24);
}

#[test]
fn origins_are_read_as_people_type_them() {
    for (typed, origin) in [
        (" Example.COM ", "https://example.com"),
        ("HTTPS://user:pw@example.com:443/login?next=/#top", "https://example.com"),
        ("example.com/login?next=http://example.org", "https://example.com"),
        ("localhost:3000", "http://localhost:3000"),
        ("localhost:443", "https://localhost"),
        ("10.0.0.5:3000", "https://10.0.0.5:3000"),
        ("http://[::1]:8080/", "http://[::1]:8080"),
        ("bücher.example", "https://xn--bcher-kva.example"),
    ] {
        assert_eq!(Login::new(login(typed, "", "pw")).unwrap().info().origin, origin);
    }
    for typed in ["", "two words", "file:///a", "ftp://example.com", "about:blank", "a@example.com", "*.example.com"] {
        assert_eq!(Login::new(login(typed, "", "pw")).err().unwrap().code, Code::InvalidArgument, "{typed}");
    }
}

#[test]
fn an_empty_or_huge_password_is_refused() {
    assert_eq!(Login::new(login("example.com", "a", "")).err().unwrap().code, Code::InvalidArgument);
    assert_eq!(Login::new(login("example.com", "a", &"x".repeat(4097))).err().unwrap().code, Code::LimitExceeded);
}

#[test]
fn a_login_is_offered_only_where_it_belongs() {
    for (saved, frame, exact, site) in [
        ("https://example.com", "https://example.com:443", true, true),
        ("https://example.com", "https://example.com:8443", false, true),
        ("https://id.example.co.uk", "https://www.example.co.uk", false, true),
        ("http://example.com", "https://example.com", false, true),
        ("https://example.com", "http://example.com", false, false),
        ("https://example.com", "https://example.com.example.org", false, false),
        ("https://example.com", "https://notexample.com", false, false),
        ("https://one.co.uk", "https://two.co.uk", false, false),
        ("https://one.github.io", "https://two.github.io", false, false),
        ("https://github.io", "https://two.github.io", false, false),
        ("http://127.0.0.1", "http://127.1.0.1", false, false),
        ("http://localhost", "http://app.localhost", false, false),
        ("http://localhost:3000", "http://localhost:3000", true, true),
        ("https://example.com", "null", false, false),
        ("https://example.com", "://", false, false),
        ("https://example.com", "example.com", false, false),
    ] {
        for (r#match, expected) in [(None, exact), (Some(Match::Site), site)] {
            let login = Login::new(NewLogin { r#match, ..login(saved, "a", "pw") }).unwrap();
            assert_eq!(login.allows(frame), expected, "{saved} on {frame}");
        }
    }
}
