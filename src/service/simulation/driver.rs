//! Plays a plan against the service. Alerts and steps go in by HTTP, and the driver stands in only for the timers.

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock, Mutex},
};

use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::{net::TcpListener, task::JoinSet};
use tokio_util::sync::CancellationToken;

use super::{
    inbox::{self, Record},
    plan::{Channel, Evidence, Plan, Post, SOURCE_TIMEOUT, Step, TICK},
    system::{System, second, time},
};
use crate::{
    config::Config,
    engine::Engine,
    service::{
        clock::Clock, delivery::Courier, http, intake, intake::alert_queue::AlertQueue, jobs::dispatch::Rounds,
        state::Service,
    },
    store::Store,
};

/// The service's timers fire every second. These are the seconds after a post, and after an outage, at which the
/// driver lets them.
const AFTER_A_POST: [i64; 2] = [1, 9];
const AFTER_AN_OUTAGE: [i64; 2] = [60, 130];

/// What outlasts a restart.
struct Driver<'a> {
    plan: &'a Plan,
    clock: Arc<Mutex<Timestamp>>,
    record: Arc<Mutex<Record>>,
    inbox_url: String,
    store: Arc<Store>,
    client: reqwest::Client,
    /// It is added to each receiver's name.
    name_ending: &'static str,
}

/// One run of the service.
struct Process {
    service: Arc<Service>,
    system: System,
    url: String,
    couriers: Vec<Courier>,
    rounds: Rounds,
    cycle: JoinSet<anyhow::Result<()>>,
    /// Since when that cycle waits for its source.
    hung_since: Option<i64>,
    wants_cycle: bool,
    _tasks: JoinSet<anyhow::Result<()>>,
}

pub(super) async fn play(plan: &Plan) -> Record {
    let folder = tempfile::tempdir().unwrap();
    let clock = Arc::new(Mutex::new(time(0)));
    let record = Arc::<Mutex<Record>>::default();
    let mut driver = Driver {
        inbox_url: inbox::open(record.clone(), plan.outage.clone(), clock.clone()).await,
        store: Arc::new(Store::open(folder.path().join("forkdx.db").to_str().unwrap()).await.unwrap()),
        client: reqwest::Client::builder().tls_certs_only([]).build().unwrap(),
        name_ending: "",
        plan,
        clock,
        record,
    };
    let mut process = driver.start().await;
    let mut moments = moments_of(plan);
    while let Some(due) = moments.pop_first() {
        // A cycle's second look at its source takes time too.
        let now = due.max(second(process.service.now()));
        *driver.clock.lock().unwrap() = time(now);
        process.wants_cycle |=
            due % TICK == 0 || plan.posts.iter().any(|post| [post.during.start, post.during.end].contains(&(due - 1)));
        process.run_cycles(now).await;
        moments.extend(process.hung_since.map(|since| since + SOURCE_TIMEOUT).filter(|end| *end > due));
        driver.inject(&mut process, due).await;
        process.tell().await;
    }
    driver.store.close().await;
    std::mem::take(&mut driver.record.lock().unwrap())
}

fn moments_of(plan: &Plan) -> BTreeSet<i64> {
    let mut moments: BTreeSet<i64> = (0..=plan.end).step_by(TICK as usize).chain(plan.moments()).collect();
    for post in &plan.posts {
        moments.extend(AFTER_A_POST.map(|wait| post.during.start + wait));
        moments.insert(post.during.end + 1);
    }
    if let Some(outage) = &plan.outage {
        moments.extend(AFTER_AN_OUTAGE.map(|wait| outage.during.end + wait));
    }
    moments
}

impl Driver<'_> {
    fn settings(&self) -> String {
        let mut settings = format!("agent_monitor_interval = {TICK}\n");
        settings += "[[target]]\nname = 'shop'\nfolder = ''\nmatch = { region = 'here' }\n";
        for receiver in &self.plan.receivers {
            let kind = match receiver.channel {
                Channel::Webhook => "webhook",
                Channel::Chat => "slack",
                Channel::Pager => "pagerduty",
            };
            let name = receiver.name;
            settings += &format!("[[notify]]\nname = '{name}{}'\ntype = '{kind}'\n", self.name_ending);
            settings += &format!("url = '{}/{name}'\n", self.inbox_url);
            settings.extend(receiver.team.map(|team| format!("labels = {{ team = '{team}' }}\n")));
        }
        settings
    }

    async fn start(&self) -> Process {
        static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(Config::default()).unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let listen = listener.local_addr().unwrap();
        let config = Config { listen, ..toml::from_str(&self.settings()).unwrap() };
        let engine = ENGINE.adjusted(|own| *own = config.clone());
        let system = System::new(self.plan, self.clock.clone());
        let (queue, alerts) = AlertQueue::new();
        let service =
            Service::new(config, &engine, vec![Box::new(system.clone())], self.store.clone(), Vec::new(), queue);
        let service = Arc::new(Service { clock: Clock::Set(self.clock.clone()), ..service.unwrap() });
        service.follow_renamed_receivers().await.unwrap();

        let mut tasks = JoinSet::new();
        tasks.spawn(http::serve(service.clone(), listener));
        tasks.spawn(intake::write(service.clone(), alerts, CancellationToken::new()));
        Process {
            couriers: service
                .config
                .notify
                .iter()
                .map(|receiver| Courier::new(service.clone(), receiver.clone()))
                .collect(),
            url: format!("http://{listen}/api/v1"),
            rounds: Rounds::default(),
            cycle: JoinSet::new(),
            hung_since: None,
            wants_cycle: true,
            _tasks: tasks,
            service,
            system,
        }
    }

    /// Does what the plan has for this moment.
    async fn inject(&mut self, process: &mut Process, now: i64) {
        for post in &self.plan.posts {
            for (at, status) in [(post.during.start, "firing"), (post.during.end, "resolved")] {
                if at == now {
                    self.post(process, "alerts", webhook(post, status)).await;
                }
            }
        }
        if let Some((during, team)) = self.plan.silence.as_ref().filter(|(during, _)| during.start == now) {
            let labels = team.map_or(json!({}), |team| json!({ "team": team }));
            self.post(process, "silences", json!({ "until": time(during.end), "labels": labels })).await;
        }
        for (_, step) in self.plan.steps.iter().filter(|(at, _)| *at == now) {
            self.take(*step, process, now).await;
        }
    }

    async fn take(&mut self, step: Step, process: &mut Process, now: i64) {
        let is_of_disk = |incident: &Value| incident["component"] == Evidence::FillingDisk.component();
        let (action, is_meant): (&str, &dyn Fn(&Value) -> bool) = match step {
            Step::AcknowledgeAll => ("ack", &|_| true),
            Step::CloseDisk => ("close", &is_of_disk),
            Step::CallDiskNormal => ("normal", &is_of_disk),
            Step::CloseBlind => ("close", &|incident| incident["kind"] == "blind"),
            Step::Retry => {
                let receiver = self.plan.outage.as_ref().unwrap().receiver;
                return self.post(process, &format!("receivers/{receiver}{}/retry", self.name_ending), json!({})).await;
            }
            Step::Restart | Step::RestartWithNewNames => {
                if step == Step::RestartWithNewNames {
                    self.name_ending = "-renamed";
                }
                process.cycle.shutdown().await;
                *process = self.start().await;
                return;
            }
        };
        let listed = self.client.get(format!("{}/incidents?open=true", process.url)).send().await.unwrap();
        for incident in listed.json::<Value>().await.unwrap()["incidents"].as_array().unwrap() {
            let id = incident["id"].as_str().unwrap();
            if is_meant(incident) {
                self.record.lock().unwrap().closed.extend((action != "ack").then(|| (now, id.to_owned())));
                self.post(process, &format!("incidents/{id}/{action}"), json!({})).await;
            }
        }
    }

    async fn post(&self, process: &Process, path: &str, body: Value) {
        let reply = self.client.post(format!("{}/{path}", process.url)).json(&body).send().await.unwrap();
        assert!(reply.status().is_success(), "{path}: {}", reply.text().await.unwrap());
    }
}

impl Process {
    /// Runs the cycle that is wanted, until it ends or its source hangs.
    async fn run_cycles(&mut self, now: i64) {
        if self.hung_since.is_some_and(|since| now >= since + SOURCE_TIMEOUT) {
            self.system.gives_up.notify_one();
            self.await_cycle(now).await;
        }
        if self.hung_since.is_none() && std::mem::take(&mut self.wants_cycle) {
            let service = self.service.clone();
            self.cycle.spawn(async move {
                service.serve_request(&service.targets["shop"], service.now().as_millisecond()).await
            });
            self.await_cycle(now).await;
        }
    }

    async fn await_cycle(&mut self, now: i64) {
        tokio::select! {
            ended = self.cycle.join_next() => {
                ended.unwrap().unwrap().unwrap();
                self.hung_since = None;
            }
            () = self.system.hangs.notified() => self.hung_since = Some(now),
        }
    }

    async fn tell(&mut self) {
        self.service.dispatch(&mut self.rounds).await.unwrap();
        for courier in &mut self.couriers {
            courier.send_what_is_due().await.unwrap();
            while let Some(sent) = courier.end_a_send().await {
                sent.unwrap();
                courier.send_what_is_due().await.unwrap();
            }
        }
    }
}

fn webhook(post: &Post, status: &str) -> Value {
    let alerts = post.alerts.iter().map(|alert| {
        let mut labels = json!({
            "alertname": alert.name,
            "id": alert.id,
            "team": alert.team,
            "severity": format!("{:?}", alert.severity).to_lowercase(),
            "region": if alert.matches_target { "here" } else { "elsewhere" },
        });
        if let Some(service) = alert.service {
            labels["service"] = service.into();
        }
        let annotations = json!({ "summary": format!("summary of {}\u{1b}[0m", alert.id) });
        json!({ "status": status, "labels": labels, "annotations": annotations, "startsAt": time(post.during.start) })
    });
    json!({ "status": status, "groupKey": post.group, "alerts": Vec::from_iter(alerts) })
}
