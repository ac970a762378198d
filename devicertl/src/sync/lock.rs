//! Locks, which also serve `critical` regions.

use crate::execution::mode;
use crate::hardware::{diagnostics, primitives};
use crate::{Axis, Runtime};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU64, fence};

/// Zero when free. Otherwise, from the top: the owner's team, its thread, the depth of the owning
/// task on that thread, and how often it holds the lock.
#[repr(transparent)]
pub struct Lock(AtomicU64);

const COUNT_BITS: u32 = 20;
const COUNT_MASK: u64 = (1 << COUNT_BITS) - 1;
const TASK_BITS: u32 = 8;
const THREAD_SHIFT: u32 = COUNT_BITS + TASK_BITS;
const THREAD_BITS: u32 = 10;
/// Spreads the teams of launches with nearby numbers over the 26 bits that identify a team.
const LAUNCH_SPACING: u32 = 41_475_559;

/// Differs between threads that run at the same time, and is consecutive within a team.
pub(crate) fn get_thread_number<T: Runtime>() -> u64 {
    let launch = T::launch_id().wrapping_mul(LAUNCH_SPACING);
    let team = u64::from(launch.wrapping_add(T::block_id(Axis::X)));
    team << THREAD_BITS | u64::from(T::thread_id(Axis::X))
}

/// A lock word that the calling thread holds zero times.
fn get_thread_owner<T: Runtime>() -> u64 {
    get_thread_number::<T>() << THREAD_SHIFT
}

/// A lock word that the caller's task at `depth` holds zero times. A thread's unfinished tasks form a
/// stack, so their depths differ.
fn get_task_owner<T: Runtime>(depth: u32) -> u64 {
    if depth >> TASK_BITS != 0 {
        diagnostics::fail::<T>(c"a nestable lock was used inside more than 255 tasks and regions");
    }
    get_thread_owner::<T>() | u64::from(depth) << COUNT_BITS
}

impl Lock {
    #[inline]
    pub const fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    /// Takes the lock for `owner` if it is free. Otherwise returns its word.
    fn attempt<T: Runtime>(&self, owner: u64) -> Result<(), u64> {
        mode::prevent_spmdization();
        // Fortran keeps locks on the thread's own stack, where there are no atomics.
        if T::is_private(self.0.as_ptr().cast()) {
            let word = self.0.load(Relaxed);
            if word != 0 {
                return Err(word);
            }
            self.0.store(owner + 1, Relaxed);
            return Ok(());
        }
        let exchange = self.0.compare_exchange(0, owner + 1, Relaxed, Relaxed);
        let outcome = exchange.map(|_| fence(Acquire));
        primitives::sync_point();
        outcome
    }

    pub fn try_acquire<T: Runtime>(&self) -> bool {
        self.attempt::<T>(get_thread_owner::<T>()).is_ok()
    }

    pub fn acquire<T: Runtime>(&self) {
        self.acquire_for::<T>(get_thread_owner::<T>());
    }

    fn acquire_for<T: Runtime>(&self, owner: u64) {
        while let Err(word) = self.attempt::<T>(owner) {
            let thread_difference = (word ^ owner) >> THREAD_SHIFT;
            if thread_difference == 0 {
                diagnostics::fail::<T>(c"deadlock: a thread waits for a lock that it holds");
            }
            if T::LOCK_STEP && thread_difference < T::warp_size().into() {
                diagnostics::fail::<T>(
                    c"deadlock: a thread waits for a lock held in its own wavefront, whose lanes run in \
                      lock-step; build with the compiler pass, and hold no lock across a barrier",
                );
            }
            while self.0.load(Relaxed) == word {
                T::pause();
            }
        }
    }

    pub fn release<T: Runtime>(&self) {
        mode::prevent_spmdization();
        diagnostics::check::<T>(
            || self.is_held_by(get_thread_owner::<T>(), THREAD_SHIFT),
            c"a lock was released by a thread that does not hold it",
        );
        fence(Release);
        self.0.store(0, Relaxed);
        primitives::sync_point();
    }

    /// Compares the bits of the lock's word from `lowest_bit` up.
    #[inline]
    fn is_held_by(&self, owner: u64, lowest_bit: u32) -> bool {
        let word = self.0.load(Relaxed);
        word != 0 && (word ^ owner) >> lowest_bit == 0
    }

    /// Holds a lock that the caller owns once more. Returns how often it now does.
    fn increment_count<T: Runtime>(&self) -> u32 {
        mode::prevent_spmdization();
        let word = self.0.load(Relaxed) + 1;
        if word & COUNT_MASK == 0 {
            diagnostics::fail::<T>(c"a nestable lock was set more than 1048575 times");
        }
        self.0.store(word, Relaxed);
        (word & COUNT_MASK) as u32
    }

    /// Returns how often the current task now holds the lock, which is 0 if another task does.
    pub fn try_acquire_nested<T: Runtime>(&self, task_depth: u32) -> u32 {
        let owner = get_task_owner::<T>(task_depth);
        if self.is_held_by(owner, COUNT_BITS) {
            self.increment_count::<T>()
        } else {
            self.attempt::<T>(owner).is_ok().into()
        }
    }

    pub fn acquire_nested<T: Runtime>(&self, task_depth: u32) {
        let owner = get_task_owner::<T>(task_depth);
        if self.is_held_by(owner, COUNT_BITS) {
            self.increment_count::<T>();
        } else {
            self.acquire_for::<T>(owner);
        }
    }

    pub fn release_nested<T: Runtime>(&self) {
        match self.0.load(Relaxed) {
            word if word & COUNT_MASK > 1 => self.0.store(word - 1, Relaxed),
            _ => self.release::<T>(),
        }
    }
}

impl Default for Lock {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}
