//! The registers of a function call, each one or two rows of lanes.

use super::Machine;
use crate::code::{Reg, WideMap};
use crate::lanewise::{Lanes, Lanewise, Row, for_lanes};
use std::cell::Cell;

/// The registers of one function call.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    registers: &'a [Row],
    constants: &'a [Row],
    /// 1 if a register takes two rows. A narrower type would stall copies of the frame.
    shift: usize,
}

/// Visits each row of a warp that has lanes in `mask`, with its number and its part of the mask.
#[inline(always)]
pub fn for_rows(mask: u64, mut visit: impl FnMut(usize, u32)) {
    let mut row = usize::from(mask as u32 == 0);
    loop {
        visit(row, (mask >> (32 * row)) as u32);
        if row == 1 || mask >> 32 == 0 {
            break;
        }
        row = 1;
    }
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn row(self, register: Reg, row: usize) -> &'a Row {
        let rows = if register.is_constant() {
            self.constants
        } else {
            self.registers
        };
        &rows[(register.index() << self.shift) + row]
    }

    #[inline(always)]
    pub fn lane(self, register: Reg, lane: usize) -> &'a Cell<u64> {
        &self.row(register, lane / 32)[lane % 32]
    }

    /// The value of a register in the lowest lane of `mask`.
    #[inline(always)]
    pub fn first(self, register: Reg, mask: u64) -> u64 {
        self.lane(register, mask.trailing_zeros() as usize).get()
    }

    #[inline(always)]
    pub fn set(self, register: Reg, mask: u64, value: impl Fn(usize) -> u64) {
        for_rows(
            mask,
            #[inline(always)]
            |row, mask| {
                let lanes = self.row(register, row);
                for_lanes(
                    mask,
                    #[inline(always)]
                    |lane| lanes[lane].set(value(32 * row + lane)),
                );
            },
        );
    }

    /// Sets a register to one of another frame.
    #[inline(always)]
    pub fn copy(self, to: Reg, source: Self, from: Reg, mask: u64) {
        for_rows(
            mask,
            #[inline(always)]
            |row, mask| {
                let from = source.row(from, row);
                self.row(to, row).assign(
                    mask,
                    #[inline(always)]
                    |lane| from[lane].get(),
                );
            },
        );
    }

    #[inline(always)]
    pub fn map(self, function: &Lanewise, result: Reg, [a, b, c]: [Reg; 3], mask: u64) {
        for_rows(
            mask,
            #[inline(always)]
            |row, mask| {
                function.apply_to_row(
                    self.row(result, row),
                    self.row(a, row),
                    self.row(b, row),
                    self.row(c, row),
                    mask,
                );
            },
        );
    }

    pub fn map_wide(self, map: &WideMap, mask: u64) {
        for lane in Lanes(mask) {
            let half = |register: Reg| u128::from(self.lane(register, lane).get());
            let [a, b, c] = map
                .arguments
                .map(|[low, high]| half(high) << 64 | half(low));
            let value = (map.function)(a, b, c, map.bits);
            self.lane(map.result[0], lane).set(value as u64);
            self.lane(map.result[1], lane).set((value >> 64) as u64);
        }
    }

    /// The lanes of `mask` in which a register has `value`.
    #[inline(always)]
    pub fn lanes_with(self, register: Reg, value: u64, mask: u64) -> u64 {
        let mut found = 0;
        for_rows(
            mask,
            #[inline(always)]
            |row, mask| {
                let lanes = self.row(register, row);
                let mut matching = 0u64;
                for_lanes(
                    mask,
                    #[inline(always)]
                    |lane| matching |= u64::from(lanes[lane].get() == value) << lane,
                );
                found |= matching << (32 * row);
            },
        );
        found
    }
}

impl<'a> Machine<'a> {
    /// The rows that this many registers take.
    #[inline(always)]
    pub(super) fn rows(&self, registers: usize) -> usize {
        registers << (self.lanes / 64)
    }

    #[inline(always)]
    pub(super) fn frame<'r>(&self, registers: &'r [Row], base: usize) -> Frame<'r>
    where
        'a: 'r,
    {
        Frame {
            registers: &registers[self.rows(base)..],
            constants: &self.program.constants,
            shift: self.lanes / 64,
        }
    }
}
