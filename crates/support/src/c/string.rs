//! `<string.h>`, in the C locale. The runtime has `strlen` and the `mem` functions
//! that code generation may add.

use crate::runtime::{borrow_c_string, malloc};
use core::ptr::null;

/// The length of `text`, or `limit` if that is less.
///
/// # Safety
/// `text` must be readable up to its terminator or `limit`.
#[inline]
unsafe fn measure(text: *const u8, limit: usize) -> usize {
    (0..limit)
        .take_while(|&index| *text.add(index) != 0)
        .count()
}

/// # Safety
/// Both strings must be readable up to their terminator or `limit`.
#[inline]
unsafe fn compare(left: *const u8, right: *const u8, limit: usize, fold: impl Fn(u8) -> u8) -> i32 {
    let pairs = (0..limit).map(|index| (fold(*left.add(index)), fold(*right.add(index))));
    let mut ends = pairs.filter(|&(left, right)| left != right || left == 0);
    ends.next()
        .map_or(0, |(left, right)| i32::from(left) - i32::from(right))
}

/// Copies up to `limit` bytes of `from` and a terminator, whose address it returns.
///
/// # Safety
/// `from` must be readable up to its terminator or `limit`, and `to` must have room.
#[inline]
unsafe fn copy(to: *mut u8, from: *const u8, limit: usize) -> *mut u8 {
    let length = measure(from, limit);
    to.copy_from_nonoverlapping(from, length);
    *to.add(length) = 0;
    to.add(length)
}

/// # Safety
/// `text` must be readable up to its terminator or `limit`.
#[inline]
unsafe fn duplicate(text: *const u8, limit: usize) -> *mut u8 {
    let block = malloc(measure(text, limit) + 1);
    if !block.is_null() {
        copy(block, text, limit);
    }
    block
}

/// The length of the prefix of `text` whose bytes are in `set`, or else are all outside it.
///
/// # Safety
/// Both must be C strings.
#[inline]
unsafe fn measure_span(text: *const u8, set: *const u8, is_inside: bool) -> usize {
    let set = borrow_c_string(set);
    let bytes = (0..).map(|index| *text.add(index));
    bytes
        .take_while(|&byte| byte != 0 && set.contains(&byte) == is_inside)
        .count()
}

/// The address of `byte` at the first of `indices` that has it, or null.
///
/// # Safety
/// `start` must be readable at each index up to that one.
#[inline]
unsafe fn find_byte(
    start: *const u8,
    indices: impl Iterator<Item = usize>,
    byte: i32,
) -> *const u8 {
    let mut addresses = indices.map(|index| start.add(index));
    addresses.find(|&it| *it == byte as u8).unwrap_or_default()
}

exports! {
    fn [strnlen](text: *const u8, limit: usize) -> usize { measure(text, limit) }
    fn [strcmp](left: *const u8, right: *const u8) -> i32 { compare(left, right, usize::MAX, |it| it) }
    fn [strcoll](left: *const u8, right: *const u8) -> i32 { compare(left, right, usize::MAX, |it| it) }
    fn [strncmp](left: *const u8, right: *const u8, limit: usize) -> i32 { compare(left, right, limit, |it| it) }
    fn [strcasecmp](left: *const u8, right: *const u8) -> i32 { compare(left, right, usize::MAX, |it| it.to_ascii_lowercase()) }
    fn [strncasecmp](left: *const u8, right: *const u8, limit: usize) -> i32 { compare(left, right, limit, |it| it.to_ascii_lowercase()) }
    fn [stpcpy](to: *mut u8, from: *const u8) -> *mut u8 { copy(to, from, usize::MAX) }
    fn [strcpy](to: *mut u8, from: *const u8) -> *mut u8 {
        copy(to, from, usize::MAX);
        to
    }
    fn [strncpy](to: *mut u8, from: *const u8, size: usize) -> *mut u8 {
        let length = measure(from, size);
        to.copy_from_nonoverlapping(from, length);
        to.add(length).write_bytes(0, size - length);
        to
    }
    fn [strcat](to: *mut u8, from: *const u8) -> *mut u8 {
        copy(to.add(measure(to, usize::MAX)), from, usize::MAX);
        to
    }
    fn [strncat](to: *mut u8, from: *const u8, limit: usize) -> *mut u8 {
        copy(to.add(measure(to, usize::MAX)), from, limit);
        to
    }
    fn [strdup](text: *const u8) -> *mut u8 { duplicate(text, usize::MAX) }
    fn [strndup](text: *const u8, limit: usize) -> *mut u8 { duplicate(text, limit) }
    fn [memchr](start: *const u8, byte: i32, size: usize) -> *const u8 { find_byte(start, 0..size, byte) }
    fn [memrchr](start: *const u8, byte: i32, size: usize) -> *const u8 { find_byte(start, (0..size).rev(), byte) }
    fn [strchr](text: *const u8, byte: i32) -> *const u8 { find_byte(text, 0..measure(text, usize::MAX) + 1, byte) }
    fn [strrchr](text: *const u8, byte: i32) -> *const u8 { find_byte(text, (0..measure(text, usize::MAX) + 1).rev(), byte) }
    fn [strspn](text: *const u8, set: *const u8) -> usize { measure_span(text, set, true) }
    fn [strcspn](text: *const u8, set: *const u8) -> usize { measure_span(text, set, false) }
    fn [strpbrk](text: *const u8, set: *const u8) -> *const u8 {
        let found = text.add(measure_span(text, set, false));
        if *found == 0 { null() } else { found }
    }
    fn [strstr](text: *const u8, part: *const u8) -> *const u8 {
        let length = measure(part, usize::MAX);
        let mut starts = (0..measure(text, usize::MAX) + 1).map(|index| text.add(index));
        starts.find(|&start| compare(start, part, length, |it| it) == 0).unwrap_or_default()
    }
    fn [strtok_r](text: *mut u8, separators: *const u8, rest: *mut *mut u8) -> *const u8 {
        let text = if text.is_null() { *rest } else { text };
        let start = text.add(measure_span(text, separators, true));
        let end = start.add(measure_span(start, separators, false));
        *rest = end.add((end.replace(0) != 0).into());
        if start == end { null() } else { start }
    }
}
