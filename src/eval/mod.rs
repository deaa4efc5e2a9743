//! Scores diagnoses of labelled incidents. A label is read here, and never reaches a cycle.
//!
//! It reads folders.

mod figures;
mod fit;
mod grade;
mod set;
mod systems;

pub(crate) use self::{
    figures::{Bin, Figure, Scores, calibration, recommend},
    grade::{grade, lesson},
    set::{Case, Set, Unlabelled, sets},
    systems::Systems,
};
