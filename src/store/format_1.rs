//! Brings an incident that format 1 stored into today's shape, as it is read. No other code knows of that format.

use crate::record::{AnomalyType, Cause, Decision, Incident, Mark};

/// An incident of a later format stays as it is.
pub(super) fn upgrade(incident: &mut Incident) {
    incident.decisions.iter_mut().for_each(give_sides);
    give_kind_to_mark(incident);
    give_imprint(incident);
}

/// It kept the sides of a decision only as they are shown.
fn give_sides(decision: &mut Decision) {
    if decision.ruled_out.is_empty() {
        decision.cause = cause_in(&decision.chosen);
        decision.ruled_out.extend(cause_in(&decision.rejected));
    }
}

fn cause_in(words: &str) -> Option<Cause> {
    AnomalyType::ALL.into_iter().find_map(|anomaly_type| {
        let component = words.strip_prefix(&anomaly_type.on(""))?;
        Some(Cause { anomaly_type, component: component.to_owned() })
    })
}

/// It kept no kind with a mark. The report has that, if it was right about the same component.
fn give_kind_to_mark(incident: &mut Incident) {
    let (Some(mark), Some(cause)) = (&mut incident.feedback, incident.report.cause()) else { return };
    if mark.diagnosis == Mark::Right && mark.component == Some(cause.component) {
        mark.anomaly_type.get_or_insert(cause.anomaly_type);
    }
}

/// It kept only the suspects, so they are what later incidents are compared with.
fn give_imprint(incident: &mut Incident) {
    let report = &mut incident.report;
    if report.picture.imprint.scores.is_empty() {
        let scores = report.suspects.iter().map(|suspect| (suspect.component.clone(), suspect.score));
        report.picture.imprint.scores = scores.collect();
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use serde_json::json;

    use super::*;
    use crate::{incident::lifecycle, record::IncidentKind};

    #[test]
    fn a_decision_a_mark_and_the_suspects_get_what_later_formats_store() {
        let mut incident = lifecycle::open("shop", IncidentKind::Fault, Timestamp::UNIX_EPOCH);
        incident.report = serde_json::from_str(include_str!("../../tests/formats/1/report.json")).unwrap();
        let [first, second] = &incident.report.sides()[..] else { panic!("the report has two sides") };
        let signed = |mut fields: serde_json::Value| {
            fields["by"] = "oncall".into();
            fields["at"] = "2026-01-01T00:00:00Z".into();
            fields["note"] = "".into();
            fields
        };
        let decision = json!({"chosen": first.to_string(), "rejected": second.to_string(), "component": ""});
        incident.decisions.push(serde_json::from_value(signed(decision)).unwrap());
        let mark = json!({"diagnosis": "right", "component": first.component});
        incident.feedback = serde_json::from_value(signed(mark)).unwrap();

        upgrade(&mut incident);

        assert_eq!(incident.decisions[0].cause.as_ref(), Some(first));
        assert_eq!(incident.decisions[0].ruled_out, std::slice::from_ref(second));
        assert_eq!(incident.feedback.unwrap().anomaly_type, Some(first.anomaly_type));
        assert_eq!(incident.report.picture.imprint.leaders()[0], &first.component);
    }
}
