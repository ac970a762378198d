//! The types that the build tools, the harnesses and the emulator share.
//!
//! They have their own crate because `host-harness` must not link libLLVM, as the others do.

pub mod session;
mod stats;
mod vendor;

pub use stats::{Counts, DriverCalls, LaunchStats};
pub use vendor::Vendor;
