//! Printing, stopping, and the few other C and C++ library functions that compiled code needs.
//! They are weak, so that a real C library for the GPU can replace them.

use super::Location;
use crate::Gpu;
use core::ffi::{CStr, c_char};
use devicertl::Target;
use devicertl::execution::{errno, mode, team};
use devicertl::hardware::environment::Mode;
use devicertl::hardware::target::Stream;
use devicertl::hardware::{diagnostics, rpc};

/// # Safety
/// As for `Target::print`.
pub unsafe fn print(format: *const c_char, arguments: *const u8) -> i32 {
    mode::prevent_spmdization();
    Gpu::print(Stream::Output, format, arguments)
}

/// # Safety
/// `format` must take one argument, of up to 64 bits.
unsafe fn print_one(format: &CStr, value: u64) -> i32 {
    print(format.as_ptr(), (&raw const value).cast())
}

entry_points! {
    #[linkage = "weak"]
    fn printf(format: *const c_char, arguments: ...) -> i32 {
        // On both targets a variadic list is one pointer to the packed values.
        print(format, *(&raw const arguments).cast::<*const u8>())
    }
    #[linkage = "weak"]
    fn puts(text: *const c_char) -> i32 { print_one(c"%s\n", text as u64) }
    #[linkage = "weak"]
    fn putchar(character: i32) -> i32 {
        print_one(c"%c", character as u64);
        character
    }

    #[linkage = "weak"]
    #[unsafe(link_section = "devicertl.any_thread")]
    fn __assert_fail(condition: *const c_char, file: *const c_char, line: u32, function: *const c_char) {
        let values = [file as u64, line.into(), function as u64, condition as u64];
        diagnostics::fail_with::<Gpu>(c"%s:%lu: %s: Assertion `%s' failed.\n", values)
    }
    #[unsafe(link_section = "devicertl.any_thread")]
    fn devicertl_fail(message: *const c_char) {
        diagnostics::fail_with::<Gpu>(c"devicertl: %s\n", [message as u64, 0, 0, 0])
    }
    fn __kmpc_error(location: Location, severity: i32, message: *const c_char) {
        const WARNING: i32 = 1;
        let or_empty = |text: *const c_char| if text.is_null() { c"".as_ptr() } else { text } as u64;
        let source = location.as_ref().map_or(core::ptr::null(), |location| location.source);
        let values = [or_empty(message), or_empty(source), 0, 0];
        if severity != WARNING {
            diagnostics::fail_with::<Gpu>(c"OpenMP error directive: %s (at %s)\n", values);
        }
        // Serial code may be running on every thread.
        if !team::is_outside_regions::<Gpu>() || mode::get::<Gpu>() == Mode::empty() || mode::is_initial_thread::<Gpu>() {
            Gpu::print(Stream::Error, c"OpenMP warning directive: %s (at %s)\n".as_ptr(), values.as_ptr().cast());
        }
    }
    #[linkage = "weak"]
    #[unsafe(link_section = "devicertl.any_thread")]
    fn abort() { diagnostics::fail::<Gpu>(c"device code called abort") }
    #[linkage = "weak"]
    fn __cxa_pure_virtual() { diagnostics::fail::<Gpu>(c"device code called a pure virtual function") }
    #[linkage = "weak"]
    fn __cxa_deleted_virtual() { diagnostics::fail::<Gpu>(c"device code called a deleted virtual function") }

    #[linkage = "weak"]
    fn __errno_location() -> *mut i32 { errno::locate::<Gpu>() }
    #[linkage = "weak"]
    fn abs(value: i32) -> i32 { value.wrapping_abs() }
    #[linkage = "weak"]
    fn strlen(text: *const c_char) -> usize { rpc::text_length(text) }
    #[linkage = "weak"]
    fn memcmp(left: *const u8, right: *const u8, size: usize) -> i32 {
        (0..size).map(|at| i32::from(*left.add(at)) - i32::from(*right.add(at))).find(|&gap| gap != 0).unwrap_or(0)
    }
    // GPU back ends expand these operations in line, so they never call themselves.
    #[linkage = "weak"]
    fn memcpy(to: *mut u8, from: *const u8, size: usize) -> *mut u8 {
        to.copy_from_nonoverlapping(from, size);
        to
    }
    #[linkage = "weak"]
    fn memmove(to: *mut u8, from: *const u8, size: usize) -> *mut u8 {
        to.copy_from(from, size);
        to
    }
    #[linkage = "weak"]
    fn memset(to: *mut u8, byte: i32, size: usize) -> *mut u8 {
        to.write_bytes(byte as u8, size);
        to
    }
}
