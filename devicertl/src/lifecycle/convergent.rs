//! Parallel and `simd` regions inside a warp: each lane of a mask takes a turn as the source, and
//! all of them work for it.

use crate::execution::icv_record::{Convergent, Icvs, Record};
use crate::execution::team::Team;
use crate::execution::{icv, icv_record, team};
use crate::hardware::{diagnostics, warp};
use crate::memory::icv_change;
use crate::tasking::task_construct;
use crate::{LaneMask, Runtime};
use static_assertions::const_assert;

/// The size of `devicertl_convergent_buffer` in `devicertl.h`.
const BUFFER_BYTES: usize = 128;
const_assert!(size_of::<Record>() <= BUFFER_BYTES);

#[derive(Clone, Copy, PartialEq)]
pub enum Region {
    Parallel,
    Simd,
}

/// One lane's turn as the source.
pub struct Turn {
    pub source: u32,
    pub is_final: bool,
}

/// Starts the turn of the first lane of `lanes` after `previous`, which is -1 before the first.
/// The callers take on that lane's ICVs.
///
/// # Safety
/// Exactly the lanes of `lanes` must call this, each with a buffer of its own that stays valid
/// until it calls [`end`].
pub unsafe fn begin<T: Runtime>(
    region: Region,
    buffer: *mut Record,
    lanes: T::Mask,
    previous: i32,
) -> Turn {
    let waiting = lanes & !T::Mask::below(previous.wrapping_add(1) as u32);
    if waiting == T::Mask::NONE {
        diagnostics::fail::<T>(c"a convergent region was started after its final turn");
    }
    let source = waiting.first();
    T::sync_warp(lanes);
    type Words = [u32; size_of::<Icvs>() / size_of::<u32>()];
    let own = core::mem::transmute::<Icvs, Words>(icv::current::<T>());
    let theirs =
        core::mem::transmute::<Words, Icvs>(own.map(|piece| T::shuffle(lanes, piece, source)));
    let (mut depth, mut outer) = (0, 0);
    if region == Region::Parallel {
        outer = team::nest::<T>();
        depth = team::depth::<T>();
    }
    icv_change::enter_convergent::<T>(
        buffer,
        theirs,
        Convergent {
            lanes: lanes.widen(),
            source,
            depth,
            outer,
        },
    );
    Turn {
        source,
        is_final: waiting.count() == 1,
    }
}

/// Ends a turn, and waits for the other lanes to do so.
///
/// # Safety
/// The lanes that called [`begin`] must call this together, for the same kind of region.
pub unsafe fn end<T: Runtime>(region: Region) {
    let Some(innermost) = icv_record::convergent_regions::<T>().next() else {
        diagnostics::fail::<T>(c"a convergent region was ended that had not begun");
    };
    if region == Region::Parallel {
        task_construct::end_implicit::<T>();
        team::unnest::<T>(innermost.outer);
    } else {
        icv_change::unlink::<T>();
    }
    T::sync_warp(T::Mask::narrow(innermost.lanes));
}

/// The thread number of the caller's ancestor at `level`. Below a convergent parallel region, that
/// is the lane which the caller works for.
pub fn ancestor_thread<T: Runtime>(level: i32) -> Option<u32> {
    let ancestors = team::at_level::<T>(level)?;
    let depth = (level as u32).saturating_sub(team::in_region::<T>().into());
    let inner = icv_record::convergent_regions::<T>()
        .filter(|region| region.depth > depth)
        .last();
    Some(match (ancestors, inner) {
        (Team::Block | Team::Prefix(_), Some(inner)) => {
            warp::id::<T>() * T::warp_size() + inner.source
        }
        (Team::Lanes(lanes), Some(inner)) => lanes.rank_of(inner.source),
        _ => ancestors.rank::<T>(),
    })
}
