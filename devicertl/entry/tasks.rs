//! Tasks, their dependences, and task reductions.

use super::Location;
use crate::Gpu;
use core::ffi::c_void;
use devicertl::execution::mode;
use devicertl::tasking::dependence::list;
use devicertl::tasking::task_record::{
    Dependence, Descriptor, Duplicate, Routine, Task, TaskFlags,
};
use devicertl::tasking::taskloop::Split;
use devicertl::tasking::{dependence, task, task_construct, task_record, taskloop};

/// Decodes a `taskloop`'s `grainsize` or `num_tasks` clause.
fn split(clause: i32, value: u64, is_strict: bool) -> Split {
    match clause {
        1 if is_strict => Split::StrictGrain(value),
        1 => Split::Grain(value),
        2 => Split::Tasks(value),
        _ => Split::Tasks(1),
    }
}

entry_points! {
    fn __kmpc_omp_task_alloc(_: Location, _: i32, flags: TaskFlags, size: usize, shareds: usize, routine: Routine) -> *mut Descriptor {
        task::allocate::<Gpu>(flags, size, shareds, routine)
    }
    fn __kmpc_omp_task(_: Location, _: i32, descriptor: *mut Descriptor) -> i32 {
        task_construct::submit::<Gpu>(Task::of(descriptor), [&[], &[]]);
        0
    }
    fn __kmpc_omp_task_with_deps(
        _: Location, _: i32, descriptor: *mut Descriptor, count: u32, first: *const Dependence, more: u32, rest: *const Dependence,
    ) -> i32 {
        task_construct::submit::<Gpu>(Task::of(descriptor), [list(first, count), list(rest, more)]);
        0
    }
    fn __kmpc_omp_task_begin_if0(_: Location, _: i32, descriptor: *mut Descriptor) { task::begin::<Gpu>(Task::of(descriptor)) }
    fn __kmpc_omp_task_complete_if0(_: Location, _: i32, descriptor: *mut Descriptor) { task_construct::complete::<Gpu>(Task::of(descriptor)) }
    fn __kmpc_omp_reg_task_with_affinity(_: Location, _: i32, _: *mut Descriptor, _count: i32, _: *const c_void) -> i32 { 0 }

    fn __kmpc_taskloop(
        _: Location, _: i32, descriptor: *mut Descriptor, _condition: i32, lower: *mut u64, upper: *mut u64, step: i64,
        _no_group: i32, clause: i32, value: u64, duplicate: Option<Duplicate>,
    ) {
        taskloop::run_loop::<Gpu>(Task::of(descriptor), (lower, upper, step), split(clause, value, false), duplicate)
    }
    fn __kmpc_taskloop_5(
        _: Location, _: i32, descriptor: *mut Descriptor, _condition: i32, lower: *mut u64, upper: *mut u64, step: i64,
        _no_group: i32, clause: i32, value: u64, strict: i32, duplicate: Option<Duplicate>,
    ) {
        taskloop::run_loop::<Gpu>(Task::of(descriptor), (lower, upper, step), split(clause, value, strict != 0), duplicate)
    }

    fn __devicertl_set_taskloop_empty(descriptor: *mut Descriptor, is_empty: bool) { taskloop::set_empty_loop(Task::of(descriptor), is_empty) }

    fn __kmpc_omp_taskwait(_: Location, _: i32) -> i32 {
        dependence::wait_for_children::<Gpu>(None);
        0
    }
    fn __kmpc_omp_wait_deps(_: Location, _: i32, count: u32, first: *const Dependence, more: u32, rest: *const Dependence) {
        dependence::wait_for_children::<Gpu>(Some([list(first, count), list(rest, more)]))
    }
    fn __kmpc_omp_taskwait_deps_51(
        _: Location, _: i32, count: u32, first: *const Dependence, more: u32, rest: *const Dependence, _no_wait: i32,
    ) {
        dependence::wait_for_children::<Gpu>(Some([list(first, count), list(rest, more)]))
    }
    fn __kmpc_omp_taskyield(_: Location, _: i32, _part: i32) -> i32 { 0 }
    fn __kmpc_taskgroup(_: Location, _: i32) { dependence::begin_group::<Gpu>() }
    fn __kmpc_end_taskgroup(_: Location, _: i32) { dependence::end_group::<Gpu>() }

    fn __kmpc_task_allow_completion_event(_: Location, _: i32, descriptor: *mut Descriptor) -> *mut Task { Task::of(descriptor) }
    fn omp_fulfill_event(event: usize) {
        mode::prevent_spmdization();
        dependence::fulfil(event as *mut Task)
    }

    // A thread runs its own tasks one at a time, so they can all reduce into the item that the
    // compiler names: the original in a task group, and the thread's own copy in a parallel region.
    fn __kmpc_taskred_init(_: i32, _count: i32, items: *mut c_void) -> *mut c_void { items }
    fn __kmpc_taskred_modifier_init(_: Location, _: i32, _is_loop: i32, _count: i32, items: *mut c_void) -> *mut c_void {
        dependence::begin_group::<Gpu>();
        items
    }
    fn __kmpc_task_reduction_modifier_fini(_: Location, _: i32, _is_loop: i32) { dependence::end_group::<Gpu>() }
    fn __kmpc_task_reduction_get_th_data(_: i32, _group: *mut c_void, item: *mut c_void) -> *mut c_void { item }

    fn omp_in_explicit_task() -> i32 { task_record::explicit::<Gpu>().is_some().into() }
    fn omp_in_final() -> i32 { __devicertl_task_is_final() }
    fn __devicertl_task_is_final() -> i32 { task_record::explicit::<Gpu>().is_some_and(|flags| flags.contains(TaskFlags::FINAL)).into() }
    fn omp_get_max_task_priority() -> i32 { 0 }
}
