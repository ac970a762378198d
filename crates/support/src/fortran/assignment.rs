//! Intrinsic assignment, and the copies that flang makes of actual arguments.

use super::character::copy_padded;
use super::derived_type::Action;
use super::descriptor::{ALLOCATABLE, Descriptor, HAS_ADDENDUM, Storage, copy_bytes};
use super::number::Category;
use crate::runtime::{allocate, free, require};
use core::mem::MaybeUninit;

/// Up to this size, a contiguous assignment is one `memmove`, which LLVM turns into loads and stores.
const MAX_INLINE_SIZE: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// An allocatable variable takes the shape, length and dynamic type of the value.
    Variable,
    /// It keeps its character length.
    FixedLength,
    /// Its elements hold nothing to free.
    Uninitialized,
}

/// Copies bytewise. `from` may be a scalar.
///
/// # Safety
/// The two must conform, and must not overlap.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub unsafe fn copy_elements(to: Descriptor, from: Descriptor) {
    let has_same_size = to.element_size == from.element_size;
    if has_same_size && from.rank == to.rank && to.is_contiguous() && from.is_contiguous() {
        return copy_bytes(to.base, from.base, to.get_data_size());
    }
    for index in 0..to.count_elements() {
        match has_same_size || to.get_category() != Category::Character {
            true => copy_bytes(
                to.locate(index),
                from.locate(index),
                to.element_size.min(from.element_size),
            ),
            false => copy_padded(to.get_bytes(index), from.get_bytes(index)),
        }
    }
}

/// Makes `copy`, a copy of the descriptor `original`, describe a contiguous copy of its data.
///
/// # Safety
/// `original` must be allocated.
#[inline(always)]
pub unsafe fn pack_elements(mut copy: Descriptor, original: Descriptor) {
    copy.base = allocate(copy.set_shape(|axis| original.get_bounds(axis)));
    copy_elements(copy, original);
}

#[inline(always)]
fn needs_allocation(to: Descriptor, from: Descriptor, target: Target) -> bool {
    let has_other_type = target != Target::FixedLength
        && (to.element_size != from.element_size
            || to.get_derived_type().map(core::ptr::from_ref)
                != from.get_derived_type().map(core::ptr::from_ref));
    to.attribute == ALLOCATABLE
        && (to.base.is_null() || has_other_type || (from.rank != 0 && !to.has_shape_of(from)))
}

/// Assigns bytewise.
///
/// # Safety
/// If `to` is allocatable and needs another size, its data must be on the device's heap.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn assign_elements(mut to: Descriptor, from: Descriptor, target: Target) {
    let mut storage = MaybeUninit::<Storage>::uninit();
    let from = from.copy_to(storage.as_mut_ptr().cast());
    let mut obsolete = core::ptr::null_mut();
    if needs_allocation(to, from, target) {
        require(
            from.rank == to.rank || !to.base.is_null() || target == Target::Uninitialized,
            c"a Fortran assignment gives a scalar to an array that is not allocated",
        );
        if target != Target::FixedLength {
            to.copy_type(from);
        }
        let shape = if from.rank == 0 { to } else { from };
        obsolete = to.base;
        to.base = allocate(to.set_shape(|axis| shape.get_bounds(axis)));
    } else {
        require(
            from.rank == 0 || from.count_elements() == to.count_elements(),
            c"the two sides of a Fortran assignment have different sizes",
        );
        if to.count_elements() != 0 && to.may_overlap(from) {
            let mut original = MaybeUninit::<Storage>::uninit();
            pack_elements(from, from.copy_to(original.as_mut_ptr().cast()));
            obsolete = from.base;
        }
    }
    copy_elements(to, from);
    free(obsolete);
}

/// The value may be a component of the variable, so the old components are freed last.
///
/// # Safety
/// The allocatable components of `to` must be on the device's heap.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn assign_with_components(to: Descriptor, from: Descriptor, target: Target) {
    let mut storage = MaybeUninit::<Storage>::uninit();
    let old = (target != Target::Uninitialized && !to.base.is_null())
        .then(|| to.copy_to(storage.as_mut_ptr().cast()));
    old.inspect(|&old| pack_elements(old, to));
    assign_elements(to, from, target);
    to.visit_allocations(Action::Duplicate);
    if let Some(old) = old {
        old.visit_allocations(Action::Free);
        free(old.base);
    }
}

/// # Safety
/// What the assignment frees must be on the device's heap.
#[inline(always)]
pub unsafe fn assign(to: Descriptor, from: Descriptor, target: Target) {
    // What follows folds away if the variable alone is known to be of an intrinsic type.
    let derived_types = [
        to.get_derived_type(),
        from.get_derived_type()
            .filter(|_| to.flags & HAS_ADDENDUM != 0),
    ];
    if target != Target::Uninitialized {
        derived_types[0].inspect(|it| it.check_assignment());
    }
    if derived_types
        .iter()
        .flatten()
        .any(|it| !it.needs_no_destruction)
    {
        return assign_with_components(to, from, target);
    }
    let (size, count) = (to.element_size, to.count_elements());
    let is_plain = !needs_allocation(to, from, target) && size == from.element_size;
    let word_size = to.get_alignment();
    if is_plain && from.rank == 0 && word_size == size && matches!(size, 4 | 8) {
        match size {
            4 => fill::<u32>(to, from),
            _ => fill::<u64>(to, from),
        }
    } else if is_plain
        && count == from.count_elements()
        && count * size <= MAX_INLINE_SIZE
        && to.is_contiguous()
        && from.is_contiguous()
    {
        match word_size {
            4 => to
                .base
                .cast::<u32>()
                .copy_from(from.base.cast(), count * size / 4),
            8 => to
                .base
                .cast::<u64>()
                .copy_from(from.base.cast(), count * size / 8),
            _ => to.base.copy_from(from.base, count * size),
        }
    } else {
        assign_elements(to, from, target);
    }
}

/// # Safety
/// The elements of `to`, and the scalar `from`, must have the size and alignment of `Word`.
#[inline(always)]
unsafe fn fill<Word: Copy>(to: Descriptor, from: Descriptor) {
    let value: Word = *from.base.cast();
    (0..to.count_elements()).for_each(|index| *to.locate(index).cast() = value);
}

exports! {
    fn [_FortranAAssign](to: Descriptor, from: Descriptor) { assign(to, from, Target::Variable) }
    fn [_FortranAAssignPolymorphic](to: Descriptor, from: Descriptor) { assign(to, from, Target::Variable) }
    fn [_FortranAAssignExplicitLengthCharacter](to: Descriptor, from: Descriptor) { assign(to, from, Target::FixedLength) }
    fn [_FortranAAssignTemporary](to: Descriptor, from: Descriptor) { assign(to, from, Target::Uninitialized) }

    fn [_FortranACopyInAssign](temporary: Descriptor, variable: Descriptor) {
        let mut temporary = variable.copy_to(temporary.address());
        temporary.attribute = ALLOCATABLE;
        pack_elements(temporary, variable)
    }
    fn [_FortranACopyOutAssign](variable: Option<Descriptor>, mut temporary: Descriptor) {
        variable.inspect(|&variable| copy_elements(variable, temporary));
        free(core::mem::take(&mut temporary.base))
    }
    fn [_FortranAShallowCopyDirect](to: Descriptor, from: Descriptor) { copy_elements(to, from) }
    fn [_FortranAShallowCopy](to: Descriptor, from: Descriptor) {
        to.copy_type(from);
        pack_elements(to, from)
    }
}
