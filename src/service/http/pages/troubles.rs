//! What keeps forkdx itself from seeing a fault, or from telling anyone.

use std::time::Duration;

use crate::{
    record::{NO_TARGET, Received, Silence, TargetState, TargetStatus, digest},
    render::printable,
    service::{problem::Reply, state::Service},
    store::{Filter, ReceiverStatus},
    text::{capitalized, counted, some_of},
};

/// A blind target names this many of its blind spots, and counts the rest.
const NAMED_SPOTS: usize = 2;
/// A first cycle that takes longer than this is worth a warning.
const FIRST_CYCLE: Duration = Duration::from_secs(30);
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

impl Health {
    pub(super) fn is_starting(&self) -> bool {
        self.targets.iter().any(|target| target.last_cycle.is_none())
    }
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

    /// `None` for a silence of only some incidents or alerts.
    fn of_silence(silence: &Silence) -> Option<Self> {
        let what = silence.target.as_ref().map_or("Everything".into(), |target| format!("All of {target}"));
        let detail = format!("Nobody is told until {}.", silence.ends_at.strftime("%F %H:%M UTC"));
        (silence.incident_id.is_none() && silence.labels.is_empty()).then(|| Self {
            buttons: vec![("Unsilence".into(), format!("unsilence {}", silence.id))],
            ..Self::new(format!("{what} is silenced by {}.", silence.signature.by), &detail, None)
        })
    }

    /// The same from one update of a page to the next, so that the focus stays on its button.
    pub(super) fn id(&self) -> String {
        format!("trouble-{}", digest([self.buttons.first().map_or(&self.headline, |(_, step)| step)]))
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
        let mut troubles = Vec::from_iter(Trouble::of_unmatched(&self.not_in_hand(&unmatched).await?));
        troubles.extend(self.store.silences(self.now()).await?.iter().filter_map(Trouble::of_silence));
        unmatched.truncate(LISTED_ALERTS);
        troubles.extend(receivers.iter().filter_map(|receiver| self.trouble_of_receiver(receiver)));
        troubles.extend(targets.iter().filter_map(|target| self.trouble_of_target(target)));
        troubles.extend(self.trouble_of_config());
        Ok(Health { targets, receivers, unmatched, troubles })
    }

    /// Those whose incident nobody has acknowledged or closed.
    async fn not_in_hand(&self, alerts: &[Received]) -> Reply<Vec<Received>> {
        let of_no_target =
            Filter { target: Some(NO_TARGET.into()), open: Some(true), limit: Some(1000), ..Filter::default() };
        let open = if alerts.is_empty() { Vec::new() } else { self.store.incidents(&of_no_target).await? };
        let waits = |id: &String| open.iter().any(|incident| incident.id == *id && incident.acknowledged.is_none());
        Ok(alerts.iter().filter(|received| received.incident_id.as_ref().is_none_or(waits)).cloned().collect())
    }

    pub(super) fn trouble_of_receiver(&self, receiver: &ReceiverStatus) -> Option<Trouble> {
        let ReceiverStatus { name, waiting, parked, error, .. } = receiver;
        let headline = format!("{} did not reach {name}.", counted((waiting + parked) as usize, "message"));
        // A proxy answers with a whole page.
        let error = error.as_ref()?.split('<').next().unwrap_or_default().trim_end_matches(['.', ':', ' ']);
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
        if target.last_cycle.is_none() && self.began.elapsed() > FIRST_CYCLE {
            return Some(Trouble::new(
                format!("{name} is not being watched yet."),
                "Its first cycle has not ended.",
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
