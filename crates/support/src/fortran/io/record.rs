//! The records of one statement. They reach the host in one piece, so threads never interleave.

use crate::fortran::character::copy_padded;
use crate::runtime::{allocate, free, printf};

#[derive(Clone, Copy)]
pub enum Unit {
    External(i32),
    /// A character variable and its length.
    Internal(*mut u8, usize),
}

pub struct Records {
    /// A heap block of `capacity` bytes, or null.
    bytes: *mut u8,
    capacity: usize,
    length: usize,
    /// The offset of the current record.
    start: usize,
    /// Where in the current record the next character goes, from 0.
    pub column: usize,
}

impl Records {
    pub fn new() -> Self {
        Self {
            bytes: core::ptr::null_mut(),
            capacity: 0,
            length: 0,
            start: 0,
            column: 0,
        }
    }

    /// Writes `count` copies of `byte`, after blanks for any columns that were skipped.
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    pub fn repeat(&mut self, byte: u8, count: usize) {
        let (offset, end) = (self.start + self.column, self.start + self.column + count);
        // SAFETY: the block has room up to `end`.
        unsafe {
            if end > self.capacity {
                self.capacity = 2 * end.max(64);
                let block = allocate(self.capacity);
                block.copy_from_nonoverlapping(self.bytes, self.length);
                free(core::mem::replace(&mut self.bytes, block));
            }
            for index in offset.min(self.length)..if count == 0 { 0 } else { end } {
                *self.bytes.add(index) = if index < offset { b' ' } else { byte };
                self.length = self.length.max(index + 1);
            }
        }
        self.column += count;
    }

    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    pub fn append(&mut self, text: &[u8]) {
        text.iter().for_each(|&byte| self.repeat(byte, 1));
    }

    /// Starts a field of `width` whose text has `length` characters, with blanks before it. A width of
    /// 0 is the least that fits. Returns false, and fills the field with asterisks, if the text is longer.
    pub fn start_field(&mut self, width: usize, length: usize) -> bool {
        let fits = width == 0 || length <= width;
        match fits {
            true => self.repeat(b' ', width.saturating_sub(length)),
            false => self.repeat(b'*', width),
        }
        fits
    }

    pub fn end_record(&mut self) {
        self.column = self.length - self.start;
        self.repeat(b'\n', 1);
        (self.start, self.column) = (self.length, 0);
    }

    /// Moves the text from `column` on to a record of its own.
    pub fn break_record_at(&mut self, column: usize) {
        let offset = self.start + column;
        self.repeat(b' ', 1);
        // SAFETY: the text is now one byte longer.
        unsafe {
            self.bytes
                .add(offset + 1)
                .copy_from(self.bytes.add(offset), self.length - 1 - offset);
            *self.bytes.add(offset) = b'\n';
        }
        (self.start, self.column) = (offset + 1, self.length - 1 - offset);
    }

    /// Returns whether the text fits the unit.
    ///
    /// # Safety
    /// An internal unit must be writable. The records must not be used afterwards.
    pub unsafe fn deliver(&mut self, unit: Unit) -> bool {
        let (length, is_one_record) = (self.length, self.start == 0);
        self.column = self.length - self.start;
        self.repeat(0, 1);
        let fits = match unit {
            Unit::External(_) => {
                printf(c"%s".as_ptr(), self.bytes);
                true
            }
            Unit::Internal(variable, size) => {
                copy_padded(
                    core::slice::from_raw_parts_mut(variable, size),
                    core::slice::from_raw_parts(self.bytes, length),
                );
                length <= size && is_one_record
            }
        };
        free(self.bytes);
        fits
    }
}
