//! Makes series ready to compare, and measures how far each moved.

pub(super) mod counter;
pub(super) mod level;
pub(super) mod peers;
pub(super) mod related;
pub(super) mod rollouts;
pub(super) mod track;
pub(super) mod unexplained;
