//! The internal control variables (ICVs) that a task may change.
//!
//! A thread has none of its own until it changes one. It then gets a record for the region or task
//! that it is in, which is dropped when that ends.

use crate::execution::slot;
use crate::hardware::shared::Feature;
use crate::{LaneMask, Runtime, shared};
use core::ffi::c_void;
use core::ptr::NonNull;

/// The values of `omp_set_schedule`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Schedule {
    pub kind: u32,
    pub chunk: u32,
}

impl Schedule {
    pub(crate) const STATIC: u32 = 1;
    pub(crate) const DYNAMIC: u32 = 2;
    pub(crate) const GUIDED: u32 = 3;
    pub(crate) const MONOTONIC: u32 = 1 << 31;

    /// A chunk size below 1 asks for the default.
    #[inline]
    pub fn new(kind: u32, chunk: i32) -> Self {
        let min_chunk = matches!(kind & !Self::MONOTONIC, Self::DYNAMIC | Self::GUIDED);
        Self {
            kind,
            chunk: chunk.max(min_chunk.into()) as u32,
        }
    }
}

/// Only integers, with no padding, so that lanes can exchange it in pieces.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Icvs {
    pub allocator: usize,
    pub schedule: Schedule,
    pub threads: u32,
    pub max_active_levels: u32,
    pub dynamic: i32,
    pub default_device: i32,
}

/// The region and the explicit task that a thread is in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Scope {
    pub level: u32,
    pub task: *mut c_void,
}

/// The lanes that share a convergent region, and the one they work for.
#[derive(Clone, Copy)]
pub struct Convergent {
    pub lanes: u64,
    pub source: u32,
    /// The depth of the parallel region that they form; 0 for a `simd` region.
    pub depth: u32,
    /// What `team::nest` returned.
    pub outer: u8,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub(crate) icvs: Icvs,
    pub(crate) outer: *mut Record,
    pub(crate) scope: Scope,
    /// Present if the record lies in the buffer of such a region, and not on the heap.
    pub(crate) convergent: Option<Convergent>,
}

shared! {
    pub(crate) static RECORDS: Feature;
    pub(crate) static CONVERGENT_REGIONS: Feature;
}

#[inline]
pub(crate) fn initialize() {
    RECORDS.reset();
    CONVERGENT_REGIONS.reset();
}

/// The calling thread's innermost record. It is valid until the thread unlinks it.
#[inline(always)]
pub(crate) fn get_innermost<T: Runtime>() -> Option<NonNull<Record>> {
    let state = RECORDS.is_used().then(slot::existing_lane_state::<T>)??;
    // SAFETY: the state belongs to this thread.
    NonNull::new(unsafe { (*state).icv_record }.cast())
}

/// A copy of the calling thread's innermost record.
#[inline(always)]
pub(crate) fn read_innermost<T: Runtime>() -> Option<Record> {
    // SAFETY: only this thread links and unlinks its records.
    get_innermost::<T>().map(|record| unsafe { record.read() })
}

/// The convergent regions that the caller is in, innermost first. The caller must not unlink a record
/// while it iterates.
#[inline(always)]
pub(crate) fn convergent_regions<T: Runtime>() -> impl Iterator<Item = Convergent> {
    let innermost = CONVERGENT_REGIONS
        .is_used()
        .then(get_innermost::<T>)
        .flatten();
    // SAFETY: a record outlives those inside it.
    unsafe {
        core::iter::successors(innermost, |record| NonNull::new((*record.as_ptr()).outer))
            .filter_map(|record| (*record.as_ptr()).convergent)
    }
}

/// The lanes of the region at `depth`, if it is a convergent one.
#[inline(always)]
pub(crate) fn lanes_at<T: Runtime>(depth: u32) -> Option<T::Mask> {
    convergent_regions::<T>()
        .find(|region| region.depth == depth)
        .map(|region| T::Mask::narrow(region.lanes))
}
