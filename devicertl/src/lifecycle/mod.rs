//! Kernel entry and exit, and parallel regions.

pub mod convergent;
pub mod invoke;
pub mod kernel;
pub mod parallel;
