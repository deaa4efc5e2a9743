//! `forkdx check`

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::{Exit, Format, json, live::Live, print};
use crate::{
    config::{Config, Redactor},
    reasoner::{ModelReasoner, Wire},
    record::counted,
    render::printable,
    source::{Corpus, PrometheusSource, Source, some_of},
};

#[derive(Args)]
pub(super) struct Check {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    live: Live,
}

#[derive(Serialize)]
struct Line {
    service: &'static str,
    ok: bool,
    /// What was found or, if it is not ok, how to fix it.
    detail: String,
}

impl Line {
    fn new(service: &'static str, result: Result<String, String>) -> Self {
        Self { service, ok: result.is_ok(), detail: result.unwrap_or_else(|problem| problem) }
    }
}

impl Check {
    /// A config that does not load has stopped the program before this.
    pub(super) async fn run(self, mut config: Config) -> Result<Exit> {
        let server = self.live.source(&mut config)?;
        let mut lines =
            vec![Line::new("config", Ok(format!("valid, with {}", counted(config.agent_diagnostic_forks, "fork"))))];
        lines.extend(corpus(&config).await);
        lines.extend(models(&config).await);
        if let Some(server) = server {
            lines.extend(prometheus(&server, &config).await);
        }
        lines.extend(service(&config).await);
        let redactor = Redactor::new(&config);
        lines.iter_mut().for_each(|line| redactor.mask_in_place(&mut line.detail));
        let ok = lines.iter().all(|line| line.ok);
        let shown = |line: &Line| {
            format!("{:<5}{:<11}{}\n", if line.ok { "ok" } else { "FAIL" }, line.service, printable(&line.detail))
        };
        print(&if self.format == Format::Json {
            json(&json!({ "ok": ok, "checks": lines }))?
        } else {
            lines.iter().map(shown).collect()
        })?;
        Ok(if ok { Exit::Done } else { Exit::CouldNotDiagnose })
    }
}

async fn corpus(config: &Config) -> Vec<Line> {
    let results = match Corpus::load(config).await {
        Ok(corpus) => {
            let skipped =
                corpus.notes().into_iter().map(|note| Err(format!("{note} Fix it, or take it out of `corpus`")));
            [Ok(format!("the built-in documents, and {} of your own", corpus.own_documents()))]
                .into_iter()
                .chain(skipped)
                .collect()
        }
        Err(error) => vec![Err(format!("{error}. Correct `corpus` in the config"))],
    };
    results.into_iter().map(|result| Line::new("corpus", result)).collect()
}

async fn models(config: &Config) -> Vec<Line> {
    let Some(model) = &config.model else {
        return vec![Line::new("model", Ok("none, so the offline reasoner answers".into()))];
    };
    let results =
        ModelReasoner::new(model, config, Wire::Live).check().await.into_iter().map(|(name, result)| match result {
            Ok(()) => Ok(format!("{name} answers in valid JSON")),
            Err(error) if error.is_transient() => {
                Err(format!("{name}: {error}. Check that the server is running, and `base_url` and `timeout`"))
            }
            Err(error) => Err(format!("{name}: {error}")),
        });
    results.map(|result| Line::new("model", result)).collect()
}

async fn prometheus(server: &PrometheusSource, config: &Config) -> Vec<Line> {
    let results = match server.read(config).await {
        Ok(telemetry) => {
            let mut components: Vec<String> = telemetry.series.iter().map(|series| series.component.clone()).collect();
            components.sort();
            components.dedup();
            let packs = format!("packs: {}", Vec::from_iter(server.packs().await).join(", "));
            let found = format!(
                "{} series of {}: {}",
                telemetry.series.len(),
                counted(components.len(), "component"),
                some_of(&components, 40)
            );
            [Ok(packs), Ok(found)].into_iter().chain(telemetry.blind_spots.into_iter().map(Err)).collect()
        }
        Err(error) => vec![Err(error.to_string())],
    };
    results.into_iter().map(|result| Line::new("prometheus", result)).collect()
}

/// Receivers are not sent anything, since that could wake someone.
async fn service(config: &Config) -> Vec<Line> {
    if config.target.is_empty() {
        return Vec::new();
    }
    let ready = format!("ready to listen on {}, with {}", config.listen, counted(config.notify.len(), "receiver"));
    let mut lines =
        vec![Line::new("service", crate::service::check(config).map(|_| ready).map_err(|error| error.to_string()))];
    for target in &config.target {
        let read = async { crate::service::source_of(target)?.read(config).await };
        let result = match read.await {
            Ok(telemetry) if telemetry.end().is_none() => Err("its source has no data".into()),
            Ok(telemetry) => {
                telemetry.blind_spots.first().cloned().map_or(Ok(format!("{} series", telemetry.series.len())), Err)
            }
            Err(error) => Err(error.to_string()),
        };
        let named = |detail: String| format!("{}: {detail}", target.name);
        lines.push(Line::new("target", result.map(named).map_err(named)));
    }
    lines
}
