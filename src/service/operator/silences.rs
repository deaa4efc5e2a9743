//! The two ways in which an operator keeps forkdx quiet: a silence, and calling findings normal.

use jiff::Timestamp;
use serde::Deserialize;
use utoipa::ToSchema;

use super::steps::entry;
use crate::{
    config::duration,
    record::{Incident, KnownNoise, Labels, Signature, Silence},
    service::{
        http::access::Actor,
        problem::{Problem, Reply},
        state::Service,
    },
    source::read_time,
};

/// How long findings stay normal, unless the operator says.
pub(crate) const NORMAL_FOR: &str = "30d";

/// With no target, incident or labels, it silences everything.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Quiet {
    /// A time, or a length of time such as "2h".
    pub(crate) until: String,
    pub(crate) target: Option<String>,
    pub(crate) incident_id: Option<String>,
    #[serde(default)]
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    pub(crate) labels: Labels,
    #[serde(default)]
    pub(crate) note: String,
}

impl Service {
    pub(crate) async fn silence(&self, actor: &Actor, quiet: Quiet) -> Reply<Silence> {
        let Quiet { until, target, incident_id, labels, note } = quiet;
        let signature = actor.signs(self, &note);
        let ends_at = self.end_of(&until, signature.at)?;
        // A silence for a target or an incident that does not exist is refused.
        self.chosen(target.as_deref())?;
        if let Some(id) = &incident_id {
            self.incident(id).await?;
        }
        let id = format!("sil-{:08x}", fastrand::u32(..));
        let entry = entry(incident_id.as_deref(), &signature, "silenced", &format!("{id} until {ends_at:.0}"));
        let silence = Silence { id, target, incident_id, labels, ends_at, signature };
        self.store.add_silence(&silence, entry).await?;
        Ok(silence)
    }

    pub(crate) async fn unsilence(&self, id: &str, signature: Signature) -> Reply<()> {
        let silences = self.store.silences(signature.at).await?;
        let incident =
            silences.iter().find(|silence| silence.id == id).and_then(|silence| silence.incident_id.as_deref());
        let found = self.store.end_silence(id, entry(incident, &signature, "unsilenced", id)).await?;
        found.then_some(()).ok_or(Problem::missing("silence"))
    }

    /// Keeps the incident's findings from opening another until `until`, and closes it.
    pub(crate) async fn call_normal(&self, id: &str, until: &str, signature: Signature) -> Reply<KnownNoise> {
        let Incident { target, summary, tracking, .. } = self.incident(id).await?;
        let ends_at = self.end_of(until, signature.at)?;
        if tracking.findings.is_empty() {
            return Err(Problem::conflict(
                "this incident has no finding that could be called normal. Close it, or silence it",
            ));
        }
        let noise = KnownNoise {
            id: format!("noise-{:08x}", fastrand::u32(..)),
            incident_id: id.to_owned(),
            findings: tracking.findings,
            watches: tracking.watches,
            signature: signature.clone(),
            target,
            summary,
            ends_at,
        };
        let what = format!("{} until {ends_at:.0}", noise.id);
        self.store.add_noise(&noise, entry(Some(id), &signature, "called normal", &what)).await?;
        self.close(id, signature).await?;
        Ok(noise)
    }

    pub(crate) async fn end_noise(&self, id: &str, signature: Signature) -> Reply<()> {
        let rules = self.store.noise(None, signature.at).await?;
        let incident = rules.iter().find(|rule| rule.id == id).map(|rule| rule.incident_id.as_str());
        let found = self.store.end_noise(id, entry(incident, &signature, "no longer normal", id)).await?;
        found.then_some(()).ok_or(Problem::missing("known noise"))
    }

    fn end_of(&self, until: &str, now: Timestamp) -> Reply<Timestamp> {
        let end = match duration(until) {
            Some(length) => now.checked_add(length).ok(),
            None => read_time(until, &self.config).ok(),
        };
        end.filter(|end| *end > now).ok_or(Problem::bad("`until` needs a time to come, or a length of time such as 2h"))
    }
}
