//! Reads a request's body.

use axum::body::Bytes;
use serde::de::DeserializeOwned;

use crate::service::problem::{Problem, Reply};

/// The body is read as JSON whatever the content type, since `curl -d` sends another. An empty body is an empty object.
pub(super) fn parsed<T: DeserializeOwned>(body: &Bytes) -> Reply<T> {
    serde_json::from_slice(if body.is_empty() { b"{}" } else { body })
        .map_err(|error| Problem::bad(format!("the body is not what this route takes: {error}")))
}
