//! A function's frame, blocks and branches.

use super::compact::compact;
use super::llvm::{Block, Opcode, Ordering, Value};
use super::order::{Step, order};
use super::{Decoder, Result, Unsupported, is_kernel, passed_in_memory};
use crate::code::{Access, Edge, Function, Location, Op, Query, Reg, Switch};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is known of the function being decoded.
pub struct Frame {
    pub registers: u32,
    /// Holds the generic address of the fixed locals.
    pub locals: Reg,
    pub locals_size: u64,
    pub locals_alignment: u64,
    /// Holds the generic address of the variadic arguments, which callers pack in memory.
    pub variadic: Option<Reg>,
    pub in_entry_block: bool,
    pub location: Location,
    blocks: FxHashMap<Block, u32>,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            registers: Reg::STACK.0 + 1,
            locals: Reg::ZERO,
            locals_size: 0,
            locals_alignment: 8,
            variadic: None,
            in_entry_block: true,
            location: Location::default(),
            blocks: FxHashMap::default(),
        }
    }
}

/// Where a block was put. Branches from behind it go to its latch instead.
#[derive(Clone, Copy, Default)]
struct Placement {
    start: u32,
    latch: u32,
    cost: u32,
}

impl Decoder<'_> {
    pub(super) fn function(&mut self, function: Value) {
        self.frame = Frame::default();
        let entry = self.program.ops.len();
        let parameters = self.receive_parameters(function);
        let fixed = self.frame.registers;
        self.frame.locals = self.fresh();
        // Stands in for the allocation of the locals, whose size is known only at the end.
        self.emit(Op::Sleep);
        let cost = if function.is_declaration() {
            self.emit(Op::Fail(
                format!("call to the undefined function `{}`", function.name()).into(),
            ));
            0
        } else {
            if parameters
                .and_then(|()| self.prepare_parameters(function))
                .is_err()
            {
                self.emit(Op::Fail(
                    format!("unsupported parameters of `{}`", function.name()).into(),
                ));
            }
            self.body(function, entry)
        };
        let (size, alignment) = (
            self.constant(self.frame.locals_size),
            self.frame.locals_alignment as u32,
        );
        self.program.ops[entry] = Op::Alloca {
            result: self.frame.locals,
            size,
            alignment,
            is_dynamic: false,
        };
        let registers = compact(&mut self.program.ops[entry..], fixed, self.frame.registers);
        for op in &mut self.program.ops[entry..] {
            if let Op::Call(call) = op {
                call.frame = registers;
            }
        }
        let entry = (entry + usize::from(self.frame.locals_size == 0)) as u32;
        self.program.functions.push(Function {
            name: function.name().into(),
            entry,
            cost,
            parameters: fixed - 1,
            registers,
        });
    }

    /// Gives the parameters the registers in which callers put them.
    fn receive_parameters(&mut self, function: Value) -> Result<()> {
        if !is_kernel(function) {
            for parameter in function.parameters() {
                let registers = self.fresh_value(parameter.ty())?;
                self.registers.insert(parameter, registers);
            }
            self.frame.variadic = function.value_type().is_variadic().then(|| self.fresh());
        }
        Ok(())
    }

    /// Reads a kernel's arguments from its buffer, and copies those that are passed by value.
    fn prepare_parameters(&mut self, function: Value) -> Result<()> {
        let buffer = is_kernel(function).then(|| {
            (
                self.query(Query::Arguments),
                self.parameter_layout(function),
            )
        });
        for (index, parameter) in (0..).zip(function.parameters()) {
            let mut value = match &buffer {
                None => self.value(parameter)?,
                Some((buffer, layout)) if passed_in_memory(function, index).is_some() => {
                    let offset = self.constant(layout[index as usize].offset);
                    vec![self.word("add", 64, &[*buffer, offset])?]
                }
                Some((buffer, layout)) => self.load(
                    Access::plain(*buffer, layout[index as usize].offset),
                    parameter.ty(),
                )?,
            };
            if let Some(ty) = function.parameter_attribute(index, "byval") {
                let copy = self.local(
                    self.module.size_of(ty),
                    self.module.alignment_of(ty).max(16),
                )?;
                let original = if buffer.is_some() {
                    value[0]
                } else {
                    self.generic_address(value[0], parameter.ty())
                };
                self.copy_value(copy, original, ty);
                value = vec![self.specific_pointer(copy, parameter.ty())];
            }
            self.registers.insert(parameter, value);
        }
        Ok(())
    }

    /// Decodes the blocks, and returns the cost of the first.
    fn body(&mut self, function: Value, entry: usize) -> u32 {
        let blocks = function.blocks();
        self.frame.blocks = blocks.iter().copied().zip(0..).collect();
        let numbers = |block: &Block| {
            block
                .terminator()
                .successors()
                .iter()
                .map(|next| self.frame.blocks[next] as usize)
                .collect()
        };
        let steps = order(&blocks.iter().map(numbers).collect::<Vec<Vec<usize>>>());
        let hints = hints(&steps, &blocks);
        let mut placements = vec![Placement::default(); blocks.len()];
        for step in steps {
            let start = self.program.ops.len() as u32;
            match step {
                Step::Block(index) => {
                    self.frame.in_entry_block = index == 0;
                    placements[index] = Placement {
                        start,
                        latch: 0,
                        cost: self.block(blocks[index], &hints),
                    };
                }
                Step::Latch(index) => {
                    placements[index].latch = start;
                    self.emit(Op::Latch {
                        header: placements[index].start,
                    });
                }
            }
        }
        for (pc, op) in (0..).zip(&mut self.program.ops).skip(entry) {
            for edge in op.edges_mut() {
                let Placement { start, latch, cost } = placements[edge.target as usize];
                (edge.target, edge.cost) = (if start > pc { start } else { latch }, cost);
            }
        }
        placements[0].cost
    }

    /// Decodes a block and returns its cost: its instructions, but for those that only name a value.
    fn block(&mut self, block: Block, hints: &FxHashSet<Value>) -> u32 {
        let mut cost = 0;
        for instruction in block
            .instructions()
            .filter(|instruction| !hints.contains(instruction))
        {
            self.locate(instruction);
            let before = self.program.ops.len();
            let registers = self.instruction(instruction, block).or_else(|Unsupported| {
                self.emit(Op::Fail(
                    format!("unsupported instruction `{}`", instruction.text()).into(),
                ));
                self.fresh_value(instruction.ty())
            });
            if let Ok(registers) = registers {
                self.registers.insert(instruction, registers);
            }
            cost += u32::from(
                self.program.ops.len() > before && instruction.opcode() != Opcode::LLVMAlloca,
            );
        }
        cost
    }

    /// Notes the source line of an instruction. One that has none keeps the line before it.
    fn locate(&mut self, instruction: Value) {
        if let line @ 1.. = instruction.line() {
            let file = *self
                .files
                .entry(instruction.file())
                .or_insert_with_key(|name| {
                    self.program.files.push(name.as_str().into());
                    self.program.files.len() as u32 - 1
                });
            self.frame.location = Location { file, line };
        }
    }

    fn instruction(&mut self, instruction: Value, block: Block) -> Result<Vec<Reg>> {
        let terminator = match instruction.opcode() {
            Opcode::LLVMPHI => return self.phi(instruction),
            Opcode::LLVMCall => return self.call(instruction),
            Opcode::LLVMAlloca
            | Opcode::LLVMLoad
            | Opcode::LLVMStore
            | Opcode::LLVMFence
            | Opcode::LLVMAtomicRMW
            | Opcode::LLVMAtomicCmpXchg => {
                return self.memory_instruction(instruction);
            }
            Opcode::LLVMUnreachable => {
                Op::Fail("reached code that the compiler took to be unreachable".into())
            }
            Opcode::LLVMRet => match instruction.operands()[..] {
                [value] => Op::Return(self.value(value)?.into()),
                _ => Op::Return(Box::default()),
            },
            Opcode::LLVMBr => match instruction.successors()[..] {
                [yes, no] => Op::Branch {
                    condition: self.scalar(instruction.operand(0))?,
                    edges: Box::new([self.edge(block, no)?, self.edge(block, yes)?]),
                },
                ref only => Op::Jump(self.edge(block, only[0])?),
            },
            Opcode::LLVMSwitch => self.switch(instruction, block)?,
            _ if instruction == block.terminator() => return Err(Unsupported),
            _ => return self.pure(instruction),
        };
        self.emit(terminator);
        Ok(Vec::new())
    }

    fn switch(&mut self, instruction: Value, block: Block) -> Result<Op> {
        let (mut targets, mut edges, mut cases) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (index, successor) in (0..).zip(instruction.successors()) {
            let edge = *targets.entry(successor).or_insert(edges.len());
            if edge == edges.len() {
                edges.push(self.edge(block, successor)?);
            }
            if index > 0 {
                let case = self.scalar(instruction.case_value(index))?;
                cases.push((self.known(case).ok_or(Unsupported)?, edge as u32));
            }
        }
        cases.sort_unstable();
        let value = self.scalar(instruction.operand(0))?;
        Ok(Op::Switch(Box::new(Switch {
            value,
            cases: cases.into(),
            edges: edges.into(),
        })))
    }

    fn phi(&mut self, phi: Value) -> Result<Vec<Reg>> {
        if !self.registers.contains_key(&phi) {
            let registers = self.fresh_value(phi.ty())?;
            self.registers.insert(phi, registers);
        }
        self.value(phi)
    }

    /// An edge whose target is still the number of a block.
    fn edge(&mut self, from: Block, to: Block) -> Result<Edge> {
        let mut moves = Vec::new();
        for phi in to
            .instructions()
            .take_while(|instruction| instruction.opcode() == Opcode::LLVMPHI)
        {
            let sources = self.value(phi.incoming(from).ok_or(Unsupported)?)?;
            moves.extend(
                self.phi(phi)?
                    .into_iter()
                    .zip(sources)
                    .filter(|(to, from)| to != from),
            );
        }
        // The phis take their values at once, so a source that is also overwritten is saved first.
        let (mut saves, mut written) = (Vec::new(), FxHashSet::default());
        for (to, from) in &mut moves {
            if written.contains(from) {
                let saved = self.fresh();
                saves.push((saved, std::mem::replace(from, saved)));
            }
            written.insert(*to);
        }
        Ok(Edge {
            target: self.frame.blocks[&to],
            cost: 0,
            moves: [saves, moves].concat().into(),
        })
    }
}

/// Calls to `llvm.assume`, and what is computed only for them. No GPU runs these.
fn hints(steps: &[Step], blocks: &[Block]) -> FxHashSet<Value> {
    let mut hints = FxHashSet::default();
    for step in steps.iter().rev() {
        let Step::Block(index) = *step else { continue };
        for instruction in blocks[index]
            .instructions()
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            let only_for_hints = || {
                let mut users = instruction.users().peekable();
                users.peek().is_some() && users.all(|user| hints.contains(&user))
            };
            let is_hint = match instruction.opcode() {
                Opcode::LLVMCall => instruction.callee().name() == "llvm.assume",
                Opcode::LLVMPHI | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => false,
                Opcode::LLVMLoad
                    if instruction.is_volatile()
                        || instruction.ordering() != Ordering::LLVMAtomicOrderingNotAtomic =>
                {
                    false
                }
                _ => only_for_hints(),
            };
            if is_hint {
                hints.insert(instruction);
            }
        }
    }
    hints
}
