//! Barriers, the constructs that pick one thread, locks, and wide atomics.

use super::Location;
use crate::Gpu;
use devicertl::Target;
use devicertl::execution::team;
use devicertl::hardware::primitives;
use devicertl::library::static_guard::Guard;
use devicertl::library::wide_atomic;
use devicertl::reduction::across_threads::List;
use devicertl::sync::barrier;
use devicertl::sync::lock::Lock;
use devicertl::tasking::{task, task_construct};
use devicertl::workshare::copyprivate;
use devicertl::workshare::copyprivate::{Assign, Variables};

fn is_thread(number: i32) -> i32 {
    (team::this_thread::<Gpu>().index == number as u32).into()
}

entry_points! {
    fn __kmpc_barrier(_: Location, _: i32) { task_construct::barrier::<Gpu>() }
    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_barrier_simple_spmd(_: Location, _: i32) { barrier::block_barrier::<Gpu>() }
    #[unsafe(link_section = "devicertl.late")]
    fn __kmpc_barrier_simple_generic(_: Location, _: i32) { Gpu::barrier() }
    fn __kmpc_flush(_: Location) {
        primitives::flush();
        primitives::sync_point()
    }

    // The host library cannot pass OMP_CANCELLATION to a device, so cancellation is never active.
    fn omp_get_cancellation() -> i32 { 0 }
    fn __kmpc_cancel(_: Location, _: i32, _construct: i32) -> i32 { 0 }
    fn __kmpc_cancellationpoint(_: Location, _: i32, _construct: i32) -> i32 { 0 }
    fn __kmpc_cancel_barrier(_: Location, _: i32) -> i32 {
        task_construct::barrier::<Gpu>();
        0
    }

    fn __kmpc_master(_: Location, _: i32) -> i32 { is_thread(0) }
    fn __kmpc_end_master(_: Location, _: i32) {}
    fn __kmpc_masked(_: Location, _: i32, filter: i32) -> i32 { is_thread(filter) }
    fn __kmpc_end_masked(_: Location, _: i32) {}
    fn __kmpc_single(_: Location, _: i32) -> i32 { is_thread(0) }
    fn __kmpc_end_single(_: Location, _: i32) {}
    fn __kmpc_copyprivate(_: Location, _: i32, list_bytes: usize, list: List, assign: Assign, is_source: i32) {
        let count = list_bytes / size_of::<usize>();
        copyprivate::broadcast::<Gpu>(Variables { list, count, sizes: None, assign }, is_source != 0)
    }
    fn __devicertl_copyprivate(count: usize, list: List, sizes: *const usize, assign: Assign, is_source: i32) {
        copyprivate::broadcast::<Gpu>(Variables { list, count, sizes: Some(sizes), assign }, is_source != 0)
    }

    fn __kmpc_critical(_: Location, _: i32, name: *const Lock) { (*name).acquire::<Gpu>() }
    fn __kmpc_critical_with_hint(_: Location, _: i32, name: *const Lock, _hint: i32) { (*name).acquire::<Gpu>() }
    fn __kmpc_end_critical(_: Location, _: i32, name: *const Lock) { (*name).release::<Gpu>() }

    fn omp_init_lock(lock: *mut Lock) { lock.write(Lock::new()) }
    fn omp_init_lock_with_hint(lock: *mut Lock, _hint: i32) { lock.write(Lock::new()) }
    fn omp_destroy_lock(_: *mut Lock) {}
    fn omp_set_lock(lock: *const Lock) { (*lock).acquire::<Gpu>() }
    fn omp_unset_lock(lock: *const Lock) { (*lock).release::<Gpu>() }
    fn omp_test_lock(lock: *const Lock) -> i32 { (*lock).try_acquire::<Gpu>().into() }
    fn omp_init_nest_lock(lock: *mut Lock) { lock.write(Lock::new()) }
    fn omp_init_nest_lock_with_hint(lock: *mut Lock, _hint: i32) { lock.write(Lock::new()) }
    fn omp_destroy_nest_lock(_: *mut Lock) {}
    fn omp_set_nest_lock(lock: *const Lock) { (*lock).acquire_nested::<Gpu>(task::get_depth::<Gpu>()) }
    fn omp_unset_nest_lock(lock: *const Lock) { (*lock).release_nested::<Gpu>() }
    fn omp_test_nest_lock(lock: *const Lock) -> u32 { (*lock).try_acquire_nested::<Gpu>(task::get_depth::<Gpu>()) }

    #[linkage = "weak"]
    fn __cxa_guard_acquire(guard: *const Guard) -> i32 { (*guard).acquire::<Gpu>().into() }
    #[linkage = "weak"]
    fn __cxa_guard_release(guard: *const Guard) { (*guard).release() }

    #[linkage = "weak"]
    fn __atomic_is_lock_free(size: usize, _: *const u8) -> bool { size.is_power_of_two() && size <= size_of::<u64>() }
    #[linkage = "weak"]
    fn __atomic_load(size: usize, object: *const u8, result: *mut u8, _order: i32) {
        wide_atomic::exclusively::<Gpu, ()>(object, || result.copy_from_nonoverlapping(object, size))
    }
    #[linkage = "weak"]
    fn __atomic_store(size: usize, object: *mut u8, value: *const u8, _order: i32) {
        wide_atomic::exclusively::<Gpu, ()>(object, || object.copy_from_nonoverlapping(value, size))
    }
    #[linkage = "weak"]
    fn __atomic_exchange(size: usize, object: *mut u8, value: *const u8, old: *mut u8, _order: i32) {
        // A byte at a time, since `value` and `old` may be one variable.
        wide_atomic::exclusively::<Gpu, ()>(object, || (0..size).for_each(|at| *old.add(at) = object.add(at).replace(*value.add(at))))
    }
    #[linkage = "weak"]
    fn __atomic_compare_exchange(
        size: usize, object: *mut u8, expected: *mut u8, desired: *const u8, _success: i32, _failure: i32,
    ) -> bool {
        wide_atomic::exclusively::<Gpu, bool>(object, || {
            let matches = (0..size).all(|at| *object.add(at) == *expected.add(at));
            let (to, from) = if matches { (object, desired) } else { (expected, object.cast_const()) };
            to.copy_from_nonoverlapping(from, size);
            matches
        })
    }
}
