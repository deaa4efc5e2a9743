//! Reads traces from a live server. A new kind of server is a file in this folder, and a row in `SERVERS`.

mod jaeger;
mod jaeger_v1;
mod kept;
mod sample;
mod server;
mod tempo;

pub(crate) use self::{sample::TraceSource, server::TraceServer};
use super::SourceError;
use crate::text::listed;

/// A row gives its server a flag, such as `--tempo`, and a `type` in the `[traces]` table.
pub(crate) const SERVERS: &[&dyn TraceServer] = &[&jaeger::Jaeger, &tempo::Tempo];

impl TraceSource {
    /// A source for the kind of server that `config` names. It reads around `at`, or up to now.
    pub(crate) fn new(config: crate::config::TracesConfig, at: Option<jiff::Timestamp>) -> Result<Self, SourceError> {
        match SERVERS.iter().find(|server| server.key() == config.kind.to_lowercase()) {
            Some(server) => Self::of_server(*server, config, at),
            None => {
                let known = listed(SERVERS.iter().map(|server| server.key()));
                Err(SourceError::BadInput(format!("`traces` has the type `{}`. The types are {known}", config.kind)))
            }
        }
    }
}
