//! `forkdx check`

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::{
    Exit, Format, json,
    live::{Live, Servers},
    print,
};
use crate::{
    config::{Config, Product, Redactor},
    corpus::Corpus,
    detect::tidy,
    probe::Toolbox,
    reasoner::{ModelReasoner, Transport},
    record::{Closer, Telemetry},
    render::printable,
    source::{FolderSource, PrometheusSource, Source, SourceError, of_target, overview},
    system::coverage::Coverage,
    text::{counted, some_of},
};

#[derive(Args)]
pub(super) struct Check {
    /// Show how this incident folder or file is understood, and check nothing else
    path: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    live: Live,
}

#[derive(Serialize)]
struct Line {
    service: String,
    ok: bool,
    /// What was found or, if it is not ok, how to fix it.
    detail: String,
}

impl Line {
    fn new(service: &str, result: Result<String, String>) -> Self {
        Self { service: service.to_owned(), ok: result.is_ok(), detail: result.unwrap_or_else(|problem| problem) }
    }

    fn to_text(&self) -> String {
        let status = if self.ok { "ok" } else { "FAIL" };
        format!("{status:<5}{:<11}{}\n", self.service, printable(&self.detail))
    }
}

impl Check {
    /// A config that does not load has stopped the program before this.
    pub(super) async fn run(self, mut config: Config) -> Result<Exit> {
        let mut lines = match self.path {
            Some(path) => folder(FolderSource::new(path).read(&config).await?, &config),
            None => everything(self.live.servers(&mut config).await?, &config).await,
        };
        let redactor = Redactor::new(&config);
        for line in &mut lines {
            redactor.mask_in_place(&mut line.detail);
        }
        let ok = lines.iter().all(|line| line.ok);
        let text = match self.format {
            Format::Json => json(&json!({ "ok": ok, "checks": lines }))?,
            _ => lines.iter().map(Line::to_text).collect(),
        };
        print(&text)?;
        Ok(if ok { Exit::Done } else { Exit::CouldNotDiagnose })
    }
}

fn folder(telemetry: Telemetry, config: &Config) -> Vec<Line> {
    let mut lines = Vec::new();
    for (subject, detail) in overview(&telemetry, config) {
        lines.push(Line::new(subject, Ok(detail)));
    }
    lines.extend(coverage(telemetry.clone(), config));
    for (name, format) in &telemetry.files {
        lines.push(Line::new("file", Ok(format!("{name}: {}", format.unwrap_or("not read")))));
    }
    for spot in &telemetry.blind_spots {
        lines.push(Line::new("blind", Err(spot.clone())));
    }
    if telemetry.end().is_none() {
        lines.push(Line::new("blind", Err("it has no metrics, logs or traces".into())));
    }
    lines
}

/// A line on what can be seen of each component, and one on the widest gap.
fn coverage(mut telemetry: Telemetry, config: &Config) -> Vec<Line> {
    const LISTED: usize = 200;
    tidy(&mut telemetry, config);
    let coverage = Coverage::of(&telemetry, config);
    let details = coverage.sights.iter().take(LISTED).map(ToString::to_string).chain(coverage.note());
    details.map(|detail| Line::new("coverage", Ok(detail))).collect()
}

async fn everything(servers: Servers, config: &Config) -> Vec<Line> {
    let forks = counted(config.agent_diagnostic_forks, "fork");
    let mut lines = vec![Line::new("config", Ok(format!("valid, with {forks}")))];
    lines.extend(config.products.iter().map(|own| product(&own.0)));
    lines.extend(corpus(config).await);
    lines.extend(models(config).await);
    lines.extend(embeddings(config).await);
    lines.extend(mcp_servers(config).await);
    if let Some(server) = servers.prometheus {
        lines.extend(prometheus(&server, config).await);
    }
    for (name, source) in servers.others {
        lines.push(Line::new(&name, tried(Ok(source), config).await));
    }
    lines.extend(service(config).await);
    lines
}

fn product(product: &Product) -> Line {
    let faults = counted(product.faults.len(), "fault");
    let queries = counted(product.queries.len(), "PromQL expression");
    Line::new("product", Ok(format!("{} is valid, with {faults} and {queries}", product.location)))
}

/// Reads a source once, and says what it has or what is wrong.
async fn tried(source: Result<Box<dyn Source>, SourceError>, config: &Config) -> Result<String, String> {
    let source = source.map_err(|error| error.to_string())?;
    let telemetry = source.read(config).await.map_err(|error| error.to_string())?;
    if let Some(spot) = telemetry.blind_spots.first() {
        return Err(spot.clone());
    }
    if telemetry.end().is_none() {
        return Err("its source has no data".into());
    }
    let (subject, detail) = overview(&telemetry, config).swap_remove(0);
    Ok(format!("{subject} {detail}"))
}

async fn corpus(config: &Config) -> Vec<Line> {
    let line = |result| Line::new("corpus", result);
    let corpus = match Corpus::load(config).await {
        Ok(corpus) => corpus,
        Err(error) => return vec![line(Err(format!("{error}. Correct `corpus` in the config")))],
    };
    let mut lines = vec![line(Ok(format!("the built-in documents, and {} of your own", corpus.own_documents())))];
    for note in corpus.notes() {
        lines.push(line(Err(format!("{note} Fix it, or take it out of `corpus`"))));
    }
    lines
}

async fn embeddings(config: &Config) -> Option<Line> {
    let result = crate::corpus::try_embeddings(config).await?;
    Some(Line::new(
        "embeddings",
        result.map(|width| format!("vectors of {width} numbers")).map_err(|error| format!("{error:#}")),
    ))
}

async fn mcp_servers(config: &Config) -> Vec<Line> {
    let closer = Arc::new(Closer::default());
    Toolbox::open(config, closer.clone()).await;
    let log = closer.tools().clone();
    let offered = log.offered.into_iter().map(|offered| Ok(format!("a model may call {}", offered.tool)));
    offered.chain(log.unavailable.into_iter().map(Err)).map(|result| Line::new("mcp_server", result)).collect()
}

async fn models(config: &Config) -> Vec<Line> {
    let Some(model) = &config.model else {
        return vec![Line::new("model", Ok("none, so the offline reasoner answers".into()))];
    };
    let results =
        ModelReasoner::new(model, config, Transport::Live).check().await.into_iter().map(
            |(name, result)| match result {
                Ok(()) => Ok(format!("{name} answers in valid JSON")),
                Err(error) if error.is_transient() => {
                    Err(format!("{name}: {error}. Check that the server is running, and `base_url` and `timeout`"))
                }
                Err(error) => Err(format!("{name}: {error}")),
            },
        );
    results.map(|result| Line::new("model", result)).collect()
}

async fn prometheus(server: &PrometheusSource, config: &Config) -> Vec<Line> {
    let line = |result| Line::new("prometheus", result);
    let telemetry = match server.read(config).await {
        Ok(telemetry) => telemetry,
        Err(error) => return vec![line(Err(error.to_string()))],
    };
    let mut components: Vec<String> = telemetry.series.iter().map(|series| series.component.clone()).collect();
    components.sort();
    components.dedup();
    let count = counted(components.len(), "component");
    let mut lines = vec![
        line(Ok(format!("packs: {}", Vec::from_iter(server.packs().await).join(", ")))),
        line(Ok(format!("{} series of {count}: {}", telemetry.series.len(), some_of(&components, 40)))),
    ];
    lines.extend(coverage(telemetry.clone(), config));
    for spot in telemetry.blind_spots {
        lines.push(line(Err(spot)));
    }
    lines
}

/// Receivers are not sent anything, since that could wake someone.
async fn service(config: &Config) -> Vec<Line> {
    if config.target.is_empty() {
        return Vec::new();
    }
    let ready = format!("ready to listen on {}, with {}", config.listen, counted(config.notify.len(), "receiver"));
    let mut lines =
        vec![Line::new("service", crate::service::check(config).map(|_| ready).map_err(|error| error.to_string()))];
    for target in config.target.iter() {
        let result = tried(of_target(target), config).await;
        let named = |detail: String| format!("{}: {detail}", target.name);
        lines.push(Line::new("target", result.map(named).map_err(named)));
    }
    lines
}
