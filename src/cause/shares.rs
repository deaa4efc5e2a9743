//! How much of one trouble another accounts for, where no figures say.

/// It would account for all of it, but nothing shows the link.
pub(super) const NEARLY_ALL: f64 = 0.85;
/// It is one of the things that may have brought it about.
pub(super) const PARTLY: f64 = 0.5;
/// From this share on, a trouble counts as felt from the fault.
pub(super) const FELT: f64 = 0.5;
/// From this share on, a trouble is a mere symptom of the fault.
pub(super) const SYMPTOM: f64 = 0.85;
