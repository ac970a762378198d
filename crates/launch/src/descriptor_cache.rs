//! Device copies of Fortran array descriptors, found by their contents.
//!
//! flang copies each descriptor to the device for every launch. A copy here never changes, so any number
//! of kernels that only read it can share it. Once the table is full, further descriptors are not kept.

use crate::omptarget::{omp_target_alloc, write_to_device};
use core::ptr::NonNull;

/// Room for an array of rank 8 and a derived type.
pub type Contents = [usize; 32];
/// Holds a descriptor's version, so it is 0 only in a free slot.
pub const VERSION_WORD: usize = 2;
const SLOT_BITS: u32 = 12;
const MAX_PROBE_COUNT: usize = 8;

/// Zeroed memory is its first value.
pub struct DescriptorCache {
    /// An open-addressed table.
    slots: Option<NonNull<Contents>>,
    /// The device's copy of that table.
    mirror: usize,
}

impl DescriptorCache {
    /// The device address of a copy of `contents`.
    pub fn find_or_insert(&mut self, contents: &Contents, device: i32) -> Option<usize> {
        if self.mirror == 0 {
            // SAFETY: this has no preconditions.
            let allocate = || unsafe { libc::calloc(1 << SLOT_BITS, size_of::<Contents>()) };
            self.slots = self.slots.or_else(|| NonNull::new(allocate().cast()));
            self.mirror = Some(omp_target_alloc(size_of::<Contents>() << SLOT_BITS, device))
                .filter(|&it| it != 0)?;
        }
        let hash = contents.iter().fold(0_usize, |hash, word| {
            (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        for probe in 0..MAX_PROBE_COUNT {
            let index = ((hash >> (usize::BITS - SLOT_BITS)) + probe) % (1 << SLOT_BITS);
            let address = self.mirror + index * size_of::<Contents>();
            // SAFETY: the index is within both tables, and no kernel uses a free slot.
            unsafe {
                let slot = self.slots?.add(index).as_mut();
                if slot[VERSION_WORD] == 0 {
                    write_to_device(address, contents, device)?;
                    *slot = *contents;
                }
                if slot == contents {
                    return Some(address);
                }
            }
        }
        None
    }
}
