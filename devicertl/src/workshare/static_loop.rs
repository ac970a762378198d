//! Static loops: applies the schedule arithmetic to the calling thread and its team.

use crate::execution::participant::Participant;
use crate::execution::{mode, team};
use crate::hardware::optimizer;
use crate::hardware::target::MAX_THREADS;
use crate::workshare::index::{Count, Index};
use crate::workshare::lastprivate;
use crate::workshare::schedule::{Bounds, ChunkAssignment, GridPosition};
use crate::workshare::schedule_kind::Kind;
use crate::{Axis, Runtime};

/// The calling team among the kernel's teams.
pub fn this_team<T: Runtime>() -> Participant {
    Participant {
        index: T::block_id(Axis::X),
        count: T::grid_size(Axis::X),
    }
}

/// The calling thread within the block.
pub fn this_block_thread<T: Runtime>() -> Participant {
    Participant {
        index: T::thread_id(Axis::X),
        count: T::block_size(Axis::X),
    }
}

/// The share of a `for` loop that falls to one of at most `max_participants` threads.
///
/// # Safety
/// `part.count` must not be 0.
#[inline(always)]
pub unsafe fn share_of<I: Index>(
    part: Participant,
    max_participants: u32,
    bounds: Bounds<I>,
    kind: Kind,
    size: I::Count,
) -> ChunkAssignment<I> {
    match kind {
        Kind::Blocks => bounds.blocks(part),
        _ if size <= Count::ONE => bounds.cyclic(part, max_participants),
        _ => bounds.chunks(size, part),
    }
}

/// The calling thread's share of a `for` loop.
#[inline(always)]
pub fn thread_share<T: Runtime, I: Index>(
    bounds: Bounds<I>,
    kind: Kind,
    size: I::Count,
) -> ChunkAssignment<I> {
    let mut part = team::this_thread::<T>();
    if team::in_doacross::<T>() {
        // The pass turns such a loop into a dispatched one. Here lanes in lock-step could not wait
        // for each other, so the first thread runs it alone.
        team::set_doacross::<T>(false);
        if part.index != 0 {
            return bounds.nothing();
        }
        part.count = 1;
    }
    // SAFETY: the team contains the caller.
    let share = unsafe { share_of(part, MAX_THREADS as u32, bounds, kind, size) };
    lastprivate::note_last::<T>(share.is_last);
    share
}

/// The calling team's share of a `distribute` loop.
#[inline(always)]
pub fn team_share<T: Runtime, I: Index>(
    bounds: Bounds<I>,
    kind: Kind,
    size: I::Count,
) -> ChunkAssignment<I> {
    let team = this_team::<T>();
    if kind == Kind::Blocks {
        bounds.blocks(team)
    } else {
        bounds.chunks(size, team)
    }
}

/// The caller's position in a grid that runs `trips` iterations, with `thread` in its team.
#[inline(always)]
pub(crate) fn get_position<T: Runtime>(thread: Participant, trips: u64) -> GridPosition {
    // The host launches no more teams than the loop can fill.
    let is_sized_by_loop = mode::host_chose_teams() && trips <= i32::MAX as u64;
    GridPosition {
        team: this_team::<T>(),
        thread,
        is_in_small_grid: T::HAS_SMALL_GRIDS || is_sized_by_loop,
    }
}

/// The caller's position in the combined loop `0..=upper`, which the compiler pass has given a
/// grid-wide stride. Unless the program set the number of teams, no more of them take part than
/// leaves each thread `min_iterations` iterations.
#[inline(always)]
fn get_active_position<T: Runtime, I: Index>(upper: I, min_iterations: I::Count) -> GridPosition {
    let upper = I::Count::truncate(upper.to_bits());
    let mut position = get_position::<T>(
        this_block_thread::<T>(),
        upper.widen().min(I::MAX.to_bits()),
    );
    if min_iterations > Count::ONE && mode::host_chose_teams() {
        let full_teams = upper >> min_iterations.widen().ilog2() >> position.thread.count.ilog2();
        let max_teams = u32::saturate(full_teams.widen()).saturating_add(1);
        position.team.count = position.team.count.min(max_teams);
    }
    position
}

/// The calling team's share of a combined loop that the compiler pass has made a single region,
/// in which each team runs one block whose length is a multiple of `size`.
#[inline(always)]
pub fn block_team_share<T: Runtime, I: Index>(
    bounds: Bounds<I>,
    size: I::Count,
) -> ChunkAssignment<I> {
    bounds.blocks_of(size, this_team::<T>())
}

/// The same where the threads step through the whole loop with a grid-wide stride. Also returns
/// how many teams take part; see [`get_active_position`].
#[inline(always)]
pub fn grid_team_share<T: Runtime, I: Index>(
    bounds: Bounds<I>,
    min_iterations: I::Count,
) -> (ChunkAssignment<I>, u32) {
    let GridPosition { team, thread, .. } =
        get_active_position::<T, I>(bounds.upper, min_iterations);
    if min_iterations > Count::ONE && team.index >= team.count {
        return (bounds.nothing(), team.count);
    }
    let share = ChunkAssignment {
        chunk: bounds,
        stride: Count::ZERO,
        is_last: bounds
            .assign_round_robin(Count::saturate(thread.count.into()), team)
            .is_last,
    };
    (share, team.count)
}

/// The calling thread's share of `0..=upper` under that stride, for a loop whose counter the pass
/// has made unsigned and saturating.
#[inline(always)]
pub fn grid_thread_share<T: Runtime, I: Index>(
    upper: I,
    min_iterations: I::Count,
) -> ChunkAssignment<I> {
    let (first, stride): (I::Count, _) =
        get_active_position::<T, I>(upper, min_iterations).in_grid();
    let is_last = upper.to_bits() % stride.widen().max(1) == first.widen();
    let lower = I::from_bits(first.widen());
    lastprivate::note_last::<T>(is_last);
    ChunkAssignment {
        chunk: Bounds {
            lower,
            upper: lower,
        },
        stride,
        is_last,
    }
}

/// The calling thread's share of a loop that is assigned one iteration at a time. The counter is as
/// for [`grid_thread_share`], so the type's limit needs no care.
#[inline(always)]
pub fn cyclic_thread_share<T: Runtime, I: Index>(bounds: Bounds<I>) -> ChunkAssignment<I> {
    let mut thread = team::this_thread::<T>();
    // A generic-mode kernel has a copy of each region for a block with no workers. If LLVM unrolled
    // its loops, the whole kernel would pay for the registers.
    if mode::is_generic::<T>() && team::depth::<T>() != 0 {
        thread.count *= optimizer::opaque_one();
    }
    let share = bounds.assign_round_robin(Count::ONE, thread);
    lastprivate::note_last::<T>(share.is_last);
    let first = I::Count::truncate(bounds.lower.to_bits())
        .saturating_add(Count::truncate(thread.index.into()));
    ChunkAssignment {
        chunk: Bounds {
            lower: I::from_bits(first.widen()),
            ..share.chunk
        },
        ..share
    }
}

/// The calling thread's share of a `teams loop`, whose iterations go round-robin to the whole grid.
#[inline(always)]
pub fn teams_loop_share<T: Runtime, I: Index>(bounds: Bounds<I>) -> ChunkAssignment<I> {
    // Keeps the stride within a signed 32-bit induction variable.
    const MAX_PARTICIPANTS: u32 = 1 << 30;
    let (index, count): (u32, u32) =
        get_position::<T>(this_block_thread::<T>(), u64::MAX).in_grid();
    let count = count.clamp(1, MAX_PARTICIPANTS);
    if index >= count {
        return bounds.nothing();
    }
    // SAFETY: `count` is at least 1.
    unsafe { bounds.cyclic(Participant { index, count }, count) }
}
