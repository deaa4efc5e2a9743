//! Finds the cause of a production incident. It tests several hypotheses at once, backs every claim with a checked
//! quote, and hands a disagreement to a person instead of hiding it.
//!
//! ```
//! use forkdx::{Config, Engine, FolderSource, run_cycle};
//!
//! # #[tokio::main] async fn main() -> anyhow::Result<()> {
//! let mut config = Config::default();
//! config.agent_diagnostic_forks = 4;
//! let report = run_cycle(&Engine::new(config)?, &FolderSource::new("corpus/incidents/clear-cause")).await?;
//! assert_eq!(report.headline(), "CPU saturation on thumbnailer");
//! # Ok(()) }
//! ```
//!
//! # How the parts fit
//!
//! An [`Engine`] holds a [`Config`], a [`Reasoner`] and a [`Corpus`] of documents. [`run_cycle`] reads a [`Source`]
//! once, surveys its [`Telemetry`] for findings, runs a fork for each [`Hypothesis`], and returns a [`Report`]. In
//! that report each [`Claim`] quotes a [`SourceRecord`], and each disagreement is a [`ConflictRecord`]. [`ask`] answers
//! a question from the corpus in the same way.
//!
//! # What you can bring
//!
//! | To | Use | Run |
//! |---|---|---|
//! | Read your own metrics, logs, traces or cluster objects | [`Source`], and optionally [`Past`] and [`CloserLooks`] | `cargo run --example own_source` |
//! | Look for a kind of fault that is your own | [`Hypothesis::with_search`], which sees the [`Survey`] | `cargo run --example own_hypothesis` |
//! | Plan and conclude in your own way | [`Reasoner`], which sees the same through [`Baseline::survey`] | `cargo run --example plug_in` |
//!
//! Quotes, figures and confidence are checked outside all three.

mod backtest;
mod blackboard;
mod board;
mod cache;
mod cause;
mod cli;
mod client;
mod config;
mod coordinator;
mod corpus;
mod cycle;
mod detect;
mod diagnosis;
mod engine;
mod eval;
mod executor;
mod http;
mod incident;
mod mcp;
mod notify;
mod past;
mod pool;
mod probe;
mod question;
mod reasoner;
mod record;
#[cfg(test)]
mod reference_page;
mod render;
mod service;
mod source;
mod store;
mod system;
mod text;

/// The attribute that an implementation of [`Source`] or [`Reasoner`] needs.
pub use async_trait::async_trait;
pub use board::{Board, BoardError};
#[doc(hidden)]
pub use cli::main as run_cli;
pub use config::{
    Budget, Config, ConfigError, DateOrder, Hypothesis, HypothesisMode, ModelConfig, PrometheusConfig, Provider,
};
pub use corpus::Corpus;
pub use cycle::run_cycle;
pub use detect::Analysis as Baseline;
pub use engine::Engine;
/// The type of every time in this API.
pub use jiff::Timestamp;
pub use question::ask;
pub use reasoner::{
    Meter, Notes as Finding, OfflineReasoner, Plan, Reasoner, ReasonerError, Research, Step, Subtask, Synthesis, Task,
    Verdict,
};
pub use record::{
    Alert, Anomaly, AnomalyType, Answer, AnswerVerdict, BoardConflict, Change, Claim, ClaimId, CloserLooks, Condition,
    Confidence, ConflictId, ConflictRecord, ConflictTopic, Document, Evidence, Fallback, FindingSummary, ForkRecord,
    ForkStatus, ForkUsage, LogLine, Look, LookRequest, MemoryUsage, Observation, OtherFault, Outcome, Passage, Probe,
    ProbeStatus, Proposal, Query, RejectedQuote, Report, ReportPart, Resolution, Retraction, RootCause, Series,
    Severity, Signal, SimilarIncident, SourceId, SourceRecord, Span, Statement, Survey, Suspect, Telemetry, Tool,
    Usage, Verification, Window,
};
pub use source::{FolderSource, Past, PrometheusSource, Source, SourceError};
