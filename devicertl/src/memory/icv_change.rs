//! Creates and drops the records of ICVs that a thread has changed.

use crate::Runtime;
use crate::execution::icv_record::{Convergent, Icvs, Record, Scope};
use crate::execution::{icv, icv_record, slot, team};
use crate::memory::{heap, slot_allocation};

fn scope<T: Runtime>() -> Scope {
    Scope {
        level: team::level::<T>(),
        task: slot::get_current_task::<T>(),
    }
}

/// Links a record for the current scope.
///
/// # Safety
/// `record` must stay valid until the record is unlinked.
unsafe fn link<T: Runtime>(record: *mut Record, icvs: Icvs, convergent: Option<Convergent>) {
    let state = slot_allocation::lane_state::<T>();
    record.write(Record {
        icvs,
        outer: (*state).icv_record.cast(),
        scope: scope::<T>(),
        convergent,
    });
    (*state).icv_record = record.cast();
    icv_record::RECORDS.note_use::<T>();
}

/// Changes an ICV for the rest of the current region or task.
pub fn change<T: Runtime>(edit: impl FnOnce(&mut Icvs)) {
    // `edit` gets a copy, since it may itself use the runtime.
    let mut icvs = icv::current::<T>();
    edit(&mut icvs);
    // SAFETY: the record belongs to this thread.
    unsafe { (*record_for_scope::<T>()).icvs = icvs };
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn record_for_scope<T: Runtime>() -> *mut Record {
    // SAFETY: the new record is freed when it is unlinked.
    unsafe {
        if icv_record::read_innermost::<T>().is_none_or(|record| record.scope != scope::<T>()) {
            link::<T>(
                heap::allocate_or_fail::<T>(size_of::<Record>()).cast(),
                icv::current::<T>(),
                None,
            );
        }
        (*slot_allocation::lane_state::<T>()).icv_record.cast()
    }
}

/// Drops the changes made in the region or task that is about to end.
#[inline(always)]
pub(crate) fn leave_scope<T: Runtime>() {
    if icv_record::read_innermost::<T>().is_some_and(|record| record.scope == scope::<T>()) {
        unlink::<T>();
    }
}

/// Drops the calling thread's innermost record.
pub(crate) fn unlink<T: Runtime>() {
    // SAFETY: only this thread links and unlinks its records.
    unsafe {
        let Some(state) = slot::existing_lane_state::<T>() else {
            return;
        };
        let record: *mut Record = (*state).icv_record.cast();
        (*state).icv_record = (*record).outer.cast();
        if (*record).convergent.is_none() {
            heap::free::<T>(record.cast());
        }
    }
}

/// Gives the caller `icvs` for a convergent region.
///
/// # Safety
/// `buffer` must stay valid until the caller unlinks it.
pub(crate) unsafe fn enter_convergent<T: Runtime>(
    buffer: *mut Record,
    icvs: Icvs,
    region: Convergent,
) {
    link::<T>(buffer, icvs, Some(region));
    icv_record::CONVERGENT_REGIONS.note_use::<T>();
}
