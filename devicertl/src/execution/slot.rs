//! A warp's block of global memory: what its lanes need beyond their few bytes of shared memory.

use crate::hardware::heap_address::Unit;
use crate::hardware::shared::{Feature, PerWarp};
use crate::hardware::{heap_address, primitives, warp};
use crate::{Runtime, shared};
use core::ffi::c_void;
use core::ptr::null_mut;
use static_assertions::const_assert_eq;

/// Slots are measured in the heap's units.
pub const UNITS_PER_LANE: u32 = 32;
/// The lanes' states come first; the data-sharing stack has the rest.
pub const STATE_UNITS: u32 = 2;
/// The slot that the initial thread's stack grows into.
pub const SERIAL_BYTES: usize = 16 << 10;

/// What a thread keeps for features that few kernels use. Starts as nulls. Higher layers know the types.
pub struct LaneState {
    pub icv_record: *mut c_void,
    pub current_task: *mut c_void,
    pub incomplete_tasks: *mut c_void,
    pub distribute_is_last: *mut i32,
}
const_assert_eq!(
    size_of::<LaneState>(),
    STATE_UNITS as usize * size_of::<Unit>()
);

shared! {
    /// As heap offsets; 0 is none.
    pub(crate) static WARP_SLOTS: PerWarp<u32>;
    pub(crate) static SERIAL_SLOT: u32;
    /// Lets a kernel that takes no slot drop `WARP_SLOTS`, whose elements the optimiser cannot follow.
    pub(crate) static WARP_SLOTS_TAKEN: Feature;
}

/// # Safety
/// Only `kernel::initialize` may call this.
#[inline(always)]
pub unsafe fn initialize<T: Runtime>() {
    primitives::store_unordered(WARP_SLOTS.mine::<T>(), 0);
    SERIAL_SLOT.set(0);
    WARP_SLOTS_TAKEN.reset();
}

/// The heap offset of the warp's slot, or 0.
#[inline(always)]
pub fn existing<T: Runtime>() -> u32 {
    // SAFETY: the word is in shared memory.
    unsafe { primitives::load_unordered(WARP_SLOTS.mine::<T>()) }
}

/// The initial thread's slot, if it has taken one.
#[inline(always)]
pub(crate) fn existing_serial() -> Option<*mut u8> {
    let slot = SERIAL_SLOT.get();
    (slot != 0).then(|| heap_address::at_offset(slot))
}

pub(crate) fn state_in<T: Runtime>(slot: u32) -> *mut LaneState {
    // Another lane may have zeroed it.
    primitives::team_acquire();
    heap_address::at_offset(slot + warp::lane::<T>() * STATE_UNITS).cast()
}

pub fn existing_lane_state<T: Runtime>() -> Option<*mut LaneState> {
    let slot = existing::<T>();
    (slot != 0).then(|| state_in::<T>(slot))
}

shared! {
    pub(crate) static TASKS: Feature;
}

#[inline]
pub(crate) fn initialize_task_flag() {
    TASKS.reset();
}

/// The innermost explicit task on the calling thread, even if a region has started inside it.
#[inline(always)]
pub(crate) fn get_current_task<T: Runtime>() -> *mut c_void {
    let state = TASKS.is_used().then(existing_lane_state::<T>).flatten();
    // SAFETY: the state belongs to this thread.
    state.map_or(null_mut(), |state| unsafe { (*state).current_task })
}
