//! Loops that reduce or scan the values of their iterations.

use crate::Gpu;
use crate::collective::{Group, Monoid, Scanned, devicertl_exit_if_failed};
use crate::entry::Queue;
use crate::loops::Loop;
use crate::memory::Out;
use crate::rules::{AcrossGangs, Level, Stage, StaysInGang};
use crate::scope::Scope;
use crate::space::Space;
use crate::value::{Element, Value};
use core::ops::Range;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use devicertl::Target;
use devicertl::execution::participant::Participant;
use devicertl::workshare::index::Count;
use devicertl::workshare::schedule::Bounds;

/// Gangs pass a scan's running total along one by one, so more than these would only wait.
const MOST_SCANNING_GANGS: u32 = 512;

impl<S: Space, L: Level, C, State: Stage> Loop<'_, S, L, C, State> {
    /// Combines the values that `body` returns, in any order, and gives the scope the result.
    #[inline(always)]
    pub fn reduce<V: Value>(
        self,
        identity: V,
        combine: impl Fn(V, V) -> V + Sync,
        body: impl Fn(&mut Scope<L, C>, S::Item) -> V + Sync,
    ) -> V
    where
        State: StaysInGang,
    {
        self.plan
            .between_waits(|| self.reduce_in_gang(&Monoid { identity, combine }, body))
    }

    /// [`reduce`](Self::reduce) by addition.
    #[inline(always)]
    pub fn sum<E: Element>(self, body: impl Fn(&mut Scope<L, C>, S::Item) -> E + Sync) -> E
    where
        State: StaysInGang,
    {
        self.reduce(E::default(), |a, b| a + b, body)
    }

    /// Calls `body` for each iteration with the combination, in order, of the `value`s of all
    /// earlier ones, and returns that of all. A scan has a schedule of its own.
    #[inline(always)]
    pub fn scan<V: Value>(
        self,
        identity: V,
        combine: impl Fn(V, V) -> V + Sync,
        value: impl Fn(&mut Scope<L, C>, S::Item) -> V + Sync,
        body: impl Fn(&mut Scope<L, C>, S::Item, V) + Sync,
    ) -> V
    where
        State: StaysInGang,
    {
        let (monoid, all) = (Monoid { identity, combine }, 0..self.space.trips().widen());
        self.plan
            .between_waits(|| self.scan_in_gang(all, identity, &monoid, value, body))
    }

    /// Whether workers hold different values, which the gang must then combine.
    #[inline(always)]
    fn spans_workers(&self) -> bool {
        self.plan.group == Group::Gang && L::GROUP != Group::Gang
    }

    #[inline(always)]
    fn reduce_in_gang<V: Value>(
        &self,
        monoid: &Monoid<V, impl Fn(V, V) -> V>,
        body: impl Fn(&mut Scope<L, C>, S::Item) -> V,
    ) -> V {
        let mut total = monoid.identity;
        self.visit(|scope, item| total = (monoid.combine)(total, body(scope, item)));
        if self.plan.lane.is_some() {
            total = monoid.reduce_lanes(total);
        }
        if self.spans_workers() {
            total = monoid.scan_workers(total).total;
        }
        total
    }

    /// Scans the iterations with these `numbers`, one for each participant at a time.
    #[inline(always)]
    fn scan_in_gang<V: Value>(
        &self,
        mut numbers: Range<u64>,
        mut carry: V,
        monoid: &Monoid<V, impl Fn(V, V) -> V>,
        value: impl Fn(&mut Scope<L, C>, S::Item) -> V,
        body: impl Fn(&mut Scope<L, C>, S::Item, V),
    ) -> V {
        let Monoid { identity, combine } = monoid;
        let (part, mut scope) = (self.plan.in_gang(), Scope::new(self.plan.vector_length));
        let takes_part = self.plan.takes_part();
        while !numbers.is_empty() {
            let number = numbers.start.saturating_add(part.index.into());
            let is_mine = takes_part && number < numbers.end;
            let item = || self.space.item(Count::saturate(number));
            let mine = if is_mine {
                value(&mut scope, item())
            } else {
                *identity
            };
            let mut scanned = Scanned {
                before: *identity,
                total: mine,
            };
            if self.plan.lane.is_some() {
                scanned = monoid.scan_lanes(mine);
            }
            if self.spans_workers() {
                let Scanned { before, total } = monoid.scan_workers(scanned.total);
                scanned = Scanned {
                    before: combine(before, scanned.before),
                    total,
                };
            }
            if is_mine {
                body(&mut scope, item(), combine(carry, scanned.before));
            }
            carry = combine(carry, scanned.total);
            numbers.start = numbers.start.saturating_add(part.count.into());
        }
        carry
    }
}

impl<S: Space, L: Level, C> Loop<'_, S, L, C, AcrossGangs> {
    /// Combines the values that `body` returns, in any order, into the element `index` of `result`.
    /// What that held counts too, and it is complete when the kernel has ended.
    #[inline(always)]
    #[track_caller]
    pub fn reduce_into<E: Element>(
        self,
        (result, index): (Out<E>, usize),
        identity: E,
        combine: impl Fn(E, E) -> E + Sync,
        body: impl Fn(&mut Scope<L, C>, S::Item) -> E + Sync,
    ) {
        let (cell, monoid) = (&result.0[index], Monoid { identity, combine });
        let total = self.reduce_in_gang(&monoid, body);
        if Group::Gang.is_leader() {
            E::update(cell, |before| (monoid.combine)(before, total));
        }
    }

    /// [`scan`](Self::scan) for a gang loop. It calls `value` twice for each iteration, both times
    /// before that iteration's `body`.
    #[inline(always)]
    pub fn scan_across<V: Value>(
        self,
        queue: Queue,
        identity: V,
        combine: impl Fn(V, V) -> V + Sync,
        value: impl Fn(&mut Scope<L, C>, S::Item) -> V + Sync,
        body: impl Fn(&mut Scope<L, C>, S::Item, V) + Sync,
    ) {
        let (Queue(queue), monoid) = (queue, Monoid { identity, combine });
        let trips = self.space.trips().widen();
        let Some(gang) = self
            .plan
            .gang
            .filter(|_| !self.plan.gang_is_idle && trips > 0)
        else {
            return;
        };
        // Blocks go by arrival, so the gangs that this one waits for are already running.
        let ticket = Group::Gang.share(0, || queue.claimed.fetch_add(1, Relaxed));
        let count = gang.count.min(MOST_SCANNING_GANGS);
        if ticket >= trips.min(count.into()) {
            return;
        }
        let all = Bounds {
            lower: 0,
            upper: trips - 1,
        };
        let block = all
            .blocks(Participant {
                index: ticket as u32,
                count,
            })
            .chunk;
        let block = block.lower..block.upper + 1;
        let total = self.scan_in_gang(block.clone(), identity, &monoid, &value, |_, _, _| {});
        let carry = Group::Gang.share(identity, || {
            while queue.passed_on.load(Acquire) < ticket {
                devicertl_exit_if_failed();
                Gpu::pause();
            }
            let carry = if ticket == 0 {
                identity
            } else {
                queue.carry.get(identity)
            };
            queue.carry.put((monoid.combine)(carry, total));
            queue.passed_on.store(ticket + 1, Release);
            carry
        });
        self.scan_in_gang(block, carry, &monoid, value, body);
    }
}
