//! The figures of one set at one fork count, and the count that they speak for.

use serde::Serialize;

use super::grade::Grade;
use crate::record::{Confidence, Outcome};

// The figures by which a number of forks is recommended.
const TOP1: &str = "top1";
const SILENT: &str = "silent";

/// A mean over cases. For a share, `interval` is its 95% Wilson interval.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Figure {
    pub(crate) name: &'static str,
    pub(crate) mean: f64,
    pub(crate) cases: usize,
    pub(crate) interval: Option<[f64; 2]>,
}

#[derive(Serialize)]
pub(crate) struct Scores {
    pub(crate) set: String,
    pub(crate) forks: usize,
    pub(crate) figures: Vec<Figure>,
    pub(crate) misses: Vec<Grade>,
    /// The probability that each answer stated, and whether it was right.
    #[serde(skip)]
    stated: Vec<(f64, bool)>,
}

/// The answers whose probability is in one fifth of the scale.
#[derive(Serialize)]
pub(crate) struct Bin {
    pub(crate) from: f64,
    pub(crate) to: f64,
    pub(crate) cases: usize,
    /// Their mean probability, and the share of them that is right.
    pub(crate) stated: f64,
    pub(crate) right: f64,
}

/// How far the stated probabilities are true, over all these sets. A bin with no answer is left out.
pub(crate) fn calibration<'a>(all: impl Iterator<Item = &'a Scores>) -> Vec<Bin> {
    const BINS: usize = 5;
    let mut bins: [Vec<(f64, bool)>; BINS] = Default::default();
    for answer in all.flat_map(|scores| &scores.stated) {
        bins[((answer.0 * BINS as f64) as usize).min(BINS - 1)].push(*answer);
    }
    let bin = |(at, answers): (usize, &Vec<(f64, bool)>)| Bin {
        from: at as f64 / BINS as f64,
        to: (at + 1) as f64 / BINS as f64,
        cases: answers.len(),
        stated: answers.iter().map(|(probability, _)| probability).sum::<f64>() / answers.len() as f64,
        right: answers.iter().filter(|(_, is_right)| *is_right).count() as f64 / answers.len() as f64,
    };
    bins.iter().enumerate().filter(|(_, answers)| !answers.is_empty()).map(bin).collect()
}

fn wilson(share: f64, cases: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let width = Z * (share * (1.0 - share) / cases + Z * Z / (4.0 * cases * cases)).sqrt();
    [-width, width].map(|width| ((share + Z * Z / (2.0 * cases) + width) / (1.0 + Z * Z / cases)).clamp(0.0, 1.0))
}

impl Figure {
    /// `None` if there is no case.
    fn mean(name: &'static str, cases: &[&Grade], value: impl Fn(&Grade) -> f64) -> Option<Self> {
        if cases.is_empty() {
            return None;
        }
        let sum: f64 = cases.iter().map(|grade| value(grade)).sum();
        Some(Self { name, mean: sum / cases.len() as f64, cases: cases.len(), interval: None })
    }

    fn share(name: &'static str, cases: &[&Grade], holds: impl Fn(&Grade) -> bool) -> Option<Self> {
        Self::mean(name, cases, |grade| f64::from(holds(grade))).map(Self::with_interval)
    }

    fn with_interval(self) -> Self {
        Self { interval: Some(wilson(self.mean, self.cases as f64)), ..self }
    }
}

fn among<'a>(cases: &[&'a Grade], holds: impl Fn(&Grade) -> bool) -> Vec<&'a Grade> {
    cases.iter().copied().filter(|grade| holds(grade)).collect()
}

/// Each figure is its name, the cases that it is taken over, and what is measured on each.
fn figures(grades: &[Grade]) -> Vec<Figure> {
    let all: Vec<&Grade> = grades.iter().collect();
    let faults = among(&all, |grade| grade.is_fault);
    let healthy = among(&all, |grade| !grade.is_fault);
    let labelled = among(&all, |grade| grade.expected.is_some());
    let of_known_kind = among(&labelled, |grade| grade.kind_is_right.is_some());
    let of_known_reason = among(&labelled, |grade| grade.says_the_reason.is_some());
    let right = among(&labelled, Grade::is_right);
    let wrong = among(&labelled, |grade| !grade.is_right());
    let with_confidence = |level| among(&labelled, |grade| grade.confidence == Some(level));
    let mean_of_top_five = |grade: &Grade| (1..=5).filter(|places| grade.is_within(*places)).count() as f64 / 5.0;
    let figures = [
        Figure::share("detected", &faults, Grade::is_detected),
        Figure::share(TOP1, &labelled, Grade::is_right),
        Figure::share("top3", &labelled, |grade| grade.is_within(3)),
        Figure::mean("avg5", &labelled, mean_of_top_five).map(Figure::with_interval),
        Figure::share("kind", &of_known_kind, |grade| grade.kind_is_right == Some(true)),
        Figure::share("reason", &of_known_reason, |grade| grade.is_right() && grade.says_the_reason == Some(true)),
        Figure::share("conflict", &labelled, |grade| grade.has_conflict),
        Figure::share("flagged", &labelled, |grade| grade.has_conflict || grade.warned),
        Figure::share(SILENT, &labelled, |grade| !grade.is_right() && !grade.warned),
        Figure::share("right_if_high", &with_confidence(Confidence::High), Grade::is_right),
        Figure::share("right_if_medium", &with_confidence(Confidence::Medium), Grade::is_right),
        Figure::share("right_if_low", &with_confidence(Confidence::Low), Grade::is_right),
        Figure::share("side_if_wrong", &wrong, |grade| grade.is_a_side),
        Figure::share("rival_if_right", &right, |grade| grade.has_conflict),
        Figure::share("false_alarm", &healthy, |grade| grade.outcome != Outcome::Healthy),
        Figure::mean("calls", &all, |grade| grade.calls as f64),
        Figure::mean("seconds", &all, |grade| grade.seconds),
    ];
    figures.into_iter().flatten().collect()
}

impl Scores {
    pub(crate) fn new(set: &str, forks: usize, grades: Vec<Grade>) -> Self {
        let figures = figures(&grades);
        let labelled = grades.iter().filter(|grade| grade.expected.is_some());
        let stated = labelled.filter_map(|grade| Some((grade.probability?, grade.is_right()))).collect();
        Self {
            set: set.to_owned(),
            forks,
            figures,
            stated,
            misses: grades.into_iter().filter(Grade::is_miss).collect(),
        }
    }

    /// The number of cases that a share stands for.
    fn count(&self, name: &str) -> i64 {
        self.figures
            .iter()
            .find(|figure| figure.name == name)
            .map_or(0, |figure| (figure.mean * figure.cases as f64).round() as i64)
    }
}

/// The fewest forks that give the fewest silent wrong answers and, after that, the most right ones. `None` unless
/// several counts were tried on labelled components.
pub(crate) fn recommend(all: &[Scores]) -> Option<usize> {
    let total =
        |forks, name| all.iter().filter(|scores| scores.forks == forks).map(|scores| scores.count(name)).sum::<i64>();
    let located = all.iter().filter(|scores| scores.figures.iter().any(|figure| figure.name == TOP1));
    let best =
        located.map(|scores| scores.forks).min_by_key(|forks| (total(*forks, SILENT), -total(*forks, TOP1), *forks))?;
    all.iter().any(|scores| scores.forks != best).then_some(best)
}
