//! One output statement, from its start to its end.

use super::format::{Edit, Error, Format};
use super::real::write_real;
use super::record::{Records, Unit};
use crate::fortran::stop::fail_at;
use crate::runtime::{allocate, format_unsigned, free};

const ERROR_UNIT: i32 = 0;
const OUTPUT_UNIT: i32 = 6;
/// The length at which flang's host library starts a new record of a list.
const LIST_RECORD_LENGTH: usize = 79;

const BAD_UNIT: Error = (
    1001,
    c"device code writes only to standard output and standard error",
);
const MISMATCH: Error = (
    1005,
    c"an edit descriptor does not fit the type of its item",
);
const OVERRUN: Error = (1004, c"the text does not fit the internal unit");

/// Numbers have their kind.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Integer(i128, usize),
    Real(f64, usize),
    Complex([f64; 2], usize),
    Logical(bool),
    Text(&'a [u8]),
}

pub struct Statement {
    unit: Unit,
    /// Absent for list-directed output.
    format: Option<Format>,
    records: Records,
    follows_text: bool,
    is_complete: bool,
    pub is_advancing: bool,
    pub has_handler: bool,
    error: Option<Error>,
    file: *const u8,
    line: i32,
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn write_integer(value: i128, kind: usize, edit: Edit, records: &mut Records) {
    let bits = value as u128 & u128::MAX.unbounded_shr(u128::BITS - 8 * kind as u32);
    let (magnitude, radix, sign): (u128, u32, &[u8]) = match edit.letter {
        b'B' => (bits, 2, b""),
        b'O' => (bits, 8, b""),
        b'Z' => (bits, 16, b""),
        _ if value < 0 => (value.unsigned_abs(), 10, b"-"),
        _ => (bits, 10, if edit.shows_plus { b"+" } else { b"" }),
    };
    let (width, mut buffer) = (edit.width.unwrap_or(0), [0; u128::BITS as usize]);
    let min_length = edit
        .digit_count
        .filter(|_| edit.letter != b'G')
        .unwrap_or(1);
    if value == 0 && min_length == 0 {
        return records.repeat(b' ', width.max(1));
    }
    let digits = format_unsigned(magnitude, radix, &mut buffer);
    if records.start_field(width, sign.len() + digits.len().max(min_length)) {
        records.append(sign);
        records.repeat(b'0', min_length.saturating_sub(digits.len()));
        records.append(digits);
    }
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn write_scalar(item: Item, edit: Edit, records: &mut Records) -> Result<(), Error> {
    match (item, edit.letter) {
        (Item::Integer(value, kind), b'I' | b'G' | b'B' | b'O' | b'Z') => {
            write_integer(value, kind, edit, records)
        }
        (Item::Real(value, kind), b'F' | b'E' | b'D' | b'S' | b'N' | b'G') => {
            write_real(value, kind, edit, records)
        }
        (Item::Real(value, kind), b'B' | b'O' | b'Z') => {
            let bits = if kind == 4 {
                (value as f32).to_bits().into()
            } else {
                value.to_bits()
            };
            write_integer(bits.into(), kind, edit, records)
        }
        (Item::Logical(value), b'L' | b'G') => {
            records.start_field(edit.width.unwrap_or(0), 1);
            records.repeat(if value { b'T' } else { b'F' }, 1);
        }
        (Item::Text(text), b'A' | b'G') => {
            let width = edit.width.filter(|&it| it != 0).unwrap_or(text.len());
            records.repeat(b' ', width.saturating_sub(text.len()));
            records.append(text.get(..width).unwrap_or(text));
        }
        _ => return Err(MISMATCH),
    }
    Ok(())
}

impl Statement {
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    pub fn begin(unit: Unit, format: Option<Format>, file: *const u8, line: i32) -> *mut Self {
        let is_valid = matches!(
            unit,
            Unit::External(ERROR_UNIT | OUTPUT_UNIT) | Unit::Internal(..)
        );
        let statement = allocate(size_of::<Self>()).cast::<Self>();
        let (records, error) = (Records::new(), (!is_valid).then_some(BAD_UNIT));
        // SAFETY: the block has the size of a statement.
        unsafe {
            statement.write(Self {
                unit,
                format,
                records,
                follows_text: false,
                is_complete: false,
                is_advancing: true,
                has_handler: false,
                error,
                file,
                line,
            })
        };
        statement
    }

    /// Returns whether the statement has had no error.
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    pub fn write(&mut self, item: Item) -> bool {
        if self.error.is_none() {
            let records = &mut self.records;
            self.error = match (&mut self.format, item) {
                (None, _) => self.write_list_item(item),
                (Some(format), Item::Complex(parts, kind)) => {
                    parts.into_iter().try_for_each(|part| {
                        write_scalar(
                            Item::Real(part, kind),
                            format.advance(true, records)?,
                            records,
                        )
                    })
                }
                (Some(format), _) => format
                    .advance(true, records)
                    .and_then(|edit| write_scalar(item, edit, records)),
            }
            .err();
        }
        self.error.is_none()
    }

    fn write_list_item(&mut self, item: Item) -> Result<(), Error> {
        let (records, edit) = (
            &mut self.records,
            Edit {
                letter: b'G',
                ..Edit::default()
            },
        );
        let (start, is_text) = (records.column, matches!(item, Item::Text(_)));
        let follows_text = core::mem::replace(&mut self.follows_text, is_text);
        records.repeat(b' ', (start == 0 || !(is_text && follows_text)).into());
        if let Item::Complex(parts, kind) = item {
            for (part, separator) in parts.into_iter().zip([b'(', b',']) {
                records.repeat(separator, 1);
                write_real(part, kind, edit, records);
            }
            records.repeat(b')', 1);
        } else {
            write_scalar(item, edit, records)?;
        }
        if matches!(self.unit, Unit::External(_))
            && records.column > LIST_RECORD_LENGTH
            && start != 0
            && !is_text
        {
            records.break_record_at(start);
        }
        Ok(())
    }

    /// Delivers the text, unless that is done, and returns the statement's error.
    ///
    /// # Safety
    /// An internal unit must still be writable.
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    pub unsafe fn complete(&mut self) -> Option<Error> {
        if core::mem::replace(&mut self.is_complete, true) {
            return self.error;
        }
        if let Some(format) = self.format.as_mut().filter(|_| self.error.is_none()) {
            self.error = format.advance(false, &mut self.records).err();
            self.is_advancing &= !format.suppresses_newline;
        }
        if matches!(self.unit, Unit::External(_)) && self.is_advancing && self.error.is_none() {
            self.records.end_record();
        }
        if !self.records.deliver(self.unit) {
            self.error = self.error.or(Some(OVERRUN));
        }
        self.error
    }

    /// Frees the statement, and returns the value of `iostat=`.
    ///
    /// # Safety
    /// `statement` must be from [`Statement::begin`], and its internal unit still writable.
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    pub unsafe fn end(statement: *mut Self) -> i32 {
        let error = (*statement).complete();
        if let Some((_, message)) = error.filter(|_| !(*statement).has_handler) {
            fail_at(
                message.as_ptr().cast(),
                (*statement).file,
                (*statement).line,
            );
        }
        free(statement.cast());
        error.map_or(0, |(code, _)| code)
    }
}
