//! Which threads make up the innermost team.
//!
//! Only an outermost parallel region spreads over the block. A region inside it runs on the thread
//! that meets it, and costs one counter.

use crate::execution::participant::Participant;
use crate::execution::{icv_record, mode};
use crate::hardware::environment::Mode;
use crate::hardware::shared::{PerThread, store_for_self};
use crate::hardware::{diagnostics, warp};
use crate::{Axis, LaneMask, Runtime, shared};

/// A request for as many threads as there are. A constant, so that it folds.
pub const ALL_THREADS: u32 = u32::MAX;

/// In `NESTING`: the coming loop has dependences between its iterations.
const DOACROSS: u8 = 1;
/// The bits above that count serialised regions.
const ONE_REGION: u8 = 2;

shared! {
    /// Outside generic mode: the threads that the block's region asked for, or 0 outside one.
    static SPMD_REQUEST: u32;
    /// In generic mode: the size of the latest region.
    static WORKER_COUNT: u32;
    static NESTING: PerThread<u8>;
}

/// # Safety
/// Only `kernel::initialize` may call this, after its barrier.
#[inline(always)]
pub(crate) unsafe fn initialize<T: Runtime>(mode: Mode) {
    SPMD_REQUEST.set(if mode.is_empty() { ALL_THREADS } else { 0 });
    *NESTING.mine::<T>() = 0;
    // Read ahead of need in places, though it is used only in a region.
    if mode != Mode::GENERIC || T::thread_id(Axis::X) == mode::main_thread::<T>() {
        WORKER_COUNT.set(0);
    }
}

/// Opens or, with 0, closes the block's region, outside generic mode.
///
/// # Safety
/// Every thread of the block must call this with the same value, straight after a barrier.
pub unsafe fn set_request<T: Runtime>(threads: u32) {
    SPMD_REQUEST.set(threads);
}

/// # Safety
/// Only the main thread may call this, while no worker is in a region.
#[inline]
pub(crate) unsafe fn set_worker_count(threads: u32) {
    WORKER_COUNT.set(threads);
}

#[inline]
pub(crate) fn worker_count() -> u32 {
    WORKER_COUNT.get()
}

/// Whether the caller is in a region that spreads over the block. Workers run no other code.
pub fn in_region<T: Runtime>() -> bool {
    if mode::is_generic::<T>() {
        T::thread_id(Axis::X) < mode::main_thread::<T>()
    } else {
        SPMD_REQUEST.get() != 0
    }
}

fn nesting<T: Runtime>() -> u8 {
    // SAFETY: the byte belongs to the calling thread.
    unsafe { *NESTING.mine::<T>() }
}

fn set_nesting<T: Runtime>(value: u8) {
    // SAFETY: the byte belongs to the calling thread.
    unsafe { store_for_self(NESTING.mine::<T>(), value) }
}

/// How many serialised regions enclose the caller.
pub fn depth<T: Runtime>() -> u32 {
    (nesting::<T>() / ONE_REGION).into()
}

/// How many parallel regions enclose the caller.
pub fn level<T: Runtime>() -> u32 {
    if nesting::<T>() >= u8::MAX - DOACROSS {
        diagnostics::fail::<T>(
            c"regions nested 127 deep or more cannot use levels, settings or tasks",
        );
    }
    u32::from(in_region::<T>()) + depth::<T>()
}

pub fn is_outside_regions<T: Runtime>() -> bool {
    !in_region::<T>() && depth::<T>() == 0
}

/// Enters a region of the calling thread alone. Returns the depth to go back to. The count sticks
/// at its limit, which only [`level`] minds.
pub fn nest<T: Runtime>() -> u8 {
    let outer = nesting::<T>();
    set_nesting::<T>(outer.saturating_add(ONE_REGION));
    outer
}

pub fn unnest<T: Runtime>(outer: u8) {
    set_nesting::<T>(outer);
}

/// Restates that a worker starts each region unnested, which spares the region's code a check.
///
/// # Safety
/// Only a worker may call this, between regions.
pub(crate) unsafe fn start_as_worker<T: Runtime>() {
    *NESTING.mine::<T>() = 0;
}

/// Marks the start or the end of a loop with dependences between its iterations.
pub fn set_doacross<T: Runtime>(active: bool) {
    if depth::<T>() == 0 {
        set_nesting::<T>(if active { DOACROSS } else { 0 });
    }
}

pub(crate) fn in_doacross<T: Runtime>() -> bool {
    nesting::<T>() == DOACROSS
}

/// The threads of one parallel region.
#[derive(Clone, Copy)]
pub enum Team<Mask> {
    /// The caller alone: sequential code, or a serialised region.
    Solo,
    /// Every thread of the block.
    Block,
    /// The block's first so many threads.
    Prefix(u32),
    /// Some lanes of the caller's warp, in a convergent region.
    Lanes(Mask),
}

/// Applies `query` to the team at `depth` serialised regions below the outermost region. Each
/// kind of team gets its own copy, which is shorter than building the team and matching on it.
#[inline(always)]
fn ask_at_depth<T: Runtime, R>(depth: u32, query: impl Fn(Team<T::Mask>) -> R) -> R {
    if depth != 0 {
        return icv_record::lanes_at::<T>(depth)
            .map_or_else(|| query(Team::Solo), |lanes| query(Team::Lanes(lanes)));
    }
    if mode::is_generic::<T>() {
        return if in_region::<T>() {
            query(Team::Prefix(worker_count()))
        } else {
            query(Team::Solo)
        };
    }
    match SPMD_REQUEST.get() {
        0 => query(Team::Solo),
        ALL_THREADS => query(Team::Block),
        request if request >= T::block_size(Axis::X) => query(Team::Block),
        request => query(Team::Prefix(request)),
    }
}

#[inline(always)]
fn at_depth<T: Runtime>(depth: u32) -> Team<T::Mask> {
    ask_at_depth::<T, _>(depth, |team| team)
}

/// The innermost team.
#[inline(always)]
pub fn current<T: Runtime>() -> Team<T::Mask> {
    at_depth::<T>(depth::<T>())
}

/// The calling thread within the innermost team.
#[inline(always)]
pub fn this_thread<T: Runtime>() -> Participant {
    ask_at_depth::<T, _>(depth::<T>(), |team| Participant {
        index: team.rank::<T>(),
        count: team.size::<T>(),
    })
}

/// The team at nesting `level`, if the caller is nested that deep.
pub fn at_level<T: Runtime>(level: i32) -> Option<Team<T::Mask>> {
    match u32::try_from(level)
        .ok()
        .filter(|&requested| requested <= self::level::<T>())?
    {
        0 => Some(Team::Solo),
        level => Some(at_depth::<T>(level - u32::from(in_region::<T>()))),
    }
}

/// How many of the enclosing regions have more than one thread.
pub fn active_level<T: Runtime>() -> u32 {
    let active = |depth: &u32| at_depth::<T>(*depth).size::<T>() > 1;
    (0..depth::<T>() + 1).filter(active).count() as u32
}

impl<Mask: LaneMask> Team<Mask> {
    #[inline(always)]
    pub fn size<T: Runtime<Mask = Mask>>(self) -> u32 {
        match self {
            Team::Solo => 1,
            Team::Block => T::block_size(Axis::X),
            Team::Prefix(size) => size,
            Team::Lanes(mask) => mask.count(),
        }
    }

    /// The caller's thread number.
    #[inline(always)]
    pub fn rank<T: Runtime<Mask = Mask>>(self) -> u32 {
        match self {
            Team::Solo => 0,
            Team::Block | Team::Prefix(_) => T::thread_id(Axis::X),
            Team::Lanes(mask) => warp::rank::<T>(mask),
        }
    }
}
