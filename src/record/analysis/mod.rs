//! What is made of telemetry on the way to a report: findings, and candidates for their cause.

pub(super) mod candidate;
pub(super) mod finding;
pub(super) mod sight;
pub(super) mod survey;
