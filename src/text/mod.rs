//! Plain work on text.

mod sentence;
mod skeleton;
mod status;

pub(crate) use self::{
    sentence::{capitalized, clip, counted, each_letter, letters, listed, some_of},
    skeleton::{LINE_BYTES, shape_of_line, skeleton},
};
