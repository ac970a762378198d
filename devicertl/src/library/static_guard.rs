//! The guard of a C++ function-local static.

use crate::Runtime;
use crate::execution::mode;
use crate::hardware::primitives;
use crate::sync::lock;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, fence};

#[repr(C)]
pub struct Guard {
    /// Compiled code tests the first byte itself.
    initialised: AtomicU32,
    /// Zero, or the warp of the thread that is initialising the variable.
    initialiser: AtomicU32,
}

impl Guard {
    /// Returns whether the caller is to initialize the variable, once no other thread is.
    pub fn acquire<T: Runtime>(&self) -> bool {
        mode::prevent_spmdization();
        let thread = lock::get_thread_number::<T>();
        let warp = (thread / u64::from(T::warp_size())) as u32 | 1 << 31;
        while self.initialised.load(Relaxed) == 0 {
            match self.initialiser.compare_exchange(0, warp, Relaxed, Relaxed) {
                Ok(_) => return true,
                // In lock-step, a lane goes on only when its neighbour has left the initialiser.
                Err(holder) if T::LOCK_STEP && holder == warp => return false,
                Err(_) => T::pause(),
            }
        }
        fence(Acquire);
        primitives::sync_point();
        false
    }

    #[inline]
    pub fn release(&self) {
        fence(Release);
        self.initialised.store(1, Relaxed);
        primitives::sync_point();
    }
}
