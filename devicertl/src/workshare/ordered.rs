//! Loops with the `ordered` clause, including doacross loops.
//!
//! Lanes in lock-step cannot wait for each other, so in each round one lane of a warp gets a chunk
//! and the others get empty ones. A turn counter, which runs on through a region's loops, says
//! which chunk may enter its ordered regions.

use crate::execution::participant::Participant;
use crate::execution::team;
use crate::hardware::shared::PerWarp;
use crate::hardware::{diagnostics, primitives, warp};
use crate::workshare::cursor;
use crate::workshare::cursor::Cursor;
use crate::workshare::index::{Count, Index};
use crate::workshare::schedule::Bounds;
use crate::{LaneMask, Runtime, shared};
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

#[derive(Clone, Copy)]
pub(crate) struct Loop {
    pub lower: u64,
    pub trips: u64,
    pub size: u64,
    /// The team's size under `schedule(static)`, whose chunks differ in size. Otherwise 0.
    pub block_count: u32,
    /// Whether chunk `k` must go to thread `k`, modulo the team. If not, it goes to warp `k`, so
    /// that the work before the ordered region overlaps.
    pub is_static: bool,
}

struct Progress {
    current: Loop,
    is_active: bool,
    /// The turn after the loop's last chunk.
    end: u64,
    /// The turn of the chunk that the warp is running.
    turn: u64,
}

shared! {
    /// Whether the kernel has met an ordered loop. Where it cannot, all of this file folds away.
    static IN_USE: u32;
    static WARPS: PerWarp<Progress>;
    static TURN: AtomicU64;
}

impl Loop {
    #[inline]
    fn chunks(&self) -> u64 {
        match self.block_count {
            0 => self.trips.div_ceil(self.size.max(1)),
            count => self.trips.min(count.into()),
        }
    }

    /// The first and last logical iteration of chunk `index`, which exists.
    #[inline]
    fn get_chunk(&self, index: u64) -> Bounds<u64> {
        let (lower, upper) = (index * self.size, self.trips - 1);
        if self.block_count == 0 {
            let upper = upper.min(lower + self.size - 1);
            return Bounds { lower, upper };
        }
        let (index, count) = (index as u32, self.block_count);
        Bounds { lower: 0, upper }
            .blocks(Participant { index, count })
            .chunk
    }
}

#[inline]
pub(crate) fn initialize() {
    IN_USE.set(0);
}

/// # Safety
/// As for `dispatch::start_region`, on the initial thread.
#[inline]
pub(crate) unsafe fn start_region() {
    TURN.as_ptr().cast::<u64>().write(0);
}

/// # Safety
/// As for `dispatch::join_region`, on a warp's first lane.
pub(crate) unsafe fn join_region<T: Runtime>() {
    (*WARPS.mine::<T>()).end = 0;
}

/// Records the warp's new loop, or that it is not an ordered one.
///
/// # Safety
/// Only a warp's first lane may call this, while the others wait.
#[inline(always)]
pub(crate) unsafe fn start<T: Runtime>(new: Option<Loop>) {
    let warp = WARPS.mine::<T>();
    (*warp).is_active = new.is_some();
    if let Some(new) = new {
        IN_USE.set(1);
        (*warp).current = new;
        (*warp).end += new.chunks();
    }
}

/// # Safety
/// The caller must be in a loop that its warp has started.
#[inline(always)]
pub(crate) unsafe fn is_active<T: Runtime>() -> bool {
    IN_USE.get() != 0 && (*WARPS.mine::<T>()).is_active
}

/// # Safety
/// The caller's warp must be running a chunk of an ordered loop.
unsafe fn await_turn<T: Runtime>() -> u64 {
    let turn = (*WARPS.mine::<T>()).turn;
    while TURN.assume_init_ref().load(Relaxed) != turn {
        T::pause();
    }
    primitives::team_fence();
    turn
}

/// Waits until every earlier iteration has left its ordered region.
///
/// # Safety
/// The caller must be running an iteration of the innermost team's loop.
pub unsafe fn enter<T: Runtime>() {
    if cursor::sharers::<T>().is_none_or(|threads| threads == 1) {
        return;
    }
    if !is_active::<T>() {
        diagnostics::fail::<T>(
            c"an ordered region is in a loop that was not started as an ordered one; flang 22 \
              drops the clause in device code, so give the region num_threads(1)",
        );
    }
    await_turn::<T>();
}

/// Waits for the iterations that one of a doacross loop depends on.
///
/// # Safety
/// The caller must be running an iteration of the innermost team's loop.
pub unsafe fn wait_for_sink<T: Runtime>() {
    if team::in_doacross::<T>() {
        enter::<T>();
    }
}

/// `dispatch::next` for an ordered loop. The cursor's progress counts rounds from 1.
///
/// # Safety
/// As for `dispatch::next`, in a team of `threads`.
pub(crate) unsafe fn next<T: Runtime, I: Index>(cursor: &mut Cursor<I>, threads: u32) -> bool {
    let warp = WARPS.mine::<T>();
    let current = (*warp).current;
    let lanes = warp::lanes_within::<T>(threads);
    let (first, takers, period) = if current.is_static {
        (warp::id::<T>() * T::warp_size(), lanes, threads)
    } else {
        (warp::id::<T>(), 1, threads.div_ceil(T::warp_size()))
    };
    let round = cursor.progress.widen() - 1;
    let takers = u64::from(takers.max(1));
    let taker = round % takers;
    let chunk = u64::from(first) + taker + round / takers * u64::from(period);

    T::sync_warp(T::Mask::below(lanes));
    if warp::lane::<T>() == 0 {
        if round != 0 {
            TURN.assume_init_ref().store(await_turn::<T>() + 1, Relaxed);
        }
        (*warp).turn = (*warp).end - current.chunks() + chunk;
    }
    T::sync_warp(T::Mask::below(lanes));

    if chunk >= current.chunks() {
        return false;
    }
    cursor.progress = cursor.progress + Count::ONE;
    cursor.chunk = if taker == warp::lane::<T>().into() {
        let Bounds { lower, upper } = current.get_chunk(chunk);
        cursor.is_last = upper + 1 == current.trips;
        let index = |offset: u64| I::from_bits(current.lower.wrapping_add(offset));
        Bounds {
            lower: index(lower),
            upper: index(upper),
        }
    } else {
        Bounds {
            lower: I::from_bits(1),
            upper: I::from_bits(0),
        }
    };
    true
}
