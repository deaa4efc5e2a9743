//! What questions are answered from: the `corpus` of documents, and the `board` of what earlier questions found in it.

pub(crate) mod board;
pub(crate) mod corpus;
