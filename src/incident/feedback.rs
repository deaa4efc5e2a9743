//! An operator's word on whether the diagnosis held, and the true cause that follows from it. Pure.

use crate::record::{Feedback, Incident, Mark, Signature};

/// What an earlier mark of the same kind said stays, unless this one says otherwise.
pub(crate) fn mark(
    incident: &mut Incident,
    diagnosis: Mark,
    component: Option<String>,
    mut signature: Signature,
) -> Feedback {
    let earlier = incident.feedback.take().filter(|earlier| earlier.diagnosis == diagnosis);
    if signature.note.is_empty() {
        signature.note = earlier.as_ref().map(|earlier| earlier.signature.note.clone()).unwrap_or_default();
    }
    let component = component.or(earlier.and_then(|earlier| earlier.component));
    let feedback = labelled(incident, Feedback { diagnosis, component, anomaly_type: None, signature });
    incident.feedback.insert(feedback).clone()
}

/// A disputed diagnosis that was marked right gets its label once the dispute is over.
pub(super) fn label_by_verdict(incident: &mut Incident) {
    if let Some(open) = incident.feedback.take_if(|feedback| feedback.component.is_none()) {
        incident.feedback = Some(labelled(incident, open));
    }
}

/// A mark that called one side right does not outlast a decision against that side.
pub(super) fn drop_overruled_mark(incident: &mut Incident) {
    let sides = incident.standing_sides();
    let stands = |mark: &Feedback| {
        sides.iter().any(|side| {
            Some(&side.component) == mark.component.as_ref()
                && mark.anomaly_type.is_none_or(|kind| kind == side.anomaly_type)
        })
    };
    incident.feedback.take_if(|mark| mark.diagnosis == Mark::Right && mark.component.is_some() && !stands(mark));
}

/// The component and the kind of a label always come from one side.
fn labelled(incident: &Incident, feedback: Feedback) -> Feedback {
    let sides = incident.standing_sides();
    let meant: Vec<_> =
        sides.into_iter().filter(|side| feedback.component.iter().all(|name| *name == side.component)).collect();
    match (feedback.diagnosis, &meant[..]) {
        (Mark::Right, [only]) => {
            Feedback { component: Some(only.component.clone()), anomaly_type: Some(only.anomaly_type), ..feedback }
        }
        _ => feedback,
    }
}
