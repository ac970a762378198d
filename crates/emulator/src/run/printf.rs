//! Formats a kernel's `printf` with the host's C library, as the driver does.

use super::Trapped;
use std::ffi::CString;

/// Where a format's arguments come from.
pub trait Arguments {
    /// The next argument, of 4 or 8 bytes.
    fn next(&mut self, size: u64) -> Trapped<u64>;
    /// The bytes at `address` before the first zero, or the first `limit` of them.
    fn string(&mut self, address: u64, limit: usize) -> Trapped<Vec<u8>>;
}

enum Argument {
    Integer(u64),
    Float(f64),
    Text(Vec<u8>),
}

/// The text of a call, and the number of arguments that it used.
pub fn format(mut format: &[u8], arguments: &mut impl Arguments) -> Trapped<(Vec<u8>, u64)> {
    let (mut text, mut count) = (Vec::new(), 0);
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        let Some(length) = format[start + 1..]
            .iter()
            .position(|byte| !b"-+ #0123456789.*hlzjt".contains(byte))
        else {
            break;
        };
        text.extend(&format[..start]);
        let (options, conversion) = (&format[start + 1..][..length], format[start + 1 + length]);
        let mut specification = String::from("%");
        for &byte in options {
            match byte {
                b'*' => match arguments.next(4)? as i32 {
                    ..0 if specification.ends_with('.') => drop(specification.pop()),
                    number => specification += &number.to_string(),
                },
                _ => specification.push(byte.into()),
            }
        }
        let is_long = options.iter().any(|byte| b"lzjt".contains(byte));
        let argument = match conversion {
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'c' => {
                Some(Argument::Integer(arguments.next(if is_long {
                    8
                } else {
                    4
                })?))
            }
            b'p' => Some(Argument::Integer(arguments.next(8)?)),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                Some(Argument::Float(f64::from_bits(arguments.next(8)?)))
            }
            b's' => {
                let precision = specification
                    .split_once('.')
                    .map(|(_, digits)| digits.parse().unwrap_or(0));
                Some(Argument::Text(match arguments.next(8)? {
                    0 => b"(null)".to_vec(),
                    address => arguments.string(address, precision.unwrap_or(usize::MAX))?,
                }))
            }
            _ => None,
        };
        count += u64::from(argument.is_some());
        match argument {
            Some(argument) => text.extend(convert(specification, conversion, argument)),
            None if conversion == b'%' => text.push(b'%'),
            None => text.extend(&format[start..start + length + 2]),
        }
        format = &format[start + length + 2..];
    }
    text.extend(format);
    Ok((text, count))
}

fn convert(mut specification: String, conversion: u8, mut argument: Argument) -> Vec<u8> {
    if !matches!(argument, Argument::Integer(_)) {
        specification.retain(|option| !option.is_ascii_alphabetic());
    }
    if let Argument::Text(text) = &mut argument {
        text.push(0);
    }
    specification.push(conversion.into());
    let specification = CString::new(specification).expect("options and conversions are not zero");
    let print = |buffer: &mut [u8]| {
        let (start, size, specification) = (
            buffer.as_mut_ptr().cast(),
            buffer.len(),
            specification.as_ptr(),
        );
        // SAFETY: the specification has one conversion, and the argument is of the type that it takes.
        let length = unsafe {
            match &argument {
                Argument::Integer(value) => libc::snprintf(start, size, specification, *value),
                Argument::Float(value) => libc::snprintf(start, size, specification, *value),
                Argument::Text(text) => libc::snprintf(start, size, specification, text.as_ptr()),
            }
        };
        length.max(0) as usize
    };
    let mut text = vec![0; print(&mut []) + 1];
    print(&mut text);
    text.pop();
    text
}
