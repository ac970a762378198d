//! The data-sharing stack, and convergent regions.

use crate::Gpu;
use core::ffi::c_void;
use devicertl::execution::icv_record::Record;
use devicertl::execution::mode;
use devicertl::hardware::optimizer::make_pointer_opaque;
use devicertl::hardware::{primitives, warp};
use devicertl::lifecycle::convergent::Region;
use devicertl::lifecycle::invoke::Capture;
use devicertl::lifecycle::{convergent, parallel};
use devicertl::memory::{data_sharing, frames};
use devicertl::{Axis, LaneMask, Target};

/// Starts a turn, and reports it as both kinds of convergent region do.
///
/// # Safety
/// As for `convergent::begin`; the pointers must be the caller's own variables.
unsafe fn begin_turn(
    region: Region,
    buffer: *mut Record,
    mask: u64,
    is_final: *mut bool,
    source: *mut i32,
) {
    // The optimizer can miss that what one call stores is what the next one loads.
    let source = make_pointer_opaque(source);
    let turn = convergent::begin::<Gpu>(region, buffer, LaneMask::narrow(mask), *source);
    (*is_final, *source) = (turn.is_final, turn.source as i32);
}

entry_points! {
    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_alloc_shared(size: usize) -> *mut u8 { data_sharing::push::<Gpu>(size) }
    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_free_shared(frame: *mut u8, size: usize) { data_sharing::pop::<Gpu>(frame, size) }
    fn __devicertl_alloc_team(size: usize) -> *mut u8 { frames::allocate_for_team::<Gpu>(size) }
    fn __devicertl_free_team(block: *mut u8) { frames::free_for_team::<Gpu>(block) }

    fn __kmpc_begin_sharing_variables(captures: *mut *mut Capture, count: usize) { *captures = parallel::share_captures::<Gpu>(count) }
    fn __kmpc_end_sharing_variables() { parallel::unshare_captures::<Gpu>() }
    fn __kmpc_get_shared_variables(captures: *mut *mut Capture) { *captures = parallel::shared_captures() }

    fn __kmpc_get_dynamic_shared() -> *mut u8 { primitives::dynamic_shared() }
    fn llvm_omp_get_dynamic_shared() -> *mut u8 { primitives::dynamic_shared() }
    fn llvm_omp_target_dynamic_shared_alloc() -> *mut u8 { primitives::dynamic_shared() }

    // Kernel entry has set up the stack itself, which owns its slots.
    fn __kmpc_data_sharing_init_stack() {
        mode::prevent_spmdization();
        frames::clear_environments(0..Gpu::block_size(Axis::X))
    }
    fn __kmpc_data_sharing_init_stack_spmd() {
        let thread = Gpu::thread_id(Axis::X);
        frames::clear_environments(thread..thread + 1)
    }
    fn __kmpc_initialize_data_sharing_environment(_root: *mut c_void, _size: usize) {
        let first = warp::id::<Gpu>() * Gpu::warp_size();
        frames::clear_environments(first..first + warp::lanes_within::<Gpu>(Gpu::block_size(Axis::X)))
    }

    fn __kmpc_data_sharing_push_stack(size: usize, _prefer_shared: i16) -> *mut u8 { frames::push::<Gpu>(size) }
    fn __kmpc_data_sharing_coalesced_push_stack(size: usize, _prefer_shared: i16) -> *mut u8 {
        frames::push_for_lanes::<Gpu>(Gpu::active_mask(), size)
    }
    fn __kmpc_data_sharing_pop_stack(frame: *mut u8) { frames::pop::<Gpu>(frame) }

    fn __kmpc_data_sharing_environment_begin(
        slot: *mut *mut u8, stack: *mut *mut u8, frame: *mut *mut u8, lanes: *mut u64, size: usize,
        _default_size: usize, _has_runtime: i16,
    ) -> *mut u8 {
        let active = Gpu::active_mask();
        (*stack, *frame) = frames::begin_environment::<Gpu>(active, size);
        (*slot, *lanes) = (core::ptr::null_mut(), active.widen());
        *stack
    }
    fn __kmpc_data_sharing_environment_end(
        _slot: *mut *mut u8, stack: *mut *mut u8, frame: *mut *mut u8, _lanes: *mut u64, _is_entry_point: i32,
    ) {
        frames::end_environment::<Gpu>(*stack, *frame)
    }
    fn __kmpc_get_data_sharing_environment_frame(thread: u32, _has_runtime: i16) -> *mut u8 { frames::environment_of(thread) }

    fn __kmpc_get_team_static_memory(is_spmd: i16, buffer: *mut u8, size: usize, is_shared: i16, result: *mut *mut u8) {
        *result = if is_shared != 0 { buffer } else { frames::push_for_team::<Gpu>(is_spmd != 0, size) };
    }
    fn __kmpc_restore_team_static_memory(is_spmd: i16, is_shared: i16) {
        if is_shared == 0 {
            frames::pop_for_team::<Gpu>(is_spmd != 0)
        }
    }

    fn __kmpc_kernel_convergent_parallel(buffer: *mut Record, mask: u64, is_final: *mut bool, source: *mut i32) -> bool {
        begin_turn(Region::Parallel, buffer, mask, is_final, source);
        true
    }
    fn __kmpc_kernel_end_convergent_parallel(_buffer: *mut Record) { convergent::end::<Gpu>(Region::Parallel) }
    fn __kmpc_kernel_convergent_simd(
        buffer: *mut Record, mask: u64, is_final: *mut bool, source: *mut i32, rank: *mut u32, count: *mut u32,
    ) -> bool {
        begin_turn(Region::Simd, buffer, mask, is_final, source);
        (*rank, *count) = (warp::rank::<Gpu>(LaneMask::narrow(mask)), mask.count_ones());
        true
    }
    fn __kmpc_kernel_end_convergent_simd(_buffer: *mut Record) { convergent::end::<Gpu>(Region::Simd) }
}
