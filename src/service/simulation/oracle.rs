//! The rules of paging, checked from the plan and the messages alone.

use std::{collections::BTreeMap, ops::Range};

use super::{
    inbox::{Message, Record},
    plan::{
        Alert, Channel, Evidence, Fault, MINUTE, Plan, Post, Receiver, SOURCE_TIMEOUT, Severity, Step, TICK, VICTIM,
    },
};

/// Seconds in which an alert must be told.
const AT_ONCE: i64 = 15;
/// The same after its receiver is back, which may have asked for a pause of two minutes.
const AFTER_OUTAGE: i64 = 135;
/// A fault takes three points to show, and then a cycle or two.
const NOTICED: i64 = 4 * MINUTE + 2 * TICK;
/// The receiver that takes everything and never fails, if the plan has it.
const WITNESS: &str = "everything";

pub(super) fn broken_rules(plan: &Plan, record: &Record) -> Vec<String> {
    let mut oracle = Oracle { plan, record, broken: Vec::new() };
    for receiver in &plan.receivers {
        for post in &plan.posts {
            for alert in &post.alerts {
                oracle.check_alert(receiver, post, alert);
            }
        }
        oracle.check_last_words(receiver);
    }
    if plan.receivers[0].name == WITNESS {
        for fault in &plan.faults {
            oracle.check_fault(fault);
        }
        oracle.check_failing_receiver();
    }
    oracle.check_blindness();
    oracle.broken
}

struct Oracle<'a> {
    plan: &'a Plan,
    record: &'a Record,
    broken: Vec<String>,
}

fn overlaps(a: &Range<i64>, b: &Range<i64>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Message {
    /// A pager's key, or a webhook's incident.
    fn thread(&self) -> &str {
        if self.body["event_action"].is_string() { self.field("/dedup_key") } else { self.field("/incident_id") }
    }

    fn resolves(&self) -> bool {
        self.field("/event_action") == "resolve" || self.field("/event") == "resolved"
    }

    /// Whether a webhook's verdict or news names a component.
    fn is_about(&self, component: &str) -> bool {
        self.field("/incident/summary").contains(component) || self.body["news"].to_string().contains(component)
    }

    /// By its name, its labels and its summary. That of a failed query is its rule's, and untrue.
    fn tells_of(&self, alert: &Alert) -> bool {
        let has_summary = self.text.contains(&format!("summary of {}", alert.id));
        let has_label = self.text.replace(&format!("summary of {}", alert.id), "").contains(&alert.id);
        self.text.contains(&alert.name) && has_label && has_summary != (alert.name == "DatasourceError")
    }

    fn tells_of_blindness(&self) -> bool {
        self.field("/event") == "blind" || self.field("/payload/summary").starts_with("Blind")
    }

    fn severity(&self) -> Severity {
        match self.field("/payload/severity") {
            "critical" => Severity::Critical,
            "error" => Severity::Error,
            _ => Severity::Warning,
        }
    }
}

impl<'a> Oracle<'a> {
    fn require(&mut self, holds: bool, rule: &str, detail: impl std::fmt::Debug) {
        if !holds {
            self.broken.push(format!("{rule}: {detail:?}"));
        }
    }

    fn to(&self, receiver: &str) -> Vec<&'a Message> {
        self.record.messages.iter().filter(|message| message.receiver == receiver).collect()
    }

    fn was_closed(&self, thread: &str) -> bool {
        self.record.closed.iter().any(|(_, id)| thread.starts_with(id))
    }

    fn check_alert(&mut self, receiver: &Receiver, post: &Post, alert: &Alert) {
        let messages = self.to(receiver.name);
        let first = messages.iter().position(|message| message.tells_of(alert));
        let about = (receiver.name, &alert.id, post.during.start, first.map(|at| messages[at].at));
        let is_pager = receiver.channel == Channel::Pager;
        if receiver.team.is_some_and(|team| team != alert.team) || (is_pager && alert.severity == Severity::Warning) {
            return self.require(first.is_none(), "an alert goes only where it passes the filters", about);
        }
        if let Some(deadline) = self.deadline(receiver, post, alert) {
            self.require(first.is_some_and(|at| messages[at].at <= deadline), "every alert is told in time", about);
        }
        let Some(first) = first else { return };
        let (earlier, [told, later @ ..]) = messages.split_at(first) else { return };
        if receiver.channel != Channel::Chat && !self.was_closed(told.thread()) {
            let is_early = |message: &&Message| {
                message.thread() == told.thread() && message.resolves() && message.at < post.during.end
            };
            self.require(!later.iter().any(is_early), "nothing resolves while its alert fires", about);
        }
        if is_pager {
            let is_titled = post.alerts.len() > 1
                || told.field("/payload/summary").contains(&alert.name)
                || alert.name.starts_with("Storm");
            self.require(
                is_titled && !told.text.contains("\\u001b"),
                "a page is titled by its alert, in plain text",
                about,
            );
            self.check_ring(earlier, told, post, alert);
        }
    }

    /// `None` if a silence holds the alert for as long as it fires.
    fn deadline(&self, receiver: &Receiver, post: &Post, alert: &Alert) -> Option<i64> {
        let mut from = post.during.start;
        if let Some((silence, team)) = &self.plan.silence
            && team.is_none_or(|team| team == alert.team)
            && overlaps(silence, &(from..from + AT_ONCE))
        {
            from = Some(silence.end).filter(|end| end + AT_ONCE < post.during.end)?;
        }
        let Some(outage) = self.plan.outage.as_ref().filter(|outage| outage.receiver == receiver.name) else {
            return Some(from + AT_ONCE);
        };
        let was_retried = self.plan.steps.iter().any(|(_, step)| *step == Step::Retry);
        let back = outage.during.end + if was_retried { AT_ONCE } else { AFTER_OUTAGE };
        let may_wait =
            from + AT_ONCE > outage.during.start && (from < outage.during.end || alert.severity == Severity::Warning);
        Some(if may_wait { back.max(from + AT_ONCE) } else { from + AT_ONCE })
    }

    /// A pager rings, unless an open page at least as severe came with this alert or has the cause that explains it.
    fn check_ring(&mut self, earlier: &[&Message], told: &Message, post: &Post, alert: &Alert) {
        let Some(page) = earlier.iter().find(|message| message.thread() == told.thread()) else { return };
        let is_on_page = |other: &Alert| earlier.iter().any(|message| message.tells_of(other));
        let database = self.plan.faults.iter().find(|fault| fault.evidence == Evidence::BusyDatabase);
        let is_of_database = database
            .is_some_and(|fault| (fault.during.start..fault.during.end + NOTICED).contains(&post.during.start))
            && alert.name == "HighLatency"
            && [Some(VICTIM), Some(Evidence::BusyDatabase.component())].contains(&alert.service);
        let is_covered = post.alerts.iter().any(is_on_page) || is_of_database;
        let is_as_severe = page.severity() >= alert.severity || alert.name == "DatasourceError";
        self.require(
            is_covered && is_as_severe,
            "a pager rings for an alert that its open page does not explain",
            &alert.id,
        );
    }

    /// All is well at the end, so each thread ends with its resolution, and nothing follows that.
    fn check_last_words(&mut self, receiver: &Receiver) {
        let mut threads: BTreeMap<&str, Vec<&Message>> = BTreeMap::new();
        for message in self.to(receiver.name).into_iter().filter(|_| receiver.channel != Channel::Chat) {
            threads.entry(message.thread()).or_default().push(message);
        }
        for (thread, messages) in threads {
            let end = messages.iter().position(|message| message.resolves());
            self.require(
                end == Some(messages.len() - 1),
                "a receiver's last word is the true one",
                (receiver.name, thread),
            );
        }
    }

    /// When what happened at `time` must have been told, given the blind spell and the silence.
    fn noticed_by(&self, time: i64) -> i64 {
        let mut pauses: Vec<Range<i64>> = self.plan.silence.iter().map(|(during, _)| during.clone()).collect();
        pauses.extend(self.plan.blind.iter().map(|spell| spell.during.start..spell.during.end + SOURCE_TIMEOUT));
        pauses.sort_by_key(|pause| pause.start);
        let delay = |due: i64, pause: Range<i64>| {
            if overlaps(&pause, &(time..due + 1)) { due.max(pause.end + TICK) } else { due }
        };
        pauses.into_iter().fold(time + NOTICED, delay)
    }

    fn check_fault(&mut self, fault: &Fault) {
        let component = fault.evidence.component();
        let closed_at = self
            .record
            .closed
            .iter()
            .find(|(_, id)| self.to(WITNESS).iter().any(|told| told.thread() == id && told.is_about(component)));
        let is_left_to_operator = fault.evidence == Evidence::FillingDisk;
        let end = closed_at.map_or(fault.during.end, |(at, _)| *at);
        let due = self.noticed_by(fault.during.start);
        // An operator who closes it before it is told has seen it on the pages.
        if !is_left_to_operator || due < fault.during.start + 14 * MINUTE {
            self.check_stays_open(component, due..end);
        }
        let Some(total) = &fault.total else { return };
        let component = if is_left_to_operator { component } else { VICTIM };
        let due = self.noticed_by(total.start);
        let says_so = |message: &&Message| {
            (total.start..=due).contains(&message.at) && !message.resolves() && message.is_about(component)
        };
        self.require(due >= total.end || self.to(WITNESS).iter().any(says_so), "total failure is news", fault);
        self.check_stays_open(component, due..total.end);

        let blames_the_well = |message: &&Message| {
            message.at > fault.during.end + NOTICED
                && message.field("/event") == "worsened"
                && message.body["news"].is_array()
                && message.field("/incident/component") == fault.evidence.component()
        };
        self.require(!self.to(WITNESS).iter().any(blames_the_well), "a cause that has recovered is not blamed", fault);
    }

    /// All through `during`, an incident that has named the component is open.
    fn check_stays_open(&mut self, component: &str, during: Range<i64>) {
        let messages = self.to(WITNESS);
        let is_open_at = |at: i64| {
            let so_far = || messages.iter().filter(|message| message.at <= at);
            let mut named = so_far().filter(|message| message.is_about(component));
            named.any(|told| !so_far().any(|other| other.thread() == told.thread() && other.resolves()))
        };
        let moments = messages.iter().map(|message| message.at).chain([during.start]);
        let gap = moments.filter(|at| during.contains(at)).find(|at| !is_open_at(*at));
        self.require(gap.is_none(), "a live fault has an open incident", (component, gap));
    }

    fn check_blindness(&mut self) {
        let Some(spell) = &self.plan.blind else { return };
        let told: Vec<&Message> = self.record.messages.iter().filter(|message| message.tells_of_blindness()).collect();
        let is_silenced = self.plan.silence.as_ref().is_some_and(|(during, team)| {
            team.is_none() && overlaps(during, &(spell.during.start..spell.during.end + 2 * TICK))
        });
        let is_cut_short = spell.hangs
            && self.plan.steps.iter().any(|(at, step)| {
                matches!(step, Step::Restart | Step::RestartWithNewNames)
                    && (spell.during.start..spell.during.end + SOURCE_TIMEOUT).contains(at)
            });
        self.require(is_silenced || is_cut_short || !told.is_empty(), "blindness reaches somebody", spell);
        self.require(told.len() <= 1, "blindness is told once", spell);
    }

    fn check_failing_receiver(&mut self) {
        let Some((outage, refused_at)) = self.plan.outage.as_ref().zip(self.record.first_refusal) else { return };
        let lasts = refused_at..refused_at + MINUTE + TICK;
        let is_silenced =
            self.plan.silence.as_ref().is_some_and(|(during, team)| team.is_none() && overlaps(during, &lasts));
        let is_renamed =
            self.plan.steps.iter().any(|(at, step)| *step == Step::RestartWithNewNames && lasts.contains(at));
        let names_it = |message: &&Message| {
            message.at <= lasts.end && message.field("/incident/summary").contains(outage.receiver)
        };
        let is_told = self.to(WITNESS).iter().any(names_it);
        self.require(
            is_told || is_silenced || is_renamed || outage.during.end <= lasts.end,
            "the others hear of a failing receiver",
            outage,
        );
    }
}
