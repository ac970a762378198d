//! The runtime for AMD GPUs, gfx9 and up, in wave64 and wave32.

#![no_std]
#![cfg(target_arch = "amdgpu")]
#![feature(abi_unadjusted, link_llvm_intrinsics, stdarch_amdgpu)]
#![cfg_attr(
    feature = "entry-points",
    feature(c_variadic, linkage, macro_metavar_expr_concat)
)]
#![allow(internal_features, unsafe_op_in_unsafe_fn)]

#[cfg(feature = "entry-points")]
#[path = "../../devicertl/entry/mod.rs"]
mod entry;

use core::arch::amdgpu;
use core::ffi::c_char;
use devicertl::hardware::primitives;
use devicertl::hardware::rpc;
use devicertl::hardware::target::Stream;
use devicertl::hardware::warp::Shuffleable;
use devicertl::{Axis, Target};

unsafe extern "unadjusted" {
    #[link_name = "llvm.amdgcn.is.private"]
    safe fn is_private(address: *const u8) -> bool;
    #[link_name = "llvm.readsteadycounter"]
    safe fn steady_counter() -> u64;
    #[link_name = "llvm.amdgcn.endpgm"]
    safe fn end_program() -> !;
    #[link_name = "llvm.trap"]
    safe fn trap();
    #[link_name = "llvm.amdgcn.update.dpp.i64"]
    fn update_dpp(old: u64, value: u64, control: u32, rows: u32, banks: u32, zero: bool) -> u64;
}

// From primitives.ll.
unsafe extern "C" {
    safe fn primitive_block_count(axis: u32) -> u32;
    safe fn primitive_block_size(axis: u32) -> u32;
    safe fn primitive_argument_address() -> u64;
    safe fn primitive_private_segment_size() -> u32;
    fn primitive_sync_wave();
    fn primitive_aligned_barrier();
}

/// An AMD GPU. In wave32 the upper half of a mask is empty.
pub struct Gpu;

/// The `value` of the lane `DISTANCE` above the caller in its row of 16, or else the caller's own.
/// Unlike a permutation, this does not go through the shared-memory unit.
#[inline(always)]
fn down_row<const DISTANCE: u32>(value: u64) -> u64 {
    const ROW_SHIFT_LEFT: u32 = 0x100;
    // SAFETY: the control is a constant, and a lane with no active source keeps its value.
    unsafe {
        update_dpp(
            value,
            value,
            const { ROW_SHIFT_LEFT + DISTANCE },
            0xf,
            0xf,
            false,
        )
    }
}

impl Target for Gpu {
    type Mask = u64;
    const LOCK_STEP: bool = true;
    const HAS_SMALL_GRIDS: bool = true;

    fn thread_id(axis: Axis) -> u32 {
        match axis {
            Axis::X => amdgpu::workitem_id_x(),
            Axis::Y => amdgpu::workitem_id_y(),
            Axis::Z => amdgpu::workitem_id_z(),
        }
    }

    fn block_size(axis: Axis) -> u32 {
        primitive_block_size(axis as u32)
    }

    fn block_id(axis: Axis) -> u32 {
        match axis {
            Axis::X => amdgpu::workgroup_id_x(),
            Axis::Y => amdgpu::workgroup_id_y(),
            Axis::Z => amdgpu::workgroup_id_z(),
        }
    }

    fn grid_size(axis: Axis) -> u32 {
        primitive_block_count(axis as u32)
    }

    fn warp_size() -> u32 {
        amdgpu::wavefrontsize()
    }

    fn lane_id() -> u32 {
        amdgpu::mbcnt_hi(u32::MAX, amdgpu::mbcnt_lo(u32::MAX, 0))
    }

    fn launch_id() -> u32 {
        // Each running kernel has its own argument buffer; fold its address into the low bits.
        let address = primitive_argument_address();
        (address >> 4 ^ address >> 18) as u32
    }

    fn active_mask() -> u64 {
        amdgpu::ballot(true)
    }

    unsafe fn ballot(mask: u64, vote: bool) -> u64 {
        amdgpu::ballot(vote) & mask
    }

    unsafe fn shuffle(_: u64, value: u32, source: u32) -> u32 {
        amdgpu::ds_bpermute(source * size_of::<u32>() as u32, value)
    }

    unsafe fn shuffle_down(mask: u64, value: u32, delta: u32) -> u32 {
        Self::shuffle(mask, value, Self::lane_id() + delta)
    }

    #[inline(always)]
    unsafe fn shuffle_in_tree<V: Shuffleable>(value: V, distance: u32) -> V {
        value.map_whole(|value| match distance {
            1 => down_row::<1>(value),
            2 => down_row::<2>(value),
            4 => down_row::<4>(value),
            8 => down_row::<8>(value),
            16 if Self::warp_size() == 64 => core::hint::select_unpredictable(
                Self::lane_id() < 32,
                amdgpu::readlane_u64(value, 16),
                amdgpu::readlane_u64(value, 48),
            ),
            _ => amdgpu::readlane_u64(value, distance),
        })
    }

    unsafe fn sync_warp(_: u64) {
        primitive_sync_wave();
    }

    unsafe fn aligned_barrier() {
        primitive_aligned_barrier();
    }

    fn refresh_cache() {
        // Only the wave32 generations spread a block over two compute units' caches.
        if Self::warp_size() == 32 {
            amdgpu::wave_barrier();
            primitives::team_acquire();
        }
    }

    unsafe fn barrier() {
        primitives::team_release();
        amdgpu::s_barrier();
        primitives::team_acquire();
    }

    unsafe fn partial_barrier(_: u32) -> bool {
        false
    }

    fn is_private(address: *const u8) -> bool {
        is_private(address)
    }

    #[inline(always)]
    fn get_stack_size() -> Option<u32> {
        Some(primitive_private_segment_size())
    }

    fn pause() {
        amdgpu::s_sleep::<1>();
    }

    fn clock() -> u64 {
        steady_counter()
    }

    fn exit_thread() -> ! {
        end_program()
    }

    fn trap() -> ! {
        trap();
        // SAFETY: a trap does not return.
        unsafe { core::hint::unreachable_unchecked() }
    }

    unsafe fn print(stream: Stream, format: *const c_char, arguments: *const u8) -> i32 {
        rpc::print::<Self>(stream, format, arguments)
    }
}

/// NVIDIA's driver supplies this one.
///
/// # Safety
/// As for C's `vprintf`.
#[cfg(feature = "entry-points")]
#[unsafe(no_mangle)]
#[linkage = "weak"]
pub unsafe extern "C" fn vprintf(format: *const c_char, arguments: *const u8) -> i32 {
    entry::print(format, arguments)
}
