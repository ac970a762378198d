//! Numeric and logical elements of any kind, in the widest type of their category.

use super::descriptor::{Descriptor, type_code};
use crate::runtime::fail;
use num_complex::{Complex, Complex64};
use num_traits::Num;

#[derive(Clone, Copy, PartialEq)]
pub enum Category {
    Integer,
    Logical,
    Real,
    Complex,
    Character,
    Other,
}

impl Descriptor {
    #[inline(always)]
    pub fn get_category(self) -> Category {
        use type_code::*;
        match self.type_code {
            INTEGER_1..=INTEGER_16 => Category::Integer,
            LOGICAL_1 | LOGICAL_2..=LOGICAL_8 => Category::Logical,
            REAL_4 | REAL_8 => Category::Real,
            COMPLEX_4 | COMPLEX_8 => Category::Complex,
            CHARACTER => Category::Character,
            _ => Category::Other,
        }
    }

    /// What the type guarantees for the address of each element.
    #[inline(always)]
    pub fn get_alignment(self) -> usize {
        match self.get_category() {
            Category::Character | Category::Other => 1,
            Category::Complex => self.element_size / 2,
            _ => self.element_size,
        }
    }

    #[inline(always)]
    pub fn set_integer_kind(mut self, kind: i32) {
        (self.type_code, self.element_size) = (
            type_code::INTEGER_1 + kind.trailing_zeros() as u8,
            kind as usize,
        );
    }

    #[inline(always)]
    pub fn load<N: Number>(self, index: usize) -> N {
        // SAFETY: callers pass an index below the count.
        unsafe { N::read(self.locate(index), self.get_category(), self.element_size) }
    }

    #[inline(always)]
    pub fn store<N: Number>(self, index: usize, value: N) {
        // SAFETY: callers pass an index below the count, and a value of the array's category.
        unsafe { value.write(self.locate(index), self.element_size) }
    }

    #[inline(always)]
    pub fn is_true(self, index: usize) -> bool {
        self.load::<i64>(index) != 0
    }
}

/// Whether an optional `mask` selects the element at `index`.
#[inline(always)]
pub fn is_selected(mask: Option<Descriptor>, index: usize) -> bool {
    mask.is_none_or(|it| it.is_true(index))
}

pub trait Number: Num + Copy {
    /// Converts from this category or a narrower one.
    ///
    /// # Safety
    /// `address` must hold a value of that `category` and `size`.
    unsafe fn read(address: *const u8, category: Category, size: usize) -> Self;

    /// # Safety
    /// `address` must have room for a value of this category and that `size`.
    unsafe fn write(self, address: *mut u8, size: usize);
}

impl Number for i64 {
    #[inline(always)]
    unsafe fn read(address: *const u8, category: Category, size: usize) -> Self {
        match (category, size) {
            (Category::Integer | Category::Logical, 1) => (*address.cast::<i8>()).into(),
            (Category::Integer | Category::Logical, 2) => (*address.cast::<i16>()).into(),
            (Category::Integer | Category::Logical, 4) => (*address.cast::<i32>()).into(),
            (Category::Integer | Category::Logical, 8) => *address.cast(),
            _ => fail(c"Fortran's array intrinsics in device code take integers up to kind 8, and reals of kinds 4 and 8"),
        }
    }

    #[inline(always)]
    unsafe fn write(self, address: *mut u8, size: usize) {
        match size {
            1 => *address = self as u8,
            2 => *address.cast() = self as i16,
            4 => *address.cast() = self as i32,
            8 => *address.cast() = self,
            _ => *address.cast() = i128::from(self),
        }
    }
}

impl Number for f64 {
    #[inline(always)]
    unsafe fn read(address: *const u8, category: Category, size: usize) -> Self {
        match (category, size) {
            (Category::Real, 4) => (*address.cast::<f32>()).into(),
            (Category::Real, _) => *address.cast(),
            _ => i64::read(address, category, size) as f64,
        }
    }

    #[inline(always)]
    unsafe fn write(self, address: *mut u8, size: usize) {
        match size {
            4 => *address.cast() = self as f32,
            _ => *address.cast() = self,
        }
    }
}

impl Number for Complex64 {
    #[inline(always)]
    unsafe fn read(address: *const u8, category: Category, size: usize) -> Self {
        let read_part = |offset: usize| f64::read(address.add(offset), Category::Real, size / 2);
        match category {
            Category::Complex => Complex::new(read_part(0), read_part(size / 2)),
            _ => f64::read(address, category, size).into(),
        }
    }

    #[inline(always)]
    unsafe fn write(self, address: *mut u8, size: usize) {
        self.re.write(address, size / 2);
        self.im.write(address.add(size / 2), size / 2);
    }
}
