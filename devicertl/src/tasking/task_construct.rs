//! Task constructs and the points at which tasks must be complete. The thread that creates a task runs
//! it, and does so at once unless it depends on a detached task whose event is still to come.

use crate::Runtime;
use crate::execution::team;
use crate::memory::icv_change;
use crate::tasking::task_record::{Dependence, Task};
use crate::tasking::{dependence, task, task_record};

/// Ends an undeferred task whose first part compiled code has run.
///
/// # Safety
/// `task` must be the caller's current one.
pub unsafe fn complete<T: Runtime>(task: *mut Task) {
    task::end::<T>(task);
    dependence::retire::<T>(task, [&[], &[]]);
}

/// Runs a task as soon as its dependences allow.
///
/// # Safety
/// The calling thread must have made `task`.
#[inline(always)]
pub unsafe fn submit<T: Runtime>(task: *mut Task, dependences: [&[Dependence]; 2]) {
    if task == task_record::current::<T>() {
        (*task).resume = true;
    } else if !dependence::defer::<T>(task, dependences) {
        task::run::<T>(task);
        dependence::retire::<T>(task, dependences);
    }
}

/// Ends the calling thread's part in a region or kernel.
///
/// # Safety
/// The caller must not be in an explicit task of that region.
#[inline(always)]
pub unsafe fn end_implicit<T: Runtime>() {
    dependence::complete_region::<T>();
    icv_change::leave_scope::<T>();
}

/// OpenMP's barrier: completes the caller's tasks, then waits for the team.
///
/// # Safety
/// Every thread of the innermost team must reach this same call.
#[inline(always)]
pub unsafe fn barrier<T: Runtime>() {
    dependence::complete_region::<T>();
    team::current::<T>().sync::<T>();
}
