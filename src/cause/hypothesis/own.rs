//! Runs the searches that a user of the library has brought, and puts what they propose on the common scale.

use crate::{
    cause::{
        draft::{Draft, Followed},
        scene::Scene,
    },
    record::{Finding, Proposal},
};

pub(in crate::cause) fn proposals<'a>(scene: &Scene<'a>) -> Vec<Followed<'a>> {
    let mut all = Vec::new();
    for hypothesis in &scene.analysis.config.hypotheses {
        let Some((id, search)) = hypothesis.search.zip(hypothesis.own_search.as_ref()) else { continue };
        for proposal in search.run(&scene.analysis.survey()) {
            all.extend(draft(scene, proposal).map(|draft| draft.followed(id, scene)));
        }
    }
    all
}

/// `None` if its finding weighs too little to be among the things that need explaining.
fn draft<'a>(scene: &Scene<'a>, proposal: Proposal<'a>) -> Option<Draft<'a>> {
    let lead = trouble_with(scene, proposal.finding)?;
    let mut draft = Draft::new(scene, lead, proposal.finding, proposal.mechanism);
    draft.anomaly_type = proposal.anomaly_type;
    draft.add_own_symptoms(scene, scene.troubles[lead].force());
    for effect in proposal.effects {
        draft.direct.extend(trouble_with(scene, effect).map(|trouble| (trouble, 1.0)));
    }
    draft.assumptions = proposal.doubts;
    Some(draft)
}

/// The place in the scene of the trouble that `finding` belongs to.
fn trouble_with(scene: &Scene<'_>, finding: &Finding) -> Option<usize> {
    scene.on(&finding.component).find(|at| scene.troubles[*at].findings.contains(&finding))
}
