//! Private memory: a stack for each thread, interleaved by words with the rest of its warp.

use super::access::{Direction, Request, low_bytes};
use super::frame::{Frame, for_rows};
use super::step::Executor;
use super::warp::STACK_START;
use super::{Trapped, trap};
use crate::address;
use crate::code::{Access, Reg};
use crate::lanewise::{Lanes, Row, for_lanes};
use crate::memory::GARBAGE;
use std::cell::Cell;

/// The minimum that a call adds to a real stack, for the return address and saved registers.
const CALL_OVERHEAD: u64 = 16;

/// The bytes of stack that each thread has.
#[derive(Clone, Copy, Debug)]
pub struct StackLimit {
    pub bytes: u64,
    /// Where the limit comes from, for the fault's message.
    pub origin: &'static str,
}

impl StackLimit {
    /// As on NVIDIA's parts. The registers of a thread's nested calls may take as much again.
    pub const MAX: Self = Self {
        bytes: 512 << 10,
        origin: "the maximum for any kernel",
    };

    pub(super) fn clamp_to_max(self) -> Self {
        std::cmp::min_by_key(self, Self::MAX, |limit| limit.bytes)
    }

    #[inline(always)]
    pub(super) fn check_usage(self, used_bytes: u64, lane: usize) -> Trapped<()> {
        let Self { bytes, origin } = self;
        if used_bytes > bytes {
            let cause = format!(
                "stack overflow: {used_bytes} bytes exceed the limit of {bytes} ({origin})"
            );
            return trap(lane, cause);
        }
        Ok(())
    }
}

impl Executor<'_, '_> {
    /// The fast way to load or store, for lanes that all use the same part of one word of their own
    /// stacks, as `first` does. Returns the lanes that are left.
    #[inline(always)]
    pub fn transfer_private(
        &mut self,
        at: &Access,
        register: Reg,
        first: Request,
        frame: Frame<'_>,
        mask: u64,
    ) -> u64 {
        let offset = address::private_offset(first.address);
        if offset < STACK_START
            || offset % 8 + first.size > 8
            || offset & u64::from(at.alignment - 1) != 0
        {
            return mask;
        }
        let (shift, bits) = (offset % 8 * 8, low_bytes(!0, first.size));
        let mut remaining = 0;
        for_rows(
            mask,
            #[inline(always)]
            |row, mask| {
                let (pointers, tops) = (frame.row(at.pointer, row), frame.row(Reg::STACK, row));
                let start = address::private((self.first_thread + 32 * row) as u32, offset);
                let mut faults = 0;
                for_lanes(
                    mask,
                    #[inline(always)]
                    |lane| {
                        let expected = start + ((lane as u64) << address::OFFSET_BITS);
                        let overruns = tops[lane].get().wrapping_sub(expected + first.size) >> 63;
                        faults |=
                            pointers[lane].get().wrapping_add(at.offset) ^ expected | overruns;
                    },
                );
                if faults != 0 {
                    remaining |= u64::from(mask) << (32 * row);
                    return;
                }
                let words = &self.stacks[self.machine.rows(offset as usize / 8) + row];
                let values = frame.row(register, row);
                match first.direction {
                    Direction::Read => values.assign(
                        mask,
                        #[inline(always)]
                        |lane| words[lane].get() >> shift & bits,
                    ),
                    Direction::Write => words.assign(
                        mask,
                        #[inline(always)]
                        |lane| words[lane].get() & !(bits << shift) | values[lane].get() << shift,
                    ),
                }
            },
        );
        remaining
    }

    /// The offset of a request in its lane's stack. As on a GPU, a private address means the lane's own.
    #[inline(always)]
    fn stack_offset(&self, request: Request, frame: Frame<'_>) -> Trapped<u64> {
        let offset = address::private_offset(request.address);
        let top = address::private_offset(frame.lane(Reg::STACK, request.lane).get());
        if offset + request.size > top || offset < STACK_START {
            return request.refuse(
                "out of bounds:",
                &format!("at offset {offset} of the thread's stack ({top} bytes)"),
            );
        }
        Ok(offset)
    }

    #[inline(always)]
    fn stack_word(&self, offset: u64, lane: usize) -> &Cell<u64> {
        &self.stacks[self.machine.rows(offset as usize / 8) + lane / 32][lane % 32]
    }

    #[inline(always)]
    pub fn read_private(&self, request: Request, frame: Frame<'_>) -> Trapped<u64> {
        let offset = self.stack_offset(request, frame)?;
        let shift = offset % 8 * 8;
        let mut value = self.stack_word(offset, request.lane).get() >> shift;
        if offset % 8 + request.size > 8 {
            value |= self.stack_word(offset + 8, request.lane).get() << (64 - shift);
        }
        Ok(low_bytes(value, request.size))
    }

    #[inline(always)]
    pub fn write_private(&mut self, request: Request, value: u64, frame: Frame<'_>) -> Trapped<()> {
        let offset = self.stack_offset(request, frame)?;
        let (shift, bits) = (offset % 8 * 8, low_bytes(!0, request.size));
        self.stack_word(offset, request.lane)
            .update(|word| word & !(bits << shift) | value << shift);
        if offset % 8 + request.size > 8 {
            self.stack_word(offset + 8, request.lane)
                .update(|word| word & !(bits >> (64 - shift)) | value >> (64 - shift));
        }
        Ok(())
    }

    /// Starts the stack of `callee` at [`CALL_OVERHEAD`] bytes above that of `caller`.
    #[inline(always)]
    pub fn push_frame(&mut self, caller: Frame<'_>, callee: Frame<'_>, mask: u64) -> Trapped<()> {
        let mut max_end = 0;
        for lane in Lanes(mask) {
            let top = caller.lane(Reg::STACK, lane).get() + CALL_OVERHEAD;
            let end = address::private_offset(top);
            self.machine
                .stack_limit
                .check_usage(end.saturating_sub(STACK_START), lane)?;
            callee.lane(Reg::STACK, lane).set(top);
            max_end = max_end.max(end);
        }
        grow(self.stacks, self.machine.rows(max_end.div_ceil(8) as usize));
        Ok(())
    }

    pub fn alloca(
        &mut self,
        result: Reg,
        size: Reg,
        alignment: u32,
        frame: Frame<'_>,
        mask: u64,
    ) -> Trapped<()> {
        let (padding, mut highest) = (u64::from(alignment) - 1, 0);
        for lane in Lanes(mask) {
            let (top, size) = (frame.lane(Reg::STACK, lane), frame.lane(size, lane).get());
            let start = (top.get() + padding) & !padding;
            let end = address::private_offset(start).saturating_add(size);
            self.machine
                .stack_limit
                .check_usage(end.saturating_sub(STACK_START), lane)?;
            frame.lane(result, lane).set(start);
            top.set(start + size);
            highest = highest.max(end);
        }
        grow(self.stacks, self.machine.rows(highest.div_ceil(8) as usize));
        Ok(())
    }
}

/// Makes sure of at least `length` rows. New ones hold garbage.
#[inline(always)]
pub fn grow(rows: &mut Vec<Row>, length: usize) {
    if rows.len() < length {
        rows.resize(length, Row::splat(u64::from_le_bytes([GARBAGE; 8])));
    }
}
