//! `allocate`, `deallocate`, `move_alloc` and pointer association.

use super::assignment::{Target, assign};
use super::character::copy_padded;
use super::derived_type::DerivedType;
use super::descriptor::{Descriptor, Dimension, type_code};
use crate::runtime::{allocate, fail, free, malloc};
use core::ffi::CStr;
use core::ptr::null_mut;

/// The value of `stat=`, and the message.
type Error = (i32, &'static CStr);
const NOT_ALLOCATED: Error = (11, c"deallocate names an object that is not allocated");
const ALREADY_ALLOCATED: Error = (12, c"allocate names an object that is already allocated");
const HEAP_FULL: Error = (19, c"the device heap is full");

/// Without `stat=`, an error stops the kernel.
#[inline(always)]
fn report(result: Result<(), Error>, has_stat: bool, errmsg: Option<Descriptor>) -> i32 {
    let Err((code, message)) = result else {
        return 0;
    };
    if !has_stat {
        fail(message);
    }
    errmsg.inspect(|it| copy_padded(it.get_bytes(0), message.to_bytes()));
    code
}

/// # Safety
/// `source` must conform with the bounds that `object` has been given.
#[inline(always)]
unsafe fn allocate_object(
    mut object: Descriptor,
    source: Option<Descriptor>,
    has_stat: bool,
) -> Result<(), Error> {
    let size = object.set_shape(|axis| object.get_bounds(axis));
    object.base = if has_stat {
        malloc(size.max(1))
    } else {
        allocate(size)
    };
    if object.base.is_null() {
        return Err(HEAP_FULL);
    }
    match source {
        Some(source) => {
            // Without the attribute, the assignment keeps the object's bounds and length.
            let attribute = core::mem::take(&mut object.attribute);
            assign(object, source, Target::Uninitialized);
            object.attribute = attribute;
        }
        None => object.initialize_elements(),
    }
    Ok(())
}

/// # Safety
/// `object` and its components must be on the device's heap.
#[inline(always)]
unsafe fn deallocate(mut object: Descriptor) -> Result<(), Error> {
    if object.base.is_null() {
        return Err(NOT_ALLOCATED);
    }
    object.destroy_elements();
    free(core::mem::take(&mut object.base));
    Ok(())
}

#[inline(always)]
fn set_type(
    mut object: Descriptor,
    code: u8,
    element_size: usize,
    derived_type: Option<&'static DerivedType>,
) {
    (object.base, object.type_code, object.element_size) = (null_mut(), code, element_size);
    object.set_derived_type(derived_type);
}

#[inline(always)]
fn set_derived_type(object: Descriptor, derived_type: &'static DerivedType) {
    set_type(
        object,
        type_code::DERIVED,
        derived_type.size,
        Some(derived_type),
    );
}

#[inline(always)]
fn associate(mut pointer: Descriptor, target: Descriptor) {
    pointer.base = target.base;
    pointer.copy_type(target);
    (0..pointer.rank()).for_each(|axis| pointer.set_dimension(axis, target.get_dimension(axis)));
}

/// `bounds` has a lower and an upper bound for each dimension.
#[inline(always)]
fn remap(mut pointer: Descriptor, target: Descriptor, bounds: Descriptor) {
    let mut stride = target.get_dimension(0).stride;
    pointer.base = target.base;
    for axis in 0..pointer.rank() {
        let [lower_bound, upper_bound] =
            [0, 1].map(|side| bounds.load::<i64>(2 * axis + side) as isize);
        let extent = (upper_bound - lower_bound + 1).max(0);
        pointer.set_dimension(
            axis,
            Dimension {
                lower_bound,
                extent,
                stride,
            },
        );
        stride *= extent;
    }
}

macro_rules! statements {
    ($kind:ident, $is_busy:expr) => { exports! {
        fn [_FortranA $kind SetBounds](object: Descriptor, axis: i32, lower: isize, upper: isize) {
            let extent = (upper - lower + 1).max(0);
            if !$is_busy(object) {
                object.set_dimension(axis as usize, Dimension { lower_bound: if extent == 0 { 1 } else { lower }, extent, stride: 0 });
            }
        }
        fn [_FortranA $kind ApplyMold](mut object: Descriptor, mold: Descriptor) {
            if !$is_busy(object) {
                let (length, is_character) = (object.element_size, object.type_code == type_code::CHARACTER);
                associate(object, mold);
                object.base = null_mut();
                if is_character && length != 0 {
                    object.element_size = length;
                }
            }
        }
        fn [_FortranA $kind AllocateSource](object: Descriptor, source: Descriptor, has_stat: bool, errmsg: Option<Descriptor>) -> i32 {
            report(if $is_busy(object) { Err(ALREADY_ALLOCATED) } else { allocate_object(object, Some(source), has_stat) }, has_stat, errmsg)
        }
        fn [_FortranA $kind Deallocate](object: Descriptor, has_stat: bool, errmsg: Option<Descriptor>) -> i32 {
            report(deallocate(object), has_stat, errmsg)
        }
        fn [_FortranA $kind DeallocatePolymorphic](
            object: Descriptor, declared_type: Option<&'static DerivedType>, has_stat: bool, errmsg: Option<Descriptor>,
        ) -> i32 {
            report(deallocate(object).map(|()| object.set_derived_type(declared_type)), has_stat, errmsg)
        }
    }};
}

#[inline(always)]
fn is_allocated(object: Descriptor) -> bool {
    !object.base.is_null()
}

statements!(Allocatable, is_allocated);
statements!(Pointer, |_| false);

exports! {
    fn [_FortranAAllocatableAllocate](object: Descriptor, _stream: *const i64, has_stat: bool, errmsg: Option<Descriptor>) -> i32 {
        report(if is_allocated(object) { Err(ALREADY_ALLOCATED) } else { allocate_object(object, None, has_stat) }, has_stat, errmsg)
    }
    fn [_FortranAPointerAllocate](object: Descriptor, has_stat: bool, errmsg: Option<Descriptor>) -> i32 {
        report(allocate_object(object, None, has_stat), has_stat, errmsg)
    }
    fn [_FortranAAllocatableInitCharacterForAllocate](object: Descriptor, length: isize) {
        if !is_allocated(object) {
            set_type(object, type_code::CHARACTER, length.max(0) as usize, None)
        }
    }
    fn [_FortranAAllocatableInitDerivedForAllocate](object: Descriptor, derived_type: &'static DerivedType) {
        if !is_allocated(object) {
            set_derived_type(object, derived_type)
        }
    }
    fn [_FortranAPointerNullifyCharacter](pointer: Descriptor, length: isize) { set_type(pointer, type_code::CHARACTER, length.max(0) as usize, None) }
    fn [_FortranAPointerNullifyDerived](pointer: Descriptor, derived_type: &'static DerivedType) { set_derived_type(pointer, derived_type) }
    fn [_FortranAMoveAlloc](to: Descriptor, mut from: Descriptor, declared_type: Option<&'static DerivedType>) -> i32 {
        if to.address() != from.address() {
            _ = deallocate(to);
            associate(to, from);
            from.base = null_mut();
            declared_type.inspect(|it| set_derived_type(from, it));
        }
        0
    }

    fn [_FortranAPointerAssociate](pointer: Descriptor, target: Descriptor) { associate(pointer, target) }
    fn [_FortranAPointerAssociateScalar](mut pointer: Descriptor, target: *mut u8) { pointer.base = target }
    fn [_FortranAPointerAssociateLowerBounds](pointer: Descriptor, target: Descriptor, bounds: Descriptor) {
        associate(pointer, target);
        for axis in 0..pointer.rank() {
            pointer.set_dimension(axis, Dimension { lower_bound: bounds.load::<i64>(axis) as isize, ..pointer.get_dimension(axis) });
        }
    }
    fn [_FortranAPointerAssociateRemappingMonomorphic](pointer: Descriptor, target: Descriptor, bounds: Descriptor) { remap(pointer, target, bounds) }
    fn [_FortranAPointerAssociateRemapping](pointer: Descriptor, target: Descriptor, bounds: Descriptor) {
        pointer.copy_type(target);
        remap(pointer, target, bounds)
    }
    fn [_FortranAPointerIsAssociatedWith](pointer: Descriptor, target: Option<Descriptor>) -> bool {
        is_allocated(pointer) && target.is_none_or(|target| {
            let has_same_stride = |axis| pointer.get_extent(axis) == 1 || pointer.get_dimension(axis).stride == target.get_dimension(axis).stride;
            pointer.base == target.base
                && pointer.element_size == target.element_size
                && target.count_elements() != 0
                && pointer.has_shape_of(target)
                && (0..pointer.rank()).all(has_same_stride)
        })
    }
}
