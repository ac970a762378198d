//! A `simd` loop of optimized code whose iterations can run on other lanes.

use super::is_parallel_latch;
use crate::analysis::call_graph::find_callees;
use crate::analysis::operation::Accumulation;
use crate::ir::{
    Block, Call, Expression, Function, Loop, Opcode, Progression, SHARED_SPACE, Value,
};
use crate::rewrite::{Rejection, require};
use abi::entry::{ALLOC_SHARED, CYCLIC_FOR_INIT, FOR_INIT, GRID_FOR_INIT};
use std::collections::HashSet;

pub struct SimdLoop {
    pub analysis: Loop,
    pub latch: Block,
    pub last_index: Expression,
    /// The header's phis that step by an invariant amount.
    pub inductions: Vec<(Value, Expression)>,
    /// Its other phis.
    pub reductions: Vec<(Value, Accumulation)>,
    pub instructions: Vec<Value>,
    /// The values from before the loop that it uses, other than those which only start its phis.
    pub inputs: Vec<Value>,
}

impl SimdLoop {
    pub fn recognize(branch: Value, min_trip_count: u64) -> Result<Self, Rejection> {
        require(
            is_parallel_latch(branch),
            "the loop has a safelen clause or an ordered region",
        )?;
        let latch = branch.block().ok_or(Rejection::Unrelated)?;
        let uncounted = || match is_worksharing_loop(latch) {
            true => Rejection::Unrelated,
            false => Rejection::Missed("the loop's trip count is not known when it starts"),
        };
        let analysis = Loop::analyze(latch)
            .filter(|_| branch.condition().is_some())
            .ok_or_else(uncounted)?;
        let (last_index, blocks) = (
            analysis.get_last_index().ok_or_else(uncounted)?,
            analysis.get_blocks(),
        );
        require(
            analysis
                .get_max_trip_count()
                .is_none_or(|it| it >= min_trip_count),
            "the loop is short",
        )?;
        let instructions = Vec::from_iter(blocks.iter().flat_map(|it| it.instructions()));
        let inside = HashSet::<Value>::from_iter(instructions.iter().copied());
        require(
            instructions.iter().all(|&it| is_independent_of_lane(it)),
            "the loop calls a function that may depend on its thread",
        )?;

        let (mut inductions, mut reductions) = (Vec::new(), Vec::new());
        let phis = Vec::from_iter(
            blocks[0]
                .instructions()
                .take_while(|it| it.is(Opcode::LLVMPHI)),
        );
        for &phi in &phis {
            match analysis
                .get_progression(phi, false)
                .filter(|_| phi.get_type().is_word())
            {
                Some(progression) => inductions.push((phi, progression.step)),
                None => {
                    let reduction = Accumulation::recognize(phi, phi.get_incoming(latch), |user| {
                        user == phi || !inside.contains(&user)
                    });
                    let reduction = reduction.filter(|it| it.members.is_subset(&inside));
                    reductions.push((
                        phi,
                        reduction
                            .ok_or(Rejection::Missed("an iteration depends on an earlier one"))?,
                    ));
                }
            }
        }
        require(
            inductions
                .iter()
                .any(|(_, step)| step.as_integer().is_some()),
            "threads already share the loop's iterations",
        )?;
        let mut results = instructions
            .iter()
            .filter(|it| it.users().iter().any(|user| !inside.contains(user)));
        let is_number = |value: &Value| {
            value.get_type().is_word() && value.get_type().address_space().is_none()
        };
        require(
            results.all(is_number),
            "later code uses a value of the loop that is not a number",
        )?;

        let mut seen = HashSet::new();
        let operands = instructions
            .iter()
            .filter(|it| !phis.contains(it))
            .flat_map(|it| it.operands());
        let inputs = Vec::from_iter(operands.filter(|it| {
            (it.is_instruction() || it.is_argument()) && !inside.contains(it) && seen.insert(*it)
        }));
        let simd_loop = Self {
            analysis,
            latch,
            last_index,
            inductions,
            reductions,
            instructions,
            inputs,
        };
        require(
            !simd_loop.has_shifted_access(),
            "the loop writes elements that other iterations access",
        )?;
        require(
            !simd_loop.may_write_scratch(&inside),
            "the loop may write a variable that each iteration should have to itself",
        )?;
        Ok(simd_loop)
    }

    /// The loads and stores whose addresses step with the loop, as far as that can be estimated.
    pub fn find_streams(&self) -> Vec<(Value, Progression)> {
        let describe = |&access: &Value| {
            Some((
                access,
                self.analysis
                    .get_progression(access.get_address()?.1, true)?,
            ))
        };
        self.instructions.iter().filter_map(describe).collect()
    }

    /// A `simd` loop may depend on the order of its statements, as in `a[i] = a[i + 1]`.
    fn has_shifted_access(&self) -> bool {
        let streams = self.find_streams();
        let is_shifted = |store: Progression, other: Progression| {
            let distance = self
                .analysis
                .subtract(store.start, other.start)
                .and_then(Expression::as_integer);
            let is_multiple = |distance: i64| {
                store
                    .step
                    .as_integer()
                    .is_none_or(|step| distance.checked_rem(step) == Some(0))
            };
            distance.is_some_and(|it| it != 0 && is_multiple(it))
        };
        let mut stores = streams
            .iter()
            .filter(|(access, _)| access.is(Opcode::LLVMStore));
        stores.any(|&(_, store)| streams.iter().any(|&(_, other)| is_shifted(store, other)))
    }

    /// The compilers keep one copy of a private variable for all iterations. It is off the stack if its
    /// address escapes.
    fn may_write_scratch(&self, inside: &HashSet<Value>) -> bool {
        let is_fixed = |address: Value| !inside.contains(&address) && !is_local_address(address);
        let is_globalized = |it: Value| {
            let object = it.get_underlying_object();
            object.calls_by_name(&ALLOC_SHARED)
                || object.get_type().address_space() == Some(SHARED_SPACE)
        };
        let writes = Vec::from_iter(self.instructions.iter().filter(|it| it.may_write_memory()));
        writes
            .iter()
            .any(|it| it.is(Opcode::LLVMStore) && is_fixed(it.operand(1)))
            || (!writes.is_empty()
                && self
                    .instructions
                    .iter()
                    .flat_map(|it| it.operands())
                    .any(is_globalized))
    }

    /// Whether `address` is that of a local whose life is within one iteration. Each lane can use its own.
    pub fn is_iteration_local(&self, address: Value) -> bool {
        let local = address.get_underlying_object();
        let starts_life = |it: &Value| {
            it.calls_intrinsic("llvm.lifetime.start") && it.operand(0).strip_casts() == local
        };
        let mut steps = std::iter::successors(Some(address), |it| it.get_base());
        self.instructions.iter().any(starts_life)
            && steps.all(|it| it.operands().skip(1).all(Value::is_constant))
    }

    /// The inputs, and the first values of the induction variables.
    pub fn get_all_inputs(&self) -> Vec<Value> {
        let find_start = |(phi, _): &(Value, Expression)| {
            phi.incoming()
                .into_iter()
                .find(|it| it.1 != self.latch)
                .map(|it| it.0)
        };
        self.inputs
            .iter()
            .copied()
            .chain(self.inductions.iter().filter_map(find_start))
            .collect()
    }

    /// Whether the loop or a function that it calls gets a pointer from memory or from an integer.
    pub fn has_unknown_pointer(&self) -> bool {
        let callees = find_callees(self.instructions.iter().filter_map(|it| it.callee()));
        let mut instructions = self
            .instructions
            .iter()
            .copied()
            .chain(callees.into_iter().flat_map(Function::instructions));
        instructions.any(|it| {
            it.is(Opcode::LLVMIntToPtr)
                || (it.get_address().is_some()
                    && !it.is(Opcode::LLVMStore)
                    && it.get_type().may_hold_pointer())
        })
    }
}

pub fn is_local_address(value: Value) -> bool {
    value.get_underlying_object().is(Opcode::LLVMAlloca)
}

/// Whether `instruction` does the same on any thread, and on any set of threads.
pub fn is_independent_of_lane(instruction: Value) -> bool {
    let is_allowed = |it: Value| match (it.callee(), it.get_assembly()) {
        (Some(callee), _) if callee.is_intrinsic() => {
            // A target's intrinsics without arguments read its registers.
            let is_of_target = ["llvm.nvvm.", "llvm.amdgcn."]
                .iter()
                .any(|prefix| callee.name().starts_with(prefix));
            !callee.has_attribute("convergent")
                && !(is_of_target && (it.arguments().is_empty() || callee.name().contains("mbcnt")))
        }
        (Some(callee), _) => callee.has_exact_definition(),
        (None, Some(text)) => !text.is_empty() && !text.contains('%'),
        (None, None) => {
            !it.is_call()
                && !it.is(Opcode::LLVMFence)
                && !(it.is(Opcode::LLVMAlloca) && it.get_static_size().is_none())
        }
    };
    is_allowed(instruction)
        && find_callees(instruction.callee())
            .into_iter()
            .flat_map(Function::instructions)
            .all(is_allowed)
}

/// As in `parallel for simd`, whose iterations the threads already share.
fn is_worksharing_loop(latch: Block) -> bool {
    let inits = latch
        .function()
        .instructions()
        .filter_map(|it| Call::recognize_any(it, &[GRID_FOR_INIT, CYCLIC_FOR_INIT, FOR_INIT]));
    let strides = Vec::from_iter(inits.map(|it| it.get("stride").strip_casts()));
    let mut loaded = latch
        .instructions()
        .flat_map(Value::operands)
        .filter_map(|it| it.source_of(Opcode::LLVMLoad));
    loaded.any(|it| strides.contains(&it.strip_casts()))
}
