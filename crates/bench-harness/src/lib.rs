//! Measures the microkernels of `benches/` on this runtime and on LLVM's, and packs them with the
//! test programs for a machine that has only a GPU driver.
//!
//! A [`Selection`] picks the rows, [`Programs::build`] builds them, and [`measure`] turns them into
//! a [`Report`]: of times on a GPU, of counts on the emulator.

pub mod bundle;
mod catalog;
mod chart;
mod counts;
pub mod expected;
mod measure;
pub mod page;
mod programs;
mod report;
mod session;
mod sweep;
mod table;
mod times;

pub use catalog::{EMULATED_TEAMS, Selection};
pub use chart::chart;
pub use measure::{Limits, measure};
pub use programs::{Build, Programs};
pub use report::{Report, json};
pub use table::{layout, tables};
