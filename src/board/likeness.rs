//! Whether two findings say the same, contradict each other, or merely add to each other.

use std::collections::BTreeSet;

use crate::{corpus::topic, record::figures};

/// The Jaccard similarity from which two answers are one.
const SAME_ANSWER: f64 = 0.8;
/// The Jaccard similarity from which two sentences are about one thing, once what they assert is set aside.
const SAME_SUBJECT: f64 = 0.7;

const NEGATIONS: [&str; 7] = ["not", "no", "never", "cannot", "avoid", "without", "nt"];
const OPPOSITES: [[&str; 2]; 9] = [
    ["enable", "disable"],
    ["increase", "decrease"],
    ["increase", "reduce"],
    ["raise", "lower"],
    ["before", "after"],
    ["safe", "unsafe"],
    ["true", "false"],
    ["start", "stop"],
    ["allowed", "forbidden"],
];

/// The share of all their terms that two sets have in common.
pub(super) fn jaccard(one: &BTreeSet<String>, other: &BTreeSet<String>) -> f64 {
    let shared = one.intersection(other).count();
    shared as f64 / (one.len() + other.len() - shared).max(1) as f64
}

pub(super) fn near_identical(one: &str, other: &str) -> bool {
    one == other
        || (jaccard(&topic(one), &topic(other)) >= SAME_ANSWER && !contradict(&assertions(one), &assertions(other)))
}

/// A sentence and its denial have near vectors, and so do two that differ only in a figure. This tells them apart.
pub(super) fn asserts_the_same(one: &str, other: &str) -> bool {
    let one = assertion(one);
    let other = assertion(other);
    one.figures == other.figures && one.negated == other.negated && !one.is_opposed_to(&other)
}

/// One sentence: what it is about, and what it asserts of that.
pub(super) struct Assertion {
    subject: BTreeSet<String>,
    /// Its numbers and, if it has any, the units that it names.
    figures: BTreeSet<String>,
    negated: bool,
    /// For each pair of opposites, which of the two it uses.
    sides: Vec<[bool; 2]>,
}

impl Assertion {
    /// Whether it uses just one of a pair of opposites, and `other` uses just the other.
    fn is_opposed_to(&self, other: &Self) -> bool {
        let mut pairs = self.sides.iter().zip(&other.sides);
        pairs.any(|pair| matches!(pair, ([true, false], [false, true]) | ([false, true], [true, false])))
    }

    /// "The timeout of cart" and "the timeout of search" each have a word that the other lacks, so they are two
    /// subjects.
    fn has_subject_of(&self, other: &Self) -> bool {
        let one_holds_the_other = self.subject.is_subset(&other.subject) || other.subject.is_subset(&self.subject);
        one_holds_the_other && jaccard(&self.subject, &other.subject) >= SAME_SUBJECT && self.subject.len() >= 2
    }

    fn clashes_with(&self, other: &Self) -> bool {
        let figures_differ = !self.figures.is_subset(&other.figures) && !other.figures.is_subset(&self.figures);
        // A negation and an opposite cancel out: "do not enable" agrees with "disable".
        let only_one_is_negated = self.negated != other.negated;
        let advice_differs = only_one_is_negated != self.is_opposed_to(other);
        self.has_subject_of(other) && (figures_differ || advice_differs)
    }

    fn is_repeated_in(&self, others: &[Self]) -> bool {
        others.iter().any(|other| self.subject == other.subject && !self.clashes_with(other))
    }
}

/// One for each sentence of the answer.
pub(super) fn assertions(answer: &str) -> Vec<Assertion> {
    let words: Vec<&str> = answer.split_inclusive(' ').collect();
    let sentences = words.split_inclusive(|word| word.trim_end().ends_with(['.', '!', ';']));
    sentences.map(|words| assertion(&words.concat())).collect()
}

fn assertion(sentence: &str) -> Assertion {
    const UNITS: [&str; 9] = ["ms", "second", "minute", "hour", "day", "week", "kb", "mb", "gb"];
    let sentence = sentence.to_lowercase().replace("n't", " nt").replace("n’t", " nt");
    let words: Vec<&str> = sentence.split(|c: char| !c.is_alphanumeric()).collect();
    let uses = |base: &str| words.iter().any(|word| is_form_of(word, base));
    let units = UNITS.into_iter().filter(|unit| uses(unit));
    let mut figures: BTreeSet<String> = figures::amounts(&sentence).map(str::to_owned).collect();
    if !figures.is_empty() {
        figures.extend(units.map(str::to_owned));
    }
    let asserting = topic(&[&NEGATIONS[..], OPPOSITES.as_flattened(), &UNITS].concat().join(" "));
    let mut subject = topic(&sentence);
    subject.retain(|term| !asserting.contains(term) && !term.starts_with(|c: char| c.is_ascii_digit()));
    Assertion {
        subject,
        figures,
        negated: words.iter().any(|word| NEGATIONS.contains(word)),
        sides: OPPOSITES.iter().map(|pair| pair.map(uses)).collect(),
    }
}

fn is_form_of(word: &str, base: &str) -> bool {
    word.strip_prefix(base).is_some_and(|ending| ["", "s", "d", "ed"].contains(&ending))
}

/// Some sentence of each is about the same thing, and they give different figures or opposite advice.
pub(super) fn contradict(ours: &[Assertion], theirs: &[Assertion]) -> bool {
    let mut unshared = ours.iter().filter(|one| !one.is_repeated_in(theirs));
    unshared.any(|one| theirs.iter().any(|other| one.clashes_with(other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_different_answer_is_a_conflict_and_an_addition_is_not() {
        let conflict = |a, b| contradict(&assertions(a), &assertions(b));
        assert!(conflict(
            "The ledger pool timeout is 30 seconds.",
            "Our ledger pool timeout is 60 seconds. Ask the owner."
        ));
        assert!(conflict("The ledger pool timeout is 30 seconds.", "The ledger pool timeout is 30 minutes."));
        assert!(conflict("Restart the ledger during a failover.", "Never restart the ledger during a failover."));
        assert!(conflict("Enable unaligned checkpoints for billing.", "Disable unaligned checkpoints for billing."));
        assert!(!conflict("Don't enable unaligned checkpoints.", "Disable unaligned checkpoints."));
        assert!(!conflict("The ledger pool timeout is 30 seconds.", "The search pool timeout is 60 seconds."));
        assert!(!conflict("The ledger pool timeout is 30 seconds.", "The ledger pool holds 60 connections."));
        assert!(!conflict("The ledger pool has a timeout.", "The ledger pool has a timeout of 30 seconds."));
    }

    #[test]
    fn a_rewording_is_near_identical_and_a_negation_is_not() {
        let answer = "Checkpoints time out because barriers queue behind slow records";
        assert!(near_identical(answer, "Barriers queue behind slow records, so a checkpoint times out"));
        assert!(!near_identical(answer, "Checkpoints do not time out because barriers queue behind slow records"));
        assert!(!near_identical(answer, "Checkpoints fail when storage is full"));
    }
}
