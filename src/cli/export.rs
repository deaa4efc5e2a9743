//! `forkdx incidents export`

use std::path::Path;

use anyhow::{Result, ensure};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Exit, print};
use crate::{
    client::Client,
    record::{Feedback, Incident},
    render::printable,
    source,
    text::counted,
};

/// A row of labels.csv: the case, its component and its fault.
type Label = [String; 3];

pub(super) async fn export(api: &Client, folder: &Path, target: Option<String>) -> Result<Exit> {
    source::check_unused(folder)?;
    let mut labels = Vec::new();
    for (id, feedback) in marked_incidents(api, target).await? {
        labels.extend(export_one(api, folder, &id, &feedback).await?);
    }
    ensure!(!labels.is_empty(), "no incident has been marked. Use `forkdx incidents mark`");
    let count = counted(labels.len(), "incident");
    std::fs::write(folder.join("labels.csv"), source::csv_table(["case", "component", "fault"], labels.into_iter())?)?;
    print(&format!("Exported {count}. Next: forkdx eval {} --forks 1,2,4,8\n", folder.display()))?;
    Ok(Exit::Done)
}

async fn marked_incidents(api: &Client, target: Option<String>) -> Result<Vec<(String, Feedback)>> {
    let mut marked = Vec::new();
    let mut offset = 0;
    loop {
        let mut reply = api.get(&["incidents"], json!({ "target": target, "offset": offset, "limit": 1000 })).await?;
        let page: Vec<Incident> = serde_json::from_value(reply["incidents"].take())?;
        if page.is_empty() {
            return Ok(marked);
        }
        offset += page.len();
        marked.extend(page.into_iter().filter_map(|incident| Some((incident.id, incident.feedback?))));
    }
}

/// Writes one incident's folder, and gives its label. One that cannot be exported is skipped, with a remark.
async fn export_one(api: &Client, folder: &Path, id: &str, feedback: &Feedback) -> Result<Option<Label>> {
    // The id becomes the name of a folder.
    ensure!(id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'), "that server is not forkdx");
    let Some(component) = &feedback.component else {
        eprintln!("Skipped {id}: its true component is unknown. Mark it again with --component.");
        return Ok(None);
    };
    match api.bytes(Method::GET, &["incidents", id, "folder"], Value::Null).await {
        Ok(archive) => source::unpack(&archive, &folder.join(id))?,
        Err(error) => {
            eprintln!("Skipped {id}: {}", printable(&error.to_string()));
            return Ok(None);
        }
    }
    Ok(Some([id.to_owned(), component.clone(), fault(api, id).await?]))
}

/// The kind of fault, or nothing if it is not known. It is read from the whole incident, which a list only sums up.
async fn fault(api: &Client, id: &str) -> Result<String> {
    let incident = api.get(&["incidents", id], Value::Null).await?;
    Ok(incident["feedback"]["anomaly_type"].as_str().unwrap_or_default().into())
}
