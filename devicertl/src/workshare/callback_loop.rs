//! Static loops whose body the runtime calls, as flang emits them.

use crate::Runtime;
use crate::execution::participant::Participant;
use crate::execution::team;
use crate::workshare::index::Count;
use crate::workshare::{schedule, static_loop};

bitflags::bitflags! {
    /// The last argument of the `__kmpc_*_static_loop_*` functions.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct LoopFlags: u8 {
        /// The grid has a thread for every iteration.
        const ONE_ITERATION_EACH = 1;
    }
}

/// Runs the caller's iterations of a `for` or `distribute` loop.
#[inline(always)]
pub fn run_loop<C: Count>(
    trips: C,
    size: C,
    part: Participant,
    flags: LoopFlags,
    mut body: impl FnMut(C),
) {
    if flags.contains(LoopFlags::ONE_ITERATION_EACH) && size <= C::ONE {
        let index = C::saturate(part.index.into());
        if index < trips {
            body(index);
        }
    } else {
        schedule::for_each(trips, size, part, body);
    }
}

/// Runs the caller's iterations of a combined `distribute` and `for` loop.
#[inline(always)]
pub fn run_combined_loop<T: Runtime, C: Count>(
    trips: C,
    team_size: C,
    thread_size: C,
    flags: LoopFlags,
    mut body: impl FnMut(C),
) {
    let position = static_loop::get_position::<T>(team::this_thread::<T>(), trips.widen());
    if flags.contains(LoopFlags::ONE_ITERATION_EACH)
        && team_size == C::ZERO
        && thread_size <= C::ONE
    {
        let (index, _) = position.in_grid();
        if index < trips {
            body(index);
        }
    } else {
        schedule::for_each_in_grid(trips, position, (team_size, thread_size), body);
    }
}
