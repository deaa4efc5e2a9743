//! Reads what `kubectl get` writes as JSON or YAML: objects and lists of them, one after another.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::gather;
use crate::record::cluster::{Cluster, View};

/// What tells a list from an object, and one kind from another.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Heading<'a> {
    api_version: String,
    kind: String,
    pub(super) metadata: Paging,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
    /// Of a refusal that was saved in place of an answer.
    message: Option<&'a RawValue>,
    /// In a list that forkdx saved.
    forkdx: Option<View>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Paging {
    /// Empty on the last page.
    #[serde(rename = "continue")]
    pub(super) next: String,
}

pub(super) fn json(text: &str, cluster: &mut Cluster) -> Result<()> {
    for document in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let document = match document {
            Err(error) if error.is_eof() => bail!("it is cut off at line {}. Export it again", error.line()),
            document => document.context("it is not valid JSON")?,
        };
        add(document.get(), cluster)?;
    }
    Ok(())
}

pub(super) fn yaml(text: &str, cluster: &mut Cluster) -> Result<()> {
    // The size of the file is limited already, so the parser needs no limits of its own.
    let budget = serde_saphyr::budget! {
        max_events: usize::MAX,
        max_nodes: usize::MAX,
        max_documents: usize::MAX,
        max_total_scalar_bytes: usize::MAX
    };
    // An excerpt in an error could show a secret.
    let options = serde_saphyr::options! { budget: budget, with_snippet: false, strict_booleans: true };
    let documents: Vec<Value> =
        serde_saphyr::from_multiple_with_options(text, options).context("it is not valid YAML")?;
    documents.iter().try_for_each(|document| add(&document.to_string(), cluster).map(drop))
}

/// Adds an object or a list, and says where the list goes on.
pub(super) fn add(json: &str, cluster: &mut Cluster) -> Result<Paging> {
    let heading: Heading<'_> = serde_json::from_str(json).context("it holds something that is no Kubernetes object")?;
    // In YAML, a list's kind comes after its items.
    ensure!(!heading.kind.is_empty(), "it has no `kind`, so it is cut off or is not kubectl's. Export it again");
    if heading.kind == "Status" {
        bail!("it holds a refusal in place of objects: {}", heading.message.map_or("", RawValue::get));
    }
    let Some(listed) = heading.kind.strip_suffix("List") else {
        gather::add(cluster, &heading.api_version, &heading.kind, json)?;
        return Ok(Paging::default());
    };
    for item in heading.items.into_iter().flatten().map(RawValue::get) {
        // The items of a plain `List` name their own kinds, and those of a `PodList` do not.
        match listed {
            "" => add(item, cluster).map(drop)?,
            kind => gather::add(cluster, &heading.api_version, kind, item)?,
        }
    }
    if let Some(view) = heading.forkdx {
        cluster.view = view;
    }
    Ok(heading.metadata)
}
