//! What all threads and images of the process share, and the rules that keep launches apart.
//!
//! A launch that resolves its own arguments takes no reference on a mapping and waits for no transfer.
//! These rules give it a result that libomptarget could have given:
//!
//! - It resolves them only while no other construct may be changing the mappings.
//! - A construct that removes mappings waits for each launch that has *borrowed* an address.
//! - A construct waits for each launch that has a *private copy* of a variable that it names.
//! - No launch borrows after a `nowait` construct, whose end this library does not see.

use crate::arguments::{Entries, PrivateCopy};
use crate::device::DeviceState;
use crate::image::Image;
use abi::layout::{KernelRecord, KernelState, MAX_DEVICE_COUNT, MappingKind};
use core::cell::Cell;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;
use core::sync::atomic::Ordering::Relaxed;

/// A launch in flight. It lives on its thread's stack.
#[derive(Default)]
pub struct Launch {
    next: Cell<Option<NonNull<Launch>>>,
    pub may_change_mappings: bool,
    pub has_borrowed: bool,
    pub private_copies: Option<NonNull<[PrivateCopy]>>,
}

/// Zeroed memory is its first value.
pub struct Process {
    mutex: libc::pthread_mutex_t,
    launch_ended: libc::pthread_cond_t,
    /// The constructs in progress that may change the mappings.
    mapping_count: usize,
    has_seen_nowait: bool,
    launches: Option<NonNull<Launch>>,
    devices: [DeviceState; MAX_DEVICE_COUNT],
}

/// Holds the process's mutex.
pub struct Guard(NonNull<Process>);

impl Process {
    /// Finds or creates the state. The loader runs this for one image at a time, before its threads.
    pub fn attach() -> NonNull<Self> {
        let mut known =
            Image::iterate_all().filter_map(|it| NonNull::new(it.process.load(Relaxed)));
        // SAFETY: these have no preconditions. glibc drops the handler if the image is closed.
        let process = unsafe {
            libc::pthread_atfork(None, None, Some(reset_in_child));
            known
                .next()
                .or_else(|| NonNull::new(libc::calloc(1, size_of::<Self>()).cast()))
                .unwrap_or_else(|| libc::abort())
        };
        Image::own().process.store(process.as_ptr(), Relaxed);
        process
    }

    pub fn lock() -> Guard {
        // Another constructor may launch a kernel before the image's own has run.
        let process = NonNull::new(Image::own().process.load(Relaxed)).unwrap_or_else(Self::attach);
        // SAFETY: the state is never freed.
        unsafe { libc::pthread_mutex_lock(&raw mut (*process.as_ptr()).mutex) };
        Guard(process)
    }

    pub fn is_quiescent(&self) -> bool {
        self.mapping_count == 0
    }

    pub fn may_borrow(&self) -> bool {
        !self.has_seen_nowait
    }

    pub fn get_device(&mut self, number: i64) -> Option<&mut DeviceState> {
        self.devices.get_mut(number as usize)
    }

    /// `None` where the launch is left to libomptarget.
    ///
    /// # Safety
    /// `state` must be null or the kernel's own.
    pub unsafe fn describe_kernel(
        &mut self,
        number: i64,
        state: *mut KernelState,
    ) -> Option<(&mut DeviceState, KernelRecord)> {
        let device = self.get_device(number)?;
        // SAFETY: the caller's contract. Only the holder of the mutex uses the state.
        let record = device.describe_kernel(number as i32, unsafe { state.as_mut() }?)?;
        Some((device, record))
    }
}

// Other threads change the state during a wait, so no reference to it may be held across one.
impl Guard {
    fn wait_while_any(&mut self, is_obstacle: impl Fn(&Launch) -> bool) {
        // SAFETY: a launch stays valid while it is in the list, and the caller holds the mutex.
        unsafe {
            while core::iter::successors(self.launches, |it| it.as_ref().next.get())
                .any(|it| is_obstacle(it.as_ref()))
            {
                let process = self.0.as_ptr();
                libc::pthread_cond_wait(
                    &raw mut (*process).launch_ended,
                    &raw mut (*process).mutex,
                );
            }
        }
    }

    pub fn wait_for_private_copies(&mut self, entries: Entries) {
        self.wait_while_any(|launch| {
            // SAFETY: the copies stay valid while their launch is in the list.
            let copies = launch
                .private_copies
                .map_or(&[][..], |it| unsafe { it.as_ref() });
            copies.iter().any(|copy| {
                entries
                    .iterate()
                    .any(|it| it.may_touch(copy.address, copy.size))
            })
        });
    }

    /// # Safety
    /// `launch` and its private copies must stay valid until [`Process::unregister`].
    pub unsafe fn register(&mut self, launch: &Launch, is_nowait: bool) {
        self.has_seen_nowait |= is_nowait;
        self.mapping_count += usize::from(launch.may_change_mappings);
        launch.next.set(self.launches.replace(launch.into()));
    }

    pub fn unregister(&mut self, launch: &Launch) {
        self.mapping_count -= usize::from(launch.may_change_mappings);
        // SAFETY: a launch stays valid while it is in the list.
        unsafe {
            let mut link = Cell::from_mut(&mut self.launches);
            while let Some(other) = link.get().filter(|&it| it != launch.into()) {
                link = &other.as_ref().next;
            }
            link.set(launch.next.get());
            libc::pthread_cond_broadcast(&raw mut self.launch_ended);
        }
    }

    pub fn begin_mapping(&mut self, kind: MappingKind, entries: Entries) {
        self.has_seen_nowait |= kind.contains(MappingKind::NOWAIT);
        self.mapping_count += 1;
        self.wait_for_private_copies(entries);
        self.wait_while_any(|launch| launch.has_borrowed && kind.contains(MappingKind::REMOVES));
    }

    pub fn end_mapping(&mut self) {
        self.mapping_count -= 1;
    }
}

/// The child of `fork` has none of the parent's other threads, and none of its pinned memory.
extern "C" fn reset_in_child() {
    // SAFETY: the child has one thread, which is in no construct.
    unsafe { Image::own().process.load(Relaxed).write_bytes(0, 1) }
}

impl Deref for Guard {
    type Target = Process;

    fn deref(&self) -> &Process {
        // SAFETY: the guard holds the mutex.
        unsafe { self.0.as_ref() }
    }
}

impl DerefMut for Guard {
    fn deref_mut(&mut self) -> &mut Process {
        // SAFETY: the guard holds the mutex.
        unsafe { self.0.as_mut() }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // SAFETY: the guard holds the mutex.
        unsafe { libc::pthread_mutex_unlock(&raw mut self.mutex) };
    }
}
