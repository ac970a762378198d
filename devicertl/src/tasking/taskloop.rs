//! Splits a `taskloop` into tasks.

use crate::Runtime;
use crate::tasking::task_record::{Duplicate, Task};
use crate::tasking::{task, task_record};

/// How a `taskloop` is cut into tasks.
#[derive(Clone, Copy)]
pub enum Split {
    Tasks(u64),
    /// At least this many iterations for each task, and fewer than twice as many.
    Grain(u64),
    /// Exactly this many iterations for each task but the last.
    StrictGrain(u64),
}

/// Records whether `task` has found its `taskloop` to have no iterations. clang passes some such
/// loops to [`run_loop`] with a trip count that has wrapped around.
///
/// # Safety
/// The calling thread must be running `task`.
#[inline]
pub unsafe fn set_empty_loop(task: *mut Task, is_empty: bool) {
    (*task).is_empty_loop = is_empty;
}

/// Runs a `taskloop` over `*lower..=*upper`, which are fields of the `pattern` for its tasks.
///
/// # Safety
/// The calling thread must have made `pattern`, and `duplicate` must fit it.
pub unsafe fn run_loop<T: Runtime>(
    pattern: *mut Task,
    (lower, upper, step): (*mut u64, *mut u64, i64),
    split: Split,
    duplicate: Option<Duplicate>,
) {
    let distance = if step < 0 {
        (*lower).wrapping_sub(*upper)
    } else {
        (*upper).wrapping_sub(*lower)
    };
    // The bounds of a loop that does not run are the wrong way round.
    let mut left = if (distance as i64) < 0 {
        0
    } else {
        distance / step.unsigned_abs().max(1) + 1
    };
    let mut tasks = match split {
        Split::Tasks(count) => count,
        Split::Grain(size) => left / size.max(1),
        Split::StrictGrain(size) => left.div_ceil(size.max(1)),
    };
    let mut next = *lower;
    while left != 0 {
        let count = if let Split::StrictGrain(size) = split {
            size.clamp(1, left)
        } else {
            left.div_ceil(tasks.max(1))
        };
        (left, tasks) = (left - count, tasks.saturating_sub(1));

        let task = task::reserve::<T>((*pattern).flags, (*pattern).bytes, (*pattern).alignment);
        let in_copy = |field: *mut u8| task.cast::<u8>().offset(field.offset_from(pattern.cast()));
        let (original, copy) = (
            task_record::descriptor(pattern),
            task_record::descriptor(task),
        );
        copy.cast::<u8>()
            .copy_from_nonoverlapping(original.cast(), (*pattern).bytes - size_of::<Task>());
        (*copy).shareds = in_copy((*original).shareds.cast()).cast();
        *in_copy(lower.cast()).cast::<u64>() = next;
        next = next.wrapping_add(count.wrapping_mul(step as u64));
        *in_copy(upper.cast()).cast::<u64>() = next.wrapping_sub(step as u64);
        if let Some(duplicate) = duplicate {
            duplicate(copy, original, (left == 0).into());
        }
        task::run::<T>(task);
        if (*task).is_empty_loop {
            left = 0;
        }
        task::release::<T>(task);
    }
    task::destroy_privates(pattern);
    task::release::<T>(pattern);
}
