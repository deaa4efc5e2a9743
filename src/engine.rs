//! What stays the same from one cycle to the next.

use std::sync::Arc;

use crate::{
    config::{Config, ConfigError},
    reasoner::{OfflineReasoner, Reasoner},
};

/// A checked config and a reasoner. It is cheap to clone, and runs any number of cycles at once.
#[derive(Clone)]
pub struct Engine {
    pub(crate) config: Arc<Config>,
    pub(crate) reasoner: Arc<dyn Reasoner>,
}

impl Engine {
    /// An engine with the offline reasoner, or the setting that cannot work.
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        config.check().map_err(|invalid| ConfigError::new("config", invalid))?;
        Ok(Self { config: Arc::new(config), reasoner: Arc::new(OfflineReasoner::new()) })
    }

    /// Replaces the reasoner.
    pub fn with_reasoner(self, reasoner: Arc<dyn Reasoner>) -> Self {
        Self { reasoner, ..self }
    }
}
