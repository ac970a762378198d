//! Starting and ending parallel regions.

use crate::execution::team::ALL_THREADS;
use crate::execution::{icv, mode, slot, team};
use crate::hardware::environment::Mode;
use crate::hardware::optimizer::{escape, make_pointer_opaque};
use crate::hardware::primitives;
use crate::lifecycle::invoke::{Capture, invoke};
use crate::memory::{data_sharing, slot_allocation};
use crate::tasking::task_construct;
use crate::workshare::dispatch;
use crate::{Axis, Runtime, shared};
use core::ffi::c_void;

/// The compiler's adapter through which a worker runs a region: it fetches the captured
/// variables with `__kmpc_get_shared_variables` and calls the body.
pub type Wrapper = unsafe extern "C" fn(level: u16, thread: u32);

/// As many captures as most regions have; longer lists go on the data-sharing stack.
const INLINE_CAPTURES: usize = 32;

shared! {
    /// What the workers are to run next; nothing tells them to exit.
    static WORK: Option<Wrapper>;
    static CAPTURES: *mut Capture;
    static CAPTURE_COUNT: usize;
    static CAPTURE_SPACE: [Capture; INLINE_CAPTURES];
}

/// A parallel construct, as the compiler describes it.
pub struct Region {
    pub body: *const c_void,
    /// The compiler pass has found that no other region encloses this one.
    pub is_outermost: bool,
    /// May be an opaque number. Absent where the compiler made no adapter.
    pub wrapper: Option<Wrapper>,
    pub captures: *const Capture,
    pub capture_count: usize,
    /// From the `if` and `num_threads` clauses.
    pub threads: Option<u32>,
}

/// Runs a region and waits for it to end.
///
/// # Safety
/// Outside any region, every thread that runs the sequential code must call this together.
#[inline(always)]
pub unsafe fn fork<T: Runtime>(region: Region) {
    let generic = mode::is_generic::<T>();
    // clang keeps a task's locals on its thread's stack, where workers cannot reach them.
    let in_task = !slot::get_current_task::<T>().is_null();
    let has_no_workers =
        generic && (region.wrapper.is_none() || mode::main_thread::<T>() == 0 || in_task);
    let is_nested = !region.is_outermost && !team::is_outside_regions::<T>();
    let is_serialised = has_no_workers || is_nested;
    let (mut takes_part, mut outer) = (true, 0);
    if is_serialised {
        // LLVM 22 loses what a body writes through its captures where this is recursive.
        if is_nested {
            escape(region.captures);
        }
        outer = team::nest::<T>();
    } else {
        let request = icv::threads_for_region::<T>(region.threads);
        dispatch::start_region::<T>();
        if generic {
            return run_on_workers::<T>(&region, request.min(mode::thread_limit::<T>()));
        }
        switch_region::<T>(request);
        takes_part = request == ALL_THREADS || T::thread_id(Axis::X) < request;
    }
    // The body's only call site, so that it is inlined.
    if takes_part {
        invoke::<T>(
            region.body,
            make_pointer_opaque(region.captures.cast_mut()),
            region.capture_count,
        );
        task_construct::end_implicit::<T>();
    }
    if is_serialised {
        team::unnest::<T>(outer)
    } else {
        switch_region::<T>(0)
    }
}

/// Starts a region of the whole block, whose body follows in line.
///
/// # Safety
/// Every thread of an SPMD kernel's block must call this together, outside any region.
#[inline(always)]
pub unsafe fn enter_block_region<T: Runtime>() {
    dispatch::start_region::<T>();
    switch_region::<T>(ALL_THREADS);
}

/// # Safety
/// Every thread that called [`enter_block_region`] must call this together.
#[inline(always)]
pub unsafe fn leave_block_region<T: Runtime>() {
    task_construct::end_implicit::<T>();
    switch_region::<T>(0);
}

/// Opens or, with 0, closes a region of a block whose threads all run the sequential code.
///
/// # Safety
/// Every thread of the block must call this together.
#[inline(always)]
unsafe fn switch_region<T: Runtime>(request: u32) {
    T::aligned_barrier();
    team::set_request::<T>(request);
    // A kernel that was SPMD from the start has no sequential code to pass data to or from.
    if mode::get::<T>().contains(Mode::GENERIC) {
        T::refresh_cache();
    }
}

/// # Safety
/// Only the main thread of a generic-mode block with at least `threads` workers may call this.
#[inline(always)]
unsafe fn run_on_workers<T: Runtime>(region: &Region, threads: u32) {
    let count = region.capture_count;
    let posted = share_captures::<T>(count);
    // Constant offsets let the compiler's list stay in registers.
    macro_rules! copy {
        ($($index:literal)*) => {$(
            if $index < count {
                *posted.add($index) = *region.captures.add($index);
            }
        )*};
    }
    copy!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    for index in 16..count {
        *posted.add(index) = *region.captures.add(index);
    }
    icv::propagate_icvs::<T>();
    *WORK.as_ptr() = region.wrapper;
    team::set_worker_count(threads);
    T::barrier();
    T::barrier();
    if count > INLINE_CAPTURES {
        unshare_captures::<T>();
    }
}

/// Makes room for `count` captures where [`shared_captures`] finds them.
///
/// # Safety
/// Only the initial thread may call this, and it must call [`unshare_captures`] before it does so
/// again.
#[inline(always)]
pub unsafe fn share_captures<T: Runtime>(count: usize) -> *mut Capture {
    let space = if count <= INLINE_CAPTURES {
        CAPTURE_SPACE.as_ptr().cast()
    } else {
        *CAPTURE_COUNT.as_ptr() = count;
        data_sharing::push::<T>(count * size_of::<Capture>()).cast()
    };
    *CAPTURES.as_ptr() = space;
    space
}

/// # Safety
/// Only the initial thread may call this, after [`share_captures`] and once no worker reads them.
pub unsafe fn unshare_captures<T: Runtime>() {
    let space = shared_captures();
    if space != CAPTURE_SPACE.as_ptr().cast() {
        data_sharing::pop::<T>(space.cast(), *CAPTURE_COUNT.as_ptr() * size_of::<Capture>());
    }
}

/// # Safety
/// A barrier must separate this from [`share_captures`] on another thread.
#[inline]
pub unsafe fn shared_captures() -> *mut Capture {
    *CAPTURES.as_ptr()
}

/// What the main thread has posted, and whether the calling worker takes part in it.
///
/// # Safety
/// Every worker must call this after the barrier that starts a region, and exit if there is none.
pub unsafe fn next_work<T: Runtime>() -> (Option<Wrapper>, bool) {
    let work = *WORK.as_ptr();
    if work.is_none() {
        slot_allocation::release::<T>();
        return (None, false);
    }
    dispatch::join_region::<T>();
    team::start_as_worker::<T>();
    (work, T::thread_id(Axis::X) < team::worker_count())
}

/// Tells the workers to exit. Their barrier opens when the caller does.
///
/// # Safety
/// Only the main thread may call this, just before it exits.
#[inline]
pub(crate) unsafe fn terminate_workers() {
    *WORK.as_ptr() = None;
    primitives::team_fence();
}
