//! libomptarget's interface.

use crate::arguments::Entries;
use core::ffi::c_void;

bitflags::bitflags! {
    /// The compilers' encoding of a map clause.
    #[derive(Clone, Copy, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct MapType: u64 {
        const TO = 0x1;
        const FROM = 0x2;
        const ALWAYS = 0x4;
        /// The base is the address of a pointer, which is attached to the entry's data.
        const POINTER_AND_OBJECT = 0x10;
        const PARAMETER = 0x20;
        const PRIVATE = 0x80;
        const LITERAL = 0x100;
        const IMPLICIT = 0x200;
        const PRESENT = 0x1000;
        /// Only attaches the pointer at the base, if that is mapped.
        const ATTACH = 0x4000;
        /// The position, from 1, of the entry of the enclosing structure.
        const MEMBER_OF = 0xffff << 48;
        const _ = !0;
    }
}

impl MapType {
    pub const MEMBER_SHIFT: u32 = Self::MEMBER_OF.bits().trailing_zeros();

    pub fn get_parent(self) -> Option<usize> {
        ((self.bits() >> Self::MEMBER_SHIFT) as usize).checked_sub(1)
    }
}

/// `KernelArgsTy`
#[derive(Clone, Copy)]
#[repr(C)]
pub struct KernelArguments {
    pub version: u32,
    pub count: u32,
    pub bases: *const usize,
    pub addresses: *const usize,
    pub sizes: *const usize,
    pub types: *const u64,
    pub names: *const usize,
    pub mappers: *const usize,
    pub trip_count: u64,
    flags: u64,
    pub team_counts: [u32; 3],
    pub thread_limits: [u32; 3],
    dynamic_shared_size: u32,
}

impl KernelArguments {
    /// In this version libomptarget does not add a launch environment as the first parameter.
    pub const WITHOUT_LAUNCH_ENVIRONMENT: u32 = 2;

    pub fn is_nowait(&self) -> bool {
        self.flags & 1 != 0
    }

    /// # Safety
    /// The arrays must be as the compilers pass them, for as long as the result is used.
    pub unsafe fn get_entries(&self) -> Entries {
        // SAFETY: the caller's contract.
        unsafe {
            Entries::new(
                self.count,
                [
                    self.bases,
                    self.addresses,
                    self.sizes,
                    self.mappers,
                    self.names,
                ],
                self.types,
            )
        }
    }
}

unsafe extern "C" {
    pub safe fn omp_get_default_device() -> i32;
    pub safe fn omp_get_num_devices() -> i32;
    safe fn omp_get_initial_device() -> i32;
    safe fn omp_get_mapped_ptr(address: usize, device: i32) -> usize;
    pub safe fn omp_target_alloc(size: usize, device: i32) -> usize;
    pub fn omp_target_free(address: usize, device: i32);
    pub safe fn llvm_omp_target_alloc_host(size: usize, device: i32) -> *mut u8;
    pub fn omp_target_associate_ptr(
        host: *const u8,
        address: usize,
        size: usize,
        offset: usize,
        device: i32,
    ) -> i32;
    fn omp_target_memcpy(
        to: usize,
        from: usize,
        size: usize,
        to_offset: usize,
        from_offset: usize,
        to_device: i32,
        from_device: i32,
    ) -> i32;
    pub fn __tgt_target_kernel(
        location: *const c_void,
        device: i64,
        team_count: i32,
        thread_limit: i32,
        kernel: *const c_void,
        arguments: &mut KernelArguments,
    ) -> i32;
    pub fn __tgt_target_data_update_mapper(
        location: *const c_void,
        device: i64,
        count: i32,
        bases: *const *mut u64,
        addresses: *const *mut u64,
        sizes: *const i64,
        map_types: *const u64,
        names: *const c_void,
        mappers: *const c_void,
    );
}

pub fn find_device_address(address: usize, device: i32) -> Option<usize> {
    Some(omp_get_mapped_ptr(address, device)).filter(|&it| it != 0)
}

/// # Safety
/// The device must have room for `value` at `address`, which no kernel is using.
pub unsafe fn write_to_device<T: ?Sized>(address: usize, value: &T, device: i32) -> Option<()> {
    let source = core::ptr::from_ref(value).expose_provenance();
    // SAFETY: the caller's contract.
    (unsafe {
        omp_target_memcpy(
            address,
            source,
            size_of_val(value),
            0,
            0,
            device,
            omp_get_initial_device(),
        )
    } == 0)
        .then_some(())
}

/// # Safety
/// The device must have a valid `T` at `address`.
pub unsafe fn read_from_device<T>(address: usize, value: &mut T, device: i32) -> Option<()> {
    let target = core::ptr::from_mut(value).expose_provenance();
    // SAFETY: the caller's contract.
    (unsafe {
        omp_target_memcpy(
            target,
            address,
            size_of::<T>(),
            0,
            0,
            omp_get_initial_device(),
            device,
        )
    } == 0)
        .then_some(())
}
