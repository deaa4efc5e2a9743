//! Past incidents from a labelled set of folders, such as `forkdx incidents export` writes.
//!
//! It reads folders, and a cache.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use async_trait::async_trait;
use futures::{StreamExt, stream};
use walkdir::WalkDir;

use crate::{
    cache,
    cache::Cached,
    cause::most_similar,
    config::Redactor,
    cycle::run_cycle,
    engine::{Engine, Recall},
    eval,
    record::{ANALYSIS, Imprint, Kept, Remembered, SimilarIncident, digest},
    source::{FolderSource, read_text},
    text::{clip, some_of},
};

/// Each must be read once, so of a larger set only this many are compared.
const MOST_CASES: usize = 300;
const READ_AT_ONCE: usize = 4;

struct Case {
    name: String,
    path: PathBuf,
    component: String,
    fault: String,
}

pub(crate) struct PastFolders {
    cases: Vec<Case>,
    /// It has no model, no documents and no past of its own.
    engine: Engine,
}

impl PastFolders {
    /// `today` is the folder that is being diagnosed, whose own label must not be seen.
    pub(crate) fn open(set: &Path, today: Option<&Path>, engine: &Engine) -> Result<Self> {
        let all = eval::sets(set, eval::Unlabelled::Skip)?.into_iter().flat_map(|set| set.cases);
        let labelled = |case: eval::Case| {
            Some(Case { component: case.component?, name: case.name, path: case.path, fault: case.fault })
        };
        let mut cases: Vec<Case> = all.filter_map(labelled).collect();
        ensure!(
            !cases.is_empty(),
            "{} has no labels.csv that names a component. `forkdx incidents export` writes one",
            set.display()
        );
        if let Some(today) = today.and_then(|today| today.canonicalize().ok()) {
            cases.retain(|case| !case.path.canonicalize().is_ok_and(|path| today.starts_with(path)));
        }
        let engine = engine.without_model().adjusted(|config| config.agent_diagnostic_forks = 1);
        Ok(Self { cases, engine: engine.with_corpus(Default::default()) })
    }

    async fn remember(&self, case: &Case) -> Result<Remembered> {
        let Remembered { mut incident, imprint } = self.findings(&case.path).await?;
        incident.id.clone_from(&case.name);
        incident.component.clone_from(&case.component);
        let labelled = serde_json::from_value(case.fault.clone().into()).ok();
        incident.anomaly_type = labelled.or(imprint.kinds.get(&case.component).copied()).unwrap_or_default();
        // A folder that the service exported also has what operators noted, and when the incident was resolved.
        if let Ok(text) = read_text(&case.path.join(Kept::FILE))
            && let Ok(Kept { incident: kept, .. }) = serde_json::from_str(&text)
        {
            incident.note = clip(&Redactor::new(&self.engine.config).mask(&kept.notes()), 1000).to_owned();
            let lasted = kept.resolved_at.map(|end| end.duration_since(kept.opened_at).as_secs());
            incident.lasted_seconds = incident.lasted_seconds.max(lasted);
        }
        Ok(Remembered { incident, imprint })
    }

    /// What the folder's telemetry shows. It is cached until a file of it changes.
    async fn findings(&self, folder: &Path) -> Result<Remembered> {
        let place = self.engine.config.cache_folder().map(|cache| cache.join("incidents").join(cache_key(folder)));
        if let Some(Cached::Found(content)) = place.as_deref().map(cache::read)
            && let Ok(known) = serde_json::from_slice(&content)
        {
            return Ok(known);
        }
        let report = run_cycle(&self.engine, &FolderSource::new(folder)).await?;
        let incident = SimilarIncident {
            began_at: report.window.map(|window| window.onset),
            lasted_seconds: report.window.map(|window| window.end.duration_since(window.onset).as_secs()),
            ..SimilarIncident::default()
        };
        let found = Remembered { incident, imprint: report.picture.imprint };
        if let Some(Err(error)) = place.map(|place| cache::write(&place, &serde_json::to_vec(&found)?)) {
            tracing::debug!(%error, "a past incident was not cached");
        }
        Ok(found)
    }
}

/// Differs whenever a file of the folder does, or the analysis.
fn cache_key(folder: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let files = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().flatten();
    let stamps = files.filter_map(|file| {
        let about = file.metadata().ok()?;
        Some(format!("{:?} {} {:?}", file.path(), about.len(), about.modified().ok()))
    });
    digest(stamps.chain([format!("{} {ANALYSIS}", env!("CARGO_PKG_VERSION"))]))
}

#[async_trait]
impl Recall for PastFolders {
    async fn similar(&self, today: &Imprint) -> (Vec<SimilarIncident>, Vec<String>) {
        // Those whose cause is a suspect today come first, and then the last in the set.
        let mut places: Vec<usize> = (0..self.cases.len()).rev().collect();
        places.sort_by_key(|at| !today.scores.contains_key(&self.cases[*at].component));
        let read = |at: usize| async move { (at, self.remember(&self.cases[at]).await) };
        let results: Vec<_> = stream::iter(places).take(MOST_CASES).map(read).buffered(READ_AT_ONCE).collect().await;

        let mut found = Vec::new();
        let mut unread = Vec::new();
        let mut notes = Vec::new();
        for (at, result) in results {
            match result {
                Ok(remembered) => found.push(remembered),
                Err(_) => unread.push(self.cases[at].name.clone()),
            }
        }
        if !unread.is_empty() {
            notes.push(format!(
                "These past incidents cannot be read: {}. `forkdx check` on one says why.",
                some_of(&unread, 5)
            ));
        }
        if self.cases.len() > MOST_CASES {
            notes.push(format!("Only {MOST_CASES} of the {} past incidents were compared.", self.cases.len()));
        }
        (most_similar(today, found), notes)
    }
}
