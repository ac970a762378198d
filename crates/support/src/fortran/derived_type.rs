//! The components of derived types, through the tables of flang's module `__fortran_type_info`.

use super::descriptor::{
    ALLOCATABLE, Addendum, Descriptor, Dimension, HAS_ADDENDUM, Header, copy_bytes, type_code,
};
use crate::runtime::{allocate, free, require};

/// The descriptor of a pointer component of a table.
#[repr(C)]
struct Pointer<const RANK: usize, Extra>(Header, [Dimension; RANK], Extra);

#[repr(C)]
struct Value {
    genre: u8,
    value: i64,
}

#[repr(C)]
struct Component {
    name: Pointer<0, ()>,
    genre: u8,
    category: u8,
    kind: u8,
    rank: u8,
    offset: usize,
    character_length: Value,
    derived_type: Pointer<0, Addendum>,
    length_values: Pointer<1, Addendum>,
    /// A lower and an upper [`Value`] for each dimension.
    bounds: Pointer<2, Addendum>,
    initial_value: *const u8,
}

#[repr(C)]
struct ProcedureComponent {
    name: Pointer<0, ()>,
    offset: usize,
    initial_value: usize,
}

#[repr(C)]
pub struct DerivedType {
    bindings: Pointer<1, Addendum>,
    name: Pointer<0, ()>,
    pub size: usize,
    uninstantiated: Pointer<0, Addendum>,
    kind_parameters: Pointer<1, ()>,
    length_parameters: Pointer<1, ()>,
    components: Pointer<1, Addendum>,
    procedures: Pointer<1, Addendum>,
    special_bindings: Pointer<1, Addendum>,
    special_binding_set: u32,
    has_parent: bool,
    needs_no_initialization: bool,
    pub needs_no_destruction: bool,
    needs_no_finalization: bool,
    has_no_defined_assignment: bool,
}

const DATA: u8 = 1;
const POINTER: u8 = 2;

impl Pointer<1, Addendum> {
    /// # Safety
    /// The table's elements must be of type `T`.
    unsafe fn as_slice<T>(&self) -> &[T] {
        match self.0.base.is_null() {
            true => &[],
            false => core::slice::from_raw_parts(self.0.base.cast(), self.1[0].extent as usize),
        }
    }
}

impl Component {
    fn get_derived_type(&self) -> Option<&'static DerivedType> {
        // SAFETY: flang points it at a constant table, or nowhere.
        unsafe { self.derived_type.0.base.cast::<DerivedType>().as_ref() }
    }

    /// For a component that is neither a pointer nor allocatable.
    fn count_elements(&self) -> usize {
        let bounds = self.bounds.0.base.cast::<[Value; 2]>();
        // SAFETY: such a component has bounds for each dimension.
        let dimensions = (0..self.rank.into()).map(|axis| unsafe { &*bounds.add(axis) });
        dimensions
            .map(|[lower, upper]| (upper.value - lower.value + 1).max(0) as usize)
            .product()
    }

    /// The type code and the size of an element.
    fn get_element_type(&self) -> (u8, usize) {
        use type_code::*;
        let (size, kind_index) = (usize::from(self.kind), self.kind.trailing_zeros() as u8);
        // flang's `TypeCategory`, in which 1 is `unsigned`.
        match self.category {
            0 | 1 => (INTEGER_1 + kind_index, size),
            2 => (REAL_4 + kind_index - 2, size),
            3 => (COMPLEX_4 + kind_index - 2, 2 * size),
            4 => (CHARACTER, size * self.character_length.value as usize),
            5 if size == 1 => (LOGICAL_1, size),
            5 => (LOGICAL_2 + kind_index - 1, size),
            _ => (DERIVED, self.get_derived_type().map_or(0, |it| it.size)),
        }
    }

    /// # Safety
    /// `address` must be this component of an object.
    unsafe fn initialize(&self, address: *mut u8) {
        let (type_code, element_size) = self.get_element_type();
        if self.genre == DATA && !self.initial_value.is_null() {
            copy_bytes(
                address,
                self.initial_value,
                self.count_elements() * element_size,
            );
        } else if self.genre == POINTER && !self.initial_value.is_null() {
            Descriptor::at(self.initial_value.cast_mut()).copy_to(address);
        } else if self.genre != DATA {
            address.cast::<Header>().write(Header {
                base: core::ptr::null_mut(),
                element_size,
                version: abi::layout::DESCRIPTOR_VERSION,
                rank: self.rank,
                type_code,
                attribute: if self.genre == POINTER {
                    1
                } else {
                    ALLOCATABLE
                },
                flags: if type_code == type_code::DERIVED {
                    HAS_ADDENDUM
                } else {
                    0
                },
            });
            Descriptor::at(address).set_shape(|_| (1, 0));
            Descriptor::at(address).set_derived_type(self.get_derived_type());
        } else if let Some(inner) = self.get_derived_type() {
            (0..self.count_elements())
                .for_each(|index| inner.initialize(address.add(index * inner.size)));
        }
    }
}

/// What to do with the allocatable components of an object, and with theirs.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// Gives a bytewise copy of an object blocks of its own.
    Duplicate,
    Free,
}

impl DerivedType {
    fn get_components(&self) -> &[Component] {
        // SAFETY: this is the table of components.
        unsafe { self.components.as_slice() }
    }

    pub fn get_parent(&self) -> Option<&'static Self> {
        self.get_components()
            .first()
            .filter(|_| self.has_parent)?
            .get_derived_type()
    }

    #[inline(always)]
    pub fn check_finalization(&self) {
        require(
            self.needs_no_finalization,
            c"device code cannot run the final procedure of a Fortran derived type",
        );
    }

    #[inline(always)]
    pub fn check_assignment(&self) {
        self.check_finalization();
        require(
            self.has_no_defined_assignment,
            c"device code cannot run the defined assignment of a Fortran component",
        );
    }

    /// # Safety
    /// `object` must have room for one of this type.
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    unsafe fn initialize(&self, object: *mut u8) {
        for component in self.get_components() {
            component.initialize(object.add(component.offset));
        }
        for procedure in self.procedures.as_slice::<ProcedureComponent>() {
            *object.add(procedure.offset).cast() = procedure.initial_value;
        }
    }

    /// # Safety
    /// `object` must be of this type, and its allocatable components must be on the device's heap
    /// for [`Action::Free`].
    #[inline(never)]
    #[unsafe(link_section = "devicertl.outlined")]
    pub unsafe fn visit_allocations(&self, object: *mut u8, action: Action) {
        for component in self
            .get_components()
            .iter()
            .filter(|it| it.genre != POINTER)
        {
            let address = object.add(component.offset);
            let (mut data, mut count, mut inner) = (address, 0, component.get_derived_type());
            if component.genre == DATA {
                count = component.count_elements();
            } else if let mut array = Descriptor::at(address)
                && !array.base.is_null()
            {
                (data, count, inner) =
                    (array.base, array.count_elements(), array.get_derived_type());
                if action == Action::Duplicate {
                    data = allocate(array.get_data_size());
                    copy_bytes(data, array.base, array.get_data_size());
                }
                array.base = if action == Action::Duplicate {
                    data
                } else {
                    core::ptr::null_mut()
                };
            }
            if let Some(inner) = inner.filter(|it| !it.needs_no_destruction) {
                (0..count).for_each(|index| {
                    inner.visit_allocations(data.add(index * inner.size), action)
                });
            }
            if action == Action::Free && data != address {
                free(data);
            }
        }
    }
}

impl Descriptor {
    /// Gives the components of each element their default values.
    #[inline(always)]
    pub fn initialize_elements(self) {
        if let Some(derived_type) = self
            .get_derived_type()
            .filter(|it| !it.needs_no_initialization)
        {
            // SAFETY: each element is of this type.
            (0..self.count_elements())
                .for_each(|index| unsafe { derived_type.initialize(self.locate(index)) });
        }
    }

    /// # Safety
    /// For [`Action::Free`], the allocatable components must be on the device's heap.
    #[inline(always)]
    pub unsafe fn visit_allocations(self, action: Action) {
        if let Some(derived_type) = self
            .get_derived_type()
            .filter(|it| !it.needs_no_destruction && !self.base.is_null())
        {
            (0..self.count_elements())
                .for_each(|index| derived_type.visit_allocations(self.locate(index), action));
        }
    }

    /// # Safety
    /// The allocatable components must be on the device's heap.
    #[inline(always)]
    pub unsafe fn destroy_elements(self) {
        self.get_derived_type()
            .inspect(|it| it.check_finalization());
        self.visit_allocations(Action::Free);
    }
}

/// Each file has its own table of a type, but an image keeps one.
fn extends(object: Descriptor, base: &DerivedType) -> bool {
    let mut ancestors = core::iter::successors(object.get_derived_type(), |it| it.get_parent());
    ancestors.any(|it| core::ptr::eq(it, base))
}

exports! {
    fn [_FortranAInitialize](object: Descriptor) { object.initialize_elements() }
    fn [_FortranADestroy](object: Descriptor) { object.destroy_elements() }
    fn [_FortranADestroyWithoutFinalization](object: Descriptor) { object.visit_allocations(Action::Free) }
    // A `private` copy has the allocations of the original. Their values are undefined.
    fn [_FortranAInitializeClone](clone: Descriptor, original: Descriptor) {
        let Some(derived_type) = clone.get_derived_type() else { return };
        for index in 0..clone.count_elements() {
            let components = derived_type.get_components().iter();
            for component in components.filter(|it| it.genre != POINTER) {
                let [to, from] = [clone, original].map(|it| it.locate(index).add(component.offset));
                if component.genre != DATA {
                    Descriptor::at(from).copy_to(to);
                } else if let Some(inner) = component.get_derived_type().filter(|it| !it.needs_no_destruction) {
                    copy_bytes(to, from, component.count_elements() * inner.size);
                }
            }
        }
        clone.visit_allocations(Action::Duplicate)
    }
    fn [_FortranAClassIs](object: Descriptor, base: &DerivedType) -> bool { extends(object, base) }
    fn [_FortranAExtendsTypeOf](object: Descriptor, mold: Descriptor) -> bool { mold.get_derived_type().is_none_or(|it| extends(object, it)) }
    fn [_FortranASameTypeAs](left: Descriptor, right: Descriptor) -> bool {
        let [left_type, right_type] = [left, right].map(|it| it.get_derived_type().map(core::ptr::from_ref));
        left_type == right_type && (left_type.is_some() || left.type_code == right.type_code)
    }
}
