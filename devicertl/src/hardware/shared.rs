//! Variables in a block's shared memory.
//!
//! Each is a separate global, so that a kernel keeps only those that it reads. All start
//! uninitialized, so outside this crate they offer only raw pointers and unsafe access.

use crate::hardware::optimizer::{escape, make_pointer_opaque};
use crate::hardware::target::{MAX_THREADS, MAX_WARPS};
use crate::hardware::{primitives, warp};
use crate::{Axis, LaneMask, Target};
use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

/// Declares statics of type [`Shared`], which the finishing step moves to shared memory.
#[macro_export]
macro_rules! shared {
    ($($(#[$doc:meta])* $visibility:vis static $name:ident: $value:ty;)*) => {$(
        $(#[$doc])*
        #[unsafe(link_section = "devicertl.shared")]
        $visibility static $name: $crate::hardware::shared::Shared<$value> = $crate::hardware::shared::Shared::UNINIT;
    )*};
}

/// One `V` for each block.
#[repr(transparent)]
pub struct Shared<V>(UnsafeCell<MaybeUninit<V>>);

// SAFETY: access is through raw pointers, atomics or unordered words only.
unsafe impl<V> Sync for Shared<V> {}

impl<V> Shared<V> {
    #[allow(
        clippy::declare_interior_mutable_const,
        reason = "only initialises statics"
    )]
    pub const UNINIT: Self = Self(UnsafeCell::new(MaybeUninit::uninit()));

    #[inline]
    pub fn as_ptr(&self) -> *mut V {
        self.0.get().cast()
    }

    /// For a variable that one thread stores and all then load. Where a variable has one store,
    /// OpenMPOpt would give each reader the value that it would have stored itself.
    #[inline]
    pub fn expect_other_writers(&self) {
        escape(self.as_ptr());
    }
}

/// A word to which many threads may write the same value at once. Every thread then sees the
/// value without a barrier, and the optimiser can forward it to the loads that follow.
impl Shared<u32> {
    #[inline]
    pub(crate) fn get(&self) -> u32 {
        // SAFETY: the static is in shared memory.
        unsafe { primitives::load_unordered(self.as_ptr()) }
    }

    #[inline]
    pub(crate) fn set(&self, value: u32) {
        // SAFETY: the static is in shared memory.
        unsafe { primitives::store_unordered(self.as_ptr(), value) }
    }
}

impl<V: Sync> Shared<V> {
    /// # Safety
    /// The variable must be in shared memory, `V` must consist of atomics, and each must be stored
    /// before any thread of the block reads it.
    #[inline]
    pub unsafe fn assume_init_ref(&self) -> &V {
        &*self.as_ptr()
    }
}

/// One `V` for each thread of a one-dimensional block.
pub struct PerThread<V>([V; MAX_THREADS]);

impl<V> Shared<PerThread<V>> {
    /// The element of `thread`, which is below [`MAX_THREADS`].
    #[inline]
    pub fn of(&self, thread: u32) -> *mut V {
        self.as_ptr().cast::<V>().wrapping_add(thread as usize)
    }

    pub fn mine<T: Target>(&self) -> *mut V {
        self.of(T::thread_id(Axis::X))
    }
}

/// One `V` for each warp of a one-dimensional block.
pub struct PerWarp<V>([V; MAX_WARPS]);

impl<V> Shared<PerWarp<V>> {
    pub fn mine<T: Target>(&self) -> *mut V {
        self.as_ptr()
            .cast::<V>()
            .wrapping_add(warp::id::<T>() as usize)
    }
}

/// Stores a value that matters only to code which the calling thread can reach from here.
///
/// The optimiser takes a store to shared memory as possibly seen by every kernel of the program,
/// unless it stands next to an aligned barrier; then it follows control flow. Marking the stores
/// that switch a feature on lets it remove that feature from the kernels that never get here.
///
/// # Safety
/// `place` must be valid, and no other thread may access it meanwhile.
pub unsafe fn store_for_self<V: Copy>(place: *mut V, value: V) {
    place.write_volatile(value);
    primitives::mock_barrier();
    place.write_volatile(value);
}

/// [`store_for_self`] for one atomic write to `word`, which other threads may make as well.
pub(crate) fn write_for_self<T: Target, R>(word: *mut u32, write: impl FnOnce(*mut u32) -> R) -> R {
    let word = make_pointer_opaque(word);
    let own_lane = T::Mask::only(T::lane_id());
    // SAFETY: a lane may always wait for itself.
    unsafe {
        T::sync_warp(own_lane);
        primitives::mock_barrier();
        let result = write(word);
        T::sync_warp(own_lane);
        result
    }
}

/// Says that some thread of the block has used a feature. A thread always sees its own use.
#[repr(transparent)]
pub struct Feature(u32);

impl Shared<Feature> {
    #[inline]
    pub(crate) fn reset(&self) {
        // SAFETY: the static is in shared memory.
        unsafe { primitives::store_unordered(self.as_ptr().cast(), 0) }
    }

    pub(crate) fn note_use<T: Target>(&self) {
        // SAFETY: the static is in shared memory.
        write_for_self::<T, _>(self.as_ptr().cast(), |word| unsafe {
            primitives::store_unordered(word, 1)
        });
    }

    #[inline]
    pub(crate) fn is_used(&self) -> bool {
        // SAFETY: the static is in shared memory.
        unsafe { primitives::load_unordered(self.as_ptr().cast()) != 0 }
    }
}
