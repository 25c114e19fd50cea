//! Sets up a tab's sessions, and does what cannot wait for a call: accepting alerts, passing events on.

use super::prompts::LARGE_BODY;
use crate::cdp::Session;
use crate::cdp::commands::*;
use crate::cdp::events::{self, Event};
use crate::tab::Tab;
use crate::tab::notice::Notice;
use serde_json::Value;
use std::sync::Arc;
use tokio::time::Instant;

const PROBE: &str = include_str!("../../injected/generated/probe.js");
const WORKER: &str = include_str!("../../injected/generated/worker.js");
const WORLD: &str = include_str!("../../injected/generated/world.js");

/// A frame that failed to load is never looked at.
const SKIP_FAILED_FRAME: &str = "if (window !== top && location.protocol === 'chrome-error:') return;";

/// Bodies are kept only to search a document's markup for closed shadow roots.
const BODY_BUFFER: u32 = 8 << 20;
const DIALOG_STORM: u32 = 30;
const MOST_ALERTS_REPORTED: u32 = 5;

impl Tab {
    pub(in crate::tab) fn set_up(self: &Arc<Self>, session: &Session) {
        let tab = Arc::downgrade(self);
        session.listen(move |session, event| {
            if let Some(tab) = tab.upgrade() {
                tab.receive(session, event);
            }
        });

        let script = |bundle: &str, world_name| AddScript {
            source: format!(
                "(function (token) {{{SKIP_FAILED_FRAME} {bundle}}})({})",
                Value::from(self.token.as_str())
            ),
            world_name,
            run_immediately: true,
        };
        session.notify(InspectorEnable {});
        session.notify(PageEnable {});
        self.learn_frames(session);
        session.notify(script(PROBE, None));
        session.notify(script(WORLD, Some(self.token.clone())));
        session.notify(RuntimeEnable {});
        self.watch_logins(session);
        session.notify(LogEnable {});
        if session.id() == self.session.id() {
            session.notify(PageToolsEnable {});
        }
        session.notify(NetworkEnable {
            max_total_buffer_size: BODY_BUFFER,
            max_resource_buffer_size: BODY_BUFFER,
            max_post_data_size: 1,
        });
        self.intercept_requests(session);
        self.watch_certificates(session);
        self.emulate_in(session, &Default::default());
        // A page makes its workers wait whether or not we ask for them, so they are attached to be let go.
        let fenced = self.around.fence.by_interception.then_some("service_worker");
        session.notify(auto_attach(&["iframe", "worker", "worklet"].into_iter().chain(fenced).collect::<Vec<_>>()));
        // A background tab otherwise gets no frames and no focus events.
        session.notify(EmulateFocus { enabled: true });
        session.notify(InterceptFileChooser { enabled: true });
        // Showing a prerendered page would swap the tab for one that we have not set up.
        session.notify(AllowPrerendering { is_allowed: false });
        session.notify(Resume {});
    }

    fn intercept_requests(self: &Arc<Self>, session: &Session) {
        self.listen_for_challenges(session);
        if self.around.fence.by_interception {
            session.notify(BypassServiceWorker { bypass: true });
            self.fence_sockets(session);
        }
    }

    fn learn_frames(self: &Arc<Self>, session: &Session) {
        let (tab, tree) = (Arc::downgrade(self), session.send(GetFrameTree {}));
        tokio::spawn(async move {
            if let (Ok(tree), Some(tab)) = (tree.await, tab.upgrade()) {
                tab.state.send_modify(|state| state.frames.merge(tree.frame_tree));
            }
        });
    }

    fn receive(self: &Arc<Self>, session: &Session, event: Event) {
        let (mut restored, mut dialog) = (false, None);
        self.requests.lock().note(session.id(), &event, Instant::now());
        self.note_page_tools(&event);
        match &event {
            Event::HeadersSent(_) | Event::HeadersReceived(_) => return,
            Event::ConsoleCalled(called) if called.args.first().is_some_and(|it| it.value == self.token.as_str()) => {
                return self.note_declined(called);
            }
            Event::ConsoleCalled(_) | Event::ExceptionThrown(_) | Event::LogEntryAdded(_) => {
                return self.log(session, event);
            }
            Event::CertificateError(error) => return self.rule_on_certificate(session, error),
            Event::ScreencastFrame(frame) => return self.show_picture(frame),
            Event::BindingCalled(called) => return self.note_login(&called.name, &called.payload),
            Event::RequestPaused(paused) if paused.request.url.ends_with(LARGE_BODY) => {
                return self.let_large_bodies_by(session, paused);
            }
            Event::RequestPaused(paused) => return self.judge(session, paused),
            Event::AuthRequired(asked) => return self.meet_challenge(session, asked),
            // A message from our probe would have the browser kill the viewer's process.
            Event::AttachedToTarget(attached) if self.state.borrow().is_pdf_viewer(&attached.target_info) => {
                session.sibling(&attached.session_id).notify(Resume {});
            }
            Event::AttachedToTarget(attached) if attached.target_info.r#type == "iframe" => {
                self.set_up(&session.sibling(&attached.session_id));
            }
            Event::AttachedToTarget(attached) => {
                let worker = session.sibling(&attached.session_id);
                if attached.target_info.r#type == "worker" {
                    worker.notify(Evaluate { expression: WORKER.into(), ..Evaluate::default() });
                }
                return self.around.fence.enclose(&worker);
            }
            Event::DialogOpening(opening) => dialog = Some(opening.clone()),
            Event::RequestSent(sent) => {
                self.around.fence.note_request(&sent.request.url);
                if sent.r#type == "Document" {
                    self.around.redactor.track_password_in(&sent.request.url);
                }
                if self.is_main_document(&sent.r#type, &sent.frame_id) {
                    tokio::spawn(self.grant_permissions(&sent.request.url));
                }
            }
            Event::FileChooserOpened(_) => self.around.notices.announce(Notice::ChooserOpened),
            Event::FrameNavigated(navigated) => {
                restored = navigated.r#type == "BackForwardCacheRestore";
                if navigated.frame.parent_id.is_none() {
                    self.console.lock().note_navigation(&navigated.frame.url);
                    self.renew_screencast();
                    if self.state.borrow().sends_large_bodies {
                        self.listen_for_challenges(session);
                    }
                    if navigated.frame.mime_type == "application/pdf" {
                        self.around.notices.announce(Notice::PdfShown);
                    }
                }
            }
            Event::Ended(_) if session.id() == self.session.id() => {
                self.sessions().iter().filter(|each| each.id() != session.id()).for_each(Session::end);
            }
            _ => {}
        }
        self.state.send_modify(|state| state.apply(session.id(), event, Instant::now()));
        dialog.iter().for_each(|dialog| self.greet_dialog(session, dialog));
        if restored {
            self.sessions().iter().for_each(|each| self.learn_frames(each));
        }
    }

    /// Alerts are accepted. Other dialogs are the caller's to answer, unless they keep coming.
    fn greet_dialog(&self, session: &Session, dialog: &events::DialogOpening) {
        let in_a_row = self.state.borrow().dialogs.in_a_row;
        if in_a_row >= DIALOG_STORM {
            self.around.notices.announce(Notice::DialogLoopStopped);
            self.break_out_of_dialogs();
        } else if dialog.r#type == "alert" {
            if in_a_row <= MOST_ALERTS_REPORTED {
                self.around.notices.announce(Notice::AlertAccepted { message: dialog.message.clone() });
            }
            session.notify(HandleDialog { accept: true, prompt_text: None });
        }
    }

    pub(in crate::tab) fn break_out_of_dialogs(&self) {
        self.state.send_modify(|state| (state.dialog, state.dialogs.in_a_row) = (None, DIALOG_STORM));
        self.sessions().iter().for_each(|each| each.notify(TerminateExecution {}));
        self.session.notify(HandleDialog { accept: false, prompt_text: None });
    }
}
