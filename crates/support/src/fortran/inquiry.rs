//! The intrinsics that inquire about an array whose rank or `dim` argument is known only at run time.

use super::descriptor::Descriptor;
use super::number::Number;

fn get_lower_bound(array: Descriptor, axis: usize) -> isize {
    if array.get_dimension(axis).extent == 0 {
        1
    } else {
        array.get_dimension(axis).lower_bound
    }
}

/// # Safety
/// `result` must have room for an integer of this `kind` for each dimension.
#[inline(always)]
unsafe fn write_vector(
    result: *mut u8,
    array: Descriptor,
    kind: i32,
    get_value: impl Fn(usize) -> isize,
) {
    (0..array.rank()).for_each(|axis| {
        (get_value(axis) as i64).write(result.add(axis * kind as usize), kind as usize)
    });
}

exports! {
    fn [_FortranASize](array: Descriptor) -> usize { array.count_elements() }
    fn [_FortranASizeDim](array: Descriptor, dim: i32) -> isize { array.get_dimension(array.check_axis(dim)).extent }
    fn [_FortranALboundDim](array: Descriptor, dim: i32) -> isize { get_lower_bound(array, array.check_axis(dim)) }
    fn [_FortranALbound](result: *mut u8, array: Descriptor, kind: i32) { write_vector(result, array, kind, |axis| get_lower_bound(array, axis)) }
    fn [_FortranAShape](result: *mut u8, array: Descriptor, kind: i32) { write_vector(result, array, kind, |axis| array.get_dimension(axis).extent) }
    fn [_FortranAUbound](result: *mut u8, array: Descriptor, kind: i32) {
        write_vector(result, array, kind, |axis| get_lower_bound(array, axis) + array.get_dimension(axis).extent - 1)
    }
    fn [_FortranAIsContiguous](array: Descriptor) -> bool { array.is_contiguous() }
    fn [_FortranAIsContiguousUpTo](array: Descriptor, rank: i32) -> bool { array.is_contiguous_up_to(rank as usize) }
    fn [_FortranAIsAssumedSize](array: Descriptor) -> bool { array.get_dimension(array.rank().wrapping_sub(1)).extent == -1 }
}
