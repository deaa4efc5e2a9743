//! The pages with 100,000 stored incidents. The peer is the same service with 1,000.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use crate::{
    fixtures::{Folder, demo},
    running::Service,
};

/// Copies the one open incident, as resolved, until there are `count`.
fn copies(count: usize) -> String {
    format!(
        "CREATE TEMP TABLE n AS SELECT value, 'inc-' || value AS new FROM generate_series(2, {count});
        INSERT INTO incidents
            SELECT new, target, 2, opened_at - value, opened_at, summary, replace(body, id, new), value % 4 FROM incidents, n;
        INSERT INTO details SELECT new, '', '', '' FROM n;
        INSERT INTO audit SELECT NULL, time, actor, action, new, detail FROM audit, n;
        INSERT INTO outbox (receiver, incident_id, dedup_key, state, due_at, body)
            SELECT 'out', new, new, 'delivered', value, '' FROM n;"
    )
}

/// A service with so many incidents, and the path of the open one.
async fn stored(count: usize) -> Result<(Folder, Service, String)> {
    let folder = Folder::empty();
    let tables = format!(
        "[[notify]]\nname = 'out'\ntype = 'stdout'\n[[target]]\nname = 'shop'\nfolder = {:?}",
        demo("ambiguous")
    );
    folder.write("forkdx.toml", format!("agent_diagnostic_forks = 4\n{tables}"));
    let incident = Service::start(&folder).await.incident(|_| true).await;
    ensure!(Command::new("sqlite3").arg(folder.path().join("forkdx.db")).arg(copies(count)).status()?.success());
    let service = Service::start(&folder).await;
    Ok((folder, service, format!("/incidents/{}", incident["id"].as_str().unwrap_or_default())))
}

async fn median(service: &Service, path: &str) -> Duration {
    let mut times = Vec::new();
    for _ in 0..101 {
        let began = Instant::now();
        service.text(path).await;
        times.push(began.elapsed());
    }
    times.sort();
    times[50]
}

#[tokio::main]
pub(crate) async fn run() -> Result<()> {
    let (_small_folder, small, small_incident) = stored(1000).await?;
    let (_large_folder, large, large_incident) = stored(100_000).await?;
    let lists = ["", "?order=severity", "?severity=HIGH", "?target=shop&page=10", "?text=no+such+words"];
    let paths = lists.map(|query| format!("/incidents{query}")).into_iter().chain(["/status".into()]);
    for (few, many) in paths.map(|path| (path.clone(), path)).chain([(small_incident, large_incident)]) {
        let (before, after) = (median(&small, &few).await, median(&large, &many).await);
        println!(
            "{many}: {before:.1?} with 1,000, {after:.1?} with 100,000: {:.2} times",
            after.div_duration_f64(before)
        );
    }
    Ok(())
}
