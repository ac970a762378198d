//! Warp operations, and the rest of `ompx.h`.

use crate::Gpu;
use devicertl::hardware::warp;
use devicertl::hardware::warp::Shuffleable;
use devicertl::sync::barrier;
use devicertl::{Axis, LaneMask, Target};

type Mask = <Gpu as Target>::Mask;

/// The lanes of a C mask that the warp has.
fn lanes(wide: u64) -> Mask {
    Mask::narrow(wide) & warp::all_lanes::<Gpu>()
}

fn along(dimension: i32, query: impl Fn(Axis) -> u32) -> u32 {
    query(match dimension {
        0 => Axis::X,
        1 => Axis::Y,
        _ => Axis::Z,
    })
}

/// # Safety
/// Exactly the lanes of `mask` must call this.
unsafe fn shuffle_down<V: Shuffleable>(mask: u64, value: V, delta: u32, width: u32) -> V {
    warp::shuffle_down_within::<Gpu, V>(lanes(mask), value, delta, width)
}

entry_points! {
    fn __kmpc_warp_active_thread_mask() -> u64 { Gpu::active_mask().widen() }
    fn __kmpc_syncwarp(mask: u64) { Gpu::sync_warp(lanes(mask)) }

    fn ompx_thread_id(dimension: i32) -> u32 { along(dimension, Gpu::thread_id) }
    fn ompx_block_id(dimension: i32) -> u32 { along(dimension, Gpu::block_id) }
    fn ompx_block_dim(dimension: i32) -> u32 { along(dimension, Gpu::block_size) }
    fn ompx_grid_dim(dimension: i32) -> u32 { along(dimension, Gpu::grid_size) }

    fn ompx_sync_block(_order: i32) { barrier::block_barrier::<Gpu>() }
    fn ompx_sync_block_acq_rel() { barrier::block_barrier::<Gpu>() }
    fn ompx_sync_block_divergent(_order: i32) { Gpu::barrier() }

    fn ompx_ballot_sync(mask: u64, vote: i32) -> u64 { Gpu::ballot(lanes(mask), vote != 0).widen() }
    fn ompx_shfl_down_sync_i(mask: u64, value: u32, delta: u32, width: u32) -> u32 { shuffle_down(mask, value, delta, width) }
    fn ompx_shfl_down_sync_l(mask: u64, value: u64, delta: u32, width: u32) -> u64 { shuffle_down(mask, value, delta, width) }
    fn ompx_shfl_down_sync_f(mask: u64, value: f32, delta: u32, width: u32) -> f32 {
        f32::from_bits(shuffle_down(mask, value.to_bits(), delta, width))
    }
    fn ompx_shfl_down_sync_d(mask: u64, value: f64, delta: u32, width: u32) -> f64 {
        f64::from_bits(shuffle_down(mask, value.to_bits(), delta, width))
    }

    fn devicertl_lane() -> u32 { Gpu::lane_id() }
    fn devicertl_lanes_below() -> u64 { warp::lanes_below::<Gpu>().widen() }
    fn devicertl_lanes_above() -> u64 { warp::lanes_above::<Gpu>().widen() }
    fn devicertl_lane_rank(mask: u64) -> u32 { warp::rank::<Gpu>(lanes(mask)) }
    fn devicertl_leader(mask: u64) -> u32 { lanes(mask).first() }
    fn __devicertl_get_segment(mask: u64, width: u32) -> u64 { warp::get_segment::<Gpu>(lanes(mask), width).widen() }
    fn __devicertl_is_scattered(mask: u64, address: *const u8) -> bool { warp::is_scattered::<Gpu>(lanes(mask), address.addr()) }
    fn __devicertl_is_private(address: *const u8) -> bool { Gpu::is_private(address) }
    fn devicertl_shuffle_32(mask: u64, value: u32, source: u32) -> u32 { warp::shuffle::<Gpu, _>(lanes(mask), value, source) }
    fn devicertl_shuffle_64(mask: u64, value: u64, source: u32) -> u64 { warp::shuffle::<Gpu, _>(lanes(mask), value, source) }
}

macro_rules! reduce_lanes {
    ($($word:ty: $suffix:ident),*) => { entry_points! {$(
        fn ${concat(__devicertl_reduce_lanes, $suffix)}(mask: u64, width: u32, value: $word, combine: extern "C" fn($word, $word) -> $word) -> $word {
            warp::reduce::<Gpu, _>(lanes(mask), width, value, |left, right| combine(left, right))
        }
    )*}};
}

reduce_lanes!(u32: _4, u32: _4u, u64: _8, u64: _8u);
