//! A target whose time is an input, so that a day takes as long as its cycles compute.

use std::sync::LazyLock;

use async_trait::async_trait;
use jiff::Timestamp;

use super::{escalation::Escalated, memory::Memory};
use crate::{
    config::Config,
    cycle::advance_safely,
    engine::Engine,
    record::{Alert, Event, Incident, LogLine, Received, Series, Severity, Signature, Silence, Telemetry},
    source::{Source, SourceError},
};

/// The minute at which most timelines have their fault.
pub(super) const FAULT: i64 = 100;

pub(super) fn time(minute: i64) -> Timestamp {
    Timestamp::from_second(1_780_000_000 + minute * 60).unwrap()
}

pub(super) fn signature() -> Signature {
    Signature { by: "oncall".into(), at: time(FAULT), note: String::new() }
}

/// How many times its usual level a series has at a minute.
type Factor = dyn Fn(&str, i64) -> f64 + Send + Sync;

/// What is wrong with the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lapse {
    None,
    Down,
    LogsOnly,
    /// The metrics end half an hour early.
    HalfWritten,
    /// One log line is stamped an hour ahead.
    LineAhead,
    /// The same, while all else has stopped at `FAULT`.
    FrozenWithLineAhead,
    Panic,
}

/// It has a cycle a minute over the last hour's data. `web` calls `cart` and `pay`; `mail` calls `smtp`.
pub(super) struct World {
    engine: Engine,
    pub(super) memory: Memory,
    pub(super) minute: i64,
    factor: Box<Factor>,
    pub(super) lapse: Lapse,
    pub(super) silences: Vec<Silence>,
    pub(super) sent: Vec<Escalated>,
}

#[async_trait]
impl Source for World {
    async fn read(&self, _: &Config) -> Result<Telemetry, SourceError> {
        let now = if self.lapse == Lapse::FrozenWithLineAhead { self.minute.min(FAULT) } else { self.minute };
        let mut lines: Vec<LogLine> = (now - 60..=now).map(|n| LogLine::new(time(n), "INFO served")).collect();
        let mut metrics_end = Some(now);
        match self.lapse {
            Lapse::None => {}
            Lapse::Down => return Err(SourceError::Blind("refused".into())),
            Lapse::LogsOnly => metrics_end = None,
            Lapse::HalfWritten => metrics_end = Some(now - 30),
            Lapse::LineAhead | Lapse::FrozenWithLineAhead => lines.push(LogLine::new(time(now + 60), "INFO served")),
            Lapse::Panic => panic!("a fault in a reader"),
        }
        let series = |component: &str, metric: &str, end: i64| {
            let usual = |n: i64| if metric == "up" { 1.0 } else { 29.0 + (n * 7 % 5) as f64 / 2.0 };
            let name = format!("{component}_{metric}");
            Series::new(component, metric, (now - 60..=end).map(|n| (time(n), (self.factor)(&name, n) * usual(n))))
        };
        let all = |end| {
            ["web", "cart", "pay", "mail", "smtp"]
                .map(|name| ["cpu", "memory", "latency", "up"].map(|metric| series(name, metric, end)))
        };
        Ok(Telemetry {
            series: metrics_end.map_or(Vec::new(), |end| all(end).concat()),
            logs: [("cart".into(), lines)].into(),
            calls: [("web", "cart"), ("web", "pay"), ("mail", "smtp")].map(|(a, b)| (a.into(), b.into())).into(),
            ..Telemetry::default()
        })
    }
}

impl World {
    pub(super) fn new(settings: &str, factor: impl Fn(&str, i64) -> f64 + Send + Sync + 'static) -> Self {
        static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(Config::default()).unwrap());
        let settings = format!("agent_diagnostic_forks = 4\n{settings}");
        Self {
            engine: ENGINE.adjusted(|config| *config = toml::from_str(&settings).unwrap()),
            memory: Memory { target: "shop".into(), ..Memory::default() },
            minute: FAULT - 3,
            factor: Box::new(factor),
            lapse: Lapse::None,
            silences: Vec::new(),
            sent: Vec::new(),
        }
    }

    pub(super) fn alert(&mut self, component: &str, severity: Severity) {
        let heard_at = time(self.minute);
        let alert = Alert { component: Some(component.into()), severity: Some(severity), ..Alert::new(heard_at) };
        let key = self.memory.alerts.len().to_string();
        let labels = [("service".into(), component.into())].into();
        self.memory.alerts.push(Received { key, labels, ..Received::new(alert, heard_at) });
    }

    /// The events up to `minute`.
    pub(super) async fn until(&mut self, minute: i64) -> Vec<Event> {
        let mut events = Vec::new();
        while self.minute < minute {
            self.minute += 1;
            let mut memory = std::mem::take(&mut self.memory);
            advance_safely(&self.engine, self, &mut memory, time(self.minute)).await;
            self.memory = memory;
            events.extend(self.tell());
        }
        events
    }

    /// Closes the first incident by hand.
    pub(super) fn close(&mut self) -> Vec<Event> {
        let id = self.memory.incidents[0].id.clone();
        assert!(self.memory.close(&id, Signature { at: time(self.minute), ..signature() }));
        self.tell()
    }

    fn tell(&mut self) -> Vec<Event> {
        let before = self.sent.len();
        self.sent.extend(self.memory.escalate(&self.silences, &self.engine.config, time(self.minute)));
        self.memory.forget_what_is_over();
        self.sent[before..].iter().map(|escalated| escalated.event).collect()
    }

    /// Keeps only what the store would, and as it would.
    pub(super) fn restart(&mut self) {
        fn stored<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
            serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
        }
        for incident in &mut self.memory.incidents {
            *incident =
                Incident { report: stored(&incident.report), tracking: stored(&incident.tracking), ..stored(incident) };
        }
        self.memory.ended = stored(&self.memory.ended);
        self.memory.history = Default::default();
    }

    /// For each event so far, who got it.
    pub(super) fn receivers(&self) -> Vec<String> {
        let names = |escalated: &Escalated| Vec::from_iter(escalated.messages.iter().map(|(name, _)| name.clone()));
        self.sent.iter().map(|escalated| names(escalated).join(",")).collect()
    }

    pub(super) fn summaries(&self) -> Vec<&str> {
        self.memory.incidents.iter().map(|incident| incident.summary.as_str()).collect()
    }
}
