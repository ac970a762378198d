//! The part of the HSA runtime API that libomptarget uses.

mod agents;
mod executables;
mod pools;
mod queues;

use crate::answer;
use std::ffi::{c_char, c_void};

type Status = u32;
const SUCCESS: Status = 0;
const INVALID_ARGUMENT: Status = 0x1001;
const OUT_OF_RESOURCES: Status = 0x1008;
const INVALID_SYMBOL_NAME: Status = 0x1013;

type Visitor = unsafe extern "C" fn(handle: u64, data: *mut c_void) -> Status;

/// Calls `visitor` for each handle, until it returns another status than success.
///
/// # Safety
/// The visitor must be safe to call with these handles and `data`.
unsafe fn visit(
    handles: impl IntoIterator<Item = u64>,
    visitor: Visitor,
    data: *mut c_void,
) -> Status {
    // SAFETY: the caller vouches for the visitor.
    let mut statuses = handles
        .into_iter()
        .map(|handle| unsafe { visitor(handle, data) });
    statuses
        .find(|&status| status != SUCCESS)
        .unwrap_or(SUCCESS)
}

succeeding_functions!(
    hsa_init,
    hsa_shut_down,
    hsa_amd_register_system_event_handler
);

driver_functions! {
    fn hsa_status_string(status: Status, text: *mut *const c_char) -> Status {
        let description = match status {
            SUCCESS => c"success",
            OUT_OF_RESOURCES => c"out of resources",
            INVALID_SYMBOL_NAME => c"there is no symbol with the given name",
            _ => c"invalid argument",
        };
        answer(text, description.as_ptr())
    }
}
