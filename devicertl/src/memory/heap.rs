//! The device heap, which has no locks.
//!
//! All blocks that touch a page have one size class, and the page is free again once they are.
//! Blocks within a page fill the arena from its start, and larger ones from its end.

use crate::execution::mode;
use crate::hardware::heap_address::Unit;
use crate::hardware::{diagnostics, warp};
use crate::memory::arena::{Arena, Page};
use crate::memory::size_class::{
    MIN_BLOCK_SIZE, PAGE_SIZE, PAGE_UNITS, Placement, SizeClass, count_units,
};
use crate::{Axis, LaneMask, Runtime};
use core::ops::Range;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, fence};

/// For each size class, the page that last had room.
static HINTS: [AtomicU32; 256] = [const { AtomicU32::new(0) }; 256];

/// Tries `attempt` on candidates below `count` until it succeeds, starting with `first`. Random ones
/// from a window that doubles follow: they spread a burst of callers, yet keep to low numbers. Then
/// all are tried in turn.
#[inline(always)]
fn search<T: Runtime, R>(
    count: u32,
    first: u32,
    mut attempt: impl FnMut(u32) -> Option<R>,
) -> Option<R> {
    const RANDOM_ATTEMPTS: u32 = 48;
    let thread = T::block_id(Axis::X) << 10 | T::thread_id(Axis::X);
    let mut seed = thread.wrapping_mul(0x9e37_79b9);
    seed ^= seed >> 15;
    let mut candidate = first;
    for round in 0..=RANDOM_ATTEMPTS + count {
        if candidate < count
            && let Some(found) = attempt(candidate)
        {
            return Some(found);
        }
        seed = seed.wrapping_mul(0x2c92_77b5).wrapping_add(0xac56_4b05);
        let window = (4_u32 << round.min(24)).min(count);
        candidate = if round < RANDOM_ATTEMPTS {
            ((u64::from(seed) * u64::from(window)) >> u32::BITS) as u32
        } else if candidate + 1 < count {
            candidate + 1
        } else {
            0
        };
    }
    None
}

/// A block of at least `size` bytes, or null if the heap has no room. It is aligned to the largest
/// power of two that divides `size`, from [`MIN_BLOCK_SIZE`] up to [`PAGE_SIZE`].
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub fn allocate<T: Runtime>(size: usize) -> *mut u8 {
    mode::prevent_spmdization();
    let arena = Arena::own();
    if size.max(1) > arena.page_count() as usize * PAGE_SIZE {
        return null_mut();
    }
    let units = count_units(size);
    let class = SizeClass::new(units);
    let offset = if class.placement() == Placement::InPage {
        allocate_in_page::<T>(arena, class)
    } else {
        allocate_across_pages::<T>(class, units)
    };
    fence(Acquire);
    offset.map_or(null_mut(), |offset| arena.locate(offset))
}

/// The lanes that request the same class get their blocks from one reservation.
#[inline(always)]
fn allocate_in_page<T: Runtime>(arena: Arena, class: SizeClass) -> Option<u32> {
    let (active, capacity) = (T::active_mask(), PAGE_UNITS / class.units());
    let (mut waiting, mut offset) = (active, None);
    while waiting != T::Mask::NONE {
        // SAFETY: the active lanes all see the same `waiting`, so they run this loop together. The
        // search yields only pages below its count.
        unsafe {
            let leader = waiting.first();
            let served_class = T::shuffle(active, class.0, leader);
            let group = T::ballot(active, class.0 == served_class) & waiting;
            let (mut page, mut range) = (0, 0);
            if T::lane_id() == leader {
                let hint = &HINTS[class.0 as usize % HINTS.len()];
                let first = hint.load(Relaxed);
                let reserve = |index| {
                    let page = arena.get_page(index);
                    Some((index, page.reserve(class, capacity, group.count())?))
                };
                if let Some((found, (before, granted))) =
                    search::<T, _>(arena.page_count(), first, reserve)
                {
                    (page, range) = (found, before << 16 | granted);
                    if found != first {
                        hint.store(found, Relaxed);
                    }
                }
                // The page may have held blocks of another class.
                fence(Acquire);
            }
            T::sync_warp(active);
            let page = T::shuffle(active, page, leader);
            let range = T::shuffle(active, range, leader);
            let (before, granted, rank) = (range >> 16, range & 0xffff, warp::rank::<T>(group));
            let is_served = group & T::Mask::only(T::lane_id()) != T::Mask::NONE && rank < granted;
            if is_served {
                let index = take_block(arena.get_page(page), capacity, before + rank);
                offset = Some(page * PAGE_UNITS + index * class.units());
            }
            waiting = waiting
                & !if granted == 0 {
                    group
                } else {
                    T::ballot(active, is_served)
                };
        }
    }
    offset
}

/// Takes one of the page's `capacity` blocks, for which the caller has a reservation. Tries `index`
/// first, and returns the index taken.
#[inline]
fn take_block(page: Page, capacity: u32, mut index: u32) -> u32 {
    loop {
        let bit = index % u32::BITS;
        let previous = page.get_bitmap_word(index).fetch_or(1 << bit, Relaxed) >> bit;
        if previous & 1 == 0 {
            return index;
        }
        // On to the next block that was free in this word, or else to the next word.
        index += previous.trailing_ones();
        if index >= capacity {
            index = 0;
        }
    }
}

/// A block's position in its arena, in units.
#[derive(Clone, Copy)]
struct Extent {
    start: u32,
    units: u32,
}

impl Extent {
    #[inline]
    fn pages(self) -> Range<u32> {
        self.start / PAGE_UNITS..(self.start + self.units - 1) / PAGE_UNITS + 1
    }

    /// The block's number among those that start in its first page.
    #[inline]
    fn index_in_page(self) -> u32 {
        self.start % PAGE_UNITS / self.units.max(1)
    }
}

/// Blocks lie at multiples of their size from the arena's end, so equal ones leave no gaps. Failing
/// that, a block of whole pages may start at any page.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn allocate_across_pages<T: Runtime>(class: SizeClass, units: u32) -> Option<u32> {
    let arena = Arena::own();
    let last_start = arena.unit_count().checked_sub(units)?;
    let mut spacing = units.max(1);
    loop {
        let claim = |candidate: u32| {
            let start = last_start - candidate * spacing;
            // SAFETY: the extent ends within the arena.
            unsafe { claim_extent(arena, class, Extent { start, units }) }.then_some(start)
        };
        let start = search::<T, _>(last_start / spacing + 1, 0, claim);
        if start.is_some() || class != SizeClass::WHOLE_PAGES || spacing == PAGE_UNITS {
            return start;
        }
        spacing = PAGE_UNITS;
    }
}

/// # Safety
/// `extent` must lie within `arena`.
#[inline(always)]
unsafe fn claim_extent(arena: Arena, class: SizeClass, extent: Extent) -> bool {
    let is_exclusive = class == SizeClass::WHOLE_PAGES;
    // Each thread that competes for a tile counts, until it has lost.
    let capacity = if is_exclusive { 1 } else { 1 << 23 };
    let (pages, index) = (extent.pages(), extent.index_in_page());
    let word = arena.get_page(pages.start).get_bitmap_word(index);
    let bit = 1 << (index % u32::BITS);
    // Looking at both ends first spares most attempts on an extent that overlaps another.
    if word.load(Relaxed) & bit != 0 || !arena.get_page(pages.end - 1).has_room(class, capacity) {
        return false;
    }
    let reserve = |&page: &u32| arena.get_page(page).reserve(class, capacity, 1).is_some();
    let end = pages.start + pages.clone().take_while(reserve).count() as u32;
    fence(Acquire);
    let mark = if is_exclusive { extent.units } else { bit };
    let is_claimed = end == pages.end && word.fetch_or(mark, Relaxed) & mark == 0;
    if !is_claimed {
        (pages.start..end).for_each(|page| arena.get_page(page).release());
    }
    is_claimed
}

/// A block of at least `size` bytes. Stops the kernel if the heap has no room.
#[inline(always)]
pub fn allocate_or_fail<T: Runtime>(size: usize) -> *mut u8 {
    expect_block::<T>(allocate::<T>(size), size)
}

/// Stops the kernel if `block`, the result of a request for `size` bytes, is null. Every lane that
/// shares the block must call this: on AMD the others may run on before one lane has stopped.
#[inline(always)]
pub fn expect_block<T: Runtime>(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        fail_exhausted::<T>(size);
    }
    block
}

#[inline(always)]
pub fn fail_exhausted<T: Runtime>(size: usize) -> ! {
    let format = c"devicertl: the device heap of %lu bytes has no room for %lu more; \
                   raise it with DEVICERTL_HEAP_SIZE(bytes) from <devicertl.h>\n";
    let values = [Arena::own().size() as u64, size as u64, 0, 0];
    // SAFETY: the format takes two numbers.
    unsafe { diagnostics::fail_with::<T>(format, values) }
}

/// [`allocate`] for the program, which may free the block in a kernel of another image.
#[inline(always)]
pub fn allocate_exported<T: Runtime>(size: usize) -> *mut u8 {
    let block = allocate::<T>(size);
    if !block.is_null() {
        // SAFETY: the block lies in a page.
        unsafe { Arena::own().sign() };
    }
    block
}

/// # Safety
/// `address` must point into a live block of `arena`, at most one page after its start.
#[inline(always)]
unsafe fn find_extent(arena: Arena, address: *mut u8) -> (Extent, SizeClass) {
    let offset = arena.get_offset(address);
    let page = arena.get_page(offset / PAGE_UNITS);
    let (class, in_page) = (page.class(), offset % PAGE_UNITS);
    let units = class.units();
    let (start, units) = match class.placement() {
        Placement::InPage => (offset - in_page % units, units),
        Placement::Tiled => {
            let remainder = (arena.unit_count() - 1 - offset) % units;
            (offset + remainder + 1 - units, units)
        }
        Placement::WholePages => (offset - in_page, page.get_bitmap_word(0).load(Relaxed)),
    };
    (Extent { start, units }, class)
}

/// The size of a block in bytes.
///
/// # Safety
/// `block` must be live and from [`allocate_exported`], in any image.
#[inline]
pub unsafe fn get_capacity(block: *mut u8) -> usize {
    find_extent(Arena::find_owner(block), block).0.units as usize * MIN_BLOCK_SIZE
}

/// # Safety
/// `block` must point into the first page of a live block from this image's [`allocate`].
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub unsafe fn free<T: Runtime>(block: *mut u8) {
    diagnostics::check::<T>(
        || Arena::own().contains(block.addr()),
        c"memory that is not from the device heap was freed",
    );
    free_in::<T>(Arena::own(), block)
}

/// # Safety
/// `block` must be null, or point into the first page of a live block from any image's
/// [`allocate_exported`].
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub unsafe fn free_exported<T: Runtime>(block: *mut u8) {
    if !block.is_null() {
        free_in::<T>(Arena::find_owner(block), block)
    }
}

/// # Safety
/// `block` must point into the first page of a live block of `arena`.
#[inline(always)]
unsafe fn free_in<T: Runtime>(arena: Arena, block: *mut u8) {
    mode::prevent_spmdization();
    let (extent, class) = find_extent(arena, block);
    let (pages, index) = (extent.pages(), extent.index_in_page());
    let mark = if class == SizeClass::WHOLE_PAGES {
        u32::MAX
    } else {
        1 << (index % u32::BITS)
    };
    fence(Release);
    let word = arena.get_page(pages.start).get_bitmap_word(index);
    let previous = word.fetch_and(!mark, Relaxed);
    diagnostics::check::<T>(
        || previous & mark != 0,
        c"a block of the device heap was freed twice",
    );
    // The bitmap must be clear before the page can be seen as free.
    fence(Release);
    pages.for_each(|page| arena.get_page(page).release());
}

/// Zeroes the first `size` bytes of a block, a unit at a time.
///
/// # Safety
/// `block` must be aligned to a unit, and own every unit that those bytes touch.
#[inline]
pub unsafe fn zero(block: *mut u8, size: usize) {
    let unit_count = size.div_ceil(MIN_BLOCK_SIZE);
    block.cast::<Unit>().write_bytes(0, unit_count);
}

/// Copies the first `size` bytes of one block to another, a unit at a time.
///
/// # Safety
/// Both must be aligned to a unit, and own every unit that those bytes touch.
#[inline]
pub unsafe fn copy(to: *mut u8, from: *const u8, size: usize) {
    let unit_count = size.div_ceil(MIN_BLOCK_SIZE);
    to.cast::<Unit>()
        .copy_from_nonoverlapping(from.cast(), unit_count);
}
