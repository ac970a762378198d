//! The conversions of `<stdlib.h>` from text to numbers.

use super::character::is_space;
use crate::math::Real;
use crate::runtime::__errno_location;
use core::ptr::null_mut;
use core::str::FromStr;

const EINVAL: i32 = 22;
const ERANGE: i32 = 34;

/// A position in a C string.
#[derive(Clone, Copy)]
struct Cursor(*const u8);

impl Cursor {
    fn peek(self) -> u8 {
        // SAFETY: a cursor starts in a C string, and moves only past bytes that are not its terminator.
        unsafe { self.0.read() }.to_ascii_lowercase()
    }

    /// Moves past the lower-case `word`, if the text has it in either case.
    fn accept(&mut self, word: &[u8]) -> bool {
        let mut next = *self;
        for &byte in word {
            if next.peek() != byte {
                return false;
            }
            next.0 = next.0.wrapping_add(1);
        }
        *self = next;
        true
    }

    fn accept_digit(&mut self, radix: u32) -> Option<u32> {
        let digit = match self.peek() {
            byte @ b'0'..=b'9' => byte - b'0',
            byte @ b'a'..=b'z' => byte - b'a' + 10,
            _ => return None,
        };
        (u32::from(digit) < radix).then(|| {
            self.0 = self.0.wrapping_add(1);
            digit.into()
        })
    }

    /// Returns whether the sign is negative.
    fn accept_sign(&mut self) -> bool {
        !self.accept(b"+") && self.accept(b"-")
    }

    fn skip_spaces(mut self) -> Self {
        while is_space(&self.peek()) {
            self.0 = self.0.wrapping_add(1);
        }
        self
    }

    /// The value of a run of digits, which saturates above 64 bits.
    fn accept_digits(&mut self, radix: u32) -> Option<i128> {
        let mut value = i128::from(self.accept_digit(radix)?);
        while let Some(digit) = self.accept_digit(radix) {
            value = (value * i128::from(radix) + i128::from(digit)).min(1 << 64);
        }
        Some(value)
    }

    /// Moves past digits around an optional point, and calls `add_digit` with each and whether it
    /// follows the point. Then moves past an exponent that starts with `letter`, and returns that.
    fn accept_real(
        &mut self,
        radix: u32,
        letter: u8,
        mut add_digit: impl FnMut(u32, bool),
    ) -> Option<i32> {
        let (mut next, mut has_digits, mut has_point) = (*self, false, false);
        loop {
            if let Some(digit) = next.accept_digit(radix) {
                add_digit(digit, has_point);
                has_digits = true;
            } else if has_point || !next.accept(b".") {
                break;
            } else {
                has_point = true;
            }
        }
        *self = has_digits.then_some(next)?;
        let exponent = next
            .accept(&[letter])
            .then(|| (next.accept_sign(), next.accept_digits(10)));
        let Some((is_negative, Some(magnitude))) = exponent else {
            return Some(0);
        };
        *self = next;
        Some(magnitude.min(1 << 24) as i32 * if is_negative { -1 } else { 1 })
    }
}

fn set_errno(code: i32) {
    // SAFETY: the runtime returns the calling thread's own variable.
    unsafe { *__errno_location() = code }
}

/// # Safety
/// `text` must be a C string, and `end` null or writable.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn parse_integer(text: *const u8, end: *mut *const u8, base: i32, is_signed: bool) -> u64 {
    if !matches!(base, 0 | 2..=36) {
        set_errno(EINVAL);
        return 0;
    }
    let mut cursor = Cursor(text).skip_spaces();
    let is_negative = cursor.accept_sign();
    let mut digits = cursor;
    let radix = match base {
        0 | 16 if digits.accept(b"0x") && digits.peek().is_ascii_hexdigit() => {
            cursor = digits;
            16
        }
        0 if cursor.peek() == b'0' => 8,
        0 => 10,
        base => base as u32,
    };
    let magnitude = cursor.accept_digits(radix);
    if let Some(end) = end.as_mut() {
        *end = magnitude.map_or(text, |_| cursor.0);
    }
    let value = magnitude.unwrap_or(0) * if is_negative { -1 } else { 1 };
    let limited = match is_signed {
        true => value.clamp(i64::MIN.into(), i64::MAX.into()),
        false if value.abs() > u64::MAX.into() => u64::MAX.into(),
        false => value,
    };
    if limited != value {
        set_errno(ERANGE);
    }
    limited as u64
}

/// The value of a hexadecimal number at `cursor`, and whether it has a digit other than 0.
fn parse_hexadecimal<R: Real>(cursor: &mut Cursor) -> Option<(R, bool)> {
    let (mut next, mut mantissa, mut shift) = (*cursor, 0_u64, 0);
    next.accept(b"0x").then_some(())?;
    let exponent = next.accept_real(16, b'p', |digit, is_fraction| {
        // The lowest bit stands for the digits that do not fit, so that rounding is right.
        let fits = mantissa >> 60 == 0;
        mantissa = if fits {
            mantissa << 4 | u64::from(digit)
        } else {
            mantissa | u64::from(digit != 0)
        };
        shift += 4 * (i32::from(!fits) - i32::from(is_fraction));
    })?;
    *cursor = next;
    Some((R::from(mantissa)?.ldexp(exponent + shift), mantissa != 0))
}

fn parse_decimal<R: Real + FromStr>(cursor: &mut Cursor) -> Option<(R, bool)> {
    let (start, mut is_nonzero) = (cursor.0, false);
    cursor.accept_real(10, b'e', |digit, _| is_nonzero |= digit != 0)?;
    // SAFETY: the cursor has moved over these ASCII bytes.
    let number = unsafe {
        str::from_utf8_unchecked(core::slice::from_raw_parts(
            start,
            cursor.0.addr() - start.addr(),
        ))
    };
    Some((number.parse().ok()?, is_nonzero))
}

/// # Safety
/// `text` must be a C string, and `end` null or writable.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn parse_real<R: Real + FromStr>(text: *const u8, end: *mut *const u8) -> R {
    let mut cursor = Cursor(text).skip_spaces();
    let is_negative = cursor.accept_sign();
    let magnitude = if cursor.accept(b"infinity") || cursor.accept(b"inf") {
        Some(R::infinity())
    } else if cursor.accept(b"nan") {
        let mut payload = cursor;
        if payload.accept(b"(") {
            while payload.accept_digit(36).is_some() || payload.accept(b"_") {}
            cursor = if payload.accept(b")") {
                payload
            } else {
                cursor
            };
        }
        Some(R::nan())
    } else {
        let number = parse_hexadecimal::<R>(&mut cursor).or_else(|| parse_decimal(&mut cursor));
        number.map(|(value, is_nonzero)| {
            if is_nonzero && !value.is_normal() {
                set_errno(ERANGE);
            }
            value
        })
    };
    if let Some(end) = end.as_mut() {
        *end = magnitude.map_or(text, |_| cursor.0);
    }
    magnitude.map_or(R::zero(), |it| if is_negative { -it } else { it })
}

macro_rules! integer_parsers {
    ($($name:ident: $is_signed:literal),*) => { exports! {$(
        fn [$name](text: *const u8, end: *mut *const u8, base: i32) -> u64 { parse_integer(text, end, base, $is_signed) }
        // glibc 2.38 redirects calls to these names.
        fn [__isoc23_ $name](text: *const u8, end: *mut *const u8, base: i32) -> u64 { parse_integer(text, end, base, $is_signed) }
    )*}};
}
integer_parsers!(strtol: true, strtoll: true, strtoimax: true, strtoul: false, strtoull: false, strtoumax: false);

exports! {
    fn [atoi](text: *const u8) -> i32 { parse_integer(text, null_mut(), 10, true) as i32 }
    fn [atol](text: *const u8) -> u64 { parse_integer(text, null_mut(), 10, true) }
    fn [atoll](text: *const u8) -> u64 { parse_integer(text, null_mut(), 10, true) }
    fn [atof](text: *const u8) -> f64 { parse_real(text, null_mut()) }
    fn [strtod](text: *const u8, end: *mut *const u8) -> f64 { parse_real(text, end) }
    fn [strtof](text: *const u8, end: *mut *const u8) -> f32 { parse_real(text, end) }
    fn [labs](value: i64) -> i64 { value.wrapping_abs() }
    fn [llabs](value: i64) -> i64 { value.wrapping_abs() }
}
