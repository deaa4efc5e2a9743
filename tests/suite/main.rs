//! The product as its users meet it: through the library's API and through the binary.

mod ask;
mod board;
mod budget;
mod delivery;
mod diagnose;
mod eval;
mod evidence;
mod exports;
mod fixtures;
mod folder;
mod forks;
mod formats;
mod investigator;
mod mcp;
mod model;
mod model_errors;
mod pages;
mod prometheus;
mod readme;
mod scripted;
mod serve;
mod service;
mod sources;
mod verify;
