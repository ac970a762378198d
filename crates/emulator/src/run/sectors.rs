//! Counts the sectors of global memory that a warp's access touches.

use super::frame::Frame;
use crate::address::SHARED;
use crate::code::Access;
use crate::lanewise::Lanes;

const SECTOR: u64 = 32;

#[inline(always)]
pub fn of_access(at: &Access, frame: Frame<'_>, mask: u64) -> u64 {
    let (start, span) = (frame.first(at.pointer, mask), u64::from(at.span));
    // Whole rows that all use one place, or one place after another, are a single range.
    for stride in [span, 0] {
        let is_regular = |row: usize| {
            let pointers = frame.row(at.pointer, row);
            let stray = |lane: usize| {
                pointers[lane].get() ^ start.wrapping_add((32 * row + lane) as u64 * stride)
            };
            (0..32).fold(0, |strays, lane| strays | stray(lane)) == 0
        };
        if mask as u32 == u32::MAX
            && is_regular(0)
            && (mask >> 32 == 0 || mask == u64::MAX && is_regular(1))
        {
            let (first, end) = under(
                start.wrapping_add(at.offset),
                u64::from(mask.count_ones() - 1) * stride + span,
            );
            return end - first;
        }
    }
    count(Lanes(mask).map(|lane| {
        (
            frame.lane(at.pointer, lane).get().wrapping_add(at.offset),
            span,
        )
    }))
}

/// The first sector under a range, and the one after its last.
#[inline(always)]
fn under(start: u64, length: u64) -> (u64, u64) {
    if start < SHARED && length > 0 {
        (start / SECTOR, (start + length).div_ceil(SECTOR))
    } else {
        (0, 0)
    }
}

/// The distinct sectors under one range for each lane, given as a start and a length.
#[inline(never)]
pub fn count(ranges: impl Iterator<Item = (u64, u64)>) -> u64 {
    let (mut sectors, mut used) = ([(0, 0); 64], 0usize);
    for range in ranges.map(|(start, length)| under(start, length)) {
        if sectors[..used].last() != Some(&range) {
            sectors[used] = range;
            used += 1;
        }
    }
    sectors[..used].sort_unstable();
    let (mut total, mut covered) = (0, 0);
    for &(first, end) in &sectors[..used] {
        total += end.saturating_sub(first.max(covered));
        covered = covered.max(end);
    }
    total
}
