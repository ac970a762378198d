//! Compiles OpenMP offload programs against devicertl, and runs and checks them on a GPU or the
//! emulator.
//!
//! [`Toolchain::build`] makes an executable, [`Device::command`] runs it, [`check::check`] does
//! both and judges the result, and [`footprints`] reads what its kernels cost.

mod arch;
pub mod check;
mod compile;
mod device;
mod directives;
pub mod doctor;
mod footprint;
mod gpu;
mod image;
pub mod kernels;
pub mod prefix;
mod process;
mod stats;
mod tools;

pub use arch::{ARCHITECTURES_VARIABLE, Arch};
pub use compile::{BuildError, BuildOptions, Language, Runtime};
pub use device::{Device, Emulator, Placement};
pub use directives::Directives;
pub use footprint::{Footprint, StackSize, footprints};
pub use gpu::Gpu;
pub use image::{Image, architectures, images, shared_libraries};
pub use process::{Finished, in_parallel, run_for, stdout_of};
pub use shared_types::{Counts, DriverCalls, LaunchStats, Vendor};
pub use stats::Stats;
pub use tools::{LLVM_MAJOR, Toolchain, tools_folder};
