//! Array constructors whose length or elements flang does not handle in line.

use super::character::copy_padded;
use super::derived_type::Action;
use super::descriptor::{Descriptor, copy_bytes, type_code};
use crate::runtime::{allocate, free};

/// Lives in 80 bytes that flang provides.
struct Constructor {
    result: Descriptor,
    length: usize,
    capacity: usize,
    /// Whether the result takes its character length from its first element.
    needs_element_size: bool,
}

impl Constructor {
    /// Returns the index of the first of `count` new elements.
    ///
    /// # Safety
    /// The result must be unallocated or on the heap.
    unsafe fn extend(&mut self, count: usize) -> usize {
        let (mut result, start) = (self.result, self.length);
        self.length += count;
        if self.length > self.capacity || result.base.is_null() {
            self.capacity = 2 * self.length;
            let block = allocate(self.capacity * result.element_size);
            copy_bytes(block, result.base, start * result.element_size);
            free(core::mem::replace(&mut result.base, block));
        }
        result.set_shape(|_| (1, self.length));
        start
    }
}

exports! {
    fn [_FortranAInitArrayConstructorVector](constructor: *mut Constructor, result: Descriptor, needs_element_size: bool) {
        let capacity = if result.base.is_null() { 0 } else { result.count_elements() };
        constructor.write(Constructor { result, length: 0, capacity, needs_element_size })
    }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranAPushArrayConstructorSimpleScalar](constructor: &mut Constructor, value: *const u8) {
        let index = constructor.extend(1);
        copy_bytes(constructor.result.locate(index), value, constructor.result.element_size)
    }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranAPushArrayConstructorValue](constructor: &mut Constructor, values: Descriptor) {
        let mut result = constructor.result;
        if core::mem::take(&mut constructor.needs_element_size) {
            result.element_size = values.element_size;
        }
        let start = constructor.extend(values.count_elements());
        for index in 0..values.count_elements() {
            match result.type_code {
                type_code::CHARACTER => copy_padded(result.get_bytes(start + index), values.get_bytes(index)),
                _ => copy_bytes(result.locate(start + index), values.locate(index), result.element_size),
            }
            result.get_derived_type().inspect(|it| it.visit_allocations(result.locate(start + index), Action::Duplicate));
        }
    }
}
