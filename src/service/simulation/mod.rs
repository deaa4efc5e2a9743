//! Drives the service through seeded trouble, from its intake to its receivers, on a clock that the test sets.
//!
//! A `plan` says what happens and when. The `system` turns its faults into telemetry, the `driver` plays it against the
//! service, and the `inbox` takes the messages. The `oracle` then holds those against the plan and the rules of paging.
//! It knows nothing else, and uses no code of the service.

mod driver;
mod inbox;
mod oracle;
mod plan;
mod system;

use self::plan::Plan;

/// `FORKDX_SEEDS=0..10000` runs others than these.
const SEEDS: std::ops::Range<u64> = 0..40;

#[test]
fn every_alert_is_told_no_live_fault_resolves_and_the_last_word_is_true() {
    let given = std::env::var("FORKDX_SEEDS").ok().map(|range| {
        let (first, end) = range.split_once("..").expect("FORKDX_SEEDS is a range, such as 0..100");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let mut broken = Vec::new();
    for seed in given.unwrap_or(SEEDS) {
        let plan = Plan::of(seed);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let record = runtime.block_on(driver::play(&plan));
        for rule in oracle::broken_rules(&plan, &record) {
            println!("seed {seed}: {rule}");
            broken.push(seed);
        }
        if broken.first() == Some(&seed) {
            println!("{plan:#?}\n{record}");
        }
    }
    broken.dedup();
    assert!(broken.is_empty(), "these seeds break a rule: {broken:?}");
}
