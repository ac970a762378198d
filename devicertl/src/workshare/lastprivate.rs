//! `lastprivate` on a combined loop in an SPMD kernel, where each thread has a copy of the team's variable.

use crate::execution::team;
use crate::execution::team::Team;
use crate::memory::data_sharing::TEAM_COPIES;
use crate::memory::slot_allocation;
use crate::{Axis, Runtime, shared};

shared! {
    /// The thread that ran the last iteration of the block's latest loop.
    static LAST_THREAD: u32;
}

/// Records whether the caller runs the last iteration of a `for` loop.
#[inline(always)]
pub(crate) fn note_last<T: Runtime>(is_last: bool) {
    if TEAM_COPIES.is_used() && is_last && !matches!(team::current::<T>(), Team::Solo) {
        LAST_THREAD.set(T::thread_id(Axis::X));
    }
}

/// Remembers the flag that tells compiled code to publish a `distribute` loop's last values.
///
/// # Safety
/// `is_last` must stay valid until the caller calls [`finish_distribute`].
#[inline(always)]
pub unsafe fn start_distribute<T: Runtime>(is_last: *mut i32) {
    if TEAM_COPIES.is_used() {
        (*slot_allocation::lane_state::<T>()).distribute_is_last = is_last;
        // The loop may have no region inside it.
        if T::thread_id(Axis::X) == 0 {
            LAST_THREAD.set(0);
        }
    }
}

/// Leaves that flag set only on the thread whose copy holds the last values.
///
/// # Safety
/// Every thread that called [`start_distribute`] must call this after the loop's last region.
#[inline(always)]
pub unsafe fn finish_distribute<T: Runtime>() {
    if TEAM_COPIES.is_used() {
        LAST_THREAD.expect_other_writers();
        let is_last = (*slot_allocation::lane_state::<T>()).distribute_is_last;
        if !is_last.is_null() && *is_last != 0 && LAST_THREAD.get() != T::thread_id(Axis::X) {
            *is_last = 0;
        }
    }
}
