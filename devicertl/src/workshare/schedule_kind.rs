//! Decodes the schedule of a loop.

use crate::execution::icv_record::Schedule;
use abi::schedule as codes;

/// A `schedule` or `dist_schedule` clause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Blocks,
    Chunks,
    Dynamic,
    Guided,
    Runtime,
}

impl Kind {
    /// Decodes the compiler's schedule number, and whether the loop is `ordered`.
    #[inline]
    pub fn decode(code: i32) -> (Kind, bool) {
        let code = code & !codes::MODIFIERS;
        let unordered = code - codes::ORDERED_OFFSET;
        let ordered = matches!(unordered, codes::STATIC_CHUNKED..=codes::RUNTIME_SIMD);
        let kind = match if ordered { unordered } else { code } {
            codes::STATIC | codes::DISTRIBUTE => Kind::Blocks,
            codes::DYNAMIC => Kind::Dynamic,
            codes::GUIDED | codes::GUIDED_SIMD => Kind::Guided,
            codes::RUNTIME | codes::RUNTIME_SIMD => Kind::Runtime,
            // Includes `auto`, for which chunks of one suit a GPU best.
            _ => Kind::Chunks,
        };
        (kind, ordered)
    }

    /// What `schedule(runtime)` means.
    #[inline]
    pub fn resolve(schedule: Schedule) -> (Kind, u64) {
        let kind = match schedule.kind & !Schedule::MONOTONIC {
            Schedule::STATIC if schedule.chunk == 0 => Kind::Blocks,
            Schedule::DYNAMIC => Kind::Dynamic,
            Schedule::GUIDED => Kind::Guided,
            _ => Kind::Chunks,
        };
        (kind, schedule.chunk.into())
    }
}
