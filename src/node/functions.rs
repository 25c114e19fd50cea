//! The functions that need no `Browser`.

use super::{envelope, from_json, promise};
use crate::browser::{BrowserOptions, Output, public_names};
use crate::error::{Error, Result};
use crate::launch::{self, Spec};
use crate::op::Op;
use crate::policy::{self, Policy};
use crate::tab::{ConsoleEntry, FrameStats, Target};
use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

struct Args<'a>(&'a str, std::vec::IntoIter<Value>);

impl<'a> Args<'a> {
    fn new(function: &'a str, json: &str) -> Result<Self> {
        Ok(Self(function, from_json::<Vec<Value>>(function, "an argument", json)?.into_iter()))
    }

    fn next<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        crate::browser::parse_argument(self.0, name, self.1.next().unwrap_or_default())
    }

    /// An optional address to start on, then optional browser options.
    fn spec(&mut self) -> Result<Spec> {
        let url = self.next::<Option<String>>("url")?.map(|typed| policy::address(&typed, None)).transpose()?;
        url.iter().try_for_each(|url| Policy::new(&Default::default())?.check_url(url))?;
        let options = self.next::<Option<BrowserOptions>>("options")?.unwrap_or_default();
        Ok(Spec { url: url.map(String::from), ..options.launch_spec() })
    }

    fn unknown(&self) -> Error {
        Error::invalid(format!("There is no function {:?}.", self.0), "Reinstall the package: its parts do not match.")
    }
}

/// Answers with an envelope.
#[napi(catch_unwind)]
pub fn compute(function: String, args: String) -> String {
    let outcome = Args::new(&function, &args).and_then(|mut args| {
        Ok(match function.as_str() {
            "methods" => public_names().collect(),
            "isRef" => json!(Target::parse_ref(&args.next::<String>("text")?).is_some()),
            "pickBrowser" => {
                let chosen: Option<String> = args.next("chosen")?;
                json!(launch::pick_browser(chosen.as_deref(), &args.next::<Vec<String>>("installed")?))
            }
            "browserCandidates" => json!(launch::browser_candidates(&args.next::<String>("platform")?)),
            "profileDir" => json!(launch::profile_dir(&args.next::<String>("binary")?).display().to_string()),
            "frameStats" => json!(FrameStats::of(args.next("intervals")?)),
            "consoleEntryOf" => {
                json!(ConsoleEntry::of(&args.next::<String>("method")?, &args.next("params")?, args.next("now")?))
            }
            "desktopVariables" => json!(launch::desktop_variables()),
            "diagnose" => json!(launch::diagnose(&args.spec()?)),
            _ => return Err(args.unknown()),
        })
    });
    envelope(&outcome.map(Output::from))
}

#[napi]
pub fn perform(env: &Env, function: String, args: String) -> napi::Result<Object<'_>> {
    promise(env, async move {
        let (mut args, op) = (Args::new(&function, &args)?, Op::default());
        let value = match function.as_str() {
            "ensureBrowser" => {
                let spec = Spec { needs_port: true, ..args.spec()? };
                match launch::own_endpoint().await {
                    Some(port) => json!({ "started": false, "port": port }),
                    None => {
                        let lease = op.run(launch::acquire(&spec, &op)).await?;
                        json!({ "started": lease.started, "port": lease.address.port() })
                    }
                }
            }
            "ownEndpoint" => json!(launch::own_endpoint().await),
            "signIn" => json!(launch::sign_in(&args.spec()?).await?),
            _ => return Err(args.unknown()),
        };
        Ok(Output::from(value))
    })
}
