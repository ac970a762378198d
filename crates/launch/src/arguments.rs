//! Turns the map entries of a launch into plain values, where that means the same.
//!
//! | Entry | Becomes |
//! |---|---|
//! | Data that is present | Its device address |
//! | A reduction variable that is not | An address in pinned host memory |
//! | Another small variable that is not, or is `firstprivate` | An address in one block, which is copied once each way |
//! | A Fortran descriptor that the kernel only reads | The address of a cached copy |

use crate::descriptor_cache::{Contents, VERSION_WORD};
use crate::device::DeviceState;
use crate::omptarget::{KernelArguments, MapType, find_device_address};
use crate::process::Launch;
use crate::workspace::{AREA_SIZE, Workspace};
use abi::layout::KernelRecord;
use core::mem::MaybeUninit;
use core::ptr::{NonNull, with_exposed_provenance_mut};

/// A launch with more entries is left to libomptarget.
const MAX_ENTRY_COUNT: usize = 320;
const MAX_COPY_COUNT: usize = 64;
const MAX_COPIED_SIZE: usize = 256;
/// The kernel waits for the bus at each element of a variable in pinned memory.
const MAX_PINNED_SIZE: usize = 64;
const DIRECTIONS: MapType = MapType::TO.union(MapType::FROM);
/// The bits that do not matter where data is present.
const PLAIN: MapType = DIRECTIONS
    .union(MapType::PARAMETER)
    .union(MapType::IMPLICIT)
    .union(MapType::PRESENT);

#[derive(Clone, Copy)]
pub struct Entry {
    base: usize,
    address: usize,
    size: usize,
    map_type: MapType,
    mapper: usize,
    name: usize,
}

impl Entry {
    fn new(address: usize, size: usize, map_type: MapType) -> Self {
        Self {
            base: address,
            address,
            size,
            map_type,
            mapper: 0,
            name: 0,
        }
    }

    /// Whether libomptarget may look up or map any of these host bytes for this entry.
    pub fn may_touch(self, address: usize, size: usize) -> bool {
        let has_pointer = self
            .map_type
            .intersects(MapType::ATTACH | MapType::POINTER_AND_OBJECT);
        let overlaps = self.address <= address + size
            && address < self.address + self.size.max(1)
            && (self.size == 0 || self.address != address + size);
        let is_value = self.map_type.contains(MapType::LITERAL) && !has_pointer;
        self.mapper != 0
            || (!is_value && overlaps)
            || (has_pointer && self.base.wrapping_sub(address) < size)
    }

    /// The device address of the entry's data, if all of it is present.
    fn find_present(self, device: i32) -> Option<usize> {
        let start = find_device_address(self.address, device)?;
        (self.size <= 1
            || find_device_address(self.address + self.size - 1, device)
                == Some(start + self.size - 1))
        .then_some(start)
    }

    /// What the kernel is passed if the data is at `device_address`.
    fn get_value(self, device_address: usize) -> usize {
        device_address.wrapping_sub(self.address.wrapping_sub(self.base))
    }
}

/// The arrays that the compiler passes.
#[derive(Clone, Copy)]
pub struct Entries {
    count: usize,
    columns: [*const usize; 5],
    types: *const u64,
}

impl Entries {
    /// `columns` are the bases, addresses, sizes, mappers and names.
    ///
    /// # Safety
    /// Each array must have `count` elements while the result is used. A column may be null instead.
    pub unsafe fn new(count: u32, columns: [*const usize; 5], types: *const u64) -> Self {
        Self {
            count: count as usize,
            columns,
            types,
        }
    }

    /// The value of the kernel's parameter at `position`, if it is passed as it is.
    pub fn find_literal(self, position: u32) -> Option<usize> {
        let mut parameters = self
            .iterate()
            .filter(|it| it.map_type.contains(MapType::PARAMETER));
        // The launch environment is the first.
        let entry = parameters.nth(position.checked_sub(1)? as usize)?;
        entry
            .map_type
            .contains(MapType::LITERAL)
            .then_some(entry.base)
    }

    pub fn iterate(self) -> impl Iterator<Item = Entry> {
        // SAFETY: the contract of `new`.
        (0..self.count).map(move |index| unsafe {
            let [base, address, size, mapper, name] = self
                .columns
                .map(|it| if it.is_null() { 0 } else { *it.add(index) });
            Entry {
                base,
                address,
                size,
                map_type: MapType::from_bits_retain(*self.types.add(index)),
                mapper,
                name,
            }
        })
    }
}

/// A variable of which the kernel gets a copy that libomptarget does not know.
#[derive(Clone, Copy)]
pub struct PrivateCopy {
    pub address: usize,
    pub size: usize,
    /// Where its value is after the launch, if it is to be copied back.
    result: Option<NonNull<u8>>,
}

/// On the launching thread's stack.
pub struct Storage {
    entries: [MaybeUninit<Entry>; MAX_ENTRY_COUNT],
    copies: [MaybeUninit<PrivateCopy>; MAX_COPY_COUNT],
    /// For the launch environment, the entries and the block of small variables.
    columns: [[MaybeUninit<usize>; MAX_ENTRY_COUNT + 2]; 6],
}

pub struct Arguments<'a> {
    pub workspace: &'static mut Workspace,
    entries: &'a mut [Entry],
    copies: &'a mut [MaybeUninit<PrivateCopy>; MAX_COPY_COUNT],
    copy_count: usize,
    columns: &'a mut [[MaybeUninit<usize>; MAX_ENTRY_COUNT + 2]; 6],
    /// The bytes in use of the area that is copied, and of the one that is not.
    used_sizes: [usize; 2],
    directions: MapType,
    has_borrowed: bool,
    may_pack: bool,
}

impl<'a> Arguments<'a> {
    pub fn new(
        storage: &'a mut MaybeUninit<Storage>,
        original: Entries,
        device: &mut DeviceState,
        kernel: &KernelRecord,
    ) -> Option<Self> {
        // SAFETY: each of its fields may be uninitialized.
        let Storage {
            entries,
            copies,
            columns,
        } = unsafe { storage.assume_init_mut() };
        let entries = entries.get_mut(..original.count)?;
        entries
            .iter_mut()
            .zip(original.iterate())
            .for_each(|(slot, entry)| _ = slot.write(entry));
        Some(Self {
            workspace: device
                .workspaces
                .take(kernel.reduction_size, device.number)?,
            // SAFETY: each has just been written.
            entries: unsafe { entries.assume_init_mut() },
            copies,
            copy_count: 0,
            columns,
            used_sizes: [0; 2],
            directions: MapType::empty(),
            has_borrowed: false,
            may_pack: !device.is_sanitized,
        })
    }

    /// No other construct may be changing the mappings.
    pub fn resolve(&mut self, device: &mut DeviceState, kernel: &KernelRecord, may_borrow: bool) {
        // libomptarget attaches only a pointer that is itself mapped.
        for index in 0..self.entries.len() {
            let entry = self.entries[index];
            let is_pointer_mapped = || {
                self.entries
                    .iter()
                    .any(|it| !it.map_type.contains(MapType::ATTACH) && it.may_touch(entry.base, 1))
                    || find_device_address(entry.base, device.number).is_some()
            };
            if entry.map_type.contains(MapType::ATTACH) && !is_pointer_mapped() {
                self.replace(index, 0);
            }
        }
        // The launch environment is the kernel's first parameter.
        let mut parameter_bit = 1_u64;
        for index in 0..self.entries.len() {
            let entry = self.entries[index];
            let is_parameter = entry.map_type.contains(MapType::PARAMETER);
            parameter_bit <<= u32::from(is_parameter);
            let is_among = |parameters: u64| is_parameter && parameters & parameter_bit != 0;
            if entry
                .map_type
                .intersects(MapType::LITERAL | MapType::MEMBER_OF)
                || entry.mapper != 0
                || entry.address == 0
            {
                continue;
            }
            let members = self.entries[index + 1..]
                .iter()
                .take_while(|it| it.map_type.get_parent() == Some(index))
                .count();
            if self.entries[index + 1 + members..]
                .iter()
                .any(|it| it.map_type.get_parent() == Some(index))
            {
                continue;
            }
            if members != 0 {
                if may_borrow && is_among(kernel.read_only_parameters) {
                    self.borrow_descriptor(index, members, device);
                }
            } else if entry.map_type.contains(MapType::PRIVATE) {
                self.make_private_copy(index, false);
            } else if let Some(address) = entry.find_present(device.number) {
                if may_borrow && PLAIN.contains(entry.map_type) {
                    self.has_borrowed = true;
                    self.replace(index, entry.get_value(address));
                }
            } else if let is_reduction = is_among(kernel.reduction_parameters)
                && self.is_unshared(index, is_reduction, device.number)
            {
                self.make_private_copy(index, is_reduction && entry.size <= MAX_PINNED_SIZE);
            }
        }
    }

    fn replace(&mut self, index: usize, value: usize) {
        let entry = &mut self.entries[index];
        *entry = Entry::new(
            value,
            size_of::<usize>(),
            MapType::LITERAL | entry.map_type & MapType::PARAMETER,
        );
    }

    /// Whether the kernel can reach a small variable only through this entry's parameter.
    fn is_unshared(&self, index: usize, is_reduction: bool, device: i32) -> bool {
        let entry = self.entries[index];
        // An implicit map also accepts a variable of which any part is present.
        let step = match entry.map_type.contains(MapType::IMPLICIT) && !is_reduction {
            true if entry.size > size_of::<u64>() => return false,
            true => 1,
            false => entry.size.saturating_sub(1).max(1),
        };
        let mut others = self
            .entries
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != index);
        entry.size <= MAX_COPIED_SIZE
            && ((PLAIN - MapType::PRESENT) | MapType::ALWAYS).contains(entry.map_type)
            && !others.any(|(_, it)| it.may_touch(entry.address, entry.size))
            && (0..entry.size)
                .step_by(step)
                .all(|offset| find_device_address(entry.address + offset, device).is_none())
    }

    fn make_private_copy(&mut self, index: usize, is_pinned: bool) {
        let entry = self.entries[index];
        let alignment = 1 << (entry.address | MAX_COPIED_SIZE).trailing_zeros();
        let offset = self.used_sizes[usize::from(is_pinned)].next_multiple_of(alignment);
        let fits = (1..=MAX_COPIED_SIZE).contains(&entry.size)
            && offset + entry.size <= AREA_SIZE
            && self.copy_count < MAX_COPY_COUNT
            && (is_pinned || self.may_pack);
        if !fits
            || !entry.map_type.contains(MapType::PARAMETER)
            || entry.map_type.contains(MapType::ATTACH)
        {
            return;
        }
        let staged = self
            .workspace
            .pinned
            .wrapping_add(usize::from(is_pinned) * AREA_SIZE + offset);
        if entry.map_type.intersects(DIRECTIONS) {
            // SAFETY: the program maps this variable, and the area has room for it.
            unsafe {
                staged.copy_from_nonoverlapping(
                    with_exposed_provenance_mut(entry.address),
                    entry.size,
                )
            };
        }
        if !entry.map_type.contains(MapType::PRIVATE) {
            let result = NonNull::new(staged).filter(|_| entry.map_type.contains(MapType::FROM));
            self.copies[self.copy_count].write(PrivateCopy {
                address: entry.address,
                size: entry.size,
                result,
            });
            self.copy_count += 1;
        }
        self.used_sizes[usize::from(is_pinned)] = offset + entry.size;
        // Even a variable that is only copied back goes to the device, which would have another launch's bytes.
        if !is_pinned {
            self.directions |= MapType::TO | entry.map_type & MapType::FROM;
        }
        self.replace(
            index,
            entry.get_value(if is_pinned {
                staged.addr()
            } else {
                self.workspace.mirror + offset
            }),
        );
    }

    /// flang maps a descriptor as a structure: its address field attached to the data, and the rest `always, to`.
    fn borrow_descriptor(
        &mut self,
        index: usize,
        member_count: usize,
        device: &mut DeviceState,
    ) -> Option<()> {
        let (parent, members) = (
            self.entries[index],
            &self.entries[index + 1..][..member_count],
        );
        let (mut data, mut has_fields) = (None, false);
        for member in members {
            let map_type = member.map_type - MapType::MEMBER_OF;
            if map_type.contains(MapType::POINTER_AND_OBJECT) {
                let is_plain = PLAIN.contains(map_type - MapType::POINTER_AND_OBJECT)
                    && member.base == parent.address;
                (is_plain && member.mapper == 0 && data.replace(*member).is_none()).then_some(())?;
            } else {
                let (offset, is_fresh) = (
                    member.address.wrapping_sub(parent.address),
                    map_type.contains(MapType::ALWAYS | MapType::TO),
                );
                let is_plain = (PLAIN - MapType::PRESENT).contains(map_type)
                    || map_type - MapType::IMPLICIT == MapType::ALWAYS | MapType::TO;
                (is_plain && member.mapper == 0 && offset < parent.size).then_some(())?;
                has_fields |=
                    is_fresh && offset <= size_of::<usize>() && offset + member.size == parent.size;
            }
        }
        let (data, mut contents): (Entry, Contents) = (data?, [0; _]);
        (has_fields
            && parent.size <= size_of::<Contents>()
            && (PLAIN - MapType::PRESENT).contains(parent.map_type))
        .then_some(())?;
        // SAFETY: the program maps this descriptor, which fits.
        unsafe {
            contents
                .as_mut_ptr()
                .cast::<u8>()
                .copy_from_nonoverlapping(with_exposed_provenance_mut(parent.address), parent.size)
        };
        (contents[VERSION_WORD] as u32 == abi::layout::DESCRIPTOR_VERSION).then_some(())?;
        contents[0] = Entry {
            base: contents[0],
            ..data
        }
        .get_value(data.find_present(device.number)?);
        let address = device
            .descriptors
            .find_or_insert(&contents, device.number)?;
        self.has_borrowed = true;
        (index..=index + member_count).for_each(|it| self.replace(it, parent.get_value(address)));
        Some(())
    }

    fn get_copies(&self) -> &[PrivateCopy] {
        // SAFETY: so many have been written.
        unsafe { self.copies[..self.copy_count].assume_init_ref() }
    }

    /// Makes `request` use these entries, which must outlive it, and describes them in `launch`.
    pub fn finish(&mut self, request: &mut KernelArguments, launch: &mut Launch) {
        launch.may_change_mappings = self
            .entries
            .iter()
            .any(|it| !it.map_type.contains(MapType::LITERAL) && (it.size != 0 || it.mapper != 0));
        (launch.has_borrowed, launch.private_copies) =
            (self.has_borrowed, Some(self.get_copies().into()));

        let environment = Entry::new(
            self.workspace.environment,
            size_of::<usize>(),
            MapType::LITERAL | MapType::PARAMETER,
        );
        let block = Entry::new(
            self.workspace.pinned.addr(),
            self.used_sizes[0],
            self.directions | MapType::ALWAYS,
        );
        let entries = [environment]
            .into_iter()
            .chain(self.entries.iter().copied())
            .chain(Some(block).filter(|it| it.size != 0));
        request.count = 0;
        for entry in entries {
            let map_type = entry.map_type.bits()
                + (u64::from(entry.map_type.intersects(MapType::MEMBER_OF))
                    << MapType::MEMBER_SHIFT);
            let values = [
                entry.base,
                entry.address,
                entry.size,
                map_type as usize,
                entry.name,
                entry.mapper,
            ];
            self.columns
                .iter_mut()
                .zip(values)
                .for_each(|(column, value)| _ = column[request.count as usize].write(value));
            request.count += 1;
        }
        let [bases, addresses, sizes, types, names, mappers] = self
            .columns
            .each_mut()
            .map(|it| it.as_mut_ptr().cast::<usize>().cast_const());
        let version = KernelArguments::WITHOUT_LAUNCH_ENVIRONMENT;
        (
            request.version,
            request.bases,
            request.addresses,
            request.sizes,
        ) = (version, bases, addresses, sizes);
        (request.types, request.names, request.mappers) = (types.cast(), names, mappers);
    }

    pub fn copy_back(&self) {
        for copy in self.get_copies() {
            if let Some(result) = copy.result {
                // SAFETY: the program maps this variable from the device, and the launch has ended.
                unsafe {
                    result.as_ptr().copy_to_nonoverlapping(
                        with_exposed_provenance_mut(copy.address),
                        copy.size,
                    )
                };
            }
        }
    }
}
