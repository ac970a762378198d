//! The heap: OpenMP's allocators, C's `malloc`, and C++'s aligned `new`.

use crate::Gpu;
use core::ptr::null_mut;
use devicertl::execution::icv;
use devicertl::memory::allocator::{Handle, Trait};
use devicertl::memory::size_class::PAGE_SIZE;
use devicertl::memory::{allocator, heap, icv_change};

/// # Safety
/// `traits` must point to `count` of them.
unsafe fn create(count: i32, traits: *const Trait) -> Handle {
    allocator::create::<Gpu>(if count > 0 {
        core::slice::from_raw_parts(traits, count as usize)
    } else {
        &[]
    })
}

/// A block is aligned to the powers of two that divide its size, up to a page.
fn allocate_aligned(size: usize, alignment: usize) -> *mut u8 {
    if !alignment.is_power_of_two() || alignment > PAGE_SIZE {
        return null_mut();
    }
    let size = size.max(1).saturating_add(alignment - 1) & !(alignment - 1);
    heap::allocate_exported::<Gpu>(size)
}

/// C++'s `new` must not return null.
fn allocate_object(size: usize, alignment: usize) -> *mut u8 {
    heap::expect_block::<Gpu>(allocate_aligned(size, alignment), size)
}

entry_points! {
    fn omp_init_allocator(_space: usize, count: i32, traits: *const Trait) -> Handle { create(count, traits) }
    /// Fortran's, which takes its arguments by reference.
    fn omp_init_allocator_(_space: *const usize, count: *const i32, traits: *const Trait) -> Handle { create(*count, traits) }
    fn omp_destroy_allocator(handle: Handle) { allocator::destroy::<Gpu>(handle) }
    fn omp_set_default_allocator(handle: Handle) {
        icv_change::change::<Gpu>(|icvs| icvs.allocator = handle.max(allocator::DEFAULT))
    }
    fn omp_get_default_allocator() -> Handle { icv::current::<Gpu>().allocator }

    fn omp_alloc(size: usize, handle: Handle) -> *mut u8 { allocator::allocate::<Gpu>(size, 1, handle) }
    fn omp_aligned_alloc(alignment: usize, size: usize, handle: Handle) -> *mut u8 { allocator::allocate::<Gpu>(size, alignment, handle) }
    fn omp_calloc(count: usize, size: usize, handle: Handle) -> *mut u8 { allocator::allocate_zeroed::<Gpu>(count, size, 1, handle) }
    fn omp_aligned_calloc(alignment: usize, count: usize, size: usize, handle: Handle) -> *mut u8 {
        allocator::allocate_zeroed::<Gpu>(count, size, alignment, handle)
    }
    fn omp_realloc(old: *mut u8, size: usize, handle: Handle, _old_handle: Handle) -> *mut u8 {
        allocator::reallocate::<Gpu>(old, size, handle)
    }
    fn omp_free(memory: *mut u8, _: Handle) { allocator::free::<Gpu>(memory) }

    fn __kmpc_alloc(_: i32, size: usize, handle: *mut u8) -> *mut u8 { allocator::allocate::<Gpu>(size, 1, handle.addr()) }
    fn __kmpc_aligned_alloc(_: i32, alignment: usize, size: usize, handle: *mut u8) -> *mut u8 {
        allocator::allocate::<Gpu>(size, alignment, handle.addr())
    }
    fn __kmpc_free(_: i32, memory: *mut u8, _handle: *mut u8) { allocator::free::<Gpu>(memory) }

    #[linkage = "weak"]
    fn malloc(size: usize) -> *mut u8 { heap::allocate_exported::<Gpu>(size) }
    #[unsafe(link_section = "devicertl.any_thread")]
    fn __devicertl_check_allocation(has_failed: bool, size: usize) {
        if has_failed {
            heap::fail_exhausted::<Gpu>(size)
        }
    }
    #[linkage = "weak"]
    fn aligned_alloc(alignment: usize, size: usize) -> *mut u8 { allocate_aligned(size, alignment) }
    #[linkage = "weak"]
    fn calloc(count: usize, size: usize) -> *mut u8 {
        let total_size = count.saturating_mul(size);
        let block = heap::allocate_exported::<Gpu>(total_size);
        if !block.is_null() {
            heap::zero(block, total_size);
        }
        block
    }
    #[linkage = "weak"]
    fn realloc(old: *mut u8, size: usize) -> *mut u8 {
        let capacity = if old.is_null() { 0 } else { heap::get_capacity(old) };
        if size <= capacity && size > capacity / 2 {
            return old;
        }
        let new = heap::allocate_exported::<Gpu>(size);
        if new.is_null() {
            return if size <= capacity { old } else { new };
        }
        if !old.is_null() {
            heap::copy(new, old, capacity.min(size));
        }
        heap::free_exported::<Gpu>(old);
        new
    }
    #[linkage = "weak"]
    fn free(block: *mut u8) { heap::free_exported::<Gpu>(block) }

    // clang's own <new> defines the forms that take no alignment.
    #[linkage = "weak"]
    fn _ZnwmSt11align_val_t(size: usize, alignment: usize) -> *mut u8 { allocate_object(size, alignment) }
    #[linkage = "weak"]
    fn _ZnamSt11align_val_t(size: usize, alignment: usize) -> *mut u8 { allocate_object(size, alignment) }
    #[linkage = "weak"]
    fn _ZdlPvSt11align_val_t(block: *mut u8, _alignment: usize) { heap::free_exported::<Gpu>(block) }
    #[linkage = "weak"]
    fn _ZdaPvSt11align_val_t(block: *mut u8, _alignment: usize) { heap::free_exported::<Gpu>(block) }
    #[linkage = "weak"]
    fn _ZdlPvmSt11align_val_t(block: *mut u8, _size: usize, _alignment: usize) { heap::free_exported::<Gpu>(block) }
    #[linkage = "weak"]
    fn _ZdaPvmSt11align_val_t(block: *mut u8, _size: usize, _alignment: usize) { heap::free_exported::<Gpu>(block) }
}
