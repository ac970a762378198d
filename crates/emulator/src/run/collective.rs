//! Operations in which the lanes of a warp take part together.

use super::frame::{Frame, for_rows};
use super::step::{Executor, keep_uniform};
use super::team::Common;
use super::warp::{Strand, Wait, Warp};
use super::{Machine, Trapped, trap};
use crate::code::{Collective, Exchange, Op};
use crate::lanewise::{Lanes, for_lanes};
use crate::{Fault, memory};

/// Lanes that take part from one place in the program.
#[derive(Clone, Copy)]
struct Party<'a> {
    mask: u64,
    frame: Frame<'a>,
    collective: &'a Collective,
}

impl Executor<'_, '_> {
    /// Runs the operation at once if all its members are here, and says so. Otherwise the strand waits.
    pub fn join_collective(
        &mut self,
        collective: &Collective,
        frame: Frame<'_>,
        strand: &mut Strand,
        others: &mut Vec<Strand>,
    ) -> Trapped<bool> {
        if let Some(members) = collective.members {
            keep_uniform(members, frame, strand, others);
            let members = frame.first(members, strand.mask);
            if let Some(lane) = Lanes(strand.mask & !members).next() {
                return trap(
                    lane,
                    format!("warp operation by a lane that is not in its mask {members:#x}"),
                );
            }
            if others.iter().any(|other| other.mask & members != 0) {
                strand.wait = Wait::Lanes {
                    members,
                    exchange: collective.exchange,
                };
                return Ok(false);
            }
        }
        let party = Party {
            mask: strand.mask,
            frame,
            collective,
        };
        self.machine
            .check_sources(party, self.first_thread, strand.mask)?;
        self.machine
            .exchange(self.team, self.first_thread, &[party]);
        strand.go_to(strand.pc() + 1);
        Ok(true)
    }
}

impl Machine<'_> {
    /// Runs each operation whose members have now all arrived or exited.
    pub(super) fn complete_collectives(
        &mut self,
        warp: &mut Warp,
        team: &mut Common,
    ) -> Result<(), Fault> {
        for index in 0..warp.strands.len() {
            let wait @ Wait::Lanes { members, .. } = warp.strands[index].wait else {
                continue;
            };
            if warp
                .strands
                .iter()
                .any(|other| other.mask & members != 0 && other.wait != wait)
            {
                continue;
            }
            let program = self.program;
            let party = |strand: &Strand| {
                let Op::Collective(collective) = &program.ops[strand.pc() as usize] else {
                    unreachable!("it waits at one")
                };
                Party {
                    mask: strand.mask,
                    frame: self.frame(&warp.registers, strand.base),
                    collective,
                }
            };
            let parties: Vec<Party<'_>> = warp
                .strands
                .iter()
                .filter(|strand| strand.wait == wait)
                .map(party)
                .collect();
            let present = parties.iter().fold(0, |lanes, party| lanes | party.mask);
            for (&party, strand) in parties
                .iter()
                .zip(warp.strands.iter().filter(|strand| strand.wait == wait))
            {
                self.check_sources(party, warp.first_thread, present)
                    .map_err(|trap| self.fault(&trap, team, warp.first_thread, &strand.path))?;
            }
            self.exchange(team, warp.first_thread, &parties);
            warp.strands
                .iter_mut()
                .filter(|strand| strand.wait == wait)
                .for_each(Strand::resume);
        }
        Ok(())
    }

    /// For the sanitizer: no lane may read one of its mask that exited without taking part.
    fn check_sources(&self, party: Party<'_>, first_thread: usize, present: u64) -> Trapped<()> {
        let Party {
            mask,
            frame,
            collective,
        } = party;
        let Some(members) = collective
            .members
            .filter(|_| self.detector.is_some() && collective.exchange == Exchange::Read)
        else {
            return Ok(());
        };
        let absent = frame.first(members, mask) & self.launched_lanes(first_thread) & !present;
        for lane in Lanes(mask) {
            let source = frame.lane(collective.source, lane).get() % self.lanes as u64;
            if absent >> source & 1 != 0 {
                return trap(
                    lane,
                    format!(
                        "divergent warp operation: a shuffle reads lane {source}, which exited without reaching it"
                    ),
                );
            }
        }
        Ok(())
    }

    fn exchange(&mut self, team: &mut Common, first_thread: usize, parties: &[Party<'_>]) {
        let exchange = parties[0].collective.exchange;
        let absent = if exchange == Exchange::Read {
            u32::from_le_bytes([memory::GARBAGE; 4]).into()
        } else {
            0
        };
        let (mut values, mut present) = ([absent; 64], 0);
        for Party {
            mask,
            frame,
            collective,
        } in parties
        {
            for_rows(*mask, |row, mask| {
                let given = frame.row(collective.value, row);
                for_lanes(mask, |lane| values[32 * row + lane] = given[lane].get());
            });
            present |= mask;
        }
        if exchange == Exchange::Sync
            && let Some(detector) = self.detector(team)
        {
            detector.warp_sync(&mut team.history, first_thread, present);
        }
        let lanes_where = |test: &dyn Fn(u64) -> bool| {
            Lanes(present).fold(0, |lanes, lane| {
                lanes | u64::from(test(values[lane])) << lane
            })
        };
        for &Party {
            mask,
            frame,
            collective: &Collective { result, source, .. },
        } in parties
        {
            match exchange {
                Exchange::Sync => {}
                Exchange::Ballot => {
                    let ballot = lanes_where(&|value| value != 0);
                    frame.set(result, mask, |_| ballot);
                }
                Exchange::Match => frame.set(result, mask, |lane| {
                    lanes_where(&|value| value == values[lane])
                }),
                Exchange::Read | Exchange::ReadOrZero => {
                    frame.set(result, mask, |lane| {
                        values[frame.lane(source, lane).get() as usize & (self.lanes - 1) & 63]
                    });
                }
            }
        }
    }
}
