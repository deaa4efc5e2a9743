//! Decides which of the nearest excerpts answer a question. The best one is always about something, and that is not
//! enough. The weights were fitted to the questions on Celery and Git in tests/questions.

use std::sync::LazyLock;

use regex::Regex;

use super::terms;

/// How many excerpts are shown, and how many may answer.
const NEAREST: usize = 3;
/// What the reader's margin, and having every term of the question, are worth in the judge's points.
const MARGIN_IN_POINTS: f64 = 0.1;
const COVERAGE_IN_POINTS: f64 = 6.0;
/// The points that an answer needs, and those that another excerpt needs beside it.
const ANSWERS: f64 = 11.0;
const ALSO_ANSWERS: f64 = 8.0;
/// A close match has the question's terms within this many of its own, which is a sentence or two.
const CLOSE: usize = 15;
/// Terms that are together less rare than this come close to each other by chance. A term of one excerpt counts 1.
const RARE_ENOUGH: f64 = 0.8;

/// An excerpt that may answer the question.
#[derive(Default)]
pub(super) struct Contender {
    pub(super) file: usize,
    pub(super) excerpt: usize,
    /// Its document's title and its nearest headings.
    pub(super) headings: String,
    pub(super) body: String,
    /// How high it came in the searches by words and by meaning, taken together.
    pub(super) merit: f64,
    /// The share of the question that it covers.
    pub(super) coverage: f64,
    /// How many standard deviations nearer in meaning it is than the usual excerpt.
    pub(super) standing: f64,
    /// The local judge's points.
    pub(super) judgement: f64,
}

impl Contender {
    /// As a model reads it.
    pub(super) fn text(&self) -> String {
        format!("{}: {}", self.headings, self.body)
    }
}

/// The first few candidates, and whether they have the settings and flags that the question names. A text that lacks
/// one is about something else, however alike it reads.
pub(super) fn nearest<'a>(question: &str, candidates: &'a [Contender]) -> (Vec<&'a Contender>, bool) {
    let named = leading(candidates, &exact_names(question));
    if named.is_empty() { (leading(candidates, &[]), false) } else { (named, true) }
}

/// Those that the models take for an answer. `margins` has the reader's for each.
pub(super) fn judged<'a>(nearest: &[&'a Contender], margins: &[f32]) -> Vec<&'a Contender> {
    let points = |(one, margin): (&&Contender, &f32)| {
        one.judgement + one.standing + MARGIN_IN_POINTS * f64::from(*margin) + COVERAGE_IN_POINTS * one.coverage
    };
    let points: Vec<f64> = nearest.iter().zip(margins).map(points).collect();
    if !points.iter().any(|points| *points >= ANSWERS) {
        return Vec::new();
    }
    nearest.iter().zip(points).filter(|(_, points)| *points >= ALSO_ANSWERS).map(|(one, _)| *one).collect()
}

/// Those that have every term of the question in their headings, or close together. `asked` has each term with its
/// rarity.
pub(super) fn closely_matched<'a>(nearest: &[&'a Contender], asked: &[(String, f64)]) -> Vec<&'a Contender> {
    let is_specific = asked.iter().map(|(_, rarity)| rarity).sum::<f64>() >= RARE_ENOUGH;
    let matches = |one: &&Contender| {
        let of_headings = terms::in_order(&one.headings);
        let rest = Vec::from_iter(asked.iter().map(|(term, _)| term).filter(|term| !of_headings.contains(term)));
        let of_body = terms::in_order(&one.body);
        let has_the_rest = |stretch: &[String]| rest.iter().all(|term| stretch.contains(term));
        rest.is_empty() || is_specific && of_body.windows(CLOSE.min(of_body.len()).max(1)).any(has_the_rest)
    };
    nearest.iter().copied().filter(|one| !asked.is_empty() && matches(one)).collect()
}

/// Settings, flags and the like, in lower case. A word with a digit is mostly the asker's own table or host.
fn exact_names(question: &str) -> Vec<String> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w_\w|^--\w|[a-z][A-Z]").expect("valid regex"));
    let words = question.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
    words
        .filter(|word| NAME.is_match(word) && !word.contains(|c: char| c.is_ascii_digit()))
        .map(str::to_lowercase)
        .collect()
}

/// The first few candidates that have all the `names`, each text only once.
fn leading<'a>(candidates: &'a [Contender], names: &[String]) -> Vec<&'a Contender> {
    let mut leading: Vec<&Contender> = Vec::new();
    for candidate in candidates {
        if leading.len() == NEAREST {
            break;
        }
        let text = candidate.text().to_lowercase();
        let is_new = leading.iter().all(|known| known.text().to_lowercase() != text);
        if is_new && names.iter().all(|name| text.contains(name)) {
            leading.push(candidate);
        }
    }
    leading
}
