//! Plain work on text: the wording of lists and counts, and the `skeleton` by which log lines are alike.
//!
//! It is pure.

mod sentence;
mod skeleton;
mod status;

pub(crate) use self::{
    sentence::{capitalized, clip, counted, each_letter, letters, listed, some_of},
    skeleton::{LINE_BYTES, shape_of_line, skeleton},
};
