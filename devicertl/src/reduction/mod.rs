//! Reductions.

pub mod across_teams;
pub mod across_threads;
pub mod array;
pub mod shuffle;
