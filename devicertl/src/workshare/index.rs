//! Loop counters of any width and sign.

use core::ops::{Add, Div, Mul, Rem, Shr, Sub};

/// An unsigned number of iterations.
pub trait Count:
    Copy
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + Shr<u32, Output = Self>
{
    const ZERO: Self;
    const ONE: Self;
    const MAX: Self;

    /// `value`, or the largest count if it does not fit.
    fn saturate(value: u64) -> Self;
    fn truncate(value: u64) -> Self;
    fn widen(self) -> u64;
    fn saturating_add(self, other: Self) -> Self;
    fn saturating_mul(self, other: Self) -> Self;
}

/// A loop counter.
pub trait Index: Copy + Ord {
    type Count: Count;
    const MIN: Self;
    const MAX: Self;

    /// How many steps lead from here to `later`.
    fn steps_to(self, later: Self) -> Self::Count;
    /// Wraps at the type's limit.
    fn forward(self, steps: Self::Count) -> Self;
    /// Wraps at the type's limit.
    fn back(self, steps: Self::Count) -> Self;
    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

macro_rules! counters {
    ($count:ty: $($index:ty),*) => {
        impl Count for $count {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MAX: Self = Self::MAX;

            #[inline]
            fn saturate(value: u64) -> Self {
                value.min(Self::MAX.into()) as Self
            }

            #[inline]
            fn truncate(value: u64) -> Self {
                value as Self
            }

            #[inline]
            fn widen(self) -> u64 {
                self.into()
            }

            #[inline]
            fn saturating_add(self, other: Self) -> Self {
                self.saturating_add(other)
            }

            #[inline]
            fn saturating_mul(self, other: Self) -> Self {
                self.saturating_mul(other)
            }
        }

        $(impl Index for $index {
            type Count = $count;
            const MIN: Self = Self::MIN;
            const MAX: Self = Self::MAX;

            #[inline]
            fn steps_to(self, later: Self) -> $count {
                later.wrapping_sub(self) as $count
            }

            #[inline]
            fn forward(self, steps: $count) -> Self {
                self.wrapping_add(steps as Self)
            }

            #[inline]
            fn back(self, steps: $count) -> Self {
                self.wrapping_sub(steps as Self)
            }

            #[inline]
            fn to_bits(self) -> u64 {
                (self as $count).into()
            }

            #[inline]
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        })*
    };
}

counters!(u8: i8, u8);
counters!(u32: i32, u32);
counters!(u64: i64, u64);
