//! `copyprivate`: one thread's private variables, assigned to those of the rest of its team.
//!
//! No other thread can read the source thread's stack. So the source copies each variable that lies
//! there to the heap, and the others assign from that snapshot.

use crate::execution::team;
use crate::execution::team::Team;
use crate::hardware::{diagnostics, warp};
use crate::memory::heap;
use crate::{LaneMask, Runtime, shared};
use core::ffi::c_void;

/// The compiler's array of pointers to a thread's variables.
pub type List = *mut *mut c_void;
/// The compiled function that assigns each variable of one list from the other.
pub type Assign = unsafe extern "C" fn(to: List, from: List);

/// The room for a variable when the pass is not loaded: a thread's largest stack on any target.
const UNSIZED_CAPACITY: usize = 512 << 10;
/// How much of that is zeroed, for assignment operators that read their target.
const UNSIZED_ZEROED: usize = 256;
/// Snapshots are short-lived, so a full heap is retried this often before it counts as exhausted.
const ALLOCATION_ATTEMPTS: u32 = 1000;

shared! {
    static SNAPSHOT: List;
}

/// One thread's variables.
#[derive(Clone, Copy)]
pub struct Variables {
    pub list: List,
    pub count: usize,
    /// The size of each in bytes, or 0 where it is unknown. Absent without the compiler pass.
    pub sizes: Option<*const usize>,
    pub assign: Assign,
}

#[inline(always)]
fn allocate<T: Runtime>(size: usize) -> *mut u8 {
    let attempt = |_| Some(heap::allocate::<T>(size)).filter(|block| !block.is_null());
    let block = (0..ALLOCATION_ATTEMPTS).find_map(attempt);
    heap::expect_block::<T>(block.unwrap_or_default(), size)
}

/// Copies an object to the heap without running any of its code. Its pointers into itself, such as
/// a small string has, then point into the copy.
///
/// # Safety
/// `object` must be readable for `size` bytes.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn relocate<T: Runtime>(object: *mut u8, size: usize) -> *mut u8 {
    if size == 0 {
        diagnostics::fail::<T>(
            c"copyprivate names a reference to a stack variable of unknown size; name the variable",
        );
    }
    let copy = allocate::<T>(size);
    copy.copy_from_nonoverlapping(object, size);
    for index in 0..size / size_of::<usize>() {
        // Volatile, because padding holds no defined value.
        let word = copy.cast::<usize>().add(index);
        let offset = word.read_volatile().wrapping_sub(object.addr());
        if offset <= size {
            word.write(copy.expose_provenance() + offset);
        }
    }
    copy
}

impl Variables {
    /// Returns a list of variables with the same values, which all threads can read.
    ///
    /// # Safety
    /// The variables must be the caller's.
    #[inline(always)]
    unsafe fn take_snapshot<T: Runtime>(self) -> List {
        let snapshot: List = allocate::<T>(self.count * size_of::<*mut c_void>()).cast();
        for index in 0..self.count {
            let variable = (*self.list.add(index)).cast::<u8>();
            *snapshot.add(index) = match self.sizes {
                Some(_) if !T::is_private(variable) => variable,
                Some(sizes) => relocate::<T>(variable, *sizes.add(index)),
                None => {
                    let room = allocate::<T>(UNSIZED_CAPACITY);
                    heap::zero(room, UNSIZED_ZEROED);
                    room
                }
            }
            .cast();
        }
        if self.sizes.is_none() {
            (self.assign)(snapshot, self.list);
        }
        snapshot
    }

    /// # Safety
    /// `snapshot` must be from [`Variables::take_snapshot`], and no thread may still read it.
    #[inline(always)]
    unsafe fn free_snapshot<T: Runtime>(self, snapshot: List) {
        for index in 0..self.count {
            if *snapshot.add(index) != *self.list.add(index) {
                heap::free::<T>((*snapshot.add(index)).cast());
            }
        }
        heap::free::<T>(snapshot.cast());
    }
}

/// # Safety
/// Every thread of the innermost team must call this together, exactly one as the source, each
/// with its own `variables`.
#[inline(always)]
pub unsafe fn broadcast<T: Runtime>(variables: Variables, is_source: bool) {
    let team = team::current::<T>();
    if team.size::<T>() == 1 {
        return;
    }
    let mut snapshot = if is_source {
        variables.take_snapshot::<T>()
    } else {
        core::ptr::null_mut()
    };
    if let Team::Lanes(lanes) = team {
        T::sync_warp(lanes);
        snapshot = warp::shuffle::<T, _>(lanes, snapshot, T::ballot(lanes, is_source).first());
    } else {
        SNAPSHOT.expect_other_writers();
        if is_source {
            *SNAPSHOT.as_ptr() = snapshot;
        }
        team.sync::<T>();
        snapshot = *SNAPSHOT.as_ptr();
    }
    if !is_source {
        (variables.assign)(variables.list, snapshot);
    }
    team.sync::<T>();
    if is_source {
        variables.free_snapshot::<T>(snapshot);
    }
}
