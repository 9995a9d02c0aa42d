//! The harness of clverdict: everything that the four areas share.

pub mod outcome;
pub mod results;
