//! Loops whose chunks are handed out while they run.
//!
//! A warp works in rounds: one lane claims a chunk for every lane at once. The first round needs no
//! claim, since thread `t` takes chunk `t`. Later rounds advance one counter that runs on through
//! all the loops of a region, and each warp knows the value at which its own loop ends. So no loop
//! needs a barrier or an allocation, and warps may be in different loops under `nowait`.

use crate::execution::{icv, mode, team};
use crate::hardware::shared::PerWarp;
use crate::hardware::warp;
use crate::hardware::warp::Shuffleable;
use crate::workshare::cursor::Cursor;
use crate::workshare::index::{Count, Index};
use crate::workshare::schedule::Bounds;
use crate::workshare::schedule_kind::Kind;
use crate::workshare::{cursor, lastprivate, ordered};
use crate::{Axis, LaneMask, Runtime, shared};
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

/// A warp's view of its loop. Its numbers are no wider than the loop's counter, to save registers.
#[derive(Clone, Copy)]
#[repr(C)]
struct Loop<I: Index> {
    /// The value of `CLAIMED` at which the loop has no iterations left.
    end: u64,
    upper: I,
    size: I::Count,
    /// With this span or more left, a claim is for `BATCH` rounds.
    plenty: I::Count,
    /// A chunk is the iterations left shifted right by this, if that is more than `size`.
    shift: u32,
    /// What threads do after the first round: `CLAIM` or `STRIDE`.
    then: u32,
}

shared! {
    /// Has room for a loop of any type. `end` is in the same place in all.
    static LOOPS: PerWarp<Loop<u64>>;
    static CLAIMED: AtomicU64;
}

/// Spreads the cost of a claim, as long as every warp can have that many rounds of a dynamic loop.
const BATCH: u64 = 4;

/// Keeps a batch of chunks within 64 bits. No thread could finish a longer chunk.
const MAX_CHUNK: u64 = 1 << 50;

// A thread's progress. Compiled code sets its stride variable to 1 before a loop and never reads
// it, so that variable carries this from one call to the next, in a register.
const DONE: u64 = 0;
const FIRST: u64 = 1;
const STRIDE: u64 = 2;
/// Each step above this is a round that the warp has claimed already.
const CLAIM: u64 = 3;

/// Restarts the counters, since the next region may have other warps than the last.
///
/// # Safety
/// The threads that run the sequential code must call this before the barrier that opens a region.
#[inline(always)]
pub(crate) unsafe fn start_region<T: Runtime>() {
    if mode::is_initial_thread::<T>() {
        CLAIMED.as_ptr().cast::<u64>().write(0);
        ordered::start_region();
    }
    join_region::<T>();
}

/// # Safety
/// Every warp that may take part in a region must call this before it does.
#[inline(always)]
pub(crate) unsafe fn join_region<T: Runtime>() {
    if warp::lane::<T>() == 0 {
        (*LOOPS.mine::<T>()).end = 0;
        ordered::join_region::<T>();
    }
}

/// Starts a loop.
///
/// # Safety
/// Every thread of the innermost team must call this with the same arguments.
#[inline(always)]
pub unsafe fn start<T: Runtime, I: Index>(bounds: Bounds<I>, code: i32, size: I::Count) {
    let Some(threads) = cursor::sharers::<T>() else {
        return;
    };
    let (kind, is_ordered) = Kind::decode(code);
    // If each chunk waits for all earlier ones, every dependence holds.
    let is_ordered = is_ordered || team::in_doacross::<T>();
    let (kind, size) = if kind == Kind::Runtime {
        Kind::resolve(icv::current::<T>().schedule)
    } else {
        (kind, size.widen())
    };
    let trips = trips(bounds);
    let size = if kind == Kind::Blocks {
        trips.div_ceil(threads.max(1).into())
    } else {
        size
    };
    let size = size.clamp(1, MAX_CHUNK.min(I::Count::MAX.widen()));
    let lanes = T::Mask::below(warp::lanes_within::<T>(threads));
    // Some lanes may still be finishing the warp's previous loop.
    T::sync_warp(lanes);
    if warp::lane::<T>() == 0 {
        let claims = matches!(kind, Kind::Dynamic | Kind::Guided);
        let mut new = Loop {
            end: (*LOOPS.mine::<T>()).end,
            upper: bounds.upper,
            size: Count::truncate(size),
            plenty: if kind == Kind::Dynamic {
                Count::saturate(size * u64::from(threads) * BATCH)
            } else {
                Count::MAX
            },
            shift: if kind == Kind::Guided {
                u32::BITS - threads.leading_zeros()
            } else {
                I::Count::MAX.widen().ilog2()
            },
            then: if claims { CLAIM } else { STRIDE } as u32,
        };
        if claims && !is_ordered {
            new.end +=
                trips.saturating_sub(new.chunk_size(bounds.span()).widen() * u64::from(threads));
        }
        *LOOPS.mine::<T>().cast() = new;
        ordered::start::<T>(is_ordered.then(|| ordered::Loop {
            lower: bounds.lower.to_bits(),
            trips,
            size,
            is_static: !claims,
            block_count: if kind == Kind::Blocks { threads } else { 0 },
        }));
    }
    T::sync_warp(lanes);
}

#[inline]
fn trips<I: Index>(bounds: Bounds<I>) -> u64 {
    if bounds.upper < bounds.lower {
        0
    } else {
        bounds.span().widen() + 1
    }
}

// A span is one less than the number of iterations left, which may not fit the type.
impl<I: Index> Loop<I> {
    #[inline]
    fn chunk_size(&self, span: I::Count) -> I::Count {
        self.size.max(span.saturating_add(Count::ONE) >> self.shift)
    }

    #[inline]
    fn rounds(&self, span: I::Count) -> u32 {
        if span >= self.plenty { BATCH as u32 } else { 1 }
    }

    /// Claims chunks for each of `lanes` lanes. Returns how many iterations were left before.
    ///
    /// # Safety
    /// The caller must be in a region that has called [`start_region`].
    #[inline]
    unsafe fn claim(&self, lanes: u32) -> I::Count {
        let counter = CLAIMED.assume_init_ref();
        let mut claimed = counter.load(Relaxed);
        while claimed < self.end {
            let left = I::Count::truncate(self.end - claimed);
            let span = left - Count::ONE;
            let requested = self.chunk_size(span).widen() * u64::from(lanes * self.rounds(span));
            let after = claimed + requested.min(left.widen());
            match counter.compare_exchange(claimed, after, Relaxed, Relaxed) {
                Ok(_) => return left,
                Err(newer) => claimed = newer,
            }
        }
        Count::ZERO
    }
}

/// Moves `cursor` to the caller's next chunk, which may be empty. Returns false at the loop's end.
///
/// # Safety
/// Every thread that called [`start`] must call this until it returns false.
#[inline(always)]
pub unsafe fn next<T: Runtime, I: Index>(cursor: &mut Cursor<I>) -> bool
where
    I::Count: Shuffleable,
{
    let progress = cursor.progress.widen();
    if progress == DONE {
        return false;
    }
    let Some(threads) = cursor::sharers::<T>() else {
        cursor.progress = Count::saturate(DONE);
        cursor.is_last = team::current::<T>().rank::<T>() == 0 && trips(cursor.chunk) != 0;
        lastprivate::note_last::<T>(cursor.is_last);
        return cursor.is_last;
    };
    if ordered::is_active::<T>() {
        return ordered::next::<T, I>(cursor, threads);
    }
    let current: &Loop<I> = &*LOOPS.mine::<T>().cast();
    if progress > CLAIM {
        let round = current.size * Count::truncate(warp::lanes_within::<T>(threads).into());
        cursor.chunk = Bounds {
            lower: cursor.chunk.lower.forward(round),
            upper: cursor.chunk.upper.forward(round),
        };
        cursor.progress = cursor.progress - Count::ONE;
        return true;
    }
    // This round deals chunks from the loop's last `span + 1` iterations, to `takers` threads.
    let (span, takers, rank) = if progress == CLAIM {
        let (lanes, lane) = (warp::lanes_within::<T>(threads), warp::lane::<T>());
        let left = if lane == 0 {
            current.claim(lanes)
        } else {
            Count::ZERO
        };
        let left = warp::shuffle::<T, _>(T::Mask::below(lanes), left, 0);
        if left == Count::ZERO {
            return false;
        }
        (left - Count::ONE, lanes, lane)
    } else if progress == FIRST {
        if cursor.chunk.upper < cursor.chunk.lower {
            return false;
        }
        (cursor.chunk.span(), threads, T::thread_id(Axis::X))
    } else {
        // Counted from the caller's previous chunk, its next is a whole round on.
        (
            cursor.chunk.lower.steps_to(current.upper),
            2 * threads,
            threads,
        )
    };
    let size = current.chunk_size(span);
    let start = size.widen() * u64::from(rank);
    if start > span.widen() {
        return false;
    }
    let after_first = span - Count::truncate(start);
    let (lower, extra) = (
        current.upper.back(after_first),
        after_first.min(size - Count::ONE),
    );
    cursor.chunk = Bounds {
        lower,
        upper: lower.forward(extra),
    };
    cursor.is_last = extra == after_first;
    cursor.progress = Count::truncate(if span.widen() < size.widen() * u64::from(takers) {
        DONE
    } else if progress == CLAIM {
        CLAIM + u64::from(current.rounds(span)) - 1
    } else {
        current.then.into()
    });
    lastprivate::note_last::<T>(cursor.is_last);
    true
}
