//! Finds the excerpts that answer a question: by its words and, with embeddings, by its meaning.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;

use super::{answering, answering::Contender, documents::Corpus, meaning::Neighbour, ranking::Hit};
use crate::{
    pool,
    record::{Document, ProbeStatus, Tool},
};

/// The excerpts that get a closer look.
const CANDIDATES: usize = 24;
/// Reciprocal rank fusion: the larger this is, the less a first place counts over a tenth.
const FUSION: f64 = 20.0;
/// Among many excerpts, some are this many standard deviations nearer in meaning than the rest by chance.
const NEAR_BY_CHANCE: f64 = 3.5;
/// A first place in one search weighs about as much as four points of the judge's.
const MERIT_IN_POINTS: f64 = 4.0 * FUSION;

impl Corpus {
    /// Gives `None` until `prepare` has succeeded.
    pub(crate) async fn embed(&self, texts: Vec<String>) -> Option<Result<Vec<Vec<f32>>>> {
        let meaning = self.meaning.as_ref().filter(|meaning| meaning.vectors.initialized())?;
        Some(meaning.embed(texts).await)
    }

    /// The excerpts that answer a question, or one `empty` document.
    pub(crate) async fn search(self: &Arc<Self>, question: &str) -> Vec<Document> {
        let vector = self.vector_of(question).await;
        let corpus = self.clone();
        let question = question.to_owned();
        pool::compute(move || corpus.answers(&question, vector.as_deref())).await
    }

    async fn vector_of(&self, question: &str) -> Option<Vec<f32>> {
        match self.embed(vec![question.to_owned()]).await? {
            Ok(mut vectors) => vectors.pop(),
            Err(error) => {
                tracing::warn!(error = self.redactor.mask(&format!("{error:#}")), "the search is by words alone");
                None
            }
        }
    }

    /// Without the question's `vector`, the search is by words alone.
    pub(crate) fn answers(&self, question: &str, vector: Option<&[f32]>) -> Vec<Document> {
        let document =
            |found: &Contender| self.document(found.file, self.file(found.file).parsed.passages_of(found.excerpt));
        let candidates = self.candidates(question, vector);
        let (nearest, may_answer) = answering::nearest(question, &candidates);
        let chosen = if may_answer { self.answers_among(&nearest, question, vector.is_some()) } else { Vec::new() };
        let mut answers: Vec<Document> = chosen.into_iter().map(document).collect();
        if answers.is_empty() {
            answers.push(Document::new(Tool::Corpus, ProbeStatus::Empty, "no passage answers the question".into()));
        }
        answers[0].nearest = nearest.into_iter().map(document).collect();
        answers
    }

    /// The local models decide if they are there, and otherwise only a close match of the words counts.
    fn answers_among<'a>(&self, nearest: &[&'a Contender], question: &str, by_meaning: bool) -> Vec<&'a Contender> {
        let texts: Vec<String> = nearest.iter().map(|one| one.text()).collect();
        match self.meaning.as_ref().filter(|_| by_meaning).and_then(|meaning| meaning.read(question, &texts)) {
            Some(margins) => answering::judged(nearest, &margins),
            None => answering::closely_matched(nearest, &self.index().rarities(question)),
        }
    }

    /// The best of both searches, the most promising first.
    fn candidates(&self, question: &str, vector: Option<&[f32]>) -> Vec<Contender> {
        let mut candidates = self.found_by_either_search(question, vector);
        let place = |candidate: &Contender| (candidate.file, candidate.excerpt);
        candidates.sort_by(|one, other| other.merit.total_cmp(&one.merit).then(place(one).cmp(&place(other))));
        candidates.truncate(CANDIDATES);

        for candidate in &mut candidates {
            (candidate.headings, candidate.body) = self.file(candidate.file).headings_and_body(candidate.excerpt);
        }
        if vector.is_some()
            && let Some(meaning) = &self.meaning
            && let Some(judgements) = meaning.judge(question, &Vec::from_iter(candidates.iter().map(Contender::text)))
        {
            for (candidate, points) in candidates.iter_mut().zip(judgements) {
                candidate.judgement = points.into();
            }
        }
        candidates.sort_by(|one, other| promise(other).total_cmp(&promise(one)));
        candidates
    }

    /// Each excerpt once, with the merits of its places in the two searches added up.
    fn found_by_either_search(&self, question: &str, vector: Option<&[f32]>) -> Vec<Contender> {
        let mut found: HashMap<(usize, usize), Contender> = HashMap::default();
        for (place, hit) in self.index().search(question, |_| true).into_iter().enumerate() {
            let Hit { file, excerpt, coverage, .. } = hit;
            let candidate = Contender { file, excerpt, coverage, merit: merit(place), ..Contender::default() };
            found.insert((file, excerpt), candidate);
        }
        for (place, Neighbour { file, excerpt, standing }) in self.neighbours(vector).into_iter().enumerate() {
            let candidate =
                found.entry((file, excerpt)).or_insert_with(|| Contender { file, excerpt, ..Contender::default() });
            // One that stands far out must not lose to those that are middling in both searches.
            candidate.merit += merit(place) * (standing - NEAR_BY_CHANCE).max(1.0);
            candidate.standing = standing;
        }
        found.into_values().collect()
    }

    fn neighbours(&self, vector: Option<&[f32]>) -> Vec<Neighbour> {
        let vectors = self.meaning.as_ref().and_then(|meaning| meaning.vectors.get());
        match (vectors, vector) {
            (Some(vectors), Some(vector)) => vectors.nearest(vector),
            _ => Vec::new(),
        }
    }
}

/// What a place in one search is worth.
fn merit(place: usize) -> f64 {
    1.0 / (FUSION + place as f64)
}

/// The searches' merit and the judge's points, on one scale.
fn promise(candidate: &Contender) -> f64 {
    MERIT_IN_POINTS * candidate.merit + candidate.judgement
}
