//! Stands in for the local models in a build without the `models` feature.

use std::path::Path;

use anyhow::{Result, bail};

const LEFT_OUT: &str = "this build has no local models. Build it with `cargo build --release`";

/// There is never one.
pub(super) enum Local {}

impl Local {
    pub(super) fn load(_cache: &Path) -> Result<Self> {
        bail!(LEFT_OUT)
    }

    pub(super) fn embed(&self, _text: &str) -> Result<Vec<f32>> {
        match *self {}
    }

    pub(super) fn judge(&self, _question: &str, _excerpt: &str) -> Result<f32> {
        match *self {}
    }

    pub(super) fn read(&self, _question: &str, _excerpt: &str) -> Result<f32> {
        match *self {}
    }
}

pub(crate) async fn download(_cache: &Path, _begun: impl Fn(&str)) -> Result<()> {
    bail!(LEFT_OUT)
}
