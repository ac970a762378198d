//! Support for the C and C++ languages.

pub mod static_guard;
pub mod wide_atomic;
