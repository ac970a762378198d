//! Interprets a format specification.

use super::record::Records;
use core::ffi::CStr;

/// The value of `iostat=`, and the message.
pub type Error = (i32, &'static CStr);
const MALFORMED: Error = (
    1005,
    c"the format is malformed, or has an edit descriptor that device code lacks",
);
const MAX_DEPTH: usize = 16;

/// A data edit descriptor, with the modes that are in effect.
#[derive(Clone, Copy, Default)]
pub struct Edit {
    /// The upper-case letter, with `S` and `N` for `ES` and `EN`.
    pub letter: u8,
    pub width: Option<usize>,
    pub digit_count: Option<usize>,
    pub exponent_width: Option<usize>,
    pub scale: i32,
    pub shows_plus: bool,
}

#[derive(Clone, Copy, Default)]
struct Group {
    start: usize,
    remaining_count: usize,
}

pub struct Format {
    text: &'static [u8],
    offset: usize,
    groups: [Group; MAX_DEPTH],
    depth: usize,
    /// Where a new record resumes when the format ends before the items do.
    reversion_offset: usize,
    edit: Edit,
    /// How many more items take `edit`.
    remaining_count: usize,
    pub suppresses_newline: bool,
}

impl Format {
    pub fn new(text: &'static [u8]) -> Self {
        let groups = [Group::default(); _];
        Self {
            text,
            offset: 0,
            groups,
            depth: 0,
            reversion_offset: 0,
            edit: Edit::default(),
            remaining_count: 0,
            suppresses_newline: false,
        }
    }

    /// The next character that is not a blank, or 0 at the end.
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    fn peek(&mut self) -> u8 {
        while self.text.get(self.offset) == Some(&b' ') {
            self.offset += 1;
        }
        self.text.get(self.offset).map_or(0, u8::to_ascii_uppercase)
    }

    fn accept(&mut self, character: u8) -> bool {
        let is_next = self.peek() == character;
        self.offset += usize::from(is_next);
        is_next
    }

    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    fn read_number(&mut self) -> Option<usize> {
        let mut number = None;
        while let digit @ b'0'..=b'9' = self.peek() {
            number = Some((number.unwrap_or(0) * 10 + usize::from(digit - b'0')).min(1 << 30));
            self.offset += 1;
        }
        number
    }

    fn copy_literal(&mut self, quote: u8, records: &mut Records) -> Result<(), Error> {
        loop {
            let &byte = self.text.get(self.offset).ok_or(MALFORMED)?;
            self.offset += 1;
            if byte == quote && self.text.get(self.offset) != Some(&quote) {
                return Ok(());
            }
            self.offset += usize::from(byte == quote);
            records.repeat(byte, 1);
        }
    }

    fn read_edit(&mut self, mut letter: u8) {
        if letter == b'E' && matches!(self.peek(), b'S' | b'N') {
            letter = self.peek();
            self.offset += 1;
        }
        (self.edit.letter, self.edit.width) = (letter, self.read_number());
        self.edit.digit_count = if self.accept(b'.') {
            self.read_number()
        } else {
            None
        };
        let has_exponent = matches!(letter, b'E' | b'S' | b'N' | b'G') && self.accept(b'E');
        self.edit.exponent_width = if has_exponent {
            self.read_number()
        } else {
            None
        };
    }

    /// Applies control edit descriptors up to the next data edit descriptor, and returns that. Unless
    /// the statement `has_item` for it, this stops there or at a colon or the end.
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    pub fn advance(&mut self, has_item: bool, records: &mut Records) -> Result<Edit, Error> {
        let mut has_reverted = false;
        while self.remaining_count == 0 {
            let (start, is_negative) = (self.offset, self.accept(b'-'));
            let number = if self.accept(b'*') {
                Some(usize::MAX)
            } else {
                self.read_number()
            };
            let (count, character) = (number.unwrap_or(1), self.peek());
            self.offset += 1;
            match character {
                b'(' => {
                    *self.groups.get_mut(self.depth).ok_or(MALFORMED)? = Group {
                        start: self.offset,
                        remaining_count: count,
                    };
                    match self.depth {
                        0 => self.reversion_offset = self.offset,
                        1 => self.reversion_offset = start,
                        _ => {}
                    }
                    self.depth += 1;
                }
                b')' => {
                    let group = self
                        .groups
                        .get_mut(self.depth.wrapping_sub(1))
                        .ok_or(MALFORMED)?;
                    let is_unlimited = group.remaining_count == usize::MAX;
                    if self.depth == 1 || is_unlimited {
                        if !has_item {
                            break;
                        }
                        // A second pass without a data edit descriptor would never end.
                        if core::mem::replace(&mut has_reverted, true) {
                            return Err(MALFORMED);
                        }
                        self.offset = if is_unlimited {
                            group.start
                        } else {
                            self.reversion_offset
                        };
                        if !is_unlimited {
                            records.end_record();
                        }
                    } else if group.remaining_count > 1 {
                        group.remaining_count -= 1;
                        self.offset = group.start;
                    } else {
                        self.depth -= 1;
                    }
                }
                b':' if !has_item => break,
                b',' | b':' => {}
                b'\'' | b'"' => self.copy_literal(character, records)?,
                b'/' => (0..count).for_each(|_| records.end_record()),
                b'$' => self.suppresses_newline = true,
                b'X' => records.column += count,
                b'P' => {
                    self.edit.scale = if is_negative {
                        -(count as i32)
                    } else {
                        count as i32
                    }
                }
                b'S' => self.edit.shows_plus = !self.accept(b'S') && self.accept(b'P'),
                b'T' => {
                    let (is_left, is_right) = (self.accept(b'L'), self.accept(b'R'));
                    let distance = self.read_number().ok_or(MALFORMED)?;
                    records.column = match (is_left, is_right) {
                        (true, _) => records.column.saturating_sub(distance),
                        (_, true) => records.column + distance,
                        _ => distance.saturating_sub(1),
                    };
                }
                // Blank control affects only input.
                b'B' if self.accept(b'N') || self.accept(b'Z') => {}
                b'A' | b'B' | b'D' | b'E' | b'F' | b'G' | b'I' | b'L' | b'O' | b'Z' => {
                    self.read_edit(character);
                    if self.edit.width.is_none() && self.peek().is_ascii_alphabetic() {
                        return Err(MALFORMED);
                    }
                    self.remaining_count = count;
                }
                _ => return Err(MALFORMED),
            }
        }
        self.remaining_count = self.remaining_count.saturating_sub(1);
        Ok(self.edit)
    }
}
