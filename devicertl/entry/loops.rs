//! Static and dispatched loops, in the four index types.

use super::Location;
use crate::Gpu;
use core::ffi::c_void;
use devicertl::execution::participant::Participant;
use devicertl::execution::{mode, team};
use devicertl::hardware::optimizer::make_pointer_opaque;
use devicertl::tasking::task_construct;
use devicertl::workshare::callback_loop::LoopFlags;
use devicertl::workshare::cursor::Cursor;
use devicertl::workshare::index::Index;
use devicertl::workshare::schedule::{Bounds, ChunkAssignment};
use devicertl::workshare::schedule_kind::Kind;
use devicertl::workshare::{callback_loop, dispatch, lastprivate, ordered, static_loop};

/// Replaces a loop's bounds with the first chunk of the share that `schedule` makes of them.
///
/// # Safety
/// The pointers must be the compiled loop's variables.
#[inline(always)]
unsafe fn apply<I: Index>(
    (is_last, lower, upper, stride): (*mut i32, *mut I, *mut I, *mut I::Count),
    schedule: impl FnOnce(Bounds<I>) -> ChunkAssignment<I>,
) {
    let share = schedule(Bounds {
        lower: *lower,
        upper: *upper,
    });
    (*is_last, *lower, *upper, *stride) = (
        share.is_last.into(),
        share.chunk.lower,
        share.chunk.upper,
        share.stride,
    );
}

macro_rules! loop_entry_points {
    ($index:ty, $count:ty, $suffix:ident) => { entry_points! {
        fn ${concat(__kmpc_for_static_init, $suffix)}(
            _: Location, _: i32, code: i32, is_last: *mut i32, lower: *mut $index, upper: *mut $index,
            stride: *mut $count, _step: $count, chunk: $count,
        ) {
            apply((is_last, lower, upper, stride), |bounds| static_loop::thread_share::<Gpu, _>(bounds, Kind::decode(code).0, chunk))
        }
        fn ${concat(__kmpc_distribute_static_init, $suffix)}(
            _: Location, _: i32, code: i32, is_last: *mut i32, lower: *mut $index, upper: *mut $index,
            stride: *mut $count, _step: $count, chunk: $count,
        ) {
            lastprivate::start_distribute::<Gpu>(is_last);
            apply((is_last, lower, upper, stride), |bounds| static_loop::team_share::<Gpu, _>(bounds, Kind::decode(code).0, chunk))
        }

        // Only the compiler pass calls these. `abi::entry` describes them.
        fn ${concat(__devicertl_grid_for_init, $suffix)}(
            is_last: *mut i32, lower: *mut $index, upper: *mut $index, stride: *mut $count, min_iterations: u32,
        ) {
            apply((is_last, lower, upper, stride), |bounds| static_loop::grid_thread_share::<Gpu, _>(bounds.upper, min_iterations.into()))
        }
        fn ${concat(__devicertl_grid_distribute_init, $suffix)}(
            is_last: *mut i32, lower: *mut $index, upper: *mut $index, stride: *mut $count, min_iterations: u32,
        ) -> u32 {
            lastprivate::start_distribute::<Gpu>(is_last);
            let bounds = Bounds { lower: *lower, upper: *upper };
            let (share, active_team_count) = static_loop::grid_team_share::<Gpu, _>(bounds, min_iterations.into());
            apply((is_last, lower, upper, stride), |_| share);
            active_team_count
        }
        fn ${concat(__devicertl_block_distribute_init, $suffix)}(
            is_last: *mut i32, lower: *mut $index, upper: *mut $index, stride: *mut $count, chunk: $count,
        ) {
            lastprivate::start_distribute::<Gpu>(is_last);
            apply((is_last, lower, upper, stride), |bounds| static_loop::block_team_share::<Gpu, _>(bounds, chunk))
        }
        fn ${concat(__devicertl_cyclic_for_init, $suffix)}(is_last: *mut i32, lower: *mut $index, upper: *mut $index, stride: *mut $count) {
            apply((is_last, lower, upper, stride), static_loop::cyclic_thread_share::<Gpu, _>)
        }
        fn ${concat(__devicertl_solo_for_init, $suffix)}(
            is_last: *mut i32, lower: *mut $index, upper: *mut $index, stride: *mut $count, code: i32, chunk: $count,
        ) {
            apply((is_last, lower, upper, stride), |bounds| static_loop::share_of(Participant::WHOLE, 1, bounds, Kind::decode(code).0, chunk))
        }
        fn ${concat(__devicertl_teams_loop_init, $suffix)}(is_last: *mut i32, lower: *mut $index, upper: *mut $index, stride: *mut $count) {
            apply((is_last, lower, upper, stride), static_loop::teams_loop_share::<Gpu, _>)
        }

        fn ${concat(__kmpc_for_static_loop, $suffix)}(
            _: Location, body: unsafe extern "C" fn($count, *mut c_void), argument: *mut c_void, trips: $index,
            _threads: $count, chunk: $count, flags: LoopFlags,
        ) {
            let thread = team::this_thread::<Gpu>();
            callback_loop::run_loop(trips.max(0) as $count, chunk, thread, flags, |index| body(index, argument));
            // flang leaves the construct's barrier to this call, and does not pass on `nowait`.
            task_construct::barrier::<Gpu>()
        }
        fn ${concat(__kmpc_distribute_static_loop, $suffix)}(
            _: Location, body: unsafe extern "C" fn($count, *mut c_void), argument: *mut c_void, trips: $index,
            chunk: $count, flags: LoopFlags,
        ) {
            mode::note_unguarded();
            let team = static_loop::this_team::<Gpu>();
            callback_loop::run_loop(trips.max(0) as $count, chunk, team, flags, |index| body(index, argument))
        }
        fn ${concat(__kmpc_distribute_for_static_loop, $suffix)}(
            _: Location, body: unsafe extern "C" fn($count, *mut c_void), argument: *mut c_void, trips: $index,
            _threads: $count, team_chunk: $count, thread_chunk: $count, flags: LoopFlags,
        ) {
            let trips = trips.max(0) as $count;
            callback_loop::run_combined_loop::<Gpu, _>(trips, team_chunk, thread_chunk, flags, |index| body(index, argument))
        }

        fn ${concat(__kmpc_dispatch_init, $suffix)}(
            _: Location, _: i32, code: i32, lower: $index, upper: $index, _step: $count, chunk: $count,
        ) {
            dispatch::start::<Gpu, _>(Bounds { lower, upper }, code, chunk)
        }
        fn ${concat(__kmpc_dispatch_next, $suffix)}(
            _: Location, _: i32, is_last: *mut i32, lower: *mut $index, upper: *mut $index, stride: *mut $count,
        ) -> i32 {
            // The optimiser can miss that what one call stores is what the next one loads.
            let (is_last, lower, upper, stride) = (make_pointer_opaque(is_last), make_pointer_opaque(lower), make_pointer_opaque(upper), make_pointer_opaque(stride));
            let chunk = Bounds { lower: *lower, upper: *upper };
            let mut cursor = Cursor { chunk, progress: *stride, is_last: *is_last != 0 };
            if !dispatch::next::<Gpu, $index>(&mut cursor) {
                return 0;
            }
            (*is_last, *lower, *upper) = (cursor.is_last.into(), cursor.chunk.lower, cursor.chunk.upper);
            *stride = cursor.progress;
            1
        }
        /// The turn passes on when the thread asks for its next chunk.
        fn ${concat(__kmpc_dispatch_fini, $suffix)}(_: Location, _: i32) {}
    }};
}

loop_entry_points!(i32, u32, _4);
loop_entry_points!(u32, u32, _4u);
loop_entry_points!(i64, u64, _8);
loop_entry_points!(u64, u64, _8u);

entry_points! {
    fn __kmpc_for_static_fini(_: Location, _: i32) {}
    fn __kmpc_distribute_static_fini(_: Location, _: i32) { lastprivate::finish_distribute::<Gpu>() }
    fn __kmpc_dispatch_deinit(_: Location, _: i32) {}

    fn __kmpc_ordered(_: Location, _: i32) { ordered::enter::<Gpu>() }
    fn __kmpc_end_ordered(_: Location, _: i32) {}

    fn __kmpc_doacross_init(_: Location, _: i32, _dimensions: i32, _: *const c_void) { team::set_doacross::<Gpu>(true) }
    fn __kmpc_doacross_wait(_: Location, _: i32, _iteration: *const i64) { ordered::wait_for_sink::<Gpu>() }
    /// The turn passes on when the thread asks for its next chunk.
    fn __kmpc_doacross_post(_: Location, _: i32, _iteration: *const i64) {}
    fn __kmpc_doacross_fini(_: Location, _: i32) { team::set_doacross::<Gpu>(false) }
}
