//! The heap's block sizes. Pure arithmetic.
//!
//! A size is rounded up to five significant bits, which wastes less than 1/16 of a block.

/// The size and alignment of the smallest block, and the unit of all sizes and offsets.
pub const MIN_BLOCK_SIZE: usize = 16;
pub const PAGE_SIZE: usize = 64 << 10;
pub const PAGE_UNITS: u32 = (PAGE_SIZE / MIN_BLOCK_SIZE) as u32;

const MANTISSA_BITS: u32 = 4;

/// Where the blocks of one size lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Several within each page.
    InPage,
    /// End to end across page boundaries, since too much of each page would be left over.
    Tiled,
    /// On pages of their own.
    WholePages,
}

/// The units of the block that holds `size` bytes, which must be below 64 GiB. They are a multiple
/// of every power of two that divides the units of `size`.
#[inline]
pub fn count_units(size: usize) -> u32 {
    let units = size.div_ceil(MIN_BLOCK_SIZE).max(1) as u32;
    let step_mask = (1 << get_exponent(units)).min(PAGE_UNITS) - 1;
    (units + step_mask) & !step_mask
}

#[inline]
fn get_exponent(units: u32) -> u32 {
    (units | 1 << MANTISSA_BITS).ilog2() - MANTISSA_BITS
}

/// A block size below 16 pages in one byte, or [`SizeClass::WHOLE_PAGES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeClass(pub u32);

impl SizeClass {
    /// Stands for every multiple of the page size.
    pub const WHOLE_PAGES: Self = Self(255);

    /// `units` must be a result of [`count_units`].
    #[inline]
    pub fn new(units: u32) -> Self {
        if units.is_multiple_of(PAGE_UNITS) {
            return Self::WHOLE_PAGES;
        }
        let exponent = get_exponent(units);
        Self((exponent << MANTISSA_BITS) + (units >> exponent))
    }

    /// The inverse of [`SizeClass::new`], except for `WHOLE_PAGES`. Never 0.
    #[inline]
    pub fn units(self) -> u32 {
        let exponent = (self.0 >> MANTISSA_BITS).saturating_sub(1);
        ((self.0 - (exponent << MANTISSA_BITS)) << exponent).max(1)
    }

    #[inline]
    pub fn placement(self) -> Placement {
        if self == Self::WHOLE_PAGES {
            Placement::WholePages
        } else if PAGE_UNITS % self.units() <= PAGE_UNITS / 32 {
            Placement::InPage
        } else {
            Placement::Tiled
        }
    }
}
