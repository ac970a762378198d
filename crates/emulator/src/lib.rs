//! Runs a linked GPU kernel's LLVM IR on the CPU, a warp at a time.
//!
//! A [`Module`] is decoded once into compact operations on warp-wide registers. A [`Device`]
//! launches its kernels on the [`memory`] of this process, and reports [`Counts`] or a [`Fault`].

mod address;
mod code;
mod decode;
mod fault;
mod lanewise;
pub mod memory;
mod part;
mod run;
mod sanitize;

pub use decode::{Kernel, Module, Parameter};
pub use fault::Fault;
pub use part::Part;
pub use run::{Device, Launch, Options, StackLimit};
pub use shared_types::{Counts, Vendor};
