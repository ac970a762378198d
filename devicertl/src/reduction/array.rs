//! Reductions of arrays across teams, where the compiler pass has given each team or warp one copy.
//!
//! The threads of a block work on different elements. All of them must call each function here together.

use crate::execution::mode;
use crate::reduction::across_teams::{acquire_record, count_finished_team, share_is_final};
use crate::sync::barrier::block_barrier;
use crate::{Axis, Runtime};
use abi::layout::REDUCTION_RECORD_COUNT;
use core::ops::Add;
use core::sync::atomic::Ordering::{Acquire, Release};
use core::sync::atomic::fence;

/// Calls `visit` with the calling thread's share of `0..count`.
#[inline(always)]
pub fn for_each_element<T: Runtime>(count: u32, mut visit: impl FnMut(usize)) {
    let mut index = T::thread_id(Axis::X);
    while index < count {
        visit(index as usize);
        index += T::block_size(Axis::X);
    }
}

/// Where an array of reals is in each record of the reduction buffer.
#[derive(Clone, Copy)]
pub struct RecordField {
    pub element_count: u32,
    pub offset: u32,
    pub record_size: u32,
}

/// Adds `count` reals that are `stride` bytes apart, in order.
///
/// # Safety
/// They must be readable, and `count` must not be 0.
#[inline(always)]
unsafe fn add_strided<Real: Copy + Add<Output = Real>>(
    first: *const Real,
    count: u32,
    stride: usize,
) -> Real {
    (1..count).fold(*first, |sum, index| {
        sum + *first.byte_add(index as usize * stride)
    })
}

impl RecordField {
    /// # Safety
    /// The kernel must have a reduction buffer with such a field.
    #[inline(always)]
    unsafe fn locate<Real>(self, record: u32) -> *mut Real {
        mode::launch()
            .reduction_buffer
            .byte_add((record * self.record_size + self.offset) as usize)
            .cast()
    }

    /// # Safety
    /// All threads of the block must call this, with a copy for each warp. Each is padded to 8 bytes.
    #[inline(always)]
    pub unsafe fn store_sum<T: Runtime, Real: Copy + Add<Output = Real>>(
        self,
        copies: *const Real,
    ) {
        block_barrier::<T>();
        let copy_size =
            (self.element_count as usize * size_of::<Real>()).next_multiple_of(size_of::<u64>());
        acquire_record::<T>(REDUCTION_RECORD_COUNT, |record, has_values| {
            for_each_element::<T>(self.element_count, |index| {
                let sum = add_strided(
                    copies.add(index),
                    T::block_size(Axis::X).div_ceil(T::warp_size()),
                    copy_size,
                );
                let element = self.locate::<Real>(record).add(index);
                *element = if has_values { *element + sum } else { sum };
            });
        });
    }

    /// # Safety
    /// All threads of the block for which [`finish_team`] returned true must call this.
    #[inline(always)]
    pub unsafe fn add_records<T: Runtime, Real: Copy + Add<Output = Real>>(
        self,
        original: *mut Real,
    ) {
        fence(Acquire);
        let record_count = T::grid_size(Axis::X).min(REDUCTION_RECORD_COUNT);
        for_each_element::<T>(self.element_count, |index| {
            let element = original.add(index);
            *element = *element
                + add_strided(
                    self.locate::<Real>(0).add(index),
                    record_count,
                    self.record_size as usize,
                );
        });
    }
}

/// Returns whether the caller's team is the last to have stored its record.
///
/// # Safety
/// All threads of every block must call this once in a launch.
#[inline(always)]
pub unsafe fn finish_team<T: Runtime>() -> bool {
    fence(Release);
    block_barrier::<T>();
    share_is_final::<T>(T::thread_id(Axis::X) == 0 && count_finished_team(T::grid_size(Axis::X)))
}
