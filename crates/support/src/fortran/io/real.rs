//! The `F`, `E`, `D`, `ES`, `EN` and `G` editing of a real number, and its list-directed form.

use super::format::Edit;
use super::record::Records;
use crate::runtime::format_unsigned;
use core::mem::MaybeUninit;
use core::num::flt2dec::{FullDecoded, decode, strategy::dragon};

/// Digits past this many are written as 0.
const MAX_DIGIT_COUNT: usize = 400;
type Buffer = [MaybeUninit<u8>; MAX_DIGIT_COUNT];

#[derive(Clone, Copy)]
enum Precision {
    /// The fewest digits that identify a real of this kind.
    Shortest(usize),
    Significant(usize),
    AfterPoint(i32),
}

/// The number `0.DIGITS * 10^exponent`. Zero has no digits.
#[derive(Clone, Copy)]
struct Decimal<'a> {
    digits: &'a [u8],
    exponent: i32,
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn round(value: f64, precision: Precision, buffer: &mut Buffer) -> Decimal<'_> {
    let (_, decoded) = match precision {
        Precision::Shortest(4) => decode(value as f32),
        _ => decode(value),
    };
    let FullDecoded::Finite(decoded) = decoded else {
        return Decimal {
            digits: &[],
            exponent: 0,
        };
    };
    let (digits, exponent) = match precision {
        Precision::Shortest(_) => dragon::format_shortest(&decoded, buffer),
        Precision::Significant(count) => dragon::format_exact(
            &decoded,
            &mut buffer[..count.clamp(1, MAX_DIGIT_COUNT)],
            i16::MIN,
        ),
        Precision::AfterPoint(count) => {
            dragon::format_exact(&decoded, buffer, -count.clamp(-9999, 9999) as i16)
        }
    };
    Decimal {
        digits,
        exponent: if digits.is_empty() {
            0
        } else {
            exponent.into()
        },
    }
}

/// The parts of a field.
struct Layout<'a> {
    digits: &'a [u8],
    /// How many digits precede the point. Below 0, that many zeros follow it before the digits.
    point: i32,
    fraction_length: usize,
    exponent: Option<i32>,
    trailing_blank_count: usize,
}

fn get_sign(value: f64, edit: Edit) -> &'static [u8] {
    match value.is_sign_negative() {
        true => b"-",
        false if edit.shows_plus => b"+",
        false => b"",
    }
}

impl Layout<'_> {
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    fn write(&self, sign: &[u8], edit: Edit, records: &mut Records) {
        let (width, mut buffer) = (edit.width.unwrap_or(0), [0; 10]);
        let magnitude = format_unsigned(
            self.exponent.unwrap_or(0).unsigned_abs().into(),
            10,
            &mut buffer,
        );
        let exponent_width = match edit.exponent_width {
            Some(0) => magnitude.len(),
            Some(exponent_width) => exponent_width,
            None if edit.width == Some(0) && edit.letter == b'G' => magnitude.len(),
            None => magnitude.len().max(2),
        };
        let has_letter = exponent_width <= 2
            || edit.exponent_width.is_some()
            || (width == 0 && edit.letter == b'G');
        let exponent_length = self
            .exponent
            .map_or(0, |_| usize::from(has_letter) + 1 + exponent_width);
        let integer_length = self.point.max(0) as usize;
        let length = sign.len()
            + integer_length
            + 1
            + self.fraction_length
            + exponent_length
            + self.trailing_blank_count;
        let has_leading_zero = integer_length == 0 && (self.fraction_length == 0 || length < width);
        let length = if magnitude.len() > exponent_width {
            usize::MAX
        } else {
            length + usize::from(has_leading_zero)
        };
        if !records.start_field(width, length) {
            return;
        }
        records.append(sign);
        records.repeat(b'0', has_leading_zero.into());
        for position in self.point.min(0)..self.point + self.fraction_length as i32 {
            records.repeat(b'.', (position == self.point).into());
            records.repeat(
                self.digits.get(position as usize).copied().unwrap_or(b'0'),
                1,
            );
        }
        records.repeat(b'.', (self.fraction_length == 0).into());
        if let Some(exponent) = self.exponent {
            records.repeat(
                if edit.letter == b'D' { b'D' } else { b'E' },
                has_letter.into(),
            );
            records.repeat(if exponent < 0 { b'-' } else { b'+' }, 1);
            records.repeat(b'0', exponent_width.saturating_sub(magnitude.len()));
            records.append(magnitude);
        }
        records.repeat(b' ', self.trailing_blank_count);
    }

    fn fixed(decimal: Decimal<'_>, fraction_length: usize) -> Layout<'_> {
        Layout {
            digits: decimal.digits,
            point: decimal.exponent,
            fraction_length,
            exponent: None,
            trailing_blank_count: 0,
        }
    }

    fn scientific(decimal: Decimal<'_>, point: i32, fraction_length: usize) -> Layout<'_> {
        let exponent = Some(if decimal.digits.is_empty() {
            0
        } else {
            decimal.exponent - point
        });
        Layout {
            point,
            exponent,
            ..Self::fixed(decimal, fraction_length)
        }
    }
}

/// Writes a real of this `kind`. Without a digit count, as in a list, it has the fewest digits that
/// identify it.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub fn write_real(value: f64, kind: usize, edit: Edit, records: &mut Records) {
    let (sign, width) = (get_sign(value, edit), edit.width.unwrap_or(0));
    if !value.is_finite() {
        let (sign, name): (&[u8], &[u8]) = match value.is_nan() {
            true => (b"", b"NaN"),
            false => (sign, b"Inf"),
        };
        if records.start_field(width, sign.len() + name.len()) {
            records.append(sign);
            records.append(name);
        }
        return;
    }
    let buffer = &mut [MaybeUninit::uninit(); _];
    let count_after =
        |decimal: Decimal, point: i32| (decimal.digits.len() as i32 - point).max(0) as usize;
    let Some(count) = edit.digit_count else {
        // flang's host library chooses the form of a list item by its leading digit, and scales it by 1P.
        let is_list_item = edit.width.is_none();
        let magnitude = round(
            value,
            if is_list_item {
                Precision::Significant(1)
            } else {
                Precision::Shortest(kind)
            },
            buffer,
        )
        .exponent;
        let point = if is_list_item || edit.letter == b'S' {
            1
        } else {
            edit.scale
        };
        let decimal = round(value, Precision::Shortest(kind), buffer);
        let max_exponent = if kind == 4 { f32::DIGITS } else { f64::DIGITS } as i32;
        let layout = match edit.letter == b'F'
            || (edit.letter == b'G' && (0..=max_exponent).contains(&magnitude))
        {
            true => Layout::fixed(decimal, count_after(decimal, decimal.exponent)),
            false => Layout::scientific(decimal, point, count_after(decimal, point)),
        };
        return layout.write(sign, edit, records);
    };
    let exponent = match value == 0.0 {
        true => 1,
        false => {
            round(
                value,
                if edit.letter == b'G' {
                    Precision::Significant(count)
                } else {
                    Precision::Significant(17)
                },
                buffer,
            )
            .exponent
        }
    };
    let layout = match edit.letter {
        b'F' => {
            let decimal = round(
                value,
                Precision::AfterPoint(count as i32 + edit.scale),
                buffer,
            );
            let scale = if decimal.digits.is_empty() {
                0
            } else {
                edit.scale
            };
            Layout::fixed(
                Decimal {
                    exponent: decimal.exponent + scale,
                    ..decimal
                },
                count,
            )
        }
        b'G' if count != 0 && (0..=count as i32).contains(&exponent) => Layout {
            trailing_blank_count: if width == 0 {
                0
            } else {
                edit.exponent_width.unwrap_or(2) + 2
            },
            ..Layout::fixed(
                round(value, Precision::Significant(count), buffer),
                count - exponent as usize,
            )
        },
        b'S' => Layout::scientific(
            round(value, Precision::Significant(count + 1), buffer),
            1,
            count,
        ),
        b'N' => {
            let find_point = |exponent: i32| (exponent - 1).rem_euclid(3) + 1;
            let decimal = round(
                value,
                Precision::Significant(count + find_point(exponent) as usize),
                buffer,
            );
            Layout::scientific(
                decimal,
                if value == 0.0 {
                    1
                } else {
                    find_point(decimal.exponent)
                },
                count,
            )
        }
        _ => {
            let digit_count = (count as i32 + edit.scale.min(1)).max(1);
            let decimal = round(value, Precision::Significant(digit_count as usize), buffer);
            Layout::scientific(
                decimal,
                edit.scale,
                (digit_count - edit.scale).max(0) as usize,
            )
        }
    };
    layout.write(sign, edit, records);
}
