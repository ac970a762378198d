//! A team: its shared memory, its warps and the barriers between them.

use super::warp::{Strand, Wait, Warp};
use super::{Machine, Trap};
use crate::lanewise::Lanes;
use crate::sanitize::TeamHistory;
use crate::{Fault, memory};
use std::fmt::Write;

/// The most places that a deadlock report lists.
const MAX_REPORTED: usize = 24;

/// What the warps of a team share.
#[derive(Default)]
pub struct Common {
    pub number: u64,
    pub shared: Vec<u8>,
    /// For the sanitizer: which bytes of shared memory have been written, and who has accessed what.
    pub written: Vec<bool>,
    pub history: TeamHistory,
}

#[derive(Default)]
pub struct Team {
    pub common: Common,
    pub warps: Vec<Warp>,
    instructions: u64,
}

impl Team {
    pub fn has_finished(&self) -> bool {
        self.warps.iter().all(|warp| warp.strands.is_empty())
    }
}

impl Machine<'_> {
    /// Starts team `number` in the storage of a new or a finished team.
    pub(super) fn start_team(&mut self, team: &mut Team, number: u64) {
        team.instructions = 0;
        team.common.number = number;
        team.common.shared.clear();
        team.common.shared.resize(
            self.program.shared_size as usize + self.launch.dynamic_shared_size as usize,
            memory::GARBAGE,
        );
        if let Some(detector) = &mut self.detector {
            team.common.written = vec![false; team.common.shared.len()];
            team.common.history = detector.start_team(number);
        }
        team.warps.resize_with(
            (self.launch.thread_count() as usize).div_ceil(self.lanes),
            Warp::default,
        );
        for (index, warp) in team.warps.iter_mut().enumerate() {
            self.start_warp(warp, index);
            let cost = u64::from(self.program.functions[self.kernel.function].cost);
            team.instructions += cost;
            self.counts
                .add_instructions(cost, self.launched_lanes(warp.first_thread));
        }
    }

    /// Gives each warp that can run a turn.
    pub(super) fn run_team(&mut self, team: &mut Team) -> Result<(), Fault> {
        let (before, count) = (self.counts.warp_instructions, team.warps.len());
        let (first, backwards) = (self.vary(count).unwrap_or(0), self.vary(2) == Some(1));
        for turn in 0..count {
            let warp =
                &mut team.warps[(first + if backwards { count - turn } else { turn }) % count];
            if self.can_run(warp) {
                self.run_warp(warp, &mut team.common)?;
            }
        }
        team.instructions += self.counts.warp_instructions - before;
        self.counts.longest_team = self.counts.longest_team.max(team.instructions);
        self.release_barriers(team)?;
        if team.has_finished() || team.warps.iter().any(|warp| self.can_run(warp)) {
            return Ok(());
        }
        Err(self.deadlock(
            std::slice::from_ref(team),
            "threads wait at a barrier or warp operation that the others cannot reach",
        ))
    }

    /// The barrier at which a warp has arrived: with all its lanes, or on AMD with any.
    #[inline]
    fn arrival(&self, warp: &Warp) -> Option<(u32, u32)> {
        let barrier = |strand: &Strand| match strand.wait {
            Wait::Barrier { id, threads } => Some((id, threads)),
            _ => None,
        };
        let found = warp.strands.iter().find_map(barrier)?;
        (self.lock_step
            || warp
                .strands
                .iter()
                .all(|strand| barrier(strand) == Some(found)))
        .then_some(found)
    }

    /// Completes each barrier that has its count, or that waits only for warps that have exited.
    fn release_barriers(&mut self, team: &mut Team) -> Result<(), Fault> {
        let living = team
            .warps
            .iter()
            .filter(|warp| !warp.strands.is_empty())
            .count();
        let mut examined = 0u32;
        for index in 0..team.warps.len() {
            let Some(barrier @ (id, threads)) = self.arrival(&team.warps[index]) else {
                continue;
            };
            if examined >> id & 1 != 0 {
                continue;
            }
            examined |= 1 << id;
            let needed = if threads == 0 {
                living
            } else {
                living.min((threads as usize).div_ceil(self.lanes))
            };
            let arrived = (index..team.warps.len())
                .filter(|&other| self.arrival(&team.warps[other]) == Some(barrier));
            let arrived = arrived.take(needed).fold(0u64, |set, warp| set | 1 << warp);
            if arrived.count_ones() as usize == needed {
                self.check_barrier(team, arrived, threads == 0)?;
                self.counts.barriers += 1;
                for warp in Lanes(arrived) {
                    team.warps[warp].strands.iter_mut().for_each(Strand::resume);
                }
            }
        }
        Ok(())
    }

    /// The innermost place of a strand, then its callers, a line each.
    pub(super) fn backtrace(&self, path: &[u32]) -> String {
        const MAX_FRAMES: usize = 16;
        path.iter()
            .rev()
            .take(MAX_FRAMES)
            .map(|&pc| format!("\n    at {}", self.program.describe(pc)))
            .collect()
    }

    pub(super) fn fault(
        &self,
        trap: &Trap,
        team: &Common,
        first_thread: usize,
        path: &[u32],
    ) -> Fault {
        let (kernel, thread) = (&self.kernel.name, first_thread + trap.lane);
        Fault(format!(
            "{}, in kernel {kernel}, team {}, thread {thread}{}{}",
            trap.cause,
            team.number,
            self.backtrace(path),
            trap.note
        ))
    }

    /// Reports where each warp waits. Neighbours that wait alike share an entry.
    pub(super) fn deadlock(&self, teams: &[Team], reason: &str) -> Fault {
        let mut report = format!("deadlock in kernel {}: {reason}", self.kernel.name);
        let alike = |a: &Warp, b: &Warp| a.strands == b.strands;
        let groups = teams
            .iter()
            .flat_map(|team| team.warps.chunk_by(alike).map(move |warps| (team, warps)));
        let mut places = groups.flat_map(|(team, warps)| {
            warps[0]
                .strands
                .iter()
                .map(move |strand| (team, warps, strand))
        });
        for (team, warps, strand) in places.by_ref().take(MAX_REPORTED) {
            let first = warps[0].first_thread / self.lanes;
            let which = match warps.len() {
                1 => format!("warp {first}"),
                count => format!("warps {first} to {}", first + count - 1),
            };
            let state = match strand.wait {
                Wait::Barrier { id, .. } => format!("waiting at barrier {id}"),
                Wait::Lanes { members, .. } => format!("waiting for lanes {members:#x}"),
                Wait::Nothing
                    if self.lock_step
                        && warps[0]
                            .strands
                            .iter()
                            .any(|other| other.path < strand.path) =>
                {
                    "held in lock-step behind the other lanes".to_owned()
                }
                Wait::Nothing => "looping".to_owned(),
            };
            let (number, mask) = (team.common.number, strand.mask);
            let _ = write!(
                report,
                "\n  team {number}, {which}, lanes {mask:#x}: {state}{}",
                self.backtrace(&strand.path)
            );
        }
        if let more @ 1.. = places.count() {
            let _ = write!(report, "\n  and {more} more groups of lanes");
        }
        Fault(report)
    }
}
