//! Keeps a log of free text in bounded memory. Lines that are each the only one of their shape are counted together.

use std::{collections::BTreeMap, hash::BuildHasher};

use foldhash::{HashSet, quality::FixedState};

use super::patterns::{Group, start_of};
use crate::{record::LogLine, text::skeleton};

/// Lines that begin with this many of the same words are taken for one statement, if there are enough of them.
const OPENING_WORDS: usize = 3;
const ENOUGH_ALIKE: usize = 10;
/// So many errors and notable lines keep a pattern of their own. The last ones do, as a process' last words come last.
const KEPT_APART: usize = 5000;

/// The places of the lines that keep their own pattern, in order, and the groups of all the others.
pub(super) fn pool(lines: &[LogLine], is_notable: impl Fn(&str) -> bool) -> (Vec<u32>, Vec<Group>) {
    let shapes = Vec::from_iter(lines.iter().map(Shape::of));
    let is_repeated = seen_often(shapes.iter().map(|shape| shape.whole), 2);
    let opens_many = seen_often(shapes.iter().map(|shape| shape.opening), ENOUGH_ALIKE);
    let (mut kept, mut kept_apart) = (Vec::new(), 0);
    let mut pools: BTreeMap<(u64, Option<u16>, u64), Group> = BTreeMap::new();
    for (at, (line, shape)) in lines.iter().zip(&shapes).enumerate().rev() {
        if is_repeated[at] || line.count > 1 {
            kept.push(at as u32);
            continue;
        }
        let own = Group::like(start_of(line), shape.status);
        if !opens_many[at] && kept_apart < KEPT_APART && (own.gravity >= 1.0 || is_notable(start_of(line))) {
            kept.push(at as u32);
            kept_apart += 1;
            continue;
        }
        let opening = if opens_many[at] { shape.opening } else { 0 };
        pools.entry((own.gravity.to_bits(), shape.status, opening)).or_insert(own).lines.push(at as u32);
    }
    kept.reverse();
    pools.values_mut().for_each(|pool| pool.lines.reverse());
    (kept, pools.into_values().collect())
}

/// Hashes, which take far less room than the words.
struct Shape {
    whole: u64,
    opening: u64,
    status: Option<u16>,
}

impl Shape {
    fn of(line: &LogLine) -> Self {
        let mut words = Vec::with_capacity(line.text.len().min(256));
        let status = skeleton(start_of(line).as_bytes(), &mut words);
        let opening: usize = words.split_inclusive(|byte| *byte == b' ').take(OPENING_WORDS).map(<[u8]>::len).sum();
        let hash = |bytes: &[u8]| FixedState::default().hash_one(bytes);
        Self { whole: hash(&words), opening: hash(&words[..opening]), status }
    }
}

/// For each hash, whether it comes at least so many times.
fn seen_often(hashes: impl Iterator<Item = u64> + Clone, times: usize) -> Vec<bool> {
    let mut sorted = Vec::from_iter(hashes.clone());
    sorted.sort_unstable();
    let runs = sorted.chunk_by(|one, next| one == next);
    let often: HashSet<u64> = runs.filter(|run| run.len() >= times).map(|run| run[0]).collect();
    hashes.map(|hash| often.contains(&hash)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detect::logs::patterns::group;

    #[test]
    fn among_endless_free_text_a_lone_error_a_known_fault_and_a_new_statement_each_stay_apart() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = || String::from_iter((0..6).map(|_| random.lowercase()));
        let mut texts = Vec::from_iter((0..12_000).map(|_| format!("WARN {} {} {}", word(), word(), word())));
        texts.extend((0..20).map(|_| format!("WARN no price for {} {}", word(), word())));
        texts[7] = "FATAL giving up".into();
        texts[8] = "WARN the disk is full".into();
        let lines = Vec::from_iter(texts.iter().map(|text| LogLine::new(Default::default(), text)));
        let groups = group(&lines, |line| line.contains("disk is full"));
        let mut found = Vec::from_iter(groups.iter().map(|group| (group.lines[0], group.lines.len())));
        found.sort();
        assert_eq!(found, [(0, 11_998), (7, 1), (8, 1), (12_000, 20)]);
    }
}
