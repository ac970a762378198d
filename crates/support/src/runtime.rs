//! The device runtime's heap and messages.

use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;

unsafe extern "C" {
    pub safe fn malloc(size: usize) -> *mut u8;
    pub fn free(block: *mut u8);
    pub fn printf(format: *const c_char, ...) -> i32;
    pub safe fn __errno_location() -> *mut i32;
    safe fn __devicertl_check_allocation(has_failed: bool, size: usize);
    fn devicertl_fail(message: *const c_char) -> !;
}

/// Stops the kernel if the heap is full.
#[inline(always)]
pub fn allocate(size: usize) -> *mut u8 {
    let block = malloc(size.max(1));
    __devicertl_check_allocation(block.is_null(), size);
    block
}

#[inline(always)]
pub fn fail(message: &CStr) -> ! {
    // SAFETY: it is a C string.
    unsafe { devicertl_fail(message.as_ptr()) }
}

/// Stops the kernel with `message` unless the condition holds.
#[inline(always)]
pub fn require(condition: bool, message: &CStr) {
    if !condition {
        fail(message)
    }
}

/// The bytes of a C string, without its terminator.
///
/// # Safety
/// `text` must be a C string that outlives the result.
#[inline]
pub unsafe fn borrow_c_string<'a>(text: *const u8) -> &'a [u8] {
    core::slice::from_raw_parts(
        text,
        (0..).take_while(|&index| *text.add(index) != 0).count(),
    )
}

/// The digits of `value`, which end at the end of `buffer`.
#[inline]
pub fn format_unsigned(mut value: u128, radix: u32, buffer: &mut [u8]) -> &[u8] {
    let mut count = 0;
    for digit in buffer.iter_mut().rev() {
        // Long division in 32-bit pieces is far less code than a 128-bit division.
        let (mut quotient, mut remainder) = (0, 0);
        for shift in [96, 64, 32, 0] {
            let piece = remainder << 32 | u64::from((value >> shift) as u32);
            let radix = u64::from(radix.max(2));
            quotient = quotient << 32 | u128::from(piece / radix);
            remainder = piece % radix;
        }
        *digit = remainder as u8 + if remainder < 10 { b'0' } else { b'A' - 10 };
        (value, count) = (quotient, count + 1);
        if value == 0 {
            break;
        }
    }
    buffer.get(buffer.len() - count..).unwrap_or_default()
}

/// The text with which a kernel stops. It is on the stack, so that an error path needs no heap, and
/// is cut at the capacity.
pub struct Message {
    bytes: [MaybeUninit<u8>; 320],
    length: usize,
}

impl Message {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            bytes: [MaybeUninit::uninit(); _],
            length: 0,
        }
    }

    pub fn append(&mut self, text: &[u8]) {
        for &byte in text {
            if self.length < self.bytes.len() - 1 {
                self.bytes[self.length].write(byte);
                self.length += 1;
            }
        }
    }

    pub fn append_integer(&mut self, value: i128) {
        if value < 0 {
            self.append(b"-");
        }
        self.append(format_unsigned(value.unsigned_abs(), 10, &mut [0; 20]));
    }

    /// # Safety
    /// `file` must be a C string.
    pub unsafe fn append_location(&mut self, file: *const u8, line: i32) {
        self.append(b", at ");
        self.append(borrow_c_string(file));
        self.append(b":");
        self.append_integer(line.into());
    }

    #[inline(always)]
    pub fn fail(&mut self) -> ! {
        self.bytes[self.length.min(self.bytes.len() - 1)].write(0);
        // SAFETY: the bytes up to the terminator are written.
        unsafe { devicertl_fail(self.bytes.as_ptr().cast()) }
    }
}
