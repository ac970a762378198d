//! flang's loops, in the form in which clang emits its own. Inlined, they get the same optimizations.

use abi::schedule as codes;
use core::ffi::c_void;
use core::ptr::null;

unsafe extern "C" {
    fn __kmpc_barrier(location: *const c_void, thread: i32);
    fn __kmpc_distribute_static_fini(location: *const c_void, thread: i32);
    safe fn omp_get_num_threads() -> u32;
}

macro_rules! loops {
    ($module:ident, $index:ty, $suffix:ident) => { mod $module {
        use super::*;

        type Body = unsafe extern "C" fn(index: $index, argument: *mut c_void);

        #[allow(clippy::too_many_arguments, reason = "the compilers' signatures")]
        unsafe extern "C" {
            #[link_name = concat!("__kmpc_distribute_static_init", stringify!($suffix))]
            fn start_distribute(location: *const c_void, thread: i32, schedule: i32, is_last: &mut i32, lower: &mut $index,
                upper: &mut $index, stride: &mut $index, step: $index, chunk: $index);
            #[link_name = concat!("__kmpc_for_static_init", stringify!($suffix))]
            fn start_static(location: *const c_void, thread: i32, schedule: i32, is_last: &mut i32, lower: &mut $index,
                upper: &mut $index, stride: &mut $index, step: $index, chunk: $index);
            #[link_name = concat!("__kmpc_dispatch_init", stringify!($suffix))]
            fn start_dispatch(location: *const c_void, thread: i32, schedule: i32, lower: $index, upper: $index, step: $index, chunk: $index);
            #[link_name = concat!("__kmpc_dispatch_next", stringify!($suffix))]
            fn dispatch_next(location: *const c_void, thread: i32, is_last: &mut i32, lower: &mut $index, upper: &mut $index,
                stride: &mut $index) -> i32;
            #[link_name = concat!("__devicertl_cyclic_for_init", stringify!($suffix))]
            fn start_cyclic(is_last: &mut i32, lower: &mut $index, upper: &mut $index, stride: &mut $index);
            #[link_name = concat!("__devicertl_grid_for_init", stringify!($suffix))]
            fn start_grid(is_last: &mut i32, lower: &mut $index, upper: &mut $index, stride: &mut $index, min_iterations: u32);
        }

        /// No loop gets as far as a 64-bit limit.
        #[inline(always)]
        fn advance(index: $index, stride: $index) -> $index {
            if <$index>::BITS < 64 { index.saturating_add(stride) } else { index.wrapping_add(stride) }
        }

        /// Calls `visit` with `index`, `index + stride` and so on, below `end`.
        #[inline(always)]
        fn step_through(mut index: $index, stride: $index, end: $index, mut visit: impl FnMut($index)) {
            while index < end {
                visit(index);
                index = advance(index, stride);
            }
        }

        /// Calls `visit` with the start and end of each of the caller's chunks of `start..end`.
        #[inline(always)]
        fn for_each_chunk(
            (start, end): ($index, $index),
            has_one_chunk: bool,
            initialize: impl FnOnce(&mut i32, &mut $index, &mut $index, &mut $index),
            mut visit: impl FnMut($index, $index),
        ) {
            let (mut is_last, mut lower, mut upper, mut stride) = (0, start, end - 1, 1);
            initialize(&mut is_last, &mut lower, &mut upper, &mut stride);
            let size = upper.wrapping_sub(lower).wrapping_add(1);
            if has_one_chunk {
                return visit(lower, upper.wrapping_add(1));
            }
            step_through(lower, stride, end, #[inline(always)] |start| visit(start, start.saturating_add(size).min(end)));
        }

        #[inline(always)]
        fn clamp_chunk(chunk: i64) -> $index {
            chunk.max(1).try_into().unwrap_or(<$index>::MAX)
        }

        /// # Safety
        /// The initial thread of every team must call this, with a loop that is not empty.
        #[inline(always)]
        unsafe fn distribute(trip_count: $index, schedule: i64, chunk: i64, visit: impl FnMut($index, $index)) {
            for_each_chunk((0, trip_count), schedule == codes::DISTRIBUTE.into(), #[inline(always)] |is_last, lower, upper, stride| {
                start_distribute(null(), 0, schedule as i32, is_last, lower, upper, stride, 1, clamp_chunk(chunk))
            }, visit);
            __kmpc_distribute_static_fini(null(), 0);
        }

        /// # Safety
        /// Every thread of the team must call this with the same range, which is not empty.
        #[inline(always)]
        unsafe fn share((start, end): ($index, $index), schedule: i64, chunk: i64, body: Body, argument: *mut c_void) {
            let (mut is_last, mut lower, mut upper, mut stride) = (0, start, end - 1, 1);
            let (schedule, chunk) = (schedule as i32, clamp_chunk(chunk));
            let run = #[inline(always)] |start, stride, end| step_through(start, stride, end, #[inline(always)] |index| body(index, argument));
            if schedule == 0 || (schedule == codes::STATIC_CHUNKED && chunk == 1) {
                start_cyclic(&mut is_last, &mut lower, &mut upper, &mut stride);
                run(lower, stride, end);
            } else if matches!(schedule, codes::STATIC | codes::STATIC_CHUNKED) {
                for_each_chunk((start, end), schedule == codes::STATIC, #[inline(always)] |is_last, lower, upper, stride| {
                    start_static(null(), 0, schedule, is_last, lower, upper, stride, 1, chunk)
                }, #[inline(always)] |start, end| run(start, 1, end));
            } else {
                start_dispatch(null(), 0, schedule, lower, upper, 1, chunk);
                while dispatch_next(null(), 0, &mut is_last, &mut lower, &mut upper, &mut stride) != 0 {
                    run(lower, 1, upper + 1);
                }
            }
        }

        exports! {
            fn [__devicertl_for_loop $suffix](body: Body, argument: *mut c_void, trip_count: $index, schedule: i64, chunk: i64, is_nowait: i64) {
                if trip_count != 0 {
                    share((0, trip_count), schedule, chunk, body, argument);
                }
                // flang leaves the construct's barrier to this call.
                if is_nowait == 0 {
                    __kmpc_barrier(null(), 0);
                }
            }
            fn [__devicertl_distribute_loop $suffix](body: Body, argument: *mut c_void, trip_count: $index, schedule: i64, chunk: i64) {
                let schedule = if schedule == 0 { codes::DISTRIBUTE.into() } else { schedule };
                if trip_count != 0 {
                    distribute(trip_count, schedule, chunk, #[inline(always)] |start, end| step_through(start, 1, end, #[inline(always)] |index| body(index, argument)));
                }
            }
            fn [__devicertl_combined_loop $suffix](
                body: Body, argument: *mut c_void, trip_count: $index, team_schedule: i64, team_chunk: i64, schedule: i64, chunk: i64,
            ) {
                // Without a clause, a team's chunk has one round of its threads' static chunks.
                let (team_schedule, team_chunk) = match (team_schedule, schedule as i32) {
                    (0, 0 | codes::STATIC | codes::STATIC_CHUNKED) => (codes::DISTRIBUTE_CHUNKED.into(), chunk.saturating_mul(omp_get_num_threads().into())),
                    (0, _) => (codes::DISTRIBUTE.into(), team_chunk),
                    _ => (team_schedule, team_chunk),
                };
                if trip_count != 0 {
                    distribute(trip_count, team_schedule, team_chunk, #[inline(always)] |start, end| share((start, end), schedule, chunk, body, argument));
                }
            }
            fn [__devicertl_grid_loop $suffix](body: Body, argument: *mut c_void, trip_count: $index) {
                if trip_count != 0 {
                    let (mut is_last, mut lower, mut upper, mut stride) = (0, 0, trip_count - 1, 1);
                    start_grid(&mut is_last, &mut lower, &mut upper, &mut stride, 1);
                    step_through(lower, stride, trip_count, #[inline(always)] |index| body(index, argument));
                }
            }
        }
    }};
}

loops!(narrow, u32, _4u);
loops!(wide, u64, _8u);
