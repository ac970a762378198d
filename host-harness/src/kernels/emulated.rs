//! A session's device on the emulator, whose memory is in this process.

use std::{
    ffi::{CStr, CString, c_char},
    mem::ManuallyDrop,
};

use anyhow::{Error, Result};
use libloading::Library;
use shared_types::session::{ENTRY_POINT, EmulatorSettings, Grid, Reply, Request};

use super::backend::Backend;
use crate::{Emulator, prefix};

type Server = unsafe extern "C" fn(*const c_char) -> *mut c_char;

pub(super) struct Emulated {
    server: Server,
    handle: u64,
}

/// # Safety
/// The handles and addresses in `request` must be live.
unsafe fn send_request(server: Server, request: &Request) -> Result<u64> {
    let request = CString::new(serde_json::to_vec(request)?)?;
    // SAFETY: the caller's contract. The reply is a C string from `malloc`.
    let reply = unsafe {
        let text = server(request.as_ptr());
        let reply = serde_json::from_slice::<Reply>(CStr::from_ptr(text).to_bytes());
        libc::free(text.cast());
        reply
    };
    reply?.map_err(Error::msg)
}

impl Emulated {
    pub(super) fn open(emulator: &Emulator, image: &[u8]) -> Result<Self> {
        let request = Request::Open {
            settings: EmulatorSettings {
                arch: emulator.arch.name().into(),
                device_count: 1,
                seed: emulator.seed,
                sanitize: emulator.sanitize,
                stats: emulator.stats.clone(),
            },
            image_address: image.as_ptr().expose_provenance(),
            image_size: image.len(),
        };
        // SAFETY: the library is this build's own and is never unloaded. The image outlives the call.
        unsafe {
            let library = ManuallyDrop::new(Library::new(
                prefix::emulator_drivers()?.join(prefix::EMULATOR_DRIVER),
            )?);
            let server = *library.get::<Server>(ENTRY_POINT)?;
            Ok(Self {
                server,
                handle: send_request(server, &request)?,
            })
        }
    }
}

impl Backend for Emulated {
    fn allocate(&self, size: usize, is_pinned: bool) -> Result<u64> {
        // SAFETY: the handle is open.
        unsafe {
            send_request(
                self.server,
                &Request::Allocate {
                    handle: self.handle,
                    size: size as u64,
                    is_pinned,
                },
            )
        }
    }

    unsafe fn free(&self, address: u64) {
        // SAFETY: the caller's contract.
        let _ = unsafe { send_request(self.server, &Request::Free { address }) };
    }

    unsafe fn write(&self, address: u64, bytes: &[u8]) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe { bytes.as_ptr().copy_to(address as *mut u8, bytes.len()) };
        Ok(())
    }

    unsafe fn read(&self, address: u64, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe {
            bytes
                .as_mut_ptr()
                .copy_from(address as *const u8, bytes.len())
        };
        Ok(())
    }

    fn find_variable(&self, name: &CStr) -> Result<u64> {
        // SAFETY: the handle is open.
        unsafe {
            send_request(
                self.server,
                &Request::FindVariable {
                    handle: self.handle,
                    name: name.to_str()?.into(),
                },
            )
        }
    }

    unsafe fn launch(&self, name: &str, grid: Grid, arguments: &[u64]) -> Result<()> {
        let request = Request::Launch {
            handle: self.handle,
            name: name.into(),
            grid,
            arguments: arguments.into(),
        };
        // SAFETY: the caller's contract, and the handle is open.
        unsafe { send_request(self.server, &request) }.map(drop)
    }
}

impl Drop for Emulated {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and this is its last use.
        let _ = unsafe {
            send_request(
                self.server,
                &Request::Close {
                    handle: self.handle,
                },
            )
        };
    }
}
