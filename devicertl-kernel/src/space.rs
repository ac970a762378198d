//! What a loop runs over.

use crate::value::Element;
use core::ops::Range;
use devicertl::workshare::index::{Count, Index};

mod sealed {
    pub trait Sealed {}
}
use sealed::Sealed;

impl<I> Sealed for Range<I> {}
impl<I> Sealed for Tiles<I> {}
impl<A, B> Sealed for (A, B) {}
impl<A, B, C> Sealed for (A, B, C) {}

/// A numbered set of iterations: a range, [`tiles`] of one, or a pair or triple of spaces, which
/// collapses as many nested loops into one. The last of them varies fastest.
pub trait Space: Clone + Sync + Sealed {
    type Item;
    type Count: Count;

    fn trips(&self) -> Self::Count;
    /// The iteration with this `number`, which is below [`Space::trips`].
    fn item(&self, number: Self::Count) -> Self::Item;
}

/// An integer type that a range can have.
pub trait Counter: Copy + Ord + Element {
    /// The runtime's type of the same size and sign.
    #[doc(hidden)]
    type Index: Index;

    #[doc(hidden)]
    fn to_index(self) -> Self::Index;
    #[doc(hidden)]
    fn from_index(index: Self::Index) -> Self;
}

macro_rules! counters {
    ($($counter:ident as $index:ident),*) => {$(
        impl Counter for $counter {
            type Index = $index;

            #[inline(always)]
            fn to_index(self) -> $index {
                self as $index
            }

            #[inline(always)]
            fn from_index(index: $index) -> Self {
                index as Self
            }
        }
    )*};
}

counters!(i32 as i32, u32 as u32, i64 as i64, u64 as u64, usize as u64);

impl<I: Counter> Space for Range<I> {
    type Item = I;
    type Count = <I::Index as Index>::Count;

    #[inline(always)]
    fn trips(&self) -> Self::Count {
        self.start
            .to_index()
            .steps_to(self.end.max(self.start).to_index())
    }

    #[inline(always)]
    fn item(&self, number: Self::Count) -> I {
        I::from_index(self.start.to_index().forward(number))
    }
}

impl<I: Counter> Space for Tiles<I> {
    type Item = Range<I>;
    type Count = <I::Index as Index>::Count;

    #[inline(always)]
    fn trips(&self) -> Self::Count {
        let (trips, size) = (self.range.trips(), Count::saturate(self.size.into()));
        trips / size + (trips % size).min(Count::ONE)
    }

    #[inline(always)]
    fn item(&self, number: Self::Count) -> Range<I> {
        let size: Self::Count = Count::saturate(self.size.into());
        let first = number * size;
        let end = first + size.min(self.range.trips() - first);
        self.range.item(first)..self.range.item(end)
    }
}

/// See [`tiles`].
#[derive(Clone)]
pub struct Tiles<I> {
    range: Range<I>,
    size: u32,
}

/// The consecutive ranges of `size` (at least 1) that make up `range`; the last may be shorter.
#[inline(always)]
pub fn tiles<I>(range: Range<I>, size: u32) -> Tiles<I> {
    let size = size.max(1);
    Tiles { range, size }
}

impl<A: Space, B: Space> Space for (A, B) {
    type Item = (A::Item, B::Item);
    type Count = u64;

    #[inline(always)]
    fn trips(&self) -> u64 {
        let trips = self.0.trips().widen().checked_mul(self.1.trips().widen());
        trips.expect("a collapsed loop has 2^64 iterations or more")
    }

    #[inline(always)]
    fn item(&self, number: u64) -> Self::Item {
        let inner = self.1.trips().widen().max(1);
        let (outer, inner) = (
            Count::saturate(number / inner),
            Count::saturate(number % inner),
        );
        (self.0.item(outer), self.1.item(inner))
    }
}

impl<A: Space, B: Space, C: Space> Space for (A, B, C) {
    type Item = (A::Item, B::Item, C::Item);
    type Count = u64;

    #[inline(always)]
    fn trips(&self) -> u64 {
        let (a, b, c) = self.clone();
        (a, (b, c)).trips()
    }

    #[inline(always)]
    fn item(&self, number: u64) -> Self::Item {
        let (a, b, c) = self.clone();
        let (a, (b, c)) = (a, (b, c)).item(number);
        (a, b, c)
    }
}
