//! Formatted and list-directed output, to the standard units and to character variables.

mod format;
mod real;
mod record;
mod statement;

use super::descriptor::Descriptor;
use super::number::Category;
use crate::runtime::fail;
use core::slice::from_raw_parts;
use format::Format;
use record::Unit;
use statement::{Item, Statement};

/// # Safety
/// Either `text` must have that `length`, or `descriptor` must be a contiguous character array, for
/// as long as the statement runs.
unsafe fn find_format(
    text: *const u8,
    length: usize,
    descriptor: Option<Descriptor>,
) -> Option<Format> {
    let (text, length) = descriptor.map_or((text, length), |it| (it.base, it.get_data_size()));
    Some(Format::new(from_raw_parts(text, length)))
}

macro_rules! integer_items {
    ($($bits:tt: $integer:ty),*) => { exports! {$(
        fn [_FortranAioOutputInteger $bits](statement: &mut Statement, value: $integer) -> bool {
            statement.write(Item::Integer(value.into(), size_of::<$integer>()))
        }
    )*}};
}
integer_items!(8: i8, 16: i16, 32: i32, 64: i64, 128: i128);

exports! {
    fn [_FortranAioBeginExternalListOutput](unit: i32, file: *const u8, line: i32) -> *mut Statement {
        Statement::begin(Unit::External(unit), None, file, line)
    }
    fn [_FortranAioBeginExternalFormattedOutput](
        format: *const u8, length: usize, descriptor: Option<Descriptor>, unit: i32, file: *const u8, line: i32,
    ) -> *mut Statement {
        Statement::begin(Unit::External(unit), find_format(format, length, descriptor), file, line)
    }
    fn [_FortranAioBeginInternalListOutput](
        variable: *mut u8, size: usize, _scratch: *mut u8, _scratch_size: usize, file: *const u8, line: i32,
    ) -> *mut Statement {
        Statement::begin(Unit::Internal(variable, size), None, file, line)
    }
    fn [_FortranAioBeginInternalFormattedOutput](
        variable: *mut u8, size: usize, format: *const u8, length: usize, descriptor: Option<Descriptor>, _scratch: *mut u8,
        _scratch_size: usize, file: *const u8, line: i32,
    ) -> *mut Statement {
        Statement::begin(Unit::Internal(variable, size), find_format(format, length, descriptor), file, line)
    }
    // Each statement hands its text to the host when it ends, so there is nothing to flush.
    fn [_FortranAioBeginFlush](unit: i32, file: *const u8, line: i32) -> *mut Statement {
        let statement = Statement::begin(Unit::External(unit), None, file, line);
        (*statement).is_advancing = false;
        statement
    }
    fn [_FortranAioEnableHandlers](statement: &mut Statement, has_iostat: bool, has_err: bool) { statement.has_handler = has_iostat || has_err }
    fn [_FortranAioSetAdvance](statement: &mut Statement, keyword: *const u8, length: usize) -> bool {
        statement.is_advancing = length != 0 && (*keyword).eq_ignore_ascii_case(&b'y');
        true
    }
    fn [_FortranAioGetIoMsg](statement: &mut Statement, message: *mut u8, size: usize) {
        if let Some(error) = statement.complete() {
            super::character::copy_padded(core::slice::from_raw_parts_mut(message, size), error.1.to_bytes());
        }
    }
    fn [_FortranAioEndIoStatement](statement: *mut Statement) -> i32 { Statement::end(statement) }

    fn [_FortranAioOutputReal32](statement: &mut Statement, value: f32) -> bool { statement.write(Item::Real(value.into(), 4)) }
    fn [_FortranAioOutputReal64](statement: &mut Statement, value: f64) -> bool { statement.write(Item::Real(value, 8)) }
    fn [_FortranAioOutputComplex32](statement: &mut Statement, re: f32, im: f32) -> bool { statement.write(Item::Complex([re.into(), im.into()], 4)) }
    fn [_FortranAioOutputComplex64](statement: &mut Statement, re: f64, im: f64) -> bool { statement.write(Item::Complex([re, im], 8)) }
    fn [_FortranAioOutputLogical](statement: &mut Statement, value: bool) -> bool { statement.write(Item::Logical(value)) }
    fn [_FortranAioOutputAscii](statement: &mut Statement, text: *const u8, length: usize) -> bool {
        statement.write(Item::Text(from_raw_parts(text, length)))
    }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranAioOutputDescriptor](statement: &mut Statement, array: Descriptor) -> bool {
        let size = array.element_size;
        (0..array.count_elements()).all(|index| statement.write(match array.get_category() {
            Category::Integer if size == size_of::<i128>() => Item::Integer(*array.locate(index).cast(), size),
            Category::Integer => Item::Integer(array.load::<i64>(index).into(), size),
            Category::Logical => Item::Logical(array.is_true(index)),
            Category::Real => Item::Real(array.load(index), size),
            Category::Complex => {
                let value: num_complex::Complex64 = array.load(index);
                Item::Complex([value.re, value.im], size / 2)
            }
            Category::Character => Item::Text(array.get_bytes(index)),
            Category::Other => fail(c"device code prints only integers, logicals, default characters, and reals of kinds 4 and 8"),
        }))
    }
}
