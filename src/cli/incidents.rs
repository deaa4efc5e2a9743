//! `forkdx incidents`: a client of the service's API.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Exit, Format, export::export, json, print};
use crate::{
    client::Client,
    config::Config,
    record::{Incident, KnownNoise, Mark, Side},
    render::{incident, printable},
};

const LISTED: usize = 200;

#[derive(Args)]
pub(super) struct Incidents {
    #[command(subcommand)]
    action: Option<Action>,
    /// The service. Its token goes in FORKDX_TOKEN [default: the config's `listen`]
    #[arg(long, global = true, env = "FORKDX_SERVER", value_name = "URL")]
    server: Option<String>,
    /// A remark for the audit trail
    #[arg(long, global = true, default_value = "", hide_default_value = true)]
    note: String,
    /// Only this target
    #[arg(long, global = true)]
    target: Option<String>,
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
}

#[derive(Subcommand)]
enum Action {
    /// List incidents, open ones first (the default)
    List {
        /// Leave out resolved ones
        #[arg(long)]
        open: bool,
        /// The most to list
        #[arg(long, value_name = "N", default_value_t = LISTED)]
        limit: usize,
    },
    /// Show an incident and its report
    Show {
        /// The incident's id
        id: String,
    },
    /// Acknowledge an incident, which ends its reminders
    Ack {
        /// The incident's id
        id: String,
    },
    /// Decide for one side of a conflict, and so against all others
    Resolve {
        /// The incident's id
        id: String,
        /// The conflict's id, as `show` prints it
        conflict: String,
        /// The side that is right
        side: Side,
    },
    /// Decide that no side of a conflict is right
    Neither {
        /// The incident's id
        id: String,
    },
    /// Take back a step on an incident
    Undo {
        /// The incident's id
        id: String,
        /// The step to take back
        #[arg(value_parser = ["ack", "decision", "mark", "close"])]
        step: String,
    },
    /// Mark a diagnosis right or wrong
    Mark {
        /// The incident's id
        id: String,
        /// Your verdict on it
        diagnosis: Mark,
        /// The true cause
        #[arg(long)]
        component: Option<String>,
    },
    /// End an incident by hand
    Close {
        /// The incident's id
        id: String,
    },
    /// Call an incident's findings normal, and close it. They open no other unless they get clearly worse
    Normal {
        /// The incident's id
        id: String,
        /// A time, or a length of time such as 7d [default: 30d]
        #[arg(long, value_name = "TIME")]
        until: Option<String>,
    },
    /// List what has been called normal
    Noise {
        /// Take this one back
        #[arg(long, value_name = "ID")]
        undo: Option<String>,
    },
    /// Record a deploy or a config change
    Change {
        /// What was changed
        component: String,
        /// What was done
        description: String,
        /// When it was made [default: now]
        #[arg(long, value_name = "TIME")]
        at: Option<String>,
    },
    /// Start a cycle now
    Cycle,
    /// Tell nobody of an incident, a target or anything, until a time or for such as 2h
    Silence {
        /// A time, or a length of time
        until: String,
        /// Only this incident
        #[arg(long, value_name = "ID")]
        incident: Option<String>,
    },
    /// End a silence
    Unsilence {
        /// The silence's id
        id: String,
    },
    /// List the notifications that a receiver refused
    Notifications,
    /// Send again now what did not reach a receiver
    Retry {
        /// A notification's id, or a receiver's name for all of its own
        id: String,
        /// For a receiver that has left the config, the one that takes over its messages and its open pages
        #[arg(long, value_name = "RECEIVER")]
        to: Option<String>,
    },
    /// Give up on what did not reach a receiver
    Drop {
        /// A notification's id, or a receiver's name for all of its own
        id: String,
    },
    /// Print the audit trail as JSON Lines
    Audit,
    /// Write the incidents that were marked right or wrong as a set for `forkdx eval`
    Export {
        /// A new folder
        folder: PathBuf,
    },
}

impl Incidents {
    pub(super) async fn run(self, config: Config) -> Result<Exit> {
        let Self { action, server, note, target, format } = self;
        let api = Client::new(server, &config)?;
        let post = async |path: &[&str], body| api.json(Method::POST, path, body).await;
        let reply = match action.unwrap_or(Action::List { open: false, limit: LISTED }) {
            Action::List { open, limit } => {
                list(&api, json!({ "target": target, "open": open.then_some(true) }), limit).await?
            }
            Action::Close { id } => post(&["incidents", &id, "close"], json!({ "note": note })).await?,
            Action::Normal { id, until } => {
                post(&["incidents", &id, "normal"], json!({ "until": until, "note": note })).await?
            }
            Action::Noise { undo: None } => api.get(&["noise"], json!({ "target": target })).await?,
            Action::Noise { undo: Some(id) } => api.json(Method::DELETE, &["noise", &id], Value::Null).await?,
            Action::Show { id } => api.get(&["incidents", &id], Value::Null).await?,
            Action::Ack { id } => post(&["incidents", &id, "ack"], json!({ "note": note })).await?,
            Action::Resolve { id, conflict, side } => {
                post(&["incidents", &id, "conflicts", &conflict], json!({ "side": side, "note": note })).await?
            }
            Action::Neither { id } => {
                post(&["incidents", &id, "decision"], json!({ "neither": true, "note": note })).await?
            }
            Action::Undo { id, step } => {
                post(&["incidents", &id, "undo"], json!({ "step": step, "note": note })).await?
            }
            Action::Mark { id, diagnosis, component } => {
                post(
                    &["incidents", &id, "feedback"],
                    json!({ "diagnosis": diagnosis, "component": component, "note": note }),
                )
                .await?
            }
            Action::Change { component, description, at } => {
                let time = at.map(|text| super::live::moment(&text, &config)).transpose()?;
                post(
                    &["changes"],
                    json!({ "component": component, "description": description, "time": time, "target": target }),
                )
                .await?
            }
            Action::Cycle => post(&["cycles"], json!({ "target": target })).await?,
            Action::Silence { until, incident } => {
                post(&["silences"], json!({ "until": until, "incident_id": incident, "target": target, "note": note }))
                    .await?
            }
            Action::Unsilence { id } => api.json(Method::DELETE, &["silences", &id], Value::Null).await?,
            Action::Notifications => api.get(&["notifications"], json!({ "state": "parked" })).await?,
            Action::Retry { id, to: Some(to) } => post(&["receivers", &id, "retry"], json!({ "to": to })).await?,
            Action::Retry { id, to: None } => post(&[collection_of(&id), &id, "retry"], Value::Null).await?,
            Action::Drop { id } => post(&[collection_of(&id), &id, "drop"], Value::Null).await?,
            Action::Export { folder } => return export(&api, &folder, target).await,
            Action::Audit => return audit(&api).await,
        };
        print(&shown(reply, format)?)?;
        Ok(Exit::Done)
    }
}

/// A notification's id is a number, and anything else names a receiver.
fn collection_of(id: &str) -> &'static str {
    if id.parse::<u64>().is_ok() { "notifications" } else { "receivers" }
}

/// Up to `limit` incidents, however many pages that takes.
async fn list(api: &Client, mut filter: Value, limit: usize) -> Result<Value> {
    let mut all = Vec::new();
    loop {
        filter["offset"] = all.len().into();
        filter["limit"] = (limit - all.len()).min(1000).into();
        let mut page = api.get(&["incidents"], filter.clone()).await?;
        all.extend(serde_json::from_value::<Vec<Value>>(page["incidents"].take())?);
        if page["next_offset"].is_null() || all.len() >= limit {
            return Ok(json!({ "incidents": all, "next_offset": page["next_offset"] }));
        }
    }
}

fn noise_line(noise: &KnownNoise) -> String {
    let findings = Vec::from_iter(noise.findings.keys().cloned()).join("; ");
    let until = noise.ends_at.strftime("%F %H:%MZ");
    let by = &noise.signature.by;
    printable(&format!("{}  {}  normal until {until}, by {by}  {findings}", noise.id, noise.target)) + "\n"
}

/// A list or a rule, a line for each. `None` for any other reply.
fn lines(reply: &Value) -> Option<String> {
    let or = |lines: String, none: &str| if lines.is_empty() { none.to_owned() } else { lines };
    if let Ok(incidents) = Vec::<Incident>::deserialize(&reply["incidents"]) {
        let more =
            reply["next_offset"].as_u64().map(|count| format!("There are more than these {count}. Raise --limit.\n"));
        return Some(or(incidents.iter().map(incident::line).chain(more).collect(), "No incidents.\n"));
    }
    let rules = Vec::<KnownNoise>::deserialize(&reply["noise"])
        .or_else(|_| KnownNoise::deserialize(reply).map(|one| vec![one]));
    Some(or(rules.ok()?.iter().map(noise_line).collect(), "Nothing has been called normal.\n"))
}

fn shown(mut reply: Value, format: Format) -> Result<String> {
    let as_json = |reply: &Value| Ok(json(reply)?.lines().map(|line| printable(line) + "\n").collect());
    if format == Format::Json {
        return as_json(&reply);
    }
    if let Some(lines) = lines(&reply) {
        return Ok(lines);
    }
    let Ok(mut incident) = Incident::deserialize(&reply) else { return as_json(&reply) };
    let Ok(report) = serde_json::from_value(reply["report"].take()) else { return Ok(incident::receipt(&incident)) };
    incident.report = report;
    let notifications = reply["notifications"].as_array().into_iter().flatten();
    let parked = notifications.filter(|delivery| delivery["state"] == "parked").count();
    Ok(if format == Format::Markdown { incident.report.to_markdown() } else { incident::text(&incident, parked) })
}

async fn audit(api: &Client) -> Result<Exit> {
    let mut after = json!(0);
    loop {
        let page = String::from_utf8(api.bytes(Method::GET, &["audit"], json!({ "after": after })).await?)?;
        let Some(last) = page.lines().last() else { return Ok(Exit::Done) };
        after = serde_json::from_str::<Value>(last)?["id"].take();
        print(&page)?;
    }
}
