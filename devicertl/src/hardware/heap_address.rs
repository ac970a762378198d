//! Where the heap is. State in shared memory refers to its blocks by 32-bit offsets.

/// The heap's smallest block.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Unit([u32; 4]);

impl Unit {
    pub const ZERO: Unit = Unit([0; 4]);
}

// Weak, so that `DEVICERTL_HEAP_SIZE` can replace them.
unsafe extern "C" {
    static mut __devicertl_heap: [Unit; 0];
    safe static __devicertl_heap_size: usize;
}

#[inline]
pub fn get_base() -> *mut u8 {
    (&raw mut __devicertl_heap).cast()
}

#[inline]
pub fn get_size() -> usize {
    __devicertl_heap_size
}

/// The address that lies `offset` units into this image's heap.
#[inline]
pub fn at_offset(offset: u32) -> *mut u8 {
    get_base().wrapping_add(offset as usize * size_of::<Unit>())
}

/// The inverse of [`at_offset`]. No block is at offset 0.
#[inline]
pub fn offset_of(block: *mut u8) -> u32 {
    ((block.addr() - get_base().addr()) / size_of::<Unit>()) as u32
}
