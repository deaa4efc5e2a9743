//! The hypothesis that a past incident is happening again. It explains nothing itself: it can only favour an
//! candidate that today's data gives.

use super::trouble::troubles;
use crate::{
    cause,
    config::Hypothesis,
    detect::Analysis,
    record::{Candidate, Imprint, Remembered, SimilarIncident},
};

/// The most past incidents that a report cites.
const CITED: usize = 3;
/// An imprint keeps this many troubles and candidates, which is all that weigh anything.
const KEPT: usize = 40;
/// From this likeness a past incident is cited, and from the second its cause may be put first.
const SIMILAR: f64 = 0.5;
const MUCH_THE_SAME: f64 = 0.75;
/// Two past incidents whose likeness differs by less than this are about as similar.
const AS_NEAR: f64 = 0.1;
/// The past can favour a candidate that has this share of the best one's probability.
const FAIR: f64 = 0.03;

/// What this incident looks like, in the few terms by which it is compared with past ones.
pub(crate) fn imprint(analysis: &Analysis) -> Imprint {
    let mut imprint = Imprint::default();
    let mut all = troubles(analysis);
    all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    for trouble in all.iter().take(KEPT) {
        let what = trouble.lead().map_or("a change", |lead| lead.signal.noun());
        let subject = trouble.callee.unwrap_or(trouble.component);
        imprint.troubles.entry(format!("{subject}: {what}")).or_insert(trouble.weight);
    }
    let best = cause::candidates(analysis).first().map_or(1.0, |best| best.probability);
    for candidate in cause::candidates(analysis).iter().take(KEPT) {
        imprint
            .scores
            .entry(candidate.component.clone())
            .or_insert(candidate.share.min(1.0) * (candidate.probability / best).powf(0.25));
        imprint.kinds.entry(candidate.component.clone()).or_insert(candidate.anomaly_type);
    }
    imprint
}

/// The candidate to put before the best one, because much the same findings had that cause before. It must be a
/// fair candidate of today's data, and no incident about as similar may have had the best one's cause.
pub(crate) fn favoured_by_the_past(analysis: &Analysis) -> Option<&Candidate> {
    let nearest = analysis.similar().first().filter(|nearest| nearest.similarity >= MUCH_THE_SAME)?;
    let best = cause::candidates(analysis).first()?;
    let mut as_near = analysis.similar().iter().filter(|past| past.similarity >= nearest.similarity - AS_NEAR);
    if as_near.any(|past| past.component == best.component) {
        return None;
    }
    let own = cause::candidates(analysis).iter().find(|candidate| candidate.component == nearest.component)?;
    (own.probability >= FAIR * best.probability).then_some(own)
}

/// Those of `past` that are more like `today` than not, the most similar first.
pub(crate) fn most_similar(today: &Imprint, past: Vec<Remembered>) -> Vec<SimilarIncident> {
    let mut similar = Vec::new();
    for remembered in past {
        let similarity = (today.likeness(&remembered.imprint) * 1000.0).round() / 1000.0;
        if similarity >= SIMILAR {
            similar.push(SimilarIncident { similarity, ..remembered.incident });
        }
    }
    similar.sort_by(|a, b| b.similarity.total_cmp(&a.similarity).then(b.began_at.cmp(&a.began_at)));
    similar.truncate(CITED);
    similar
}

/// For the cause of the most similar incident, if that component still exists.
pub(crate) fn hypothesis(analysis: &Analysis) -> Option<Hypothesis> {
    let past = analysis.similar().first().filter(|past| analysis.has_component(&past.component))?;
    let mut signals: Vec<_> = analysis.compared(&past.component).iter().map(|finding| finding.signal).collect();
    signals.sort();
    signals.dedup();
    let mut hypothesis =
        Hypothesis::new("again", &format!("It is {} again, as in {}", past.component, past.id), signals);
    hypothesis.component = Some(past.component.clone());
    Some(hypothesis)
}
