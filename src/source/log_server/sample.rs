//! Fetches the lines of one batch, and lets each stand for its share of what was counted.

use std::collections::BTreeMap;

use super::{
    Filter, Found, Groups, Search, Times, Wording,
    plan::{Batch, Cell},
};
use crate::{source::endpoint::ApiError, text::shape_of_line};

/// A group whose lines come in bursts may be missed by one request, or crowded out of it.
const MOST_REQUESTS: usize = 8;
/// A saved log can say of a line that it stands for this many.
const HEAVIEST_LINE: usize = 1 << 16;

/// What was read of one cell.
pub(super) struct Sample {
    pub(super) cell: Cell,
    pub(super) lines: BTreeMap<(i128, String), Found>,
    pub(super) lost: Option<String>,
}

pub(super) async fn take(search: &impl Search, times: Times, batch: Batch) -> Result<Vec<Sample>, ApiError> {
    let empty = |cell| Sample { cell, lines: BTreeMap::new(), lost: None };
    let mut samples = Vec::from_iter(batch.cells.into_iter().map(empty));
    if samples.iter().all(|sample| sample.cell.quota == sample.cell.count) {
        read_whole(search, times, batch.wording, &mut samples).await?;
    } else {
        read_some(search, times, batch.wording, &mut samples).await?;
    }
    samples.iter_mut().for_each(Sample::weigh);
    Ok(samples)
}

async fn read_whole(search: &impl Search, times: Times, wording: Wording, all: &mut [Sample]) -> Result<(), ApiError> {
    let mut samples = Vec::from_iter(all);
    let counted: usize = samples.iter().map(|sample| sample.cell.count).sum();
    let paged = super::page_back(search, &filter(wording, &samples), times, 2 * counted).await?;
    share_out(paged.lines, paged.lost, &mut samples);
    Ok(())
}

async fn read_some(search: &impl Search, times: Times, wording: Wording, all: &mut [Sample]) -> Result<(), ApiError> {
    let mut short = Vec::from_iter(all);
    for request in 0..MOST_REQUESTS {
        let filter = filter(wording, &short);
        let limit = short.iter().map(|sample| sample.cell.quota).sum();
        let page = match request {
            0 => search.spread(&filter, times.clone(), limit).await?,
            _ => search.page(&filter, times.clone(), limit).await?,
        };
        share_out(page.lines, page.lost, &mut short);
        let asked = short.len();
        short.retain(|sample| 4 * sample.lines.len() < sample.cell.quota);
        if short.is_empty() || (request > 0 && short.len() == asked) {
            break;
        }
    }
    Ok(())
}

fn filter(wording: Wording, samples: &[&mut Sample]) -> Filter {
    let groups = samples.iter().map(|sample| sample.cell.group.clone()).collect();
    Filter { wording: Some(wording), groups: Groups::Only(groups) }
}

fn share_out(lines: Vec<Found>, lost: Option<String>, samples: &mut [&mut Sample]) {
    for found in lines {
        if let Some(sample) = found.group.and_then(|group| samples.get_mut(group)) {
            sample.lines.insert((found.time, found.id.clone()), found);
        }
    }
    if lost.is_some() {
        samples[0].lost = lost;
    }
}

impl Sample {
    pub(super) fn is_thinned(&self) -> bool {
        self.cell.quota < self.cell.count && self.lines.len() < self.cell.count
    }

    /// Whether complaints may be among the lines that were not read. The sample also shows if the server cannot tell
    /// this log's complaints from its other lines.
    pub(super) fn may_hide_complaints(&self) -> bool {
        let mut lines = self.lines.values().filter_map(|found| found.line.as_ref());
        self.cell.gravity != Wording::Plain || lines.any(|(_, line)| Wording::of_line(&line.text) != Wording::Plain)
    }

    /// A line that is the only one of its pattern may be rare, so the others stand for those that were not read.
    fn weigh(&mut self) {
        if !self.is_thinned() {
            return;
        }
        let unread = self.cell.count - self.lines.len();
        let mut by_shape: BTreeMap<Vec<u8>, Vec<&mut u32>> = BTreeMap::new();
        for (_, line) in self.lines.values_mut().filter_map(|found| found.line.as_mut()) {
            let mut shape = Vec::new();
            shape_of_line(&line.text, &mut shape);
            by_shape.entry(shape).or_default().push(&mut line.count);
        }
        let has_repeats = by_shape.values().any(|alike| alike.len() > 1);
        let bearers = Vec::from_iter(by_shape.into_values().filter(|alike| alike.len() > 1 || !has_repeats).flatten());
        let [each, rest] = [unread.checked_div(bearers.len()), unread.checked_rem(bearers.len())];
        for (at, count) in bearers.into_iter().enumerate() {
            *count = (1 + each.unwrap_or(0) + usize::from(Some(at) < rest)).min(HEAVIEST_LINE) as u32;
        }
    }
}
