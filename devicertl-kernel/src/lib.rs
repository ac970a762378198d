//! GPU kernels with OpenACC's gang, worker and vector loops, for NVIDIA and AMD.
//!
//! ```text
//! kernel! {
//!     fn saxpy(grid: &mut Grid, a: f32, x: &[f32], y: Out<f32>) {
//!         let all = grid.over(0..x.len()).gang().worker().vector();
//!         all.for_each(|lane, i| y.set(lane, i, a * x[i] + y.get(i)));
//!     }
//! }
//! ```
//!
//! A gang is a block of threads, a worker is a warp, and a vector is a warp's lanes. All threads of
//! a [`Scope`] run its code, and a [`Loop`] shares iterations among them.
//!
//! # Soundness
//!
//! Safe code can make the threads of a scope disagree, for example by branching on an element that
//! another gang is writing. So nothing here relies on their agreeing for memory safety: memory that
//! a kernel can write is only ever accessed atomically, threads exchange only plain numbers, and
//! barriers are of the kind that may be reached from different places. Threads that disagree get
//! unspecified numbers, or wait for ever.

#![no_std]
#![cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
#![feature(core_float_math)]

mod collective;
mod combine;
#[doc(hidden)]
pub mod entry;
mod float;
mod lanes;
mod loops;
mod memory;
mod panic;
pub mod rules;
mod scope;
mod space;
mod value;

pub use entry::{Queue, Scratch};
pub use float::Float;
pub use lanes::Lanes;
pub use loops::Loop;
pub use memory::Out;
pub use rules::{OwnCounts, OwnGangs, OwnWorkers};
pub use scope::{Gang, Grid, Lane, Scope, Worker};
pub use space::{Counter, Space, Tiles, tiles};
pub use value::{Element, Value};

#[cfg(target_arch = "amdgpu")]
use target_amdgcn::Gpu;
#[cfg(target_arch = "nvptx64")]
use target_nvptx::Gpu;
