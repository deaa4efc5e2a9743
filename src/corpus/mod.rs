//! The documents that executors quote: the built-in runbooks and notes, and the user's own.
//!
//! It reads documents and models, from files and the network.

mod advice;
mod answering;
mod documents;
mod file;
mod index;
mod load;
mod meaning;
mod parse;
mod prepare;
mod ranking;
mod runbook;
mod search;
mod terms;

pub use self::documents::Corpus;
pub(crate) use self::{
    meaning::{download, is_downloaded, similarity, try_embeddings},
    runbook::{deciding_check, listed_steps, narrower_steps, next_steps, steps_in},
    terms::{topic, with_synonyms},
};
