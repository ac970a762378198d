//! The memory of one image's heap: its layout, and the state of each page.
//!
//! ```text
//! state words | bitmaps | padding | signature | page 0 ... page n-1 | signature
//! ```
//!
//! All-zero memory is an empty arena, so nothing has to initialize it.

use crate::hardware::heap_address;
use crate::memory::size_class::{MIN_BLOCK_SIZE, PAGE_SIZE, PAGE_UNITS, SizeClass};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize, fence};

const BITMAP_WORDS: usize = (PAGE_UNITS / u32::BITS) as usize;
/// The state word and the bitmap of one page.
const METADATA_SIZE: usize = (1 + BITMAP_WORDS) * size_of::<u32>();

/// A state word is the page's size class above the number of blocks that use the page or are being
/// requested. A page whose count is 0 is free.
const CLASS_SHIFT: u32 = 24;
const COUNT_MASK: u32 = (1 << CLASS_SHIFT) - 1;

/// Lets another image find the arena of a block. One ends at the first page, and one starts after
/// the last.
#[repr(C)]
struct Signature {
    /// [`Signature::compute_checksum`], which no copy of a signature in a user's block matches.
    checksum: AtomicUsize,
    base: AtomicPtr<u8>,
    size: AtomicUsize,
}

impl Signature {
    #[inline]
    fn compute_checksum(&self) -> usize {
        core::ptr::from_ref(self).addr() ^ 0xd3a1_9c47_e60b_5f82
    }

    #[inline]
    fn is_valid(&self) -> bool {
        self.checksum.load(Relaxed) == self.compute_checksum()
    }
}

#[derive(Clone, Copy)]
pub struct Arena {
    base: *mut u8,
    size: usize,
}

impl Arena {
    /// The arena of the calling kernel's image.
    #[inline]
    pub fn own() -> Self {
        Self {
            base: heap_address::get_base(),
            size: heap_address::get_size(),
        }
    }

    /// The arena of `block`, which a kernel of another shared library may have allocated. The time
    /// to find that grows with the block's distance from the nearer end of its arena.
    ///
    /// # Safety
    /// `block` must point into a live block of an arena that has called [`Arena::sign`].
    #[inline(always)]
    pub unsafe fn find_owner(block: *mut u8) -> Self {
        if Self::own().contains(block.addr()) {
            return Self::own();
        }
        let mut below = block.map_addr(|address| address & !(PAGE_SIZE - 1));
        let mut above = below.wrapping_add(PAGE_SIZE);
        loop {
            for signature in Self::locate_signatures(below, above) {
                if (*signature).is_valid() {
                    fence(Acquire);
                    return Self {
                        base: (*signature).base.load(Relaxed),
                        size: (*signature).size.load(Relaxed),
                    };
                }
            }
            (below, above) = (below.wrapping_sub(PAGE_SIZE), above.wrapping_add(PAGE_SIZE));
        }
    }

    #[inline]
    fn locate_signatures(start: *mut u8, end: *mut u8) -> [*const Signature; 2] {
        [start.cast::<Signature>().wrapping_sub(1), end.cast()].map(<*mut _>::cast_const)
    }

    /// Writes the signatures, unless they are there.
    ///
    /// # Safety
    /// The arena must have at least one page.
    #[inline]
    pub unsafe fn sign(self) {
        let (start, end) = (self.locate(0), self.locate(self.unit_count()));
        for signature in Self::locate_signatures(start, end).map(|it| &*it) {
            if !signature.is_valid() {
                signature.base.store(self.base, Relaxed);
                signature.size.store(self.size, Relaxed);
                fence(Release);
                let checksum = signature.compute_checksum();
                signature.checksum.store(checksum, Relaxed);
            }
        }
    }

    #[inline]
    pub fn base(self) -> *mut u8 {
        self.base
    }

    #[inline]
    pub fn size(self) -> usize {
        self.size
    }

    #[inline]
    pub fn contains(self, address: usize) -> bool {
        address.wrapping_sub(self.base.addr()) < self.size
    }

    #[inline]
    pub fn page_count(self) -> u32 {
        // Offsets have 32 bits, and aligning the first page may waste one.
        let overhead = PAGE_SIZE + 2 * size_of::<Signature>();
        let size = self.size.min(MIN_BLOCK_SIZE << u32::BITS);
        (size.saturating_sub(overhead) / (PAGE_SIZE + METADATA_SIZE)) as u32
    }

    #[inline]
    pub fn unit_count(self) -> u32 {
        self.page_count() * PAGE_UNITS
    }

    /// The address that lies `offset` units after the start of the first page.
    #[inline]
    pub fn locate(self, offset: u32) -> *mut u8 {
        let metadata_size = self.page_count() as usize * METADATA_SIZE + size_of::<Signature>();
        let first = self.base.wrapping_add(metadata_size);
        let padding = first.addr().wrapping_neg() % PAGE_SIZE;
        first.wrapping_add(padding + offset as usize * MIN_BLOCK_SIZE)
    }

    /// The inverse of [`Arena::locate`].
    #[inline]
    pub fn get_offset(self, address: *mut u8) -> u32 {
        ((address.addr() - self.locate(0).addr()) / MIN_BLOCK_SIZE) as u32
    }

    /// # Safety
    /// `index` must be below the page count.
    #[inline]
    pub unsafe fn get_page(self, index: u32) -> Page {
        Page { arena: self, index }
    }
}

#[derive(Clone, Copy)]
pub struct Page {
    arena: Arena,
    index: u32,
}

impl Page {
    #[inline]
    fn get_word(self, index: usize) -> &'static AtomicU32 {
        // SAFETY: the front of the arena holds nothing but these words, and lasts as long as any
        // kernel that can name it.
        unsafe { AtomicU32::from_ptr(self.arena.base.cast::<u32>().wrapping_add(index)) }
    }

    #[inline]
    fn state(self) -> &'static AtomicU32 {
        self.get_word(self.index as usize)
    }

    /// The word with the bit that says whether the page's block number `block_index` is allocated.
    /// For a block of whole pages, the first page's first word is its size in units instead.
    #[inline]
    pub fn get_bitmap_word(self, block_index: u32) -> &'static AtomicU32 {
        let bitmap = self.arena.page_count() as usize + self.index as usize * BITMAP_WORDS;
        self.get_word(bitmap + (block_index % PAGE_UNITS / u32::BITS) as usize)
    }

    #[inline]
    pub fn class(self) -> SizeClass {
        SizeClass(self.state().load(Relaxed) >> CLASS_SHIFT)
    }

    /// Whether the page is free, or has fewer than `capacity` blocks and all of `class`.
    #[inline]
    pub fn has_room(self, class: SizeClass, capacity: u32) -> bool {
        let state = self.state().load(Relaxed);
        state & COUNT_MASK == 0 || state ^ class.0 << CLASS_SHIFT < capacity
    }

    /// Reserves up to `requested` of the page's `capacity` blocks of `class`. Returns how many were
    /// reserved before, and how many more are now.
    #[inline]
    pub fn reserve(self, class: SizeClass, capacity: u32, requested: u32) -> Option<(u32, u32)> {
        let mut state = self.state().load(Relaxed);
        if state & COUNT_MASK == 0 {
            let granted = requested.min(capacity);
            let new = class.0 << CLASS_SHIFT | granted;
            match self.state().compare_exchange(state, new, Relaxed, Relaxed) {
                Ok(_) => return Some((0, granted)),
                Err(newer) => state = newer,
            }
        }
        // For any other class this exceeds the capacity.
        let count_blocks = |state: u32| state ^ class.0 << CLASS_SHIFT;
        if count_blocks(state) >= capacity {
            return None;
        }
        // Adding and taking back the excess never retries, however many warps ask at once.
        let before = count_blocks(self.state().fetch_add(requested, Relaxed));
        let granted = requested.min(capacity.saturating_sub(before));
        if granted < requested {
            self.state().fetch_sub(requested - granted, Relaxed);
        }
        (granted != 0).then_some((before, granted))
    }

    /// Cancels the reservation of one block.
    #[inline]
    pub fn release(self) {
        self.state().fetch_sub(1, Relaxed);
    }
}
