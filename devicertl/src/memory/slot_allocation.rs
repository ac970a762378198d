//! Takes a warp's slot from the heap when a lane first needs it, and returns it on exit.

use crate::execution::slot::LaneState;
use crate::execution::{mode, slot};
use crate::hardware::shared::write_for_self;
use crate::hardware::{heap_address, primitives, warp};
use crate::memory::heap;
use crate::memory::size_class::MIN_BLOCK_SIZE;
use crate::{Axis, LaneMask, Runtime};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

/// The heap offset of the warp's slot.
#[inline(always)]
pub fn of_warp<T: Runtime>() -> u32 {
    match slot::existing::<T>() {
        0 => acquire::<T>(),
        slot => slot,
    }
}

#[cold]
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn acquire<T: Runtime>() -> u32 {
    slot::WARP_SLOTS_TAKEN.note_use::<T>();
    let active = T::active_mask();
    // SAFETY: the active lanes run this together, and own the new block until they publish it.
    unsafe {
        let bytes = (slot::UNITS_PER_LANE * T::warp_size()) as usize * MIN_BLOCK_SIZE;
        let block = warp::broadcast_from_leader::<T, _>(active, || heap::allocate::<T>(bytes));
        let block = heap::expect_block::<T>(block, bytes);
        let mut lane = warp::rank::<T>(active);
        while lane < T::warp_size() {
            block
                .cast::<LaneState>()
                .add(lane as usize)
                .write_bytes(0, 1);
            lane += active.count();
        }
        T::sync_warp(active);
        // Other lanes of this warp may be here too, on a path of their own.
        warp::broadcast_from_leader::<T, _>(active, || {
            let new = heap_address::offset_of(block);
            primitives::team_release();
            let publish =
                |word| AtomicU32::from_ptr(word).compare_exchange(0, new, Relaxed, Relaxed);
            match write_for_self::<T, _>(slot::WARP_SLOTS.mine::<T>(), publish) {
                Ok(_) => new,
                Err(theirs) => {
                    // For the other lanes too, which have not read the word themselves.
                    primitives::team_acquire();
                    heap::free::<T>(block);
                    theirs
                }
            }
        })
    }
}

/// # Safety
/// Only the initial thread may call this.
#[inline(always)]
pub unsafe fn of_initial_thread<T: Runtime>() -> *mut u8 {
    slot::existing_serial().unwrap_or_else(|| {
        let block = heap::allocate_or_fail::<T>(slot::SERIAL_BYTES);
        write_for_self::<T, _>(slot::SERIAL_SLOT.as_ptr(), |word| {
            primitives::store_unordered(word, heap_address::offset_of(block))
        });
        block
    })
}

pub fn lane_state<T: Runtime>() -> *mut LaneState {
    slot::state_in::<T>(of_warp::<T>())
}

/// Returns the caller's slots to the heap.
///
/// # Safety
/// Each lane of the warp must call this just before it exits, or else exit without using a slot.
#[inline(always)]
pub unsafe fn release<T: Runtime>() {
    let is_serial = mode::is_initial_thread::<T>();
    if let Some(block) = slot::existing_serial().filter(|_| is_serial) {
        heap::free::<T>(block);
    }
    if !slot::WARP_SLOTS_TAKEN.is_used() {
        return;
    }
    let slot = slot::existing::<T>();
    if slot != 0 {
        let alone = is_serial && mode::is_generic::<T>();
        let lanes = T::Mask::below(if alone {
            1
        } else {
            warp::lanes_within::<T>(T::block_size(Axis::X))
        });
        T::sync_warp(lanes);
        if warp::is_leader::<T>(T::ballot(lanes, true)) {
            heap::free::<T>(heap_address::at_offset(slot));
        }
    }
}
