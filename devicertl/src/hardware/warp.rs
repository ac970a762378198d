//! Operations among the lanes of one warp.

use crate::{Axis, LaneMask, Target};

/// A value that moves between lanes in 32-bit pieces.
pub trait Shuffleable: Copy {
    fn map_pieces(self, exchange: impl Fn(u32) -> u32) -> Self;
    /// For an operation that LLVM splits itself.
    fn map_whole(self, exchange: impl Fn(u64) -> u64) -> Self;
}

impl Shuffleable for u32 {
    #[inline]
    fn map_pieces(self, exchange: impl Fn(u32) -> u32) -> Self {
        exchange(self)
    }

    #[inline]
    fn map_whole(self, exchange: impl Fn(u64) -> u64) -> Self {
        exchange(self.into()) as u32
    }
}

impl Shuffleable for u64 {
    #[inline]
    fn map_pieces(self, exchange: impl Fn(u32) -> u32) -> Self {
        u64::from(exchange(self as u32)) | u64::from(exchange((self >> 32) as u32)) << 32
    }

    #[inline]
    fn map_whole(self, exchange: impl Fn(u64) -> u64) -> Self {
        exchange(self)
    }
}

impl<V> Shuffleable for *mut V {
    #[inline]
    fn map_pieces(self, exchange: impl Fn(u32) -> u32) -> Self {
        (self as u64).map_pieces(exchange) as Self
    }

    #[inline]
    fn map_whole(self, exchange: impl Fn(u64) -> u64) -> Self {
        (self as u64).map_whole(exchange) as Self
    }
}

/// The calling thread's warp, counted within a one-dimensional block.
pub fn id<T: Target>() -> u32 {
    T::thread_id(Axis::X) / T::warp_size()
}

/// The calling thread's lane in a one-dimensional block. Unlike [`Target::lane_id`], the
/// optimiser can relate it to the thread's number.
pub fn lane<T: Target>() -> u32 {
    T::thread_id(Axis::X) % T::warp_size()
}

/// Every lane of a whole warp.
pub fn all_lanes<T: Target>() -> T::Mask {
    T::Mask::below(T::warp_size())
}

/// How many lanes of the caller's warp are among the block's first `threads` threads, as the
/// caller is.
pub fn lanes_within<T: Target>(threads: u32) -> u32 {
    (threads - id::<T>() * T::warp_size()).min(T::warp_size())
}

pub fn lanes_below<T: Target>() -> T::Mask {
    T::Mask::below(T::lane_id())
}

pub fn lanes_above<T: Target>() -> T::Mask {
    T::Mask::above(T::lane_id()) & all_lanes::<T>()
}

/// The caller's position among the lanes of `mask`.
pub fn rank<T: Target>(mask: T::Mask) -> u32 {
    mask.rank_of(T::lane_id())
}

pub fn is_leader<T: Target>(mask: T::Mask) -> bool {
    mask.first() == T::lane_id()
}

/// Calls `step` with each distance of a tree over a whole warp, from 1 up, in unrolled code.
#[inline(always)]
pub fn for_each_distance<T: Target>(mut step: impl FnMut(u32)) {
    macro_rules! steps {
        ($($distance:literal)*) => {$(
            if $distance < T::warp_size() {
                step($distance);
            }
        )*};
    }
    steps!(1 2 4 8 16 32);
}

/// The `value` of lane `source`.
///
/// # Safety
/// Every lane of `mask`, and no other, must call this with the same mask.
pub unsafe fn shuffle<T: Target, V: Shuffleable>(mask: T::Mask, value: V, source: u32) -> V {
    value.map_pieces(|piece| T::shuffle(mask, piece, source))
}

/// The `value` of the lane `delta` above the caller; unspecified if that lane is not in `mask`.
///
/// # Safety
/// As for [`shuffle`].
pub unsafe fn shuffle_down<T: Target, V: Shuffleable>(mask: T::Mask, value: V, delta: u32) -> V {
    value.map_pieces(|piece| T::shuffle_down(mask, piece, delta))
}

/// [`shuffle_down`] within segments of `width` lanes, a power of two. A lane whose source lies
/// past its segment keeps its own value.
///
/// # Safety
/// As for [`shuffle`].
pub unsafe fn shuffle_down_within<T: Target, V: Shuffleable>(
    mask: T::Mask,
    value: V,
    delta: u32,
    width: u32,
) -> V {
    let lane = T::lane_id();
    let inside = delta < width - (lane & (width - 1));
    shuffle::<T, V>(mask, value, if inside { lane + delta } else { lane })
}

/// The lanes of `mask` that are in the caller's segment of `width` lanes, a power of two.
#[inline(always)]
pub fn get_segment<T: Target>(mask: T::Mask, width: u32) -> T::Mask {
    if width >= T::warp_size() {
        return mask;
    }
    let start = T::lane_id() & !(width - 1);
    mask & T::Mask::below(start + width) & !T::Mask::below(start)
}

/// Combines the values of each [segment](get_segment), in an order that the mask fixes, for all its lanes.
///
/// # Safety
/// Every lane of `mask`, and no other, must call this with the same mask and width.
#[inline(always)]
pub unsafe fn reduce<T: Target, V: Shuffleable>(
    mask: T::Mask,
    width: u32,
    mut value: V,
    combine: impl Fn(V, V) -> V,
) -> V {
    let segment = get_segment::<T>(mask, width);
    if mask == all_lanes::<T>() {
        for_each_distance::<T>(
            #[inline(always)]
            |distance| {
                if distance < width {
                    value = combine(value, T::shuffle_in_tree(value, distance));
                }
            },
        );
    } else {
        // `partner` is the lane that is `distance` further on in the segment, where there is one.
        let later = segment & T::Mask::above(T::lane_id());
        let mut partner = if later == T::Mask::NONE {
            T::lane_id()
        } else {
            later.first()
        };
        let mut distance = 1;
        while distance < mask.count().min(width) {
            let fetched = shuffle::<T, V>(mask, value, partner);
            if distance <= later.count() {
                value = combine(value, fetched);
            }
            partner = T::shuffle(mask, partner, partner);
            distance *= 2;
        }
    }
    shuffle::<T, V>(mask, value, segment.first())
}

/// Whether a lane of `mask` has an address that is further from the leader's than those of a coalesced
/// access are.
///
/// # Safety
/// Every lane of `mask`, and no other, must call this with the same mask.
#[inline(always)]
pub unsafe fn is_scattered<T: Target>(mask: T::Mask, address: usize) -> bool {
    const SECTOR_SIZE: u32 = 32;
    let distance =
        (address as u32).wrapping_sub(T::shuffle(mask, address as u32, mask.first())) as i32;
    T::ballot(mask, distance.unsigned_abs() > SECTOR_SIZE * T::lane_id()) != T::Mask::NONE
}

/// Runs `produce` on the leader of `mask` and gives every lane the result, together with
/// whatever the leader wrote to memory.
///
/// # Safety
/// As for [`shuffle`].
pub unsafe fn broadcast_from_leader<T: Target, V: Shuffleable + Default>(
    mask: T::Mask,
    produce: impl FnOnce() -> V,
) -> V {
    let value = if is_leader::<T>(mask) {
        produce()
    } else {
        V::default()
    };
    T::sync_warp(mask);
    shuffle::<T, V>(mask, value, mask.first())
}

/// Runs `action` on one active lane after another, so that it may take and release a lock
/// without waiting for a neighbour that runs in lock-step with it.
pub fn serialize_lanes<T: Target, R: Default>(mut action: impl FnMut() -> R) -> R {
    let active = T::active_mask();
    let mut result = R::default();
    for lane in active.lanes() {
        if lane == T::lane_id() {
            result = action();
        }
        // SAFETY: the lanes that read the mask together all run this loop over it.
        unsafe { T::sync_warp(active) };
    }
    result
}
