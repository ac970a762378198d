//! Reductions over the teams of a kernel, through a buffer that the host allocates.

use crate::execution::{mode, team};
use crate::hardware::heap_address::Unit;
use crate::hardware::warp;
use crate::reduction::across_threads::{ALL_DISTANCES, List, ReduceData};
use crate::{Axis, LaneMask, Runtime, shared};
use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::fence;

/// Copies or combines between a list and one record of the reduction buffer.
pub type RecordFn = unsafe extern "C" fn(buffer: *mut c_void, record: u32, list: List);

shared! {
    static IS_FINAL_TEAM: u32;
}

/// The buffer in which teams leave their values, and the compiled functions that use it.
#[derive(Clone, Copy)]
pub struct ReductionBuffer {
    pub buffer: *mut c_void,
    pub count: u32,
    pub store: RecordFn,
    pub combine_into_record: RecordFn,
    pub load: RecordFn,
    pub combine_into_list: RecordFn,
}

impl ReductionBuffer {
    /// Leaves a team's values in a record. Returns whether it was the last of `teams` to do so.
    ///
    /// # Safety
    /// One thread of every team must call this once in a launch.
    #[inline(always)]
    unsafe fn store_team_partial<T: Runtime>(self, list: List, teams: u32) -> bool {
        acquire_record::<T>(
            self.count,
            #[inline(always)]
            |record, has_values| match has_values {
                false => (self.store)(self.buffer, record, list),
                true => (self.combine_into_record)(self.buffer, record, list),
            },
        );
        count_finished_team(teams)
    }

    /// Combines the first `used` records into the first lane's list, overwriting the others'.
    ///
    /// # Safety
    /// Exactly a warp's first `lanes` lanes must call this, each with a list of its own.
    #[inline(always)]
    unsafe fn fold<T: Runtime>(self, values: ReduceData, used: u32, lanes: u32) {
        let mut record = warp::lane::<T>();
        if record < used {
            (self.load)(self.buffer, record, values.list);
            record += lanes;
            while record < used {
                (self.combine_into_list)(self.buffer, record, values.list);
                record += lanes;
            }
        }
        values.fold_lanes::<T>(used.min(lanes), lanes, ALL_DISTANCES);
    }
}

/// Calls `write` with the team's record among `count`, and whether it holds an earlier team's values.
///
/// Team `t` uses record `t % count`, once every team of the earlier rounds has finished. That
/// fixes the order of floating-point operations. GPUs start teams in rising order, so the teams
/// waited for are running.
///
/// # Safety
/// The kernel must have a reduction buffer. Any of its threads may call this.
#[inline(always)]
pub(crate) unsafe fn acquire_record<T: Runtime>(count: u32, write: impl Fn(u32, bool)) {
    let team = T::block_id(Axis::X);
    if team < count {
        return write(team, false);
    }
    let record = team % count.max(1);
    while mode::launch().finished_team_count.load(Relaxed) < team - record {
        T::pause();
    }
    fence(Acquire);
    write(record, true)
}

/// Releases the team's record. Returns whether it was the last of `teams` to do so.
///
/// # Safety
/// One thread of every team must call this once in a launch.
#[inline(always)]
pub(crate) unsafe fn count_finished_team(teams: u32) -> bool {
    let launch = mode::launch();
    fence(Release);
    let is_final = launch.finished_team_count.fetch_add(1, Relaxed) == teams - 1;
    if is_final {
        // The host library uses the environment again.
        launch.finished_team_count.store(0, Relaxed);
        fence(Acquire);
    }
    is_final
}

/// Tells all threads whether the first found its team to be the last.
///
/// # Safety
/// Every thread of the block that has not exited must call this.
#[inline(always)]
pub(crate) unsafe fn share_is_final<T: Runtime>(is_final: bool) -> bool {
    IS_FINAL_TEAM.expect_other_writers();
    if T::thread_id(Axis::X) == 0 {
        IS_FINAL_TEAM.set(is_final.into());
    }
    // Not an aligned one: without a parallel region, the other threads have exited.
    T::barrier();
    IS_FINAL_TEAM.get() != 0
}

/// Whether the caller is to run the code that combines its team's result into the original. In an
/// SPMDized kernel that code is guarded, and all threads must reach it.
#[inline(always)]
fn holds_team_result<T: Runtime>() -> bool {
    mode::is_spmdized::<T>() || mode::is_initial_thread::<T>()
}

/// The largest list for which lanes get scratch copies of team-shared variables.
const SCRATCH_LIST: usize = 16;

/// Combines the initial threads' values across the kernel's first `teams` teams. Returns true where
/// the result is to be published.
///
/// Only a team's first warp takes part, so no team pays for a barrier.
///
/// # Safety
/// Every thread that runs the sequential code of those teams must call this, once in a launch.
#[inline(always)]
pub unsafe fn reduce<T: Runtime>(values: ReduceData, records: ReductionBuffer, teams: u32) -> bool {
    let generic = mode::is_generic::<T>();
    // Threads may then share some of the variables, and all must go on to publish them.
    let spmdized = mode::is_spmdized::<T>();
    if teams == 1 {
        return holds_team_result::<T>();
    }
    let scratch = spmdized && values.size <= SCRATCH_LIST;
    let callers = if generic || (spmdized && !scratch) {
        1
    } else if team::in_region::<T>() {
        team::current::<T>().size::<T>()
    } else {
        // Lanes that the block lacks count as having exited.
        T::warp_size()
    };
    let mut is_final = false;
    if generic || T::thread_id(Axis::X) < callers.min(T::warp_size()) {
        let mask = T::Mask::below(callers.min(T::warp_size()));
        let is_first = warp::lane::<T>() == 0;
        if T::ballot(
            mask,
            is_first && records.store_team_partial::<T>(values.list, teams),
        ) != T::Mask::NONE
        {
            // In an SPMDized kernel with no parallel region, all threads but one have exited.
            let lanes = T::ballot(mask, true).count();
            let used = teams.min(records.count);
            T::sync_warp(mask);
            let mut space = MaybeUninit::<[Unit; SCRATCH_LIST]>::uninit();
            let mut own: [*mut c_void; SCRATCH_LIST] =
                core::array::from_fn(|index| space.as_mut_ptr().cast::<Unit>().add(index).cast());
            if scratch {
                records.fold::<T>(
                    ReduceData {
                        list: own.as_mut_ptr(),
                        ..values
                    },
                    used,
                    lanes,
                );
                if is_first {
                    (records.store)(records.buffer, 0, own.as_mut_ptr());
                    (records.load)(records.buffer, 0, values.list);
                }
            } else {
                records.fold::<T>(values, used, lanes);
            }
            is_final = is_first;
        }
    }
    if spmdized {
        share_is_final::<T>(is_final)
    } else {
        is_final
    }
}
