//! Creates, runs and frees one explicit task.

use crate::Runtime;
use crate::execution::{slot, team};
use crate::memory::size_class::{MIN_BLOCK_SIZE, PAGE_SIZE};
use crate::memory::{data_sharing, heap, icv_change, slot_allocation};
use crate::tasking::task_record;
use crate::tasking::task_record::{Descriptor, PendingTask, Routine, Task, TaskFlags};
use core::ptr::null_mut;

/// The size of the block for a task of `bytes` bytes whose descriptor has that `alignment`.
#[inline]
fn get_block_size(bytes: usize, alignment: u32) -> usize {
    bytes + alignment as usize - MIN_BLOCK_SIZE
}

/// # Safety
/// The caller must [`release`] the task as it would pop a frame. `alignment` must be a power of two,
/// and at least [`MIN_BLOCK_SIZE`].
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub(crate) unsafe fn reserve<T: Runtime>(
    mut flags: TaskFlags,
    bytes: usize,
    alignment: u32,
) -> *mut Task {
    let on_heap = flags.contains(TaskFlags::DETACHABLE) || task_record::any_incomplete::<T>();
    let block = if on_heap {
        heap::allocate_or_fail::<T>(get_block_size(bytes, alignment))
    } else {
        data_sharing::push::<T>(get_block_size(bytes, alignment))
    };
    let padding = ((block.addr() + size_of::<Task>()) as u32).wrapping_neg() & (alignment - 1);
    let task: *mut Task = block.add(padding as usize).cast();
    if let Some(outer) = task_record::explicit::<T>() {
        flags |= outer & TaskFlags::FINAL;
    }
    let (level, parent, pending) = (
        team::level::<T>(),
        task_record::current::<T>(),
        PendingTask::default(),
    );
    task.write(Task {
        flags,
        level,
        parent,
        interrupted: null_mut(),
        bytes,
        alignment,
        padding,
        depth: 0,
        is_empty_loop: false,
        on_heap,
        resume: false,
        pending,
    });
    task
}

/// # Safety
/// The calling thread must have made `task`, and it must be complete.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub(crate) unsafe fn release<T: Runtime>(task: *mut Task) {
    task_record::orphan_children::<T>(task);
    let block = task.cast::<u8>().sub((*task).padding as usize);
    if (*task).on_heap {
        heap::free::<T>(block)
    } else {
        data_sharing::pop::<T>(block, get_block_size((*task).bytes, (*task).alignment))
    }
}

/// Makes a task whose descriptor, with its private variables, has `size` bytes.
///
/// # Safety
/// The caller must go on to submit it, [`begin`] it, or run it as a `taskloop`.
pub unsafe fn allocate<T: Runtime>(
    flags: TaskFlags,
    size: usize,
    shareds: usize,
    routine: Routine,
) -> *mut Descriptor {
    let size = size.max(size_of::<Descriptor>());
    // The compiler does not give the alignment, but it divides the size.
    let alignment = (1 << size.trailing_zeros()).clamp(MIN_BLOCK_SIZE, PAGE_SIZE) as u32;
    let size = size.next_multiple_of(MIN_BLOCK_SIZE);
    let bytes = size_of::<Task>() + size + shareds;
    let descriptor = task_record::descriptor(reserve::<T>(flags, bytes, alignment));
    descriptor.write(Descriptor {
        shareds: descriptor.byte_add(size).cast(),
        routine,
        part: 0,
        destructors: None,
    });
    descriptor
}

/// Makes `task` the caller's current one.
///
/// # Safety
/// The calling thread must have made `task`, and must [`end`] it.
pub unsafe fn begin<T: Runtime>(task: *mut Task) {
    (*task).interrupted = core::mem::replace(
        &mut (*slot_allocation::lane_state::<T>()).current_task,
        task.cast(),
    )
    .cast();
    (*task).depth = get_explicit_depth((*task).interrupted).saturating_add(1);
    slot::TASKS.note_use::<T>();
}

/// # Safety
/// `task` must be null or in progress.
#[inline]
unsafe fn get_explicit_depth(task: *mut Task) -> u16 {
    task.as_ref().map_or(0, |task| task.depth)
}

/// How many explicit tasks and nested regions are in progress on the calling thread.
pub fn get_depth<T: Runtime>() -> u32 {
    // SAFETY: the current task is in progress.
    u32::from(unsafe { get_explicit_depth(task_record::current::<T>()) }) + team::depth::<T>()
}

/// # Safety
/// `task` must be finished with its private variables.
#[inline]
pub(crate) unsafe fn destroy_privates(task: *mut Task) {
    let descriptor = task_record::descriptor(task);
    if let Some(destructors) = (*descriptor)
        .destructors
        .filter(|_| (*task).flags.contains(TaskFlags::HAS_DESTRUCTORS))
    {
        destructors(0, descriptor);
    }
}

/// Runs whatever parts of `task` have asked to be resumed, and leaves it.
///
/// # Safety
/// `task` must be the caller's current one.
#[inline(always)]
pub(crate) unsafe fn end<T: Runtime>(task: *mut Task) {
    while core::mem::take(&mut (*task).resume) {
        ((*task_record::descriptor(task)).routine)(0, task_record::descriptor(task));
    }
    destroy_privates(task);
    icv_change::leave_scope::<T>();
    (*slot_allocation::lane_state::<T>()).current_task = (*task).interrupted.cast();
}

/// Runs a task's code.
///
/// # Safety
/// As for [`begin`].
#[inline(always)]
pub(crate) unsafe fn run<T: Runtime>(task: *mut Task) {
    begin::<T>(task);
    (*task).resume = true;
    end::<T>(task);
}
