//! Takes a step once, however often its request comes, and to whichever replica.

use jiff::SignedDuration;

use crate::service::{problem::Reply, state::Service};

impl Service {
    /// Does nothing if a step with this `key` was taken `within` that time. One that failed may be tried again at once.
    pub(super) async fn once<T: Default>(
        &self,
        key: &str,
        within: SignedDuration,
        step: impl Future<Output = Reply<T>>,
    ) -> Reply<T> {
        let now = self.now();
        if !self.store.issue_ticket(key, "", now, now + within).await? {
            return Ok(T::default());
        }
        let taken = step.await;
        if taken.is_err() {
            self.store.end_ticket(key).await?;
        }
        taken
    }
}
