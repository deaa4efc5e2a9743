//! A reasoner is held to its evidence.

use forkdx::{
    AnomalyType, Confidence, Evidence, ForkStatus, Outcome, Probe, ProbeStatus, Report, Statement, Step, Subtask,
    Synthesis, Verdict,
};

use crate::{
    fixtures::{assert_has, config},
    scripted::Scripted,
};

async fn with(edit: impl Fn(&mut Synthesis, &[Step]) + Send + Sync + 'static) -> Report {
    let report = Scripted::default().on_synthesis(edit).diagnose(config(1)).await;
    assert!(report.verification.ok, "{:?}", report.verification);
    report
}

/// Adds a statement that cites the leading claim's source, and expects it to be rejected.
async fn rejection(text: &'static str, quote: fn(&str) -> Option<String>) -> String {
    let report = with(move |synthesis, _| {
        let real = &synthesis.statements[0].evidence[0];
        let evidence = Vec::from_iter(quote(&real.quote).map(|quote| Evidence::new(real.source_id.clone(), quote)));
        synthesis.statements.push(Statement::new(text, evidence));
    })
    .await;
    assert!(report.claims.iter().all(|claim| claim.text != text));
    assert_eq!(
        (report.outcome, report.rejected_quotes.len(), &*report.rejected_quotes[0].statement),
        (Outcome::Diagnosed, 1, text)
    );
    assert_has(&report.to_text(), "A statement was dropped");
    report.rejected_quotes[0].reason.clone()
}

#[tokio::test]
async fn a_fabricated_quote_is_rejected_and_reported() {
    assert_has(
        &rejection("The disk is full", |_| Some("no space left on device".into())).await,
        "not one unbroken span",
    );
}

#[tokio::test]
async fn a_stitched_quote_is_rejected_and_reported() {
    let stitch = |real: &str| Some(real.split(' ').step_by(2).collect::<Vec<_>>().join(" "));
    assert_has(&rejection("CPU is high", stitch).await, "not one unbroken span");
}

#[tokio::test]
async fn an_orphan_claim_is_rejected_and_reported() {
    assert_eq!(rejection("It is DNS", |_| None).await, "it has no evidence");
}

#[tokio::test]
async fn an_invented_figure_is_rejected_and_reported() {
    assert_has(&rejection("CPU is at 250", |real| Some(real.into())).await, "the figure 250");
    let report = with(|synthesis, _| synthesis.reasoning = "It cost 7000 orders.".into()).await;
    assert!(!report.to_text().contains("7000"));
}

#[tokio::test]
async fn a_conclusion_needs_a_verified_claim_and_a_component_that_exists() {
    let report = with(|synthesis, _| synthesis.statements.clear()).await;
    assert_eq!((report.outcome, report.forks[0].status), (Outcome::Inconclusive, ForkStatus::Inconclusive));
    let report = with(|synthesis, _| {
        let (anomaly_type, confidence) = (AnomalyType::CpuSaturation, Confidence::High);
        synthesis.verdict = Verdict::Concluded { anomaly_type, component: "mainframe".into(), confidence };
    })
    .await;
    assert_eq!(report.outcome, Outcome::Inconclusive);
}

#[tokio::test]
async fn high_confidence_needs_two_independent_signals() {
    let report = with(|synthesis, _| synthesis.statements = vec![synthesis.statements[0].clone(); 3]).await;
    assert_eq!(report.root_cause.unwrap().confidence, Confidence::Medium);
}

#[tokio::test]
async fn a_blind_result_refutes_nothing() {
    let probe = Probe::Logs { component: "storage".into(), signals: vec![] };
    let reasoner = Scripted::default().on_plan(move |plan, _| {
        (plan.subtasks, plan.plan_again) = (vec![Subtask::new(1, "Any errors?", vec![probe.clone()])], false);
    });
    let reasoner = reasoner.on_synthesis(|synthesis, done| {
        let source = &done[0].sources[0];
        assert_eq!(source.document.status, ProbeStatus::Blind);
        let evidence = vec![Evidence::new(source.source_id.clone(), &source.document.raw_output)];
        *synthesis = Synthesis::new(Verdict::Refuted, "", vec![Statement::new("Storage has no errors", evidence)]);
    });
    let report = reasoner.diagnose(config(2)).await;
    assert!(report.forks.iter().all(|fork| fork.status == ForkStatus::Inconclusive));
    assert_eq!(report.rejected_quotes[1].source_id.as_ref().unwrap().as_str(), "f1:r1:d1");
}
