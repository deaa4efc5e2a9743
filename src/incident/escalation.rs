//! Writes the messages for all that nobody has been told yet. Pure.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{
    memory::Memory,
    news::{self, News},
    pages,
    receivers::{self, listens_to},
    silences::holds,
};
use crate::{
    config::{Config, Receiver},
    record::{Alert, Event, Incident, IncidentKind, Notification, Page, Received, Silence, name_of},
};

/// A message names every kind of alert that it tells of, so a storm of more kinds takes several.
const KINDS_A_MESSAGE: usize = 25;
/// A later message is titled by this many of the alerts that its receiver has heard of.
const SUBJECTS: usize = 3;

/// One thing that has happened to an incident, with its messages. There may be nobody who wants one.
pub(crate) struct Escalated {
    pub(crate) event: Event,
    pub(crate) incident_id: String,
    /// For the incident's history.
    pub(crate) detail: String,
    /// Each comes after the name of its receiver.
    pub(crate) messages: Vec<(String, Notification)>,
}

impl Memory {
    /// What has happened since anyone was last told. It is then marked as told.
    pub(crate) fn escalate(&mut self, silences: &[Silence], config: &Config, now: Timestamp) -> Vec<Escalated> {
        let silences: Vec<&Silence> = silences.iter().filter(|silence| now < silence.ends_at).collect();
        let undelivered = self.incidents.iter().filter(|incident| incident.kind == IncidentKind::Undelivered);
        let failing: BTreeSet<String> = undelivered
            .filter(|incident| incident.is_open())
            .map(|incident| incident.tracking.trouble.clone())
            .collect();
        let mut alerts_by_incident: BTreeMap<String, Vec<&mut Received>> = BTreeMap::new();
        for received in &mut self.alerts {
            alerts_by_incident.entry(received.incident_id.clone().unwrap_or_default()).or_default().push(received);
        }

        let mut all = Vec::new();
        for incident in &mut self.incidents {
            let own = alerts_by_incident.remove(&incident.id).unwrap_or_default();
            let live: Vec<&Received> = own.iter().map(|received| &**received).collect();
            let is_covered = silences.iter().any(|silence| silence.covers(incident, &live));
            let is_held =
                |received: &Received| silences.iter().any(|silence| holds(silence, received, incident, config));
            let (held, audible): (Vec<_>, Vec<_>) = own.into_iter().partition(|received| is_held(received));
            let is_silenced = is_covered || (audible.is_empty() && !held.is_empty());

            let alerts: Vec<&Received> = audible.iter().map(|received| &**received).collect();
            all.extend(Telling { incident, alerts, failing: &failing, config, now }.all(is_silenced));
            for received in audible {
                received.is_told = true;
            }
        }
        all
    }
}

/// The telling of one incident.
struct Telling<'a> {
    incident: &'a mut Incident,
    /// Its live alerts that no silence holds.
    alerts: Vec<&'a Received>,
    /// The receivers that messages do not reach.
    failing: &'a BTreeSet<String>,
    config: &'a Config,
    now: Timestamp,
}

impl<'a> Telling<'a> {
    fn all(mut self, is_silenced: bool) -> Vec<Escalated> {
        let new_by_receiver = self.route_alerts(is_silenced);
        let new: Vec<&Received> = self.alerts.iter().copied().filter(|received| !received.is_told).collect();
        let has_news = self.incident.is_open() && !is_silenced;
        let news = if has_news { news::take(self.incident, self.config, self.now) } else { News::default() };

        let mut all = Vec::new();
        if !news.events.is_empty() || !new.is_empty() {
            all.push(self.tell(&news, &new, new_by_receiver));
        }
        if news.has_conflict {
            all.push(self.tell(&News { events: vec![Event::Conflict], ..News::default() }, &[], BTreeMap::new()));
        }
        // Nobody needs to hear of the end of what they never heard of.
        if !self.incident.is_open() && self.incident.tracking.told.events > 0 {
            all.push(self.tell_the_end());
        }
        all
    }

    /// Finds the incident's audience, and gives by receiver the alerts that are new to it.
    fn route_alerts(&mut self, is_silenced: bool) -> BTreeMap<String, Vec<&'a Received>> {
        let mut audience = BTreeSet::new();
        let mut new_by_receiver: BTreeMap<String, Vec<&Received>> = BTreeMap::new();
        for received in &self.alerts {
            for name in
                receivers::of_alert(received, &self.incident.target, self.config).into_iter().map(Receiver::name)
            {
                if !received.is_told {
                    new_by_receiver.entry(name.clone()).or_default().push(received);
                }
                audience.insert(name);
            }
        }
        if !is_silenced {
            let takers = self.able().into_iter().filter(|receiver| receivers::takes(receiver, self.incident));
            audience.extend(takers.map(Receiver::name));
        }
        let told = &mut self.incident.tracking.told;
        told.audience.extend(audience.into_iter().chain(told.receivers.iter().cloned()));
        told.kinds.extend(self.alerts.iter().map(|received| received.alert.kind()));
        new_by_receiver
    }

    /// All receivers, but for news of one that fails: then the others, and of those the ones that work if any does.
    fn able(&self) -> Vec<&'a Receiver> {
        let mut able: Vec<&Receiver> = self.config.notify.iter().collect();
        if self.incident.kind == IncidentKind::Undelivered {
            able.retain(|receiver| receiver.name() != self.incident.tracking.trouble);
            if able.iter().any(|receiver| !self.failing.contains(&receiver.name())) {
                able.retain(|receiver| !self.failing.contains(&receiver.name()));
            }
        }
        able
    }

    fn tell(&mut self, news: &News, new: &[&Received], mut by_receiver: BTreeMap<String, Vec<&Received>>) -> Escalated {
        let event = news.events.first().copied().unwrap_or(Event::Alert);
        let mut chosen: Vec<(&Receiver, Event)> = Vec::new();
        for receiver in self.able() {
            let event = self.event_for(receiver, &news.events, by_receiver.contains_key(&receiver.name()));
            chosen.extend(event.map(|event| (receiver, event)));
        }
        if chosen.is_empty() && receivers::must_reach_somebody(event) {
            chosen.extend(
                receivers::last_resort(self.incident, &self.able()).into_iter().map(|receiver| (receiver, event)),
            );
        }

        let mut escalated = self.begin(event, &news.sentences, new);
        for (receiver, event) in chosen {
            let own = by_receiver.remove(&receiver.name()).unwrap_or_default();
            let notifications = self.notifications_for(receiver, event, &own, &news.sentences);
            escalated.messages.extend(notifications.into_iter().map(|notification| (receiver.name(), notification)));
        }
        escalated
    }

    /// The first of the events that are true for this receiver and that it listens to.
    fn event_for(&self, receiver: &Receiver, events: &[Event], has_new_alerts: bool) -> Option<Event> {
        let told = &self.incident.tracking.told;
        if !told.audience.contains(&receiver.name()) || (events.is_empty() && !has_new_alerts) {
            return None;
        }
        let is_first = self.incident.kind == IncidentKind::Fault && !told.receivers.contains(&receiver.name());
        let opening = (is_first && events != [Event::Conflict]).then_some(Event::Opened);
        let mut possible: Vec<Event> = opening.into_iter().chain(events.iter().copied()).collect();
        if has_new_alerts {
            let place = possible.iter().position(|event| !matches!(event, Event::Opened | Event::Worsened));
            possible.insert(place.unwrap_or(possible.len()), Event::Alert);
        }
        possible.into_iter().find(|event| listens_to(receiver, *event))
    }

    fn tell_the_end(&mut self) -> Escalated {
        let mut escalated = self.begin(Event::Resolved, &[], &[]);
        for receiver in &self.config.notify {
            let name = receiver.name();
            let notification = || self.notification(&name, Event::Resolved, 0);
            let own = if receiver.is_pager() {
                // A page that is never resolved stays open for ever, so no filter applies.
                let resolve = |page: Page| Notification { to_pages: vec![page], ..notification() };
                pages::pages_of(self.incident, &name).into_iter().map(resolve).collect()
            } else if self.incident.tracking.told.audience.contains(&name) && listens_to(receiver, Event::Resolved) {
                vec![notification()]
            } else {
                Vec::new()
            };
            escalated.messages.extend(own.into_iter().map(|notification| (name.clone(), notification)));
        }
        escalated
    }

    /// Counts one more event.
    fn begin(&mut self, event: Event, sentences: &[String], new: &[&Received]) -> Escalated {
        let told = &mut self.incident.tracking.told;
        told.events += 1;
        told.at = Some(self.now);
        let subject = match event {
            Event::Alert => Alert::title(new.iter().map(|received| &received.alert)),
            _ => self.incident.summary.clone(),
        };
        let detail = [sentences, &[subject]].concat().join(". ");
        Escalated { event, incident_id: self.incident.id.clone(), detail, messages: Vec::new() }
    }

    /// One, unless there are too many `new` alerts for that. They all go to one page.
    fn notifications_for(
        &mut self,
        receiver: &Receiver,
        event: Event,
        new: &[&Received],
        news: &[String],
    ) -> Vec<Notification> {
        let name = receiver.name();
        let to_pages = Vec::from_iter(receiver.is_pager().then(|| pages::page_for(self.incident, &name, new)));
        let parts = by_kinds(new);
        self.note_as_told(&name, new);

        let first =
            Notification { news: news.to_vec(), to_pages: to_pages.clone(), ..self.notification(&name, event, 0) };
        let mut notifications = vec![first];
        for part in 1..parts.len() {
            notifications
                .push(Notification { to_pages: to_pages.clone(), ..self.notification(&name, Event::Alert, part) });
        }
        for (notification, alerts) in notifications.iter_mut().zip(parts) {
            let explained = &self.incident.tracking.explained;
            notification.alerts_are_apart = !alerts.iter().any(|received| explained.contains(&received.alert.kind()));
            notification.alerts = alerts;
            notification.alerts_are_new = true;
        }
        notifications
    }

    fn note_as_told(&mut self, receiver: &str, new: &[&Received]) {
        let told = &mut self.incident.tracking.told;
        told.audience.insert(receiver.to_owned());
        told.receivers.insert(receiver.to_owned());
        for received in new {
            let subjects = told.subjects.entry(receiver.to_owned()).or_default();
            if subjects.len() < SUBJECTS && subjects.iter().all(|known| known.alert.kind() != received.alert.kind()) {
                subjects.push((*received).clone());
            }
        }
    }

    /// One with nothing in it but the incident, and the alerts that `receiver` knows it by.
    fn notification(&self, receiver: &str, event: Event, part: usize) -> Notification {
        let incident = &*self.incident;
        let told = &incident.tracking.told;
        let base = self.config.external_url.clone().unwrap_or_else(|| format!("http://{}", self.config.listen));
        let number = if part == 0 { told.events.to_string() } else { format!("{}.{part}", told.events) };
        let mut alerts = told.subjects.get(receiver).cloned().unwrap_or_default();
        for known in &mut alerts {
            let fires = |live: &&Received| live.firing && live.alert.kind() == known.alert.kind();
            known.firing = incident.is_open() && self.alerts.iter().any(fires);
        }
        Notification {
            event,
            dedup_key: format!("{}:{number}:{}", incident.id, name_of(event)),
            incident_id: incident.id.clone(),
            url: format!("{}/incidents/{}", base.trim_end_matches('/'), incident.id),
            incident: incident.clone(),
            report: incident.report.clone(),
            alerts,
            alerts_are_new: false,
            alerts_are_apart: false,
            news: Vec::new(),
            to_pages: Vec::new(),
        }
    }
}

/// The alerts of each message, the most severe first.
fn by_kinds(alerts: &[&Received]) -> Vec<Vec<Received>> {
    let mut kinds: BTreeMap<_, Vec<Received>> = BTreeMap::new();
    for received in alerts {
        let order = (std::cmp::Reverse(received.alert.labelled_severity()), received.alert.kind());
        kinds.entry(order).or_default().push((*received).clone());
    }
    Vec::from_iter(kinds.into_values()).chunks(KINDS_A_MESSAGE).map(<[_]>::concat).collect()
}
