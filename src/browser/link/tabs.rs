//! Which tabs the browser has, which of them we drive, and which is the current one.

use super::Link;
use crate::cdp::commands::{ActivateTarget, CloseTarget, CreateTarget, GetOwnTarget, GetTargets, Resume};
use crate::cdp::events::{AttachedToTarget, RequestPaused, TargetInfo};
use crate::error::{Code, Error, Result};
use crate::tab::{Notice, Notices, Tab};
use serde::Serialize;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tokio::time::{Instant, timeout};

/// How long the browser gets to show a tab that we know is coming.
pub(super) const TAB_APPEARS: Duration = Duration::from_secs(2);

/// See `browser/floor.rs`.
pub type Floor = Arc<tokio::sync::RwLock<()>>;

/// One of the browser's tabs.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TabInfo {
    /// Such as `t2`. For `selectTab` and `closeTab`.
    id: String,
    /// Chromium's own id, which other clients of the same browser know it by. It serves as `id` too.
    target_id: String,
    /// Its page's title.
    title: String,
    /// Its page's address.
    url: String,
    /// Whether it is the one that calls act on.
    active: bool,
}

pub(super) struct Entry {
    /// The browser's own, which is too long to give to a model.
    pub id: String,
    /// The id that callers know.
    pub label: String,
    session: String,
    pub opener: Option<String>,
    pub appeared: Instant,
    /// Whether we made it, or a page of ours did.
    pub own: bool,
    /// Only a tab that we drive is set up. Any other may be asleep, and would never answer.
    pub tab: Option<Arc<Tab>>,
    /// Whether any call has been bound to it.
    attended: bool,
    floor: Floor,
    /// Its first request, while that waits for the tab to be set up.
    pub held: Option<RequestPaused>,
}

#[derive(Default)]
pub struct Tabs {
    /// Oldest first.
    pub(super) entries: Vec<Entry>,
    /// It stays set when that tab closes, so that calls fail until another is chosen.
    current: Option<String>,
    /// Whether the current tab is the blank one that the browser started with.
    unused: bool,
    pub(super) last_closed: Option<Instant>,
    /// How many clicks that may open a tab are under way.
    pub(super) expecting: usize,
    last_driven_closed: String,
    /// Tabs that appeared during one of our actions, and so are held to the policy though they may not be ours.
    pub strays: Vec<String>,
}

impl Tabs {
    pub(super) fn get(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub(super) fn get_mut(&mut self, id: &str) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.id == id)
    }

    fn labelled_or_current(&self, label: Option<&str>) -> Option<&Entry> {
        label.map_or_else(|| self.get(self.current.as_ref()?), |label| self.labelled(label).ok())
    }

    fn labelled(&self, label: &str) -> Result<&Entry> {
        let label = label.trim().trim_matches(['[', ']']);
        self.entries
            .iter()
            .find(|entry| entry.label.eq_ignore_ascii_case(label) || entry.id == label)
            .ok_or_else(|| no_such_tab(label))
    }

    pub(super) fn entry_of(&self, tab: &Tab) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.session == tab.session().id())
    }

    fn driven(&self, id: Option<&String>) -> Option<Arc<Tab>> {
        self.get(id?)?.tab.clone()
    }
}

impl Link {
    pub fn driven(&self) -> Vec<Arc<Tab>> {
        self.tabs.borrow().entries.iter().filter_map(|entry| entry.tab.clone()).collect()
    }

    /// A tab's id is also its main frame's, and a tab that is opened for a download closes at once.
    pub fn drives_frame(&self, id: &str) -> bool {
        let tabs = self.tabs.borrow();
        let holds = |entry: &Entry| entry.tab.as_ref().is_some_and(|tab| entry.id == id || tab.has_frame(id));
        tabs.last_driven_closed == id || tabs.entries.iter().any(holds)
    }

    /// Where to announce what a frame has started. A tab that is opened only to download cannot be told anything.
    pub fn notices_of_frame(&self, id: &str) -> Arc<Notices> {
        let tab = self.driven().into_iter().find(|tab| tab.has_frame(id) && !matches!(&*tab.url(), "" | "about:blank"));
        tab.map_or_else(|| self.around.notices.clone(), |tab| tab.notices().clone())
    }

    pub fn current(&self) -> Option<Arc<Tab>> {
        self.driven_tab(None)
    }

    pub fn driven_tab(&self, label: Option<&str>) -> Option<Arc<Tab>> {
        self.tabs.borrow().labelled_or_current(label)?.tab.clone()
    }

    pub fn floor_of(&self, label: Option<&str>) -> Option<Floor> {
        Some(self.tabs.borrow().labelled_or_current(label)?.floor.clone())
    }

    /// Whether a caller other than the one who follows the current tab may be working in it.
    pub fn is_attended(&self, label: &str) -> bool {
        let is_busy = |tab: &Arc<Tab>| tab.turn.try_lock().is_err();
        self.tabs.borrow().labelled(label).is_ok_and(|entry| entry.attended || entry.tab.as_ref().is_some_and(is_busy))
    }

    /// A tab to work in without making it current or bringing it forward.
    pub async fn attend(&self, label: &str) -> Result<Arc<Tab>> {
        let (id, tab, attended) =
            self.tabs.borrow().labelled(label).map(|it| (it.id.clone(), it.tab.clone(), it.attended))?;
        if !attended {
            self.tabs.send_modify(|tabs| tabs.get_mut(&id).into_iter().for_each(|entry| entry.attended = true));
        }
        let tab = match tab {
            Some(tab) => tab,
            None => self.drive(&self.allowed(label).await?)?,
        };
        if self.tabs.borrow().current.as_ref() != Some(&id) {
            tab.keep_drawn();
        }
        Ok(tab)
    }

    pub fn opener_of(&self, tab: &Tab) -> Option<Arc<Tab>> {
        let tabs = self.tabs.borrow();
        tabs.driven(tabs.entry_of(tab)?.opener.as_ref())
    }

    fn add_entry(&self, id: &str, session: &str, opener: Option<String>, own: bool) -> String {
        let label = format!("t{}", self.around.next_tab.fetch_add(1, Ordering::Relaxed));
        let (id, session, appeared) = (id.to_owned(), session.to_owned(), Instant::now());
        let entry = Entry {
            id,
            label: label.clone(),
            session,
            opener,
            appeared,
            own,
            tab: None,
            attended: false,
            floor: Floor::default(),
            held: None,
        };
        self.tabs.send_modify(|tabs| tabs.entries.push(entry));
        label
    }

    pub fn note_tab(&self, AttachedToTarget { session_id, target_info, waiting_for_debugger }: AttachedToTarget) {
        let TargetInfo { target_id: id, opener_id: opener, subtype, r#type, url, .. } = target_info;
        let is_tab = r#type == "page" && subtype.is_none() && !url.starts_with("devtools:");
        let driven_opener = self.tabs.borrow().driven(opener.as_ref()).filter(|_| is_tab);
        let own = driven_opener.is_some();
        // A link that is opened with a modifier key names no opener.
        let is_stray =
            waiting_for_debugger && opener.is_none() && self.driven().iter().any(|tab| tab.turn.try_lock().is_err());
        let label = is_tab.then(|| self.add_entry(&id, &session_id, opener, own));
        if let Some((label, opener)) = label.zip(driven_opener).filter(|_| self.drive(&id).is_ok()) {
            opener.notices().announce(Notice::TabInBackground { id: label });
        } else if is_stray {
            self.tabs.send_modify(|tabs| tabs.strays.push(id));
            self.around.fence.enclose(&self.connection.root().sibling(&session_id));
        } else {
            self.connection.root().sibling(&session_id).notify(Resume {});
        }
    }

    pub fn forget_tab(&self, session: &str) {
        self.tabs.send_modify(|tabs| {
            let Some(index) = tabs.entries.iter().position(|entry| entry.session == session) else { return };
            let closed = tabs.entries.remove(index);
            tabs.strays.retain(|id| *id != closed.id);
            tabs.last_closed = Some(Instant::now());
            if closed.tab.is_some() {
                tabs.last_driven_closed.clone_from(&closed.id);
            }
            if let Some(opener) = tabs.driven(closed.opener.as_ref()).filter(|_| tabs.current == Some(closed.id)) {
                opener.notices().announce(Notice::BackAtOpener);
                tabs.current = closed.opener;
            }
        });
    }

    pub(super) fn drive(&self, id: &str) -> Result<Arc<Tab>> {
        let mut driven = Err(crate::cdp::tab_closed());
        self.tabs.send_modify(|tabs| {
            // A tab of ours passes for what the one that it was opened from does.
            let source = tabs.get(id).filter(|it| it.own).and_then(|it| it.opener.as_ref().or(tabs.current.as_ref()));
            let emulation = tabs.driven(source).map(|tab| tab.emulation()).unwrap_or_default();
            let Some(entry) = tabs.get_mut(id) else { return };
            let session = self.connection.root().sibling(&entry.session);
            let attach = || Tab::attach(session, &self.around, id, &entry.label, emulation);
            driven = entry.tab.clone().map_or_else(attach, Ok);
            entry.tab = driven.clone().ok();
        });
        driven
    }

    pub(super) fn make_current(&self, id: &str) -> Result<Arc<Tab>> {
        let tab = self.drive(id)?;
        self.tabs.send_modify(|tabs| tabs.current = Some(id.to_owned()));
        Ok(tab)
    }

    pub(super) async fn wait_for<T>(&self, find: impl Fn(&Tabs) -> Option<T>) -> Result<T> {
        let mut changes = self.tabs.subscribe();
        loop {
            if let Some(found) = find(&changes.borrow_and_update()) {
                return Ok(found);
            }
            self.connection.failure().map_or(Ok(()), Err)?;
            let _ = changes.changed().await;
        }
    }

    /// A browser that has `just_started` may not have made its first tab yet.
    pub async fn take_over_open_tab(&self, just_started: bool) -> Result<()> {
        if just_started {
            let _ = timeout(TAB_APPEARS, self.wait_for(|tabs| tabs.entries.first().map(drop))).await;
        }
        let newest = self.tabs.borrow().entries.last().map(|entry| entry.id.clone());
        newest.map_or(Ok(()), |id| self.make_current(&id).map(drop))?;
        self.tabs.send_modify(|tabs| tabs.unused = just_started);
        Ok(())
    }

    /// Makes the root session, which is a page's, the only tab.
    pub async fn drive_root(&self) -> Result<()> {
        let id = self.connection.root().send(GetOwnTarget {}).await?.target_info.target_id;
        self.add_entry(&id, "", None, false);
        self.make_current(&id).map(drop)
    }

    async fn new_tab(&self) -> Result<Arc<Tab>> {
        self.new_tab_in(None).await
    }

    pub(super) async fn new_tab_in(&self, browser_context_id: Option<String>) -> Result<Arc<Tab>> {
        let id = self.connection.root().send(CreateTarget { url: "about:blank", browser_context_id }).await?.target_id;
        self.wait_for(|tabs| tabs.get(&id).map(drop)).await?;
        self.tabs.send_modify(|tabs| tabs.get_mut(&id).into_iter().for_each(|entry| entry.own = true));
        self.make_current(&id)
    }

    /// The blank tab that the browser started with serves as the first new one.
    pub async fn fresh_tab(&self) -> Result<Arc<Tab>> {
        let mut unused = false;
        self.tabs.send_modify(|tabs| unused = std::mem::take(&mut tabs.unused));
        match self.current().filter(|tab| self.hosted || (unused && matches!(tab.url().as_str(), "" | "about:blank"))) {
            Some(tab) => Ok(tab),
            None => self.new_tab().await,
        }
    }

    pub async fn current_or_new(&self) -> Result<Arc<Tab>> {
        let _choosing = self.choosing.lock().await;
        match self.current() {
            Some(tab) => Ok(tab),
            None => self.new_tab().await,
        }
    }

    /// Opens a tab only if there never was one.
    pub async fn current_or_first(&self) -> Result<Arc<Tab>> {
        if self.tabs.borrow().current.is_none() {
            return self.current_or_new().await;
        }
        self.current().ok_or_else(crate::cdp::tab_closed)
    }

    pub(super) async fn targets(&self) -> Result<Vec<TargetInfo>> {
        if self.hosted {
            return Ok(vec![self.connection.root().send(GetOwnTarget {}).await?.target_info]);
        }
        Ok(self.connection.root().send(GetTargets {}).await?.target_infos)
    }

    pub async fn list(&self) -> Result<Vec<TabInfo>> {
        let targets = self.targets().await?;
        let tabs = self.tabs.borrow();
        let describe = |entry: &Entry| {
            let TargetInfo { title, url, .. } = targets.iter().find(|target| target.target_id == entry.id)?;
            let clip = |text: &str| self.around.redactor.clip(text, 2000);
            Some(TabInfo {
                id: entry.label.clone(),
                target_id: entry.id.clone(),
                title: clip(title),
                url: clip(url),
                active: tabs.current.as_ref() == Some(&entry.id),
            })
        };
        Ok(tabs.entries.iter().filter_map(describe).collect())
    }

    /// The browser's id of a tab whose page the policy lets us use.
    async fn allowed(&self, label: &str) -> Result<String> {
        let targets = self.targets().await?;
        let id = self.tabs.borrow().labelled(label)?.id.clone();
        let target = targets.iter().find(|target| target.target_id == id).ok_or_else(|| no_such_tab(label))?;
        self.around.fence.check_address(&target.url).map(|()| id)
    }

    pub async fn select(&self, label: &str) -> Result<Arc<Tab>> {
        let id = self.allowed(label).await?;
        // This also wakes a tab that the browser has put to sleep.
        self.connection.root().notify(ActivateTarget { target_id: id.clone() });
        self.make_current(&id)
    }

    /// Leaves a current tab behind: the opener, another that we drive, or a new one.
    pub async fn close_tab(&self, label: Option<&str>) -> Result<Arc<Tab>> {
        let current = self.tabs.borrow().current.clone();
        let id = &match label {
            Some(label) => self.tabs.borrow().labelled(label)?.id.clone(),
            None => current.clone().unwrap_or_default(),
        };
        let successor = {
            let tabs = self.tabs.borrow();
            let closing = tabs.get(id).ok_or_else(crate::cdp::tab_closed)?;
            let others = tabs.entries.iter().rev().filter(|entry| entry.tab.is_some()).map(|entry| &entry.id);
            let mut choices = current.iter().chain(&closing.opener).chain(others);
            choices.find(|choice| *choice != id && tabs.driven(Some(choice)).is_some()).cloned()
        };
        // A browser quits with its last tab, so the successor comes first.
        let tab = match successor {
            Some(successor) => self.make_current(&successor)?,
            None => self.new_tab().await?,
        };
        self.connection.root().send(CloseTarget { target_id: id.to_owned() }).await?;
        self.wait_for(|tabs| tabs.get(id).is_none().then_some(())).await?;
        Ok(tab)
    }

    /// In a browser that goes on running. The last tab is spared, since the browser would quit with it.
    pub async fn close_own_tabs(&self) {
        let closing: Vec<_> = {
            let tabs = self.tabs.borrow();
            let own = tabs.entries.iter().filter(|entry| entry.own).take(tabs.entries.len().saturating_sub(1));
            own.map(|entry| self.connection.root().send(CloseTarget { target_id: entry.id.clone() })).collect()
        };
        let _ = timeout(TAB_APPEARS, futures_util::future::join_all(closing)).await;
    }
}

fn no_such_tab(id: &str) -> Error {
    Error::new(
        Code::TabClosed,
        format!("No open tab has the id {}.", crate::wording::quoted(id)),
        "List the tabs, and use an id from there.",
    )
}
