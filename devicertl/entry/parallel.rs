//! Parallel regions.

use super::Location;
use crate::Gpu;
use core::ffi::c_void;
use devicertl::execution::team;
use devicertl::hardware::environment::IdentFlags;
use devicertl::lifecycle::invoke::Capture;
use devicertl::lifecycle::parallel;
use devicertl::lifecycle::parallel::{Region, Wrapper};
use devicertl::tasking::task_construct;

/// The thread count that the clauses ask for; -1 stands for no `num_threads` clause.
fn requested_threads(condition: i32, num_threads: i32) -> Option<u32> {
    if condition == 0 {
        Some(1)
    } else {
        (num_threads > 0).then_some(num_threads as u32)
    }
}

entry_points! {
    fn __kmpc_parallel_60(
        location: Location, _: i32, condition: i32, num_threads: i32, _proc_bind: i32, body: *const c_void,
        wrapper: Option<Wrapper>, captures: *const Capture, capture_count: usize, _strict: i32,
    ) {
        let threads = requested_threads(condition, num_threads);
        let is_outermost = location.as_ref().is_some_and(|it| it.flags.contains(IdentFlags::OUTERMOST_REGION));
        parallel::fork::<Gpu>(Region { body, is_outermost, wrapper, captures, capture_count, threads })
    }
    fn __kmpc_parallel_spmd(_: Location, num_threads: i32, body: *const c_void, captures: *const Capture, capture_count: usize) {
        let threads = requested_threads(1, num_threads);
        parallel::fork::<Gpu>(Region { body, is_outermost: false, wrapper: None, captures, capture_count, threads })
    }
    fn __devicertl_enter_block_region() { parallel::enter_block_region::<Gpu>() }
    fn __devicertl_leave_block_region() { parallel::leave_block_region::<Gpu>() }
    fn __devicertl_enter_nested() -> u32 { team::nest::<Gpu>().into() }
    fn __devicertl_leave_nested(outer: u32) {
        task_construct::end_implicit::<Gpu>();
        team::unnest::<Gpu>(outer as u8)
    }
    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_kernel_parallel(work: *mut Option<Wrapper>) -> bool {
        let takes_part;
        (*work, takes_part) = parallel::next_work::<Gpu>();
        takes_part
    }
    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_kernel_end_parallel() { task_construct::end_implicit::<Gpu>() }
    fn __kmpc_parallel_level(_: Location, _: i32) -> u16 { team::level::<Gpu>() as u16 }
    /// Compiled code only passes this back to the runtime, which has no use for it.
    fn __kmpc_global_thread_num(_: Location) -> i32 { 0 }
    fn __kmpc_push_num_teams(_: Location, _: i32, _teams: i32, _thread_limit: i32) {}
    fn __kmpc_push_proc_bind(_: Location, _: i32, _proc_bind: i32) {}
}
