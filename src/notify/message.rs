//! What a person reads first: the cause and the alerts, how sure it is, the evidence and the next step.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    record::{Alert, ClaimId, Event, Notification, Outcome, Received, Report, name_of},
    render::printable,
    text::{capitalized, clip, some_of},
};

// A message names this many of each at most.
const CLAIMS: usize = 3;
const CONFLICTS: usize = 3;
const SUMMARIES: usize = 3;
const VALUES_A_LABEL: usize = 20;
// The two parts of a title fit into a pager's 1,024 bytes.
const VERDICT_BYTES: usize = 400;
const ALERTS_BYTES: usize = 520;
const DETAIL_BYTES: usize = 600;
const ALERT_BYTES: usize = 2500;

/// Each text is one line, with no control character in it.
pub(super) struct Message {
    pub(super) title: String,
    pub(super) details: Vec<String>,
    /// One for each kind of alert, with its summary and its labels.
    pub(super) alerts: Vec<String>,
}

impl Message {
    pub(super) fn of(notification: &Notification) -> Self {
        let Notification { event, incident, report, alerts, .. } = notification;
        let mut details = vec![facts(notification)];
        details.extend(incident.closed.as_ref().map(|closed| format!("Closed by {}. {}", closed.by, closed.note)));
        if *event == Event::Alert && notification.alerts_are_apart && has_verdict(notification) {
            details = vec!["Nothing shows that the cause of the open incident explains this alert.".into()];
        } else if *event != Event::Resolved {
            if !alerts.is_empty() && !has_verdict(notification) {
                details.push(report.state_of_search());
            }
            details.extend(if incident.needs_decision { disputes(report) } else { evidence(report) });
            if let Some(fallback) = &report.fallback {
                details.push(format!("The offline reasoner answered: {}", fallback.reason));
            }
        }
        Self {
            title: printable(&title(notification)),
            details: details.iter().map(|line| printable(clip(line, DETAIL_BYTES))).collect(),
            alerts: alert_lines(alerts).iter().map(|line| printable(clip(line, ALERT_BYTES))).collect(),
        }
    }

    pub(super) fn lines(&self) -> Vec<String> {
        [std::slice::from_ref(&self.title), &self.details, &self.alerts].concat()
    }

    /// Its lines in about `bytes`. The longest are cut first, so that every alert keeps its name.
    pub(super) fn lines_within(&self, bytes: usize) -> Vec<String> {
        let lines = self.lines();
        let size = |longest: &usize| lines.iter().map(|line| line.len().min(*longest) + 1).sum::<usize>();
        let longest =
            Vec::from_iter(0..=ALERT_BYTES).partition_point(|longest| size(longest) <= bytes).saturating_sub(1);
        lines.iter().map(|line| line[..line.floor_char_boundary(longest)].to_owned()).collect()
    }
}

fn has_verdict(Notification { incident, report, .. }: &Notification) -> bool {
    report.outcome == Outcome::Diagnosed || !incident.decisions.is_empty()
}

/// The reason of the cause that the incident stands at, while it is open and nobody disputes that.
fn reason(Notification { event, incident, report, .. }: &Notification) -> Option<&str> {
    let cause = report.root_cause.as_ref().filter(|cause| incident.summary == cause.summary)?;
    cause.reason.as_deref().filter(|_| *event != Event::Resolved && !incident.needs_decision)
}

/// What has changed comes first, then the cause, and then the alerts. Alerts lead where they are the news, or where the
/// cause is not known to be theirs.
fn title(notification: &Notification) -> String {
    let Notification { event, incident, alerts, news, .. } = notification;
    let is_closing = *event == Event::Resolved && incident.closed.is_some();
    let word = if is_closing { "Closed".into() } else { capitalized(&name_of(event)) };
    let mut known = news.clone();
    if alerts.is_empty() || has_verdict(notification) {
        known.push(incident.summary.clone());
        known.extend(reason(notification).map(|reason| reason.trim_end_matches('.').to_owned()));
    }
    let known = known.join(". ");
    let fired = Alert::title(alerts.iter().map(|received| &received.alert));
    let subject = match (clip(&known, VERDICT_BYTES), clip(&fired, ALERTS_BYTES)) {
        (_, "") => clip(&known, VERDICT_BYTES + ALERTS_BYTES).to_owned(),
        ("", fired) => fired.to_owned(),
        (known, fired) if notification.alerts_are_apart => format!("{fired}. Also open: {known}"),
        (known, fired) if *event == Event::Alert => format!("{fired}. Cause: {known}"),
        (known, fired) => format!("{known}. Alert: {fired}"),
    };
    format!("{word}: {subject} [{}]", incident.target)
}

/// Such as "HighLatency on cart (CRITICAL, 2 alerts): p99 is above 1 s. Labels: pod=a, b; team=shop".
fn alert_lines(alerts: &[Received]) -> Vec<String> {
    let line = |alike: &[Received]| {
        let mut labels: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for (name, value) in alike.iter().flat_map(|received| &received.labels).filter(|(name, _)| *name != "alertname")
        {
            labels.entry(name).or_default().insert(value.clone());
        }
        let alert = &alike[0].alert;
        let mut remarks = vec![alert.severity_of_fault().as_str().to_owned()];
        remarks.extend((alike.len() > 1).then(|| format!("{} alerts", alike.len())));
        remarks.extend(alike.iter().all(|received| !received.firing).then(|| "has ended".to_owned()));
        let mut line = format!("{} ({})", alert.kind(), remarks.join(", "));
        let summaries = alike.iter().filter_map(|received| received.alert.summary.as_deref());
        let summaries: BTreeSet<String> = summaries.map(|summary| summary.trim_end_matches('.').to_owned()).collect();
        if !summaries.is_empty() {
            line += &format!(": {}", some_of(&Vec::from_iter(summaries), SUMMARIES));
        }
        let pairs = labels
            .into_iter()
            .map(|(name, values)| format!("{name}={}", some_of(&Vec::from_iter(values), VALUES_A_LABEL)));
        let pairs = Vec::from_iter(pairs).join("; ");
        if pairs.is_empty() { line } else { format!("{line}. Labels: {pairs}") }
    };
    let is_alike = |a: &Received, b: &Received| a.alert.kind() == b.alert.kind();
    alerts.chunk_by(is_alike).map(line).collect()
}

/// Such as "Confidence HIGH, severity MEDIUM, since 2026-03-04 10:40:00 UTC".
fn facts(Notification { incident, report, .. }: &Notification) -> String {
    let confidence = match &report.root_cause {
        Some(cause) => format!("Confidence {}, ", cause.confidence.as_str()),
        None => String::new(),
    };
    let onset = report.anomaly.as_ref().map_or(incident.opened_at, |anomaly| anomaly.detected_at);
    capitalized(&format!("{confidence}severity {}, since {}", incident.severity.as_str(), onset.strftime("%F %T UTC")))
}

fn evidence(report: &Report) -> Vec<String> {
    let claims = report.root_cause.iter().flat_map(|cause| &cause.claim_ids).filter_map(|id| report.claim(id));
    let next = report.next_steps.first().map(|step| format!("Next: {}", step.quote));
    let reach = report.root_cause.as_ref().and_then(|cause| cause.reach.clone());
    let commit = claims.clone().find_map(|claim| report.commit_of(claim)).map(|link| format!("Commit: {link}"));
    let stated = claims.take(CLAIMS).map(|claim| format!("Evidence: {}", claim.text));
    reach.into_iter().chain(stated).chain(commit).chain(next).collect()
}

fn disputes(report: &Report) -> Vec<String> {
    let side = |name: &str, id: &ClaimId| {
        let claim = report.claim(id)?;
        Some(format!("Side {name}: {} (\"{}\")", claim.text, claim.evidence.first()?.quote))
    };
    let mut conflicts: Vec<_> = report.unresolved_conflicts().collect();
    conflicts.dedup_by_key(|conflict| &conflict.notes);
    let mut lines = Vec::new();
    for conflict in conflicts.into_iter().take(CONFLICTS) {
        lines.extend(side("a", &conflict.claim_a_id));
        lines.extend(side("b", &conflict.claim_b_id));
        lines.push(format!("To settle {}: {}", conflict.conflict_id, conflict.notes));
    }
    lines
}
