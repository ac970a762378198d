//! A warp: its registers, and which of its diverged lanes run next.

use super::Machine;
use super::stack::grow;
use super::step::{Executor, Stop};
use super::team::Common;
use crate::code::{Exchange, Reg};
use crate::lanewise::Row;
use crate::{Fault, address};

/// The warp instructions after which a turn ends, at the next end of a loop.
const TURN: usize = 4096;
/// When a warp's impatience reaches this, NVIDIA lanes run past those that loop behind them.
const PATIENCE: u32 = 1024;
/// Stacks start here, so that no local is at a null pointer.
pub const STACK_START: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    Nothing,
    Barrier {
        id: u32,
        threads: u32,
    },
    /// For the other members of a warp operation.
    Lanes {
        members: u64,
        exchange: Exchange,
    },
}

/// Lanes that are at the same place and run together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Strand {
    pub mask: u64,
    /// The calls that are in progress, then the next operation. The lesser path is the one behind.
    pub path: Vec<u32>,
    /// The first register of the innermost frame.
    pub base: usize,
    pub wait: Wait,
    /// Whether it has had its share of the current turn.
    pub yielded: bool,
}

impl Strand {
    pub fn pc(&self) -> u32 {
        self.path[self.path.len() - 1]
    }

    pub fn go_to(&mut self, pc: u32) {
        *self.path.last_mut().expect("a strand is in a function") = pc;
    }

    /// Moves past the operation at which it waits, if it does.
    pub fn resume(&mut self) {
        if std::mem::replace(&mut self.wait, Wait::Nothing) != Wait::Nothing {
            self.go_to(self.pc() + 1);
        }
    }

    /// Takes `lanes` away as a strand of their own.
    pub fn split_off(&mut self, lanes: u64) -> Self {
        self.mask &= !lanes;
        Self {
            mask: lanes,
            ..self.clone()
        }
    }

    fn is_ready(&self) -> bool {
        self.wait == Wait::Nothing && !self.yielded
    }
}

#[derive(Default)]
pub struct Warp {
    pub first_thread: usize,
    /// Every lane that has not exited is in one of these.
    pub strands: Vec<Strand>,
    /// A stack of frames, each register a row of lanes. Diverged lanes use their own columns.
    pub registers: Vec<Row>,
    /// Private memory: each word of the stack is a row of lanes.
    pub stacks: Vec<Row>,
    impatience: u32,
}

impl Machine<'_> {
    pub(super) fn start_warp(&mut self, warp: &mut Warp, index: usize) {
        let function = &self.program.functions[self.kernel.function];
        warp.first_thread = index * self.lanes;
        warp.strands.push(Strand {
            mask: self.launched_lanes(warp.first_thread),
            path: vec![function.entry],
            base: 0,
            wait: Wait::Nothing,
            yielded: false,
        });
        warp.impatience = 0;
        grow(&mut warp.registers, self.rows(function.registers as usize));
        let top = |lane: usize| address::private((warp.first_thread + lane) as u32, STACK_START);
        self.frame(&warp.registers, 0)
            .set(Reg::STACK, !0 >> (64 - self.lanes), top);
    }

    /// The lanes that a warp starts with.
    pub(super) fn launched_lanes(&self, first_thread: usize) -> u64 {
        !0 >> (64
            - self
                .lanes
                .min(self.launch.thread_count() as usize - first_thread))
    }

    pub(super) fn can_run(&self, warp: &Warp) -> bool {
        let mut running = warp
            .strands
            .iter()
            .map(|strand| strand.wait == Wait::Nothing);
        if self.lock_step {
            !warp.strands.is_empty() && running.all(|runs| runs)
        } else {
            running.any(|runs| runs)
        }
    }

    /// Runs the warp, hindmost lanes first, until all its lanes wait or it has had its turn.
    pub(super) fn run_warp(&mut self, warp: &mut Warp, team: &mut Common) -> Result<(), Fault> {
        warp.strands
            .iter_mut()
            .for_each(|strand| strand.yielded = false);
        let mut turn = self.new_turn();
        while let Some(mut strand) = self.pick(&mut warp.strands) {
            let Warp {
                registers,
                stacks,
                strands,
                first_thread,
                ..
            } = warp;
            let mut executor = Executor {
                machine: self,
                team,
                stacks,
                first_thread: *first_thread,
                pc: 0,
                turn: &mut turn,
            };
            let stop = executor.run(&mut strand, registers, strands);
            let stop =
                stop.map_err(|trap| self.fault(&trap, team, warp.first_thread, &strand.path))?;
            self.activity.worked |= !matches!(stop, Stop::Overtook | Stop::Spins);
            let is_alone = warp.strands.is_empty();
            let annoyance = match stop {
                Stop::Spins => PATIENCE / 2,
                Stop::TurnOver if turn.has_polled => PATIENCE / 8,
                Stop::TurnOver | Stop::Preempted => 1,
                _ => 0,
            };
            strand.yielded = annoyance > 0;
            match stop {
                Stop::Killed if self.lock_step => warp.strands.clear(),
                Stop::Killed | Stop::Returned => {}
                _ => warp.strands.push(strand),
            }
            match stop {
                Stop::Overtook => {}
                Stop::Waits if self.lock_step => return Ok(()),
                Stop::Waits | Stop::Killed | Stop::Returned => {
                    self.complete_collectives(warp, team)?
                }
                Stop::Spins | Stop::TurnOver | Stop::Preempted => {
                    warp.impatience = if is_alone {
                        0
                    } else {
                        warp.impatience.saturating_add(annoyance)
                    };
                    if self.lock_step || warp.impatience < PATIENCE {
                        return Ok(());
                    }
                    turn = self.new_turn();
                }
            }
        }
        if !warp.strands.iter().any(|strand| strand.yielded) {
            warp.impatience = 0;
        }
        Ok(())
    }

    fn new_turn(&mut self) -> Turn {
        let length = self.vary(TURN).unwrap_or(TURN) as u64;
        self.activity.polls = 0;
        Turn {
            end: self.counts.warp_instructions + length,
            last_iteration: (0, 0),
            has_polled: false,
        }
    }

    /// Joins the strands that have met, and takes the one to run. The rest are left in order.
    fn pick(&mut self, strands: &mut Vec<Strand>) -> Option<Strand> {
        if strands.len() > 1 {
            strands
                .sort_unstable_by(|a, b| a.path.cmp(&b.path).then(a.is_ready().cmp(&b.is_ready())));
            strands.dedup_by(|later, kept| {
                let have_met = later.wait == kept.wait && later.path == kept.path;
                if have_met {
                    kept.mask |= later.mask;
                    kept.yielded |= later.yielded;
                }
                have_met
            });
        }
        let hindmost = strands.iter().position(Strand::is_ready)?;
        let varies = strands.len() > 1 && !self.lock_step && self.vary(4) == Some(0);
        let other = if varies {
            self.vary(strands.len())
                .filter(|&index| strands[index].is_ready())
        } else {
            None
        };
        Some(strands.remove(other.unwrap_or(hindmost)))
    }
}

/// What decides when running lanes give way.
pub struct Turn {
    /// The count of warp instructions at which it ends.
    pub end: u64,
    /// What the last iteration of a loop polled, and the fingerprint of memory after it.
    pub last_iteration: (u64, u64),
    pub has_polled: bool,
}
