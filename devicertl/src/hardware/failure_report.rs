//! Ends a failed kernel without a trap, for a host that is to go on. After a trap, CUDA refuses all later
//! work of the process, and AMD's runtime aborts it.
//!
//! The first thread to fail writes its message to host memory. Each failed thread exits, and the others do
//! once they notice.

use crate::Target;
use crate::hardware::warp;
use abi::FAILURE_REPORT_SIZE;
use core::ffi::c_char;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

unsafe extern "C" {
    /// Null, unless the program names a variable that the host points at zeros.
    safe static __devicertl_failure_report: *const *mut [u8; FAILURE_REPORT_SIZE];
}

pub(super) static FAILING: AtomicU32 = AtomicU32::new(0);

/// A constant once the program is linked.
#[inline(always)]
pub(super) fn is_enabled() -> bool {
    !__devicertl_failure_report.is_null()
}

/// # Safety
/// Only one thread may call this. Each conversion of `format` must be `%s` or `%lu`, and fit its value.
#[inline(always)]
pub(super) unsafe fn write_report(format: *const c_char, values: [u64; 4]) {
    // The last byte ends the string.
    let mut slots = (**__devicertl_failure_report)
        .iter_mut()
        .take(FAILURE_REPORT_SIZE - 1);
    let mut push = |byte: u8| slots.next().into_iter().for_each(|slot| *slot = byte);
    let (mut rest, mut values) = (format.cast::<u8>(), values.into_iter());
    while let byte @ 1.. = *rest {
        rest = rest.add(1);
        if byte != b'%' {
            push(byte);
            continue;
        }
        let value = values.next().unwrap_or(0);
        if *rest == b's' {
            let text = (0..).map(|index| *(value as *const u8).add(index));
            text.take_while(|&it| it != 0).for_each(&mut push);
            rest = rest.add(1);
        } else {
            let units = (0..=value.checked_ilog10().unwrap_or(0))
                .rev()
                .map(|it| 10u64.pow(it));
            units.for_each(|unit| push(b'0' + (value.checked_div(unit).unwrap_or(0) % 10) as u8));
            rest = rest.add(2);
        }
    }
}

/// Ends the calling thread if any thread has failed.
#[inline(always)]
pub fn exit_if_failed<T: Target>() {
    if is_enabled() && FAILING.load(Relaxed) != 0 {
        T::exit_thread();
    }
}

/// Whether a lane of the warp has failed. On AMD it may not have reported that yet, since it runs only
/// after the other lanes have left their loops.
///
/// # Safety
/// Each lane of the warp that has not failed must call this.
#[inline(always)]
pub unsafe fn has_lost_lanes<T: Target>() -> bool {
    is_enabled() && T::ballot(warp::all_lanes::<T>(), true) != warp::all_lanes::<T>()
}
