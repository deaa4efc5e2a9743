//! Puts any bytes into a file of an incident. The result must be a refusal, or a report that verifies.

use std::sync::LazyLock;

use forkdx::{Config, Engine, FolderSource, ForkStatus, run_cycle};

/// The bytes become each of `names` in turn.
pub fn diagnose(names: &[&str], bytes: &[u8]) {
    static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());
    static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(Config::default()).unwrap());
    for name in names {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        if let Ok(report) = RUNTIME.block_on(run_cycle(&ENGINE, &FolderSource::new(folder.path()))) {
            assert!(
                report.verification.ok && report.forks.iter().all(|fork| fork.status != ForkStatus::Failed),
                "{report:?}"
            );
        }
    }
}
