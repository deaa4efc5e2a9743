//! The incidents that are built into the binary.

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use tempfile::TempDir;

static EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/corpus/incidents");

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    EXAMPLES.dirs().filter_map(|example| example.path().to_str())
}

/// A temporary folder that holds each example as a folder of its name.
pub(crate) fn unpacked() -> Result<TempDir> {
    let folder = TempDir::new()?;
    EXAMPLES.extract(folder.path()).context("cannot write the examples to a temporary folder")?;
    Ok(folder)
}
