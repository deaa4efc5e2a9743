//! The pages with 100,000 stored incidents. The peer is the same service with one.

use std::{process::Command, time::Instant};

use anyhow::{Result, ensure};

use crate::{
    fixtures::{Folder, demo},
    running::Service,
};

const COPIES: &str = "CREATE TEMP TABLE n AS SELECT value, 'inc-' || value AS new FROM generate_series(1, 99999);
    INSERT INTO incidents SELECT new, target, 2, opened_at - value, opened_at, summary, replace(body, id, new) FROM incidents, n;
    INSERT INTO details SELECT new, report, '{}', picture FROM details, n;
    INSERT INTO audit SELECT NULL, time, actor, action, new, detail FROM audit, n;
    INSERT INTO outbox SELECT NULL, 'hook', new, new, 'delivered', 1, 0, NULL, NULL, '' FROM n;";

#[tokio::main]
pub(crate) async fn run() -> Result<()> {
    let folder = Folder::empty();
    folder.write(
        "forkdx.toml",
        format!("agent_diagnostic_forks = 4\n[[target]]\nname = 'shop'\nfolder = {:?}", demo("ambiguous")),
    );
    for stored in [1, 100_000] {
        if stored > 1 {
            ensure!(Command::new("sqlite3").arg(folder.path().join("forkdx.db")).arg(COPIES).status()?.success());
        }
        let service = Service::start(&folder).await;
        let incident = format!("/incidents/{}", service.incident(|_| true).await["id"].as_str().unwrap_or_default());
        for path in ["/incidents", "/incidents?target=shop&page=1900", "/incidents?text=no+such+words", &incident] {
            let mut times = Vec::new();
            for _ in 0..21 {
                let began = Instant::now();
                service.text(path).await;
                times.push(began.elapsed());
            }
            times.sort();
            println!("{stored} stored, {path}: median {:.1?}, slowest {:.1?}", times[10], times[20]);
        }
    }
    Ok(())
}
