//! A loop's levels and schedule, and which iterations they give to the calling thread.

use crate::Gpu;
use crate::collective::{self, Group};
use crate::entry::{Queue, QueueState};
use crate::rules::{
    AcrossGangs, AllowsGang, AllowsGang2, AllowsGang3, AllowsGangCount, AllowsSeq, AllowsVector,
    AllowsWorker, AllowsWorkerCount, Bare, InGang, InGang2, InGang3, InVector, InWorker, Level,
    NotSequential, Sequential, Stage, WithinGang,
};
use crate::scope::Scope;
use crate::space::Space;
use core::marker::PhantomData;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;
use devicertl::execution::participant::Participant;
use devicertl::hardware::warp;
use devicertl::workshare::index::Count;
use devicertl::workshare::schedule::{self, GridPosition};
use devicertl::{Axis, Target, shared};

shared! {
    /// The iterations claimed of a gang's dynamic loop. Worker loops do not nest, so one will do.
    static CLAIMED: AtomicU64;
}

/// A loop over the space `S` whose body will run at level `L`. Give it levels from the outermost
/// in, then a schedule, then a body.
#[must_use = "a loop does nothing until it is given a body"]
pub struct Loop<'a, S, L, C, State> {
    pub(crate) space: S,
    pub(crate) plan: Plan<'a>,
    marker: PhantomData<*const (L, C, State)>,
}

/// All but the counts are constants once inlined.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    /// The threads that meet the loop.
    pub(crate) group: Group,
    pub(crate) vector_length: u32,
    /// Whether the loop asked for so few gangs or workers that the caller's is not among them.
    pub(crate) gang_is_idle: bool,
    worker_is_idle: bool,
    /// The caller's place at each level that the loop has.
    pub(crate) gang: Option<Participant>,
    pub(crate) worker: Option<Participant>,
    pub(crate) lane: Option<Participant>,
    chunk: u32,
    schedule: Schedule<'a>,
}

#[derive(Clone, Copy)]
enum Schedule<'a> {
    Static,
    DynamicInGang,
    Dynamic(&'a QueueState),
}

#[inline(always)]
fn place(team: Participant, thread: Participant) -> GridPosition {
    GridPosition {
        team,
        thread,
        is_in_small_grid: Gpu::HAS_SMALL_GRIDS,
    }
}

/// The place among all the `inner` parts of all the `outer` ones.
#[inline(always)]
fn nested(outer: Participant, inner: Participant) -> Participant {
    // The host keeps the number of gangs within 32 bits.
    let is_in_small_grid = true;
    let (index, count) = GridPosition {
        is_in_small_grid,
        ..place(outer, inner)
    }
    .in_grid();
    Participant { index, count }
}

/// One of the first `limit` of `count` gangs or workers, and whether `index` is not among those.
#[inline(always)]
fn limited(index: u32, count: u32, limit: Option<u32>) -> (Participant, bool) {
    let count = limit.map_or(count, |limit| count.min(limit.max(1)));
    (
        Participant { index, count },
        limit.is_some() && index >= count,
    )
}

impl Plan<'_> {
    /// The caller's place among the threads or workers of its gang that share the loop.
    #[inline(always)]
    pub(crate) fn in_gang(self) -> Participant {
        match (self.worker, self.lane) {
            // The same as the general case, in a form that costs no instruction.
            (Some(worker), Some(lane))
                if worker.count == collective::workers() && lane.count == Gpu::warp_size() =>
            {
                Participant {
                    index: Gpu::thread_id(Axis::X),
                    count: Gpu::block_size(Axis::X),
                }
            }
            (worker, lane) => nested(
                worker.unwrap_or(Participant::WHOLE),
                lane.unwrap_or(Participant::WHOLE),
            ),
        }
    }

    /// Whether the caller runs the body. A gang's vector loop with no worker level is for its first
    /// worker.
    #[inline(always)]
    pub(crate) fn takes_part(self) -> bool {
        let skips_workers =
            self.group == Group::Gang && self.worker.is_none() && self.lane.is_some();
        !self.gang_is_idle
            && !self.worker_is_idle
            && self.lane.is_none_or(|lane| lane.index < lane.count)
            && (!skips_workers || warp::id::<Gpu>() == 0)
    }

    /// Runs `work` between the waits that a worker or vector loop has at its ends.
    #[inline(always)]
    pub(crate) fn between_waits<R>(self, work: impl FnOnce() -> R) -> R {
        let waits = self.gang.is_none() && (self.worker.is_some() || self.lane.is_some());
        let group = if waits { self.group } else { Group::Lane };
        group.sync();
        let result = work();
        group.sync();
        result
    }

    /// Calls `visit` with the number of each of the caller's iterations.
    #[inline(always)]
    pub(crate) fn distribute<N: Count>(self, trips: N, visit: impl FnMut(N)) {
        let chunk = N::saturate(self.chunk.into());
        match self.schedule {
            Schedule::Dynamic(queue) => self.claim_chunks(&queue.claimed, trips, visit),
            // The lanes of one worker would claim in step, which comes to the static schedule.
            Schedule::DynamicInGang if self.worker.is_some() => {
                // SAFETY: `once` stores it before any thread claims a chunk.
                let claimed = unsafe { CLAIMED.assume_init_ref() };
                Group::Gang.once(|| claimed.store(0, Relaxed));
                self.claim_chunks(claimed, trips, visit);
            }
            _ if self.takes_part() => {
                let place = place(self.gang.unwrap_or(Participant::WHOLE), self.in_gang());
                schedule::for_each_in_grid(trips, place, (N::ZERO, chunk), visit);
            }
            _ => {}
        }
    }

    /// One thread claims a chunk for each lane of its worker, or for its whole gang.
    #[inline(always)]
    fn claim_chunks<N: Count>(self, claimed: &AtomicU64, trips: N, mut visit: impl FnMut(N)) {
        if self.gang_is_idle || self.worker_is_idle {
            return;
        }
        let claimant = if self.worker.is_some() {
            Group::Worker
        } else {
            Group::Gang
        };
        let (lane, chunk) = (
            self.lane.unwrap_or(Participant::WHOLE),
            u64::from(self.chunk),
        );
        let batch = chunk * u64::from(lane.count);
        loop {
            let start = claimant.share(0, || claimed.fetch_add(batch, Relaxed));
            if start >= trips.widen() || collective::has_lost_lanes() {
                return;
            }
            if self.takes_part() {
                let size = batch.min(trips.widen() - start);
                schedule::for_each(size, chunk, lane, |offset| {
                    visit(N::saturate(start + offset))
                });
            }
        }
    }
}

impl<'a, S: Space, L, C> Loop<'a, S, L, C, Bare> {
    #[inline(always)]
    pub(crate) fn new(space: S, group: Group, vector_length: u32) -> Self {
        let (gang, worker, lane, chunk, schedule) = (None, None, None, 1, Schedule::Static);
        let plan = Plan {
            group,
            vector_length,
            gang_is_idle: false,
            worker_is_idle: false,
            gang,
            worker,
            lane,
            chunk,
            schedule,
        };
        Self {
            space,
            plan,
            marker: PhantomData,
        }
    }
}

impl<'a, S: Space, L: Level, C, State: Stage> Loop<'a, S, L, C, State> {
    #[inline(always)]
    fn with<Inner, Next>(self, change: impl FnOnce(&mut Plan<'a>)) -> Loop<'a, S, Inner, C, Next> {
        let Self {
            space, mut plan, ..
        } = self;
        change(&mut plan);
        Loop {
            space,
            plan,
            marker: PhantomData,
        }
    }

    #[inline(always)]
    fn along<Inner>(self, axis: Axis, limit: Option<u32>) -> Loop<'a, S, Inner, C, AcrossGangs> {
        let (part, is_idle) = limited(Gpu::block_id(axis), Gpu::grid_size(axis), limit);
        self.with(|plan| {
            plan.gang_is_idle = is_idle;
            plan.gang = Some(plan.gang.map_or(part, |outer| nested(outer, part)));
        })
    }

    #[inline(always)]
    fn among_workers<Next>(self, limit: Option<u32>) -> Loop<'a, S, InWorker, C, Next> {
        let (part, is_idle) = limited(warp::id::<Gpu>(), collective::workers(), limit);
        self.with(|plan| (plan.worker, plan.worker_is_idle) = (Some(part), is_idle))
    }

    /// Shares the iterations among the gangs along dimension 3.
    #[inline(always)]
    pub fn gang3(self) -> Loop<'a, S, InGang3, C, AcrossGangs>
    where
        L: AllowsGang3,
        State: NotSequential,
    {
        self.along(Axis::Z, None)
    }

    /// Shares the iterations among the gangs along dimension 2.
    #[inline(always)]
    pub fn gang2(self) -> Loop<'a, S, InGang2, C, AcrossGangs>
    where
        L: AllowsGang2,
        State: NotSequential,
    {
        self.along(Axis::Y, None)
    }

    /// Shares the iterations among the gangs along dimension 1.
    #[inline(always)]
    pub fn gang(self) -> Loop<'a, S, InGang, C, AcrossGangs>
    where
        L: AllowsGang,
        State: NotSequential,
    {
        self.along(Axis::X, None)
    }

    /// [`gang`](Self::gang), among at most `count` gangs.
    #[inline(always)]
    pub fn gangs(self, count: u32) -> Loop<'a, S, InGang, C, AcrossGangs>
    where
        L: AllowsGang,
        C: AllowsGangCount,
        State: NotSequential,
    {
        self.along(Axis::X, Some(count))
    }

    /// Shares the iterations among a gang's workers.
    #[inline(always)]
    pub fn worker(self) -> Loop<'a, S, InWorker, C, State::Narrowed>
    where
        L: AllowsWorker,
        State: NotSequential,
    {
        self.among_workers(None)
    }

    /// [`worker`](Self::worker), among at most `count` workers.
    #[inline(always)]
    pub fn workers(self, count: u32) -> Loop<'a, S, InWorker, C, State::Narrowed>
    where
        L: AllowsWorker,
        C: AllowsWorkerCount,
        State: NotSequential,
    {
        self.among_workers(Some(count))
    }

    /// Shares the iterations among a worker's lanes.
    #[inline(always)]
    pub fn vector(self) -> Loop<'a, S, InVector, C, State::Narrowed>
    where
        L: AllowsVector,
        State: NotSequential,
    {
        self.with(|plan| {
            plan.lane = Some(Participant {
                index: warp::lane::<Gpu>(),
                count: plan.vector_length,
            })
        })
    }

    /// Runs the iterations in order, each with all the threads of the scope.
    #[inline(always)]
    pub fn seq(self) -> Loop<'a, S, L, C, Sequential>
    where
        State: AllowsSeq,
    {
        self.with(|_| {})
    }

    /// Deals out `size` consecutive iterations at a time, rather than one.
    #[inline(always)]
    pub fn chunk(self, size: u32) -> Self {
        self.with(|plan| plan.chunk = size.max(1))
    }

    /// Runs `body` for each iteration.
    #[inline(always)]
    pub fn for_each(self, body: impl Fn(&mut Scope<L, C>, S::Item) + Sync) {
        self.plan.between_waits(|| self.visit(body));
    }

    #[inline(always)]
    pub(crate) fn visit(&self, mut body: impl FnMut(&mut Scope<L, C>, S::Item)) {
        let (mut scope, trips) = (Scope::new(self.plan.vector_length), self.space.trips());
        self.plan
            .distribute(trips, |number| body(&mut scope, self.space.item(number)));
    }
}

impl<S: Space, L: Level, C> Loop<'_, S, L, C, WithinGang> {
    /// Hands the next chunk to whichever worker is free.
    #[inline(always)]
    pub fn dynamic(self) -> Self {
        self.with(|plan| plan.schedule = Schedule::DynamicInGang)
    }
}

impl<'a, S: Space, L: Level, C> Loop<'a, S, L, C, AcrossGangs> {
    /// Hands the next chunk to whichever gang, or worker of one, is free.
    #[inline(always)]
    pub fn dynamic(self, queue: Queue<'a>) -> Self {
        self.with(|plan| plan.schedule = Schedule::Dynamic(queue.0))
    }
}
