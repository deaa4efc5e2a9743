//! Stores a deploy or a config change, however it came.

use crate::{
    record::{Change, Entry},
    service::{
        problem::{Problem, Reply},
        state::Service,
    },
    text::clip,
};

const TEXT_BYTES: usize = 1000;

impl Service {
    /// With no `target`, it is a change to each. It gives the change as it was stored, with its secrets masked.
    pub(crate) async fn record_change(&self, mut change: Change, target: Option<&str>, by: &str) -> Reply<Change> {
        for text in [&mut change.component, &mut change.description].into_iter().chain(&mut change.commit) {
            *text = clip(self.redactor.mask(text).trim(), TEXT_BYTES).to_owned();
        }
        if change.component.is_empty() {
            return Err(Problem::bad("the change names no component"));
        }
        let entry = Entry::new(self.now(), by, "change", None, format!("{}: {}", change.component, change.description));
        self.store.add_change(&self.chosen(target)?, &change, entry).await?;
        Ok(change)
    }
}
