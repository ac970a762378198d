//! How the kernel was launched, and which of its threads runs the sequential code.

use crate::hardware::environment::{LaunchEnvironment, Mode};
use crate::hardware::primitives;
use crate::{Axis, Runtime, shared};

shared! {
    static MODE: u32;
    /// Set by code that only flang emits.
    static IS_UNGUARDED: u32;
    static LAUNCH: *const LaunchEnvironment;
    static HOST_CHOSE_TEAMS: u32;
}

unsafe extern "C" {
    /// The optimizer knows this name.
    safe fn __kmpc_begin(ident: *const u8, flags: i32);
}

/// Only `kernel::initialize` may call this, before its barrier.
#[inline]
pub(crate) fn reset_unguarded() {
    IS_UNGUARDED.set(0);
}

/// # Safety
/// Only `kernel::initialize` may call this, on every thread of the block.
#[inline(always)]
pub(crate) unsafe fn initialize(
    mode: Mode,
    launch: *const LaunchEnvironment,
    host_chose_teams: bool,
) {
    MODE.set(mode.bits().into());
    HOST_CHOSE_TEAMS.set(host_chose_teams.into());
    primitives::store_unordered_pointer(LAUNCH.as_ptr().cast(), launch.cast());
}

pub fn get<T: Runtime>() -> Mode {
    Mode::from_bits_retain(MODE.get() as u8)
}

/// Whether one thread runs the sequential code while the others wait as workers.
pub fn is_generic<T: Runtime>() -> bool {
    get::<T>() == Mode::GENERIC
}

/// Whether the optimiser made this kernel SPMD. All threads then run its sequential code, in which one
/// makes the stores while the others wait, or else all but one have exited.
pub fn is_spmdized<T: Runtime>() -> bool {
    get::<T>() == Mode::GENERIC | Mode::SPMD && IS_UNGUARDED.get() == 0
}

/// flang gives the same mode to a `distribute` loop that it runs on all threads with no guards.
#[inline]
pub fn note_unguarded() {
    IS_UNGUARDED.set(1);
}

/// Whether the host fitted the number of teams to the kernel's loop, for want of a clause.
#[inline]
pub(crate) fn host_chose_teams() -> bool {
    HOST_CHOSE_TEAMS.get() != 0
}

/// The first lane of the last warp. In generic mode it runs the sequential code, and the threads
/// before it are workers.
pub fn main_thread<T: Runtime>() -> u32 {
    (T::block_size(Axis::X) - 1) & !(T::warp_size() - 1)
}

/// Whether the caller is the one thread that acts for its team outside parallel regions.
pub fn is_initial_thread<T: Runtime>() -> bool {
    T::thread_id(Axis::X)
        == if is_generic::<T>() {
            main_thread::<T>()
        } else {
            0
        }
}

/// The most threads that a parallel region can have. For generic mode the host adds a warp to the
/// limit that the program set.
pub fn thread_limit<T: Runtime>() -> u32 {
    let extra = if is_generic::<T>() { T::warp_size() } else { 0 };
    T::block_size(Axis::X).saturating_sub(extra).max(1)
}

/// # Safety
/// The kernel must have a teams reduction, and have called `kernel::enter`.
#[inline]
pub unsafe fn launch<'a>() -> &'a LaunchEnvironment {
    &*primitives::load_unordered_pointer(LAUNCH.as_ptr().cast()).cast()
}

/// Stops the optimiser from running the calling sequential code on every thread. It would guard each
/// store in the runtime on its own, which breaks algorithms in which lanes cooperate.
#[inline]
pub fn prevent_spmdization() {
    __kmpc_begin(core::ptr::null(), 0);
}
