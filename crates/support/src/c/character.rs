//! `<ctype.h>`, in the C locale. glibc's macros read tables, which start at the code -128.

const TABLE_START: usize = 128;
const TABLE_LENGTH: usize = TABLE_START + 256;

/// Rust's ASCII white space lacks the vertical tab.
#[inline]
pub const fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Exports glibc's function `$name`, for a table with `$element` at each `$byte`.
macro_rules! table {
    ($name:ident: $type:ty, |$byte:ident| $element:expr, $at_end_of_file:expr) => { exports! {
        fn [$name]() -> &'static &'static $type {
            static TABLE: [$type; TABLE_LENGTH] = {
                let (mut table, mut index) = ([0; _], 0);
                while index < TABLE_LENGTH {
                    let $byte = (index + TABLE_START) as u8;
                    table[index] = if index == TABLE_START - 1 { $at_end_of_file } else { $element };
                    index += 1;
                }
                table
            };
            static ORIGIN: &$type = &TABLE[TABLE_START];
            &ORIGIN
        }
    }};
}

/// Each class has its bit in glibc's table.
macro_rules! classes {
    (|$byte:ident| $($name:ident, $bit:literal: $test:expr;)*) => {
        exports! {$(
            fn [$name](code: i32) -> i32 { u8::try_from(code).is_ok_and(|$byte| $test).into() }
        )*}
        table!(__ctype_b_loc: u16, |$byte| 0 $(| ($test as u16) << $bit)*, 0);
    };
}

classes! { |byte|
    isblank, 0: matches!(byte, b' ' | b'\t');
    iscntrl, 1: byte.is_ascii_control();
    ispunct, 2: byte.is_ascii_punctuation();
    isalnum, 3: byte.is_ascii_alphanumeric();
    isupper, 8: byte.is_ascii_uppercase();
    islower, 9: byte.is_ascii_lowercase();
    isalpha, 10: byte.is_ascii_alphabetic();
    isdigit, 11: byte.is_ascii_digit();
    isxdigit, 12: byte.is_ascii_hexdigit();
    isspace, 13: is_space(&byte);
    isprint, 14: matches!(byte, b' '..=b'~');
    isgraph, 15: byte.is_ascii_graphic();
}
table!(__ctype_tolower_loc: i32, |byte| byte.to_ascii_lowercase() as i32, -1);
table!(__ctype_toupper_loc: i32, |byte| byte.to_ascii_uppercase() as i32, -1);

exports! {
    fn [tolower](code: i32) -> i32 { u8::try_from(code).map_or(code, |it| it.to_ascii_lowercase().into()) }
    fn [toupper](code: i32) -> i32 { u8::try_from(code).map_or(code, |it| it.to_ascii_uppercase().into()) }
}
