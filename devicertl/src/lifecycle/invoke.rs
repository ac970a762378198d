//! Calls a region's body, which takes each captured variable as an argument of its own.

use crate::Runtime;
use crate::hardware::diagnostics;
use core::ffi::c_void;

/// A captured variable: its address, or its value if it is small.
pub type Capture = *mut c_void;

/// Calls `body` with `count` captures. The count is a constant wherever this is inlined, so one
/// call remains.
///
/// # Safety
/// `body` must take two thread-number pointers and then `count` captures.
#[inline(always)]
pub unsafe fn invoke<T: Runtime>(body: *const c_void, captures: *const Capture, count: usize) {
    const FEW: usize = 16;
    if count <= FEW {
        call::<T>(body, captures, count)
    } else {
        call_with_many::<T>(body, captures, count)
    }
}

/// At -O0, which inlines nothing on NVIDIA, this takes twice the stack that CUDA gives a thread.
///
/// # Safety
/// As for [`invoke`].
#[inline(never)]
#[unsafe(link_section = "devicertl.verbatim")]
unsafe fn call_with_many<T: Runtime>(body: *const c_void, captures: *const Capture, count: usize) {
    call::<T>(body, captures, count)
}

/// # Safety
/// As for [`invoke`].
#[inline(always)]
unsafe fn call<T: Runtime>(body: *const c_void, captures: *const Capture, count: usize) {
    // The runtime never reads the thread number that the compiler passes back to it.
    let (mut thread, mut bound_thread) = (0_i32, 0_i32);
    let mut loaded = 0;
    macro_rules! capture_type {
        ($capture:ident) => {
            Capture
        };
    }
    // Each step loads one more capture, so the loads are linear in the limit.
    macro_rules! calls {
        ([$($capture:ident)*] $($rest:tt)*) => {
            if count == loaded {
                type Untyped = *const c_void;
                let body = core::mem::transmute::<
                    Untyped,
                    unsafe extern "C" fn(*mut i32, *mut i32 $(, capture_type!($capture))*),
                >(body);
                return body(&mut thread, &mut bound_thread $(, $capture)*);
            }
            calls!(@more [$($capture)*] $($rest)*);
        };
        (@more [$($capture:ident)*] $step:tt $($rest:tt)*) => {
            let next = *captures.add(loaded);
            loaded += 1;
            calls!([$($capture)* next] $($rest)*);
        };
        (@more [$($capture:ident)*]) => {};
    }
    macro_rules! eight_times {
        ($($step:tt)*) => {
            calls!([] $($step $step $step $step $step $step $step $step)*)
        };
    }
    eight_times!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    diagnostics::fail::<T>(
        c"a parallel region captures more than 136 variables; gather some in a struct",
    )
}
