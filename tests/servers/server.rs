//! A real server on a free loopback port, stopped when the test ends.

use std::{
    net::TcpListener,
    process::{Child, Command},
    time::Duration,
};

pub(crate) struct Server {
    pub(crate) process: Child,
    pub(crate) url: String,
}

pub(crate) fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// What must stand before a server that refuses to run as root. It is given `folder`.
pub(crate) fn as_user(folder: &std::path::Path) -> Vec<&'static str> {
    if std::os::unix::fs::MetadataExt::uid(&std::fs::metadata("/proc/self").unwrap()) != 0 {
        return Vec::new();
    }
    assert!(Command::new("chown").args(["-R", "nobody"]).arg(folder).status().unwrap().success());
    vec!["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
}

impl Server {
    /// `{port}` in an argument becomes the port. It returns once the route `ready` answers 200 or, if that is no
    /// route, once the server has logged it.
    pub(crate) async fn start(program: &str, arguments: &[&str], ready: &str) -> Self {
        let port = free_port().to_string();
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut command = Command::new(program);
        command.args(arguments.iter().map(|argument| argument.replace("{port}", &port)));
        let process = command.stdout(log.reopen().unwrap()).stderr(log.reopen().unwrap()).spawn();
        let process = process.unwrap_or_else(|error| panic!("cannot start {program}: {error}. Run .ci/servers"));
        let mut server = Self { process, url: format!("http://127.0.0.1:{port}") };
        for _ in 0..600 {
            let is_ready = match ready.starts_with('/') {
                true => {
                    reqwest::get(format!("{}{ready}", server.url)).await.is_ok_and(|reply| reply.status().is_success())
                }
                false => std::fs::read_to_string(&log).unwrap().contains(ready),
            };
            if is_ready {
                return server;
            }
            if server.process.try_wait().unwrap().is_some() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        panic!("{program} did not get ready:\n{}", std::fs::read_to_string(log).unwrap());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A process on each core that spins until this is dropped, and for two minutes at most.
pub(crate) struct BusyCores(Vec<Child>);

impl BusyCores {
    pub(crate) fn start() -> Self {
        let spin = |_| Command::new("bash").args(["-c", "while ((SECONDS < 120)); do :; done"]).spawn().unwrap();
        Self((0..std::thread::available_parallelism().unwrap().get()).map(spin).collect())
    }
}

impl Drop for BusyCores {
    fn drop(&mut self) {
        for process in &mut self.0 {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}

/// The sum of a metric's series, in a page of Prometheus' text format.
pub(crate) fn sum_of(name: &str, page: &str) -> f64 {
    let series = page.lines().filter(|line| line.starts_with(name));
    series.filter_map(|line| line.rsplit(' ').next()?.parse::<f64>().ok()).sum()
}
