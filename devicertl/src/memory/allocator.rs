//! OpenMP's allocators and their traits. All of them draw on the device heap.

use crate::Runtime;
use crate::execution::icv;
use crate::hardware::diagnostics;
use crate::memory::arena::Arena;
use crate::memory::heap;
use crate::memory::size_class::{MIN_BLOCK_SIZE, PAGE_SIZE};
use core::ptr::{null, null_mut};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;
use static_assertions::const_assert_eq;

/// A predefined allocator's number, or the address of an [`Allocator`].
pub type Handle = usize;
pub const NULL: Handle = 0;
pub const DEFAULT: Handle = icv::DEFAULT_ALLOCATOR;

/// `omp_alloctrait_t`.
#[repr(C)]
pub struct Trait {
    key: u32,
    value: usize,
}
const_assert_eq!(size_of::<Trait>(), 16);

const KEY_ALIGNMENT: u32 = 2;
const KEY_POOL_SIZE: u32 = 4;
const KEY_FALLBACK: u32 = 5;
const KEY_FALLBACK_DATA: u32 = 6;
const VALUE_DEFAULT: usize = usize::MAX;
const FALLBACK_DEFAULT_MEMORY: usize = 11;
const FALLBACK_NULL: usize = 12;
const FALLBACK_ABORT: usize = 13;
const FALLBACK_ALLOCATOR: usize = 14;

struct Allocator {
    alignment: usize,
    pool_size: usize,
    used: AtomicUsize,
    fallback: usize,
    fallback_allocator: Handle,
}

/// Precedes each allocation, since it may be freed without naming its allocator.
struct Header {
    pool: *const Allocator,
    size: usize,
}
const_assert_eq!(size_of::<Header>(), MIN_BLOCK_SIZE);

/// An allocator with these traits, or [`NULL`] if they are not valid or the heap is full.
pub fn create<T: Runtime>(traits: &[Trait]) -> Handle {
    let value = |key: u32, default: usize| {
        traits
            .iter()
            .rfind(|given| given.key == key && given.value != VALUE_DEFAULT)
            .map_or(default, |given| given.value)
    };
    let allocator = Allocator {
        alignment: value(KEY_ALIGNMENT, 1),
        pool_size: value(KEY_POOL_SIZE, usize::MAX),
        used: AtomicUsize::new(0),
        fallback: value(KEY_FALLBACK, FALLBACK_DEFAULT_MEMORY),
        fallback_allocator: value(KEY_FALLBACK_DATA, NULL),
    };
    let lacks_fallback =
        allocator.fallback == FALLBACK_ALLOCATOR && allocator.fallback_allocator == NULL;
    if !allocator.alignment.is_power_of_two() || lacks_fallback {
        return NULL;
    }
    let place = heap::allocate::<T>(size_of::<Allocator>()).cast::<Allocator>();
    if !place.is_null() {
        // SAFETY: the block is new and large enough.
        unsafe { place.write(allocator) };
    }
    place.expose_provenance()
}

/// # Safety
/// No memory from `handle` may be live, and no thread may use it again.
pub unsafe fn destroy<T: Runtime>(handle: Handle) {
    if Arena::own().contains(handle) {
        heap::free::<T>(handle as *mut u8);
    }
}

/// # Safety
/// `pool` must be null or a live allocator that has counted `size`.
unsafe fn from_heap<T: Runtime>(size: usize, alignment: usize, pool: *const Allocator) -> *mut u8 {
    // `free` finds the block from any address in its first page.
    let offset = alignment.max(MIN_BLOCK_SIZE);
    let block = if offset < PAGE_SIZE {
        // A block is aligned to the powers of two that divide its size.
        heap::allocate_exported::<T>(size.saturating_add(2 * offset - 1) & !(offset - 1))
    } else {
        null_mut()
    };
    if block.is_null() {
        return block;
    }
    block
        .add(offset)
        .cast::<Header>()
        .sub(1)
        .write(Header { pool, size });
    block.add(offset)
}

/// `size` bytes aligned to the power of two `alignment`, or what the fallback trait gives.
///
/// # Safety
/// `handle` must not have been destroyed.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub unsafe fn allocate<T: Runtime>(
    size: usize,
    mut alignment: usize,
    mut handle: Handle,
) -> *mut u8 {
    if size == 0 {
        return null_mut();
    }
    if handle == NULL {
        handle = icv::current::<T>().allocator;
    }
    // Predefined allocators, and those made on the host, have no traits here.
    while Arena::own().contains(handle) {
        let allocator = &*(handle as *const Allocator);
        alignment = alignment.max(allocator.alignment);
        let grow = |used: usize| {
            used.checked_add(size)
                .filter(|&total| total <= allocator.pool_size)
        };
        if allocator.used.try_update(Relaxed, Relaxed, grow).is_ok() {
            let memory = from_heap::<T>(size, alignment, allocator);
            if !memory.is_null() {
                return memory;
            }
            allocator.used.fetch_sub(size, Relaxed);
        }
        handle = match allocator.fallback {
            FALLBACK_NULL => return null_mut(),
            FALLBACK_ABORT => diagnostics::fail::<T>(
                c"an allocator whose fallback is omp_atv_abort_fb has no room; raise its pool_size, \
                  or the heap's with DEVICERTL_HEAP_SIZE(bytes) from <devicertl.h>",
            ),
            FALLBACK_ALLOCATOR => allocator.fallback_allocator,
            _ => DEFAULT,
        };
    }
    from_heap::<T>(size, alignment, null())
}

/// [`allocate`] for `count` zeroed elements.
///
/// # Safety
/// As for [`allocate`].
pub unsafe fn allocate_zeroed<T: Runtime>(
    count: usize,
    size: usize,
    alignment: usize,
    handle: Handle,
) -> *mut u8 {
    let bytes = count.saturating_mul(size);
    let memory = allocate::<T>(bytes, alignment, handle);
    if !memory.is_null() {
        heap::zero(memory, bytes);
    }
    memory
}

/// Moves `old` to `size` bytes from `handle`, or with [`NULL`] from the allocator that it has.
///
/// # Safety
/// As for [`allocate`] and [`free`].
pub unsafe fn reallocate<T: Runtime>(old: *mut u8, size: usize, handle: Handle) -> *mut u8 {
    if old.is_null() {
        return allocate::<T>(size, 1, handle);
    }
    let header = old.cast::<Header>().sub(1).read();
    let own = if header.pool.is_null() {
        DEFAULT
    } else {
        header.pool as Handle
    };
    let new = allocate::<T>(size, 1, if handle == NULL { own } else { handle });
    if !new.is_null() {
        heap::copy(new, old, size.min(header.size));
    }
    if !new.is_null() || size == 0 {
        free::<T>(old);
    }
    new
}

/// # Safety
/// `memory` must be null, or live and from this module.
pub unsafe fn free<T: Runtime>(memory: *mut u8) {
    if memory.is_null() {
        return;
    }
    let header = memory.cast::<Header>().sub(1).read();
    if let Some(pool) = header.pool.as_ref() {
        pool.used.fetch_sub(header.size, Relaxed);
    }
    heap::free_exported::<T>(memory);
}
