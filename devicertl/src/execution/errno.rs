//! C's `errno`. The link removes it from a kernel that never reads it.

use crate::hardware::shared::PerThread;
use crate::{Target, shared};

shared! {
    static ERRNO: PerThread<i32>;
}

/// The calling thread's own variable.
#[inline(always)]
pub fn locate<T: Target>() -> *mut i32 {
    ERRNO.mine::<T>()
}
