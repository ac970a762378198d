//! Frames that hand-written kernels push on the data-sharing stack: for a lane, a warp or a team.

use crate::execution::{mode, team};
use crate::hardware::shared::PerThread;
use crate::hardware::warp;
use crate::memory::size_class::MIN_BLOCK_SIZE;
use crate::memory::{data_sharing, heap};
use crate::{Axis, LaneMask, Runtime, shared};
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU64, fence};
use static_assertions::const_assert_eq;

/// Precedes each frame, since these entry points pop without a size.
#[repr(C)]
struct Header {
    /// The size of the push that made the frame; 0 if lanes share it.
    pushed: usize,
    /// The lanes that share the frame and have not popped it.
    holders: AtomicU64,
}
const_assert_eq!(size_of::<Header>(), MIN_BLOCK_SIZE);

shared! {
    /// The frame of each thread's innermost environment.
    static ENVIRONMENTS: PerThread<*mut u8>;
    static TEAM_FRAME: *mut u8;
    static TEAM_BLOCK: *mut u8;
}

/// # Safety
/// `block` must have room for a header.
unsafe fn behind_header(block: *mut u8, pushed: usize, holders: u64) -> *mut u8 {
    block.cast::<Header>().write(Header {
        pushed,
        holders: AtomicU64::new(holders),
    });
    block.add(MIN_BLOCK_SIZE)
}

/// A frame for the calling lane.
///
/// # Safety
/// As for `data_sharing::push`, with [`pop`].
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub unsafe fn push<T: Runtime>(size: usize) -> *mut u8 {
    mode::prevent_spmdization();
    let pushed = size.saturating_add(MIN_BLOCK_SIZE);
    behind_header(data_sharing::push::<T>(pushed), pushed, 0)
}

/// One frame for all of `lanes`. It lives until the last of them pops it, which the stack of any
/// one lane cannot promise, so it is one of the stack's heap blocks unless a lane is alone.
///
/// # Safety
/// Exactly those lanes must call this, with the same size, and each must [`pop`] it.
pub unsafe fn push_for_lanes<T: Runtime>(lanes: T::Mask, size: usize) -> *mut u8 {
    if lanes.count() == 1 {
        return push::<T>(size);
    }
    let size = size.saturating_add(MIN_BLOCK_SIZE);
    let frame = warp::broadcast_from_leader::<T, _>(lanes, || match heap::allocate::<T>(size) {
        block if block.is_null() => block,
        block => behind_header(block, 0, lanes.widen()),
    });
    heap::expect_block::<T>(frame, size)
}

/// # Safety
/// `frame` must be the caller's newest from [`push`] or [`push_for_lanes`].
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub unsafe fn pop<T: Runtime>(frame: *mut u8) {
    mode::prevent_spmdization();
    let block = frame.sub(MIN_BLOCK_SIZE);
    let header = &*block.cast::<Header>();
    if header.pushed != 0 {
        return data_sharing::pop::<T>(block, header.pushed);
    }
    let own = T::Mask::only(T::lane_id()).widen();
    fence(Release);
    if header.holders.fetch_and(!own, Relaxed) == own {
        fence(Acquire);
        heap::free::<T>(block);
    }
}

/// Says that none of `threads` is in an environment.
///
/// # Safety
/// No other thread may use their environments meanwhile.
pub unsafe fn clear_environments(threads: core::ops::Range<u32>) {
    for thread in threads {
        *ENVIRONMENTS.of(thread) = null_mut();
    }
}

/// Gives `lanes` a new environment frame. Returns it and the caller's previous one.
///
/// # Safety
/// As for [`push_for_lanes`], with [`end_environment`].
pub unsafe fn begin_environment<T: Runtime>(lanes: T::Mask, size: usize) -> (*mut u8, *mut u8) {
    let frame = push_for_lanes::<T>(lanes, size);
    let previous = ENVIRONMENTS.mine::<T>().replace(frame);
    T::sync_warp(lanes);
    (frame, previous)
}

/// # Safety
/// The frames must be those of the caller's latest [`begin_environment`]. Lanes may leave at
/// different times.
pub unsafe fn end_environment<T: Runtime>(frame: *mut u8, previous: *mut u8) {
    *ENVIRONMENTS.mine::<T>() = previous;
    pop::<T>(frame);
}

/// The frame of `thread`'s innermost environment.
///
/// # Safety
/// `thread` must be in the block, and not be entering or leaving an environment.
#[inline]
pub unsafe fn environment_of(thread: u32) -> *mut u8 {
    *ENVIRONMENTS.of(thread)
}

/// Runs `action` on one thread for a team, between barriers if the whole team is calling.
///
/// # Safety
/// If `all_call`, every thread of the region, or outside one of the block, must call this.
unsafe fn once_for_team<T: Runtime>(all_call: bool, action: impl FnOnce()) {
    let team = if team::in_region::<T>() {
        team::current::<T>()
    } else {
        team::Team::Block
    };
    if !all_call {
        return action();
    }
    team.sync::<T>();
    if T::thread_id(Axis::X) == 0 {
        action();
    }
    team.sync::<T>();
}

/// One frame for the team, which has at most one at a time.
///
/// # Safety
/// If `all_call`, every thread of the team must call this; if not, only the initial thread.
pub unsafe fn push_for_team<T: Runtime>(all_call: bool, size: usize) -> *mut u8 {
    once_for_team::<T>(all_call, || *TEAM_FRAME.as_ptr() = push::<T>(size));
    TEAM_FRAME.expect_other_writers();
    *TEAM_FRAME.as_ptr()
}

/// # Safety
/// The threads that called [`push_for_team`] must call this.
pub unsafe fn pop_for_team<T: Runtime>(all_call: bool) {
    once_for_team::<T>(all_call, || pop::<T>(*TEAM_FRAME.as_ptr()));
}

/// A heap block for the team.
///
/// # Safety
/// Every thread of the block must call this together, outside any region.
pub unsafe fn allocate_for_team<T: Runtime>(size: usize) -> *mut u8 {
    let allocate = || *TEAM_BLOCK.as_ptr() = heap::allocate_or_fail::<T>(size);
    once_for_team::<T>(true, allocate);
    TEAM_BLOCK.expect_other_writers();
    *TEAM_BLOCK.as_ptr()
}

/// # Safety
/// Every thread that got `block` from [`allocate_for_team`] must call this together.
pub unsafe fn free_for_team<T: Runtime>(block: *mut u8) {
    once_for_team::<T>(true, || heap::free::<T>(block));
}
