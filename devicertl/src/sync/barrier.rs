//! The barrier of each kind of team.

use crate::execution::team::Team;
use crate::hardware::{primitives, warp};
use crate::{LaneMask, Runtime, shared};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

shared! {
    /// The warps waiting at the software barrier, plus `GENERATION` for each time it opened.
    static ARRIVALS: AtomicU32;
}
const GENERATION: u32 = 1 << 8;

/// # Safety
/// Only `kernel::initialize` may call this, on one thread. A barrier must follow before a region.
#[inline]
pub(crate) unsafe fn initialize() {
    ARRIVALS.as_ptr().cast::<u32>().write(0);
}

impl<Mask: LaneMask> Team<Mask> {
    /// Waits for the whole team and orders memory within it.
    ///
    /// # Safety
    /// Every thread of the team must reach this same call.
    #[inline(always)]
    pub unsafe fn sync<T: Runtime<Mask = Mask>>(self) {
        match self {
            Team::Solo => {}
            Team::Block => block_barrier::<T>(),
            Team::Prefix(size) if T::partial_barrier(size) => {}
            Team::Prefix(size) => software_barrier::<T>(size),
            Team::Lanes(mask) => T::sync_warp(mask),
        }
    }
}

/// An aligned barrier after which threads may read what the others wrote to global memory.
///
/// # Safety
/// As for [`Target::aligned_barrier`].
#[inline(always)]
pub unsafe fn block_barrier<T: Runtime>() {
    T::aligned_barrier();
    T::refresh_cache();
}

/// # Safety
/// Exactly the block's first `size` threads must call this.
unsafe fn software_barrier<T: Runtime>(size: u32) {
    let lanes = T::Mask::below(warp::lanes_within::<T>(size));
    T::sync_warp(lanes);
    if size <= T::warp_size() {
        return;
    }
    if warp::lane::<T>() == 0 {
        let arrivals = ARRIVALS.assume_init_ref();
        let warps = size.div_ceil(T::warp_size());
        primitives::team_fence();
        let before = arrivals.fetch_add(1, Relaxed);
        if before % GENERATION == warps - 1 {
            arrivals.fetch_add(GENERATION - warps, Relaxed);
        } else {
            while (arrivals.load(Relaxed) ^ before) < GENERATION {
                T::pause();
            }
        }
        primitives::team_fence();
    }
    T::sync_warp(lanes);
}
