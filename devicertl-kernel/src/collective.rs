//! What the threads of a gang or a worker do together.
//!
//! Every thread of the group should make the same calls. Where safe code breaks that, the hardware
//! gives unspecified numbers or waits for ever, and memory stays safe: see the crate's notes.

use crate::Gpu;
use crate::value::{Mailbox, Value};
use devicertl::hardware::primitives::freeze;
use devicertl::hardware::target::MAX_WARPS;
use devicertl::hardware::warp;
use devicertl::{Axis, Target, shared};

// A thread that panics exits, so the others must notice before they use what it was to give them.
unsafe extern "C" {
    pub(crate) safe fn devicertl_exit_if_failed();
    safe fn devicertl_has_lost_lanes() -> i32;
}

/// Lanes that safe code has made diverge get an unspecified answer.
#[inline(always)]
pub(crate) fn has_lost_lanes() -> bool {
    devicertl_has_lost_lanes() != 0
}

shared! {
    static WORKER_MAILBOXES: [Mailbox; MAX_WARPS];
}

/// The threads that run a scope's code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Gang,
    Worker,
    Lane,
}

#[inline(always)]
pub(crate) fn workers() -> u32 {
    Gpu::block_size(Axis::X) / Gpu::warp_size()
}

#[inline(always)]
fn mailbox(worker: u32) -> &'static Mailbox {
    // SAFETY: the array is all atomic integers, and any bits are valid for those.
    let mailboxes = unsafe { &*WORKER_MAILBOXES.as_ptr() };
    &mailboxes[worker as usize % MAX_WARPS]
}

#[inline(always)]
fn from_lane<V: Value>(value: V, lane: u32) -> V {
    value.map_words(&mut |word| {
        // SAFETY: the caller is a lane of its warp. If safe code has made the lanes diverge, the result is
        // undefined, so it is frozen.
        freeze(unsafe { Gpu::shuffle(warp::all_lanes::<Gpu>(), word, lane) })
    })
}

impl Group {
    #[inline(always)]
    pub(crate) fn is_leader(self) -> bool {
        match self {
            Self::Gang => Gpu::thread_id(Axis::X) == 0,
            Self::Worker => warp::lane::<Gpu>() == 0,
            Self::Lane => true,
        }
    }

    /// Waits for the group and orders memory within it.
    #[inline(always)]
    pub(crate) fn sync(self) {
        match self {
            // SAFETY: this barrier may be reached at different calls.
            Self::Gang => unsafe {
                Gpu::barrier();
                devicertl_exit_if_failed()
            },
            // SAFETY: a worker is a whole warp.
            Self::Worker => unsafe {
                Gpu::sync_warp(warp::all_lanes::<Gpu>());
                if has_lost_lanes() {
                    devicertl_exit_if_failed()
                }
            },
            Self::Lane => {}
        }
    }

    /// Runs `action` on the leader alone, ordered with what the group does before and after.
    #[inline(always)]
    pub(crate) fn once(self, action: impl FnOnce()) {
        self.sync();
        if self.is_leader() {
            action();
        }
        self.sync();
    }

    /// [`Group::once`], and gives every thread the result. `like` only gives its shape.
    #[inline(always)]
    pub(crate) fn share<V: Value>(self, like: V, produce: impl FnOnce() -> V) -> V {
        let mut value = like;
        match self {
            Self::Gang => {
                self.once(|| mailbox(0).put(produce()));
                mailbox(0).get(like)
            }
            Self::Worker => {
                self.once(|| value = produce());
                from_lane(value, 0)
            }
            Self::Lane => produce(),
        }
    }
}

/// An associative operation and its identity.
#[derive(Clone, Copy)]
pub(crate) struct Monoid<V, F> {
    pub(crate) identity: V,
    pub(crate) combine: F,
}

/// The combination of the values before the caller's, and that of all of them.
pub(crate) struct Scanned<V> {
    pub(crate) before: V,
    pub(crate) total: V,
}

impl<V: Value, F: Fn(V, V) -> V> Monoid<V, F> {
    /// Combines the values of a worker's lanes, for all of them.
    #[inline(always)]
    pub(crate) fn reduce_lanes(&self, mut value: V) -> V {
        warp::for_each_distance::<Gpu>(|distance| {
            // SAFETY: the result is frozen, in case safe code has made the lanes diverge.
            let fetch = &mut |word| freeze(unsafe { Gpu::shuffle_in_tree(word, distance) });
            value = (self.combine)(value, value.map_words(fetch));
        });
        from_lane(value, 0)
    }

    /// Scans the values of a worker's lanes.
    #[inline(always)]
    pub(crate) fn scan_lanes(&self, mut value: V) -> Scanned<V> {
        let lane = warp::lane::<Gpu>();
        let below = |value: V, distance: u32| {
            let fetched = from_lane(value, lane.saturating_sub(distance));
            if lane < distance {
                self.identity
            } else {
                fetched
            }
        };
        warp::for_each_distance::<Gpu>(|distance| {
            value = (self.combine)(below(value, distance), value)
        });
        Scanned {
            before: below(value, 1),
            total: from_lane(value, Gpu::warp_size() - 1),
        }
    }

    /// Scans the values of a gang's workers, on each of which all lanes agree.
    #[inline(always)]
    pub(crate) fn scan_workers(&self, value: V) -> Scanned<V> {
        let me = warp::id::<Gpu>();
        Group::Gang.sync();
        if Group::Worker.is_leader() {
            mailbox(me).put(value);
        }
        Group::Gang.sync();
        let (mut before, mut total) = (self.identity, self.identity);
        for worker in 0..workers() {
            if worker == me {
                before = total;
            }
            total = (self.combine)(total, mailbox(worker).get(value));
        }
        Scanned { before, total }
    }
}
