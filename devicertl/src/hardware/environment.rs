//! The structures that the compiler and the host library hand to the runtime.

pub use abi::layout::{Ident, IdentFlags, ImageRecord, KernelEnvironment, LaunchEnvironment, Mode};
use core::ffi::c_void;
use core::mem::offset_of;
use static_assertions::const_assert_eq;

/// A host function's address and its device twin's.
#[repr(C)]
pub struct IndirectCall {
    host: *mut c_void,
    device: *mut c_void,
}
const_assert_eq!(size_of::<IndirectCall>(), 16);

/// What the host writes when it loads the image.
#[repr(C)]
pub struct DeviceEnvironment {
    debug_kind: u32,
    pub devices: u32,
    pub device_number: u32,
    dynamic_shared_size: u32,
    pub clock_frequency: u64,
    /// Sorted by host address.
    indirect_calls: *const IndirectCall,
    indirect_call_count: usize,
    pub hardware_parallelism: u64,
}
const_assert_eq!(size_of::<DeviceEnvironment>(), 48);
const_assert_eq!(offset_of!(DeviceEnvironment, clock_frequency), 16);
const_assert_eq!(offset_of!(DeviceEnvironment, hardware_parallelism), 40);

unsafe extern "C" {
    safe static __omp_rtl_device_environment: DeviceEnvironment;
    safe static __omp_rtl_debug_kind: u32;
    safe static __devicertl_image: ImageRecord;
}

#[inline]
pub fn get_image_record() -> &'static ImageRecord {
    &__devicertl_image
}

#[inline]
pub fn device() -> &'static DeviceEnvironment {
    &__omp_rtl_device_environment
}

/// Whether the program was built with `-fopenmp-target-debug`; a constant once it is linked.
#[inline]
pub fn assertions_enabled() -> bool {
    __omp_rtl_debug_kind & 1 != 0
}

impl DeviceEnvironment {
    /// The device address of the function at `address` on the host, or else `address` itself.
    #[inline]
    pub fn device_function(&self, address: *mut c_void) -> *mut c_void {
        if self.indirect_calls.is_null() {
            return address;
        }
        // SAFETY: the host keeps the table alive for as long as the image.
        let table =
            unsafe { core::slice::from_raw_parts(self.indirect_calls, self.indirect_call_count) };
        let found = table.binary_search_by_key(&address, |call| call.host);
        let call = found.ok().and_then(|index| table.get(index));
        call.map_or(address, |call| call.device)
    }
}
