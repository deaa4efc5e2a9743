//! Several sources as one.

use async_trait::async_trait;
use futures::future::join_all;

use super::{Source, SourceError};
use crate::{config::Config, record::Telemetry};

/// One that cannot be read is a blind spot, as long as another gives metrics or logs.
pub(crate) struct Together(pub(crate) Vec<Box<dyn Source>>);

#[async_trait]
impl Source for Together {
    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError> {
        let (mut all, mut failure) = (Telemetry::default(), None);
        for result in join_all(self.0.iter().map(|source| source.read(config))).await {
            match result {
                Ok(part) => all.absorb(part),
                Err(error) => {
                    all.blind_spots.push(error.to_string());
                    failure.get_or_insert(error);
                }
            }
        }
        failure.filter(|_| all.series.is_empty() && all.logs.is_empty()).map_or(Ok(all), Err)
    }
}

impl Telemetry {
    pub(super) fn absorb(&mut self, part: Self) {
        let Self { series, logs, calls, changes, alerts, blind_spots, notes, spans } = part;
        spans.into_iter().for_each(|(component, spans)| self.spans.entry(component).or_default().extend(spans));
        self.series.extend(series);
        logs.into_iter().for_each(|(component, lines)| self.add_log(component, lines));
        self.calls.extend(calls);
        changes.into_iter().for_each(|changes| self.changes.get_or_insert_default().extend(changes));
        self.alerts.extend(alerts);
        self.blind_spots.extend(blind_spots);
        self.notes.extend(notes);
    }
}
