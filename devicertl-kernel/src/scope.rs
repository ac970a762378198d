//! The right to run code at one level of parallelism.

use crate::Gpu;
use crate::collective::Group;
use crate::loops::Loop;
use crate::rules::{Bare, InGang, InVector, InWorker, LaunchCounts, Level, Outermost};
use crate::space::Space;
use crate::value::Value;
use core::marker::PhantomData;
use devicertl::hardware::warp;
use devicertl::{Axis, Target};

/// The threads that run a piece of code together: all of a gang, all of a worker, or one lane.
///
/// A loop borrows its scope and gives its body a narrower one, so the body cannot reach the outer.
pub struct Scope<L, C = LaunchCounts> {
    /// How many lanes of each worker take iterations of a vector loop.
    pub(crate) vector_length: u32,
    /// The pointer keeps a scope out of statics and of what a loop's body captures.
    marker: PhantomData<*const (L, C)>,
}

/// A kernel's outermost scope. Every gang runs it, until a gang loop divides the work.
pub type Grid<C = LaunchCounts> = Scope<Outermost, C>;
/// The body of a gang loop.
pub type Gang<C = LaunchCounts> = Scope<InGang, C>;
/// The body of a worker loop.
pub type Worker<C = LaunchCounts> = Scope<InWorker, C>;
/// The body of a vector loop.
pub type Lane<C = LaunchCounts> = Scope<InVector, C>;

impl<L: Level, C> Scope<L, C> {
    #[inline(always)]
    pub(crate) fn new(vector_length: u32) -> Self {
        Self {
            vector_length,
            marker: PhantomData,
        }
    }

    /// Starts a loop over `space`. It is sequential until it is given levels.
    #[inline(always)]
    pub fn over<S: Space>(&mut self, space: S) -> Loop<'_, S, L, C, Bare> {
        Loop::new(space, L::GROUP, self.vector_length)
    }

    /// Runs `action` on one lane, and gives its result to the whole scope.
    #[inline(always)]
    pub fn once<V: Value + Default>(&mut self, action: impl FnOnce(&mut Lane<C>) -> V + Sync) -> V {
        L::GROUP.share(V::default(), || action(&mut Scope::new(self.vector_length)))
    }

    /// Waits for the threads of this scope, and makes their writes visible to each other. Worker and
    /// vector loops do so by themselves; a gang loop does not.
    #[inline(always)]
    pub fn sync(&mut self) {
        L::GROUP.sync();
    }

    /// This gang's number along dimensions 1, 2 and 3.
    #[inline(always)]
    pub fn gang_id(&self) -> [u32; 3] {
        [Axis::X, Axis::Y, Axis::Z].map(Gpu::block_id)
    }

    #[inline(always)]
    pub(crate) fn group(&self) -> Group {
        L::GROUP
    }
}

impl<C> Worker<C> {
    /// This worker's number in its gang.
    #[inline(always)]
    pub fn worker_id(&self) -> u32 {
        warp::id::<Gpu>()
    }
}
