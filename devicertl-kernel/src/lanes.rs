//! Operations among chosen lanes of one worker.

use crate::Gpu;
use crate::collective::Group;
use crate::scope::{Lane, Scope, Worker};
use crate::value::Value;
use core::marker::PhantomData;
use devicertl::hardware::primitives::freeze;
use devicertl::hardware::warp;
use devicertl::{LaneMask, Target};

type Mask = <Gpu as Target>::Mask;

/// Some lanes of a worker, the caller among them. All of them must make the same calls on it.
#[derive(Clone, Copy)]
pub struct Lanes {
    mask: Mask,
    /// It must stay with its lane.
    marker: PhantomData<*const ()>,
}

impl<C> Worker<C> {
    /// Runs `body` once on each lane of the vector, with the set of them all.
    #[inline(always)]
    pub fn each_lane(&mut self, body: impl Fn(&mut Lane<C>, Lanes) + Sync) {
        Group::Worker.sync();
        if warp::lane::<Gpu>() < self.vector_length {
            body(
                &mut Scope::new(self.vector_length),
                Lanes::of(Mask::below(self.vector_length)),
            );
        }
        Group::Worker.sync();
    }
}

impl<C> Lane<C> {
    /// The lanes that happen to run this call together.
    #[inline(always)]
    pub fn active(&self) -> Lanes {
        Lanes::of(Gpu::active_mask())
    }
}

impl Lanes {
    #[inline(always)]
    fn of(mask: Mask) -> Self {
        Self {
            mask,
            marker: PhantomData,
        }
    }

    /// A bit for each lane in the set.
    #[inline(always)]
    pub fn mask(self) -> u64 {
        self.mask.widen()
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.mask.count()
    }

    /// The caller's number in its worker.
    #[inline(always)]
    pub fn lane(self) -> u32 {
        Gpu::lane_id()
    }

    /// How many lanes of the set come before the caller.
    #[inline(always)]
    pub fn rank(self) -> u32 {
        warp::rank::<Gpu>(self.mask)
    }

    /// The number of the set's lowest lane.
    #[inline(always)]
    pub fn leader(self) -> u32 {
        self.mask.first()
    }

    /// The mask of the lanes whose `vote` is true.
    #[inline(always)]
    pub fn ballot(self, vote: bool) -> u64 {
        // SAFETY: the caller is in the mask, and the result is a plain number.
        unsafe { Gpu::ballot(self.mask, vote) }.widen()
    }

    /// Gives the lanes that `keep` themselves the set of all that do.
    #[inline(always)]
    pub fn filter(self, keep: bool) -> Option<Self> {
        let kept = Mask::narrow(self.ballot(keep));
        keep.then(|| Self::of(kept | Mask::only(Gpu::lane_id())))
    }

    /// The `value` of the lane numbered `source`; unspecified if that lane is not in the set.
    #[inline(always)]
    pub fn shuffle<V: Value>(self, value: V, source: u32) -> V {
        let source = source % Gpu::warp_size();
        // SAFETY: the caller is in the mask, and the result is frozen.
        value.map_words(&mut |word| freeze(unsafe { Gpu::shuffle(self.mask, word, source) }))
    }
}
