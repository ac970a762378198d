//! Moves one element of a reduction variable between threads.
//!
//! The runtime never sees the variables. It calls a compiled function that fetches each element through
//! `__kmpc_shuffle_*`, passing on the [`Control`] that it was given, and then combines or keeps it.

use crate::execution::team;
use crate::execution::team::Team;
use crate::hardware::optimizer::keep_bits;
use crate::hardware::target::MAX_WARPS;
use crate::hardware::warp;
use crate::hardware::warp::Shuffleable;
use crate::{Axis, LaneMask, Runtime, shared};

/// Says where a shuffle fetches from. Compiled code passes it on as its lane offset, so a plain
/// distance, as a hand-written kernel gives, means that lane of a whole warp.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Control(u16);

/// The low bits are the distance to the source lane; the next, how many lanes the warp lacks.
const FIELD_BITS: u32 = 6;
const FIELD: u32 = (1 << FIELD_BITS) - 1;
const AMONG_TEAM_LANES: u16 = 1 << 12;

// The other kinds are told apart by their top bits.
const KIND: u16 = 7 << 13;
const BETWEEN_WARPS: u16 = 1 << 13;
const IN_TREE: u16 = 2 << 13;
const MEASURE: u16 = 3 << 13;
const INTO_SCRATCH: u16 = 4 << 13;
const FROM_SCRATCH: u16 = 5 << 13;

impl Control {
    /// From the first lane of warp `n` to thread `n`.
    pub(crate) const BETWEEN_WARPS: Self = Self(BETWEEN_WARPS);
    /// Fetches nothing, and leaves the list's size in the scratch cursor.
    pub(crate) const MEASURE: Self = Self(MEASURE);
    /// Fetches nothing, and leaves the elements in the thread's scratch buffer and those after it.
    pub(crate) const INTO_SCRATCH: Self = Self(INTO_SCRATCH);

    /// The argument of `__kmpc_shuffle_*`.
    #[inline]
    pub fn from_bits(bits: i16) -> Self {
        Self(bits as u16)
    }

    /// From the lane `distance` above, in a warp that lacks its last `absent_count` lanes.
    #[inline]
    pub(crate) fn from_lane(absent_count: u32, distance: u32) -> Self {
        Self((keep_bits(absent_count, FIELD) << FIELD_BITS | keep_bits(distance, FIELD)) as u16)
    }

    /// From the lane `distance` above, among the lanes of a convergent region.
    #[inline]
    pub(crate) fn from_team_lane(distance: u32) -> Self {
        Self(AMONG_TEAM_LANES | Self::from_lane(0, distance).0)
    }

    /// One step of a tree over a whole warp.
    #[inline]
    pub(crate) fn in_tree(distance: u32) -> Self {
        Self(IN_TREE | distance as u16)
    }

    #[inline]
    pub(crate) fn from_scratch(thread: u32) -> Self {
        Self(FROM_SCRATCH | keep_bits(thread, SCRATCH_COUNT - 1) as u16)
    }
}

/// Larger teams go from warp to warp one element at a time, so that the scratch buffers stay small.
pub(crate) const SCRATCH_COUNT: u32 = 256;
pub(crate) type ScratchBuffer = u64;

/// Lists up to this size are worth unrolled code and the scratch buffers.
pub(crate) const SMALL_LIST: usize = 64;
shared! {
    static WARP_VALUES: [u64; MAX_WARPS];
    static SCRATCH: [ScratchBuffer; SCRATCH_COUNT as usize];
    /// How many bytes of a scratch buffer each thread's current exchange has gone through.
    static SCRATCH_CURSORS: [u8; SCRATCH_COUNT as usize];
}

pub(crate) fn scratch_cursor<T: Runtime>() -> *mut u8 {
    SCRATCH_CURSORS
        .as_ptr()
        .cast::<u8>()
        .wrapping_add(T::thread_id(Axis::X) as usize)
}

/// Moves the caller's cursor past the exchange's next element, and returns that element's offset.
///
/// # Safety
/// The caller must have a scratch buffer.
#[inline(always)]
unsafe fn advance_cursor<T: Runtime, V>() -> usize {
    let start = usize::from(*scratch_cursor::<T>()).next_multiple_of(size_of::<V>());
    *scratch_cursor::<T>() = (start + size_of::<V>()).min(SMALL_LIST + 1) as u8;
    start
}

/// The place of the exchange's next element in the scratch buffer of `thread`.
///
/// # Safety
/// Both the caller and `thread` must have a scratch buffer, and the list must have been measured to fit.
#[inline(always)]
unsafe fn next_in_scratch<T: Runtime, V>(thread: u32) -> *mut V {
    let buffer = SCRATCH
        .as_ptr()
        .cast::<ScratchBuffer>()
        .add(thread as usize);
    buffer.byte_add(advance_cursor::<T, V>()).cast()
}

/// Fetches another thread's `value` as `control` says.
///
/// # Safety
/// Every thread that `control` involves must call this with the same value.
#[inline(always)]
pub unsafe fn fetch<T: Runtime, V: Shuffleable>(value: V, control: Control) -> V {
    match control.0 & KIND {
        IN_TREE => return T::shuffle_in_tree(value, u32::from(control.0) & FIELD),
        FROM_SCRATCH => return *next_in_scratch::<T, V>(u32::from(control.0) % SCRATCH_COUNT),
        INTO_SCRATCH => *next_in_scratch::<T, V>(T::thread_id(Axis::X)) = value,
        MEASURE => _ = advance_cursor::<T, V>(),
        BETWEEN_WARPS => return between_warps::<T, V>(value),
        _ => return from_lane_above::<T, V>(value, control),
    }
    value
}

/// # Safety
/// Every thread of the innermost team must call this together.
#[inline(always)]
unsafe fn between_warps<T: Runtime, V: Shuffleable>(value: V) -> V {
    let slot = |index: u32| {
        WARP_VALUES
            .as_ptr()
            .cast::<u64>()
            .add(index as usize)
            .cast::<V>()
    };
    let (team, thread) = (team::current::<T>(), T::thread_id(Axis::X));
    if warp::lane::<T>() == 0 {
        *slot(warp::id::<T>()) = value;
    }
    team.sync::<T>();
    let fetched = if thread * T::warp_size() < team.size::<T>() {
        *slot(thread)
    } else {
        value
    };
    team.sync::<T>();
    fetched
}

/// # Safety
/// As for [`fetch`].
#[inline(always)]
unsafe fn from_lane_above<T: Runtime, V: Shuffleable>(value: V, control: Control) -> V {
    let mut lanes = T::Mask::below(T::warp_size() - (u32::from(control.0) >> FIELD_BITS & FIELD));
    if control.0 & AMONG_TEAM_LANES != 0
        && let Team::Lanes(mask) = team::current::<T>()
    {
        lanes = mask;
    }
    warp::shuffle_down::<T, V>(lanes, value, u32::from(control.0) & FIELD)
}
