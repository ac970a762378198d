//! The generic address space.
//!
//! A global address is an address of this process. Shared memory, private memory and code lie in
//! 4 GiB apertures above every such address. A pointer into the shared or private address space
//! is the low half of its generic address.

pub const SHARED: u64 = 1 << 48;
pub const PRIVATE: u64 = 2 << 48;
const CODE: u64 = 3 << 48;

/// A private address holds its thread's number above this many bits of stack offset.
pub const OFFSET_BITS: u32 = 22;
const FUNCTION_ALIGNMENT: u64 = 16;

pub fn aperture(address: u64) -> u64 {
    address & !0xffff_ffff
}

pub fn private(thread: u32, offset: u64) -> u64 {
    PRIVATE | (u64::from(thread) << OFFSET_BITS) | offset
}

pub fn private_thread(address: u64) -> u32 {
    address as u32 >> OFFSET_BITS
}

pub fn private_offset(address: u64) -> u64 {
    address & ((1 << OFFSET_BITS) - 1)
}

pub fn function(index: usize) -> u64 {
    CODE + index as u64 * FUNCTION_ALIGNMENT
}

pub fn function_index(address: u64) -> Option<usize> {
    (aperture(address) == CODE && address.is_multiple_of(FUNCTION_ALIGNMENT))
        .then(|| ((address - CODE) / FUNCTION_ALIGNMENT) as usize)
}
