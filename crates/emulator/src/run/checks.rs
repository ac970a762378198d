//! The sanitizer's checks, as a running kernel meets them, and the words of its findings.

use super::access::{Direction, Request};
use super::step::Executor;
use super::team::{Common, Team};
use super::warp::{Strand, Wait};
use super::{Machine, Trap, Trapped};
use crate::Fault;
use crate::address::{self, PRIVATE, SHARED};
use crate::code::{Access, Op, Order, Scope};
use crate::lanewise::Lanes;
use crate::sanitize::{Atomicity, Detector, Effect, Race, Site};

/// What the sanitizer is to check of an instruction's accesses.
#[derive(Clone, Copy)]
pub struct Checks {
    site: u16,
    alignment: u64,
    /// False where the value may go unused, so that it does not matter what is read.
    value_matters: bool,
    needs_initial_value: bool,
}

impl Machine<'_> {
    /// The race detector, ready for an instruction of `team`, if the sanitizer is on.
    #[inline(always)]
    pub(super) fn detector(&mut self, team: &mut Common) -> Option<&mut Detector> {
        let detector = self.detector.as_deref_mut()?;
        detector.prepare(&mut team.history);
        Some(detector)
    }

    /// Checks a barrier that the warps in `arrived` are about to pass, and orders their accesses.
    pub(super) fn check_barrier(
        &mut self,
        team: &mut Team,
        arrived: u64,
        is_for_all: bool,
    ) -> Result<(), Fault> {
        let all = !0 >> (64 - team.warps.len());
        let expected = if is_for_all { all } else { arrived };
        if self.detector.is_none() {
            return Ok(());
        }
        let is_aligned = |strand: &&Strand| {
            strand.wait != Wait::Nothing
                && matches!(
                    self.program.ops[strand.pc() as usize],
                    Op::Barrier { aligned: true, .. }
                )
        };
        let aligned = Lanes(arrived)
            .flat_map(|warp| &team.warps[warp].strands)
            .find(is_aligned);
        let Some(detector) = self.detector(&mut team.common) else {
            return Ok(());
        };
        detector.barrier(
            &mut team.common.history,
            expected,
            expected & !arrived,
            aligned.is_some(),
        );
        let Some(first) = aligned else { return Ok(()) };
        for warp in Lanes(expected).map(|warp| &team.warps[warp]) {
            let present = warp
                .strands
                .iter()
                .filter(|strand| strand.path == first.path)
                .fold(0, |lanes, strand| lanes | strand.mask);
            let Some(lane) = Lanes(self.launched_lanes(warp.first_thread) & !present).next() else {
                continue;
            };
            let whereabouts = match warp
                .strands
                .iter()
                .find(|strand| strand.mask >> lane & 1 != 0)
            {
                Some(strand) => format!("it is instead{}", self.backtrace(&strand.path)),
                None => "it has exited".to_owned(),
            };
            let cause =
                "divergent barrier: a thread does not reach a barrier that all must reach together"
                    .to_owned();
            let fault = self.fault(
                &Trap {
                    lane,
                    cause,
                    note: String::new(),
                },
                &team.common,
                warp.first_thread,
                &first.path,
            );
            return Err(Fault(format!("{fault}\n  {whereabouts}")));
        }
        Ok(())
    }
}

impl Executor<'_, '_> {
    /// The checks for the current instruction, if the sanitizer is on.
    #[inline(always)]
    pub fn checks(&mut self, at: &Access) -> Option<Checks> {
        let site = self.machine.detector(self.team)?.site_number(Site {
            pc: self.pc,
            order: at.order,
            scope: at.scope,
        });
        Some(Checks {
            site,
            alignment: at.alignment.into(),
            value_matters: !at.is_speculative,
            needs_initial_value: at.size > 0,
        })
    }

    /// Checks one lane's access, which is within bounds.
    #[inline(always)]
    pub fn check(&mut self, checks: &Checks, request: Request, effect: Effect) -> Trapped<()> {
        let (address, thread) = (request.address, (self.first_thread + request.lane) as u32);
        if address & (checks.alignment - 1) != 0 {
            return request.refuse(
                "misaligned access:",
                &format!(
                    "{}, which must be aligned to {}",
                    self.place(address),
                    checks.alignment
                ),
            );
        }
        match address::aperture(address) {
            PRIVATE if address::private_thread(address) == thread => return Ok(()),
            PRIVATE => {
                return request.refuse(
                    "another thread's private memory:",
                    &format!(
                        "in the stack of thread {}",
                        address::private_thread(address)
                    ),
                );
            }
            _ if effect == Effect::Reads && !checks.value_matters => return Ok(()),
            SHARED => {
                let written =
                    &mut self.team.written[(address - SHARED) as usize..][..request.size as usize];
                if request.direction == Direction::Read
                    && checks.needs_initial_value
                    && !written.contains(&true)
                {
                    return request.refuse("uninitialised shared memory:", &self.place(address));
                }
                if effect != Effect::Reads {
                    written.fill(true);
                }
            }
            _ => {}
        }
        let Some(detector) = &mut self.machine.detector else {
            return Ok(());
        };
        match detector.access(
            &mut self.team.history,
            thread,
            checks.site,
            address..address + request.size,
            effect,
        ) {
            Ok(()) => Ok(()),
            Err(race) => self.report_race(request, effect, &race),
        }
    }

    #[cold]
    fn report_race(&self, request: Request, effect: Effect, race: &Race) -> Trapped<()> {
        let direction = if effect == Effect::Reads {
            Direction::Read
        } else {
            Direction::Write
        };
        let kind = match (race.site.order, race.site.scope) {
            (Order::Plain, _) => "",
            (Order::Volatile, _) => "volatile ",
            (_, Scope::Device) => "atomic ",
            (_, Scope::Team) => "team-scope atomic ",
            (_, Scope::Warp | Scope::Thread) => "warp-scope atomic ",
        };
        let (verb, place) = (
            if race.wrote { "write" } else { "read" },
            self.machine.program.describe(race.site.pc),
        );
        let note = format!(
            "\n  nothing orders it after the {kind}{verb} by team {}, thread {}\n    at {place}",
            race.team, race.thread
        );
        Request {
            direction,
            ..request
        }
        .refuse("data race:", &self.place(request.address))
        .map_err(|trap| Box::new(Trap { note, ..*trap }))
    }

    /// Lets one lane's atomic or volatile access synchronise.
    pub fn synchronise(&mut self, at: &Access, request: Request, atomicity: Atomicity) {
        if let Some(detector) = self
            .machine
            .detector
            .as_mut()
            .filter(|_| address::aperture(request.address) != PRIVATE)
        {
            let thread = (self.first_thread + request.lane) as u32;
            detector.atomic(
                &mut self.team.history,
                thread,
                request.address,
                atomicity,
                (at.order, at.scope),
            );
        }
    }

    pub fn fence(&mut self, order: Order, scope: Scope, mask: u64) {
        if let Some(detector) = self.machine.detector(self.team) {
            detector.fence(
                &mut self.team.history,
                self.first_thread,
                mask,
                order,
                scope,
            );
        }
    }
}
