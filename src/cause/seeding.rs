//! Lists the hypotheses for an incident, the best supported first.

use super::{
    Contest, Outcome, again,
    hypothesis::{SEARCHES, Search, odd},
};
use crate::{
    cause,
    config::{Config, Hypothesis, HypothesisMode},
    detect::Analysis,
    record::Candidate,
};

impl Search {
    fn hypothesis(&self) -> Hypothesis {
        let mut hypothesis = Hypothesis::new(self.id, self.statement, self.signals.to_vec());
        hypothesis.changes = self.changes;
        hypothesis.search = Some(self.id);
        hypothesis
    }
}

pub(crate) fn seeds(config: &Config, analysis: &Analysis) -> Vec<Hypothesis> {
    let contest = Contest::new(analysis);
    let mut all = config.hypotheses_for(analysis.anomaly().anomaly_type, SEARCHES.iter().map(Search::hypothesis));
    if config.agent_hypothesis_mode != HypothesisMode::Static {
        let further: Vec<Hypothesis> = all.iter().flat_map(|hypothesis| runners_up(hypothesis, &contest)).collect();
        all.extend(further);
    }
    all.splice(..0, again::hypothesis(analysis));
    all.sort_by_cached_key(|hypothesis| support(hypothesis, &contest, analysis));
    all
}

/// Where one search has given several sides, each further one gets a hypothesis of its own.
fn runners_up(hypothesis: &Hypothesis, contest: &Contest<'_>) -> Vec<Hypothesis> {
    let own = contest.sides.iter().filter(|side| Some(side.hypothesis) == hypothesis.search);
    let again = |(place, side): (usize, &&Candidate)| {
        let mut again = hypothesis.clone();
        again.id = format!("{}-{}", hypothesis.id, place + 1);
        again.statement = format!("{}, and that is {}", hypothesis.statement, side.component);
        again.runner_up = place;
        again
    };
    own.enumerate().skip(1).map(again).collect()
}

/// Lower is better. Each side comes first, then what the data speaks for at all, then what it can at least test.
fn support(hypothesis: &Hypothesis, contest: &Contest<'_>, analysis: &Analysis) -> (usize, usize) {
    let place = |candidate| cause::candidates(analysis).iter().position(|other| std::ptr::eq(other, candidate));
    match contest.follow(Some(hypothesis)) {
        // The past takes no fork from a side unless it has made one.
        _ if hypothesis.component.is_some() => (usize::from(again::favoured_by_the_past(analysis).is_none()), 0),
        Outcome::Leads { own, cause } if std::ptr::eq(own, cause) => (0, place(own).unwrap_or(0)),
        // Something is always the oddest, and every candidate has been checked for that.
        _ if hypothesis.search == Some(odd::SEARCH.id) => (3, 0),
        Outcome::Leads { own, .. } | Outcome::FallsShort(own) => (1, place(own).unwrap_or(0)),
        Outcome::Nothing => {
            let mut measured = contest.sides.iter().flat_map(|side| analysis.compared(&side.component));
            let is_testable = hypothesis.changes && analysis.knows_changes()
                || measured.any(|finding| hypothesis.signals.contains(&finding.signal));
            (2, usize::from(!is_testable))
        }
    }
}
