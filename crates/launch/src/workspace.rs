//! The memory that one launch in flight has to itself. It is kept for the next launch.

use crate::omptarget::{
    llvm_omp_target_alloc_host, omp_target_alloc, omp_target_associate_ptr, omp_target_free,
    write_to_device,
};
use abi::layout::{LaunchEnvironment, REDUCTION_RECORD_COUNT};
use core::ptr::NonNull;

/// The bytes for small variables that are copied, and as many for those that the kernel reaches in place.
pub const AREA_SIZE: usize = 4096;
/// The reduction buffer follows the launch environment, this far on.
const BUFFER_OFFSET: usize = 256;

/// Its pinned memory starts with the two areas, and ends with this.
pub struct Workspace {
    next: Option<NonNull<Workspace>>,
    pub pinned: *mut u8,
    /// The device memory to which the first area is mapped.
    pub mirror: usize,
    /// The device address of the launch environment, or 0.
    pub environment: usize,
    buffer_size: usize,
}

/// The idle workspaces of one device.
pub struct Pool(Option<NonNull<Workspace>>);

impl Workspace {
    fn create(device: i32) -> Option<NonNull<Self>> {
        let pinned = NonNull::new(llvm_omp_target_alloc_host(
            2 * AREA_SIZE + size_of::<Self>(),
            device,
        ))?;
        let mirror = Some(omp_target_alloc(AREA_SIZE, device)).filter(|&it| it != 0)?;
        // SAFETY: both blocks are new, and have these sizes.
        unsafe {
            (omp_target_associate_ptr(pinned.as_ptr(), mirror, AREA_SIZE, 0, device) == 0)
                .then_some(())?;
            let workspace = pinned.add(2 * AREA_SIZE).cast();
            workspace.write(Self {
                next: None,
                pinned: pinned.as_ptr(),
                mirror,
                environment: 0,
                buffer_size: 0,
            });
            Some(workspace)
        }
    }

    /// The runtime leaves the environment's counter at 0 after each launch.
    fn reserve_buffer(&mut self, size: usize, device: i32) -> Option<()> {
        if size > self.buffer_size {
            let size = size.next_power_of_two();
            let block =
                Some(omp_target_alloc(BUFFER_OFFSET + size, device)).filter(|&it| it != 0)?;
            // SAFETY: the new block has room, and no kernel is using the old one.
            unsafe {
                write_to_device(
                    block,
                    &LaunchEnvironment::new(block + BUFFER_OFFSET),
                    device,
                )?;
                omp_target_free(self.environment, device);
            }
            (self.environment, self.buffer_size) = (block, size);
        }
        Some(())
    }
}

impl Pool {
    /// A workspace with a buffer for records of `reduction_size` bytes, unless memory has run out.
    pub fn take(&mut self, reduction_size: u32, device: i32) -> Option<&'static mut Workspace> {
        self.0 = self.0.or_else(|| Workspace::create(device));
        // SAFETY: an idle workspace has no other user, and is never freed.
        let workspace = unsafe { self.0?.as_mut() };
        workspace.reserve_buffer(
            reduction_size as usize * REDUCTION_RECORD_COUNT as usize,
            device,
        )?;
        self.0 = workspace.next;
        Some(workspace)
    }

    pub fn give_back(&mut self, workspace: &'static mut Workspace) {
        workspace.next = self.0;
        self.0 = Some(workspace.into());
    }
}
