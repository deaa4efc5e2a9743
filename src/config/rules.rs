//! Reads what a metric measures from its name, and what a log line complains of from its words.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use regex::Regex;
use serde::Deserialize;

use super::{Config, Pattern, PromQuery, RollUp};
use crate::record::{Series, Signal, Unit, Unnamed};

/// The direction in which a metric's move is harmful.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Worse {
    #[default]
    Up,
    Down,
    Either,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct MetricRule {
    /// A regular expression for the metric's name. Letter case is ignored.
    pattern: Pattern,
    /// A regular expression for names that the rule does not cover.
    unless: Option<Pattern>,
    /// What the metric measures.
    signal: Option<Signal>,
    /// The direction in which a move is harmful. The default is `up`.
    #[serde(default)]
    worse: Worse,
    /// Whether it counts rare events, of which a single one matters.
    #[serde(default)]
    events: bool,
    /// Whether to leave the metric out altogether.
    #[serde(default)]
    ignore: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct LogRule {
    /// A regular expression for the line. Letter case is ignored.
    pattern: Pattern,
    /// What the line complains of.
    signal: Signal,
    /// Whether the line counts even below the level of a warning.
    #[serde(default)]
    any_level: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct NoiseFloor {
    /// A regular expression for the metric's name.
    pattern: Pattern,
    /// A regular expression for names that the floor does not cover.
    unless: Option<Pattern>,
    /// The smallest move that means anything, in the metric's own unit.
    floor: f64,
}

/// Whether one of a name's `spellings` matches `pattern`, and none matches `unless`.
fn covers(pattern: &Pattern, unless: Option<&Pattern>, spellings: &[&str]) -> bool {
    pattern.matches_any(spellings) && !unless.is_some_and(|unless| unless.matches_any(spellings))
}

/// What a metric's name says about it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Meaning {
    pub(crate) signal: Signal,
    pub(crate) worse: Worse,
    /// It counts rare events, of which a single one matters.
    pub(crate) events: bool,
    pub(crate) named_counter: bool,
    pub(crate) percent: bool,
    /// It is a share of something, on any scale.
    pub(crate) ratio: bool,
    /// It counts requests, as opposed to bytes or packets.
    pub(crate) requests: bool,
    pub(crate) unit: Unit,
    /// Its name says that it is a rate, and not a count for each point.
    pub(crate) rate: bool,
    /// The smallest move that means anything.
    pub(crate) floor: f64,
    /// A product's query states all this, so its floor is exact and it is no counter.
    pub(crate) is_stated: bool,
    /// How it was read, if its name said nothing.
    pub(crate) unnamed: Option<Unnamed>,
}

impl Meaning {
    pub(crate) const UNKNOWN: Self = Self {
        signal: Signal::Other,
        worse: Worse::Either,
        events: false,
        named_counter: false,
        percent: false,
        ratio: false,
        requests: false,
        unit: Unit::Unknown,
        rate: false,
        floor: 0.0,
        is_stated: false,
        unnamed: None,
    };

    fn of_unnamed(reading: Unnamed) -> Self {
        /// Events a second. One event alone would otherwise be an endless move from a rate of nothing.
        const RARE: f64 = 0.01;
        let unknown = Self { unnamed: Some(reading), ..Self::UNKNOWN };
        match reading {
            Unnamed::Level | Unnamed::Inner => unknown,
            Unnamed::Mean => Self { worse: Worse::Up, ..unknown },
            Unnamed::Rate => Self { rate: true, floor: RARE, ..unknown },
            Unnamed::Flow => Self { signal: Signal::Traffic, rate: true, floor: 10.0 * RARE, ..unknown },
            Unnamed::Share => Self { worse: Worse::Up, percent: true, ratio: true, unit: Unit::Percent, ..unknown },
        }
    }
}

#[derive(Deserialize)]
struct ForMetrics {
    metric_rule: Vec<MetricRule>,
    noise_floor: Vec<NoiseFloor>,
}

#[derive(Deserialize)]
struct ForLogs {
    log_rule: Vec<LogRule>,
}

fn built_in<T: serde::de::DeserializeOwned>() -> T {
    toml::from_str(include_str!("../../config/signals.toml")).expect("valid built-in rules")
}

static BUILT_IN: LazyLock<ForMetrics> = LazyLock::new(built_in);
static BUILT_IN_FOR_LOGS: LazyLock<ForLogs> = LazyLock::new(built_in);

pub(super) fn load_built_in() {
    LazyLock::force(&BUILT_IN);
}

/// The user's rules, then the built-in ones.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a>(pub(crate) &'a Config);

/// What each name has been read as. A service meets the same names every cycle.
#[derive(Clone, Debug, Default)]
pub(crate) struct KnownNames(Arc<Mutex<HashMap<String, NameReading>>>);

/// What a metric measures, and the resource that it is the limit of.
type NameReading = (Option<Meaning>, Option<Signal>);

impl Rules<'_> {
    pub(crate) fn read(self, name: &str) -> NameReading {
        const KEPT: usize = 50_000;
        let known = || self.0.known_names.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reading) = known().get(name) {
            return *reading;
        }
        let reading = (self.metric(name), self.limit_of(name));
        let mut known = known();
        if known.len() >= KEPT {
            known.clear();
        }
        known.insert(name.to_owned(), reading);
        reading
    }

    /// `None` for a metric that says nothing about health, such as a limit or a version.
    pub(crate) fn metric(self, name: &str) -> Option<Meaning> {
        if let Some(reading) = Unnamed::named(name) {
            return (!self.leaves_out(name)).then(|| Meaning::of_unnamed(reading));
        }
        let spaced = words(name);
        let stated = self.stated(name).and_then(|query| Some((query, query.signal?)));
        let is_overruled = || self.0.metric_rule.iter().any(|rule| rule.pattern.matches_any(&[name, &spaced]));
        let Some((query, signal)) = stated.filter(|_| !is_overruled()) else { return self.by_name(name) };
        let unit = Unit::named_in(&spaced);
        let own_floor = self.0.noise_floor.iter().find(|rule| rule.pattern.matches_any(&[name, &spaced]));
        Some(Meaning {
            signal,
            worse: query.worse,
            events: query.roll_up == RollUp::Events,
            named_counter: false,
            percent: unit == Unit::Percent,
            ratio: unit == Unit::Percent,
            requests: signal == Signal::Traffic,
            unit,
            rate: name.ends_with("per-second"),
            floor: own_floor.map_or(query.floor, |rule| rule.floor),
            is_stated: true,
            unnamed: None,
        })
    }

    /// Whether a rule of the user's says to leave the metric out.
    pub(crate) fn leaves_out(self, name: &str) -> bool {
        let applies = |rule: &&MetricRule| covers(&rule.pattern, rule.unless.as_ref(), &[&words(name), name]);
        self.0.metric_rule.iter().find(applies).is_some_and(|rule| rule.ignore)
    }

    /// What a report calls a metric, if its query says.
    pub(crate) fn title(self, name: &str) -> Option<String> {
        self.stated(Series::stem(name))?.title.clone()
    }

    /// The query of a product or of the team's that a metric comes from.
    fn stated(&self, name: &str) -> Option<&PromQuery> {
        let servers =
            self.0.prometheus.iter().chain(self.0.target.iter().filter_map(|target| target.prometheus.as_ref()));
        let own =
            servers.flat_map(|server| &server.queries).find(|query| query.signal.is_some() && query.metric() == name);
        own.or_else(|| Some(self.0.query_named(name)?.1))
    }

    fn by_name(self, name: &str) -> Option<Meaning> {
        let spaced = words(name);
        let words = unglued(&spaced);
        let has = |wanted: &[&str]| words.split(' ').any(|word| wanted.contains(&word));
        let own = self.0.metric_rule.iter().find(|rule| covers(&rule.pattern, rule.unless.as_ref(), &[&spaced, name]));
        let built_in =
            || BUILT_IN.metric_rule.iter().find(|rule| covers(&rule.pattern, rule.unless.as_ref(), &[&words]));
        let rule = own.or_else(built_in);
        if rule.is_some_and(|rule| rule.ignore) {
            return None;
        }
        let signal = rule.and_then(|rule| rule.signal).unwrap_or(Signal::Other);
        // In `cart_node-cpu` the node is what cart runs on. In `node_cpu{instance="a"}` it is the component itself.
        let shared = own.is_none() && ["node-", "host-"].iter().any(|prefix| name.to_lowercase().starts_with(prefix));
        let unit = if name.contains('%') { Unit::Percent } else { Unit::named_in(&words) };
        Some(Meaning {
            signal: if shared { Signal::Host } else { signal },
            worse: rule.map_or(Worse::Either, |rule| rule.worse),
            events: rule.is_some_and(|rule| rule.events)
                || (signal == Signal::Checkpoint && has(&["failed", "failures"])),
            named_counter: has(&["total", "count", "sum", "bucket", "counter"]),
            percent: unit == Unit::Percent,
            ratio: unit == Unit::Percent || has(&["ratio", "share", "fraction", "utilization", "utilisation"]),
            requests: signal == Signal::Traffic && !has(&["network", "net", "bytes", "packets"]),
            unit,
            rate: has(&["rate", "rps", "qps", "tps", "second", "sec"]),
            floor: self.noise_floor(name, &words),
            is_stated: false,
            unnamed: None,
        })
    }

    fn noise_floor(self, name: &str, words: &str) -> f64 {
        let applies = |rule: &&NoiseFloor| {
            let is_excepted = rule.unless.as_ref().is_some_and(|unless| unless.0.is_match(words));
            !is_excepted && rule.pattern.matches_any(&[words, name])
        };
        self.0.noise_floor.iter().chain(&BUILT_IN.noise_floor).find(applies).map_or(0.0, |rule| rule.floor)
    }

    /// The resource that a metric such as `pool-limit` or `max_connections` is the limit of.
    fn limit_of(self, name: &str) -> Option<Signal> {
        let words = unglued(&words(name));
        let is_limit = |word: &&str| ["limit", "limits", "quota", "capacity", "max", "maximum"].contains(word);
        let (limits, rest): (Vec<&str>, Vec<&str>) = words.split(' ').partition(is_limit);
        if limits.is_empty()
            || Unnamed::named(name).is_some()
            || self.stated(name).is_some_and(|query| query.signal.is_some())
        {
            return None;
        }
        let limited = self.metric(&rest.join(" ")).filter(|meaning| !meaning.ratio)?;
        Some(limited.signal).filter(|signal| signal.can_run_out())
    }

    /// What a line says is wrong, whatever level it was logged at.
    pub(crate) fn trouble_at_any_level(self, line: &str) -> Option<Signal> {
        let mut rules = self.0.log_rule.iter().chain(&BUILT_IN_FOR_LOGS.log_rule);
        rules.find(|rule| rule.any_level && rule.pattern.0.is_match(line)).map(|rule| rule.signal)
    }

    /// What a line complains of, by the user's own rules.
    pub(crate) fn own_complaint(self, line: &str) -> Option<Signal> {
        self.0.log_rule.iter().find(|rule| rule.pattern.0.is_match(line)).map(|rule| rule.signal)
    }

    /// What a line complains of, if it names anything more exact than an error.
    pub(crate) fn complaint(self, line: &str) -> Option<Signal> {
        self.0
            .log_rule
            .iter()
            .chain(&BUILT_IN_FOR_LOGS.log_rule)
            .find(|rule| rule.pattern.0.is_match(line))
            .map(|rule| rule.signal)
    }
}

/// `jvm_heapUsed` and `JVM.Heap-Used` both become "jvm heap used".
pub(crate) fn words(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut text = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let previous = at.checked_sub(1).map(|before| letters[before]);
        let ends_acronym =
            previous.is_some_and(char::is_uppercase) && letters.get(at + 1).is_some_and(|c| c.is_lowercase());
        if letter.is_uppercase() && (previous.is_some_and(char::is_lowercase) || ends_acronym) {
            text.push(' ');
        }
        text.extend(if letter.is_alphanumeric() { letter } else { ' ' }.to_lowercase());
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Takes apart words that were joined with nothing between them, such as "p50latency" and "errorrate".
fn unglued(words: &str) -> String {
    static KNOWN: LazyLock<Regex> = LazyLock::new(|| {
        let known = "latenc(?:y|ies)|duration|response|errors?|failures?|request(?:ed|s)?|connections?|memory|cpu|disk|\
                     success|network|percent(?:age|ile)?|usage|bytes";
        Regex::new(known).expect("valid regex")
    });
    KNOWN.replace_all(words, " $0 ").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_metric_names_are_understood() {
        use Signal::*;
        use Worse::*;
        let cases = [
            ("CPUUtilization", Cpu, Up),
            ("container_memory_working_set_bytes", Memory, Up),
            ("node_memory_MemAvailable_bytes", Memory, Down),
            ("node_filesystem_avail_bytes", Disk, Down),
            ("diskio", Disk, Up),
            ("http_request_duration_seconds", Latency, Up),
            ("http_request_duration_seconds_count", Traffic, Either),
            ("http_client_duration", Wait, Up),
            ("http_requests_total", Traffic, Either),
            ("5xx-rate", Errors, Up),
            ("up", Availability, Down),
            ("kafka_consumergroup_lag", Queue, Up),
            ("backPressuredTimeMsPerSecond", Backpressure, Up),
            ("busyTimeMsPerSecond", Busy, Up),
            ("numberOfFailedCheckpoints", Checkpoint, Up),
            ("node_netstat_Tcp_RetransSegs", Network, Up),
            ("host-cpu", Host, Up),
            ("p50latency", Latency, Up),
            ("avgresponsetime", Latency, Up),
            ("http_requests_errorrate", Errors, Up),
            ("successrate", Availability, Down),
            ("innodb_row_lock_waits", Locks, Up),
            ("network-receive", Traffic, Either),
            ("temperature", Other, Either),
        ];
        let config = Config::default();
        for (name, signal, worse) in cases {
            assert_eq!(Rules(&config).metric(name).map(|m| (m.signal, m.worse)), Some((signal, worse)), "{name}");
        }
        assert_eq!(Rules(&config).metric("memory_limit_bytes"), None);
        let limits = ["memory_limit_bytes", "max_connections", "pool-limit", "latency-max", "pool-size"];
        assert_eq!(
            limits.map(|name| Rules(&config).limit_of(name)),
            [Some(Memory), Some(Connections), Some(Connections), None, None]
        );
    }

    #[test]
    fn a_users_rule_comes_first() {
        let config: Config =
            toml::from_str("[[metric_rule]]\npattern = 'cpu_credits'\nsignal = 'cpu'\nworse = 'down'").unwrap();
        assert_eq!(Rules(&config).metric("cpu_credits").unwrap().worse, Worse::Down);
    }
}
