//! Incidents to diagnose, and ways to run forkdx on them.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use forkdx::{Config, Engine, FolderSource, Report, run_cycle};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub(crate) fn demo(name: &str) -> PathBuf {
    root().join("corpus/incidents").join(name)
}

pub(crate) fn config(forks: usize) -> Config {
    let mut config = Config::default();
    config.agent_diagnostic_forks = forks;
    config
}

pub(crate) async fn diagnose(path: impl Into<PathBuf>, forks: usize) -> Report {
    run_cycle(&Engine::new(config(forks)).unwrap(), &FolderSource::new(path)).await.unwrap()
}

/// A scratch folder.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A copy of a demo incident.
    pub(crate) fn of(name: &str) -> Self {
        let folder = Self::empty();
        for part in ["", "logs"] {
            for entry in
                fs::read_dir(demo(name).join(part)).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file())
            {
                folder.write(Path::new(part).join(entry.file_name()), fs::read(entry.path()).unwrap());
            }
        }
        folder
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path().join(file)).unwrap()
    }

    pub(crate) fn write(&self, file: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn edit(&self, file: &str, edit: impl FnOnce(String) -> String) -> &Self {
        self.write(file, edit(self.read(file)))
    }

    pub(crate) fn remove(&self, file: &str) -> &Self {
        let path = self.path().join(file);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    /// Runs the binary here.
    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        run(self.path(), arguments, &[])
    }
}

pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Run {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON: {}{}", self.out, self.err))
    }
}

pub(crate) fn run(folder: &Path, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_forkdx"));
    let output = command.current_dir(folder).env_clear().envs(variables.to_vec()).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// A report without what may differ between runs.
pub(crate) fn timeless(report: &impl serde::Serialize) -> Value {
    let mut report = serde_json::to_value(report).unwrap();
    for field in ["cycle_id", "started_at", "usage"] {
        report[field].take();
    }
    for source in report["sources"].as_array_mut().unwrap() {
        source["retrieved_at"].take();
    }
    report
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
