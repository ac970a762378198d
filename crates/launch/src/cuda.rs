//! What libomptarget does not offer of CUDA's driver.

use core::ffi::{CStr, c_void};

const MULTIPROCESSOR_COUNT: u32 = 16;
const MAX_THREADS_PER_MULTIPROCESSOR: u32 = 39;
const SCHEDULING_FLAGS: u32 = 7;

/// # Safety
/// `Function` must be the type of the driver's function `name`.
unsafe fn find_function<Function>(driver: *mut c_void, name: &CStr) -> Option<Function> {
    // SAFETY: the caller's contract. Null is `None`.
    unsafe { core::mem::transmute_copy(&libc::dlsym(driver, name.as_ptr())) }
}

fn prefers_sleeping() -> bool {
    // SAFETY: both functions get C strings.
    unsafe {
        let policy = libc::getenv(c"OMP_WAIT_POLICY".as_ptr());
        !policy.is_null() && libc::strcasecmp(policy, c"passive".as_ptr()) == 0
    }
}

/// Gives the calling thread's context CUDA's default scheduling, in which a wait spins if there are
/// enough cores. libomptarget has asked for waits that sleep. Returns how many threads the device holds.
pub fn prepare_context() -> Option<u64> {
    let (mut device, mut flags, mut is_active, mut attributes) = (0, 0, 0, [0; 2]);
    // SAFETY: the types are those of cuda.h. libomptarget has loaded the driver, and keeps it.
    unsafe {
        let driver = libc::dlopen(c"libcuda.so".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        let get_device: extern "C" fn(&mut i32) -> u32 = find_function(driver, c"cuCtxGetDevice")?;
        let get_state: extern "C" fn(i32, &mut u32, &mut i32) -> u32 =
            find_function(driver, c"cuDevicePrimaryCtxGetState")?;
        let set_flags: extern "C" fn(i32, u32) -> u32 =
            find_function(driver, c"cuDevicePrimaryCtxSetFlags_v2")?;
        let get_attribute: extern "C" fn(&mut u32, u32, i32) -> u32 =
            find_function(driver, c"cuDeviceGetAttribute")?;
        (get_device(&mut device) == 0).then_some(())?;
        if !prefers_sleeping() && get_state(device, &mut flags, &mut is_active) == 0 {
            set_flags(device, flags & !SCHEDULING_FLAGS);
        }
        get_attribute(&mut attributes[0], MULTIPROCESSOR_COUNT, device);
        get_attribute(&mut attributes[1], MAX_THREADS_PER_MULTIPROCESSOR, device);
    }
    Some(u64::from(attributes[0]) * u64::from(attributes[1]))
}
