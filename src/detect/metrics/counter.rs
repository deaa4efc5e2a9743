//! Tells a running total from a level, and turns it into what can be compared.

use crate::{config::Meaning, record::Signal};

/// The increase each second, for every point but the first.
pub(crate) fn rates(times: &[i64], values: &[f64]) -> Vec<f64> {
    let seconds = |pair: &[i64]| (pair[1] - pair[0]).max(1) as f64 / 1000.0;
    values.windows(2).zip(times.windows(2)).map(|(values, times)| increase(values) / seconds(times)).collect()
}

/// The events since the first point. One restart is a single point as a rate, but a lasting step as a total.
pub(crate) fn events_so_far(values: &[f64]) -> Vec<f64> {
    let mut total = 0.0;
    let mut totals = vec![total];
    for pair in values.windows(2) {
        total += (pair[1] - pair[0]).max(0.0);
        totals.push(total);
    }
    totals
}

/// After a reset a counter starts again from zero.
fn increase(pair: &[f64]) -> f64 {
    if pair[1] < pair[0] { pair[1] } else { pair[1] - pair[0] }
}

/// It never falls, apart from the odd reset.
pub(crate) fn is_cumulative(values: &[f64]) -> bool {
    let falls = || values.windows(2).filter(|pair| pair[1] < pair[0]);
    values.len() >= 3
        && values.iter().all(|value| *value >= 0.0)
        && falls().count() <= 1 + values.len() / 10
        && falls().all(|pair| pair[1] <= pair[0] * 0.75)
}

/// Whether a series is a running total, which must be compared by its rate.
pub(crate) fn is_counter(values: &[f64], meaning: Meaning) -> bool {
    if meaning.percent || !meaning.signal.may_be_counter() || !is_cumulative(values) {
        return false;
    }
    if meaning.named_counter {
        // A named counter that sat still and then stepped once is a gauge with a misleading name.
        let rose_twice = rises(values) > 1;
        let has_earlier_errors = values[0] > 0.0 && meaning.signal == Signal::Errors;
        return rose_twice || has_earlier_errors;
    }
    // A true counter rises from the start. A level that climbs because of an incident does so only later.
    let early = &values[..values.len().div_ceil(3).max(3)];
    let rises_from_the_start = rises(early) as f64 / early.len() as f64 >= 0.6;
    meaning.signal.may_be_unnamed_counter() && values.len() >= 8 && rises_from_the_start
}

fn rises(values: &[f64]) -> usize {
    values.windows(2).filter(|pair| pair[1] > pair[0]).count()
}
