//! Tells masked values apart, so that a rollout can still be seen to change one.

use std::collections::HashMap;

/// A namespace, a container and a setting.
type Place = [String; 3];

/// Numbers the values of each setting in the order in which they are met. Unlike a hash, the number says nothing of
/// the value.
#[derive(Default)]
pub(super) struct Variants(HashMap<Place, HashMap<(String, usize), usize>>);

impl Variants {
    /// In a saved cluster the value is masked already, and the number that it was `saved` with tells it from others.
    pub(super) fn number(&mut self, place: [&str; 3], value: &str, saved: usize) -> usize {
        let known = self.0.entry(place.map(str::to_owned)).or_default();
        let next = known.len();
        *known.entry((value.to_owned(), saved)).or_insert(next)
    }
}
