use crate::error::{Code, Result};
use crate::launch::Spec;
use crate::launch::flags::{Flags, Mode};

fn with_args(args: &[&str]) -> Spec {
    Spec { args: args.iter().map(|arg| arg.to_string()).collect(), ..Spec::default() }
}

fn line(spec: &Spec, mode: Mode) -> Result<Vec<String>> {
    let args = Flags::new(spec)?.command_line(mode, "/p".as_ref(), &[]);
    Ok(args.into_iter().map(|arg| arg.into_string().unwrap()).collect())
}

fn values<'a>(line: &'a [String], name: &str) -> Vec<&'a str> {
    line.iter().filter_map(|arg| arg.strip_prefix(name)?.strip_prefix('=')).collect()
}

#[test]
fn args_replace_our_values_and_join_our_feature_lists() {
    let args =
        [" -window-size=1,2 ", "", "--disable-features=A", "--disable-features=B", "--enable-features=Translate"];
    let line = line(&with_args(&args), Mode::Headless).unwrap();
    assert_eq!(values(&line, "--window-size"), ["1,2"]);
    let [disabled] = values(&line, "--disable-features")[..] else { panic!("{line:?}") };
    let disabled: Vec<_> = disabled.split(',').collect();
    assert!(["A", "B", "MediaRouter"].iter().all(|name| disabled.contains(name)) && !disabled.contains(&"Translate"));
}

#[test]
fn args_cannot_move_the_profile_or_the_debugger_or_open_pages() {
    let refused = ["--user-data-dir=/x", "-User-Data-Dir=/x", "--remote-debugging-address=::", "--", "--lang de"];
    for arg in refused.into_iter().chain(["/proxy-server=x", "http://localhost/", "--a=\0"]) {
        assert_eq!(line(&with_args(&[arg]), Mode::Visible).unwrap_err().code, Code::InvalidArgument, "{arg}");
    }
}

#[test]
fn network_args_are_refused_only_under_the_guard() {
    for arg in ["--no-proxy-server", "-proxy-server=x", "--PROXY-PAC-URL=x", "--host-resolver-rules=MAP a b"] {
        assert!(line(&with_args(&[arg]), Mode::Headless).is_ok());
        let guarded = Spec { guard_port: Some(1080), ..with_args(&[arg]) };
        assert_eq!(line(&guarded, Mode::Headless).unwrap_err().code, Code::InvalidArgument, "{arg}");
    }
}

#[test]
fn a_url_is_never_a_flag() {
    let opening = |url: &str| line(&Spec { url: Some(url.into()), ..Spec::default() }, Mode::Visible);
    assert_eq!(opening("--no-sandbox").unwrap_err().code, Code::InvalidArgument);
    assert_eq!(opening(" http://localhost/ --x").unwrap().last().unwrap(), "http://localhost/%20--x");
}

#[test]
fn signing_in_has_no_debugging() {
    let person = line(&Spec::default(), Mode::SignIn).unwrap();
    assert!(!person.iter().any(|arg| arg.contains("debugging") || arg.contains("headless")), "{person:?}");
}

#[test]
#[cfg(unix)]
fn a_headless_browser_has_a_port_only_on_request() {
    for (spec, mode, expected) in [
        (Spec::default(), Mode::Visible, &["0"][..]),
        (Spec::default(), Mode::Headless, &[]),
        (Spec { needs_port: true, ..Spec::default() }, Mode::Headless, &["0"]),
        (with_args(&["--remote-debugging-port=9333"]), Mode::Headless, &["9333"]),
    ] {
        assert_eq!(values(&line(&spec, mode).unwrap(), "--remote-debugging-port"), expected);
    }
}

#[test]
fn a_window_keeps_the_protections_that_ask_a_person() {
    let [visible, headless] =
        [Mode::Visible, Mode::Headless].map(|mode| line(&Spec::default(), mode).unwrap().concat());
    for name in ["disable-popup-blocking", "disable-prompt-on-repost", "HttpsFirst"] {
        assert!(headless.contains(name) && !visible.contains(name), "{name}");
    }
}

#[test]
fn a_headless_flag_counts_as_the_option() {
    assert_eq!(Flags::new(&with_args(&["--headless=new"])).unwrap().headless, Some(true));
    assert!(Flags::new(&Spec { headless: Some(false), ..with_args(&["--headless"]) }).is_err());
}

#[test]
fn metadata_hosts_do_not_resolve_whatever_rules_follow() {
    let spec = with_args(&["--host-resolver-rules=MAP * 127.0.0.1"]);
    assert!(!spec.resolves_names());
    for mode in [Mode::Headless, Mode::Visible] {
        let line = line(&spec, mode).unwrap();
        let [rules] = values(&line, "--host-resolver-rules")[..] else { panic!("{line:?}") };
        assert!(rules.starts_with("MAP 169.254.* ~NOTFOUND,") && rules.ends_with(",MAP * 127.0.0.1"), "{rules}");
        assert!(rules.contains(",MAP metadata.google.internal. ~NOTFOUND,"), "{rules}");
    }
}
