//! Starts the config's MCP servers for one diagnosis, and calls the tools that it lists. Nothing that they say is trusted.

use std::{collections::BTreeMap, process::Stdio, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use futures::future::join_all;
use rmcp::{
    RoleClient, ServiceExt,
    model::{CallToolRequestParams, Tool as ListedTool},
    service::RunningService,
    transport::TokioChildProcess,
};
use tokio::{process::Command, time::timeout};

use crate::{
    config::{Config, McpServer, Redactor},
    record::{Closer, Document, OfferedTool, Probe, ProbeStatus, Tool},
    text::clip,
};

const ANSWER_BYTES: usize = 4000;
const DESCRIPTION_BYTES: usize = 400;
const SCHEMA_BYTES: usize = 1000;
const MESSAGE_BYTES: usize = 8 << 20;

type Client = RunningService<RoleClient, ()>;

/// Dropping it ends the servers.
#[derive(Default)]
pub(crate) struct Toolbox {
    servers: BTreeMap<String, (McpServer, Client)>,
    /// Where the tools and their answers are kept.
    closer: Arc<Closer>,
    redactor: Redactor,
}

impl Toolbox {
    /// A saved folder has its own record of the tools, so no server is started for it.
    pub(crate) async fn open(config: &Config, closer: Arc<Closer>) -> Self {
        let mut toolbox = Self { servers: BTreeMap::new(), closer, redactor: Redactor::new(config) };
        if toolbox.closer.tools().is_saved {
            return toolbox;
        }
        let started = join_all(config.mcp_server.iter().map(|server| within_time(server, start(server)))).await;
        *toolbox.closer.tools() = Default::default();
        for (server, started) in config.mcp_server.iter().zip(started) {
            match started {
                Ok((client, listed)) => {
                    toolbox.offer(server, &listed);
                    toolbox.servers.insert(server.name.clone(), (server.clone(), client));
                }
                Err(error) => {
                    let why = toolbox
                        .masked(&format!("the MCP server {} did not start: {error:#}", server.name), DESCRIPTION_BYTES);
                    toolbox.closer.tools().unavailable.push(why);
                }
            }
        }
        toolbox
    }

    fn offer(&self, server: &McpServer, listed: &[ListedTool]) {
        let mut log = self.closer.tools();
        for name in &server.tools {
            match listed.iter().find(|tool| tool.name == **name) {
                Some(tool) => log.offered.push(OfferedTool {
                    tool: format!("{}.{name}", server.name),
                    description: self.masked(tool.description.as_deref().unwrap_or_default(), DESCRIPTION_BYTES),
                    arguments: clip(
                        &self.redactor.mask_keys(&serde_json::json!(*tool.input_schema).to_string()),
                        SCHEMA_BYTES,
                    )
                    .into(),
                }),
                None => log.unavailable.push(format!("the MCP server {} has no tool {name}", server.name)),
            }
        }
    }

    fn masked(&self, text: &str, bytes: usize) -> String {
        clip(&self.redactor.mask(text), bytes).to_owned()
    }

    /// Calls the tool, if `probe` names one, and keeps what it answers.
    pub(crate) async fn fetch(&self, probe: &Probe) {
        let Probe::External { tool, arguments } = probe else { return };
        let (server, name) = tool.split_once('.').unwrap_or_default();
        let allowed = self.servers.get(server).filter(|(config, _)| config.tools.iter().any(|listed| listed == name));
        let Some((config, client)) = allowed else { return };
        let document = match within_time(config, call(client, name, arguments)).await {
            Ok(text) => {
                let shown = self.masked(text.trim(), ANSWER_BYTES);
                let status = if shown.is_empty() { ProbeStatus::Empty } else { ProbeStatus::Found };
                Document { truncated: text.len() > ANSWER_BYTES, ..Document::new(Tool::External, status, shown) }
            }
            Err(error) => {
                let why = self.masked(&format!("the tool {tool} failed: {error:#}"), DESCRIPTION_BYTES);
                Document::new(Tool::External, ProbeStatus::Blind, why)
            }
        };
        self.closer.tools().answers.push(Document {
            probe: Some(probe.clone()),
            location: Some(tool.clone()),
            ..document
        });
    }
}

async fn within_time<T>(server: &McpServer, work: impl Future<Output = Result<T>>) -> Result<T> {
    let late = |_| anyhow!("it did not answer in {} s", server.timeout);
    timeout(Duration::from_secs_f64(server.timeout), work).await.map_err(late)?
}

/// It gets none of forkdx's own keys.
async fn start(server: &McpServer) -> Result<(Client, Vec<ListedTool>)> {
    let passed = server.env.iter().map(String::as_str).chain(["PATH", "HOME"]);
    let mut command = Command::new(&server.command);
    command
        .args(&server.args)
        .env_clear()
        .envs(passed.filter_map(|name| Some((name, std::env::var_os(name)?))))
        .kill_on_drop(true);
    let process = TokioChildProcess::builder(command).stderr(Stdio::null()).max_line_length(MESSAGE_BYTES);
    let (transport, _) = process.spawn().with_context(|| format!("cannot run {}", server.command))?;
    let client = ().serve(transport).await?;
    let tools = client.list_all_tools().await?;
    Ok((client, tools))
}

async fn call(client: &Client, tool: &str, arguments: &str) -> Result<String> {
    let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(serde_json::from_str(arguments)?);
    let result = client.call_tool(request).await?;
    let mut texts: Vec<String> = result.content.iter().filter_map(|part| Some(part.as_text()?.text.clone())).collect();
    texts.extend(result.structured_content.filter(|_| texts.is_empty()).map(|content| content.to_string()));
    ensure!(result.is_error != Some(true), "{}", texts.join(" "));
    Ok(texts.join("\n"))
}
