//! What can be seen of one component.

use std::{collections::BTreeSet, fmt};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::text::listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Aspect {
    Requests,
    Errors,
    Latency,
    Resources,
    Logs,
}

impl Aspect {
    pub(crate) const ALL: [Self; 5] = [Self::Requests, Self::Errors, Self::Latency, Self::Resources, Self::Logs];

    pub(crate) fn noun(self) -> &'static str {
        ["requests", "errors", "latency", "resources", "logs"][self as usize]
    }

    /// Such as "no errors or logs".
    pub(crate) fn none_of(aspects: impl Iterator<Item = Self>) -> Option<String> {
        let nouns = Vec::from_iter(aspects.map(Self::noun));
        (!nouns.is_empty()).then(|| format!("no {}", listed(nouns).replace(" and ", " or ")))
    }
}

/// What can be seen of one component.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Sight {
    pub(crate) component: String,
    pub(crate) seen: BTreeSet<Aspect>,
}

impl Sight {
    pub(crate) fn unseen(&self) -> impl Iterator<Item = Aspect> {
        Aspect::ALL.into_iter().filter(|aspect| !self.seen.contains(aspect))
    }
}

impl fmt::Display for Sight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if !self.seen.is_empty() {
            parts.push(listed(self.seen.iter().map(|aspect| aspect.noun())));
        }
        parts.extend(Aspect::none_of(self.unseen()));
        write!(f, "{}: {}", self.component, parts.join("; "))
    }
}
