//! Character operations, of the default kind.

use super::descriptor::Descriptor;
use crate::runtime::require;
use core::cmp::Ordering;
use core::slice::from_raw_parts;

#[inline]
pub fn copy_padded(to: &mut [u8], from: &[u8]) {
    for (index, byte) in to.iter_mut().enumerate() {
        *byte = from.get(index).copied().unwrap_or(b' ');
    }
}

#[inline]
pub fn compare_padded(left: &[u8], right: &[u8]) -> Ordering {
    let pad = |text: &[u8], index: usize| text.get(index).copied().unwrap_or(b' ');
    let mut orders =
        (0..left.len().max(right.len())).map(|index| pad(left, index).cmp(&pad(right, index)));
    orders.find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
}

#[inline]
fn measure_trimmed(text: &[u8]) -> usize {
    find_position(text.len(), true, |index| text.get(index) != Some(&b' '))
}

/// The position, from 1, of the first or last of `count` indices that `is_match`, or else 0.
#[inline(always)]
fn find_position(count: usize, is_backward: bool, is_match: impl Fn(usize) -> bool) -> usize {
    let mut indices = (0..count).map(|step| if is_backward { count - 1 - step } else { step });
    indices
        .find(|&index| is_match(index))
        .map_or(0, |index| index + 1)
}

#[inline]
fn find_substring(text: &[u8], part: &[u8], is_backward: bool) -> usize {
    let start_count = (text.len() + 1).saturating_sub(part.len());
    find_position(start_count, is_backward, |start| {
        text.iter()
            .skip(start)
            .zip(part)
            .all(|(left, right)| left == right)
    })
}

#[inline]
fn find_member(text: &[u8], set: &[u8], is_backward: bool) -> usize {
    find_position(text.len(), is_backward, |index| {
        set.iter().any(|it| Some(it) == text.get(index))
    })
}

#[inline]
fn find_nonmember(text: &[u8], set: &[u8], is_backward: bool) -> usize {
    find_position(text.len(), is_backward, |index| {
        set.iter().all(|it| Some(it) != text.get(index))
    })
}

/// Allocates `result` with the shape of `string` and this `length`, and computes each of its bytes.
#[inline(always)]
fn map_strings(
    mut result: Descriptor,
    string: Descriptor,
    length: usize,
    fill: impl Fn(&mut [u8], &[u8]),
) {
    require(
        string.type_code == super::descriptor::type_code::CHARACTER,
        c"device code has only characters of kind 1",
    );
    (result.type_code, result.element_size) = (string.type_code, length);
    result.allocate_result(|axis| string.get_extent(axis));
    (0..result.count_elements())
        .for_each(|index| fill(result.get_bytes(index), string.get_bytes(index)));
}

macro_rules! searches {
    ($($name:ident: $find:ident),*) => { exports! {$(
        fn [_FortranA $name 1](text: *const u8, length: usize, other: *const u8, other_length: usize, is_backward: bool) -> usize {
            $find(from_raw_parts(text, length), from_raw_parts(other, other_length), is_backward)
        }
        fn [_FortranA $name](result: Descriptor, text: Descriptor, other: Descriptor, back: Option<Descriptor>, kind: i32) {
            let shape = [Some(text), Some(other), back].into_iter().flatten().max_by_key(|it| it.rank).unwrap_or(text);
            result.set_integer_kind(kind);
            result.allocate_result(|axis| shape.get_extent(axis));
            for index in 0..result.count_elements() {
                let is_backward = back.is_some_and(|it| it.is_true(index));
                result.store(index, $find(text.get_bytes(index), other.get_bytes(index), is_backward) as i64);
            }
        }
    )*}};
}
searches!(Index: find_substring, Scan: find_member, Verify: find_nonmember);

exports! {
    fn [_FortranACharacterCompareScalar1](left: *const u8, right: *const u8, left_length: usize, right_length: usize) -> i32 {
        compare_padded(from_raw_parts(left, left_length), from_raw_parts(right, right_length)) as i32
    }
    fn [_FortranALenTrim1](text: *const u8, length: usize) -> usize { measure_trimmed(from_raw_parts(text, length)) }
    fn [_FortranATrim](result: Descriptor, string: Descriptor) { map_strings(result, string, measure_trimmed(string.get_bytes(0)), copy_padded) }
    fn [_FortranAAdjustl](result: Descriptor, string: Descriptor) {
        map_strings(result, string, string.element_size, |to, from| {
            copy_padded(to, from.get(from.iter().take_while(|&&it| it == b' ').count()..).unwrap_or_default())
        })
    }
    fn [_FortranAAdjustr](result: Descriptor, string: Descriptor) {
        map_strings(result, string, string.element_size, |to, from| {
            let mut bytes = from.iter().rev().skip_while(|&&it| it == b' ');
            to.iter_mut().rev().for_each(|byte| *byte = bytes.next().copied().unwrap_or(b' '))
        })
    }
    fn [_FortranARepeat](result: Descriptor, string: Descriptor, count: i64) {
        require(count >= 0, c"the ncopies argument of repeat is negative");
        map_strings(result, string, string.element_size.saturating_mul(count as usize), |to, from| {
            to.iter_mut().zip(from.iter().cycle()).for_each(|(to, from)| *to = *from)
        })
    }
}
