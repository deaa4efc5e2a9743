//! Follows an incident through later cycles. A `meter` reads its `gauge`s and `sign`s. By them `presence` tells whether
//! its fault still shows, and a `watch` whether it is worse.

mod charts;
pub(super) mod cut;
pub(super) mod gauge;
pub(super) mod meter;
pub(super) mod presence;
pub(super) mod sign;
pub(super) mod sizes;
pub(crate) mod watch;
