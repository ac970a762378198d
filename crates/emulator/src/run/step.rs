//! Runs one strand's operations until it has to give way.

use super::access::Direction;
use super::frame::Frame;
use super::stack::{StackLimit, grow};
use super::team::Common;
use super::warp::{Strand, Turn, Wait};
use super::{Machine, Trapped, trap};
use crate::address;
use crate::code::{Call, Edge, Op, Query, Reg, Switch};
use crate::lanewise::{Lanes, Row, can_vectorise, with_vector_instructions};

const BARRIER_IDS: u64 = 16;

/// Why a strand gave way.
#[derive(Clone, Copy)]
pub enum Stop {
    /// It split, or reached or passed other lanes.
    Overtook,
    Waits,
    /// It went round a loop, polling the same unchanged memory as before.
    Spins,
    TurnOver,
    /// It has work left in this turn, but the other warps are to run first.
    Preempted,
    /// It returned from the kernel.
    Returned,
    /// It ran the exit instruction.
    Killed,
}

/// What a strand can reach, but for its registers.
pub struct Executor<'e, 'm> {
    pub machine: &'e mut Machine<'m>,
    pub team: &'e mut Common,
    pub stacks: &'e mut Vec<Row>,
    pub first_thread: usize,
    /// The operation that is running.
    pub pc: u32,
    pub turn: &'e mut Turn,
}

impl Executor<'_, '_> {
    /// Runs `strand`. The `others` are the rest of its warp, in order; lanes that diverge join them.
    pub fn run(
        &mut self,
        strand: &mut Strand,
        registers: &mut Vec<Row>,
        others: &mut Vec<Strand>,
    ) -> Trapped<Stop> {
        with_vector_instructions! {
            unsafe fn run_fast(executor: &mut Executor<'_, '_>, strand: &mut Strand, registers: &mut Vec<Row>, others: &mut Vec<Strand>) -> Trapped<Stop> {
                executor.interpret(strand, registers, others)
            }
        }
        if can_vectorise() {
            // SAFETY: the processor has the instructions.
            unsafe { run_fast(self, strand, registers, others) }
        } else {
            self.interpret(strand, registers, others)
        }
    }

    #[inline(always)]
    fn interpret(
        &mut self,
        strand: &mut Strand,
        registers: &mut Vec<Row>,
        others: &mut Vec<Strand>,
    ) -> Trapped<Stop> {
        let (program, count) = (self.machine.program, others.len());
        let ahead = others
            .iter()
            .position(|other| other.wait == Wait::Nothing && other.path >= strand.path);
        loop {
            let frame = self.machine.frame(registers, strand.base);
            let mask = strand.mask;
            let straight = self.run_straight(strand.pc(), frame, mask);
            let pc = self.pc;
            strand.go_to(pc);
            if straight? {
                return Ok(Stop::Preempted);
            }
            match &program.ops[pc as usize] {
                Op::Jump(edge) => self.follow(edge, frame, strand),
                Op::Branch { condition, edges } => {
                    let failing = frame.lanes_with(*condition, 0, mask);
                    if failing != 0 && failing != mask {
                        others.push(strand.split_off(failing));
                        self.follow(&edges[0], frame, &mut others[count]);
                    }
                    self.follow(&edges[usize::from(failing != mask)], frame, strand);
                    // A GPU's warps advance together, so the others get here before a leader acts.
                    if count == 0
                        && !others.is_empty()
                        && (failing.is_power_of_two() || strand.mask.is_power_of_two())
                    {
                        return Ok(Stop::Preempted);
                    }
                }
                Op::Switch(switch) => self.switch(switch, frame, strand, others),
                Op::Latch { header } => {
                    strand.go_to(*header);
                    if let Some(stop) = self.end_iteration() {
                        return Ok(stop);
                    }
                }
                Op::Call(call) => {
                    keep_uniform(call.callee, frame, strand, others);
                    self.call(call, strand, registers)?;
                }
                Op::Return(_) if strand.path.len() == 1 => return Ok(Stop::Returned),
                Op::Return(values) => self.leave(values, strand, registers),
                Op::Exit => return Ok(Stop::Killed),
                Op::Barrier { id, threads, .. } => {
                    keep_uniform(*id, frame, strand, others);
                    let [id, threads] =
                        [id, threads].map(|&operand| frame.first(operand, strand.mask));
                    if id >= BARRIER_IDS || !threads.is_multiple_of(self.machine.lanes as u64) {
                        let cause = format!(
                            "barrier {id} for {threads} threads: ids end at 15, and counts are whole warps"
                        );
                        return trap(strand.mask.trailing_zeros() as usize, cause);
                    }
                    strand.wait = Wait::Barrier {
                        id: id as u32,
                        threads: threads as u32,
                    };
                    return Ok(Stop::Waits);
                }
                Op::Collective(collective) => {
                    if !self.join_collective(collective, frame, strand, others)? {
                        return Ok(Stop::Waits);
                    }
                }
                _ => unreachable!("`run_straight` runs every other operation"),
            }
            if others.len() > count || ahead.is_some_and(|index| strand.path >= others[index].path)
            {
                return Ok(Stop::Overtook);
            }
        }
    }

    /// Runs operations up to one that affects control, and says whether it was preempted before that.
    #[inline(always)]
    fn run_straight(&mut self, mut pc: u32, frame: Frame<'_>, mask: u64) -> Trapped<bool> {
        let program = self.machine.program;
        loop {
            // Other warps run during the slowest operations, as on a GPU, where programs rely on it.
            let (mut is_slow, mut may_preempt) = (false, false);
            self.pc = pc;
            match &program.ops[pc as usize] {
                Op::Map {
                    function,
                    result,
                    arguments,
                } => frame.map(function, *result, *arguments, mask),
                Op::WideMap(map) => frame.map_wide(map, mask),
                Op::Query { result, query } => self.query(*query, *result, frame, mask),
                Op::Load { result, at } => {
                    may_preempt = self.transfer(at, *result, Direction::Read, frame, mask)?
                }
                Op::Store { value, at } => {
                    may_preempt = self.transfer(at, *value, Direction::Write, frame, mask)?
                }
                Op::Atomic(atomic) => {
                    let before = self.machine.activity.fingerprint;
                    may_preempt = self.atomic(atomic, frame, mask)?;
                    is_slow = self.machine.activity.fingerprint != before;
                }
                Op::Fence { order, scope } => self.fence(*order, *scope, mask),
                Op::Copy { to, from, length } => self.copy([*to, *from, *length], frame, mask)?,
                Op::Fill { to, byte, length } => self.fill([*to, *byte, *length], frame, mask)?,
                Op::Alloca {
                    result,
                    size,
                    alignment,
                    is_dynamic,
                } => {
                    if *is_dynamic {
                        self.machine.stack_limit = self.machine.launch.stack_limit.clamp_to_max();
                    }
                    self.alloca(*result, *size, *alignment, frame, mask)?
                }
                Op::Service {
                    service,
                    result,
                    arguments,
                } => {
                    self.service(*service, *result, *arguments, frame, mask)?;
                    is_slow = true;
                }
                Op::Sleep => self.machine.activity.note_poll(0),
                Op::Fail(cause) => return trap(mask.trailing_zeros() as usize, &**cause),
                _ => return Ok(false),
            }
            pc += 1;
            if is_slow || may_preempt && self.machine.vary(8) == Some(0) {
                self.pc = pc;
                return Ok(true);
            }
        }
    }

    #[inline(always)]
    fn follow(&mut self, edge: &Edge, frame: Frame<'_>, strand: &mut Strand) {
        for &(to, from) in &edge.moves {
            frame.copy(to, frame, from, strand.mask);
        }
        self.machine
            .counts
            .add_instructions(edge.cost.into(), strand.mask);
        strand.go_to(edge.target);
    }

    fn switch(
        &mut self,
        switch: &Switch,
        frame: Frame<'_>,
        strand: &mut Strand,
        others: &mut Vec<Strand>,
    ) {
        let value = |lane: usize| frame.lane(switch.value, lane).get();
        let edge_of = |lane: usize| {
            let case = switch
                .cases
                .binary_search_by_key(&value(lane), |&(value, _)| value);
            case.map_or(0, |case| switch.cases[case].1 as usize)
        };
        loop {
            let (mask, lowest) = (strand.mask, strand.mask.trailing_zeros() as usize);
            let (edge, same_value) = (
                edge_of(lowest),
                frame.lanes_with(switch.value, value(lowest), mask),
            );
            let lanes = Lanes(mask & !same_value)
                .filter(|&lane| edge_of(lane) == edge)
                .fold(same_value, |lanes, lane| lanes | 1 << lane);
            if lanes == mask {
                return self.follow(&switch.edges[edge], frame, strand);
            }
            let mut leaving = strand.split_off(lanes);
            self.follow(&switch.edges[edge], frame, &mut leaving);
            others.push(leaving);
        }
    }

    #[inline(always)]
    fn end_iteration(&mut self) -> Option<Stop> {
        let activity = &mut self.machine.activity;
        if activity.polls != 0 {
            let iteration = (std::mem::take(&mut activity.polls), activity.fingerprint);
            self.turn.has_polled = true;
            if std::mem::replace(&mut self.turn.last_iteration, iteration) == iteration {
                return Some(Stop::Spins);
            }
        }
        (self.machine.counts.warp_instructions >= self.turn.end).then_some(Stop::TurnOver)
    }

    #[inline(always)]
    fn call(&mut self, call: &Call, strand: &mut Strand, registers: &mut Vec<Row>) -> Trapped<()> {
        let (machine, mask) = (&mut *self.machine, strand.mask);
        let target = machine
            .frame(registers, strand.base)
            .first(call.callee, mask);
        let Some(function) =
            address::function_index(target).and_then(|index| machine.program.functions.get(index))
        else {
            return trap(
                mask.trailing_zeros() as usize,
                format!("call through {target:#x}, which is no device function"),
            );
        };
        let base = strand.base + call.frame as usize;
        let register_bytes = (base * size_of::<u64>()) as u64;
        StackLimit::MAX.check_usage(register_bytes, mask.trailing_zeros() as usize)?;
        grow(registers, machine.rows(base + function.registers as usize));
        let (caller, callee) = (
            machine.frame(registers, strand.base),
            machine.frame(registers, base),
        );
        for (parameter, &argument) in (1..=function.parameters).zip(&call.arguments) {
            callee.copy(Reg(parameter), caller, argument, mask);
        }
        machine.counts.add_instructions(function.cost.into(), mask);
        self.push_frame(caller, callee, mask)?;
        strand.base = base;
        strand.path.push(function.entry);
        Ok(())
    }

    #[inline(always)]
    fn leave(&mut self, values: &[Reg], strand: &mut Strand, registers: &[Row]) {
        strand.path.pop();
        let Op::Call(call) = &self.machine.program.ops[strand.pc() as usize] else {
            unreachable!("a path holds calls")
        };
        let callee = self.machine.frame(registers, strand.base);
        strand.base -= call.frame as usize;
        let caller = self.machine.frame(registers, strand.base);
        for (&result, &value) in call.results.iter().zip(values) {
            caller.copy(result, callee, value, strand.mask);
        }
        strand.go_to(strand.pc() + 1);
    }

    #[inline(always)]
    fn query(&mut self, query: Query, result: Reg, frame: Frame<'_>, mask: u64) {
        let (machine, first_thread) = (&mut *self.machine, self.first_thread as u64);
        let launch = machine.launch;
        let coordinate = |number: u64, extent: [u32; 3], axis: u8| {
            let (inner, own) = extent[..=axis.into()].split_at(axis.into());
            inner
                .iter()
                .fold(number, |rest, &length| rest / u64::from(length))
                % u64::from(own[0])
        };
        let value = match query {
            Query::Lane => return frame.set(result, mask, |lane| lane as u64),
            Query::Thread(0) if launch.threads[1..] == [1, 1] => {
                return frame.set(result, mask, |lane| first_thread + lane as u64);
            }
            Query::Thread(axis) if launch.threads[usize::from(axis)] == 1 => 0,
            Query::Thread(axis) => {
                return frame.set(result, mask, |lane| {
                    coordinate(first_thread + lane as u64, launch.threads, axis)
                });
            }
            Query::Threads(axis) => launch.threads[usize::from(axis)].into(),
            Query::Team(axis) => coordinate(self.team.number, launch.teams, axis),
            Query::Teams(axis) => launch.teams[usize::from(axis)].into(),
            Query::Warp => first_thread / machine.lanes as u64,
            Query::Unit => self.team.number % u64::from(machine.device.part.units),
            Query::Launch => machine.device.launches.into(),
            Query::ActiveMask => mask,
            Query::Clock => {
                machine.activity.note_event();
                machine.clock()
            }
            Query::DynamicSharedSize => launch.dynamic_shared_size.into(),
            Query::Arguments => launch.arguments,
            Query::ImplicitArguments => {
                launch.arguments + machine.kernel.argument_size().next_multiple_of(8)
            }
            Query::DispatchPacket => launch.dispatch_packet,
            Query::SharedTableRow => machine.kernel.shared_table_row,
        };
        frame.set(result, mask, |_| value);
    }
}

/// Keeps the lanes in which `operand` is as in the lowest. The rest are left to run the operation later.
pub fn keep_uniform(operand: Reg, frame: Frame<'_>, strand: &mut Strand, others: &mut Vec<Strand>) {
    if !operand.is_constant() {
        let differing = strand.mask
            & !frame.lanes_with(operand, frame.first(operand, strand.mask), strand.mask);
        if differing != 0 {
            others.push(strand.split_off(differing));
        }
    }
}
