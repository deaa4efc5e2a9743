//! What forks fetch from a live server after the first reading. It is kept with that reading, so a replay has it too.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::record::{Series, Telemetry, ToolLog, Window};

/// Each fork has a budget of its own. This only guards a server against a storm of incidents on one reading.
const MOST_LOOKS: usize = 100;
/// How long a look may take. The diagnosis waits for it.
const LOOK_TIME: Duration = Duration::from_secs(4);

/// A closer look at one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Look {
    /// The series that moved, taken apart by route, database, queue or instance.
    Parts,
    /// The same series around the onset, at the step of their samples.
    Finer,
    /// Its whole log, where the first reading was cut short.
    Logs,
    /// Its slowest traces.
    Traces,
    /// Its metrics that the first reading left out.
    Others,
}

impl Look {
    pub(crate) const ALL: [Self; 5] = [Self::Others, Self::Logs, Self::Traces, Self::Parts, Self::Finer];

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Parts => "the parts",
            Self::Finer => "the onset",
            Self::Logs => "the whole log",
            Self::Traces => "the slowest traces",
            Self::Others => "the other metrics",
        }
    }
}

/// Some looks, each with the component that it is at.
pub(crate) type Looks = BTreeSet<(Look, String)>;

/// What a fork wants to see more of.
#[derive(Debug)]
#[non_exhaustive]
pub struct LookRequest {
    /// The kind of look.
    pub look: Look,
    /// The component to look at.
    pub component: String,
    /// The time of the incident. Series and logs need some time before it too, as their baseline.
    pub window: Window,
    /// The component's series that moved most.
    pub series: Vec<Series>,
}

/// A server that a fork can ask for more than the first reading held.
#[async_trait]
pub trait CloserLooks: Send + Sync {
    /// Whether it can give this kind of look.
    fn offers(&self, look: Look) -> bool;

    /// Fetches a look. An error, or no answer within four seconds, makes that one probe blind.
    async fn look(&self, request: &LookRequest) -> Result<Telemetry, String>;
}

type Fetched = BTreeMap<(Look, String), Telemetry>;

#[derive(Default)]
pub(crate) struct Closer {
    servers: Vec<Arc<dyn CloserLooks>>,
    fetched: Mutex<Fetched>,
    tools: Mutex<ToolLog>,
}

impl fmt::Debug for Closer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.fetched().keys()).finish()
    }
}

impl Closer {
    pub(crate) fn live(server: impl CloserLooks + 'static) -> Self {
        Self { servers: vec![Arc::new(server)], ..Self::default() }
    }

    pub(crate) fn joined(&self, other: &Self) -> Self {
        let mut fetched = self.fetched().clone();
        fetched.extend(other.fetched().clone());
        let tools =
            [self, other].map(|closer| closer.tools().clone()).into_iter().find(|log| log.is_saved).unwrap_or_default();
        Self {
            servers: [&self.servers[..], &other.servers].concat(),
            fetched: Mutex::new(fetched),
            tools: Mutex::new(tools),
        }
    }

    pub(crate) fn fetched(&self) -> MutexGuard<'_, Fetched> {
        self.fetched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn tools(&self) -> MutexGuard<'_, ToolLog> {
        self.tools.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn offers(&self, look: Look, component: &str) -> bool {
        self.servers.iter().any(|server| server.offers(look))
            || self.fetched().contains_key(&(look, component.to_owned()))
    }

    /// What a look has given, unless it was blind.
    pub(crate) fn given(&self, look: Look, component: &str) -> Option<Telemetry> {
        let mut given =
            self.fetched().get(&(look, component.to_owned())).filter(|given| given.blind_spots.is_empty())?.clone();
        // A server knows a component by its own name for it, which detection may have changed.
        if look != Look::Traces {
            for series in &mut given.series {
                component.clone_into(&mut series.component);
            }
        }
        Some(given)
    }

    /// Whether a look has given any data.
    pub(crate) fn has_given(&self, look: Look, component: &str) -> bool {
        self.fetched().get(&(look, component.to_owned())).is_some_and(|given| {
            let is_empty = given.series.is_empty() && given.logs.is_empty() && given.spans.is_empty();
            given.blind_spots.is_empty() && (!is_empty || given.changes.is_some() || !given.conditions.is_empty())
        })
    }

    pub(crate) fn is_of_use(&self) -> bool {
        !self.servers.is_empty() || !self.fetched().is_empty()
    }

    /// Fetches a look, unless it is known or the budget is spent. A failure is kept as its blind spot.
    pub(crate) async fn fetch(&self, request: LookRequest, mask: impl Fn(&mut Telemetry)) {
        let key = (request.look, request.component.clone());
        let Some(server) = self.servers.iter().find(|server| server.offers(request.look)) else { return };
        let blind = |reason: String| Telemetry { blind_spots: vec![reason], ..Telemetry::default() };
        {
            let mut fetched = self.fetched();
            if fetched.len() >= MOST_LOOKS || fetched.get(&key).is_some_and(|known| known.blind_spots.is_empty()) {
                return;
            }
            fetched.insert(key.clone(), blind("the server did not answer in time".into()));
        }
        if let Ok(answer) = tokio::time::timeout(LOOK_TIME, server.look(&request)).await {
            let mut telemetry = answer.unwrap_or_else(blind);
            mask(&mut telemetry);
            self.fetched().insert(key, telemetry);
        }
    }
}
