//! The ICVs that apply to the calling thread.

use crate::execution::icv_record::{Icvs, Record, Schedule};
use crate::execution::team::ALL_THREADS;
use crate::execution::{icv_record, mode, team};
use crate::hardware::heap_address;
use crate::{Runtime, shared};
use core::ptr::NonNull;

/// `omp_default_mem_alloc`.
pub const DEFAULT_ALLOCATOR: usize = 1;

const DEFAULTS: Icvs = Icvs {
    allocator: DEFAULT_ALLOCATOR,
    schedule: Schedule {
        kind: Schedule::STATIC,
        chunk: 1,
    },
    threads: ALL_THREADS,
    max_active_levels: 1,
    dynamic: 0,
    default_device: 0,
};

shared! {
    /// The main thread's record, which workers inherit, as a heap offset; 0 is none.
    static INHERITED: u32;
}

#[inline]
pub(crate) fn initialize() {
    INHERITED.set(0);
}

#[inline(always)]
pub fn current<T: Runtime>() -> Icvs {
    if let Some(record) = icv_record::read_innermost::<T>() {
        return record.icvs;
    }
    let inherited = if mode::is_generic::<T>() && team::in_region::<T>() {
        INHERITED.get()
    } else {
        0
    };
    if inherited == 0 {
        DEFAULTS
    } else {
        // SAFETY: the main thread keeps its record unchanged while the workers run.
        unsafe { (*heap_address::at_offset(inherited).cast::<Record>()).icvs }
    }
}

/// The threads that an outermost region asks for.
#[inline(always)]
pub(crate) fn threads_for_region<T: Runtime>(clause: Option<u32>) -> u32 {
    match icv_record::read_innermost::<T>() {
        None => clause.unwrap_or(ALL_THREADS),
        Some(record) if record.icvs.max_active_levels == 0 => 1,
        Some(record) => clause.unwrap_or(record.icvs.threads),
    }
}

/// Hands the main thread's ICVs to the workers of its next region.
#[inline(always)]
pub(crate) fn propagate_icvs<T: Runtime>() {
    if icv_record::RECORDS.is_used() {
        let record = icv_record::get_innermost::<T>().map(NonNull::as_ptr);
        // SAFETY: only this thread links and unlinks its records.
        let record = record.filter(|&record| unsafe { (*record).convergent.is_none() });
        INHERITED.set(record.map_or(0, |record| heap_address::offset_of(record.cast())));
    }
}
