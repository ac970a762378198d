//! Builds a copy of a `simd` loop whose iterations go round-robin to some lanes.

use super::VECTORIZE_PREFIX;
use super::lanes::Lanes;
use super::simd_loop::SimdLoop;
use crate::analysis::operation::Operation;
use crate::ir::{Block, Builder, IntPredicate, Opcode, Value};
use abi::entry::LANE_RANK;
use std::collections::{HashMap, HashSet};

/// A load of the copy fetches a quarter of the sectors that one of the original loop does.
const LOADS_IN_FLIGHT: usize = 8;

/// A canonicalized loop, with what its analyses have found.
pub struct SharedLoop {
    pub preheader: Block,
    pub exit: Block,
    pub last_index: Value,
    /// The header comes first.
    pub blocks: Vec<Block>,
    latch: Block,
    /// Each phi with its step.
    inductions: Vec<(Value, Value)>,
    reductions: Vec<(Value, Operation)>,
    accumulations: HashSet<Value>,
}

impl SharedLoop {
    /// The analyses must not be used once control flow has changed again.
    pub fn prepare(source: &SimdLoop) -> Self {
        let (analysis, latch) = (&source.analysis, source.latch);
        latch.terminator().remove_loop_hints(VECTORIZE_PREFIX);
        let (preheader, blocks) = (analysis.canonicalize(), analysis.get_blocks());
        let exit = latch
            .terminator()
            .successors()
            .into_iter()
            .find(|&it| it != blocks[0])
            .expect("the latch has the exit");
        let last_index = analysis.expand(source.last_index);
        let index_type = preheader.function().module().integer_type(
            last_index
                .get_type()
                .integer_bits()
                .map_or(64, |it| it.max(32)),
        );
        let last_index =
            Builder::before(preheader.terminator()).cast_integer(last_index, index_type);
        Self {
            preheader,
            exit,
            last_index,
            blocks,
            latch,
            inductions: source
                .inductions
                .iter()
                .map(|&(phi, step)| (phi, analysis.expand(step)))
                .collect(),
            reductions: source
                .reductions
                .iter()
                .map(|(phi, it)| (*phi, it.operation))
                .collect(),
            accumulations: source
                .reductions
                .iter()
                .flat_map(|(_, it)| it.members.iter().copied())
                .collect(),
        }
    }

    pub fn with_preheader(self, preheader: Block) -> Self {
        Self { preheader, ..self }
    }

    /// The phis through which later code has the loop's values.
    pub fn get_results(&self) -> Vec<Value> {
        self.exit
            .instructions()
            .take_while(|it| it.is(Opcode::LLVMPHI))
            .collect()
    }

    pub fn writes_memory(&self) -> bool {
        self.blocks
            .iter()
            .flat_map(|it| it.instructions())
            .any(Value::may_write_memory)
    }

    /// After a store or a branch, the next loads would have to wait anyway.
    fn get_unroll_factor(&self) -> Option<u32> {
        let [body] = *self.blocks.as_array()?;
        let load_count = body
            .instructions()
            .filter(|it| it.is(Opcode::LLVMLoad))
            .count();
        let factor = LOADS_IN_FLIGHT.checked_div(load_count.next_power_of_two())? as u32;
        (factor > 1 && !self.writes_memory()).then_some(factor)
    }

    /// Builds the copy from the end of `entry`, for each segment of `lanes` that `has_task`. `import`
    /// gives a segment one value for each that is from before the loop.
    ///
    /// Returns the last block, which is left open, and a value for each
    /// of [`Self::get_results`].
    pub fn build_copy(
        &self,
        entry: Block,
        lanes: Lanes,
        has_task: Value,
        import: impl Fn(&Builder, Value) -> Value,
    ) -> (Block, Vec<Value>) {
        let (copies, join) = (
            Block::clone_all(&self.blocks),
            entry.function().append_block(),
        );
        let list_instructions =
            |blocks: &[Block]| Vec::from_iter(blocks.iter().flat_map(|it| it.instructions()));
        let pairs = Vec::from_iter(
            list_instructions(&self.blocks)
                .into_iter()
                .zip(list_instructions(&copies)),
        );
        let copy_of = HashMap::<Value, Value>::from_iter(pairs.iter().copied());
        let (header, latch) = (
            copies[0],
            copy_of[&self.latch.terminator()]
                .block()
                .expect("it is in a block"),
        );

        let before = Builder::at_end(entry);
        let mut imports = HashMap::new();
        let mut import = |value: Value| match value.is_instruction() || value.is_argument() {
            true => *imports
                .entry(value)
                .or_insert_with(|| import(&before, value)),
            false => value,
        };
        for &(original, copy) in pairs
            .iter()
            .filter(|(_, copy)| !(copy.is(Opcode::LLVMPHI) && copy.block() == Some(header)))
        {
            for (position, operand) in original
                .operands()
                .enumerate()
                .filter(|(_, it)| !copy_of.contains_key(it))
            {
                if operand.is_instruction() || operand.is_argument() {
                    copy.set_operand(position, import(operand));
                }
            }
        }
        // A partial result may overflow where the whole does not.
        self.accumulations
            .iter()
            .filter_map(|it| copy_of.get(it))
            .for_each(|it| it.drop_flags());

        let (last_index, index_type) = (import(self.last_index), self.last_index.get_type());
        let rank = before.cast_integer(before.call(&LANE_RANK, &[lanes.segment]), index_type);
        let lane_count = before.cast_integer(
            before.call_intrinsic("llvm.ctpop", &[lanes.mask.get_type()], &[lanes.segment]),
            index_type,
        );
        let index = Builder::before(header.first()).phi(index_type);
        let body = Builder::before(
            header
                .instructions()
                .find(|it| !it.is(Opcode::LLVMPHI))
                .expect("it has a terminator"),
        );
        let mut replacements = HashMap::new();
        for &(phi, step) in &self.inductions {
            let (start, step) = (import(phi.get_incoming(self.preheader)), import(step));
            let offset = body.binary(
                Opcode::LLVMMul,
                body.cast_integer(index, step.get_type()),
                step,
            );
            replacements.insert(
                phi,
                match start.get_type().address_space() {
                    Some(_) => {
                        body.get_element_pointer(body.module.integer_type(8), start, &[offset])
                    }
                    None => body.binary(Opcode::LLVMAdd, start, offset),
                },
            );
        }
        let after = Builder::at_end(join);
        let mut partial_results = Vec::new();
        for &(phi, operation) in &self.reductions {
            let identity = operation.get_identity(&before, phi.get_type());
            let start = before.select(
                before.is_nonzero(rank),
                identity,
                import(phi.get_incoming(self.preheader)),
            );
            let result = phi.get_incoming(self.latch);
            let incoming = [(start, entry), (copy_of[&result], latch)];
            replacements.insert(phi, Builder::before(header.first()).merge(&incoming));
            partial_results.push((result, operation, after.merge(&incoming)));
        }
        let results = Vec::from_iter(
            self.get_results()
                .into_iter()
                .map(|it| it.get_incoming(self.latch)),
        );
        let is_last_value =
            |it: &&Value| copy_of.contains_key(it) && !self.accumulations.contains(it);
        let last_values = Vec::from_iter(results.iter().filter(is_last_value).map(|it| {
            (
                *it,
                after.merge(&[(it.get_type().zero(), entry), (copy_of[it], latch)]),
            )
        }));
        for (phi, replacement) in replacements {
            copy_of[&phi].replace_uses_with(replacement);
            copy_of[&phi].erase();
        }

        // LLVM unrolls only a loop that it can count.
        let first_count = before.binary(
            Opcode::LLVMUDiv,
            before.binary(Opcode::LLVMSub, last_index, rank),
            lane_count,
        );
        let later_count = Builder::before(header.first()).merge(&[(first_count, entry)]);
        let has_iteration = before.compare(IntPredicate::LLVMIntULE, rank, last_index);
        before.branch_if(
            before.binary(Opcode::LLVMAnd, has_iteration, has_task),
            header,
            join,
        );
        let end = Builder::replacing_terminator(latch);
        index.add_incoming(rank, entry);
        index.add_incoming(end.binary(Opcode::LLVMAdd, index, lane_count), latch);
        later_count.add_incoming(
            end.binary(Opcode::LLVMSub, later_count, index_type.constant(1)),
            latch,
        );
        end.branch_if(end.is_nonzero(later_count), header, join);
        if let Some(factor) = self.get_unroll_factor() {
            latch.terminator().request_unrolling(factor);
        }

        let mut values = HashMap::new();
        if !last_values.is_empty() {
            let is_last = Builder::before(latch.terminator()).compare(
                IntPredicate::LLVMIntEQ,
                index,
                last_index,
            );
            let has_last = after.merge(&[(after.integer(1, 0), entry), (is_last, latch)]);
            let source = lanes.find_first(&after, lanes.ballot(&after, has_last));
            values.extend(
                last_values
                    .into_iter()
                    .map(|(result, own)| (result, lanes.shuffle(&after, own, source))),
            );
        }
        values.extend(
            partial_results
                .into_iter()
                .map(|(result, operation, own)| (result, lanes.reduce(&after, operation, own))),
        );
        (
            join,
            results
                .iter()
                .map(|it| *values.get(it).unwrap_or(it))
                .collect(),
        )
    }
}
