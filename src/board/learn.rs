//! Adds a question's findings to the board, notes those that contradict others, and merges those that say the same.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Board,
    entry::{Citation, Entry, Passage, ResearchCall},
    likeness::{assertions, asserts_the_same, contradict, near_identical},
};
use crate::{
    corpus::{similarity, topic},
    reasoner::Step,
    record::{Evidence, FindingSummary, Statement, digest},
};

/// The similarity of two vectors from which their findings mean the same.
const SAME_MEANING: f32 = 0.85;
/// A new finding is compared by meaning with this many.
const COMPARED: usize = 20;
/// Past this, the oldest research is forgotten.
const MAX_READINGS: usize = 5000;

impl Board {
    /// Records what a question's subtasks found, and gives the keys of those findings.
    pub(crate) fn learn(&mut self, reasoner: &str, steps: &[Step]) -> BTreeSet<String> {
        let mut keys_by_subtask: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        for step in steps {
            let Some(passages) = Passage::all_in(&step.sources) else { continue };
            let shown = step.subtask.depends_on.iter().filter_map(|id| keys_by_subtask.get(id));
            let derived_from: BTreeSet<String> = shown.flatten().cloned().collect();
            let entries = step.statements.iter().filter_map(|statement| entry_for(statement, step, &derived_from));
            let keys: Vec<String> = entries.map(|entry| self.add(entry, &step.subtask.question)).collect();
            self.add_reading(ResearchCall {
                reasoner: reasoner.to_owned(),
                topic: topic(&step.subtask.question),
                passages,
                findings: keys.clone(),
            });
            keys_by_subtask.insert(step.subtask.id, keys);
        }
        if self.readings.len() > MAX_READINGS {
            self.forget_oldest();
        }
        keys_by_subtask.into_values().flatten().collect()
    }

    /// Gives the key of the finding that holds `entry`: its own, unless one from the same passages says the same.
    fn add(&mut self, entry: Entry, question: &str) -> String {
        let is_twin =
            |old: &&mut Entry| old.passages() == entry.passages() && near_identical(&old.answer, &entry.answer);
        if let Some(twin) = self.findings.iter_mut().find(is_twin) {
            twin.topics.extend(entry.topics);
            return twin.key.clone();
        }
        let key = entry.key.clone();
        for opposed in self.contradicted_by(&entry, question) {
            self.conflicts.push([opposed, key.clone()]);
        }
        self.findings.push(entry);
        key
    }

    /// The keys of the findings on the topic of `question` that `entry` contradicts.
    fn contradicted_by(&self, entry: &Entry, question: &str) -> Vec<String> {
        let asserted = assertions(&entry.answer);
        let related = self.keys_on(&topic(question));
        let on_topic = self.findings.iter().filter(|old| related.contains(&old.key) || old.topics.contains(question));
        on_topic.filter(|old| contradict(&assertions(&old.answer), &asserted)).map(|old| old.key.clone()).collect()
    }

    fn add_reading(&mut self, reading: ResearchCall) {
        // One that found nothing is not kept, since a model may do better next time.
        if !reading.findings.is_empty() && !self.readings.contains(&reading) {
            self.readings.push(reading);
        }
    }

    fn forget_oldest(&mut self) {
        self.readings.drain(..MAX_READINGS / 10);
        let still_read: BTreeSet<String> = self.readings.iter().flat_map(|reading| reading.findings.clone()).collect();
        self.keep(|key| still_read.contains(key));
    }

    /// The newest findings on the topics of those in `found`, in the order of the board.
    pub(crate) fn around(&self, found: &BTreeSet<String>) -> Vec<FindingSummary> {
        let own = self.findings.iter().filter(|entry| found.contains(&entry.key));
        let asked = own.flat_map(|entry| &entry.topics).flat_map(|question| topic(question)).collect();
        let related = self.keys_on(&asked);
        let near = self.findings.iter().filter(|entry| entry.same_as.is_none() && related.contains(&entry.key));
        let mut newest: Vec<FindingSummary> = near.rev().take(COMPARED).map(Entry::summary).collect();
        newest.reverse();
        newest
    }

    /// Merges each of `findings`, as `around` gave them, into the first that means the same. `vectors` has one for
    /// each.
    pub(crate) fn merge_alike(&mut self, findings: &[FindingSummary], vectors: &[Vec<f32>]) {
        let mut distinct: Vec<(&FindingSummary, &Vec<f32>)> = Vec::new();
        for (finding, vector) in findings.iter().zip(vectors) {
            let twin = distinct.iter().find(|(earlier, its_vector)| {
                similarity(vector, its_vector) >= SAME_MEANING && asserts_the_same(&earlier.answer, &finding.answer)
            });
            let entry = self.findings.iter_mut().find(|entry| entry.key == finding.key);
            match (twin, entry) {
                (Some((twin, _)), Some(entry)) => entry.same_as = Some(twin.key.clone()),
                _ => distinct.push((finding, vector)),
            }
        }
    }
}

/// Gives `None` if the statement quotes anything but documents of the corpus.
fn entry_for(statement: &Statement, step: &Step, derived_from: &BTreeSet<String>) -> Option<Entry> {
    let evidence: Vec<Citation> =
        statement.evidence.iter().map(|cited| citation(cited, step)).collect::<Option<_>>()?;
    Some(Entry {
        key: digest(evidence.iter().map(|cited| &cited.passage.evidence_id).chain([&statement.text])),
        answer: statement.text.clone(),
        evidence,
        topics: BTreeSet::from([step.subtask.question.clone()]),
        derived_from: derived_from.clone(),
        same_as: None,
    })
}

fn citation(cited: &Evidence, step: &Step) -> Option<Citation> {
    let document = &step.sources.iter().find(|source| source.source_id == cited.source_id)?.document;
    Some(Citation { passage: Passage::of(document)?, location: document.location.clone()?, quote: cited.quote.clone() })
}
