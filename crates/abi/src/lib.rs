//! The only definition of what the compiler pass, the runtime and the host library share.

#![no_std]

pub mod entry;
pub mod layout;
pub mod schedule;

/// Increases with every change to this crate that objects built earlier would not survive.
pub const VERSION: u32 = 3;

/// The key of the module flag that holds [`VERSION`] in the runtime and in each object that the pass
/// builds. The linker quotes it when two values conflict, so it is worded as the error message.
pub const VERSION_FLAG: &str =
    "devicertl ABI version: recompile objects that another version of devicertl built";

/// The device variable that holds the [`layout::ImageRecord`].
pub const IMAGE_RECORD: &core::ffi::CStr = c"__devicertl_image";
/// The device variable that holds the address of the image's RPC client, or 0 if it has none.
pub const OWN_RPC_CLIENT: &core::ffi::CStr = c"__devicertl_own_rpc_client";
/// libomptarget runs an RPC server for an image that exports this variable.
pub const RPC_CLIENT: &str = "__llvm_rpc_client";
/// The section of the runtime's own definition of [`RPC_CLIENT`].
pub const RPC_CLIENT_SECTION: &str = ".data.devicertl";

/// Part of the mangled name of each of the runtime's internal functions and variables.
pub const RUNTIME_CRATE: &str = "9devicertl";
/// Part of the mangled name of the shared-memory flag that is set once a team defers a task.
pub const INCOMPLETE_TASKS_FLAG: &str = "INCOMPLETE_TASKS";
/// Part of the mangled name of the function that runs deferred tasks. It is called only while
/// [`INCOMPLETE_TASKS_FLAG`] is set.
pub const TASK_SCHEDULER: &str = "run_deferred_tasks";

/// What OpenMPOpt may assume of a sync point: the empty inline assembly, with a memory clobber, that
/// tells LLVM where other threads' writes become visible.
pub const SYNC_POINT_ASSUMPTIONS: &str = "ompx_no_call_asm,ompx_spmd_amenable,omp_no_parallelism";

/// The start of the name of each `target` region's kernel.
pub const KERNEL_PREFIX: &str = "__omp_offloading_";

pub const COMPILER_PASS_FILE: &str = "libdevicertl_pass.so";

/// The file of the support library, in each target's directory beside the pass.
pub const SUPPORT_LIBRARY_FILE: &str = "libdevicertl-support.bc";
/// The support library exports each function under its name with this prefix.
pub const SUPPORT_PREFIX: &str = "__devicertl_support_";

/// Under `-fno-offload-lto`, clang links a placeholder that has only this module flag. The pass
/// then links the runtime, once it has added its own calls.
pub const LINK_RUNTIME_FLAG: &str = "devicertl-link-runtime";
/// The path of that runtime, from the directory of the pass.
pub const NVPTX_RUNTIME_PATH: &str = "nvptx64-nvidia-cuda/libomptarget-nvptx.bc";

/// The bytes of host memory for a failed kernel's message.
pub const FAILURE_REPORT_SIZE: usize = 512;

/// A line that the pass leaves in the embedded IR: the prefix and a function's name, a kind, and a text.
/// Tabs separate the three.
pub mod note {
    pub const PREFIX: &str = "devicertl-note:";
    pub const SOURCE: &str = "source";
    pub const APPLIED: &str = "applied";
    pub const MISSED: &str = "missed";
}

/// flang names no source in its module, so its wrapper gives the pass this environment variable.
pub const FORTRAN_SOURCE_VARIABLE: &str = "DEVICERTL_FORTRAN_SOURCE";
