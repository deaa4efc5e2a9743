//! The service's database, SQLite or PostgreSQL. A commit is on disk before it returns.
//!
//! It touches the database.

mod alert_states;
mod alerts;
mod audit;
mod commit;
mod confirmed;
mod copy;
mod database;
mod format_1;
mod incidents;
mod json;
mod listing;
mod migrate;
mod noise;
mod open;
mod outbox;
mod retention;
mod silences;
mod spending;
mod sql;
mod targets;
mod tickets;
mod undelivered;

pub(crate) use self::{
    commit::CycleResult,
    copy::{back_up, move_to_postgres},
    database::Store,
    listing::{Filter, Order},
    outbox::{Attempt, Due, Wanted},
    sql::Pool,
    undelivered::{Delivery, Failing, ReceiverStatus, Undelivered, Which},
};

#[cfg(test)]
mod tests;
