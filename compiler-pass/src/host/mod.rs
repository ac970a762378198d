//! Rewrites of host code.

pub mod launch;
