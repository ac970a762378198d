//! What a session needs of a device that has loaded its image.

use std::ffi::CStr;

use anyhow::Result;
use shared_types::session::Grid;

/// Each operation has completed when its call returns.
pub(super) trait Backend: Send {
    /// Pinned memory is the host's, and kernels can access it.
    fn allocate(&self, size: usize, is_pinned: bool) -> Result<u64>;

    /// # Safety
    /// `address` must come from [`Backend::allocate`], and not be used again.
    unsafe fn free(&self, address: u64);

    /// # Safety
    /// The device must have that many bytes at `address`.
    unsafe fn write(&self, address: u64, bytes: &[u8]) -> Result<()>;

    /// # Safety
    /// The device must have that many bytes at `address`.
    unsafe fn read(&self, address: u64, bytes: &mut [u8]) -> Result<()>;

    fn find_variable(&self, name: &CStr) -> Result<u64>;

    /// # Safety
    /// `arguments` must be valid for the kernel's parameters.
    unsafe fn launch(&self, name: &str, grid: Grid, arguments: &[u64]) -> Result<()>;
}
