//! Actions. The page finds the element and says where it is or why not; real input does the rest.

mod choose;
mod click;
mod drag;
mod gesture;
mod input;
mod login;
mod navigate;
mod scroll;
mod upload;
mod write;

pub use click::ClickOptions;
pub use gesture::Gesture;
pub use login::{LoginForm, Typing};
pub use navigate::Address;
pub use scroll::ScrollOptions;

use super::Tab;
use super::retries::Retries;
use super::world::shapes::RefusalKind;
use super::world::{Attempt, Fault, Handle, World};
use crate::error::Result;
use crate::op::Op;

impl Tab {
    /// Repeats `attempt`, which must send no lasting input, while the refusal is one that may pass.
    async fn retrying<T, F: Future<Output = Attempt<T>>>(
        &self,
        op: &Op,
        handle: &Handle,
        attempt: impl Fn() -> F,
    ) -> Result<T> {
        let mut retries = Retries::default();
        loop {
            match attempt().await {
                Err(Fault::Refused(refusal))
                    if matches!(
                        refusal.kind,
                        RefusalKind::Hidden | RefusalKind::Covered | RefusalKind::Disabled | RefusalKind::Readonly
                    ) && retries.again(op).await => {}
                other => return other.map_err(|fault| self.explain(fault, &handle.reference)),
            }
        }
    }

    /// For an action without a target: fails if the page cannot take input.
    async fn require_page(&self, op: &Op) -> Result<World> {
        self.main_world(op).await.map_err(|fault| self.explain(fault, "The page"))
    }
}
