//! Faults caused on a real control plane, and diagnosed through the role that is shipped. The Helm chart is installed
//! there too.

use std::{fs, process::Command};

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    control_plane::ControlPlane,
    fixtures::{Folder, assert_has, root},
    objects::{condition, crashing, deployment, merge, node, object, service, serving, waiting},
    postgres::Postgres,
    server::free_port,
    service::{Service, alert, await_bodies, eventually, received, receiver},
};

const KINDS: &str = "deployments,replicasets,pods,services,endpointslices,persistentvolumeclaims,persistentvolumes,resourcequotas,\
                     limitranges,serviceaccounts,networkpolicies,ingresses,nodes";

/// Two nodes, and the namespace `forkdx` at the strictest level of Pod Security.
/// The kubeconfig `reader` has the token of the account in `deploy/kubernetes-role.yaml`.
async fn cluster() -> ControlPlane {
    let plane = ControlPlane::start().await.with_controllers().await;
    plane.apply("default", &["node-a", "node-b"].map(|name| node(name, Timestamp::now())));
    plane.kubectl("create namespace forkdx");
    plane.kubectl("label namespace forkdx pod-security.kubernetes.io/enforce=restricted");
    let role = fs::read_to_string(root().join("deploy/kubernetes-role.yaml")).unwrap();
    plane.kubectl_with("apply -n forkdx -f -", &role);
    plane.write_kubeconfig("reader", plane.kubectl("create token -n forkdx forkdx").trim());
    plane
}

impl ControlPlane {
    /// Waits until a workload has so many pods on nodes, and gives them a status.
    async fn run_pods(&self, namespace: &str, app: &str, count: usize, status: Value) {
        self.run_selected_pods(namespace, &format!("app={app}"), count, status).await;
    }

    async fn run_selected_pods(&self, namespace: &str, selector: &str, count: usize, status: Value) {
        let command = format!("get pods -n {namespace} -l {selector} --field-selector=spec.nodeName!= -o name");
        let placed =
            eventually(&command, async || Some(self.kubectl(&command)).filter(|pods| pods.lines().count() == count))
                .await;
        placed.lines().for_each(|pod| self.set_status(namespace, pod, &status));
    }

    /// A namespace in which `web` serves, and calls `cart`, which has a Service but no Deployment yet.
    async fn shop(&self, namespace: &str) {
        self.kubectl(&format!("create namespace {namespace}"));
        let web = with_container("web", json!({ "env": [{ "name": "CART_ADDR", "value": "cart:80" }] }));
        self.apply(namespace, &[web, service("cart")]);
        self.run_pods(namespace, "web", 1, serving(Timestamp::now())).await;
    }

    /// Adds a kind of custom resource, of any shape.
    fn define(&self, group: &str, kind: &str, subresources: Value) {
        let plural = format!("{}s", kind.to_lowercase());
        let name = format!("{plural}.{group}");
        let version = json!({
            "name": "v1", "served": true, "storage": true, "subresources": subresources,
            "schema": { "openAPIV3Schema": { "type": "object", "x-kubernetes-preserve-unknown-fields": true } },
        });
        let spec = json!({ "group": group, "scope": "Namespaced", "names": { "kind": kind, "plural": plural }, "versions": [version] });
        // A group under k8s.io is refused without it.
        let metadata = json!({ "annotations": { "api-approved.kubernetes.io": "unapproved, for a test" } });
        let fields = json!({ "metadata": metadata, "spec": spec });
        self.apply("default", &[object("apiextensions.k8s.io/v1", "CustomResourceDefinition", &name, fields)]);
        self.kubectl(&format!("wait crd/{name} --for=condition=Established"));
    }

    fn diagnose(&self, kubeconfig: &str, flags: &[&str]) -> Value {
        let command = ["diagnose", "--kubernetes", "--kubeconfig", kubeconfig, "--forks", "4", "--format", "json"];
        self.folder.run(&[&command, flags].concat()).json()
    }

    /// Waits for this verdict from the API, and asks the same of every form in which kubectl exports the namespace.
    async fn assert_verdict(&self, namespace: &str, expected: &str) {
        self.assert_verdict_of(KINDS, namespace, expected).await;
    }

    /// `kinds` are those that are exported.
    async fn assert_verdict_of(&self, kinds: &str, namespace: &str, expected: &str) {
        let mut last = String::new();
        eventually(expected, async || {
            let now = verdict(&self.diagnose("reader", &["-n", namespace]));
            (now != last).then(|| eprintln!("{namespace}: {now}"));
            last = now;
            (last == expected).then_some(())
        })
        .await;
        let saved = format!("saved-{}", fastrand::u64(..));
        self.diagnose("reader", &["-n", namespace, "--save", &saved]);
        assert_eq!(
            verdict(&self.folder.run(&["diagnose", &saved, "--forks", "4", "--format", "json"]).json()),
            expected
        );
        let forms = [
            vec![format!("get {kinds},events -o json")],
            vec![format!("get {kinds} -o yaml"), "get events".into()],
            Vec::from_iter(kinds.split(',').map(|kind| format!("describe {kind}"))),
        ];
        for commands in forms {
            let folder = Folder::empty();
            for (at, command) in commands.iter().enumerate() {
                folder.write(format!("kubernetes/{at}.txt"), self.kubectl(&format!("{command} -n {namespace}")));
            }
            assert_eq!(
                verdict(&folder.run(&["diagnose", ".", "--forks", "4", "--format", "json"]).json()),
                expected,
                "{}",
                commands[0]
            );
        }
    }
}

fn verdict(report: &Value) -> String {
    let disputed = if report["conflicts"] == json!([]) { "" } else { ", disputed" };
    match report["root_cause"]["component"].as_str() {
        Some(component) => format!("{} on {component}{disputed}", report["anomaly_type"].as_str().unwrap()),
        None => report["outcome"].as_str().unwrap().to_owned(),
    }
}

fn with_pod(name: &str, spec: Value) -> Value {
    let mut deployment = deployment(name);
    merge(&mut deployment["spec"]["template"]["spec"], spec);
    deployment
}

fn with_container(name: &str, fields: Value) -> Value {
    with_pod(name, json!({ "containers": { "0": fields } }))
}

#[tokio::test]
async fn faults_before_a_pod_has_a_node_are_found_in_every_form() {
    let plane = cluster().await;
    let quota = object("v1", "ResourceQuota", "small", json!({ "spec": { "hard": { "pods": "1" } } }));
    let range = object(
        "v1",
        "LimitRange",
        "tight",
        json!({ "spec": { "limits": [{ "type": "Container", "max": { "memory": "200Mi" } }] } }),
    );
    let claim = json!({ "spec": { "storageClassName": "fast", "accessModes": ["ReadWriteOnce"], "resources": { "requests": { "storage": "1Gi" } } } });
    let claim = object("v1", "PersistentVolumeClaim", "data", claim);
    let faults = [
        ("quota", Some(quota), json!({}), "quota_exceeded on quota"),
        ("range", Some(range), json!({}), "admission_failure on cart"),
        ("account", None, json!({ "serviceAccountName": "nobody" }), "admission_failure on cart"),
        ("selector", None, json!({ "nodeSelector": { "disk": "ssd" } }), "scheduling_failure on cart"),
        (
            "size",
            None,
            json!({ "containers": { "0": { "resources": { "requests": { "cpu": "64" } } } } }),
            "scheduling_failure on cart",
        ),
        (
            "claim",
            Some(claim),
            json!({ "volumes": [{ "name": "data", "persistentVolumeClaim": { "claimName": "data" } }] }),
            "volume_failure on cart",
        ),
    ];
    for (namespace, obstacle, spec, expected) in faults {
        plane.shop(namespace).await;
        obstacle.into_iter().for_each(|obstacle| plane.apply(namespace, &[obstacle]));
        if namespace == "quota" {
            plane.kubectl("wait -n quota quota/small --for=jsonpath={.status.used.pods}=1");
        }
        plane.apply(namespace, &[with_pod("cart", spec)]);
        plane.assert_verdict(namespace, expected).await;
    }
}

#[tokio::test]
async fn faults_of_containers_routes_and_nodes_are_found_in_every_form() {
    let plane = cluster().await;
    plane.shop("shop").await;
    let on_b = json!({ "nodeSelector": { "kubernetes.io/hostname": "node-b" } });
    plane.apply("shop", &[with_pod("cart", on_b.clone())]);
    let now = Timestamp::now();
    plane.run_pods("shop", "cart", 1, waiting("ErrImagePull", "manifest unknown", now)).await;
    plane.assert_verdict("shop", "image_pull_failure on cart").await;
    plane.run_pods("shop", "cart", 1, serving(now)).await;
    plane.assert_verdict("shop", "healthy").await;

    plane.kubectl("set selector -n shop service/cart app=carts");
    plane.assert_verdict("shop", "routing_fault on cart").await;
    plane.kubectl("set selector -n shop service/cart app=cart");
    let fence = json!({ "spec": { "podSelector": { "matchLabels": { "app": "cart" } }, "policyTypes": ["Ingress"] } });
    plane.apply("shop", &[object("networking.k8s.io/v1", "NetworkPolicy", "fence", fence)]);
    plane.assert_verdict("shop", "routing_fault on cart").await;
    plane.kubectl("delete -n shop networkpolicy/fence");

    plane.kubectl("cordon node-b");
    plane.apply("shop", &["mail", "pdf", "search"].map(|name| with_pod(name, on_b.clone())));
    plane.assert_verdict("shop", "scheduling_failure on node-b").await;
    plane.kubectl("delete -n shop deployments mail pdf search --cascade=foreground");
    plane.kubectl("uncordon node-b");
    plane.set_status(
        "shop",
        "node/node-b",
        &json!({ "conditions": [condition("Ready", "False", "the runtime is down", Timestamp::now())] }),
    );
    plane.assert_verdict("shop", "node_failure on node-b").await;
    plane.kubectl("cluster-info dump --namespaces=shop --output-directory=dump --pod-running-timeout=1s");
    assert_eq!(verdict(&plane.folder.run(&["diagnose", "dump", "--format", "json"]).json()), "node_failure on node-b");
}

#[tokio::test]
async fn the_shipped_role_is_enough_and_a_refusal_is_named() {
    let plane = cluster().await;
    plane.apply("default", &[deployment("web")]);
    plane.run_pods("default", "web", 1, serving(Timestamp::now())).await;
    let report = plane.diagnose("reader", &[]);
    assert_eq!((&report["outcome"], &report["blind_spots"]), (&json!("healthy"), &json!([])), "{report:#}");
    let allowed = plane.kubectl("auth can-i --list --as=system:serviceaccount:forkdx:forkdx");
    assert!(!allowed.contains("secrets") && !allowed.contains("configmaps"), "{allowed}");

    let status = json!({ "conditions": [condition("Ready", "False", "the issuer refuses", Timestamp::now())] });
    plane.define("example.io", "Seal", json!({ "status": {} }));
    plane.apply("forkdx", &[object("example.io/v1", "Seal", "front", json!({}))]);
    plane.set_status("forkdx", "seals/front", &status);
    assert_eq!(verdict(&plane.diagnose("admin", &[])), "controller_failure on front");
    assert_has(&plane.diagnose("reader", &[])["notes"].to_string(), "custom resources: seals");

    plane.kubectl_with(
        "patch clusterrole/forkdx --type=json --patch-file=/dev/stdin",
        r#"[{"op": "remove", "path": "/rules/3"}]"#,
    );
    let blind =
        eventually("a refusal", async || plane.diagnose("reader", &[])["blind_spots"][0].as_str().map(str::to_owned))
            .await;
    assert_eq!(blind, "Kubernetes does not let this account list cronjobs, jobs");
    plane.write_kubeconfig("stale", "no-longer-valid");
    for (kubeconfig, flags, words) in
        [("stale", &[][..], "may have expired"), ("reader", &["-n", "shpo"], "shpo is empty, or does not exist")]
    {
        let report = plane.diagnose(kubeconfig, flags);
        assert_eq!(report["outcome"], "failed");
        assert_has(report["reason"].as_str().unwrap(), words);
    }
}

#[tokio::test]
async fn routes_applications_and_api_services_are_read_through_the_shipped_role_in_every_form() {
    let plane = cluster().await;
    plane.shop("shop").await;
    plane.apply("shop", &[deployment("cart")]);
    plane.run_pods("shop", "cart", 1, serving(Timestamp::now())).await;
    plane.define("gateway.networking.k8s.io", "HTTPRoute", json!({ "status": {} }));
    // Argo CD's definition has no subresource for the status.
    plane.define("argoproj.io", "Application", json!({}));
    let kinds = format!("{KINDS},httproutes,applications,apiservices");
    plane.assert_verdict_of(&kinds, "shop", "healthy").await;

    plane.apply("shop", &[object("gateway.networking.k8s.io/v1", "HTTPRoute", "front", json!({}))]);
    let unresolved = condition("ResolvedRefs", "False", "there is no such backend", Timestamp::now());
    let parent = json!({ "parentRef": { "name": "edge" }, "conditions": [unresolved] });
    plane.set_status("shop", "httproutes/front", &json!({ "parents": [parent] }));
    plane.assert_verdict_of(&kinds, "shop", "routing_fault on front").await;
    plane.kubectl("delete -n shop httproutes/front");

    let degraded = json!({ "status": { "health": { "status": "Degraded" } } });
    plane.apply("shop", &[object("argoproj.io/v1", "Application", "store", degraded)]);
    plane.assert_verdict_of(&kinds, "shop", "controller_failure on store").await;
    plane.kubectl("delete -n shop applications/store");

    // The API server itself finds that the Service is missing, and writes the condition.
    let spec = json!({
        "group": "meters.example.io", "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 100,
        "service": { "namespace": "shop", "name": "meters" }, "insecureSkipTLSVerify": true,
    });
    plane.apply(
        "shop",
        &[object("apiregistration.k8s.io/v1", "APIService", "v1.meters.example.io", json!({ "spec": spec }))],
    );
    plane.assert_verdict_of(&kinds, "shop", "controller_failure on v1.meters.example.io").await;
}

#[tokio::test]
async fn rejected_pods_and_a_pod_that_is_not_replaced_are_found_in_every_form() {
    let plane = cluster().await;
    let kinds = format!("{KINDS},statefulsets");
    plane.shop("shop").await;
    let mut set = deployment("cart");
    set["kind"] = "StatefulSet".into();
    plane.apply("shop", &[set]);
    plane.run_pods("shop", "cart", 1, serving(Timestamp::now())).await;
    plane.assert_verdict_of(&kinds, "shop", "healthy").await;
    // With no kubelet to stop it, the pod stays, and the StatefulSet waits for it.
    plane.kubectl("delete -n shop pod/cart-0 --wait=false");
    plane.assert_verdict_of(&kinds, "shop", "unavailable on cart").await;

    plane.shop("full").await;
    plane.apply("full", &[deployment("cart")]);
    let rejected = json!({ "phase": "Failed", "reason": "OutOfcpu", "message": "Pod was rejected: Node didn't have enough resource: cpu" });
    for _ in 0..3 {
        let command = "get pods -n full -l app=cart --field-selector=spec.nodeName!=,status.phase=Pending -o name";
        let pod = eventually(command, async || plane.kubectl(command).lines().next().map(str::to_owned)).await;
        plane.set_status("full", &pod, &rejected);
    }
    plane.assert_verdict("full", "scheduling_failure on cart").await;
}

#[tokio::test]
async fn the_service_follows_a_fault_of_the_cluster_from_opened_to_resolved() {
    let (plane, hook) = (cluster().await, receiver().await);
    plane.shop("shop").await;
    plane.apply("shop", &[deployment("cart")]);
    plane.run_pods("shop", "cart", 1, serving(Timestamp::now())).await;
    let target = "[[target]]\nname = 'shop'\nkubernetes = { kubeconfig = 'reader', namespace = 'shop' }";
    let settings =
        format!("agent_monitor_interval = 0.5\n[[notify]]\ntype = 'webhook'\nurl = '{}'\n{target}", hook.uri());
    let _service = Service::start(plane.folder.write("forkdx.toml", settings)).await;
    plane.run_pods("shop", "cart", 1, crashing("OOMKilled", "", Timestamp::now())).await;
    assert_eq!(verdict(&await_bodies(&hook, "/", 1).await[0]["report"]), "memory_pressure on cart");
    plane.kubectl("delete pods -n shop -l app=cart --force");
    plane.run_pods("shop", "cart", 1, serving(Timestamp::now())).await;
    let bodies = await_bodies(&hook, "/", 2).await;
    assert_eq!(Vec::from_iter(bodies.iter().map(|body| &body["event"])), ["opened", "resolved"]);
}

const CHART_LABEL: &str = "app.kubernetes.io/name=forkdx";

/// What the chart has put in the namespace `forkdx`.
impl ControlPlane {
    fn installed(&self, object: &str) -> Value {
        serde_json::from_str(&self.kubectl(&format!("get -n forkdx {object} -o json"))).unwrap()
    }

    fn installed_config(&self) -> String {
        self.installed("configmap/forkdx")["data"]["forkdx.toml"].as_str().unwrap().to_owned()
    }

    /// The value that a reference with a `name` and a `key` stands for.
    fn secret(&self, reference: &Value) -> String {
        let secret = self.installed(&format!("secret/{}", reference["name"].as_str().unwrap()));
        let encoded = secret["data"][reference["key"].as_str().unwrap()].as_str().unwrap();
        String::from_utf8(BASE64_STANDARD.decode(encoded).unwrap()).unwrap()
    }

    fn generated_token(&self, key: &str) -> String {
        self.secret(&json!({ "name": "forkdx-tokens", "key": key }))
    }

    /// No container runs here, so this starts the service with the pod's config, secrets and account, and asks it
    /// what the pod's probes would.
    async fn serve_as_the_pod(&self) -> Service {
        let deployments = self.installed(&format!("deployments -l {CHART_LABEL}"));
        let pod = &deployments["items"][0]["spec"]["template"]["spec"];
        let container = &pod["containers"][0];
        let token = self.kubectl(&format!("create token -n forkdx {}", pod["serviceAccountName"].as_str().unwrap()));
        self.write_kubeconfig("pod", token.trim());
        self.folder.write("forkdx.toml", self.installed_config());

        let mut variables = vec![("KUBECONFIG", "pod".to_owned()), ("FORKDX_AGENT_MONITOR_INTERVAL", "1".to_owned())];
        for variable in container["env"].as_array().unwrap() {
            if let Some(reference) = variable.pointer("/valueFrom/secretKeyRef") {
                variables.push((variable["name"].as_str().unwrap(), self.secret(reference)));
            }
        }
        let variables = Vec::from_iter(variables.iter().map(|(name, value)| (*name, value.as_str())));
        let service = Service::start_with(&self.folder, &[], &variables).await;
        for probe in ["startupProbe", "livenessProbe", "readinessProbe"] {
            let url = format!("{}{}", service.url, container[probe]["httpGet"]["path"].as_str().unwrap());
            eventually(probe, async || reqwest::get(&url).await.unwrap().error_for_status().ok()).await;
        }
        service
    }
}

/// The values that the chart cannot do without. Nothing listens at the address.
fn least_values() -> Value {
    json!({ "prometheus": { "url": format!("http://127.0.0.1:{}", free_port()) } })
}

fn values_with(further: Value) -> Value {
    let mut values = least_values();
    merge(&mut values, further);
    values
}

#[tokio::test]
async fn the_chart_needs_only_a_prometheus_and_is_admitted_at_the_restricted_level_with_sqlite() {
    let plane = cluster().await;
    assert_has(&plane.install_chart(&json!({})).unwrap_err(), "Set prometheus.url");
    // Replicas cannot share an SQLite file.
    assert_has(&plane.install_chart(&values_with(json!({ "replicas": 2 }))).unwrap_err(), "replicas");

    let disk =
        json!({ "capacity": { "storage": "5Gi" }, "accessModes": ["ReadWriteOnce"], "hostPath": { "path": "/disk" } });
    plane.apply("default", &[object("v1", "PersistentVolume", "disk", json!({ "spec": disk }))]);
    plane.install_chart(&least_values()).unwrap();
    plane.run_selected_pods("forkdx", CHART_LABEL, 1, serving(Timestamp::now())).await;
    assert_eq!(plane.installed("pvc/forkdx")["spec"]["volumeName"], "disk");
    assert_eq!(
        plane.installed("clusterrole/forkdx:forkdx-reader")["rules"],
        plane.installed("clusterrole/forkdx")["rules"]
    );

    // The level is in force: a pod with no such settings is refused. The service sees that through the chart's role.
    plane.apply("forkdx", &[deployment("lax")]);
    plane.assert_verdict("forkdx", "admission_failure on lax").await;
    let mut service = plane.serve_as_the_pod().await;
    service.incident(|incident| incident["summary"].as_str().unwrap().contains("on lax")).await;

    service.token = plane.generated_token("SENDER_TOKEN");
    assert_eq!(service.post("alerts", &alert("firing", json!({ "alertname": "Slow" }))).await.0 / 100, 2);
    assert_eq!(service.request(Method::GET, "incidents").send().await.unwrap().status(), 403);
}

#[tokio::test]
async fn the_chart_keeps_its_tokens_in_a_move_to_postgres_and_its_replicas_are_admitted() {
    let (plane, postgres) = (cluster().await, Postgres::start());
    plane.install_chart(&least_values()).unwrap();
    let tokens = plane.installed("secret/forkdx-tokens")["data"].take();

    plane.kubectl(&format!("create secret generic -n forkdx database --from-literal=FORKDX_DATABASE={}", postgres.url));
    plane.define("monitoring.coreos.com", "ServiceMonitor", json!({}));
    let values = json!({ "postgres": { "existingSecret": "database" }, "serviceMonitor": { "enabled": true } });
    plane.install_chart(&values_with(values)).unwrap();
    assert_eq!(plane.installed("secret/forkdx-tokens")["data"], tokens);
    let deployments = plane.kubectl("get -n forkdx deployments -o name");
    assert_eq!(deployments.trim(), "deployment.apps/forkdx-postgres", "no pod with SQLite may stay or be added");
    plane.run_selected_pods("forkdx", CHART_LABEL, 3, serving(Timestamp::now())).await;
    plane.kubectl("wait -n forkdx pdb/forkdx --for=jsonpath={.status.currentHealthy}=3");

    let mut service = plane.serve_as_the_pod().await;
    assert!(!plane.folder.path().join("forkdx.db").exists(), "the service uses SQLite");
    let scrape = plane.installed("servicemonitor/forkdx")["spec"]["endpoints"][0].take();
    service.token = plane.secret(&scrape["authorization"]["credentials"]);
    assert_has(&service.text(scrape["path"].as_str().unwrap()).await, "forkdx_");

    // The volume was kept, so the way back is open.
    let claim = plane.installed("pvc/forkdx")["metadata"]["uid"].take();
    plane.install_chart(&least_values()).unwrap();
    assert_eq!(plane.installed("pvc/forkdx")["metadata"]["uid"], claim);
}

#[tokio::test]
async fn the_chart_takes_any_text_as_text_and_further_config_and_tokens_of_ones_own() {
    let (plane, hook) = (cluster().await, receiver().await);
    let tokens =
        ["FORKDX_TOKEN", "SENDER_TOKEN", "VIEWER_TOKEN"].map(|key| format!("--from-literal={key}=my-own-{key}"));
    plane.kubectl(&format!("create secret generic -n forkdx mine {}", tokens.join(" ")));
    let awkward = "a\"b'c\\d\n---\nshadow = true # {{ .Release.Name }} <é😀>\t";
    let selector = format!("job={}", json!(format!("{awkward}\u{7f}")));
    let mut values = values_with(json!({
        "prometheus": { "selector": selector, "extraConfig": "window = '2h'" },
        "kubernetes": { "namespaces": ["forkdx", awkward] },
        "podAnnotations": { "note": awkward },
        "target": { "extraConfig": "stale_after = '10m'" },
        "tokens": { "existingSecret": "mine" },
        "forks": 2,
        "extraConfig": format!("retention = '7d'\n[[notify]]\ntype = 'webhook'\nurl = '{}'", hook.uri()),
    }));
    plane.install_chart(&values).unwrap();
    let config: Value = toml::from_str(&plane.installed_config()).unwrap();
    assert_eq!((&config["agent_diagnostic_forks"], &config["retention"]), (&json!(2), &json!("7d")));
    let target = json!({
        "name": "cluster",
        "stale_after": "10m",
        "prometheus": { "url": values["prometheus"]["url"], "selector": selector, "window": "2h" },
        "kubernetes": { "namespace": ["forkdx", awkward] },
    });
    assert_eq!(config["target"], json!([target]));
    let annotations = || plane.installed("deployment/forkdx")["spec"]["template"]["metadata"]["annotations"].take();
    let before = annotations();
    assert_eq!(before["note"], awkward);

    values["kubernetes"] = json!({ "enabled": false });
    plane.install_chart(&values).unwrap();
    assert_ne!(annotations(), before, "a new config brings new pods");
    let left =
        plane.kubectl(&format!("get -n forkdx secrets,clusterroles,clusterrolebindings -l {CHART_LABEL} -o name"));
    assert_eq!(left, "");
    let service = plane.serve_as_the_pod().await;
    assert_eq!(service.token, "my-own-FORKDX_TOKEN");
    service.post("alerts", &alert("firing", json!({ "alertname": "SlowCheckout" }))).await;
    let is_the_alert = |body: &Value| body.to_string().contains("SlowCheckout");
    eventually("the alert to be told", async || received(&hook, "/").await.into_iter().find(is_the_alert)).await;
}

#[tokio::test]
async fn the_charts_lines_for_alertmanager_leave_each_alert_its_present_receivers() {
    let plane = cluster().await;
    let notes = plane.install_chart(&least_values()).unwrap();
    let lines = notes[notes.find("\nalertmanager:").unwrap()..].trim();
    assert_has(&fs::read_to_string(root().join("docs/install.md")).unwrap(), lines);

    // A team adds them to its own routes, under which the pager gets all but the Watchdog.
    let mut config = serde_saphyr::from_str::<Value>(lines).unwrap()["alertmanager"]["config"].take();
    config["route"]["receiver"] = "pager".into();
    config["receivers"].as_array_mut().unwrap().push(json!({ "name": "pager" }));
    plane.folder.write("alertmanager.yml", config.to_string());
    for (label, receivers) in [("alertname=Slow", "forkdx,pager"), ("alertname=Watchdog", "forkdx,null")] {
        let arguments = ["config", "routes", "test", "--config.file=alertmanager.yml", label];
        let output = Command::new("amtool").current_dir(plane.folder.path()).args(arguments).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), receivers, "{output:?}");
    }
}
