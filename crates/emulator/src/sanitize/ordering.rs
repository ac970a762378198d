//! How fences, atomics, barriers and warp operations make one access happen before another.

use super::clock::Clock;
use super::{Detector, TeamHistory};
use crate::address::SHARED;
use crate::code::{Order, Scope};
use crate::lanewise::Lanes;
use std::ops::Range;

/// The scopes through which agents can synchronise. Arrays of two follow this order.
const LEVELS: [Scope; 2] = [Scope::Team, Scope::Device];

#[derive(Clone, Default)]
pub struct Agent {
    pub known: Clock,
    /// What it knew at its last release fence, and the time of that; 0 if there was none.
    fenced: [(Clock, u32); 2],
    /// What its relaxed atomics have read, which its next acquire fence makes known.
    pending: [Clock; 2],
}

/// What an atomic access does to its location.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Atomicity {
    Load,
    Store,
    Update,
}

/// The indices of the levels that a scope reaches.
fn levels(scope: Scope) -> Range<usize> {
    0..LEVELS.iter().filter(|&&level| level <= scope).count()
}

impl Agent {
    /// What an atomic write passes on because of an earlier fence, given the ids of the agent's threads.
    fn fenced_release(&self, level: usize, ids: Range<u32>) -> Clock {
        let (mut clock, time) = self.fenced[level].clone();
        if time > 0 {
            clock.join(&Clock::of(ids, time));
        }
        clock
    }
}

impl Detector {
    fn agent_ids(&self, team: &TeamHistory, agent: usize) -> Range<u32> {
        let first = team.first_id + ((agent as u32) << self.agent_shift);
        first..first + (1 << self.agent_shift)
    }

    /// The agents of some lanes of a warp.
    fn agents(&self, first_thread: usize, mask: u64) -> impl Iterator<Item = usize> + use<> {
        let shift = self.agent_shift;
        Lanes(if shift == 0 { mask } else { 1 }).map(move |lane| (first_thread + lane) >> shift)
    }

    /// Ends an instruction that may have released, so that later accesses are told from earlier ones.
    pub fn tick(&mut self) {
        self.now += 1;
    }

    /// Orders the lanes of a wavefront among themselves, as anything that orders memory there does.
    fn order_lanes(&self, team: &mut TeamHistory, agent: usize) {
        if self.agent_shift > 0 {
            let own = Clock::of(self.agent_ids(team, agent), self.now + 1);
            team.agents[agent].known.join(&own);
        }
    }

    pub fn fence(
        &mut self,
        team: &mut TeamHistory,
        first_thread: usize,
        mask: u64,
        order: Order,
        scope: Scope,
    ) {
        for index in self
            .agents(first_thread, mask)
            .filter(|_| scope > Scope::Thread)
        {
            self.order_lanes(team, index);
            let agent = &mut team.agents[index];
            for level in levels(scope).filter(|_| order.acquires()) {
                agent.known.join(&std::mem::take(&mut agent.pending[level]));
            }
            for level in levels(scope).filter(|_| order.releases()) {
                agent.fenced[level] = (agent.known.clone(), self.now + 1);
            }
        }
        self.tick();
    }

    /// Passes knowledge through the location of one thread's atomic access.
    pub fn atomic(
        &mut self,
        team: &mut TeamHistory,
        thread: u32,
        address: u64,
        atomicity: Atomicity,
        (order, scope): (Order, Scope),
    ) {
        let index = (thread >> self.agent_shift) as usize;
        let ids = self.agent_ids(team, index);
        if (order.acquires() || order.releases()) && scope > Scope::Thread {
            self.order_lanes(team, index);
        }
        let agent = &mut team.agents[index];
        let locations = [&mut team.released, &mut self.released];
        let reach = levels(if address >= SHARED {
            scope.min(Scope::Team)
        } else {
            scope
        });
        for level in reach.clone().filter(|_| atomicity != Atomicity::Store) {
            if let Some(released) = locations[level].get(&address) {
                if order.acquires() {
                    &mut agent.known
                } else {
                    &mut agent.pending[level]
                }
                .join(released);
            }
        }
        let mut everything = Clock::default();
        if order.releases() && atomicity != Atomicity::Load {
            everything = Clock::of(ids.clone(), self.now + 1);
            everything.join(&agent.known);
        }
        for level in reach.filter(|_| atomicity != Atomicity::Load) {
            let released = if order.releases() {
                everything.clone()
            } else {
                agent.fenced_release(level, ids.clone())
            };
            if atomicity == Atomicity::Store {
                locations[level].remove(&address);
            }
            if !released.is_empty() {
                locations[level].entry(address).or_default().join(&released);
            }
        }
    }

    /// Some lanes of a warp meet.
    pub fn warp_sync(&mut self, team: &mut TeamHistory, first_thread: usize, mask: u64) {
        let agents: Vec<usize> = self.agents(first_thread, mask).collect();
        self.share_everything(team, &agents);
    }

    /// The warps in a set pass a barrier, those that have exited among them.
    pub fn barrier(&mut self, team: &mut TeamHistory, warps: u64, exited: u64, is_aligned: bool) {
        let all_lanes = !0 >> (64 - self.lanes);
        let agents: Vec<usize> = Lanes(warps)
            .flat_map(|warp| self.agents(warp * self.lanes as usize, all_lanes))
            .collect();
        if self.agent_shift == 0 {
            return self.share_everything(team, &agents);
        }
        // AMD's barrier orders no memory itself: it carries what fences release to fences that acquire.
        let mut released = Clock::default();
        for &warp in &agents {
            if exited >> warp & 1 != 0 {
                self.fence(
                    team,
                    warp * self.lanes as usize,
                    all_lanes,
                    Order::Release,
                    Scope::Team,
                );
            }
            released.join(&team.agents[warp].fenced_release(0, self.agent_ids(team, warp)));
        }
        for &warp in &agents {
            // The optimiser takes an aligned barrier to acquire, and deletes the fence after it.
            let agent = &mut team.agents[warp];
            if is_aligned {
                &mut agent.known
            } else {
                &mut agent.pending[0]
            }
            .join(&released);
        }
    }

    /// Each of the agents, given in rising order, learns all that any of them has done or knows.
    fn share_everything(&mut self, team: &mut TeamHistory, agents: &[usize]) {
        self.tick();
        let mut shared = Clock::default();
        // Neighbours nearly always share one clock, so they are joined before anything is added to it.
        agents
            .iter()
            .for_each(|&agent| shared.join(&team.agents[agent].known));
        for run in agents.chunk_by(|a, b| a + 1 == *b) {
            let ids =
                self.agent_ids(team, run[0]).start..self.agent_ids(team, run[run.len() - 1]).end;
            shared.join(&Clock::of(ids, self.now));
        }
        agents
            .iter()
            .for_each(|&agent| team.agents[agent].known = shared.clone());
    }
}
