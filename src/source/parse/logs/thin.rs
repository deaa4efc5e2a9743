//! Keeps a very large log in bounded memory. Of the entries that are alike, a few stand for the rest and count them.

use std::{borrow::Cow, ops::Range};

use foldhash::{HashMap, HashMapExt};

// Detection's own measure of what is alike is used, so that a kept line stands only for lines of its own pattern.
use crate::text::shape_of_line;
use crate::{record::Telemetry, source::parse::message::essentials};

/// Logs of up to this size together are kept whole.
const WHOLE_BYTES: u64 = 64 << 20;
const KEPT_BYTES: u64 = 32 << 20;

pub(in crate::source) fn share_to_keep(bytes: u64) -> f64 {
    if bytes <= WHOLE_BYTES { 1.0 } else { KEPT_BYTES as f64 / bytes as f64 }
}

pub(in crate::source) fn note(telemetry: &Telemetry) -> Option<String> {
    let is_thinned = telemetry.logs.values().flatten().any(|line| line.count > 1);
    is_thinned.then(|| "The logs are large, so lines that are alike were counted, and only some were kept.".into())
}

/// For each line of a block, the entries that it stands for: 0 if it is dropped. Every shape keeps its first entry, so
/// a rare error is never lost.
pub(in crate::source) fn counts(lines: &[Cow<'_, str>], share: f64, is_timed: impl Fn(&str) -> bool) -> Vec<u32> {
    if share >= 1.0 {
        return vec![1; lines.len()];
    }
    let mut entries = entries(lines, is_timed);
    let mut counts = vec![0; lines.len()];
    // The next block may continue the last entry, so that one is always kept.
    if let Some(last) = entries.pop() {
        counts[last.lines].fill(1);
    }
    let mut by_shape: HashMap<u64, Vec<&Range<usize>>> = HashMap::new();
    for entry in &entries {
        by_shape.entry(entry.shape).or_default().push(&entry.lines);
    }
    let kept_of_each = (entries.len() as f64 * share / by_shape.len() as f64).ceil().max(1.0) as usize;
    for alike in by_shape.values() {
        for run in alike.chunks(alike.len().div_ceil(kept_of_each)) {
            counts[run[0].clone()].fill(run.len() as u32);
        }
    }
    counts
}

struct Entry {
    /// A hash of the shapes of all its lines.
    shape: u64,
    lines: Range<usize>,
}

#[derive(Clone, Copy)]
struct Shape {
    number: u64,
    /// Finding a time is slow, so the first line of a shape decides this for all the others.
    begins_an_entry: bool,
}

fn entries(lines: &[Cow<'_, str>], is_timed: impl Fn(&str) -> bool) -> Vec<Entry> {
    let mut shapes: HashMap<Vec<u8>, Shape> = HashMap::new();
    let mut entries: Vec<Entry> = Vec::with_capacity(lines.len());
    let mut words = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        shape_of_line(&essentials(line), &mut words);
        let shape = shapes.get(&words).copied().unwrap_or_else(|| {
            let new = Shape { number: shapes.len() as u64 + 1, begins_an_entry: is_timed(line) };
            shapes.insert(words.clone(), new);
            new
        });
        match entries.last_mut() {
            Some(above) if !shape.begins_an_entry => {
                above.shape = above.shape.wrapping_mul(1_000_003).wrapping_add(shape.number);
                above.lines.end = at + 1;
            }
            _ => entries.push(Entry { shape: shape.number, lines: at..at + 1 }),
        }
    }
    entries
}
