//! The data-sharing stack: frames for locals that other threads may reach.
//!
//! Every thread has its own top, so lanes may push and pop as they diverge. The initial thread's
//! frames start in shared memory and grow into its slot. Other threads' frames lie in their warp's
//! slot, the small ones interleaved so that a warp's accesses coalesce. Frames that fit nowhere
//! else are heap blocks.

use crate::execution::slot::{SERIAL_BYTES, STATE_UNITS, UNITS_PER_LANE};
use crate::execution::{mode, slot, team};
use crate::hardware::environment::Mode;
use crate::hardware::heap_address::Unit;
use crate::hardware::shared::{Feature, PerThread};
use crate::hardware::{diagnostics, heap_address, warp};
use crate::memory::size_class::MIN_BLOCK_SIZE;
use crate::memory::{heap, slot_allocation};
use crate::{Runtime, shared};
use static_assertions::const_assert;

const SHARED_BYTES: usize = 1280;

/// One of a lane's two stacks in its warp's slot. Each counts its units in half of `TOPS`.
#[derive(Clone, Copy)]
struct Area {
    /// Where the area starts, in units for each lane of the warp.
    start: u32,
    cell_units: u32,
    units: u32,
    shift: u32,
}

/// Frames of one unit: unit `n` of all lanes is one contiguous row.
const ROWS: Area = Area {
    start: STATE_UNITS,
    cell_units: 1,
    units: 12,
    shift: 0,
};
/// Larger frames, which fill whole memory sectors even when each lane's are contiguous.
const RUNS: Area = Area {
    start: ROWS.start + ROWS.units,
    cell_units: 2,
    units: 9,
    shift: 4,
};
const_assert!(RUNS.start + RUNS.units * RUNS.cell_units <= UNITS_PER_LANE);

shared! {
    static TOPS: PerThread<u8>;
    /// Set by a frame that is pushed outside any region in SPMD mode. Each thread pushes its own, even
    /// for the variable through which a combined loop hands its `lastprivate` value to the team.
    pub(crate) static TEAM_COPIES: Feature;
    static SERIAL_TOP: u32;
    static SERIAL_SPACE: [Unit; SHARED_BYTES / MIN_BLOCK_SIZE];
}

/// # Safety
/// Only `kernel::initialize` may call this.
#[inline(always)]
pub(crate) unsafe fn initialize<T: Runtime>() {
    *TOPS.mine::<T>() = 0;
}

#[inline]
pub(crate) fn initialize_team() {
    SERIAL_TOP.set(0);
    TEAM_COPIES.reset();
}

/// Which stack a frame goes on.
enum Owner {
    Serial,
    Lane,
    /// A bare kernel has no exit at which to return a slot, so all its frames are heap blocks.
    Heap,
}

#[inline(always)]
fn owner<T: Runtime>(size: usize) -> Owner {
    let mode = mode::get::<T>();
    if size > SERIAL_BYTES || mode.is_empty() {
        Owner::Heap
    } else if mode.contains(Mode::GENERIC)
        && !team::in_region::<T>()
        && mode::is_initial_thread::<T>()
    {
        Owner::Serial
    } else if size > (RUNS.units * RUNS.cell_units) as usize * MIN_BLOCK_SIZE {
        Owner::Heap
    } else {
        Owner::Lane
    }
}

impl Area {
    /// The area for a lane's frame of `size` bytes, and the units that it takes there.
    #[inline(always)]
    fn for_frame(size: usize) -> (Area, u32) {
        if size <= MIN_BLOCK_SIZE {
            (ROWS, 1)
        } else {
            (
                RUNS,
                size.div_ceil(RUNS.cell_units as usize * MIN_BLOCK_SIZE) as u32,
            )
        }
    }

    #[inline(always)]
    fn top(self, tops: u8) -> u32 {
        u32::from(tops) >> self.shift & 0xf
    }

    /// Where the calling lane's unit `index` lies in its warp's slot, in units.
    #[inline(always)]
    fn offset<T: Runtime>(self, index: u32) -> u32 {
        let (width, lane) = (T::warp_size(), warp::lane::<T>());
        let unit = if self.cell_units == 1 {
            index * width + lane
        } else {
            lane * self.units + index
        };
        self.start * width + unit * self.cell_units
    }
}

/// A new frame of `size` bytes, aligned to 16.
///
/// # Safety
/// The caller must pop its frames in reverse order, each in the region in which it pushed it.
#[inline(always)]
pub unsafe fn push<T: Runtime>(size: usize) -> *mut u8 {
    if mode::get::<T>() == Mode::SPMD && !team::in_region::<T>() {
        TEAM_COPIES.note_use::<T>();
    }
    match owner::<T>(size) {
        Owner::Serial => {
            let top = SERIAL_TOP.get() as usize;
            let end = top + size.max(1).next_multiple_of(MIN_BLOCK_SIZE);
            if end <= SERIAL_BYTES {
                SERIAL_TOP.set(end as u32);
                // The slot mirrors the shared space, so no frame straddles the two.
                let space = if end <= SHARED_BYTES {
                    SERIAL_SPACE.as_ptr().cast()
                } else {
                    slot_allocation::of_initial_thread::<T>()
                };
                return space.add(top);
            }
        }
        Owner::Lane => {
            let (area, units) = Area::for_frame(size);
            let tops = *TOPS.mine::<T>();
            if area.top(tops) + units <= area.units {
                *TOPS.mine::<T>() = tops + (units << area.shift) as u8;
                return heap_address::at_offset(
                    slot_allocation::of_warp::<T>() + area.offset::<T>(area.top(tops)),
                );
            }
        }
        Owner::Heap => {}
    }
    heap::allocate_or_fail::<T>(size)
}

/// Gives back the caller's newest frame.
///
/// # Safety
/// `frame` and `size` must be those of the caller's latest [`push`] that it has not popped.
#[inline(always)]
pub unsafe fn pop<T: Runtime>(frame: *mut u8, size: usize) {
    // A frame can be a heap block only if another of its size would not fit now.
    match owner::<T>(size) {
        Owner::Serial => {
            let (top, bytes) = (
                SERIAL_TOP.get() as usize,
                size.max(1).next_multiple_of(MIN_BLOCK_SIZE),
            );
            let in_slot = |space: *mut u8| frame.addr().wrapping_sub(space.addr()) < SERIAL_BYTES;
            let in_shared =
                || frame.addr().wrapping_sub(SERIAL_SPACE.as_ptr().addr()) < SHARED_BYTES;
            if top + bytes <= SERIAL_BYTES
                || slot::existing_serial().is_some_and(in_slot)
                || in_shared()
            {
                diagnostics::check::<T>(|| top >= bytes, c"a shared frame was popped twice");
                return SERIAL_TOP.set((top - bytes) as u32);
            }
        }
        Owner::Lane => {
            let (area, units) = Area::for_frame(size);
            let tops = *TOPS.mine::<T>();
            let is_top_frame = || {
                let index = area.top(tops).checked_sub(units);
                index.is_some_and(|index| {
                    frame
                        == heap_address::at_offset(slot::existing::<T>() + area.offset::<T>(index))
                })
            };
            if area.top(tops) + units <= area.units || is_top_frame() {
                diagnostics::check::<T>(is_top_frame, c"a shared frame was popped out of order");
                *TOPS.mine::<T>() = tops - (units << area.shift) as u8;
                return;
            }
        }
        Owner::Heap => {}
    }
    heap::free::<T>(frame);
}
