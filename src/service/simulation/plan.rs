//! What one seed injects. Times are seconds from the start.

use std::ops::Range;

use fastrand::Rng;

pub(super) const MINUTE: i64 = 60;
/// The time between scheduled cycles.
pub(super) const TICK: i64 = 3 * MINUTE;
/// What a reading covers. Many faults last longer.
pub(super) const WINDOW: i64 = 30 * MINUTE;
/// A hung source gives up after this.
pub(super) const SOURCE_TIMEOUT: i64 = 58;
/// Everything is well for this long before the end.
const CALM: i64 = 27 * MINUTE;

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) receivers: Vec<Receiver>,
    pub(super) faults: Vec<Fault>,
    pub(super) posts: Vec<Post>,
    pub(super) blind: Option<Spell>,
    pub(super) outage: Option<Outage>,
    /// Of one team's alerts, or of everything.
    pub(super) silence: Option<(Range<i64>, Option<&'static str>)>,
    pub(super) steps: Vec<(i64, Step)>,
    pub(super) end: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Channel {
    Webhook,
    Chat,
    Pager,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Receiver {
    pub(super) name: &'static str,
    pub(super) channel: Channel,
    /// The only team whose alerts it takes.
    pub(super) team: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) evidence: Evidence,
    pub(super) during: Range<i64>,
    /// From then on the disk is full, or all requests of the database's victim fail.
    pub(super) total: Option<Range<i64>>,
}

/// What a fault shows in. Each has a component of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Evidence {
    BusyDatabase,
    FillingDisk,
    LoggedErrors,
    LoggedDurations,
    FailedSpans,
    SlowSpans,
    Gone,
}

/// One webhook's alerts, which begin and end together.
#[derive(Clone, Debug)]
pub(super) struct Post {
    pub(super) group: String,
    pub(super) during: Range<i64>,
    pub(super) alerts: Vec<Alert>,
}

#[derive(Clone, Debug)]
pub(super) struct Alert {
    /// A label that no other alert has.
    pub(super) id: String,
    pub(super) name: String,
    pub(super) service: Option<&'static str>,
    pub(super) team: &'static str,
    pub(super) severity: Severity,
    pub(super) matches_target: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Severity {
    Warning,
    Error,
    Critical,
}

#[derive(Clone, Debug)]
pub(super) struct Spell {
    pub(super) during: Range<i64>,
    /// The source does not answer, as opposed to refusing at once.
    pub(super) hangs: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Outage {
    pub(super) receiver: &'static str,
    pub(super) during: Range<i64>,
    pub(super) status: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    AcknowledgeAll,
    CloseDisk,
    CallDiskNormal,
    CloseBlind,
    Retry,
    Restart,
    RestartWithNewNames,
}

impl Evidence {
    const ALL: [Self; 7] = [
        Self::BusyDatabase,
        Self::FillingDisk,
        Self::LoggedErrors,
        Self::LoggedDurations,
        Self::FailedSpans,
        Self::SlowSpans,
        Self::Gone,
    ];

    pub(super) fn component(self) -> &'static str {
        match self {
            Self::BusyDatabase => "ledger",
            Self::FillingDisk => "archive",
            Self::LoggedErrors => "mailer",
            Self::LoggedDurations => "printer",
            Self::FailedSpans => "payments",
            Self::SlowSpans => "quotes",
            Self::Gone => "indexer",
        }
    }
}

/// The database's caller.
pub(super) const VICTIM: &str = "storefront";

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn span(random: &mut Rng, start: Range<i64>, minutes: Range<i64>) -> Range<i64> {
    let start = random.i64(start);
    start..start + random.i64(minutes.start * MINUTE..minutes.end * MINUTE)
}

impl Plan {
    pub(super) fn of(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let receivers = receivers(random);
        let mut plan = Self {
            receivers,
            faults: Vec::new(),
            posts: Vec::new(),
            blind: None,
            outage: None,
            silence: None,
            steps: Vec::new(),
            end: 0,
        };
        plan.add_faults(random);
        let busy = 0..plan.faults.iter().map(|fault| fault.during.end).max().unwrap_or(30 * MINUTE);
        plan.add_alerts(random, &busy);
        plan.add_own_troubles(random, &busy);
        for step in [Step::AcknowledgeAll, Step::Restart, Step::RestartWithNewNames] {
            plan.steps.extend(random.bool().then(|| (random.i64(busy.clone()), step)));
        }
        plan.end = plan.moments().into_iter().max().unwrap_or(0) + CALM;
        plan
    }

    /// Up to two, which overlap.
    fn add_faults(&mut self, random: &mut Rng) {
        let mut kinds = Evidence::ALL;
        random.shuffle(&mut kinds);
        for (evidence, turn) in kinds.into_iter().zip(0..pick(random, &[0, 1, 1, 2])) {
            let earliest = MINUTE + turn * 14 * MINUTE;
            let during = span(random, earliest..earliest + 2 * MINUTE, 35..55);
            let mut total = None;
            if evidence == Evidence::FillingDisk {
                let step = pick(random, &[Step::CloseDisk, Step::CallDiskNormal]);
                self.steps.push((during.start + 14 * MINUTE, step));
                total = Some(during.end - 15 * MINUTE..during.end);
            } else if evidence == Evidence::BusyDatabase && random.bool() {
                total = Some(during.end - 15 * MINUTE..during.end + 20 * MINUTE);
            }
            self.faults.push(Fault { evidence, during, total });
        }
    }

    fn add_alerts(&mut self, random: &mut Rng, busy: &Range<i64>) {
        // The database's own alerts, of two teams. Each may outlast the fault.
        if let Some(fault) = self.faults.iter().find(|fault| fault.evidence == Evidence::BusyDatabase).cloned() {
            for service in [VICTIM, fault.evidence.component()] {
                let start = fault.during.start + random.i64(4 * MINUTE..15 * MINUTE);
                let end = fault.during.end + pick(random, &[1, 1, 1, 36]) * MINUTE;
                let alert = self.alert(random, "HighLatency", Some(service));
                self.post(start..end, vec![alert]);
            }
        }
        for _ in 0..random.usize(1..6) {
            let name = pick(random, &["HighLatency", "CertificateExpires", "BudgetBurns", "DatasourceError"]);
            let service = pick(random, &[None, Some(VICTIM), Some("ledger"), Some("search"), Some("billing")]);
            let alert = self.alert(random, name, service);
            self.post(span(random, busy.clone(), 0..15), vec![alert]);
        }
        if random.u8(..8) == 0 {
            self.add_storm(random, busy);
        }
    }

    /// Thirty unrelated alerts, as one group or each as its own.
    fn add_storm(&mut self, random: &mut Rng, busy: &Range<i64>) {
        let during = span(random, busy.clone(), 1..5);
        let mut alerts: Vec<Alert> =
            (0..30).map(|number| self.alert(random, &format!("Storm{number}"), None)).collect();
        for alert in &mut alerts {
            alert.id += &format!("{}.", alert.name);
        }
        for part in alerts.chunks(pick(random, &[1, 30])) {
            self.post(during.clone(), part.to_vec());
        }
    }

    fn alert(&self, random: &mut Rng, name: &str, service: Option<&'static str>) -> Alert {
        Alert {
            id: format!("alert.{}.{}", self.posts.len(), if name.starts_with("Storm") { "" } else { "only." }),
            name: name.to_owned(),
            service,
            team: pick(random, &["red", "blue"]),
            severity: pick(random, &[Severity::Warning, Severity::Error, Severity::Critical, Severity::Critical]),
            matches_target: random.u8(..8) > 0,
        }
    }

    fn post(&mut self, during: Range<i64>, alerts: Vec<Alert>) {
        self.posts.push(Post {
            group: format!("group {}", self.posts.len()),
            during: during.start..during.end + 1,
            alerts,
        });
    }

    /// Each is set to begin shortly before an alert, which is when it does harm.
    fn add_own_troubles(&mut self, random: &mut Rng, busy: &Range<i64>) {
        let before_an_alert = |random: &mut Rng| {
            let start = self.posts[random.usize(..self.posts.len())].during.start;
            span(random, (start - 4 * MINUTE).max(0)..start + 1, 5..9)
        };
        let blind = (random.u8(..3) == 0).then(|| Spell { during: before_an_alert(random), hangs: random.bool() });
        let outage = random.bool().then(|| Outage {
            receiver: pick(random, &self.receivers[usize::from(self.receivers.len() > 1)..]).name,
            during: before_an_alert(random),
            status: pick(random, &[302, 403, 404, 429, 429, 503]),
        });
        self.silence = (random.u8(..5) == 0).then(|| (before_an_alert(random), pick(random, &[None, Some("red")])));

        if let Some(spell) = blind.as_ref().filter(|_| random.bool()) {
            self.steps.push((spell.during.start + TICK + SOURCE_TIMEOUT + 10, Step::CloseBlind));
        }
        if let Some(outage) = &outage {
            self.steps.extend((random.u8(..3) == 0).then_some((outage.during.end + 1, Step::Retry)));
            // A page that comes just as the receiver is back must not wait behind the others.
            let alert = Alert { severity: Severity::Critical, ..self.alert(random, "PowerLost", Some("rack")) };
            self.post(outage.during.end + 20..outage.during.end.max(busy.end) + MINUTE, vec![alert]);
        }
        self.blind = blind;
        self.outage = outage;
    }

    /// Every time at which something begins or ends.
    pub(super) fn moments(&self) -> Vec<i64> {
        let mut spans: Vec<&Range<i64>> = self.posts.iter().map(|post| &post.during).collect();
        spans.extend(self.faults.iter().flat_map(|fault| fault.total.iter().chain([&fault.during])));
        spans.extend(self.blind.iter().map(|spell| &spell.during));
        spans.extend(self.outage.iter().map(|outage| &outage.during));
        spans.extend(self.silence.iter().map(|(during, _)| during));
        let ends = spans.into_iter().flat_map(|span| [span.start, span.end]);
        ends.chain(self.steps.iter().map(|(time, _)| *time)).collect()
    }
}

/// The first never fails, unless it is the only one.
fn receivers(random: &mut Rng) -> Vec<Receiver> {
    if random.u8(..8) == 0 {
        return vec![Receiver { name: "pager", channel: Channel::Pager, team: None }];
    }
    vec![
        Receiver { name: "everything", channel: Channel::Webhook, team: None },
        Receiver { name: "red-pager", channel: Channel::Pager, team: Some("red") },
        Receiver { name: "blue-pager", channel: Channel::Pager, team: Some("blue") },
        Receiver { name: "blue-chat", channel: Channel::Chat, team: Some("blue") },
    ]
}
