//! The examples' device code.

#![no_std]
#![cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]

mod saxpy;
mod spmv;

/// An ordinary function, which `examples/calls_rust.c` calls from its own kernel.
#[unsafe(no_mangle)]
pub extern "C" fn collatz_steps(start: u32) -> u32 {
    let next = |&n: &u64| (n > 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
    core::iter::successors(Some(start.into()), next)
        .skip(1)
        .count() as u32
}
