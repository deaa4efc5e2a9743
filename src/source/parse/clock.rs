//! Reads times as people and programs write them.

use std::{
    collections::BTreeSet,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use anyhow::{Result, anyhow};
use jiff::{
    Timestamp,
    civil::DateTime,
    fmt::temporal::Pieces,
    tz::{AmbiguousOffset, Offset, TimeZone},
};

use super::written;
use crate::{
    config::{Config, DateOrder},
    text::clip,
};

/// Turns text into instants, and remembers whether it had to assume a zone.
pub(in crate::source) struct Clock {
    zone: TimeZone,
    zone_name: String,
    assumed_zone: AtomicBool,
    /// The start and the length, in milliseconds, of each hour that came twice and that a time has fallen into.
    repeated_hours: Mutex<BTreeSet<(i64, i64)>>,
    configured_order: Option<DateOrder>,
    order: Option<DateOrder>,
}

impl Clock {
    pub(in crate::source) fn new(config: &Config) -> Result<Self> {
        let zone_name = config.timezone.clone().unwrap_or_else(|| "UTC".into());
        Ok(Self {
            zone: config.zone()?,
            zone_name,
            assumed_zone: false.into(),
            repeated_hours: Mutex::default(),
            configured_order: config.date_order,
            order: config.date_order,
        })
    }

    pub(in crate::source) fn assumption(&self) -> Option<String> {
        self.assumed_zone
            .load(Relaxed)
            .then(|| format!("Times without a zone were read as {}; --timezone changes that.", self.zone_name))
    }

    /// Lets one file's dates settle their own order: a 13 or more can only be the day.
    pub(in crate::source) fn learn_order<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = T>) {
        let shown = || cells.into_iter().find_map(|cell| written::order_shown_by(cell.as_ref()));
        self.order = self.configured_order.or_else(shown);
    }

    /// Keeps one file's order of day and month from being applied to the next.
    pub(in crate::source) fn forget_order(&mut self) {
        self.order = self.configured_order;
    }

    pub(in crate::source) fn order(&self) -> Option<DateOrder> {
        self.order
    }

    pub(in crate::source) fn read(&self, text: &str) -> Result<Timestamp> {
        let begins_with_year = text.as_bytes().get(4) == Some(&b'-');
        if !begins_with_year && let Some(time) = epoch(text) {
            return Ok(time);
        }
        let (civil, offset) = match Pieces::parse(text) {
            Ok(iso) => (iso.date().to_datetime(iso.time().unwrap_or_default()), iso.to_numeric_offset()),
            Err(_) => written::read(text, self.order)?.ok_or_else(|| {
                anyhow!("`{}` is not a time. Write it as 2026-03-04T10:00:00Z, or as epoch seconds", clip(text, 60))
            })?,
        };
        self.instant(civil, offset)
    }

    pub(in crate::source) fn instant(&self, civil: DateTime, offset: Option<Offset>) -> Result<Timestamp> {
        if let Some(offset) = offset {
            return Ok(offset.to_timestamp(civil)?);
        }
        // Every core reads times, and a write for each would make them wait for each other.
        if !self.assumed_zone.load(Relaxed) {
            self.assumed_zone.store(true, Relaxed);
        }
        let local = self.zone.to_ambiguous_timestamp(civil);
        let earlier = local.compatible()?;
        if let AmbiguousOffset::Fold { before, after } = local.offset()
            && let Some(change) = self.zone.following(earlier).next()
        {
            let length = 1000 * i64::from(before.seconds() - after.seconds());
            let hour = (change.timestamp().as_millisecond() - length, length);
            self.repeated_hours.lock().unwrap_or_else(PoisonError::into_inner).insert(hour);
        }
        Ok(earlier)
    }

    /// When clocks go back, an hour comes twice, and each of its times was read as the first. `times` are in the order
    /// of their file, which shows where the second begins.
    pub(in crate::source) fn unfold(&self, times: &mut [i64]) {
        let hours = self.repeated_hours.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let is_newest_first = times.first() > times.last();
        for (start, length) in hours {
            if is_newest_first {
                times.reverse();
            }
            for at in second_pass(times, start, length) {
                times[at] += length;
            }
            if is_newest_first {
                times.reverse();
            }
        }
    }
}

/// The places of the times that belong to the second pass through a repeated hour.
fn second_pass(times: &[i64], start: i64, length: i64) -> Vec<usize> {
    /// Lines of a log are out of order by less than this.
    const DISORDER_MS: i64 = 60_000;
    let mut inside = Vec::from_iter((0..times.len()).filter(|at| (start..start + length).contains(&times[*at])));
    let is_hourly = inside.len() == 2 && times[inside[0]] == times[inside[1]];
    let turn = inside.windows(2).position(|pair| is_hourly || times[pair[1]] + DISORDER_MS <= times[pair[0]]);
    let begins_in_the_second =
        inside.first() == Some(&0) && times.get(inside.len()).is_some_and(|next| *next >= start + 2 * length);
    match turn {
        Some(last_of_first) => inside.split_off(last_of_first + 1),
        None if begins_in_the_second => inside,
        None => Vec::new(),
    }
}

/// Seconds, milliseconds, microseconds or nanoseconds, told apart by size: each covers the years 1973 to 2286.
pub(in crate::source) fn epoch(text: &str) -> Option<Timestamp> {
    let number: f64 = text.parse().ok().or_else(|| text.replacen(',', ".", 1).parse().ok())?;
    let per_second = [1.0, 1e3, 1e6, 1e9].into_iter().find(|unit| (1e8..1e10).contains(&(number / unit)))?;
    Timestamp::from_millisecond((number / per_second * 1e3).round() as i64).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock() -> Clock {
        Clock::new(&Config::default()).unwrap()
    }

    #[test]
    fn every_spelling_gives_the_same_instant() {
        let spellings = [
            "2026-03-04T14:00:00Z",
            "2026-03-04 14:00",
            "2026-03-04T16:00:00+02:00",
            "2026-03-04 14:00:00 UTC",
            "2026-03-04 09:00:00 -0500",
            "2026/3/4 14:00:00",
            "04.03.2026 14:00:00",
            "4 Mar 2026 14:00",
            "4-Mar-26 2:00 PM",
            "March 4, 2026 2:00:00 pm",
            "Wed, 04 Mar 2026 14:00:00 GMT",
            "04/Mar/2026:14:00:00 +0000",
            "1772632800",
            "1772632800000",
            "1772632800.000",
            "1772632800000000000",
            "2026-03-04 14:00:00,000",
        ];
        for text in spellings {
            assert_eq!(clock().read(text).unwrap().to_string(), "2026-03-04T14:00:00Z", "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_is_settled_by_its_file_or_refused() {
        let mut clock = clock();
        assert!(clock.read("03/04/2026 10:00").unwrap_err().to_string().contains("--date-order"));
        clock.learn_order(["03/04/2026 10:00", "03/14/2026 10:00"]);
        assert_eq!(clock.read("03/04/2026 10:00").unwrap().to_string(), "2026-03-04T10:00:00Z");
    }

    #[test]
    fn a_time_without_a_zone_is_in_the_configured_one_and_says_so() {
        let clock = Clock::new(&Config { timezone: Some("+02:00".into()), ..Config::default() }).unwrap();
        clock.read("2026-03-04T10:00:00Z").unwrap();
        assert_eq!(clock.assumption(), None);
        assert_eq!(clock.read("2026-03-04 10:00:00").unwrap().to_string(), "2026-03-04T08:00:00Z");
        assert!(clock.assumption().unwrap().contains("+02:00"));
    }
}
