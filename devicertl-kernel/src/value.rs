//! The plain numbers that kernels store and exchange. Any bits are a valid value of each.

use core::ops::Add;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

mod sealed {
    pub trait Sealed {}
}

/// What can pass between threads: a number, or a pair, triple or array of such values.
pub trait Value: Copy + Sync + sealed::Sealed {
    #[doc(hidden)]
    const WORDS: usize;

    /// Replaces each of the value's 32-bit words, in a fixed order.
    #[doc(hidden)]
    fn map_words(self, replace: &mut impl FnMut(u32) -> u32) -> Self;
}

/// A number that can be a kernel's argument, or an element of a buffer.
pub trait Element: Value + Default + Add<Output = Self> {
    /// An atomic integer of the same size.
    #[doc(hidden)]
    type Cell: Sync + 'static;
    #[doc(hidden)]
    const NAME: &str;

    #[doc(hidden)]
    fn from_low_bits(bits: u64) -> Self;
    #[doc(hidden)]
    fn load(cell: &Self::Cell) -> Self;
    #[doc(hidden)]
    fn store(self, cell: &Self::Cell);
    #[doc(hidden)]
    fn update(cell: &Self::Cell, change: impl Fn(Self) -> Self) -> Self;
    #[doc(hidden)]
    fn add_to(self, cell: &Self::Cell) -> Self;
}

macro_rules! elements {
    ($($number:ident in $bits:ident, $cell:ident, is_integer: $is_integer:literal;)*) => {$(
        impl sealed::Sealed for $number {}

        impl Value for $number {
            const WORDS: usize = size_of::<Self>().div_ceil(4);

            #[inline(always)]
            fn map_words(self, replace: &mut impl FnMut(u32) -> u32) -> Self {
                let bits = u64::from($bits::from_ne_bytes(self.to_ne_bytes()));
                let low = replace(bits as u32);
                let high = if Self::WORDS == 2 { replace((bits >> 32) as u32) } else { 0 };
                Self::from_low_bits(u64::from(high) << 32 | u64::from(low))
            }
        }

        impl Element for $number {
            type Cell = $cell;
            const NAME: &str = stringify!($number);

            #[inline(always)]
            fn from_low_bits(bits: u64) -> Self {
                Self::from_ne_bytes((bits as $bits).to_ne_bytes())
            }

            #[inline(always)]
            fn load(cell: &$cell) -> Self {
                Self::from_ne_bytes(cell.load(Relaxed).to_ne_bytes())
            }

            #[inline(always)]
            fn store(self, cell: &$cell) {
                cell.store($bits::from_ne_bytes(self.to_ne_bytes()), Relaxed);
            }

            #[inline(always)]
            fn update(cell: &$cell, change: impl Fn(Self) -> Self) -> Self {
                let before = cell.update(Relaxed, Relaxed, |bits| {
                    $bits::from_ne_bytes(change(Self::from_low_bits(bits.into())).to_ne_bytes())
                });
                Self::from_low_bits(before.into())
            }

            #[inline(always)]
            fn add_to(self, cell: &$cell) -> Self {
                if !$is_integer {
                    return Self::update(cell, |before| before + self);
                }
                let before = cell.fetch_add($bits::from_ne_bytes(self.to_ne_bytes()), Relaxed);
                Self::from_low_bits(before.into())
            }
        }
    )*};
}

elements! {
    u8 in u8, AtomicU8, is_integer: true;
    i32 in u32, AtomicU32, is_integer: true;
    u32 in u32, AtomicU32, is_integer: true;
    i64 in u64, AtomicU64, is_integer: true;
    u64 in u64, AtomicU64, is_integer: true;
    usize in u64, AtomicU64, is_integer: true;
    f32 in u32, AtomicU32, is_integer: false;
    f64 in u64, AtomicU64, is_integer: false;
}

macro_rules! tuples {
    ($(($($part:ident $field:tt),*))*) => {$(
        impl<$($part: Value),*> sealed::Sealed for ($($part,)*) {}

        impl<$($part: Value),*> Value for ($($part,)*) {
            const WORDS: usize = 0 $(+ $part::WORDS)*;

            #[inline(always)]
            fn map_words(self, replace: &mut impl FnMut(u32) -> u32) -> Self {
                ($(self.$field.map_words(replace),)*)
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2));

impl<V: Value, const N: usize> sealed::Sealed for [V; N] {}

impl<V: Value, const N: usize> Value for [V; N] {
    const WORDS: usize = V::WORDS * N;

    #[inline(always)]
    fn map_words(self, replace: &mut impl FnMut(u32) -> u32) -> Self {
        self.map(|part| part.map_words(replace))
    }
}

/// The most words that a value passed between workers or gangs may have.
const MAILBOX_WORDS: usize = 8;

/// Room in memory for one value.
#[repr(transparent)]
pub(crate) struct Mailbox([AtomicU32; MAILBOX_WORDS]);

impl Mailbox {
    /// Calls `access` with each word of `value` and the place for it.
    #[inline(always)]
    fn pair_words<V: Value>(&self, value: V, access: impl Fn(&AtomicU32, u32) -> u32) -> V {
        const {
            assert!(
                V::WORDS <= MAILBOX_WORDS,
                "a reduced or scanned value has at most 32 bytes"
            )
        };
        let mut places = self.0.iter();
        value.map_words(&mut |word| places.next().map_or(word, |place| access(place, word)))
    }

    #[inline(always)]
    pub(crate) fn put<V: Value>(&self, value: V) {
        self.pair_words(value, |place, word| {
            place.store(word, Relaxed);
            word
        });
    }

    /// The value that was put here; `like` only gives its shape.
    #[inline(always)]
    pub(crate) fn get<V: Value>(&self, like: V) -> V {
        self.pair_words(like, |place, _| place.load(Relaxed))
    }
}
