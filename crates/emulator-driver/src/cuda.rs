//! The part of the CUDA driver API that libomptarget uses.

use crate::image::{Entry, Image, Symbol, cubin_at};
use crate::platform::PLATFORM;
use crate::{answer, answer_text};
use emulator::memory::{self, Kind};
use emulator::{Launch, Part, Vendor};
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

type Status = u32;
const SUCCESS: Status = 0;
const INVALID_VALUE: Status = 1;
const OUT_OF_MEMORY: Status = 2;
const NO_DEVICE: Status = 100;
const NOT_FOUND: Status = 500;

const LIMIT_STACK_SIZE: u32 = 0;
const LIMIT_MALLOC_HEAP_SIZE: u32 = 2;
const LAUNCH_BUFFER_POINTER: usize = 1;
const SHARED_BYTES_PER_TEAM: u32 = 48 << 10;
const SHARED_BYTES_OPT_IN: u32 = 227 << 10;
/// Stands for every stream and event.
const PLACEHOLDER: usize = 1;

/// For each device.
static CONTEXT_FLAGS: [AtomicU32; 1 << u8::BITS] = [const { AtomicU32::new(0) }; _];

thread_local! {
    /// The device of the calling thread's context. A context's handle is its device's number plus one.
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

fn attribute(number: u32, part: &Part) -> Option<u32> {
    Some(match number {
        1..=3 => Part::MAX_THREADS, // threads in a block, and along x and y
        4 => 64,                    // along z
        5 => i32::MAX as u32,       // blocks along x
        6 | 7 => 65535,             // along y and z
        8 => SHARED_BYTES_PER_TEAM,
        9 | 12 => 65536, // constant bytes; registers in a block
        10 => part.lanes,
        13 => 1_980_000, // clock in kHz
        16 => part.units,
        39 => part.warps_per_unit * part.lanes,
        19 | 41 | 83 | 88 | 89 => 1, // can map, address, manage and page host memory
        75 => part.compute_capability() / 10,
        76 => part.compute_capability() % 10,
        97 => SHARED_BYTES_OPT_IN,
        11..=119 => 0,
        _ => return None,
    })
}

/// # Safety
/// `address` must be writable.
unsafe fn allocate(address: *mut u64, size: u64, kind: Kind) -> Status {
    let allocated = PLATFORM.allocate(size, kind);
    // SAFETY: the caller vouches for the pointer.
    allocated.map_or(OUT_OF_MEMORY, |start| unsafe { answer(address, start) })
}

/// Whether the host may copy to or from this range of device memory.
fn is_device_range(start: u64, size: usize) -> bool {
    size == 0 || memory::find(start).is_some_and(|region| size as u64 <= region.bytes_from(start))
}

/// Copies, if the ends that are said to be on a device are.
///
/// # Safety
/// The other ends must be valid for `size` bytes.
unsafe fn copy(to: u64, from: u64, size: usize, on_device: &[u64]) -> Status {
    if !on_device.iter().all(|&start| is_device_range(start, size)) {
        return INVALID_VALUE;
    }
    // SAFETY: each end was checked or is vouched for.
    unsafe { std::ptr::copy(from as *const u8, to as *mut u8, size) };
    SUCCESS
}

fn fill<T: Copy>(start: u64, pitch: usize, value: T, width: usize, height: usize) -> Status {
    for row in (0..height).map(|row| start + (row * pitch) as u64) {
        if !is_device_range(row, width * size_of::<T>()) {
            return INVALID_VALUE;
        }
        // SAFETY: the row is device memory.
        (0..width).for_each(|column| unsafe { (row as *mut T).add(column).write_unaligned(value) });
    }
    SUCCESS
}

/// # Safety
/// `module` must be a live handle, and `name` a C string.
unsafe fn symbol<'a>(module: *const Image, name: *const c_char) -> Option<&'a Symbol> {
    // SAFETY: the caller vouches for both.
    unsafe { (*module).symbols.get(CStr::from_ptr(name).to_str().ok()?) }
}

/// Copies a launch's arguments, given one by one or as a buffer, to where the kernel can read them.
///
/// # Safety
/// `each` and `extra` must be as `cuLaunchKernel` requires for this entry.
unsafe fn gather_arguments(
    entry: &Entry,
    each: *const *const u8,
    extra: *const usize,
) -> Option<u64> {
    let kernel = entry
        .kernels
        .first()
        .filter(|_| entry.is_kernel)
        .cloned()
        .unwrap_or_default();
    let buffer = memory::allocate(kernel.argument_size(), Kind::Constant)?;
    for (index, parameter) in kernel.parameters.iter().enumerate() {
        // SAFETY: one of the two holds every parameter; `extra` is pairs of a key and a value, up to a zero.
        unsafe {
            let source = if each.is_null() {
                let pairs = (0..)
                    .map(|pair| extra.add(2 * pair))
                    .take_while(|&key| !key.is_null() && *key != 0);
                let key = pairs
                    .into_iter()
                    .find(|&key| *key == LAUNCH_BUFFER_POINTER)?;
                (*key.add(1) as *const u8).add(parameter.offset as usize)
            } else {
                *each.add(index)
            };
            source.copy_to(
                (buffer + parameter.offset) as *mut u8,
                parameter.size as usize,
            );
        }
    }
    Some(buffer)
}

succeeding_functions!(
    cuCtxEnablePeerAccess,
    cuDevicePrimaryCtxRelease_v2,
    cuEventDestroy,
    cuEventQuery,
    cuEventRecord,
    cuEventSynchronize,
    cuFuncSetAttribute,
    cuStreamDestroy,
    cuStreamDestroy_v2,
    cuStreamQuery,
    cuStreamSynchronize,
    cuStreamWaitEvent,
);

driver_functions! {
    fn cuInit(_flags: u32) -> Status { if PLATFORM.device_count(Vendor::Nvptx) == 0 { NO_DEVICE } else { SUCCESS } }
    fn cuDriverGetVersion(version: *mut i32) -> Status { answer(version, 13000i32) }
    fn cuGetErrorString(status: Status, text: *mut *const c_char) -> Status {
        let description = match status {
            SUCCESS => c"no error",
            OUT_OF_MEMORY => c"out of memory",
            NO_DEVICE => c"no CUDA-capable device is detected",
            NOT_FOUND => c"named symbol not found",
            _ => c"invalid argument",
        };
        answer(text, description.as_ptr())
    }

    fn cuDeviceGetCount(count: *mut i32) -> Status { answer(count, PLATFORM.device_count(Vendor::Nvptx) as i32) }
    fn cuDeviceGet(device: *mut i32, number: i32) -> Status { answer(device, number) }
    fn cuDeviceGetName(name: *mut c_char, capacity: i32, _device: i32) -> Status {
        answer_text(name, capacity as usize, &format!("Emulated {}", PLATFORM.part.product))
    }
    fn cuDeviceGetUuid(uuid: *mut [u8; 16], device: i32) -> Status { answer(uuid, (device as u128 + 1).to_be_bytes()) }
    fn cuDeviceTotalMem_v2(bytes: *mut u64, _device: i32) -> Status { answer(bytes, PLATFORM.part.memory_bytes) }
    fn cuDeviceGetAttribute(value: *mut u32, number: u32, _device: i32) -> Status {
        attribute(number, &PLATFORM.part).map_or(INVALID_VALUE, |known| answer(value, known))
    }
    fn cuDeviceCanAccessPeer(can: *mut i32, _device: i32, _peer: i32) -> Status { answer(can, 1i32) }

    fn cuDevicePrimaryCtxSetFlags_v2(device: u8, flags: u32) -> Status {
        CONTEXT_FLAGS[usize::from(device)].store(flags, Relaxed);
        SUCCESS
    }
    fn cuDevicePrimaryCtxGetState(device: u8, flags: *mut u32, active: *mut i32) -> Status {
        answer(flags, CONTEXT_FLAGS[usize::from(device)].load(Relaxed));
        answer(active, 0i32)
    }
    fn cuDevicePrimaryCtxRetain(context: *mut usize, device: i32) -> Status { answer(context, device as usize + 1) }
    fn cuCtxSetCurrent(context: usize) -> Status {
        CURRENT.set(context.saturating_sub(1));
        SUCCESS
    }
    fn cuCtxGetDevice(device: *mut i32) -> Status { answer(device, CURRENT.get() as i32) }
    fn cuCtxGetLimit(value: *mut u64, limit: u32) -> Status {
        answer(value, match limit {
            LIMIT_STACK_SIZE => PLATFORM.lock_context_stack(CURRENT.get()).0.bytes,
            LIMIT_MALLOC_HEAP_SIZE => PLATFORM.device(CURRENT.get()).heap_limit,
            _ => 1024,
        })
    }
    fn cuCtxSetLimit(limit: u32, value: u64) -> Status {
        match limit {
            LIMIT_STACK_SIZE => PLATFORM.lock_context_stack(CURRENT.get()).set_limit(value),
            LIMIT_MALLOC_HEAP_SIZE => PLATFORM.device(CURRENT.get()).heap_limit = value,
            _ => {}
        }
        SUCCESS
    }

    fn cuStreamCreate(stream: *mut usize, _flags: u32) -> Status { answer(stream, PLACEHOLDER) }
    fn cuEventCreate(event: *mut usize, _flags: u32) -> Status { answer(event, PLACEHOLDER) }
    fn cuLaunchHostFunc(_stream: usize, function: unsafe extern "C" fn(*mut c_void), data: *mut c_void) -> Status {
        function(data);
        SUCCESS
    }
    fn cuStreamAddCallback(stream: usize, function: unsafe extern "C" fn(usize, Status, *mut c_void), data: *mut c_void) -> Status {
        function(stream, SUCCESS, data);
        SUCCESS
    }

    fn cuMemAlloc_v2(address: *mut u64, size: u64) -> Status { allocate(address, size, Kind::Device) }
    fn cuMemAllocAsync(address: *mut u64, size: u64) -> Status { allocate(address, size, Kind::Device) }
    fn cuMemAllocHost_v2(address: *mut u64, size: u64) -> Status { allocate(address, size, Kind::Pinned) }
    fn cuMemAllocManaged(address: *mut u64, size: u64) -> Status { allocate(address, size, Kind::Pinned) }
    fn cuMemFree_v2(address: u64) -> Status {
        let is_freed = address == 0 || memory::free_if(address, |kind| matches!(kind, Kind::Device | Kind::Pinned)).is_some();
        if is_freed { SUCCESS } else { INVALID_VALUE }
    }
    fn cuMemFreeAsync(address: u64) -> Status { cuMemFree_v2(address) }
    fn cuMemFreeHost(address: u64) -> Status {
        if address == 0 || memory::free_if(address, |kind| kind == Kind::Pinned).is_some() { SUCCESS } else { INVALID_VALUE }
    }

    fn cuMemcpyHtoD_v2(to: u64, from: u64, size: usize) -> Status { copy(to, from, size, &[to]) }
    fn cuMemcpyHtoDAsync_v2(to: u64, from: u64, size: usize) -> Status { copy(to, from, size, &[to]) }
    fn cuMemcpyDtoH_v2(to: u64, from: u64, size: usize) -> Status { copy(to, from, size, &[from]) }
    fn cuMemcpyDtoHAsync_v2(to: u64, from: u64, size: usize) -> Status { copy(to, from, size, &[from]) }
    fn cuMemcpyDtoDAsync_v2(to: u64, from: u64, size: usize) -> Status { copy(to, from, size, &[to, from]) }
    fn cuMemcpyPeerAsync(to: u64, _to_context: usize, from: u64, _from_context: usize, size: usize) -> Status {
        copy(to, from, size, &[to, from])
    }
    fn cuMemsetD8Async(start: u64, value: u8, count: usize) -> Status { fill(start, 0, value, count, 1) }
    fn cuMemsetD16Async(start: u64, value: u16, count: usize) -> Status { fill(start, 0, value, count, 1) }
    fn cuMemsetD32Async(start: u64, value: u32, count: usize) -> Status { fill(start, 0, value, count, 1) }
    fn cuMemsetD2D8Async(start: u64, pitch: usize, value: u8, width: usize, height: usize) -> Status {
        fill(start, pitch, value, width, height)
    }
    fn cuMemsetD2D16Async(start: u64, pitch: usize, value: u16, width: usize, height: usize) -> Status {
        fill(start, pitch, value, width, height)
    }
    fn cuMemsetD2D32Async(start: u64, pitch: usize, value: u32, width: usize, height: usize) -> Status {
        fill(start, pitch, value, width, height)
    }

    fn cuModuleLoadDataEx(module: *mut *mut Image, cubin: *const u8) -> Status {
        answer(module, Box::into_raw(Box::new(Image::load_or_exit(cubin_at(cubin)))))
    }
    fn cuModuleUnload(module: *mut Image) -> Status {
        drop(Box::from_raw(module));
        SUCCESS
    }
    fn cuModuleGetGlobal_v2(start: *mut u64, bytes: *mut u64, module: *const Image, name: *const c_char) -> Status {
        let Some(&Symbol::Variable { address, size }) = symbol(module, name) else { return NOT_FOUND };
        answer(start, address);
        answer(bytes, size)
    }
    fn cuModuleGetFunction(function: *mut *const Entry, module: *const Image, name: *const c_char) -> Status {
        let Some(Symbol::Entry(entry)) = symbol(module, name) else { return NOT_FOUND };
        answer(function, entry)
    }
    fn cuFuncGetAttribute(value: *mut u32, number: u32, function: &Entry) -> Status {
        const MAX_THREADS_PER_BLOCK: u32 = 0;
        let max_threads = function.kernels.first().map_or(1, |kernel| kernel.max_threads);
        answer(value, if number == MAX_THREADS_PER_BLOCK { max_threads } else { 0 })
    }
    fn cuFuncGetParamInfo(function: &Entry, index: usize, offset: *mut u64, size: *mut u64) -> Status {
        let Some(parameter) = function.kernels.first().and_then(|kernel| kernel.parameters.get(index)) else { return INVALID_VALUE };
        answer(offset, parameter.offset);
        answer(size, parameter.size)
    }
    fn cuOccupancyMaxPotentialBlockSize(teams: *mut u32, threads: *mut u32, function: &Entry) -> Status {
        answer(teams, PLATFORM.part.units);
        cuFuncGetAttribute(threads, 0, function)
    }
    fn cuLaunchKernel(
        function: &Entry, teams_x: u32, teams_y: u32, teams_z: u32, threads_x: u32, threads_y: u32, threads_z: u32,
        dynamic_shared_size: u32, _stream: usize, each: *const *const u8, extra: *const usize,
    ) -> Status {
        let fits = dynamic_shared_size <= SHARED_BYTES_OPT_IN;
        let Some(arguments) = fits.then(|| gather_arguments(function, each, extra)).flatten() else { return INVALID_VALUE };
        let (teams, threads) = ([teams_x, teams_y, teams_z], [threads_x, threads_y, threads_z]);
        let stack_limit = PLATFORM.lock_context_stack(CURRENT.get()).reserve(function.stack_bound);
        let has_bounded_stack = function.stack_bound.is_some();
        let launch = Launch { teams, threads, dynamic_shared_size, arguments, dispatch_packet: 0, stack_limit, has_bounded_stack };
        PLATFORM.launch(CURRENT.get(), function, &launch);
        memory::free(arguments);
        SUCCESS
    }
}
