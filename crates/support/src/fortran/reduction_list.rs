//! Moves the variables of a `reduction` clause between threads and teams, where some are arrays.
//!
//! A *copy* of a list is a block laid out by a table of [`ReductionVariable`]. It is on the stack for
//! another thread's values, and is a record of the reduction buffer for a team's.

use super::descriptor::{Descriptor, copy_bytes};
use crate::runtime::{allocate, free};
use abi::layout::{RecordOperation, ReductionVariable};

/// An array of pointers to the variables or to their descriptors.
type List = *mut *mut u8;
type Combine = unsafe extern "C" fn(into: List, from: List);

// What the runtime asks of an exchange.
const COMBINE: i16 = 0;
const KEEP: i16 = 1;

unsafe extern "C" {
    fn __kmpc_shuffle_int32(value: u32, control: i16, width: i16) -> u32;
    fn __kmpc_shuffle_int64(value: u64, control: i16, width: i16) -> u64;
}

/// One variable of a thread, and its part of a copy.
#[derive(Clone, Copy)]
struct Pair {
    layout: ReductionVariable,
    own: *mut u8,
    copy: *mut u8,
}

impl Pair {
    #[inline(always)]
    fn get_descriptor(self, side: *mut u8) -> Option<Descriptor> {
        // SAFETY: the layout says whether both sides are descriptors.
        (self.layout.descriptor_size != 0).then(|| unsafe { Descriptor::at(side) })
    }

    #[inline(always)]
    fn get_data(self, side: *mut u8) -> *mut u8 {
        self.get_descriptor(side).map_or(side, |it| it.base)
    }

    #[inline(always)]
    fn get_size(self) -> usize {
        self.get_descriptor(self.own)
            .map_or(self.layout.capacity, Descriptor::get_data_size)
    }

    /// # Safety
    /// The copy must not hold a value.
    #[inline(always)]
    unsafe fn create_copy(self) {
        if let Some(own) = self.get_descriptor(self.own) {
            own.copy_to(self.copy).base = match self.get_size() <= self.layout.capacity {
                true => self.copy.add(self.layout.descriptor_size),
                false => allocate(self.get_size()),
            };
        }
    }

    /// # Safety
    /// The copy must have been created, and must not be used afterwards.
    #[inline(always)]
    unsafe fn drop_copy(self) {
        if self.get_size() > self.layout.capacity {
            free(self.get_data(self.copy));
        }
    }

    /// # Safety
    /// The copy must have been created.
    #[inline(always)]
    unsafe fn assign(self, to: *mut u8, from: *mut u8) {
        copy_bytes(self.get_data(to), self.get_data(from), self.get_size());
    }

    /// # Safety
    /// Every thread that `control` involves must call this, with a copy that it has created.
    #[inline(always)]
    unsafe fn fetch(self, control: i16) {
        let (to, from, size) = (
            self.get_data(self.copy),
            self.get_data(self.own),
            self.get_size(),
        );
        match self
            .get_descriptor(self.own)
            .map_or(self.layout.alignment, Descriptor::get_alignment)
        {
            8.. => (0..size / 8).for_each(|it| {
                *to.cast::<u64>().add(it) =
                    __kmpc_shuffle_int64(*from.cast::<u64>().add(it), control, 0)
            }),
            4.. => (0..size / 4).for_each(|it| {
                *to.cast::<u32>().add(it) =
                    __kmpc_shuffle_int32(*from.cast::<u32>().add(it), control, 0)
            }),
            _ => (0..size).for_each(|it| {
                *to.add(it) = __kmpc_shuffle_int32((*from.add(it)).into(), control, 0) as u8
            }),
        }
    }
}

/// Pairs each variable of `own` with its part of `copy`, whose addresses it writes to `copy_list`.
///
/// # Safety
/// The table and both lists must have `count` elements.
#[inline(always)]
unsafe fn pair_up(
    table: *const ReductionVariable,
    count: usize,
    own: List,
    copy: *mut u8,
    copy_list: List,
) -> impl Iterator<Item = Pair> + Clone {
    let pairs = (0..count).map(move |index| {
        let layout = *table.add(index);
        Pair {
            layout,
            own: *own.add(index),
            copy: copy.add(layout.offset),
        }
    });
    pairs
        .clone()
        .enumerate()
        .for_each(|(index, pair)| *copy_list.add(index) = pair.copy);
    pairs
}

exports! {
    fn [__devicertl_exchange_list](
        table: *const ReductionVariable, count: usize, combine: Combine, own: List, copy: *mut u8, copy_list: List, control: i16, action: i16,
    ) {
        let pairs = pair_up(table, count, own, copy, copy_list);
        for pair in pairs.clone() {
            pair.create_copy();
            pair.fetch(control);
            if action == KEEP {
                pair.assign(pair.own, pair.copy);
            }
        }
        if action == COMBINE {
            combine(own, copy_list);
        }
        pairs.for_each(|pair| pair.drop_copy())
    }
    // The runtime reads each record into a list exactly once.
    fn [__devicertl_access_record](
        table: *const ReductionVariable, count: usize, combine: Combine, own: List, copy: *mut u8, copy_list: List, operation: RecordOperation,
    ) {
        let pairs = pair_up(table, count, own, copy, copy_list);
        match operation {
            RecordOperation::Store => pairs.clone().for_each(|pair| {
                pair.create_copy();
                pair.assign(pair.copy, pair.own);
            }),
            RecordOperation::CombineIntoRecord => combine(copy_list, own),
            RecordOperation::Load => pairs.clone().for_each(|pair| pair.assign(pair.own, pair.copy)),
            RecordOperation::CombineIntoList => combine(own, copy_list),
        }
        if matches!(operation, RecordOperation::Load | RecordOperation::CombineIntoList) {
            pairs.for_each(|pair| pair.drop_copy())
        }
    }
}
