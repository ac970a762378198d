//! Stopping a kernel with a message, and the runtime's own assertions.

use crate::hardware::failure_report::{self, FAILING};
use crate::hardware::target::Stream;
use crate::hardware::{environment, warp};
use crate::{LaneMask, Target};
use core::ffi::{CStr, c_char};
use core::sync::atomic::Ordering::{Relaxed, SeqCst};

/// How long other failing warps wait for the first to get its message out.
const MESSAGE_TIMEOUT: u32 = 1 << 24;

/// Prints `format` with its values, which are all 64 bits wide, and stops the kernel.
///
/// # Safety
/// `values` must fit the conversions of `format`.
#[inline(always)]
pub unsafe fn fail_with<T: Target>(format: &CStr, [a, b, c, d]: [u64; 4]) -> ! {
    // Passed one by one, the values need no stack in the caller.
    stop::<T>(format.as_ptr(), a, b, c, d)
}

/// # Safety
/// `format` must be a C string whose conversions fit the other arguments.
#[cold]
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn stop<T: Target>(format: *const c_char, a: u64, b: u64, c: u64, d: u64) -> ! {
    let values = [a, b, c, d];
    let active = T::active_mask();
    let speaks = warp::is_leader::<T>(active) && FAILING.swap(1, Relaxed) == 0;
    // SAFETY: the active lanes run this together, and callers pass values that fit the format.
    unsafe {
        if speaks && failure_report::is_enabled() {
            failure_report::write_report(format, values);
        } else if speaks {
            T::print(Stream::Error, format, values.as_ptr().cast());
        }
        let is_silent = T::ballot(active, speaks) == T::Mask::NONE;
        if failure_report::is_enabled() {
            // Threads that this one's exit releases are to see the flag.
            core::sync::atomic::fence(SeqCst);
            T::exit_thread();
        }
        if is_silent {
            (0..MESSAGE_TIMEOUT).for_each(|_| T::pause());
        }
    }
    T::trap()
}

/// Prints `message` and stops the kernel.
#[inline(always)]
pub fn fail<T: Target>(message: &CStr) -> ! {
    // SAFETY: the format takes one C string.
    unsafe { fail_with::<T>(c"devicertl: %s\n", [message.as_ptr() as u64, 0, 0, 0]) }
}

/// Under `-fopenmp-target-debug`, stops the kernel unless the condition holds.
#[inline(always)]
pub fn check<T: Target>(holds: impl FnOnce() -> bool, fault: &CStr) {
    if environment::assertions_enabled() && !holds() {
        fail::<T>(fault);
    }
}
