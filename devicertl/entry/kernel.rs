//! Kernel entry and exit, the launch's properties, and calls to the host.

use crate::Gpu;
use core::ffi::c_void;
use devicertl::execution::mode;
use devicertl::hardware::environment::{KernelEnvironment, LaunchEnvironment, Mode};
use devicertl::hardware::failure_report;
use devicertl::hardware::{environment, primitives, rpc, stack_check};
use devicertl::lifecycle::kernel;
use devicertl::{Axis, Target};

entry_points! {
    fn __kmpc_target_init(kernel: *const KernelEnvironment, launch: *const LaunchEnvironment) -> i32 {
        kernel::enter::<Gpu>(kernel, launch)
    }
    fn __kmpc_target_deinit() { kernel::leave::<Gpu>() }
    fn __devicertl_bare_init() { kernel::initialize::<Gpu>(Mode::empty(), core::ptr::null(), false) }
    fn devicertl_exit_if_failed() { failure_report::exit_if_failed::<Gpu>() }
    fn devicertl_has_lost_lanes() -> i32 { failure_report::has_lost_lanes::<Gpu>().into() }
    fn __kmpc_is_spmd_exec_mode() -> i8 { (!mode::is_generic::<Gpu>()).into() }

    /// The optimiser knows this name, and never runs a call to it on more threads than the source
    /// says; see `mode::prevent_spmdization`.
    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_begin(_: *const u8, _: i32) { primitives::side_effect() }

    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_get_hardware_thread_id_in_block() -> u32 { Gpu::thread_id(Axis::X) }
    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_get_hardware_num_threads_in_block() -> u32 { Gpu::block_size(Axis::X) }
    fn __kmpc_get_hardware_num_blocks() -> u32 { Gpu::grid_size(Axis::X) }
    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_get_warp_size() -> u32 { Gpu::warp_size() }

    fn __devicertl_mark_stack_base() { stack_check::mark_base::<Gpu>() }
    fn __devicertl_check_stack(required_size: u64, reserved_size: u64) { stack_check::check::<Gpu>(required_size, reserved_size) }

    fn __llvm_omp_indirect_call_lookup(function: *mut c_void) -> *mut c_void {
        environment::device().device_function(function)
    }
    fn __llvm_omp_host_call(function: *const c_void, data: *const u8, size: usize) -> u64 {
        mode::prevent_spmdization();
        rpc::call_host::<Gpu>(function, data, size)
    }

    // The host library finds profile data by symbol, so there is nothing to register.
    fn __llvm_profile_register_function(_: *const c_void) {}
    fn __llvm_profile_register_names_function(_: *const c_void, _: u64) {}
    fn __llvm_profile_instrument_memop(_: u64, _: *const c_void, _: u32) {}
}
