//! The weights by which checks become a probability, as `forkdx eval --fit` writes them.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use serde::{Deserialize, Serialize};

/// A weight that is left out has its unfitted value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Weights {
    /// The score of "none of these".
    pub(crate) none_of_these: Option<f64>,
    /// By hypothesis.
    pub(crate) prior: BTreeMap<String, f64>,
    pub(crate) check: BTreeMap<String, f64>,
}

/// The weights in the file at the path that the config gives.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "PathBuf")]
pub(crate) struct WeightsFile(pub(crate) Arc<Weights>);

impl TryFrom<PathBuf> for WeightsFile {
    type Error = String;

    fn try_from(path: PathBuf) -> Result<Self, String> {
        let text = std::fs::read_to_string(&path).map_err(|error| error.to_string());
        let weights = text.and_then(|text| toml::from_str(&text).map_err(|error| error.message().replace('`', "'")));
        weights.map(|weights| Self(Arc::new(weights))).map_err(|error| format!("{}: {error}", path.display()))
    }
}

impl super::Config {
    /// The user's, or else the built-in ones.
    pub(crate) fn weights(&self) -> &Weights {
        static BUILT_IN: LazyLock<Weights> = LazyLock::new(|| {
            toml::from_str(include_str!("../../config/weights.toml")).expect("valid built-in weights")
        });
        self.weights.as_ref().map_or(&BUILT_IN, |file| &file.0)
    }
}
