//! The runtime's exported functions and variables. Each target crate compiles this folder with its
//! own `Gpu`. An entry point only converts its arguments and calls the `devicertl` crate.

#![allow(unsafe_op_in_unsafe_fn, non_upper_case_globals)]

/// Exports C functions, which are inlined into their callers when the program is linked. One
/// marked `#[link_section = "devicertl.late"]` stays a call until the OpenMP optimiser has run.
macro_rules! entry_points {
    ($($(#[$attribute:meta])* fn $name:ident($($parameter:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        /// # Safety
        /// The arguments, and the threads that call together, must be as the OpenMP
        /// specification, the compiler or `devicertl.h` has them for this function.
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameter)*) $(-> $result)? $body
    )*};
}

mod api;
mod kernel;
mod libc;
mod loops;
mod memory;
mod parallel;
mod reduction;
mod sharing;
mod sync;
mod tasks;
mod variables;
mod warp;

#[allow(
    unused_imports,
    reason = "only a target whose driver has no vprintf needs it"
)]
pub use libc::print;

type Location = *const devicertl::hardware::environment::Ident;

// SAFETY: only the entry points use it, and compiled code calls them after `__kmpc_target_init` or
// `__devicertl_bare_init`.
unsafe impl devicertl::Runtime for crate::Gpu {}
