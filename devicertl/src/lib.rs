//! An OpenMP device runtime, written once over the [`Target`] trait.
//!
//! A *block* is the hardware's group of threads and runs one OpenMP team. The *initial thread* is the
//! one that runs a team's code outside parallel regions. The exported `__kmpc_*` and `omp_*` functions
//! are in `../entry`, which each target crate compiles for its own `Target`.
//!
//! The modules below are layers, lowest first. Each imports only those before it.

#![no_std]
#![recursion_limit = "512"]
// Nearly every operation here is unsafe for the reason its function's contract gives.
#![allow(unsafe_op_in_unsafe_fn)]

pub mod hardware;

pub mod execution;

pub mod sync;

pub mod memory;

pub mod workshare;

pub mod reduction;

pub mod tasking;

pub mod lifecycle;

pub mod library;

pub use hardware::mask::LaneMask;
pub use hardware::target::{Axis, Runtime, Target};
