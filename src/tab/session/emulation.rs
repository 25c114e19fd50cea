//! Has a tab pass for another screen, device or place.

use super::devices;
use crate::cdp::commands::*;
use crate::cdp::{Reply, Session};
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::page::PageState;
use crate::tab::settle::Deed;
use crate::tab::world::shapes::Point;
use futures_util::future::try_join_all;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use url::Url;

const LONGEST_SIDE: u32 = 10_000;
/// The camera and the microphone would be the machine's real ones, which no model may switch on.
const PERMISSIONS: [&str; 4] = ["geolocation", "notifications", "clipboard-read", "clipboard-write"];

/// What to pass for. A field that is left out stays as it was, and `{}` undoes them all.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct EmulateOptions {
    /// Such as `iPhone`, `Pixel`, `iPad` or `desktop`: its size, scale, touch screen and user agent.
    device: Option<String>,
    /// In place of the device's size.
    viewport: Option<Viewport>,
    /// What `prefers-color-scheme` says.
    color_scheme: Option<ColorScheme>,
    /// Whether `prefers-reduced-motion` says `reduce`.
    reduced_motion: Option<bool>,
    /// Such as `de-DE`.
    locale: Option<String>,
    /// Such as `Asia/Tokyo`.
    timezone: Option<String>,
    /// Also grants the permission to read it.
    geolocation: Option<Geolocation>,
    /// Of `geolocation`, `notifications`, `clipboard-read` and `clipboard-write`, for the sites that the tab visits.
    permissions: Option<Vec<String>>,
    /// Whether every request fails.
    offline: Option<bool>,
}

/// A size in CSS pixels.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Viewport {
    width: u32,
    height: u32,
}

/// A place, in degrees.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Geolocation {
    latitude: f64,
    longitude: f64,
    /// In metres.
    accuracy: Option<f64>,
}

/// A page's colours.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ColorScheme {
    Light,
    Dark,
}

impl EmulateOptions {
    fn over(self, earlier: Self) -> Result<Self> {
        if self == Self::default() {
            return Ok(self);
        }
        let joined = Self {
            viewport: self.viewport.or(earlier.viewport.filter(|_| self.device.is_none())),
            device: self.device.or(earlier.device),
            color_scheme: self.color_scheme.or(earlier.color_scheme),
            reduced_motion: self.reduced_motion.or(earlier.reduced_motion),
            locale: self.locale.map(|locale| locale.trim().replace('_', "-")).or(earlier.locale),
            timezone: self.timezone.map(|zone| zone.trim().to_owned()).or(earlier.timezone),
            geolocation: self.geolocation.or(earlier.geolocation),
            permissions: self.permissions.or(earlier.permissions),
            offline: self.offline.or(earlier.offline),
        };
        joined.check().map(|()| joined)
    }

    fn check(&self) -> Result<()> {
        self.device.as_deref().map(devices::named).transpose()?;
        if self.viewport.is_some_and(|it| it.width.min(it.height) == 0 || it.width.max(it.height) > LONGEST_SIDE) {
            return Err(Error::invalid("The viewport cannot have that size.", format!("Use 1 to {LONGEST_SIDE}.")));
        }
        if let Some(unknown) = self.granted().find(|name| !PERMISSIONS.contains(name)) {
            let hint = format!("Use {}.", PERMISSIONS.join(", "));
            return Err(Error::invalid(format!("The permission {unknown:?} cannot be granted."), hint));
        }
        if self.geolocation.is_none() && self.granted().any(|name| name == "geolocation") {
            return Err(Error::invalid("That would give away the machine's real place.", "Give geolocation too."));
        }
        Ok(())
    }

    fn granted(&self) -> impl Iterator<Item = &str> {
        self.permissions.iter().flatten().map(String::as_str).chain(self.geolocation.map(|_| "geolocation"))
    }
}

impl Tab {
    pub fn emulation(&self) -> EmulateOptions {
        self.emulation.lock().clone()
    }

    pub async fn emulate(&self, op: &Op, options: EmulateOptions) -> Result<PageState> {
        let earlier = self.emulation();
        let wanted = options.over(earlier.clone())?;
        self.main_world(op).await.map_err(|fault| self.explain(fault, "The page"))?;
        let action = self.begin_action(None);
        op.commit();
        if let Err(refusal) = self.switch_to(wanted).await {
            let _ = self.switch_to(earlier).await;
            let is_ours = refusal.code == Code::Protocol;
            return Err(if is_ours { Error::invalid(refusal.message, "Nothing was changed.") } else { refusal });
        }
        // As after scrolling, the page hears of it when it is next painted.
        action.page(op, Deed::Scroll).await
    }

    async fn switch_to(&self, wanted: EmulateOptions) -> Result<()> {
        let earlier = std::mem::replace(&mut *self.emulation.lock(), wanted);
        for frame in self.sessions().iter().filter(|each| each.id() != self.session.id()) {
            self.emulate_in(frame, &earlier);
        }
        let replies = self.emulate_in(&self.session, &earlier);
        try_join_all(replies).await?;
        if earlier.granted().next().is_some() {
            in_own_jar(&self.session, |browser_context_id| ResetPermissions { browser_context_id }).await?;
        }
        self.grant_permissions(&self.url()).await
    }

    /// Sends only what differs from `earlier`, and so nothing for a tab that passes for itself.
    pub(super) fn emulate_in(&self, session: &Session, earlier: &EmulateOptions) -> Vec<Reply<IgnoredAny>> {
        let (now, mut replies) = (self.emulation(), Vec::new());
        let device = now.device.as_deref().and_then(|name| devices::named(name).ok()?);
        let mobile = device.is_some();
        // A frame in another process takes its size from the page.
        if (&now.device, now.viewport) != (&earlier.device, earlier.viewport) && session.id() == self.session.id() {
            replies.push(match now.viewport.map(|it| (it.width, it.height)).or(device.map(|it| it.size)) {
                Some((width, height)) => {
                    let device_scale_factor = device.map_or(0.0, |it| it.pixel_ratio);
                    session.send(EmulateScreen { width, height, device_scale_factor, mobile })
                }
                None => session.send(RestoreScreen {}),
            });
        }
        if now.device != earlier.device {
            replies.push(session.send(EmulateTouch { enabled: mobile, max_touch_points: 5 }));
        }
        if now.locale != earlier.locale {
            // Tabs of one process share a locale, and the browser refuses to set it twice.
            session.notify(EmulateLocale { locale: None });
            replies.push(session.send(EmulateLocale { locale: now.locale.clone() }));
        }
        if (&now.device, &now.locale) != (&earlier.device, &earlier.locale) {
            let hints = |it: &devices::Device| json!({ "platform": it.platform, "platformVersion": "", "architecture": "", "model": "", "mobile": true });
            replies.push(session.send(EmulateUserAgent {
                user_agent: device.map_or("", |it| it.user_agent),
                accept_language: now.locale.clone(),
                user_agent_metadata: device.map(hints),
            }));
        }
        if (now.color_scheme, now.reduced_motion) != (earlier.color_scheme, earlier.reduced_motion) {
            let scheme = now.color_scheme.map(|it| if it == ColorScheme::Dark { "dark" } else { "light" });
            let motion = now.reduced_motion.map(|reduced| if reduced { "reduce" } else { "no-preference" });
            let features = [("prefers-color-scheme", scheme), ("prefers-reduced-motion", motion)]
                .map(|(name, value)| json!({ "name": name, "value": value.unwrap_or_default() }));
            replies.push(session.send(EmulateMedia { features: features.into() }));
        }
        if now.timezone != earlier.timezone {
            replies.push(session.send(EmulateTimezone { timezone_id: now.timezone.unwrap_or_default() }));
        }
        if now.geolocation != earlier.geolocation {
            replies.push(match now.geolocation {
                Some(Geolocation { latitude, longitude, accuracy }) => {
                    session.send(EmulatePlace { latitude, longitude, accuracy: accuracy.unwrap_or(10.0) })
                }
                None => session.send(RestorePlace {}),
            });
        }
        let offline = now.offline == Some(true);
        if offline != (earlier.offline == Some(true)) {
            let unthrottled = EmulateOffline { offline, latency: 0, download_throughput: -1, upload_throughput: -1 };
            replies.push(session.send(unthrottled));
            // That has replaced the rules which keep blocked hosts' sockets offline.
            if !offline && self.around.fence.by_interception {
                replies.push(self.around.fence.cut_sockets(session));
            }
        }
        replies
    }

    /// Where to send input for a point of the page or frame that `session` drives. A phone can show a part of its
    /// page, or shrink it, and the browser applies that scale to a frame's input too.
    pub(in crate::tab) async fn on_screen(&self, session: &Session, Point { x, y }: Point) -> Result<Point> {
        if self.emulation.lock().device.is_none() {
            return Ok(Point { x, y });
        }
        let shown = self.session.send(GetLayoutMetrics {}).await?.css_visual_viewport;
        Ok(if session.id() == self.session.id() {
            Point { x: x - shown.offset_x, y: y - shown.offset_y }
        } else {
            Point { x: x / shown.scale, y: y / shown.scale }
        })
    }

    /// A grant holds in all of the browser's tabs, so it is made only to a site that this one goes to.
    pub(super) fn grant_permissions(&self, url: &str) -> impl Future<Output = Result<()>> + use<> {
        let names: Vec<_> = self.emulation.lock().granted().map(str::to_owned).collect();
        let (session, origin) = (self.session.clone(), Url::parse(url).map(|url| url.origin()));
        async move {
            let Some(origin) = origin.ok().filter(url::Origin::is_tuple) else { return Ok(()) };
            for name in names {
                let (permission, origin) = (json!({ "name": name }), origin.ascii_serialization());
                let grant = SetPermission { permission, origin, setting: "granted", browser_context_id: None };
                in_own_jar(&session, |browser_context_id| SetPermission { browser_context_id, ..grant.clone() })
                    .await?;
            }
            Ok(())
        }
    }
}

/// The profile's own jar has an id too, by which not every browser finds it.
async fn in_own_jar<C: Command>(session: &Session, command: impl Fn(Option<String>) -> C) -> Result<()> {
    let jar = session.send(GetOwnTarget {}).await?.target_info.browser_context_id;
    if session.send(command(jar)).await.is_err() {
        session.send(command(None)).await?;
    }
    Ok(())
}
