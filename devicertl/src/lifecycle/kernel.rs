//! Kernel entry and exit, and the loop in which generic-mode workers wait for regions.

use crate::execution::{errno, icv, icv_record, mode, slot, team};
use crate::hardware::environment::{KernelEnvironment, LaunchEnvironment, Mode};
use crate::lifecycle::parallel;
use crate::lifecycle::parallel::Wrapper;
use crate::memory::{data_sharing, slot_allocation};
use crate::sync::barrier;
use crate::tasking::{task_construct, task_record};
use crate::workshare::ordered;
use crate::{Axis, Runtime};

// Entry points that the optimiser knows by name.
unsafe extern "C" {
    fn __kmpc_kernel_parallel(work: *mut Option<Wrapper>) -> bool;
    fn __kmpc_kernel_end_parallel();
    fn __kmpc_get_hardware_thread_id_in_block() -> u32;
    fn __kmpc_get_hardware_num_threads_in_block() -> u32;
    fn __kmpc_get_warp_size() -> u32;
    fn __kmpc_barrier_simple_spmd(ident: *const u8, thread: i32);
    fn __kmpc_barrier_simple_generic(ident: *const u8, thread: i32);
}

/// What [`enter`] returns to the threads that go on to user code.
const RUN_USER_CODE: i32 = -1;
/// The optimiser's state machine takes as workers the threads whose result is below the block
/// size less a warp. These two sort them the same way whatever that size is.
const WORK: i32 = 0;
const EXIT: i32 = i32::MAX;

/// Gives the runtime's state its first values. All of it, and the barrier, is removed from a
/// kernel that reads none of it.
///
/// # Safety
/// Every thread of the block must call this together, before any other part of the runtime.
#[inline(always)]
pub unsafe fn initialize<T: Runtime>(
    mode: Mode,
    launch: *const LaunchEnvironment,
    host_chose_teams: bool,
) {
    // What other threads may change later.
    if mode != Mode::GENERIC && T::thread_id(Axis::X) == 0 {
        barrier::initialize();
    }
    mode::reset_unguarded();
    icv_record::initialize();
    icv::initialize();
    slot::initialize_task_flag();
    task_record::initialize();
    slot::initialize::<T>();
    data_sharing::initialize_team();
    ordered::initialize();
    T::aligned_barrier();
    // What needs no barrier. It follows one because the optimiser reasons best about such stores.
    mode::initialize(mode, launch, host_chose_teams);
    team::initialize::<T>(mode);
    data_sharing::initialize::<T>();
    *errno::locate::<T>() = 0;
    // Workers first meet at a region's barrier, which spares the kernel the one above.
    if mode == Mode::GENERIC && T::thread_id(Axis::X) == mode::main_thread::<T>() {
        barrier::initialize();
    }
}

/// Starts a kernel. Returns -1 to the threads that are to run its code.
///
/// # Safety
/// As for [`initialize`]; `environment` must be the kernel's own.
#[inline(always)]
pub unsafe fn enter<T: Runtime>(
    environment: *const KernelEnvironment,
    launch: *const LaunchEnvironment,
) -> i32 {
    let mode = (*environment).mode;
    let host_chose_teams = (*environment).max_teams == 0 && !mode.contains(Mode::GENERIC);
    initialize::<T>(mode, launch, host_chose_teams);
    if mode.contains(Mode::SPMD) {
        return RUN_USER_CODE;
    }
    let (thread, main) = (T::thread_id(Axis::X), mode::main_thread::<T>());
    if thread == main {
        return RUN_USER_CODE;
    }
    if thread > main {
        return EXIT;
    }
    if (*environment).use_state_machine != 0 {
        run_worker_state_machine::<T>();
    }
    WORK
}

/// Runs the regions that the main thread posts, until it exits.
///
/// # Safety
/// Every worker of a generic-mode kernel must call this.
#[inline(always)]
unsafe fn run_worker_state_machine<T: Runtime>() {
    loop {
        T::barrier();
        let mut work = None;
        let takes_part = __kmpc_kernel_parallel(&mut work);
        let Some(work) = work else { return };
        if takes_part {
            work(0, WORK as u32);
            __kmpc_kernel_end_parallel();
        }
        T::barrier();
    }
}

/// Ends a kernel.
///
/// # Safety
/// Every thread to which [`enter`] returned -1, and that has not exited, must call this last.
#[inline(always)]
pub unsafe fn leave<T: Runtime>() {
    task_construct::end_implicit::<T>();
    slot_allocation::release::<T>();
    if !mode::is_generic::<T>() {
        return;
    }
    if T::thread_id(Axis::X) == mode::main_thread::<T>() {
        parallel::terminate_workers();
    } else {
        // Never reached. The optimiser adds its calls to these only after it has removed the
        // stores that no call it can see would read.
        __kmpc_kernel_parallel(&mut None);
        __kmpc_kernel_end_parallel();
        // It adds calls to these as well, and before that the linker drops what nothing names.
        for added in [
            __kmpc_get_hardware_thread_id_in_block as *const u8,
            __kmpc_get_hardware_num_threads_in_block as *const u8,
            __kmpc_get_warp_size as *const u8,
            __kmpc_barrier_simple_spmd as *const u8,
            __kmpc_barrier_simple_generic as *const u8,
        ] {
            core::ptr::from_mut(&mut core::ptr::null::<u8>()).write_volatile(added);
        }
    }
}
