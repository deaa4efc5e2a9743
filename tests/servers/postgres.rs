//! A real PostgreSQL on a free loopback port.

use std::{fs, os::unix::fs::MetadataExt, process::Command};

pub(crate) struct Postgres {
    folder: tempfile::TempDir,
    port: u16,
    pub(crate) url: String,
}

impl Postgres {
    pub(crate) fn start() -> Self {
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = Self {
            folder: tempfile::tempdir().unwrap(),
            port,
            url: format!("postgres://forkdx@127.0.0.1:{port}/postgres"),
        };
        assert!(server.run("initdb", &["-A", "trust", "-U", "forkdx", "-E", "UTF8", "--no-sync"]), "initdb failed");
        server.up();
        server
    }

    /// PostgreSQL refuses to run as root.
    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        let installed =
            fs::read_dir("/usr/lib/postgresql").expect("run .ci/servers").map(|entry| entry.unwrap().path()).max();
        let program = installed.unwrap().join("bin").join(program);
        let mut command = Command::new("env");
        if fs::metadata("/proc/self").unwrap().uid() == 0 {
            Command::new("chown").arg("postgres").arg(self.folder.path()).status().unwrap();
            command.args(["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"]);
        }
        command
            .arg(program)
            .args(["-D", "data"])
            .args(arguments)
            .current_dir(&self.folder)
            .output()
            .unwrap()
            .status
            .success()
    }

    pub(crate) fn up(&self) {
        let options = format!("-p {} -h 127.0.0.1 -k ''", self.port);
        assert!(
            self.run("pg_ctl", &["start", "-w", "-l", "log", "-o", &options]),
            "{:?}",
            fs::read_to_string(self.folder.path().join("log"))
        );
    }

    /// As in a power cut.
    pub(crate) fn crash(&self) {
        self.run("pg_ctl", &["stop", "-m", "immediate"]);
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
