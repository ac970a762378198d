//! What the library knows and keeps for one device.

use crate::configure::read_setting;
use crate::cuda;
use crate::descriptor_cache::DescriptorCache;
use crate::grid::Capacity;
use crate::omptarget::{find_device_address, omp_get_num_devices, read_from_device};
use crate::workspace::Pool;
use abi::layout::{KernelFlags, KernelRecord, KernelState};

/// Zeroed memory is its first value.
pub struct DeviceState {
    pub number: i32,
    is_prepared: bool,
    /// The emulator's sanitizer needs an allocation for each variable, to check its bounds.
    pub is_sanitized: bool,
    pub capacity: Capacity,
    pub workspaces: Pool,
    pub descriptors: DescriptorCache,
}

impl DeviceState {
    /// Reads the kernel's record, before its first launch. `None` where the kernel will not run on a
    /// GPU, or under unified memory, where libomptarget overwrites the record with the host's zeros.
    pub fn describe_kernel(
        &mut self,
        number: i32,
        state: &mut KernelState,
    ) -> Option<KernelRecord> {
        let (mapped, record) = (
            (&raw const state.mapped).addr(),
            state.records.get_mut(number as usize)?,
        );
        if record.flags.is_empty() || !self.is_prepared {
            let address =
                (number < omp_get_num_devices()).then(|| find_device_address(mapped, number))??;
            // SAFETY: the pass has mapped this variable to the kernel's record.
            unsafe { read_from_device(address, record, number) }?;
            record.flags |= KernelFlags::IS_READ;
            if !core::mem::replace(&mut self.is_prepared, true) {
                // The copy has made the device's context this thread's current one.
                let resident_thread_count = record
                    .flags
                    .contains(KernelFlags::IS_NVIDIA)
                    .then(cuda::prepare_context)
                    .flatten();
                self.is_sanitized = read_setting(c"DEVICERTL_SANITIZE").is_some_and(|it| it != 0);
                (self.number, self.capacity) =
                    (number, Capacity::new(resident_thread_count.unwrap_or(0)));
            }
        }
        record
            .flags
            .contains(KernelFlags::HAS_LAUNCH_ENVIRONMENT)
            .then_some(*record)
    }
}
