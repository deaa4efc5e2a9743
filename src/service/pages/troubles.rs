//! What keeps forkdx itself from seeing a fault, or from telling anyone.

use crate::{
    record::{Received, TargetState, TargetStatus, capitalized, counted, some_of},
    render::printable,
    service::{problem::Reply, state::Service},
    store::ReceiverStatus,
};

/// A blind target names this many of its blind spots, and counts the rest.
const NAMED_SPOTS: usize = 2;
/// The status page lists this many of the alerts that match no target, the gravest first.
const LISTED_ALERTS: usize = 50;

pub(super) struct Trouble {
    pub(super) headline: String,
    pub(super) detail: String,
    /// The label and the step of each of its buttons.
    pub(super) buttons: Vec<(String, String)>,
    /// The blind spots that `detail` names, which a page then need not repeat.
    pub(super) blind_spots: Vec<String>,
}

/// The parts of the service, as the status page lists them.
pub(super) struct Health {
    pub(super) targets: Vec<TargetStatus>,
    pub(super) receivers: Vec<ReceiverStatus>,
    pub(super) unmatched: Vec<Received>,
    pub(super) troubles: Vec<Trouble>,
}

impl Trouble {
    fn new(headline: String, detail: &str, retry: Option<String>) -> Self {
        let buttons = Vec::from_iter(retry.map(|step| ("Retry".to_owned(), step)));
        Self {
            headline: printable(&headline),
            detail: printable(&capitalized(detail)),
            buttons,
            blind_spots: Vec::new(),
        }
    }

    fn of_unmatched(alerts: &[Received]) -> Option<Self> {
        let worst = alerts.iter().map(|received| received.alert.labelled_severity()).max()?;
        let mut names: Vec<String> = alerts.iter().filter_map(|received| received.alert.name.clone()).collect();
        names.sort();
        names.dedup();
        let headline = format!("No target matches {}, at {}.", counted(alerts.len(), "firing alert"), worst.as_str());
        let detail = format!(
            "There is no diagnosis of {}. Add a target, or widen the labels that one matches.",
            some_of(&names, 3)
        );
        Some(Self::new(headline, &detail, None))
    }
}

impl Service {
    pub(super) async fn health(&self) -> Reply<Health> {
        let targets = self.statuses().await?;
        let receivers = self.receivers().await?;
        let mut unmatched = self.store.unmatched_alerts(self.alerts_expire_before(self.now())).await?;
        let mut troubles = Vec::from_iter(Trouble::of_unmatched(&unmatched));
        unmatched.truncate(LISTED_ALERTS);
        troubles.extend(receivers.iter().filter_map(|receiver| self.trouble_of_receiver(receiver)));
        troubles.extend(targets.iter().filter_map(|target| self.trouble_of_target(target)));
        troubles.extend(self.trouble_of_config());
        Ok(Health { targets, receivers, unmatched, troubles })
    }

    pub(super) fn trouble_of_receiver(&self, receiver: &ReceiverStatus) -> Option<Trouble> {
        let ReceiverStatus { name, waiting, parked, error, .. } = receiver;
        let headline = format!("{} did not reach {name}.", counted((waiting + parked) as usize, "message"));
        let error = error.as_ref()?.trim_end_matches('.');
        let mut trouble = if self.has_receiver(name) {
            Trouble::new(headline, &format!("{error}. forkdx keeps trying."), Some(format!("retry {name}")))
        } else {
            let others = self.config.notify.iter().map(|receiver| receiver.name());
            let send = |to: String| (format!("Send to {to}"), format!("handover {}", serde_json::json!([name, to])));
            Trouble {
                buttons: others.map(send).collect(),
                ..Trouble::new(headline, "It is no longer in the config.", None)
            }
        };
        trouble.buttons.push(("Drop them all".into(), format!("drop {name}")));
        Some(trouble)
    }

    pub(super) fn trouble_of_target(&self, target: &TargetStatus) -> Option<Trouble> {
        let name = &target.name;
        let retry = Some(format!("cycle {name}"));
        if target.last_cycle.is_some() && self.is_late(target, self.now()) {
            return Some(Trouble::new(
                format!("{name} is not being watched."),
                "Its cycles have fallen behind.",
                retry,
            ));
        }
        let spots = &target.coverage.blind_spots;
        let headline = if target.state == Some(TargetState::Blind) {
            format!("{name} is blind.")
        } else if !spots.is_empty() {
            format!("{name} is partly blind.")
        } else {
            return None;
        };
        let blind_spots = spots.iter().take(NAMED_SPOTS).map(|spot| printable(spot)).collect();
        Some(Trouble { blind_spots, ..Trouble::new(headline, &some_of(spots, NAMED_SPOTS), retry) })
    }

    pub(super) fn trouble_of_config(&self) -> Option<Trouble> {
        let (headline, detail) = if self.config.shadow {
            ("Shadow mode.", "Incidents are recorded, and nobody is told.")
        } else if self.config.notify.is_empty() {
            ("There is no receiver.", "Nobody is told of an incident until the config has a [[notify]] table.")
        } else {
            return None;
        };
        Some(Trouble::new(headline.into(), detail, None))
    }
}
