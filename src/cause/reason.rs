//! Finds what a component, or those that call it, said about why it is ill.

use super::{draft::Draft, scene::Scene, trouble::Kind};
use crate::{
    config::{FaultOf, Reason},
    detect::{Analysis, thresholds::TELLING},
    record::{Detail, Finding, Levels, Signal},
    text::capitalized,
};

/// The known reason that its lines give.
pub(crate) fn known_in(finding: &Finding) -> Option<&'static Reason> {
    let gist = finding.gist().filter(|_| finding.signal != Signal::Other)?;
    Reason::in_text(gist).map(|(reason, _)| reason)
}

/// The one instance that logs it, while the others are well.
fn sole_instance(finding: &Finding) -> Option<&String> {
    let Detail::Log { spread, .. } = &finding.detail else { return None };
    spread.sole_instance()
}

/// The reason in a finding as a sentence with no full stop, for when its writer or the callee that it names is
/// blamed.
pub(crate) fn sentence_in(analysis: &Analysis, finding: &Finding) -> Option<String> {
    let reason = known_in(finding)?;
    let writer = sole_instance(finding).unwrap_or(&finding.component);
    let is_a_server = analysis.telemetry.products.contains_key(&finding.component) && finding.failed_call().is_none();
    Some(match finding.named_callee() {
        // A client passes on what a product says of itself.
        Some(callee) => reason.said_of(callee),
        None if reason.fault_of == FaultOf::Writer || is_a_server => reason.said_of(writer),
        None => capitalized(&reason.said_of(&format!("something that {writer} calls"))),
    })
}

impl<'a> Draft<'a> {
    /// Puts the weightiest known reason first, among what the component says of itself and what others say of it. If
    /// none is known, the weightiest error is cited as it is.
    pub(super) fn with_its_reason(mut self, scene: &Scene<'a>) -> Self {
        let own = scene.on(self.component).filter(|at| scene.troubles[*at].callee.is_none());
        let said = own.flat_map(|at| {
            let trouble = &scene.troubles[at];
            trouble.findings.iter().chain(&trouble.complaints).map(move |finding| (at, *finding))
        });
        let lead = self.evidence[0];
        let mut said: Vec<(usize, &Finding)> = said.filter(|(_, finding)| finding.gist().is_some()).collect();
        said.retain(|(_, finding)| finding.signal != Signal::Other && finding.weight >= TELLING * lead.weight);
        said.sort_by(|(_, a), (_, b)| exactness(b).cmp(&exactness(a)).then(b.weight.total_cmp(&a.weight)));
        let Some((at, finding)) = said.first().copied() else { return self };
        let is_exact = known_in(finding).is_some_and(|reason| !reason.is_vague);
        // What callers see of a component that has run out of something else is an effect of that.
        let is_full = lead.levels().is_some_and(Levels::is_full);
        let is_an_effect = is_full && finding.named_callee().is_some() && finding.signal != lead.signal;
        let known = sentence_in(scene.analysis, finding).filter(|_| !self.says_why || (is_exact && !is_an_effect));
        let Some(sentence) = known else {
            self.evidence.push(finding);
            return self;
        };
        self.mechanism = format!("{sentence}.");
        // A series that shows the same fault says how far it has gone, and stays the lead.
        if lead.signal == finding.signal && lead.levels().is_some() && self.says_why {
            self.evidence.push(finding);
        } else {
            self.evidence.insert(0, finding);
            if is_exact || scene.troubles[at].kind == Kind::of(lead) {
                self.anomaly_type = finding.anomaly_type();
            }
        }
        let is_of_one_instance = sole_instance(finding).is_some();
        if (is_exact || is_of_one_instance) && !finding.is_of_a_witness() {
            self.says_why = true;
            self.direct.push((at, 1.0));
            self.add_own_symptoms(scene, finding.weight);
        }
        self
    }
}

/// How much a line says of why a component is ill, the least first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Exactness {
    FailedRequest,
    UnknownToACaller,
    VagueToACaller,
    Unknown,
    Vague,
    /// A crash may itself have a reason.
    Crash,
    Exact,
}

fn exactness(finding: &Finding) -> Exactness {
    let is_a_callers = finding.named_callee().is_some();
    let is_an_error = finding.gist().is_some_and(|gist| !gist.contains(" HTTP/") && gist.contains(':'));
    match known_in(finding) {
        Some(reason) if reason.is_vague && is_a_callers => Exactness::VagueToACaller,
        Some(reason) if reason.is_vague => Exactness::Vague,
        Some(reason) if reason.signal == Signal::Restarts => Exactness::Crash,
        Some(_) => Exactness::Exact,
        None if !is_an_error => Exactness::FailedRequest,
        None if is_a_callers => Exactness::UnknownToACaller,
        None => Exactness::Unknown,
    }
}
