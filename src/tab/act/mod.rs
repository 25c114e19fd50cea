//! Actions. The page finds the element and says where it is or why not; real input does the rest.

mod answer;
mod choose;
mod click;
mod drag;
mod gesture;
mod input;
mod keyboard;
mod list;
mod login;
mod navigate;
mod page_tool;
mod scroll;
mod upload;
mod write;

pub use click::ClickOptions;
pub use gesture::{Echo, Gesture};
pub use login::{LoginForm, Typing};
pub use navigate::Address;
pub use page_tool::ToolInput;
pub use scroll::ScrollOptions;

use super::Tab;
use super::page::PageState;
use super::read::Target;
use super::retries::Retries;
use super::world::shapes::RefusalKind;
use super::world::{Attempt, Fault, Handle, World};
use crate::error::{Code, Result};
use crate::op::Op;
use crate::tab::read::Sought;

impl Tab {
    /// Does `action` on what `target` names. While nothing has been done, a name or a selector may come to mean
    /// another element, as when a page replaces a disabled button.
    async fn on_target<T, F: Future<Output = Result<T>>>(
        &self,
        op: &Op,
        target: &Target,
        sought: Sought,
        action: impl Fn(Handle) -> F,
    ) -> Result<T> {
        let looked_up_at = (!matches!(target, Target::Ref(_))).then(|| op.commits());
        let (mut handle, mut retries) = (self.find_as(op, target, sought).await?, Retries::default());
        loop {
            let error = match action(Handle { looked_up_at, ..handle }).await {
                Err(error) if looked_up_at == Some(op.commits()) => error,
                outcome => return outcome,
            };
            let may_pass = [Code::StaleRef, Code::NotVisible, Code::Covered, Code::Disabled, Code::Readonly];
            if !may_pass.contains(&error.code) || !retries.again(op).await {
                return Err(error);
            }
            handle = self.find_as(op, target, sought).await?;
        }
    }

    /// Repeats `attempt`, which must send no lasting input, while the refusal is one that may pass.
    async fn retrying<T, F: Future<Output = Attempt<T>>>(
        &self,
        op: &Op,
        handle: &Handle,
        attempt: impl Fn() -> F,
    ) -> Result<T> {
        let mut retries = Retries::default();
        loop {
            let outcome = attempt().await;
            let may_pass = matches!(&outcome, Err(Fault::Refused(refusal)) if match refusal.kind {
                // `on_target` waits for these, and looks the target up each time.
                RefusalKind::Hidden | RefusalKind::Covered | RefusalKind::Disabled | RefusalKind::Readonly => {
                    handle.looked_up_at != Some(op.commits())
                }
                kind => kind == RefusalKind::Absent,
            });
            if !may_pass || !retries.again(op).await {
                return outcome.map_err(|fault| self.explain(fault, &handle.reference));
            }
        }
    }

    /// The page's messages, for the end of an error's.
    fn said_by(&self, page: &PageState) -> String {
        page.messages.iter().map(|text| format!(" The page says {}.", self.around.redactor.quote(text))).collect()
    }

    /// For an action without a target: fails if the page cannot take input.
    async fn require_page(&self, op: &Op) -> Result<World> {
        self.main_world(op).await.map_err(|fault| self.explain(fault, "The page"))
    }
}
