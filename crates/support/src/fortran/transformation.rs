//! The intrinsics that rearrange the elements of an array.

use super::descriptor::{Descriptor, copy_bytes, type_code};
use crate::runtime::require;

/// Allocates `result` with the type of `source`.
#[inline(always)]
fn allocate_like(result: Descriptor, source: Descriptor, get_extent: impl Fn(usize) -> usize) {
    require(
        source.get_derived_type().is_none_or(|it| it.needs_no_destruction),
        c"Fortran's array intrinsics in device code take no derived type with allocatable components",
    );
    result.copy_type(source);
    result.allocate_result(get_extent);
}

/// Copies to each element of `result`, in order, from the address that `find_source` gives for its index.
///
/// # Safety
/// Each address must be that of an element of the same type, or null for zeros or blanks.
#[inline(always)]
unsafe fn gather(result: Descriptor, mut find_source: impl FnMut(usize) -> *mut u8) {
    for index in 0..result.count_elements() {
        match find_source(index) {
            source if !source.is_null() => {
                copy_bytes(result.locate(index), source, result.element_size)
            }
            _ => result
                .get_bytes(index)
                .fill(if result.type_code == type_code::CHARACTER {
                    b' '
                } else {
                    0
                }),
        }
    }
}

/// `get_shift` takes the index of a line along `dim`. A shift is circular unless there is a `boundary`.
///
/// # Safety
/// The boundary must have the type of `source`, and an element for each line unless it is a scalar.
#[inline(always)]
unsafe fn shift(
    result: Descriptor,
    source: Descriptor,
    dim: i32,
    get_shift: impl Fn(usize) -> i64,
    boundary: Option<Option<Descriptor>>,
) {
    let axis = source.check_axis(dim);
    let (step, length) = (
        source.get_index_stride(axis).max(1),
        source.get_extent(axis).max(1),
    );
    allocate_like(result, source, |it| source.get_extent(it));
    gather(result, |index| {
        let (position, line) = (
            index / step % length,
            index % step + index / step / length * step,
        );
        let shifted = (position as i64).saturating_add(get_shift(line));
        match boundary {
            Some(boundary) if !(0..length as i64).contains(&shifted) => {
                boundary.map(|it| it.locate(line)).unwrap_or_default()
            }
            _ => source.locate(
                index - position * step
                    + shifted.checked_rem_euclid(length as i64).unwrap_or(0) as usize * step,
            ),
        }
    });
}

/// # Safety
/// `result` must be a scalar, or a vector that is to have `count` elements.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn reinterpret(result: Descriptor, source: Descriptor, mold: Descriptor, count: usize) {
    allocate_like(result, mold, |_| count);
    let (mut copied, size) = (0, result.get_data_size());
    for index in 0..source.count_elements() {
        let part = source.element_size.min(size - copied);
        copy_bytes(result.base.add(copied), source.locate(index), part);
        copied += part;
    }
}

exports! {
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranATranspose](result: Descriptor, matrix: Descriptor) {
        let (row_count, column_count) = (matrix.get_extent(0), matrix.get_extent(1).max(1));
        allocate_like(result, matrix, |axis| matrix.get_extent(1 - axis));
        gather(result, |index| matrix.locate(index / column_count + index % column_count * row_count))
    }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranAReshape](result: Descriptor, source: Descriptor, shape: Descriptor, pad: Option<Descriptor>, order: Option<Descriptor>) {
        let (count, pad_count) = (source.count_elements(), pad.map_or(0, Descriptor::count_elements));
        allocate_like(result, source, |axis| shape.load::<i64>(axis).max(0) as usize);
        require(result.count_elements() <= count || pad_count != 0, c"the source argument of reshape has too few elements");
        gather(result, |index| {
            let axes = (0..result.rank()).rev().map(|it| order.map_or(it, |order| result.check_axis(order.load::<i64>(it) as i32)));
            let index = axes.fold(0, |permuted, axis| {
                let extent = result.get_extent(axis).max(1);
                permuted * extent + index / result.get_index_stride(axis).max(1) % extent
            });
            pad.filter(|_| index >= count).map_or_else(|| source.locate(index), |pad| pad.locate((index - count) % pad_count.max(1)))
        })
    }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranASpread](result: Descriptor, source: Descriptor, dim: i32, copy_count: i64) {
        let (axis, copy_count) = (result.check_axis(dim), copy_count.max(0) as usize);
        let step = source.get_index_stride(axis).max(1);
        allocate_like(result, source, |it| if it == axis { copy_count } else { source.get_extent(it - usize::from(it > axis)) });
        gather(result, |index| source.locate(index % step + index / step / copy_count.max(1) * step))
    }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranAPack](result: Descriptor, source: Descriptor, mask: Descriptor, vector: Option<Descriptor>) {
        let mut selected = (0..source.count_elements()).filter(|&index| mask.is_true(index));
        let count = vector.map_or_else(|| selected.clone().count(), Descriptor::count_elements);
        allocate_like(result, source, |_| count);
        gather(result, |index| selected.next().map(|it| source.locate(it)).or(vector.map(|it| it.locate(index))).unwrap_or_default())
    }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranAUnpack](result: Descriptor, vector: Descriptor, mask: Descriptor, field: Descriptor) {
        let mut values = (0..vector.count_elements()).map(|index| vector.locate(index));
        allocate_like(result, vector, |axis| mask.get_extent(axis));
        gather(result, |index| match mask.is_true(index) {
            true => values.next().unwrap_or_else(|| crate::runtime::fail(c"the vector argument of unpack has too few elements")),
            false => field.locate(index),
        })
    }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranACshift](result: Descriptor, source: Descriptor, shifts: Descriptor, dim: i32) { shift(result, source, dim, |line| shifts.load(line), None) }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranACshiftVector](result: Descriptor, source: Descriptor, distance: i64) { shift(result, source, 1, |_| distance, None) }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranAEoshift](result: Descriptor, source: Descriptor, shifts: Descriptor, boundary: Option<Descriptor>, dim: i32) {
        shift(result, source, dim, |line| shifts.load(line), Some(boundary))
    }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranAEoshiftVector](result: Descriptor, source: Descriptor, distance: i64, boundary: Option<Descriptor>) {
        shift(result, source, 1, |_| distance, Some(boundary))
    }
    fn [_FortranATransfer](result: Descriptor, source: Descriptor, mold: Descriptor) {
        reinterpret(result, source, mold, source.get_data_size().div_ceil(mold.element_size.max(1)))
    }
    fn [_FortranATransferSize](result: Descriptor, source: Descriptor, mold: Descriptor, _file: *const u8, _line: i32, count: i64) {
        reinterpret(result, source, mold, count.max(0) as usize)
    }
}
