//! BM25 over excerpts, in which an excerpt also borrows from its headings, its section and its document.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{
    index::{Entry, Index, Posting},
    terms,
};

/// BM25's usual parameters: how soon repeats of a term stop counting, and how much a long excerpt is held back.
const K1: f64 = 1.2;
const B: f64 = 0.5;
/// What a match is worth when it is by a synonym, in a heading, elsewhere in the section, or elsewhere in the document.
const SYNONYM: f64 = 0.7;
const HEADING: f64 = 0.8;
const SECTION: f64 = 0.5;
const DOCUMENT: f64 = 0.3;
/// Longer questions are cut to this many terms.
const MAX_TERMS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) file: usize,
    pub(super) excerpt: usize,
    pub(super) score: f64,
    /// The share of the question, by the weight of its terms, that the excerpt and its surroundings hold.
    pub(super) coverage: f64,
}

/// How well one excerpt matches one term.
#[derive(Clone, Copy, Default)]
struct Match {
    /// From 0 to 1: whether it has the term at all, less for a synonym or a heading.
    presence: f64,
    /// BM25's factor, which also grows with repeats.
    strength: f64,
}

/// Where one term of the query occurs.
struct TermMatches {
    weight: f64,
    /// It is ordered, since a sum of floats depends on the order.
    by_excerpt: BTreeMap<u32, Match>,
    /// The best presence in each section.
    by_section: HashMap<u32, f64>,
    /// The sum of the presences in each file.
    by_file: HashMap<u32, f64>,
}

impl Index {
    /// Every excerpt that matches a term, the best first, among the files for which `within` holds.
    pub(super) fn search(&self, query: &str, within: impl Fn(usize) -> bool) -> Vec<Hit> {
        let terms: Vec<TermMatches> =
            terms::of_query(query).iter().take(MAX_TERMS).filter_map(|term| self.look_up(term)).collect();
        let total_weight: f64 = terms.iter().map(|term| term.weight).sum();
        let mut hits: HashMap<u32, Hit> = HashMap::default();
        for &excerpt in terms.iter().flat_map(|term| term.by_excerpt.keys()) {
            if within(self.entry(excerpt).file as usize) {
                hits.entry(excerpt).or_insert_with(|| self.hit(excerpt, &terms, total_weight));
            }
        }
        let mut hits: Vec<Hit> = hits.into_values().collect();
        let place = |hit: &Hit| (hit.file, hit.excerpt);
        hits.sort_unstable_by(|one, other| other.score.total_cmp(&one.score).then(place(one).cmp(&place(other))));
        hits
    }

    /// The terms of a question that count, each with its rarity: 0 if every excerpt has it, and 1 if only one does.
    pub(super) fn rarities(&self, query: &str) -> Vec<(String, f64)> {
        let all = self.len().max(2) as f64;
        let with_rarity = |term: String| {
            let having = self.postings_of(&term).len();
            (having > 0 || !is_figure(&term)).then(|| (term, (all / having.max(1) as f64).log(all)))
        };
        terms::of_query(query).into_iter().take(MAX_TERMS).filter_map(with_rarity).collect()
    }

    /// Gives `None` for a term that should not count.
    fn look_up(&self, term: &str) -> Option<TermMatches> {
        let by_excerpt = self.matches(term);
        if by_excerpt.is_empty() && is_figure(term) {
            return None;
        }
        let mut by_section: HashMap<u32, f64> = HashMap::default();
        let mut by_file: HashMap<u32, f64> = HashMap::default();
        for (&excerpt, found) in &by_excerpt {
            let entry = self.entry(excerpt);
            let in_section = by_section.entry(entry.section).or_default();
            *in_section = in_section.max(found.presence);
            *by_file.entry(entry.file).or_default() += found.presence;
        }
        Some(TermMatches { weight: self.weight(term, by_excerpt.len()), by_excerpt, by_section, by_file })
    }

    /// How well each excerpt matches one term, itself or through a synonym.
    fn matches(&self, term: &str) -> BTreeMap<u32, Match> {
        let mut matches: BTreeMap<u32, Match> = BTreeMap::new();
        let synonyms = terms::synonyms(term).into_iter().map(|form| (form, SYNONYM));
        for (form, worth) in synonyms.chain([(term.to_owned(), 1.0)]) {
            for posting in self.postings_of(&form) {
                let found = self.match_of(posting);
                let best = matches.entry(posting.excerpt).or_default();
                best.presence = best.presence.max(worth * found.presence);
                best.strength = best.strength.max(worth * found.strength);
            }
        }
        matches
    }

    fn match_of(&self, posting: &Posting) -> Match {
        if posting.times == 0 {
            return Match { presence: HEADING, strength: HEADING };
        }
        let times = f64::from(posting.times);
        let length = f64::from(self.entry(posting.excerpt).length);
        let strength = times * (K1 + 1.0) / (times + K1 * (1.0 - B + B * length / self.mean_length));
        Match { presence: 1.0, strength }
    }

    /// The fewer excerpts match a term, the more it weighs.
    fn weight(&self, term: &str, matching: usize) -> f64 {
        let others = self.len() as f64 - matching as f64;
        let rarity = (1.0 + (others + 0.5) / (matching.max(1) as f64 + 0.5)).ln();
        // In a small corpus "stuck" is as rare as "ImagePullBackOff". Longer words are the more specific ones.
        rarity * (term.len().clamp(4, 16) as f64).sqrt()
    }

    fn hit(&self, excerpt: u32, terms: &[TermMatches], total_weight: f64) -> Hit {
        let Entry { file, position, section, .. } = self.entry(excerpt);
        let mut score = 0.0;
        let mut coverage = 0.0;
        for term in terms {
            let own = term.by_excerpt.get(&excerpt).copied().unwrap_or_default();
            let in_section = SECTION * term.by_section.get(&section).unwrap_or(&0.0);
            let mentions = term.by_file.get(&file).copied().unwrap_or_default();
            // A document that keeps coming back to a term is about it, and one that names it once is not.
            score += term.weight * (own.strength.max(in_section) + mentions / (mentions + 1.0));
            coverage += term.weight * own.presence.max(in_section).max(DOCUMENT * mentions.min(1.0)) / total_weight;
        }
        // Every term once beats one term many times.
        score *= coverage.sqrt();
        Hit { file: file as usize, excerpt: position as usize, score, coverage }
    }
}

/// A figure in a question is mostly a reading, which no document could hold.
fn is_figure(term: &str) -> bool {
    term.starts_with(|c: char| c.is_ascii_digit())
}
