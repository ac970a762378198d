//! Atomic operations that are wider than the hardware's.

use crate::Runtime;
use crate::hardware::warp;
use crate::sync::lock::Lock;

static ADDRESS_LOCKS: [Lock; 256] = [const { Lock::new() }; 256];

/// Runs `action` while no other thread does so for `address`. Lanes take turns, so it cannot
/// deadlock within a warp.
pub fn exclusively<T: Runtime, R: Default>(address: *const u8, mut action: impl FnMut() -> R) -> R {
    let lock = &ADDRESS_LOCKS[address.addr() / 16 % ADDRESS_LOCKS.len()];
    warp::serialize_lanes::<T, R>(|| {
        while !lock.try_acquire::<T>() {
            T::pause();
        }
        let result = action();
        lock.release::<T>();
        result
    })
}
