//! flang's descriptor of a scalar or an array: `CFI_cdesc_t` of `ISO_Fortran_binding.h`.

use super::derived_type::DerivedType;
use crate::runtime::{allocate, require};
use core::ptr::NonNull;

pub const MAX_RANK: usize = 15;

/// The codes of the types that need telling apart.
pub mod type_code {
    pub const INTEGER_1: u8 = 7;
    pub const INTEGER_16: u8 = 11;
    pub const LOGICAL_2: u8 = 13;
    pub const LOGICAL_8: u8 = 15;
    pub const REAL_4: u8 = 27;
    pub const REAL_8: u8 = 28;
    pub const COMPLEX_4: u8 = 34;
    pub const COMPLEX_8: u8 = 35;
    pub const LOGICAL_1: u8 = 39;
    pub const CHARACTER: u8 = 40;
    pub const DERIVED: u8 = 42;
}

pub const ALLOCATABLE: u8 = 2;
pub const HAS_ADDENDUM: u8 = 1;

#[repr(C)]
pub struct Header {
    pub base: *mut u8,
    pub element_size: usize,
    pub version: u32,
    pub rank: u8,
    pub type_code: u8,
    pub attribute: u8,
    pub flags: u8,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dimension {
    pub lower_bound: isize,
    pub extent: isize,
    /// In bytes.
    pub stride: isize,
}

/// Follows the dimensions, for a derived type.
#[repr(C)]
pub struct Addendum {
    pub derived_type: Option<&'static DerivedType>,
    length_parameter: i64,
}

/// Room for any descriptor.
#[repr(C)]
pub struct Storage(Header, [Dimension; MAX_RANK], Addendum);

/// The address of a descriptor that, with the data that it describes, stays valid while this is used.
/// The safe methods rely on that. An element's *index* counts from 0 in array element order.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Descriptor(NonNull<Header>);

impl core::ops::Deref for Descriptor {
    type Target = Header;

    #[inline(always)]
    fn deref(&self) -> &Header {
        // SAFETY: the type's invariant.
        unsafe { self.0.as_ref() }
    }
}

impl core::ops::DerefMut for Descriptor {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Header {
        // SAFETY: the type's invariant. No reference outlives the expression that makes it.
        unsafe { self.0.as_mut() }
    }
}

impl Descriptor {
    /// # Safety
    /// `address` must hold a descriptor that meets the type's invariant.
    #[inline(always)]
    pub unsafe fn at(address: *mut u8) -> Self {
        Self(NonNull::new_unchecked(address.cast()))
    }

    #[inline(always)]
    pub fn address(self) -> *mut u8 {
        self.0.as_ptr().cast()
    }

    /// # Safety
    /// `storage` must have room for this descriptor, and outlive the result.
    #[inline(always)]
    pub unsafe fn copy_to(self, storage: *mut u8) -> Self {
        let word_count = self.get_own_size() / size_of::<u64>();
        storage
            .cast::<u64>()
            .copy_from_nonoverlapping(self.address().cast(), word_count);
        Self::at(storage)
    }

    #[inline(always)]
    pub fn get_own_size(self) -> usize {
        let addendum_size = if self.flags & HAS_ADDENDUM == 0 {
            0
        } else {
            size_of::<Addendum>()
        };
        size_of::<Header>() + self.rank() * size_of::<Dimension>() + addendum_size
    }

    #[inline(always)]
    pub fn rank(self) -> usize {
        self.rank.into()
    }

    #[inline(always)]
    fn locate_dimension(self, axis: usize) -> *mut Dimension {
        self.0
            .as_ptr()
            .wrapping_add(1)
            .cast::<Dimension>()
            .wrapping_add(axis)
    }

    /// A dimension past the rank has one element.
    #[inline(always)]
    pub fn get_dimension(self, axis: usize) -> Dimension {
        match axis < self.rank() {
            // SAFETY: the descriptor has this dimension.
            true => unsafe { *self.locate_dimension(axis) },
            false => Dimension {
                lower_bound: 1,
                extent: 1,
                stride: 0,
            },
        }
    }

    #[inline(always)]
    pub fn set_dimension(self, axis: usize, dimension: Dimension) {
        if axis < self.rank() {
            // SAFETY: the descriptor has this dimension.
            unsafe { *self.locate_dimension(axis) = dimension }
        }
    }

    #[inline(always)]
    pub fn get_extent(self, axis: usize) -> usize {
        self.get_dimension(axis).extent.max(0) as usize
    }

    /// The axis that the `dim` argument of an intrinsic names.
    #[inline(always)]
    pub fn check_axis(self, dim: i32) -> usize {
        let axis = (dim as usize).wrapping_sub(1);
        require(
            axis < self.rank(),
            c"the dim argument of a Fortran intrinsic is outside the rank of its array",
        );
        axis
    }

    #[inline(always)]
    fn get_addendum(self) -> Option<*mut Addendum> {
        (self.flags & HAS_ADDENDUM != 0).then(|| self.locate_dimension(self.rank()).cast())
    }

    #[inline(always)]
    pub fn get_derived_type(self) -> Option<&'static DerivedType> {
        // SAFETY: the flag says that the descriptor has an addendum.
        unsafe { (*self.get_addendum()?).derived_type }
    }

    /// Gives it the type of `model`, as far as it has room.
    #[inline(always)]
    pub fn copy_type(mut self, model: Self) {
        (self.type_code, self.element_size) = (model.type_code, model.element_size);
        self.set_derived_type(model.get_derived_type());
    }

    #[inline(always)]
    pub fn set_derived_type(self, derived_type: Option<&'static DerivedType>) {
        if let Some(addendum) = self.get_addendum() {
            // SAFETY: the flag says that the descriptor has an addendum.
            unsafe { (*addendum).derived_type = derived_type }
        }
    }

    /// The distance in indices between neighbors along `axis`.
    #[inline(always)]
    pub fn get_index_stride(self, axis: usize) -> usize {
        (0..axis).map(|it| self.get_extent(it)).product()
    }

    #[inline(always)]
    pub fn count_elements(self) -> usize {
        self.get_index_stride(self.rank())
    }

    #[inline(always)]
    pub fn get_data_size(self) -> usize {
        self.count_elements() * self.element_size
    }

    #[inline(always)]
    pub fn has_shape_of(self, other: Self) -> bool {
        (0..self.rank()).all(|axis| self.get_extent(axis) == other.get_extent(axis))
    }

    /// Whether the first `rank` dimensions have no gaps.
    #[inline(always)]
    pub fn is_contiguous_up_to(self, rank: usize) -> bool {
        let (mut size, mut has_gaps) = (self.element_size, false);
        for axis in 0..rank {
            has_gaps |=
                self.get_extent(axis) != 1 && self.get_dimension(axis).stride != size as isize;
            size *= self.get_extent(axis);
        }
        !has_gaps || size == 0
    }

    #[inline(always)]
    pub fn is_contiguous(self) -> bool {
        self.is_contiguous_up_to(self.rank())
    }

    /// The address of an element. A scalar has the same one at every index.
    #[inline]
    pub fn locate(self, mut index: usize) -> *mut u8 {
        let mut address = self.base;
        for axis in 0..self.rank() {
            let extent = self.get_extent(axis).max(1);
            let rest = if index < extent || axis + 1 == self.rank() {
                0
            } else {
                index / extent
            };
            address = address.wrapping_offset(
                (index - rest * extent) as isize * self.get_dimension(axis).stride,
            );
            index = rest;
        }
        address
    }

    #[inline(always)]
    pub fn get_bytes<'a>(self, index: usize) -> &'a mut [u8] {
        // SAFETY: callers pass an index below the count, and do not hold two results that overlap.
        unsafe { core::slice::from_raw_parts_mut(self.locate(index), self.element_size) }
    }

    /// Whether the two may have bytes in common.
    pub fn may_overlap(self, other: Self) -> bool {
        let [(start, end), (other_start, other_end)] = [self, other].map(|array| {
            let (mut start, mut end) = (array.base, array.base.wrapping_add(array.element_size));
            for axis in 0..array.rank() {
                let span = (array.get_extent(axis) as isize - 1) * array.get_dimension(axis).stride;
                (start, end) = (
                    start.wrapping_offset(span.min(0)),
                    end.wrapping_offset(span.max(0)),
                );
            }
            (start, end)
        });
        start < other_end && other_start < end
    }

    /// Sets each lower bound and extent, and the strides of a contiguous array. Returns the bytes of its
    /// data, which saturate.
    #[inline(always)]
    pub fn set_shape(self, get_bounds: impl Fn(usize) -> (isize, usize)) -> usize {
        let mut size = self.element_size;
        for axis in 0..self.rank() {
            let (lower_bound, extent) = get_bounds(axis);
            self.set_dimension(
                axis,
                Dimension {
                    lower_bound,
                    extent: extent as isize,
                    stride: size as isize,
                },
            );
            size = size.saturating_mul(extent);
        }
        size
    }

    #[inline(always)]
    pub fn get_bounds(self, axis: usize) -> (isize, usize) {
        (self.get_dimension(axis).lower_bound, self.get_extent(axis))
    }

    /// Allocates the result of an intrinsic, whose rank flang has set. flang frees it.
    #[inline(always)]
    pub fn allocate_result(mut self, get_extent: impl Fn(usize) -> usize) {
        self.base = allocate(self.set_shape(|axis| (1, get_extent(axis))));
    }
}

/// # Safety
/// Both ranges must be valid for `size` bytes, and must not overlap unless they are the same.
#[inline]
pub unsafe fn copy_bytes(to: *mut u8, from: *const u8, size: usize) {
    // A GPU's `memcpy` of a variable size moves one byte at a time.
    match (to.addr() | from.addr() | size).trailing_zeros() {
        0 | 1 => (0..size).for_each(|index| *to.add(index) = *from.add(index)),
        2 => (0..size / 4)
            .for_each(|index| *to.cast::<u32>().add(index) = *from.cast::<u32>().add(index)),
        _ => (0..size / 8)
            .for_each(|index| *to.cast::<u64>().add(index) = *from.cast::<u64>().add(index)),
    }
}
