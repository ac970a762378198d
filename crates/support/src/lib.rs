//! The parts of the C, C++ and Fortran libraries that device code calls.
//!
//! The compiler pass links the functions that a file uses into it before it is optimized, so they are
//! specialized for their callers. It also adapts each call: an aggregate argument arrives as its
//! scalars, an aggregate result is written through a first parameter, and trailing arguments that a
//! function here omits are dropped. The library has no state, since each file has its own copy.

#![no_std]
#![cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
#![feature(c_variadic, float_algebraic, flt2dec, stmt_expr_attributes)]
#![allow(internal_features, unsafe_op_in_unsafe_fn)]

/// Exports functions, each under the concatenation of the parts of its name. They are inlined unless
/// they name a section.
macro_rules! exports {
    ($($(#[$attribute:meta])* fn [$($name:tt)+]($($parameter:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        const _: () = {
            /// # Safety
            /// The arguments must be as the language or its compiler has them for this function. Any
            /// thread may call it alone, except one that `abi::entry` gives to a whole team.
            $(#[$attribute])*
            #[unsafe(export_name = concat!("__devicertl_support_", $(stringify!($name)),+))]
            unsafe extern "C" fn export($($parameter)*) $(-> $result)? $body
        };
    )*};
}

mod c;
mod fortran;
mod math;
mod runtime;
