//! The diagnostic log, on standard error, which `INTENTIC_BROWSER_LOG` switches on.
//!
//! A line holds our own words, names from the protocol, and numbers. Nothing that a page, a server or a caller wrote
//! goes into it, since text can turn out to be a secret after it has been written.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::layer::SubscriberExt;

const VARIABLE: &str = "INTENTIC_BROWSER_LOG";
const TOPICS: [&str; 2] = ["wait", "wire"];

/// Only our own topics can be chosen: a library's log could hold headers. A failed command is told under each.
fn chosen(setting: &str) -> Result<Option<Targets>, String> {
    let mut targets = None;
    for word in setting.to_lowercase().split([',', ' ']).filter(|word| !word.is_empty()) {
        let topics = match word {
            "0" | "false" | "off" => continue,
            "1" | "true" | "all" => TOPICS.to_vec(),
            topic if TOPICS.contains(&topic) => vec![topic],
            _ => return Err(format!("{VARIABLE}: {word:?} is not one of wait, wire and all. Nothing is logged.")),
        };
        let so_far = targets.unwrap_or_else(|| Targets::new().with_target("wire", LevelFilter::WARN));
        targets = Some(so_far.with_targets(topics.into_iter().map(|topic| (topic, LevelFilter::TRACE))));
    }
    Ok(targets)
}

pub fn start() {
    match chosen(&std::env::var(VARIABLE).unwrap_or_default()) {
        Ok(Some(targets)) => {
            let lines = tracing_subscriber::fmt::layer().with_timer(uptime()).with_writer(std::io::stderr);
            let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(targets));
        }
        Ok(None) => {}
        Err(message) => eprintln!("{message}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tracing::Level;

    #[test]
    fn a_setting_chooses_among_our_own_topics() {
        let logs = |setting| {
            let all = [("wait", Level::DEBUG), ("wire", Level::TRACE), ("wire", Level::WARN), ("hyper", Level::ERROR)];
            chosen(setting).unwrap().map(|targets| all.map(|(topic, level)| targets.would_enable(topic, &level)))
        };
        assert_eq!((logs(""), logs("0")), (None, None));
        assert_eq!(logs("wait"), Some([true, false, true, false]));
        assert_eq!(logs("WIRE"), Some([false, true, true, false]));
        assert_eq!((logs("1"), logs("wire, wait")), (Some([true, true, true, false]), logs("all")));
        assert!(chosen("hyper").unwrap_err().contains("\"hyper\""));
    }
}
