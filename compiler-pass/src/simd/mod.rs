//! Rewrites that give work to the lanes of a warp, which the compilers leave idle.

pub mod atomic_sum;
pub mod distribute_simd;
mod lanes;
pub mod remove_hint;
mod shared_loop;
mod simd_loop;
pub mod team_simd;
pub mod warp_simd;

pub use lanes::combine_atomic;

use crate::ir::{Function, Value};
use abi::entry::{ENTER_BLOCK_REGION, GRID_FOR_INIT};

const VECTORIZE_PREFIX: &str = "llvm.loop.vectorize.";

/// Whether `branch` closes a `simd` or `loop` construct, unless its `if` clause is false.
fn is_simd_latch(branch: Value) -> bool {
    branch.has_loop_hint("llvm.loop.vectorize.enable")
}

/// Whether that construct has no `safelen` clause and no `ordered` region.
fn is_parallel_latch(branch: Value) -> bool {
    branch.has_loop_hint("llvm.loop.parallel_accesses")
}

/// Whether `function` is a kernel in which only a team's initial thread has work.
fn is_sequential_kernel(function: Function) -> bool {
    function.is_kernel()
        && [&ENTER_BLOCK_REGION, &GRID_FOR_INIT]
            .into_iter()
            .all(|it| function.find_calls(it).is_empty())
}
