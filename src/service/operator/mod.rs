//! What operators do, whether by the API, a page or a chat's button.

pub(super) mod silences;
pub(super) mod steps;
