//! The queries and settings of `omp.h`.

use crate::Gpu;
use core::ffi::c_char;
use core::sync::atomic::AtomicI32;
use core::sync::atomic::Ordering::Relaxed;
use devicertl::execution::icv_record::Schedule;
use devicertl::execution::{icv, mode, team};
use devicertl::hardware::environment::device;
use devicertl::lifecycle::convergent;
use devicertl::memory::icv_change;
use devicertl::{Axis, Target};

const INVALID_DEVICE: i32 = -2;
const SUPPORTED_ACTIVE_LEVELS: i32 = 1;

// These two have device scope. The host sizes every launch, so they only read back.
static MAX_TEAMS: AtomicI32 = AtomicI32::new(0);
static TEAMS_THREAD_LIMIT: AtomicI32 = AtomicI32::new(0);

fn set_max_active_levels(levels: i32) {
    if levels >= 0 {
        icv_change::change::<Gpu>(|icvs| {
            icvs.max_active_levels = levels.min(SUPPORTED_ACTIVE_LEVELS) as u32
        });
    }
}

entry_points! {
    fn omp_get_thread_num() -> u32 { team::this_thread::<Gpu>().index }
    fn omp_get_num_threads() -> u32 { team::this_thread::<Gpu>().count }
    fn omp_get_thread_limit() -> u32 { mode::thread_limit::<Gpu>() }
    fn omp_get_team_num() -> u32 { Gpu::block_id(Axis::X) }
    fn omp_get_num_teams() -> u32 { Gpu::grid_size(Axis::X) }

    fn omp_get_level() -> u32 { team::level::<Gpu>() }
    fn omp_get_active_level() -> u32 { team::active_level::<Gpu>() }
    fn omp_in_parallel() -> i32 { (team::active_level::<Gpu>() != 0).into() }
    fn omp_get_ancestor_thread_num(level: i32) -> i32 { convergent::ancestor_thread::<Gpu>(level).map_or(-1, |number| number as i32) }
    fn omp_get_team_size(level: i32) -> i32 { team::at_level::<Gpu>(level).map_or(-1, |team| team.size::<Gpu>() as i32) }

    fn omp_set_num_threads(count: i32) {
        if count > 0 {
            icv_change::change::<Gpu>(|icvs| icvs.threads = count as u32)
        }
    }
    fn omp_get_max_threads() -> u32 {
        match icv::current::<Gpu>().threads {
            team::ALL_THREADS => mode::thread_limit::<Gpu>(),
            count => count,
        }
    }
    fn omp_set_dynamic(enabled: i32) { icv_change::change::<Gpu>(|icvs| icvs.dynamic = (enabled != 0).into()) }
    fn omp_get_dynamic() -> i32 { icv::current::<Gpu>().dynamic }
    fn omp_set_schedule(kind: u32, chunk: i32) { icv_change::change::<Gpu>(|icvs| icvs.schedule = Schedule::new(kind, chunk)) }
    fn omp_get_schedule(kind: *mut u32, chunk: *mut u32) { Schedule { kind: *kind, chunk: *chunk } = icv::current::<Gpu>().schedule }
    fn omp_set_max_active_levels(levels: i32) { set_max_active_levels(levels) }
    fn omp_get_max_active_levels() -> u32 { icv::current::<Gpu>().max_active_levels }
    fn omp_get_supported_active_levels() -> i32 { SUPPORTED_ACTIVE_LEVELS }
    fn omp_set_nested(enabled: i32) {
        if enabled != 0 {
            set_max_active_levels(SUPPORTED_ACTIVE_LEVELS)
        }
    }
    fn omp_get_nested() -> i32 { 0 }

    fn omp_set_num_teams(count: i32) { MAX_TEAMS.store(count, Relaxed) }
    fn omp_get_max_teams() -> i32 { MAX_TEAMS.load(Relaxed) }
    fn omp_set_teams_thread_limit(limit: i32) { TEAMS_THREAD_LIMIT.store(limit, Relaxed) }
    fn omp_get_teams_thread_limit() -> i32 { TEAMS_THREAD_LIMIT.load(Relaxed) }

    // Threads are not bound to places.
    fn omp_get_proc_bind() -> i32 { 0 }
    fn omp_get_num_places() -> i32 { 0 }
    fn omp_get_place_num() -> i32 { -1 }
    fn omp_get_place_num_procs(_place: i32) -> i32 { 0 }
    fn omp_get_place_proc_ids(_place: i32, _ids: *mut i32) {}
    fn omp_get_partition_num_places() -> i32 { 0 }
    fn omp_get_partition_place_nums(_places: *mut i32) {}
    fn omp_get_num_procs() -> i32 { device().hardware_parallelism as i32 }

    fn omp_is_initial_device() -> i32 { 0 }
    fn omp_get_device_num() -> u32 { device().device_number }
    fn omp_get_num_devices() -> u32 { device().devices }
    fn omp_get_initial_device() -> u32 { device().devices }
    fn omp_set_default_device(number: i32) { icv_change::change::<Gpu>(|icvs| icvs.default_device = number) }
    fn omp_get_default_device() -> i32 { icv::current::<Gpu>().default_device }
    // Only the host knows devices by name.
    fn omp_get_device_from_uid(_name: *const c_char) -> i32 { INVALID_DEVICE }
    fn omp_get_uid_from_device(_number: i32) -> *const c_char { core::ptr::null() }

    fn omp_get_wtick() -> f64 { 1.0 / device().clock_frequency as f64 }
    fn omp_get_wtime() -> f64 { Gpu::clock() as f64 / device().clock_frequency as f64 }
}
