//! Locks and barriers.

pub mod barrier;
pub mod lock;
