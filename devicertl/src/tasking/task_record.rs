//! The runtime's record of a task, and each thread's list of incomplete ones.

use crate::execution::{slot, team};
use crate::hardware::shared::Feature;
use crate::{Runtime, shared};
use core::ffi::c_void;
use core::mem::offset_of;
use core::sync::atomic::AtomicU32;
use static_assertions::const_assert_eq;

bitflags::bitflags! {
    /// What the compiler says about a task.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct TaskFlags: u32 {
        const FINAL = 2;
        const HAS_DESTRUCTORS = 8;
        const DETACHABLE = 0x40;
    }
}

pub type Routine = unsafe extern "C" fn(thread: i32, descriptor: *mut Descriptor) -> i32;
/// Finishes a bytewise copy of a `taskloop`'s descriptor.
pub type Duplicate =
    unsafe extern "C" fn(copy: *mut Descriptor, original: *mut Descriptor, is_last: i32);

/// The start of the compiler's record of a task. Its private variables follow.
#[repr(C)]
pub struct Descriptor {
    pub(crate) shareds: *mut c_void,
    pub(crate) routine: Routine,
    pub(crate) part: i32,
    pub(crate) destructors: Option<Routine>,
}
const_assert_eq!(offset_of!(Descriptor, destructors), 24);

/// The runtime's record of a task, which precedes the descriptor and the shared variables' list.
#[repr(C, align(16))]
pub struct Task {
    pub(crate) flags: TaskFlags,
    pub(crate) level: u32,
    /// The explicit task that made this one.
    pub(crate) parent: *mut Task,
    /// The explicit task that this one interrupted.
    pub(crate) interrupted: *mut Task,
    /// The size of this record and what follows it.
    pub(crate) bytes: usize,
    /// The descriptor's alignment, and the bytes before this record that it took.
    pub(crate) alignment: u32,
    pub(crate) padding: u32,
    /// How many explicit tasks are in progress on the thread, with this one.
    pub(crate) depth: u16,
    /// The task has found that its `taskloop` has no iterations.
    pub(crate) is_empty_loop: bool,
    /// Whether the task may outlive its construct, and so is not on the data-sharing stack.
    pub(crate) on_heap: bool,
    /// An untied task has asked to be run again, from its next part.
    pub(crate) resume: bool,
    pub(crate) pending: PendingTask,
}

/// The innermost explicit task on the calling thread, even if a region has started inside it.
#[inline(always)]
pub(crate) fn current<T: Runtime>() -> *mut Task {
    slot::get_current_task::<T>().cast()
}

/// The flags of the explicit task whose own code the caller is running.
pub fn explicit<T: Runtime>() -> Option<TaskFlags> {
    // SAFETY: a running task is alive.
    let task = unsafe { current::<T>().as_ref()? };
    (task.level == team::level::<T>()).then_some(task.flags)
}

impl Task {
    /// # Safety
    /// `descriptor` must be from `task::allocate`.
    #[inline]
    pub unsafe fn of(descriptor: *mut Descriptor) -> *mut Task {
        descriptor.cast::<Task>().sub(1)
    }
}

/// # Safety
/// `task` must be followed by its descriptor.
#[inline]
pub(crate) unsafe fn descriptor(task: *mut Task) -> *mut Descriptor {
    task.add(1).cast()
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq)]
    #[repr(transparent)]
    struct Access: u8 {
        const IN = 1;
        const INOUT_SET = 8;
        const ALL_MEMORY = 0x80;
    }
}

/// One item of a `depend` clause.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dependence {
    address: usize,
    length: usize,
    access: Access,
}
const_assert_eq!(size_of::<Dependence>(), 24);

impl Dependence {
    #[inline]
    pub(crate) fn conflicts_with(&self, other: &Dependence) -> bool {
        let compatible =
            self.access == other.access && matches!(self.access, Access::IN | Access::INOUT_SET);
        (self.access | other.access).contains(Access::ALL_MEMORY)
            || (self.address == other.address && !compatible)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Stage {
    #[default]
    Deferred,
    Running,
    Ran,
}

/// A task's entry in its thread's list.
#[derive(Default)]
pub struct PendingTask {
    pub(crate) next: *mut Task,
    /// A copy on the heap.
    pub(crate) dependences: *mut Dependence,
    pub(crate) dependence_count: u32,
    /// How many task groups that started after this task are still open.
    pub(crate) later_groups: u32,
    pub(crate) fulfilled: AtomicU32,
    pub(crate) stage: Stage,
}

/// The parent of a task whose parent is gone.
const NO_PARENT: *mut Task = core::ptr::dangling_mut();

shared! {
    pub(crate) static INCOMPLETE_TASKS: Feature;
}

#[inline]
pub(crate) fn initialize() {
    INCOMPLETE_TASKS.reset();
}

/// The calling thread's incomplete tasks.
#[inline(always)]
pub(crate) fn incomplete<T: Runtime>() -> impl Iterator<Item = *mut Task> {
    let state = INCOMPLETE_TASKS
        .is_used()
        .then(slot::existing_lane_state::<T>)
        .flatten();
    let present = |task: *mut Task| (!task.is_null()).then_some(task);
    // SAFETY: only this thread changes its list, and listed tasks are alive.
    unsafe {
        let first = state.and_then(|state| present((*state).incomplete_tasks.cast()));
        core::iter::successors(first, move |&task| present((*task).pending.next))
    }
}

#[inline(always)]
pub(crate) fn any_incomplete<T: Runtime>() -> bool {
    incomplete::<T>().next().is_some()
}

/// Detaches the incomplete children of a task whose memory is about to be reused.
///
/// # Safety
/// The calling thread must have made `task`.
#[inline(always)]
pub(crate) unsafe fn orphan_children<T: Runtime>(task: *mut Task) {
    for child in incomplete::<T>().filter(|&other| (*other).parent == task) {
        (*child).parent = NO_PARENT;
    }
}
