//! The runtime for NVIDIA GPUs, sm_75 and up.

#![no_std]
#![cfg(target_arch = "nvptx64")]
#![feature(abi_unadjusted, link_llvm_intrinsics, stdarch_nvptx)]
#![cfg_attr(
    feature = "entry-points",
    feature(c_variadic, linkage, macro_metavar_expr_concat)
)]
#![allow(internal_features, unsafe_op_in_unsafe_fn)]

#[cfg(feature = "entry-points")]
#[path = "../../devicertl/entry/mod.rs"]
mod entry;

use core::arch::nvptx;
use core::ffi::c_char;
use devicertl::hardware::target::Stream;
use devicertl::hardware::warp::{self, Shuffleable};
use devicertl::{Axis, Target};

unsafe extern "unadjusted" {
    #[link_name = "llvm.nvvm.read.ptx.sreg.laneid"]
    safe fn lane_id() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.gridid"]
    safe fn grid_id() -> u32;
    #[link_name = "llvm.nvvm.exit"]
    safe fn exit() -> !;
    #[link_name = "llvm.nvvm.activemask"]
    safe fn active_mask() -> u32;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    fn ballot(mask: u32, vote: bool) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    fn shuffle(mask: u32, value: u32, source: u32, last_lane: u32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.down.i32"]
    fn shuffle_down(mask: u32, value: u32, delta: u32, last_lane: u32) -> u32;
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    fn sync_warp(mask: u32);
    #[link_name = "llvm.nvvm.barrier.cta.sync.aligned.all"]
    fn aligned_barrier(id: u32);
    #[link_name = "llvm.nvvm.barrier.cta.sync.all"]
    fn barrier(id: u32);
    #[link_name = "llvm.nvvm.barrier.cta.sync.count"]
    fn counted_barrier(id: u32, threads: u32);
    #[link_name = "llvm.nvvm.isspacep.local"]
    safe fn is_local(address: *const u8) -> bool;
    #[link_name = "llvm.nvvm.nanosleep"]
    safe fn sleep(nanoseconds: u32);
    #[link_name = "llvm.readsteadycounter"]
    safe fn steady_counter() -> u64;
}

/// An NVIDIA GPU.
pub struct Gpu;

const WARP_SIZE: u32 = 32;
const BLOCK_BARRIER: u32 = 0;
const TEAM_BARRIER: u32 = 1;

macro_rules! along {
    ($axis:expr, $x:ident, $y:ident, $z:ident) => {
        // SAFETY: these only read special registers.
        unsafe {
            match $axis {
                Axis::X => nvptx::$x(),
                Axis::Y => nvptx::$y(),
                Axis::Z => nvptx::$z(),
            }
        }
    };
}

impl Target for Gpu {
    type Mask = u32;
    const LOCK_STEP: bool = false;
    const HAS_SMALL_GRIDS: bool = false;

    fn thread_id(axis: Axis) -> u32 {
        along!(axis, _thread_idx_x, _thread_idx_y, _thread_idx_z)
    }

    fn block_size(axis: Axis) -> u32 {
        along!(axis, _block_dim_x, _block_dim_y, _block_dim_z)
    }

    fn block_id(axis: Axis) -> u32 {
        along!(axis, _block_idx_x, _block_idx_y, _block_idx_z)
    }

    fn grid_size(axis: Axis) -> u32 {
        along!(axis, _grid_dim_x, _grid_dim_y, _grid_dim_z)
    }

    fn warp_size() -> u32 {
        WARP_SIZE
    }

    fn lane_id() -> u32 {
        lane_id()
    }

    fn launch_id() -> u32 {
        grid_id()
    }

    fn active_mask() -> u32 {
        active_mask()
    }

    unsafe fn ballot(mask: u32, vote: bool) -> u32 {
        ballot(mask, vote)
    }

    unsafe fn shuffle(mask: u32, value: u32, source: u32) -> u32 {
        shuffle(mask, value, source, WARP_SIZE - 1)
    }

    unsafe fn shuffle_down(mask: u32, value: u32, delta: u32) -> u32 {
        shuffle_down(mask, value, delta, WARP_SIZE - 1)
    }

    unsafe fn shuffle_in_tree<V: Shuffleable>(value: V, distance: u32) -> V {
        warp::shuffle_down::<Self, V>(u32::MAX, value, distance)
    }

    unsafe fn sync_warp(mask: u32) {
        sync_warp(mask);
    }

    unsafe fn aligned_barrier() {
        aligned_barrier(BLOCK_BARRIER);
    }

    fn refresh_cache() {}

    unsafe fn barrier() {
        barrier(BLOCK_BARRIER);
    }

    unsafe fn partial_barrier(threads: u32) -> bool {
        let whole_warps = threads.is_multiple_of(WARP_SIZE);
        if whole_warps {
            counted_barrier(TEAM_BARRIER, threads);
        }
        whole_warps
    }

    fn is_private(address: *const u8) -> bool {
        is_local(address)
    }

    #[inline(always)]
    fn get_stack_size() -> Option<u32> {
        None
    }

    fn pause() {
        sleep(20);
    }

    fn clock() -> u64 {
        steady_counter()
    }

    fn exit_thread() -> ! {
        exit()
    }

    fn trap() -> ! {
        // SAFETY: stopping the kernel is always allowed.
        unsafe { nvptx::trap() }
    }

    unsafe fn print(_: Stream, format: *const c_char, arguments: *const u8) -> i32 {
        nvptx::vprintf(format.cast(), arguments.cast())
    }
}
