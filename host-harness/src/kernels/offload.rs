//! A session's device on a GPU, through LLVM's `libLLVMOffload`.

use std::{
    ffi::{CStr, CString, c_char, c_void},
    sync::OnceLock,
};

use anyhow::{Context, Result, anyhow, bail};
use libloading::Library;
use shared_types::session::Grid;

use super::backend::Backend;
use crate::{Gpu, Toolchain, gpu, prefix};

/// A device, platform, program, queue or symbol.
type Handle = usize;

// From OffloadAPI.h.
const ALLOC_TYPE_HOST: u32 = 0;
const ALLOC_TYPE_DEVICE: u32 = 1;
const DEVICE_INFO_PLATFORM: u32 = 1;
const PLATFORM_INFO_BACKEND: u32 = 3;
const PLATFORM_BACKEND_HOST: u32 = 4;
const SYMBOL_KIND_KERNEL: u32 = 0;
const SYMBOL_KIND_GLOBAL_VARIABLE: u32 = 1;
const SYMBOL_INFO_GLOBAL_VARIABLE_ADDRESS: u32 = 1;

#[repr(C)]
struct Failure {
    code: u32,
    details: *const c_char,
}

#[repr(C)]
struct LaunchSize {
    dimension_count: usize,
    teams: [u32; 3],
    threads: [u32; 3],
    shared_size: usize,
}

/// Defines `Api`, with a method for each function that turns its result into ours.
macro_rules! define_api {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        #[allow(non_snake_case)]
        struct Api {
            $($name: unsafe extern "C" fn($($type),*) -> *const Failure,)*
        }

        #[allow(non_snake_case)]
        impl Api {
            /// # Safety
            /// `library` must be LLVM's offload library.
            unsafe fn resolve(library: &'static Library) -> Result<Self> {
                // SAFETY: the signatures are those of its header.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name))?,)* }) }
            }
            $(
                /// # Safety
                /// Handles must be live, and addresses valid for the sizes. Any thread may call it.
                unsafe fn $name(&self, $($parameter: $type),*) -> Result<()> {
                    // SAFETY: the caller's contract. The library keeps each failure and its text.
                    unsafe {
                        let Some(failure) = (self.$name)($($parameter),*).as_ref() else { return Ok(()) };
                        let details = CStr::from_ptr(failure.details).to_string_lossy();
                        bail!("{} failed with code {}: {details}", stringify!($name), failure.code)
                    }
                }
            )*
        }
    };
}

define_api! {
    olInit();
    olIterateDevices(visit: extern "C" fn(Handle, &mut Vec<Handle>) -> bool, devices: &mut Vec<Handle>);
    olGetDeviceInfo(device: Handle, property: u32, size: usize, value: &mut Handle);
    olGetPlatformInfo(platform: Handle, property: u32, size: usize, value: &mut u32);
    olIsValidBinary(device: Handle, image: *const u8, size: usize, is_valid: &mut bool);
    olCreateProgram(device: Handle, image: *const u8, size: usize, program: &mut Handle);
    olDestroyProgram(program: Handle);
    olCreateQueue(device: Handle, queue: &mut Handle);
    olDestroyQueue(queue: Handle);
    olSyncQueue(queue: Handle);
    olGetSymbol(program: Handle, name: *const c_char, kind: u32, symbol: &mut Handle);
    olGetSymbolInfo(symbol: Handle, property: u32, size: usize, value: &mut u64);
    olMemAlloc(device: Handle, kind: u32, size: usize, address: &mut u64);
    olMemFree(address: u64);
    olMemcpy(queue: Handle, to: *mut c_void, to_device: Handle, from: *const c_void, from_device: Handle, size: usize);
    olLaunchKernel(queue: Handle, device: Handle, kernel: Handle, arguments: *const u64, size: usize, grid: &LaunchSize);
}

/// The value that `query` writes.
fn read_output<T: Default>(query: impl FnOnce(&mut T) -> Result<()>) -> Result<T> {
    let mut value = T::default();
    query(&mut value).map(|()| value)
}

fn load_api(gpu: &Gpu) -> Result<Api> {
    let path = Toolchain::locate()?.find_offload_library()?;
    // SAFETY: the libraries are ours and LLVM's, and are never unloaded.
    unsafe {
        if gpu.library.is_some() {
            // LLVM asks for libcuda.so, which a machine with only the driver lacks.
            std::mem::forget(Library::new(prefix::unpacked()?.join(prefix::CUDA_ALIAS))?);
        }
        let api = Api::resolve(Box::leak(Box::new(Library::new(&path)?)))?;
        api.olInit()?;
        gpu::restore_default_waits();
        Ok(api)
    }
}

pub(super) struct Offload {
    api: &'static Api,
    host: Handle,
    device: Handle,
    program: Handle,
    queue: Handle,
}

impl Offload {
    /// Loads `image` on the first device that can run it.
    pub(super) fn open(gpu: &Gpu, image: &[u8]) -> Result<Self> {
        static API: OnceLock<Result<Api>> = OnceLock::new();
        let api = API
            .get_or_init(|| load_api(gpu))
            .as_ref()
            .map_err(|error| anyhow!("{error:#}"))?;
        extern "C" fn collect_device(device: Handle, devices: &mut Vec<Handle>) -> bool {
            devices.push(device);
            true
        }
        let (mut host, mut device) = (None, None);
        // SAFETY: each handle comes from the library, and each size is that of its value.
        unsafe {
            for candidate in read_output(|it| api.olIterateDevices(collect_device, it))? {
                let platform = read_output(|it| {
                    api.olGetDeviceInfo(candidate, DEVICE_INFO_PLATFORM, size_of::<Handle>(), it)
                })?;
                if read_output(|it| {
                    api.olGetPlatformInfo(platform, PLATFORM_INFO_BACKEND, size_of::<u32>(), it)
                })? == PLATFORM_BACKEND_HOST
                {
                    host = Some(candidate);
                } else if read_output(|it| {
                    api.olIsValidBinary(candidate, image.as_ptr(), image.len(), it)
                })? {
                    device = device.or(Some(candidate));
                }
            }
            let (host, device) = host.zip(device).with_context(|| {
                format!("LLVM's offload library has no device for {} code", gpu.arch)
            })?;
            let program =
                read_output(|it| api.olCreateProgram(device, image.as_ptr(), image.len(), it))?;
            let queue = read_output(|it| api.olCreateQueue(device, it))?;
            Ok(Self {
                api,
                host,
                device,
                program,
                queue,
            })
        }
    }

    fn find_symbol(&self, name: &CStr, kind: u32) -> Result<Handle> {
        // SAFETY: the program is loaded, and the name is a C string.
        read_output(|it| unsafe { self.api.olGetSymbol(self.program, name.as_ptr(), kind, it) })
    }

    /// # Safety
    /// Each end must have `size` bytes on its device.
    unsafe fn copy(
        &self,
        to: (*mut c_void, Handle),
        from: (*const c_void, Handle),
        size: usize,
    ) -> Result<()> {
        // SAFETY: the caller's contract, which holds until the wait ends.
        unsafe {
            self.api
                .olMemcpy(self.queue, to.0, to.1, from.0, from.1, size)?;
            self.api.olSyncQueue(self.queue)
        }
    }
}

impl Backend for Offload {
    fn allocate(&self, size: usize, is_pinned: bool) -> Result<u64> {
        let kind = if is_pinned {
            ALLOC_TYPE_HOST
        } else {
            ALLOC_TYPE_DEVICE
        };
        // SAFETY: the device is live.
        read_output(|it| unsafe { self.api.olMemAlloc(self.device, kind, size, it) })
    }

    unsafe fn free(&self, address: u64) {
        // SAFETY: the caller's contract. It fails only on a device that has already failed.
        let _ = unsafe { self.api.olMemFree(address) };
    }

    unsafe fn write(&self, address: u64, bytes: &[u8]) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe {
            self.copy(
                (address as _, self.device),
                (bytes.as_ptr().cast(), self.host),
                bytes.len(),
            )
        }
    }

    unsafe fn read(&self, address: u64, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe {
            self.copy(
                (bytes.as_mut_ptr().cast(), self.host),
                (address as _, self.device),
                bytes.len(),
            )
        }
    }

    fn find_variable(&self, name: &CStr) -> Result<u64> {
        let symbol = self.find_symbol(name, SYMBOL_KIND_GLOBAL_VARIABLE)?;
        // SAFETY: the symbol is a variable, and the size is that of an address.
        read_output(|it| unsafe {
            self.api.olGetSymbolInfo(
                symbol,
                SYMBOL_INFO_GLOBAL_VARIABLE_ADDRESS,
                size_of::<u64>(),
                it,
            )
        })
    }

    unsafe fn launch(&self, name: &str, grid: Grid, arguments: &[u64]) -> Result<()> {
        let kernel = self.find_symbol(&CString::new(name)?, SYMBOL_KIND_KERNEL)?;
        let size = LaunchSize {
            dimension_count: 3,
            teams: grid.teams,
            threads: [grid.thread_count, 1, 1],
            shared_size: grid.shared_size as usize,
        };
        // SAFETY: the caller's contract, which holds until the wait ends.
        unsafe {
            self.api.olLaunchKernel(
                self.queue,
                self.device,
                kernel,
                arguments.as_ptr(),
                size_of_val(arguments),
                &size,
            )?;
            self.api.olSyncQueue(self.queue)
        }
    }
}

impl Drop for Offload {
    fn drop(&mut self) {
        // SAFETY: both are live and idle, and this is their last use.
        let _ = unsafe {
            (
                self.api.olDestroyQueue(self.queue),
                self.api.olDestroyProgram(self.program),
            )
        };
    }
}
