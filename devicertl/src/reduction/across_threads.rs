//! Reductions over the threads of a team.
//!
//! A list reaches the first warp through shared memory after few shuffles, or none if it is one word, so
//! the other warps have little to do.

use crate::execution::team;
use crate::execution::team::Team;
use crate::hardware::warp;
use crate::reduction::shuffle;
use crate::reduction::shuffle::{Control, SCRATCH_COUNT, SMALL_LIST, ScratchBuffer};
use crate::{Axis, LaneMask, Runtime};
use core::ffi::c_void;
use core::ops::Range;

/// The compiler's array of pointers to a thread's reduction variables.
pub type List = *mut *mut c_void;
pub type ShuffleReduceFn =
    unsafe extern "C" fn(list: List, lane: u16, control: Control, action: u16);

// What an `ShuffleReduceFn` does with the values it fetched.
const COMBINE: u16 = 0;
/// Only for a lane argument that is not below the control.
const KEEP: u16 = 1;
const DISCARD: u16 = 3;

/// The lanes that a tree covers before the step that only the widest warps take.
const NARROW_WARP: u32 = 32;
pub(crate) const ALL_DISTANCES: Range<u32> = 1..u32::MAX;

/// One thread's reduction variables.
#[derive(Clone, Copy)]
pub struct ReduceData {
    pub list: List,
    /// At least the size of the largest variable times their number.
    pub size: usize,
    pub exchange: ShuffleReduceFn,
}

impl ReduceData {
    /// # Safety
    /// As for `shuffle::fetch`.
    #[inline(always)]
    unsafe fn combine_if(self, combines: bool, control: Control) {
        (self.exchange)(
            self.list,
            u16::MAX,
            control,
            if combines { COMBINE } else { DISCARD },
        );
    }

    /// How many threads' scratch buffers one list takes, as a power of two, if a team of `threads` can use
    /// them.
    ///
    /// # Safety
    /// The caller must be one of that team.
    #[inline(always)]
    unsafe fn count_scratch_buffers<T: Runtime>(self, threads: u32) -> Option<u32> {
        if self.size > SMALL_LIST || threads > SCRATCH_COUNT {
            return None;
        }
        // The size is only a hint: narrow elements are widened, and Fortran counts an array as one.
        self.combine_through_scratch::<T>(false, Control::MEASURE);
        let bytes = usize::from(*shuffle::scratch_cursor::<T>());
        (bytes <= SMALL_LIST).then(|| {
            bytes
                .div_ceil(size_of::<ScratchBuffer>())
                .next_power_of_two() as u32
        })
    }

    /// [`ReduceData::combine_if`] with a control that uses the scratch cursor.
    ///
    /// # Safety
    /// As for `shuffle::next_in_scratch`.
    #[inline(always)]
    unsafe fn combine_through_scratch<T: Runtime>(self, combines: bool, control: Control) {
        *shuffle::scratch_cursor::<T>() = 0;
        self.combine_if(combines, control);
    }

    /// Combines every `spacing`th lane of each warp into the same lane of the first.
    ///
    /// # Safety
    /// Every thread of the team must call this together, with [`ReduceData::count_scratch_buffers`].
    #[inline(always)]
    unsafe fn gather<T: Runtime>(self, team: Team<T::Mask>, threads: u32, spacing: u32) {
        let holds_value = T::thread_id(Axis::X) & (spacing - 1) == 0;
        if holds_value {
            self.combine_through_scratch::<T>(false, Control::INTO_SCRATCH);
        }
        team.sync::<T>();
        let mut source = T::thread_id(Axis::X) + T::warp_size();
        if holds_value && T::thread_id(Axis::X) < T::warp_size() {
            while source < threads {
                self.combine_through_scratch::<T>(true, Control::from_scratch(source));
                source += T::warp_size();
            }
        }
        team.sync::<T>();
    }

    /// Takes the steps at `distances` of a tree that combines the values of a warp's first
    /// `holders` lanes into its first.
    ///
    /// # Safety
    /// Exactly the warp's first `present` lanes, which include the holders, must call this.
    #[inline(always)]
    pub(crate) unsafe fn fold_lanes<T: Runtime>(
        self,
        holders: u32,
        present: u32,
        distances: Range<u32>,
    ) {
        let mut distance = distances.start;
        while distance < holders && distance < distances.end {
            self.combine_if(
                warp::lane::<T>() + distance < holders,
                Control::from_lane(T::warp_size() - present, distance),
            );
            distance *= 2;
        }
    }

    /// [`ReduceData::fold_lanes`] where all lanes that are present hold a value.
    ///
    /// # Safety
    /// Exactly the warp's first `lanes` lanes must call this.
    #[inline(always)]
    unsafe fn fold_warp<T: Runtime>(self, lanes: u32, distances: Range<u32>) {
        let is_whole = lanes == T::warp_size();
        if !(is_whole || lanes == NARROW_WARP) || self.size > SMALL_LIST {
            return self.fold_lanes::<T>(lanes, lanes, distances);
        }
        warp::for_each_distance::<T>(
            #[inline(always)]
            |distance| {
                if distances.contains(&distance) && (distance < NARROW_WARP || is_whole) {
                    self.combine_if(true, Control::in_tree(distance))
                }
            },
        );
    }
}

/// Combines the values of the innermost team. Returns true to the thread that holds the result.
///
/// # Safety
/// Every thread of that team must call this together.
#[inline(always)]
pub unsafe fn reduce<T: Runtime>(values: ReduceData) -> bool {
    let team = team::current::<T>();
    match team {
        Team::Solo => {}
        Team::Lanes(mask) => {
            for source in mask.lanes().skip(1) {
                values.combine_if(
                    warp::is_leader::<T>(mask),
                    Control::from_team_lane(source - mask.first()),
                );
            }
        }
        Team::Block | Team::Prefix(_) => {
            let mut threads = team.size::<T>();
            let mut distances = ALL_DISTANCES;
            if threads > T::warp_size()
                && let Some(spacing) = values.count_scratch_buffers::<T>(threads)
            {
                values.fold_warp::<T>(warp::lanes_within::<T>(threads), 1..spacing);
                values.gather::<T>(team, threads, spacing);
                if T::thread_id(Axis::X) >= T::warp_size() {
                    return false;
                }
                (threads, distances.start) = (T::warp_size(), spacing);
            }
            values.fold_warp::<T>(warp::lanes_within::<T>(threads), distances);
            if threads > T::warp_size() {
                (values.exchange)(values.list, u16::MAX, Control::BETWEEN_WARPS, KEEP);
                if warp::id::<T>() == 0 {
                    values.fold_lanes::<T>(
                        threads.div_ceil(T::warp_size()),
                        T::warp_size(),
                        ALL_DISTANCES,
                    );
                }
            }
        }
    }
    team.rank::<T>() == 0
}
