//! What is made of a cluster's objects: one cause for each kind of fault, and none for what only looks like one.

use forkdx::{Confidence, Outcome, Report};
use serde_json::{Value, json};

use crate::{
    fixtures::{Folder, assert_has, diagnose},
    objects::{Shop, ago, condition, crashing, object, serving, waiting},
};

pub(crate) fn folder(shop: &Shop) -> Folder {
    let folder = Folder::empty();
    folder.write("kubernetes/all.json", shop.list());
    folder
}

pub(crate) async fn report(shop: &Shop) -> Report {
    diagnose(folder(shop).path(), 4).await
}

/// `verdict` is such as `crash_loop on cart`, and `words` stand in the reasoning.
pub(crate) async fn assert_cause(shop: &Shop, verdict: &str, words: &str) -> Report {
    let report = report(shop).await;
    let cause = report.root_cause.as_ref().unwrap_or_else(|| panic!("{verdict} was not found: {:?}", report.reason));
    assert_eq!(format!("{} on {}", report.anomaly_type.as_str(), cause.component), verdict, "{}", cause.reasoning);
    assert_has(&cause.reasoning, words);
    assert!(report.conflicts.is_empty() && report.rejected_quotes.is_empty(), "{verdict}: {}", cause.reasoning);
    assert_has(&report.next_steps[0].quote, "Confirm it with `kubectl ");
    report
}

pub(crate) fn container(fields: Value) -> Value {
    json!({ "spec": { "containers": { "0": fields } } })
}

pub(crate) fn in_template(fields: Value) -> Value {
    json!({ "spec": { "template": container(fields) } })
}

fn refused<'a>(shop: &'a mut Shop, workload: &str, reason: &str) -> &'a mut Shop {
    let message = format!("Error creating: pods \"{}\" is forbidden: {reason}", Shop::pod_name(workload));
    shop.remove("Pod", workload).warn(("ReplicaSet", workload), "FailedCreate", &message, [4, 1])
}

#[tokio::test]
async fn a_refused_pod_is_the_fault_of_a_quota_of_its_workload_or_of_a_webhook() {
    let quota = "exceeded quota: small, requested: pods=1, used: pods=3, limited: pods=3";
    assert_cause(refused(&mut Shop::new(), "cart", quota), "quota_exceeded on shop", "holds up cart").await;
    let limit = "maximum cpu usage per Container is 50m, but limit is 100m";
    assert_cause(refused(&mut Shop::new(), "cart", limit), "admission_failure on cart", "limit range").await;
    let policy = "violates PodSecurity \"restricted:latest\": runAsNonRoot != true";
    assert_cause(
        refused(refused(&mut Shop::new(), "cart", policy), "db", policy),
        "admission_failure on shop",
        "same thing",
    )
    .await;
    let mut shop = Shop::new();
    shop.run("gate", "node-a", &[]).replace_pod("gate", crashing("Error", "", ago(6)));
    refused(
        &mut shop,
        "cart",
        "failed calling webhook \"gate.example\": Post \"https://gate.shop.svc:443/check\": EOF",
    );
    assert_cause(&shop, "crash_loop on gate", "holds up cart").await;
}

#[tokio::test]
async fn a_liveness_probe_that_gives_up_before_the_readiness_probe_is_blamed() {
    let mut shop = Shop::new();
    let probe = json!({ "httpGet": { "path": "/", "port": 8080 }, "periodSeconds": 2, "failureThreshold": 1 });
    shop.replace_pod("cart", crashing("Error", "", ago(6)))
        .patch("Pod", "cart", container(json!({ "livenessProbe": probe })))
        .warn(("Pod", "cart"), "Unhealthy", "Liveness probe failed: dial tcp: connection refused", [6, 1])
        .warn(("Pod", "cart"), "Killing", "Container app failed liveness probe, will be restarted", [6, 1]);
    let report = assert_cause(&shop, "probe_failure on cart", "gives up before").await;
    assert_eq!(report.forks[0].hypothesis_id.as_deref(), Some("cannot-run"));
}

#[tokio::test]
async fn an_old_fault_counts_once_a_callers_errors_name_it() {
    let mut shop = Shop::new();
    let folder = folder(shop.replace_pod("search", crashing("Error", "", ago(300))));
    let line = |minute| match minute {
        0..8 => format!("{} ERROR dial tcp search:80: connection refused\n", ago(minute)).repeat(5),
        _ => format!("{} INFO served\n", ago(minute)),
    };
    folder.write("logs/db.log", (0..40).rev().map(line).collect::<String>());
    assert_eq!(diagnose(folder.path(), 4).await.headline(), "Crash loop on search");
}

#[tokio::test]
async fn ten_pods_pending_for_one_cordoned_node_are_one_cause() {
    let mut shop = Shop::new();
    shop.patch("Node", "node-c", json!({ "spec": { "unschedulable": true } }));
    for name in (0..10).map(|n| format!("worker{n}")) {
        shop.run(&name, "", &[]).strand(
            &name,
            "0/3 nodes are available: 1 node(s) were unschedulable, 2 Insufficient cpu.",
            3,
        );
    }
    let report = assert_cause(&shop, "scheduling_failure on node-c", "is cordoned").await;
    assert_eq!(report.next_steps[0].quote, "Confirm it with `kubectl describe node/node-c`");
}

#[tokio::test]
async fn a_pod_that_fits_nowhere_is_its_own_fault_beside_a_cordoned_node() {
    let verdict =
        "0/3 nodes are available: 1 node(s) were unschedulable, 2 node(s) didn't match Pod's node affinity/selector.";
    let mut shop = Shop::new();
    shop.patch("Node", "node-c", json!({ "spec": { "unschedulable": true } })).strand("cart", verdict, 3);
    let mut large = shop.clone();
    assert_cause(
        shop.patch("Pod", "cart", json!({ "spec": { "nodeSelector": { "disk": "ssd" } } })),
        "scheduling_failure on cart",
        "labels",
    )
    .await;
    large.patch("Pod", "cart", container(json!({ "resources": { "requests": { "memory": "1Ti" } } })));
    assert_cause(&large, "scheduling_failure on cart", "more than any node has").await;
}

#[tokio::test]
async fn a_claim_is_checked_against_the_volumes_and_classes_that_exist() {
    let claimed = |spec: Value| {
        let mut shop = Shop::new();
        let volume = json!({ "spec": { "storageClassName": "local", "accessModes": ["ReadWriteOnce"], "capacity": { "storage": "5Gi" } } });
        shop.add(object("v1", "PersistentVolume", "disk", volume));
        shop.add(object(
            "storage.k8s.io/v1",
            "StorageClass",
            "local",
            json!({ "provisioner": "kubernetes.io/no-provisioner" }),
        ));
        shop.add(object(
            "v1",
            "PersistentVolumeClaim",
            "data",
            json!({ "spec": spec, "status": { "phase": "Pending" } }),
        ));
        shop.strand("db", "0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.", 3);
        shop.patch(
            "Pod",
            "db",
            json!({ "spec": { "volumes": [{ "persistentVolumeClaim": { "claimName": "data" } }] } }),
        );
        shop
    };
    for (spec, words) in [
        (json!({ "storageClassName": "fast" }), "class that does not exist"),
        (
            json!({ "storageClassName": "local", "resources": { "requests": { "storage": "9Gi" } } }),
            "larger than any volume",
        ),
        (json!({ "storageClassName": "local", "accessModes": ["ReadWriteMany"] }), "access mode"),
    ] {
        assert_cause(&claimed(spec), "volume_failure on db", words).await;
    }
}

#[tokio::test]
async fn each_stage_of_a_start_has_its_own_kind_of_fault() {
    let cases = [
        (waiting("ErrImagePull", "manifest unknown", ago(3)), "image_pull_failure on cart", "no such image"),
        (
            waiting("CreateContainerConfigError", "secret \"pay\" not found", ago(3)),
            "start_failure on cart",
            "cannot be created",
        ),
        (waiting("SomethingNew", "no sandbox today", ago(3)), "start_failure on cart", "cannot be created"),
        (waiting("ContainerCreating", "", ago(8)), "start_failure on cart", "nothing says why"),
        (crashing("StartError", "exec: \"serve\": not found", ago(3)), "start_failure on cart", "cannot be run"),
        (crashing("OOMKilled", "", ago(3)), "memory_pressure on cart", "more memory than it may"),
        (crashing("Error", "panic: no price list", ago(3)), "crash_loop on cart", "keeps exiting"),
    ];
    for (status, verdict, words) in cases {
        assert_cause(Shop::new().replace_pod("cart", status), verdict, words).await;
    }
    let mut shop = Shop::new();
    shop.replace_pod("cart", waiting("ContainerCreating", "", ago(2)));
    shop.warn(
        ("Pod", "cart"),
        "FailedMount",
        "MountVolume.SetUp failed for volume \"tls\": secret \"tls\" not found",
        [2, 0],
    );
    assert_cause(&shop, "volume_failure on cart", "cannot be mounted").await;
}

#[tokio::test]
async fn a_probe_is_checked_against_the_ports_of_its_pod() {
    let mut shop = Shop::new();
    shop.replace_pod("cart", serving(ago(1)));
    shop.patch("Pod", "cart", json!({ "status": { "conditions": { "0": { "status": "False" } }, "containerStatuses": { "0": { "ready": false } } } }));
    shop.warn(
        ("Pod", "cart"),
        "Unhealthy",
        "Readiness probe failed: dial tcp 10.1.0.7:8081: connect: connection refused",
        [1, 0],
    );
    assert_eq!(report(&shop).await.root_cause.unwrap().confidence, Confidence::Low, "it may only be starting");
    shop.patch("Pod", "cart", container(json!({ "readinessProbe": { "httpGet": { "port": 8081 } } })));
    assert_cause(&shop, "probe_failure on cart", "a port that the pod does not declare").await;
}

#[tokio::test]
async fn workloads_stuck_alike_on_one_node_blame_the_node_and_a_node_that_is_down_takes_its_pods() {
    let mut shop = Shop::new();
    for name in ["cart", "search"] {
        let message =
            format!("failed to set up the network of pod {}: no addresses left in 10.1.0.0/24", Shop::pod_name(name));
        shop.replace_pod(name, waiting("ContainerCreating", "", ago(3))).warn(
            ("Pod", name),
            "FailedCreatePodSandBox",
            &message,
            [3, 0],
        );
    }
    assert_cause(&shop, "node_failure on node-b", "holds up cart and search").await;
    let mut shop = Shop::new();
    shop.patch(
        "Node",
        "node-b",
        json!({ "status": { "conditions": [condition("Ready", "Unknown", "Kubelet stopped posting", ago(2))] } }),
    );
    for name in ["cart", "search"] {
        shop.patch("Pod", name, json!({ "status": { "conditions": [condition("Ready", "False", "", ago(2))] } }));
    }
    assert_cause(&shop, "node_failure on node-b", "stopped reporting").await;
}

#[tokio::test]
async fn a_container_that_crashes_for_lack_of_another_is_no_cause() {
    let mut shop = Shop::new();
    shop.replace_pod("cart", crashing("Error", "cannot connect", ago(4)))
        .replace_pod("web", crashing("Error", "", ago(4)));
    assert_cause(
        shop.clone().replace_pod("db", waiting("ErrImagePull", "", ago(5))),
        "image_pull_failure on db",
        "holds up cart",
    )
    .await;
    shop.replace_pod("cart", crashing("Error", "FATAL: sorry, too many clients already", ago(4)));
    shop.patch(
        "Deployment",
        "db",
        in_template(json!({ "ports": [{ "containerPort": 8080 }, { "containerPort": 5432 }] })),
    );
    assert_cause(&shop, "pool_exhaustion on db", "turns its clients away").await;
}

#[tokio::test]
async fn references_are_checked_against_what_exists() {
    let address = |value: &str| in_template(json!({ "env": [{ "name": "DB_ADDR", "value": value }] }));
    let cases = [
        ("Service", "db", json!({ "spec": { "selector": { "app": "dbs" } } }), "db", "selector"),
        ("Service", "db", json!({ "spec": { "ports": { "0": { "targetPort": 9090 } } } }), "db", "to a port"),
        ("Service", "db", json!({ "spec": { "ports": { "0": { "protocol": "UDP" } } } }), "db", "by a protocol"),
        ("Deployment", "cart", address("postgres://app@db.shop.svc:81/carts"), "cart", "calls a port"),
        ("Deployment", "cart", address("serach:80"), "cart", "address that does not exist"),
    ];
    for (kind, name, patch, component, words) in cases {
        assert_cause(Shop::new().patch(kind, name, patch), &format!("routing_fault on {component}"), words).await;
    }
    assert_cause(Shop::new().remove("Service", "db"), "routing_fault on db", "has no Service").await;
    let backend = json!({ "spec": { "defaultBackend": { "service": { "name": "web", "port": { "number": 443 } } } } });
    assert_cause(
        Shop::new().add(object("networking.k8s.io/v1", "Ingress", "front", backend)),
        "routing_fault on web",
        "Ingress",
    )
    .await;
}

fn policy(workload: &str, way: &str, rules: Value) -> Value {
    let spec = json!({ "podSelector": { "matchLabels": { "app": workload } }, "policyTypes": [way], way.to_lowercase(): rules });
    object(
        "networking.k8s.io/v1",
        "NetworkPolicy",
        "fence",
        json!({ "metadata": { "creationTimestamp": ago(5) }, "spec": spec }),
    )
}

#[tokio::test]
async fn a_network_policy_is_a_fault_only_where_it_stops_a_known_call() {
    let only = |peer: &str, app: &str| json!([{ peer: [{ "podSelector": { "matchLabels": { "app": app } } }] }]);
    assert_cause(
        Shop::new().add(policy("db", "Ingress", only("from", "web"))),
        "routing_fault on db",
        "nothing from cart",
    )
    .await;
    assert_cause(
        Shop::new().add(policy("cart", "Egress", json!([{ "ports": [{ "port": 8080 }] }]))),
        "routing_fault on cart",
        "look up names",
    )
    .await;
    for harmless in [policy("db", "Ingress", only("from", "cart")), policy("web", "Ingress", json!([]))] {
        assert_eq!(report(Shop::new().add(harmless)).await.outcome, Outcome::Healthy);
    }
}

pub(crate) fn job(name: &str, end: &str, minutes: i64) -> Value {
    let owner = json!({ "ownerReferences": [{ "kind": "CronJob", "name": "export" }] });
    object(
        "batch/v1",
        "Job",
        name,
        json!({ "metadata": owner, "status": { "conditions": [condition(end, "True", "", ago(minutes))] } }),
    )
}

#[tokio::test]
async fn jobs_autoscalers_and_custom_resources_are_judged_by_their_conditions() {
    assert_cause(Shop::new().add(job("export-1", "Failed", 5)), "job_failure on export", "latest run").await;
    let status = |kind: &str| json!({ "conditions": [condition(kind, "False", "it cannot be had", ago(9))] });
    let autoscaler = json!({ "spec": { "scaleTargetRef": { "kind": "Deployment", "name": "web" } }, "status": status("ScalingActive") });
    assert_cause(
        Shop::new().add(object("autoscaling/v2", "HorizontalPodAutoscaler", "auto", autoscaler)),
        "controller_failure on web",
        "autoscaler",
    )
    .await;
    let certificate = object("certs.example.io/v1", "Certificate", "tls", json!({ "status": status("Ready") }));
    assert_cause(Shop::new().add(certificate), "controller_failure on tls", "Certificate tls is not ready").await;
}

/// Old warnings, a Job that failed and then passed, a rollout in progress, and settings that may be meant.
fn noisy() -> Shop {
    let mut shop = Shop::new();
    shop.warn(("Pod", "web"), "Unhealthy", "Readiness probe failed: timeout", [50, 40]);
    shop.warn(("ReplicaSet", "db"), "FailedCreate", "serviceaccount \"db\" not found", [9, 8]);
    shop.add(job("export-1", "Failed", 20)).add(job("export-2", "Complete", 5));
    shop.add(object("v1", "Service", "retired", json!({ "spec": { "selector": { "app": "gone" } } })));
    shop.patch(
        "Deployment",
        "db",
        in_template(json!({ "env": [{ "name": "TRACE_ADDR", "value": "collector:4317" }] })),
    );
    let mut newer = shop.get("Pod", "search").clone();
    (newer["metadata"]["name"], newer["status"]) =
        ("search-7d9f8b6c5d-new12".into(), waiting("ContainerCreating", "", ago(1)));
    newer["metadata"]["creationTimestamp"] = json!(ago(1));
    shop.add(newer);
    shop
}

#[tokio::test]
async fn old_warnings_finished_jobs_and_a_rollout_in_progress_are_healthy() {
    let report = report(&noisy()).await;
    assert_eq!(report.outcome, Outcome::Healthy, "{:?}", report.root_cause);
}

#[tokio::test]
async fn a_pod_that_was_broken_all_along_neither_hides_nor_becomes_the_cause() {
    let mut shop = noisy();
    shop.run("legacy", "node-a", &[]).replace_pod("legacy", waiting("ImagePullBackOff", "", ago(6000)));
    assert_eq!(
        report(&shop).await.root_cause.unwrap().confidence,
        Confidence::Low,
        "alone, it is named with a warning"
    );
    let report =
        assert_cause(shop.replace_pod("cart", crashing("OOMKilled", "", ago(3))), "memory_pressure on cart", "").await;
    assert_eq!(report.notes[1..], ["Broken since long before: ImagePullBackOff on legacy."]);
    assert_has(&report.notes[0], "forkdx has no requests, errors, latency, resources or logs");
}

#[tokio::test]
async fn a_known_fault_is_muted_by_config_or_by_annotation_and_counted() {
    let mut shop = Shop::new();
    let folder = folder(shop.replace_pod("search", crashing("Error", "", ago(3))));
    let muted_by = |table: &str| {
        folder
            .write("forkdx.toml", format!("[[mute]]\n{table}"))
            .run(&["diagnose", "kubernetes", "--config", "forkdx.toml", "--format", "json"])
            .json()
    };
    assert_eq!(muted_by("name = 'sea*'")["notes"][0], "Muted 1 fault: CrashLoopBackOff on search.");
    assert_eq!(muted_by("reason = 'crashloopbackoff'\nnamespace = 'shop'")["outcome"], "healthy");
    assert_eq!(muted_by("name = 'search'\nreason = 'OOMKilled'")["outcome"], "diagnosed");
    for (value, outcome) in [
        ("true", Outcome::Healthy),
        ("OOMKilled, CrashLoopBackOff", Outcome::Healthy),
        ("OOMKilled", Outcome::Diagnosed),
    ] {
        shop.patch("Deployment", "search", json!({ "metadata": { "annotations": { "forkdx/mute": value } } }));
        assert_eq!(report(&shop).await.outcome, outcome, "{value}");
    }
}

/// An hour of latency, in which those named `slow` take ten times as long for the last five minutes.
pub(crate) fn latencies(names: &[&str], slow: &[&str]) -> String {
    let heading: String = names.iter().map(|name| format!(",{name}_latency-ms")).collect();
    let row = |minute: i64| {
        let cells = names
            .iter()
            .map(|name| format!(",{}", if minute < 5 && slow.contains(name) { 900 } else { 90 } + minute % 3));
        format!("{}{}\n", ago(minute), cells.collect::<String>())
    };
    format!("time{heading}\n{}", (0..60).rev().map(row).collect::<String>())
}

#[tokio::test]
async fn a_rollout_is_a_change_that_says_what_differs_and_meets_the_metrics() {
    let mut shop = Shop::new();
    let mut next = shop.get("ReplicaSet", "cart").clone();
    let metadata = json!({ "name": "cart-new", "creationTimestamp": ago(5), "annotations": { "deployment.kubernetes.io/revision": "2" } });
    crate::objects::merge(
        &mut next,
        json!({ "metadata": metadata, "spec": { "replicas": 0, "template": container(json!({ "image": "images.example/cart:1.5" })) } }),
    );
    let folder = folder(shop.add(next));
    folder.write("metrics.csv", latencies(&["web", "cart", "db"], &["web", "cart"]));
    let shown = folder.run(&["diagnose", ".", "--forks", "4", "--format", "markdown"]).out;
    assert_has(&shown, "cart was changed just before");
    assert_has(&shown, "revision 2 was rolled out: image from images.example/cart:1.4 to images.example/cart:1.5");
}

#[tokio::test]
async fn the_nodes_of_pods_are_shared_ground_for_their_metrics() {
    let mut shop = Shop::new();
    shop.run("mail", "node-b", &[]).run("pdf", "node-b", &[]);
    let folder = folder(&shop);
    folder.write("metrics.csv", latencies(&["db", "mail", "pdf", "search"], &["mail", "pdf", "search"]));
    assert_eq!(diagnose(folder.path(), 4).await.root_cause.unwrap().component, "node-b");
}

#[tokio::test]
async fn an_alert_on_a_pod_and_its_objects_and_its_log_meet_in_one_explanation() {
    let folder = folder(Shop::new().replace_pod("cart", crashing("Error", "", ago(4))));
    let log: String = (0..4).rev().map(|minute| format!("{} ERROR the price list is missing\n", ago(minute))).collect();
    folder
        .write(format!("logs/{}.log", Shop::pod_name("cart")), log)
        .write("metrics.csv", latencies(&["web", "db"], &["web"]));
    folder.write("alert.json", json!({ "starts_at": ago(1), "component": Shop::pod_name("web") }).to_string());
    let report = diagnose(folder.path(), 4).await;
    let cause = report.root_cause.unwrap();
    assert_eq!((&*cause.component, report.alerts[0].component.as_deref()), ("cart", Some("web")));
    assert_has(&cause.reasoning, "It affects web too");
    assert_has(&report.claims[0].text, "Its last words were: ERROR the price list is missing");
}

#[tokio::test]
async fn secrets_stay_out_and_cluster_text_stays_text_in_a_command() {
    let mut shop = Shop::new();
    shop.replace_pod("cart", crashing("Error", "failed: postgres://app:hunter2@db/x", ago(3)));
    shop.patch("Pod", "cart", container(json!({ "env": [{ "name": "DB_PASS", "value": "hunter2" }] })));
    shop.add(object("v1", "Secret", "pay", json!({ "data": { "key": "hunter2" } })));
    let folder = folder(shop.patch("Pod", "cart", json!({ "metadata": { "name": "cart; rm -rf $HOME" } })));
    let report = folder.run(&["diagnose", ".", "--format", "json", "--save", "saved"]);
    assert_has(
        report.json()["next_steps"][0]["quote"].as_str().unwrap(),
        "logs 'pod/cart; rm -rf $HOME' --container=app --previous",
    );
    assert!(!report.out.contains("hunter2") && !folder.read("saved/kubernetes/objects.json").contains("hunter2"));
    assert_eq!(folder.write("report.json", &report.out).run(&["verify", "report.json", "--against", "saved"]).code, 0);
}

#[test]
fn a_file_that_is_cut_off_or_malformed_is_named_and_never_healthy() {
    let whole = Shop::new().list();
    let cases = [
        (&whole[..whole.len() / 2], "cut off"),
        ("{\"kind\": \"Pod\", \"metadata\": {\"name\": 7}}", "a Pod cannot be read"),
        ("apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: a\n", "cut off"),
        (
            "Name:  cart-0\nNamespace:  shop\nNode:  node-a/10.0.0.1\nLabels:  <none>\n",
            "cut off in the description of cart-0",
        ),
    ];
    for (text, words) in cases {
        let folder = folder(&Shop::new());
        let run = folder.write("kubernetes/pods.txt", text).run(&["diagnose", "."]);
        assert_eq!((run.code, &*run.out), (2, ""));
        assert_has(&run.err, "pods.txt");
        assert_has(&run.err, words);
    }
    let only_nodes = Shop(Shop::new().0[..3].to_vec());
    assert_eq!(folder(&only_nodes).run(&["diagnose", ".", "--format", "json"]).json()["outcome"], "failed");
}
