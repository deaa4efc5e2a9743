//! A running `forkdx serve`, and a receiver for what it sends.

use std::{
    fs,
    process::{Child, Command},
    time::Duration,
};

use reqwest::Method;
use serde_json::{Value, json};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::any};

use crate::fixtures::Folder;

pub(crate) struct Service {
    pub(crate) process: Child,
    pub(crate) url: String,
    pub(crate) token: String,
    client: reqwest::Client,
}

/// Polls, for a minute at most, until `look` gives something.
pub(crate) async fn eventually<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(found) = look().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("waited in vain for {what}");
}

impl Service {
    /// Serves the folder's `forkdx.toml`.
    pub(crate) async fn start(folder: &Folder) -> Self {
        Self::start_with(folder, &[], &[]).await
    }

    pub(crate) async fn start_with(folder: &Folder, flags: &[&str], variables: &[(&str, &str)]) -> Self {
        let log = tempfile::Builder::new().prefix(".log").disable_cleanup(true).tempfile_in(folder.path()).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_forkdx"));
        command.current_dir(folder.path()).env_clear().env("FORKDX_LISTEN", "127.0.0.1:0").envs(variables.to_vec());
        command.args(["serve", "--config", "forkdx.toml", "--log-json"]).args(flags);
        let process = command.stdout(std::process::Stdio::null()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let token = variables.iter().find(|(name, _)| *name == "FORKDX_TOKEN").map_or("", |(_, token)| token);
        let client = reqwest::Client::builder().timeout(Duration::from_secs(40)).build().unwrap();
        let mut service = Self { process, url: String::new(), token: token.into(), client };
        let address = eventually("the service to listen", async || {
            let logged = fs::read_to_string(&log).unwrap();
            assert!(service.process.try_wait().unwrap().is_none(), "{}", fs::read_to_string(&log).unwrap());
            let mut lines = logged.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            lines.find_map(|line| line["address"].as_str().map(str::to_owned))
        });
        service.url = format!("http://{}", address.await);
        service
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        let api = if path.starts_with('/') { "" } else { "/api/v1/" };
        self.client.request(method, format!("{}{api}{path}", self.url)).bearer_auth(&self.token)
    }

    pub(crate) async fn text(&self, path: &str) -> String {
        self.request(Method::GET, path).send().await.unwrap().error_for_status().unwrap().text().await.unwrap()
    }

    pub(crate) async fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path).await).unwrap()
    }

    /// The status is 0 if there was no answer.
    pub(crate) async fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        match self.request(Method::POST, path).json(body).send().await {
            Ok(response) => (response.status().as_u16(), response.json().await.unwrap_or_default()),
            Err(_) => (0, Value::Null),
        }
    }

    /// The first incident for which `holds`, in full.
    pub(crate) async fn incident(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let find = async || self.get("incidents").await["incidents"].as_array()?.iter().find(|one| holds(one)).cloned();
        self.get(&format!("incidents/{}", eventually("an incident", find).await["id"].as_str().unwrap())).await
    }

    /// The report of the newest incident, once `holds`.
    pub(crate) async fn report(&self, holds: impl Fn(&Value) -> bool) -> Value {
        eventually("a report", async || Some(self.incident(|_| true).await["report"].take()).filter(&holds)).await
    }

    pub(crate) fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }
}

impl Drop for Service {
    /// With SIGKILL.
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// An Alertmanager webhook with one alert.
pub(crate) fn alert(status: &str, labels: Value) -> Value {
    json!({ "version": "4", "status": status, "alerts": [{ "status": status, "labels": labels, "startsAt": "2026-05-12T03:44:00Z" }] })
}

pub(crate) async fn receiver() -> MockServer {
    // Not from the pool, where another test's service may still have a request on its way.
    let server = MockServer::builder().start().await;
    let reply = ResponseTemplate::new(200).set_body_json(json!({ "ok": true, "ts": "17.01" }));
    Mock::given(any()).respond_with(reply).with_priority(9).mount(&server).await;
    server
}

/// The bodies that have come to `path`.
pub(crate) async fn received(server: &MockServer, path: &str) -> Vec<Value> {
    let requests = server.received_requests().await.unwrap();
    requests
        .iter()
        .filter(|request| request.url.path() == path)
        .filter_map(|request| request.body_json().ok())
        .collect()
}

pub(crate) async fn await_bodies(server: &MockServer, path: &str, count: usize) -> Vec<Value> {
    eventually(path, async || Some(received(server, path).await).filter(|bodies| bodies.len() >= count)).await
}

/// The first body to come to `path` that has `text` in it.
pub(crate) async fn await_text(server: &MockServer, path: &str, text: &str) -> Value {
    eventually(text, async || received(server, path).await.into_iter().find(|body| body.to_string().contains(text)))
        .await
}

/// A calm hour of one series.
pub(crate) fn calm_metrics() -> String {
    (0..60).fold("time,cart_cpu\n".into(), |text, n| text + &format!("2026-05-12T03:{n:02}:00Z,{}\n", 30 + n % 2))
}
