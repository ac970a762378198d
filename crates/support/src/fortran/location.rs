//! `maxloc`, `minloc` and `findloc`, and the extremes of character arrays.

use super::character::{compare_padded, copy_padded};
use super::descriptor::Descriptor;
use super::number::Category;
use super::reduction::Line;
use core::cmp::Ordering::{self, Equal, Greater, Less};
use num_complex::Complex64;

/// An array and an index in it.
type Element = (Descriptor, usize);

fn compare((left, left_index): Element, (right, right_index): Element) -> Option<Ordering> {
    let involves =
        |category: Category| left.get_category() == category || right.get_category() == category;
    if involves(Category::Character) {
        Some(compare_padded(
            left.get_bytes(left_index),
            right.get_bytes(right_index),
        ))
    } else if involves(Category::Complex) {
        (left.load::<Complex64>(left_index) == right.load(right_index)).then_some(Equal)
    } else if involves(Category::Real) {
        left.load::<f64>(left_index)
            .partial_cmp(&right.load(right_index))
    } else if involves(Category::Logical) {
        Some(left.is_true(left_index).cmp(&right.is_true(right_index)))
    } else {
        Some(left.load::<i64>(left_index).cmp(&right.load(right_index)))
    }
}

#[derive(Clone, Copy)]
enum Goal {
    Extreme(Ordering),
    Value(Descriptor),
}

/// The position in `line`, from 1, or else 0. A NaN is an extreme only if all elements are.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn search(line: Line, goal: Goal, is_backward: bool) -> usize {
    let mut best: Option<(usize, Element)> = None;
    for (position, index) in line.enumerate() {
        let element = (line.array, index);
        let is_better = match (goal, best) {
            (Goal::Value(value), _) => {
                (best.is_none() || is_backward) && compare(element, (value, 0)) == Some(Equal)
            }
            (_, None) => true,
            (Goal::Extreme(side), Some((_, best))) => match compare(element, best) {
                Some(order) => order == side || (order == Equal && is_backward),
                None => {
                    compare(best, best).is_none()
                        && (is_backward || compare(element, element).is_some())
                }
            },
        };
        best = if is_better {
            Some((position, element))
        } else {
            best
        };
    }
    best.map_or(0, |(position, _)| position + 1)
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn locate(
    result: Descriptor,
    kind: i32,
    line: Line,
    dim: Option<i32>,
    goal: Goal,
    is_backward: bool,
) {
    result.set_integer_kind(kind);
    if let Some(dim) = dim {
        return line.reduce_along(dim, result, |line| search(line, goal, is_backward) as i64);
    }
    let index = search(line, goal, is_backward).checked_sub(1);
    result.allocate_result(|_| line.array.rank());
    for axis in 0..line.array.rank() {
        let (step, extent) = (
            line.array.get_index_stride(axis).max(1),
            line.array.get_extent(axis).max(1),
        );
        result.store(
            axis,
            index.map_or(0, |index| index / step % extent + 1) as i64,
        );
    }
}

macro_rules! extremes {
    ($location:ident, $value:ident, $side:expr) => {
        extremes!($location, $side; Integer1 Integer2 Integer4 Integer8 Real4 Real8 Character);
        exports! {
            fn [_FortranA $location Dim](
                result: Descriptor, array: Descriptor, kind: i32, dim: i32, _file: *const u8, _line: i32, mask: Option<Descriptor>, is_backward: bool,
            ) {
                locate(result, kind, Line::of_all(array, mask), Some(dim), Goal::Extreme($side), is_backward)
            }
            fn [_FortranA $value Character](result: Descriptor, array: Descriptor, _file: *const u8, _line: i32, mask: Option<Descriptor>) {
                result.copy_type(array);
                result.allocate_result(|_| 1);
                match search(Line::of_all(array, mask), Goal::Extreme($side), false).checked_sub(1) {
                    Some(index) => copy_padded(result.get_bytes(0), array.get_bytes(index)),
                    None => result.get_bytes(0).fill(if $side == Greater { 0 } else { u8::MAX }),
                }
            }
        }
    };
    ($location:ident, $side:expr; $($type:ident)*) => { exports! {$(
        fn [_FortranA $location $type](
            result: Descriptor, array: Descriptor, kind: i32, _file: *const u8, _line: i32, mask: Option<Descriptor>, is_backward: bool,
        ) {
            locate(result, kind, Line::of_all(array, mask), None, Goal::Extreme($side), is_backward)
        }
    )*}};
}
extremes!(Maxloc, Maxval, Greater);
extremes!(Minloc, Minval, Less);

exports! {
    fn [_FortranAFindloc](
        result: Descriptor, array: Descriptor, value: Descriptor, kind: i32, _file: *const u8, _line: i32, mask: Option<Descriptor>, is_backward: bool,
    ) {
        locate(result, kind, Line::of_all(array, mask), None, Goal::Value(value), is_backward)
    }
    fn [_FortranAFindlocDim](
        result: Descriptor, array: Descriptor, value: Descriptor, kind: i32, dim: i32, _file: *const u8, _line: i32, mask: Option<Descriptor>,
        is_backward: bool,
    ) {
        locate(result, kind, Line::of_all(array, mask), Some(dim), Goal::Value(value), is_backward)
    }
}
