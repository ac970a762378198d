//! Tasks that are not complete when their construct ends: detached tasks, and those that depend on
//! one. Each thread lists its own, oldest first, and runs the deferred ones when it next waits.

use crate::Runtime;
use crate::execution::team;
use crate::memory::{heap, slot_allocation};
use crate::tasking::task_record::{Dependence, INCOMPLETE_TASKS, Stage, Task, TaskFlags};
use crate::tasking::{task, task_record};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::fence;

impl Task {
    #[inline]
    fn dependences(&self) -> &[Dependence] {
        // SAFETY: `enqueue_task` made the copy, which lives as long as the task.
        unsafe { list(self.pending.dependences, self.pending.dependence_count) }
    }

    /// Whether a child of `parent` at `level` with these dependences must come after this task.
    #[inline]
    fn precedes(&self, parent: *mut Task, level: u32, dependences: [&[Dependence]; 2]) -> bool {
        let conflicts = |theirs: &Dependence| {
            self.dependences()
                .iter()
                .any(|own| own.conflicts_with(theirs))
        };
        self.parent == parent
            && self.level == level
            && dependences.iter().any(|part| part.iter().any(conflicts))
    }

    #[inline]
    fn awaits_event(&self) -> bool {
        let awaits =
            self.flags.contains(TaskFlags::DETACHABLE) && self.pending.fulfilled.load(Relaxed) == 0;
        if self.flags.contains(TaskFlags::DETACHABLE) && !awaits {
            fence(Acquire);
        }
        awaits
    }
}

/// The compiler's array of `count` dependences, which is null if there are none.
///
/// # Safety
/// The array must outlive the result.
#[inline]
pub unsafe fn list<'a>(first: *const Dependence, count: u32) -> &'a [Dependence] {
    if count == 0 {
        &[]
    } else {
        core::slice::from_raw_parts(first, count as usize)
    }
}

/// # Safety
/// The calling thread must have made `task`, on the heap.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn enqueue_task<T: Runtime>(
    task: *mut Task,
    [first, second]: [&[Dependence]; 2],
    stage: Stage,
) {
    let count = first.len() + second.len();
    let copy: *mut Dependence = heap::allocate_or_fail::<T>(count * size_of::<Dependence>()).cast();
    for (index, dependence) in first.iter().chain(second).enumerate() {
        copy.add(index).write(*dependence);
    }
    (*task).pending.dependences = copy;
    (*task).pending.dependence_count = count as u32;
    (*task).pending.stage = stage;
    match task_record::incomplete::<T>().last() {
        Some(last) => (*last).pending.next = task,
        None => (*slot_allocation::lane_state::<T>()).incomplete_tasks = task.cast(),
    }
    INCOMPLETE_TASKS.note_use::<T>();
}

/// Puts `task` off, and returns true, if it depends on an incomplete one.
///
/// # Safety
/// The calling thread must have made `task`.
#[inline(always)]
pub(crate) unsafe fn defer<T: Runtime>(task: *mut Task, dependences: [&[Dependence]; 2]) -> bool {
    if !task_record::any_incomplete::<T>() {
        return false;
    }
    run_deferred_tasks::<T>();
    let is_before = |other: &Task| other.precedes((*task).parent, (*task).level, dependences);
    let blocked = task_record::incomplete::<T>().any(|other| is_before(&*other));
    // The children of a final task must run at once.
    if blocked
        && (*task).on_heap
        && task_record::explicit::<T>().is_none_or(|outer| !outer.contains(TaskFlags::FINAL))
    {
        enqueue_task::<T>(task, dependences, Stage::Deferred);
        return true;
    }
    wait_for::<T>(is_before);
    false
}

/// Disposes of a task whose code has run, or lists it until its event is fulfilled.
///
/// # Safety
/// The calling thread must have made `task`.
#[inline(always)]
pub(crate) unsafe fn retire<T: Runtime>(task: *mut Task, dependences: [&[Dependence]; 2]) {
    if (*task).awaits_event() {
        enqueue_task::<T>(task, dependences, Stage::Ran)
    } else {
        task::release::<T>(task)
    }
}

/// Removes the complete tasks, and runs the deferred ones that they held up.
///
/// # Safety
/// The caller must be at a point where it may run tasks.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn run_deferred_tasks<T: Runtime>() {
    let head: *mut *mut Task =
        (&raw mut (*slot_allocation::lane_state::<T>()).incomplete_tasks).cast();
    let mut link = head;
    while let Some(entry) = (*link).as_ref() {
        let task = *link;
        let is_free = || {
            let mut earlier = task_record::incomplete::<T>().take_while(|&other| other != task);
            !earlier.any(|other| {
                (*other).precedes(entry.parent, entry.level, [entry.dependences(), &[]])
            })
        };
        if entry.pending.stage == Stage::Ran && !entry.awaits_event() {
            *link = entry.pending.next;
            heap::free::<T>(entry.pending.dependences.cast());
            task::release::<T>(task);
        } else if entry.pending.stage == Stage::Deferred
            && entry.level == team::level::<T>()
            && is_free()
        {
            (*task).pending.stage = Stage::Running;
            task::run::<T>(task);
            (*task).pending.stage = Stage::Ran;
            // Its code may have changed the list.
            link = head;
        } else {
            link = &raw mut (*task).pending.next;
        }
    }
}

/// # Safety
/// As for [`run_deferred_tasks`].
#[inline(always)]
unsafe fn wait_for<T: Runtime>(is_awaited: impl Fn(&Task) -> bool) {
    while task_record::incomplete::<T>().any(|task| is_awaited(&*task)) {
        run_deferred_tasks::<T>();
        T::pause();
    }
}

/// Waits for the current task's children; with `dependences`, only for those they name.
///
/// # Safety
/// As for [`run_deferred_tasks`].
#[inline(always)]
pub unsafe fn wait_for_children<T: Runtime>(dependences: Option<[&[Dependence]; 2]>) {
    let (parent, level) = (task_record::current::<T>(), team::level::<T>());
    wait_for::<T>(|task| match dependences {
        Some(dependences) => task.precedes(parent, level, dependences),
        None => task.parent == parent && task.level == level,
    });
}

/// Waits for the tasks that the caller made in the innermost region.
///
/// # Safety
/// As for [`run_deferred_tasks`].
#[inline(always)]
pub(crate) unsafe fn complete_region<T: Runtime>() {
    wait_for::<T>(|task| task.level >= team::level::<T>());
}

/// # Safety
/// The caller must go on to call [`end_group`].
#[inline(always)]
pub unsafe fn begin_group<T: Runtime>() {
    task_record::incomplete::<T>().for_each(|task| (*task).pending.later_groups += 1);
}

/// Waits for the tasks made since the matching [`begin_group`].
///
/// # Safety
/// As for [`run_deferred_tasks`].
#[inline(always)]
pub unsafe fn end_group<T: Runtime>() {
    wait_for::<T>(|task| task.pending.later_groups == 0);
    task_record::incomplete::<T>().for_each(|task| (*task).pending.later_groups -= 1);
}

/// Fulfils the event of a detached task. Any thread may do so.
///
/// # Safety
/// `task` must be a detachable one whose event is not yet fulfilled.
#[inline]
pub unsafe fn fulfil(task: *mut Task) {
    fence(Release);
    (*task).pending.fulfilled.store(1, Relaxed);
}
