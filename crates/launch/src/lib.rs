//! The host library. The compiler pass links its bitcode into each host object that launches a kernel
//! or maps data, so that every executable and shared library has one copy.
//!
//! It chooses a launch's grid and resolves what it can of the arguments, so that libomptarget is left
//! with one launch and one wait. `abi::entry` describes the exports.

#![no_std]

mod arguments;
mod configure;
mod cuda;
mod descriptor_cache;
mod device;
mod grid;
mod image;
mod omptarget;
mod process;
mod workspace;

use abi::layout::{KernelState, MappingKind};
use arguments::{Arguments, Entries};
use core::ffi::c_void;
use core::mem::MaybeUninit;
use image::Device;
use omptarget::{__tgt_target_kernel, KernelArguments, omp_get_default_device};
use process::{Launch, Process};

const DEFAULT_DEVICE: i64 = -1;

/// # Safety
/// The arguments must be valid for `__tgt_target_kernel`, and `state` must be null or the kernel's
/// own. Any thread may call this.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn __devicertl_launch_kernel(
    location: *const c_void,
    device: i64,
    mut team_count: i32,
    mut thread_limit: i32,
    kernel: *const c_void,
    original: &KernelArguments,
    state: *mut KernelState,
) -> i32 {
    let number = if device == DEFAULT_DEVICE {
        omp_get_default_device().into()
    } else {
        device
    };
    configure::configure_image(Device { location, number });
    let (mut request, mut storage, mut launch) =
        (*original, MaybeUninit::uninit(), Launch::default());
    // SAFETY: the caller vouches for the arrays.
    let entries = unsafe { original.get_entries() };

    let mut process = Process::lock();
    process.wait_for_private_copies(entries);
    let (is_quiescent, may_borrow) = (process.is_quiescent(), process.may_borrow());
    let mut arguments = None;
    // SAFETY: the caller vouches for `state`, which the lock protects.
    if let Some((device, record)) = unsafe { process.describe_kernel(number, state) } {
        let shape = grid::Request {
            trip_count: original.trip_count,
            teams_clause: team_count,
            threads_clause: thread_limit,
            row_length: entries
                .find_literal(record.row_parameter)
                .map_or(record.row_length, |it| it as u32),
        };
        if let Some(grid) = grid::choose_grid(&record, device.capacity, shape) {
            (team_count, thread_limit, request.trip_count) = (
                grid.team_count as i32,
                grid.thread_count as i32,
                grid.trip_count,
            );
            (request.team_counts[0], request.thread_limits[0]) =
                (grid.team_count, grid.thread_count);
        }
        // A `nowait` launch returns before it ends, so nothing could be handed back after it.
        if !original.is_nowait() {
            arguments = Arguments::new(&mut storage, entries, device, &record);
        }
        if let Some(arguments) = &mut arguments {
            if is_quiescent {
                arguments.resolve(device, &record, may_borrow);
            }
            arguments.finish(&mut request, &mut launch);
        }
    }
    launch.may_change_mappings |= arguments.is_none();
    // SAFETY: the launch is unregistered below.
    unsafe { process.register(&launch, original.is_nowait()) };
    drop(process);

    // SAFETY: the request means what the caller's does.
    let status = unsafe {
        __tgt_target_kernel(
            location,
            device,
            team_count,
            thread_limit,
            kernel,
            &mut request,
        )
    };

    let mut process = Process::lock();
    if let Some(arguments) = arguments {
        // After a failure the host runs the region, on the variables as they were.
        if status == 0 {
            arguments.copy_back();
        }
        if let Some(device) = process.get_device(number) {
            device.workspaces.give_back(arguments.workspace);
        }
    }
    process.unregister(&launch);
    status
}

/// # Safety
/// The arrays must be those of a construct with `count` map entries. The thread must call
/// [`__devicertl_end_mapping`] once libomptarget has returned.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn __devicertl_begin_mapping(
    kind: MappingKind,
    count: u32,
    addresses: *const usize,
    sizes: *const usize,
    types: *const u64,
    mappers: *const usize,
) {
    // SAFETY: the caller's contract. Only a launch reads the bases.
    let entries = unsafe {
        Entries::new(
            count,
            [addresses, addresses, sizes, mappers, core::ptr::null()],
            types,
        )
    };
    Process::lock().begin_mapping(kind, entries);
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn __devicertl_end_mapping() {
    Process::lock().end_mapping();
}

#[cfg(panic = "abort")]
#[panic_handler]
fn abort_on_panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: this has no preconditions.
    unsafe { libc::abort() }
}
