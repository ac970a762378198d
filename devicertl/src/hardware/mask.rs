//! Sets of lanes, in the width that the target's hardware uses.

use core::ops::{BitAnd, BitOr, Not};

/// One bit for each lane of a warp.
pub trait LaneMask:
    Copy + Eq + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    const NONE: Self;

    /// Lanes `0..count`.
    fn below(count: u32) -> Self;
    fn only(lane: u32) -> Self;
    fn count(self) -> u32;
    /// The lowest lane of a set that is not empty.
    fn first(self) -> u32;
    /// The 64-bit form that the C interface uses.
    fn widen(self) -> u64;
    fn narrow(wide: u64) -> Self;

    /// The lanes after `lane`.
    fn above(lane: u32) -> Self {
        !Self::below(lane + 1)
    }

    /// How many of these lanes come before `lane`.
    fn rank_of(self, lane: u32) -> u32 {
        (self & Self::below(lane)).count()
    }

    /// The lanes in ascending order.
    fn lanes(mut self) -> impl Iterator<Item = u32> {
        core::iter::from_fn(move || {
            (self != Self::NONE).then(|| {
                let lane = self.first();
                self = self & !Self::only(lane);
                lane
            })
        })
    }
}

macro_rules! lane_mask {
    ($($bits:ty),*) => {$(
        impl LaneMask for $bits {
            const NONE: Self = 0;

            #[inline]
            fn below(count: u32) -> Self {
                !Self::MAX.unbounded_shl(count)
            }

            #[inline]
            fn only(lane: u32) -> Self {
                1 << lane
            }

            #[inline]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline]
            fn widen(self) -> u64 {
                self.into()
            }

            #[inline]
            fn narrow(wide: u64) -> Self {
                wide as Self
            }
        }
    )*};
}

lane_mask!(u32, u64);
