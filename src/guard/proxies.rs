//! Which proxy, if any, a connection goes through. The browser's own choice is lost once it is pointed at the guard.

use super::upstream::Upstream;
use crate::policy::{Host, Rule, Scope};
use futures_util::future::BoxFuture;
use std::io;

type Resolver = Box<dyn Fn(String) -> BoxFuture<'static, Result<String, String>> + Send + Sync>;

pub enum Proxies {
    /// The `proxy` option. Everything goes through it.
    Chosen(Upstream),
    Variables(Variables),
    /// Gives an address's proxies as a PAC script does, such as `PROXY host:8080; DIRECT`.
    Asked(Resolver),
}

#[derive(Default)]
pub struct Variables {
    /// Each with the name of its variable.
    http: Option<(String, String)>,
    https: Option<(String, String)>,
    exempt: Vec<Rule>,
}

impl Proxies {
    /// `http_proxy`, `https_proxy`, `all_proxy` and `no_proxy`, in either case.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let read = |name: &str| {
            let set =
                |name: String| variable(&name).filter(|value| !value.trim().is_empty()).map(|value| (name, value));
            set(name.into()).or_else(|| set(name.to_uppercase()))
        };
        let exempt = read("no_proxy").unwrap_or_default().1;
        let entries = || exempt.split([',', ';', ' ']).filter(|entry| !entry.is_empty());
        if entries().any(|entry| entry == "*") {
            return Self::Variables(Variables::default());
        }
        Self::Variables(Variables {
            http: read("http_proxy").or_else(|| read("all_proxy")),
            https: read("https_proxy").or_else(|| read("all_proxy")),
            exempt: entries().filter_map(|entry| Rule::parse("", entry.trim_start_matches('.')).ok()).collect(),
        })
    }

    pub(super) async fn choose(&self, host: &Host, port: u16) -> io::Result<Option<Upstream>> {
        let (source, proxy) = match self {
            Self::Chosen(upstream) => return Ok(Some(upstream.clone())),
            // A browser takes loopback past the system's proxy too.
            _ if host.scope() == Some(Scope::Loopback) => return Ok(None),
            Self::Variables(Variables { http, https, exempt }) => {
                // The guard is told a port, and no scheme.
                let proxy = match port {
                    80 => http.as_ref(),
                    443 => https.as_ref(),
                    _ => https.as_ref().or(http.as_ref()),
                };
                let Some(proxy) = proxy.filter(|_| !exempt.iter().any(|rule| rule.allows(host, port))) else {
                    return Ok(None);
                };
                proxy.clone()
            }
            Self::Asked(resolve) => {
                let scheme = if port == 80 { "http" } else { "https" };
                let answer = resolve(format!("{scheme}://{host}:{port}/")).await.map_err(io::Error::other)?;
                match answer.split(';').next().unwrap_or_default().trim().split_once(' ') {
                    None => return Ok(None),
                    Some((kind, server)) => {
                        ("the system's settings".into(), format!("{}://{server}", kind.replace("PROXY", "http")))
                    }
                }
            }
        };
        let unusable = |_| io::Error::other(format!("the proxy in {source} is not an http or socks5 address"));
        Upstream::parse(&proxy).map(Some).map_err(unusable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn chosen(proxies: &Proxies, host: &str, port: u16) -> String {
        match proxies.choose(&Host::parse(host).unwrap(), port).await {
            Ok(upstream) => upstream.map_or("direct".into(), |it| it.to_string()),
            Err(cause) => cause.to_string(),
        }
    }

    #[tokio::test]
    async fn the_variables_choose_by_port_and_spare_loopback_and_no_proxy() {
        let both = "http_proxy=plain:1|HTTPS_PROXY=http://u:p@tls:2/|NO_PROXY=.corp.test, 10.0.0.0/8,<local>";
        for (variables, host, port, expected) in [
            (both, "shop.test", 80, "http://plain:1"),
            (both, "shop.test", 443, "http://tls:2"),
            (both, "shop.test", 8443, "http://tls:2"),
            (both, "wiki.corp.test", 443, "direct"),
            (both, "10.1.2.3", 443, "direct"),
            (both, "app.localhost", 80, "direct"),
            ("http_proxy=plain:1", "shop.test", 443, "direct"),
            ("https_proxy=|ALL_PROXY=socks5h://all:3", "shop.test", 443, "socks5://all:3"),
            ("all_proxy=all:3|no_proxy=*", "shop.test", 443, "direct"),
            ("all_proxy=ftp://u:hush@all", "shop.test", 443, "the proxy in all_proxy is not an http or socks5 address"),
        ] {
            let value = |name: &str| variables.split('|').find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
            let proxies = Proxies::from_variables(|name| value(name).map(String::from));
            assert_eq!(chosen(&proxies, host, port).await, expected, "{variables} {host}:{port}");
        }
    }

    #[tokio::test]
    async fn an_application_s_first_choice_is_taken() {
        for (answer, expected) in
            [("DIRECT", "direct"), ("PROXY a:1; DIRECT", "http://a:1"), ("SOCKS5 [::1]:2", "socks5://[::1]:2")]
        {
            let proxies = Proxies::Asked(Box::new(move |_| Box::pin(async move { Ok(answer.into()) })));
            assert_eq!(chosen(&proxies, "shop.test", 443).await, expected);
        }
    }
}
