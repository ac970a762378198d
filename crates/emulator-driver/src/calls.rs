//! Counts the host's calls to the driver.

use crate::platform::{PLATFORM, lock};
use shared_types::DriverCalls;
use std::cell::Cell;
use std::sync::{LazyLock, Mutex};

const COPY_NAMES: [&str; 5] = [
    "Memcpy",
    "Memset",
    "memory_copy",
    "async_copy",
    "memory_fill",
];
const ALLOCATION_NAMES: [&str; 3] = ["MemAlloc", "pool_allocate", "memory_lock"];
const WAIT_NAMES: [&str; 4] = ["Synchronize", "Event", "StreamQuery", "signal_wait"];

static CALLS: LazyLock<Mutex<DriverCalls>> = LazyLock::new(Mutex::default);

thread_local! {
    /// A call that the driver makes, or that one of its callbacks does, is not the host's.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// A call in progress on this thread.
pub struct Call(());

impl Call {
    pub fn enter(name: &str) -> Self {
        if DEPTH.replace(DEPTH.get() + 1) == 0 && PLATFORM.has_stats() && name != "cuLaunchKernel" {
            let is_among = |names: &[&str]| names.iter().any(|it| name.contains(it));
            let calls = &mut *lock(&CALLS);
            *match () {
                () if is_among(&COPY_NAMES) => &mut calls.copies,
                () if is_among(&ALLOCATION_NAMES) => &mut calls.allocations,
                () if is_among(&WAIT_NAMES) => &mut calls.waits,
                () => &mut calls.other,
            } += 1;
        }
        Self(())
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}

/// The calls since the previous use of this function.
pub fn take_counts() -> DriverCalls {
    std::mem::take(&mut lock(&CALLS))
}
