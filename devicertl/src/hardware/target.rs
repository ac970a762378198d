//! What the runtime needs from a GPU.

use crate::LaneMask;
use crate::hardware::warp::Shuffleable;
use core::ffi::c_char;

/// The most threads that a block has on any target.
pub const MAX_THREADS: usize = 1024;
/// The most warps that a block has on any target.
pub const MAX_WARPS: usize = 32;

/// A dimension of the launch grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// The host stream that device text goes to, where the target lets the runtime choose.
#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

/// What differs between GPU families. Scoped fences are in `primitives`.
pub trait Target {
    /// One bit for each lane of a warp.
    type Mask: LaneMask;
    /// Whether the lanes of a warp share a program counter, so that none can wait for another.
    const LOCK_STEP: bool;
    /// Whether every launch has fewer than 2³² threads along an axis.
    const HAS_SMALL_GRIDS: bool;

    fn thread_id(axis: Axis) -> u32;
    fn block_size(axis: Axis) -> u32;
    fn block_id(axis: Axis) -> u32;
    fn grid_size(axis: Axis) -> u32;
    fn warp_size() -> u32;
    fn lane_id() -> u32;
    /// A number that differs between kernels that run at the same time.
    fn launch_id() -> u32;

    /// The lanes that execute this call together.
    fn active_mask() -> Self::Mask;

    /// The lanes of `mask` whose `vote` is true.
    ///
    /// # Safety
    /// Every lane of `mask`, and no other, must call this with the same mask.
    unsafe fn ballot(mask: Self::Mask, vote: bool) -> Self::Mask;

    /// The `value` of lane `source`. Unless that lane is in `mask` and every lane of `mask` makes this
    /// call, it may wait for ever or give an undefined value.
    ///
    /// # Safety
    /// The caller must be in `mask`, and must freeze a result that may be undefined.
    unsafe fn shuffle(mask: Self::Mask, value: u32, source: u32) -> u32;

    /// [`Target::shuffle`] from the lane `delta` above the caller.
    ///
    /// # Safety
    /// As for [`Target::ballot`].
    unsafe fn shuffle_down(mask: Self::Mask, value: u32, delta: u32) -> u32;

    /// One step of a tree that ends in the first lane. A lane whose number is a multiple of twice
    /// `distance`, a power of two, gets the `value` of the lane that far above it. The others get
    /// some caller's.
    ///
    /// # Safety
    /// A whole warp must call this, or else its first 32 lanes with a distance below that. Otherwise
    /// it may wait for ever, and the caller must freeze the result.
    unsafe fn shuffle_in_tree<V: Shuffleable>(value: V, distance: u32) -> V;

    /// Waits for the lanes of `mask` and orders memory among them.
    ///
    /// # Safety
    /// As for [`Target::ballot`].
    unsafe fn sync_warp(mask: Self::Mask);

    /// A block-wide barrier that the optimiser may delete when it orders nothing.
    ///
    /// # Safety
    /// Every thread of the block must reach this same call.
    unsafe fn aligned_barrier();

    /// After an aligned barrier, drops what the caller has cached of other threads' global writes.
    /// The optimiser deletes a plain acquire fence there.
    fn refresh_cache();

    /// A block-wide barrier that warps may reach at different calls.
    ///
    /// # Safety
    /// Every warp that has not exited must call this.
    unsafe fn barrier();

    /// Waits in hardware for the block's first `threads` threads. Returns false, at once, where
    /// the hardware has no barrier for that number.
    ///
    /// # Safety
    /// Exactly those threads must call this, with the same number.
    unsafe fn partial_barrier(threads: u32) -> bool;

    /// Whether only the calling thread can reach `address`.
    fn is_private(address: *const u8) -> bool;

    /// The bytes of stack that this launch gives a thread, on a target that reports it. There the
    /// stack grows upward from address 0.
    fn get_stack_size() -> Option<u32>;

    /// Lets other warps run while this one waits.
    fn pause();
    /// Ticks at the device environment's clock frequency.
    fn clock() -> u64;
    fn trap() -> !;
    /// Ends the calling thread with no error. On AMD that ends its whole wavefront.
    fn exit_thread() -> !;

    /// Formats on the host as `printf` does.
    ///
    /// # Safety
    /// `format` must be a C string and `arguments` its values, in the target's variadic layout.
    unsafe fn print(stream: Stream, format: *const c_char, arguments: *const u8) -> i32;
}

/// A target on which the runtime's state may be read. The layers above `hardware` require it, so that
/// safe code cannot call them before a kernel has initialized that state.
///
/// # Safety
/// The type must be passed to the runtime only in kernels whose threads have all called
/// `lifecycle::kernel::initialize`, or to that function itself.
pub unsafe trait Runtime: Target {}
