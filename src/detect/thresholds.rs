//! The thresholds that several parts of detection share, each with its reason. Fitting the weights changes none.
//!
//! A size limit, such as how many lines a result shows, is no judgement and stands beside its use.

// What is unusual.

/// A move of under three times the noise is what chance gives among a few hundred series.
pub(crate) const MOVED: f64 = 3.0;
/// The urgency at which one shift is an anomaly by itself: about six times the noise.
pub(crate) const CLEAR: f64 = 2.5;
/// With no alert to vouch for it, the furthest of many series must be this much more urgent: half as far again.
pub(super) const UNVOUCHED: f64 = 0.5;
/// An application's own metric of unknown meaning is this urgent beside a known harm, so it must move about twice as far.
pub(super) const UNNAMED: f64 = 0.8;
/// A baseline may be still by luck, so a move of under this share of its level is noise.
pub(super) const NOISE_FLOOR: f64 = 0.05;
/// A move from a baseline of zero would otherwise be infinite.
pub(super) const MAX_MULTIPLE: f64 = 200.0;
/// Fewer points in a row than this are a blip, and fewer before the onset are no baseline.
pub(super) const SUSTAINED: usize = 3;
/// With no alert to divide the data, it takes this many points to say what is usual.
pub(super) const MIN_BASELINE: usize = 8;
/// A series of this many points has shown what it is capable of.
pub(super) const LONG: usize = 200;
/// Where this many events were due, the chance of none is that of three sigmas.
pub(super) const MISSED: f64 = 6.0;

// What is material.

/// A scheduler or a garbage collector easily takes this many milliseconds, and no caller minds.
pub(super) const FELT_MS: f64 = 10.0;
/// Slow or failed requests within this time may all have met one pause.
pub(super) const PAUSE_MS: i64 = 15_000;
/// The usual window of a rate. One failure shows in every point of it.
pub(super) const RATE_WINDOW_MS: i64 = 5 * 60_000;
/// One failed request in this many is within the strictest common objective.
pub(super) const TOLERATED_FAILURES: f64 = 1e-4;
/// Once this share of requests fails, no past makes that usual.
pub(super) const PLAIN_FAILURE: f64 = 0.05;
/// Below this share of its limit a resource makes no one wait.
pub(super) const ROOMY: f64 = 0.4;
/// A warning, or a request refused as the client's fault, counts for this much of an error.
pub(super) const WARNING: f64 = 0.6;

// What belongs together in time.

/// An alert may begin this long after its fault, and a symptom this long after its cause.
pub(super) const LAG_MS: i64 = 10 * 60_000;
/// A change older than this at the onset had its chance to do harm, and did none.
pub(crate) const CHANGE_LOOKBACK_MS: i64 = 30 * 60_000;
/// Deploy tools often log a rollout when it ends, which is after its first pod went bad.
pub(super) const CHANGE_LAG_MS: i64 = 2 * 60_000;

// What a series' own past makes usual.

/// The past is summed up in stretches of this length. A scheduled job starts within one of its usual time.
pub(super) const SLOT_MS: i64 = 30 * 60_000;
/// A week and a day, so that a weekly job has been seen once.
pub(crate) const HISTORY_MS: i64 = 8 * DAY_MS;
pub(super) const DAY_MS: i64 = 24 * 60 * 60_000;
/// A level that does not hold for this long is a blip.
pub(super) const HELD_MS: i64 = 2 * 60_000;

// Which findings count.

/// A finding below this weight may be chance, or harm nobody. It is no ground for a second fault.
pub(crate) const SOLID: f64 = 0.3;
/// A finding with this share of the weightiest one's weight tells of the same fault about as clearly.
pub(crate) const TELLING: f64 = 0.5;
