//! An emulated device for one session of Rust kernels. Unlike the drivers' stand-ins, each has its own
//! settings, and a fault is an error for the caller.

use crate::image::{Image, Symbol};
use crate::platform::Platform;
use emulator::Launch;
use emulator::memory::{self, Kind};
use shared_types::session::{Grid, Reply, Request};
use std::ffi::{CStr, CString, c_char};

/// AMD's implicit arguments follow the others. These are their size, and the offsets of their fields.
const IMPLICIT_SIZE: usize = 256;
const BLOCK_SIZES: usize = 12;
const DYNAMIC_SHARED_SIZE: usize = 120;
/// It follows the arguments, and stays zero: only the compiler pass's stack check reads it.
const DISPATCH_PACKET_SIZE: usize = 64;

struct Session {
    platform: Platform,
    image: Image,
}

impl Session {
    fn launch(&self, name: &str, grid: Grid, explicit: &[u64]) -> Reply {
        let Some(Symbol::Entry(entry)) = self.image.symbols.get(name) else {
            return Err(format!("the device image has no kernel {name}"));
        };
        let mut implicit = [0; IMPLICIT_SIZE + DISPATCH_PACKET_SIZE];
        let sizes = [grid.thread_count as u16, 1, 1].map(u16::to_le_bytes);
        for (offset, field) in [
            (0, grid.teams.map(u32::to_le_bytes).as_flattened()),
            (BLOCK_SIZES, sizes.as_flattened()),
            (DYNAMIC_SHARED_SIZE, &grid.shared_size.to_le_bytes()),
        ] {
            implicit[offset..][..field.len()].copy_from_slice(field);
        }
        let bytes = Vec::from_iter(
            explicit
                .iter()
                .flat_map(|it| it.to_le_bytes())
                .chain(implicit),
        );
        let arguments =
            memory::allocate(bytes.len() as u64, Kind::Constant).ok_or("out of memory")?;
        // SAFETY: the allocation is new, and has room for the bytes.
        unsafe { bytes.as_ptr().copy_to(arguments as *mut u8, bytes.len()) };
        let launch = Launch {
            teams: grid.teams,
            threads: [grid.thread_count, 1, 1],
            dynamic_shared_size: grid.shared_size,
            arguments,
            dispatch_packet: arguments + (bytes.len() - DISPATCH_PACKET_SIZE) as u64,
            stack_limit: self
                .platform
                .lock_context_stack(0)
                .reserve(entry.stack_bound),
            has_bounded_stack: entry.stack_bound.is_some(),
        };
        let outcome = self.platform.run_entry(0, entry, &launch);
        // SAFETY: the kernel has ended.
        unsafe { memory::free(arguments) };
        outcome.map(|()| 0)
    }
}

/// # Safety
/// A handle must be open, an image readable, and an allocation that is freed no longer in use.
unsafe fn serve_request(request: Request) -> Reply {
    // SAFETY: the caller's contract.
    let get_session = |handle: u64| unsafe { &*(handle as *const Session) };
    match request {
        Request::Open {
            settings,
            image_address,
            image_size,
        } => {
            let platform = Platform::new(&settings, false)?;
            // SAFETY: the caller's contract.
            let bytes =
                unsafe { std::slice::from_raw_parts(image_address as *const u8, image_size) };
            let image = Image::load(bytes, &platform.part)?;
            Ok(Box::into_raw(Box::new(Session { platform, image })) as u64)
        }
        Request::Close { handle } => {
            // SAFETY: the caller's contract.
            drop(unsafe { Box::from_raw(handle as *mut Session) });
            Ok(0)
        }
        Request::Allocate {
            handle,
            size,
            is_pinned,
        } => {
            let kind = if is_pinned {
                Kind::Pinned
            } else {
                Kind::Device
            };
            get_session(handle)
                .platform
                .allocate(size, kind)
                .ok_or("out of memory".into())
        }
        // SAFETY: the caller's contract.
        Request::Free { address } => Ok(unsafe { memory::free(address) }.map_or(0, |it| it.size)),
        Request::FindVariable { handle, name } => {
            match get_session(handle).image.symbols.get(&name) {
                Some(&Symbol::Variable { address, .. }) => Ok(address),
                _ => Err(format!("the device image has no variable {name}")),
            }
        }
        Request::Launch {
            handle,
            name,
            grid,
            arguments,
        } => get_session(handle).launch(&name, grid, &arguments),
    }
}

/// # Safety
/// `request` must be a C string, and meet the contract of [`serve_request`]. Any thread may call it.
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_serve_session(request: *const c_char) -> *mut c_char {
    // SAFETY: the caller's contract.
    unsafe {
        let request = serde_json::from_slice(CStr::from_ptr(request).to_bytes());
        let reply = request
            .map_err(|it| it.to_string())
            .and_then(|it| serve_request(it));
        let json = serde_json::to_vec(&reply).expect("a reply is a number or text");
        libc::strdup(CString::new(json).expect("JSON escapes a zero").as_ptr())
    }
}
