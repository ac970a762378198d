//! Several loads in flight for each thread of a loop that only reads and writes its own elements.
//!
//! A load cannot start before the previous iteration's store, which might alias it. In a combined loop
//! the iterations are independent, unless one thread runs them all.
//!
//! ```text
//! loop: j = has_second ? i + stride : i
//!       x = f(a[i]); y = f(a[j])
//!       b[i] = x; if has_second: b[j] = y
//!       i = j + stride
//! ```

use crate::analysis::grid_loop::GridLoop;
use crate::analysis::kernel_record::RecordVariable;
use crate::analysis::regions::get_body;
use crate::ir::{Builder, Function, IntPredicate, Opcode, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::{GRID_FOR_INIT, PARALLEL};
use abi::layout::KernelFlags;
use std::collections::HashMap;
use std::ffi::CStr;

/// With this much for each resident thread, an H100 has its bandwidth's worth in flight.
const BYTES_IN_FLIGHT: u64 = 16;
const MAX_FACTOR: u64 = 4;
/// A longer body hides the latency of its loads itself.
const MAX_INSTRUCTIONS: usize = 40;

pub struct InterleaveStreamingLoop {
    grid_loop: GridLoop,
    record: RecordVariable,
    /// The body's instructions, in order, without the induction variable and the branch.
    computations: Vec<Value>,
    stores: Vec<Value>,
    factor: u64,
}

impl Rewrite for InterleaveStreamingLoop {
    const NAME: &'static CStr = c"devicertl-streaming-loop";
    const REMARK: &'static str = "the loop loads for several iterations at once";
    const IS_OPTIMIZATION: bool = true;
    // On AMD a plain loop would need more vector registers than with LLVM's runtime.
    const TARGETS: &'static [Target] = &[Target::Nvptx];
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.kernels()
    }

    fn find_candidate(kernel: Function) -> Result<Self, Rejection> {
        let region = kernel
            .find_only_call(&PARALLEL)
            .and_then(get_body)
            .unwrap_or(kernel);
        let (init, record) = region
            .find_only_call(&GRID_FOR_INIT)
            .zip(RecordVariable::find(kernel))
            .ok_or(Rejection::Unrelated)?;
        select(record.get().reduction_size == 0 && record.get().min_iterations <= 1)?;
        let grid_loop = GridLoop::find(init).map_err(|_| Rejection::Unrelated)?;
        let body = Vec::from_iter(
            grid_loop
                .body
                .instructions()
                .filter(|&it| it != grid_loop.current && !it.is_terminator()),
        );
        let is_inside = |it: Value| it.block() == Some(grid_loop.body);
        let loads = body
            .iter()
            .filter(|it| it.source_of(Opcode::LLVMLoad).is_some_and(is_inside));
        let loaded_size = loads
            .map(|it| kernel.module().get_size(it.get_type()))
            .sum();
        let factor = BYTES_IN_FLIGHT
            .checked_div(loaded_size)
            .unwrap_or(0)
            .min(MAX_FACTOR);
        let (stores, computations): (Vec<Value>, Vec<Value>) =
            body.iter().partition(|it| it.is(Opcode::LLVMStore));
        select(factor >= 2 && body.len() <= MAX_INSTRUCTIONS && !stores.is_empty())?;

        let is_local = |it: &Value| it.users().into_iter().all(is_inside);
        require(
            body.iter()
                .all(|it| is_local(it) && !it.is(Opcode::LLVMPHI))
                && is_local(&grid_loop.current),
            "the loop carries a value besides its index",
        )?;
        require(
            body.iter().copied().all(is_plain),
            "the loop has a call, or an atomic or volatile access",
        )?;
        require(
            stores
                .iter()
                .all(|it| is_distinct(it.operand(1), &grid_loop)),
            "two iterations may store to the same address",
        )?;
        let mut later = body.iter().skip_while(|it| **it != stores[0]);
        require(
            !later.any(|it| it.is(Opcode::LLVMLoad)),
            "a load follows a store",
        )?;
        Ok(Self {
            grid_loop,
            record,
            computations,
            stores,
            factor,
        })
    }

    fn apply_plan(self) {
        let GridLoop {
            body,
            current,
            next,
            stride,
            ..
        } = self.grid_loop;
        let latch = body.terminator();
        let test = latch.condition().expect("the loop has an exit");
        for store in &self.stores {
            store.move_before(latch);
        }
        let (early, late) = (Builder::before(self.stores[0]), Builder::before(latch));
        let has_other_threads = early.compare(
            IntPredicate::LLVMIntUGT,
            stride,
            stride.get_type().constant(1),
        );
        let mut copies = HashMap::from([(current, current), (next, next), (test, test)]);
        let mut conditional_stores = Vec::new();
        for _ in 1..self.factor {
            let is_in_range = match latch.successors()[0] == body {
                true => copies[&test],
                false => early.binary(Opcode::LLVMXor, copies[&test], early.integer(1, 1)),
            };
            let has_iteration = early.binary(Opcode::LLVMAnd, is_in_range, has_other_threads);
            // Without another iteration, the previous one is computed again and not stored.
            let index = early.select(has_iteration, copies[&next], copies[&current]);
            copies = HashMap::from([(current, index)]);
            for &original in self.computations.iter().chain(&self.stores) {
                let is_store = original.is(Opcode::LLVMStore);
                let copy = if is_store { &late } else { &early }.insert_copy(original);
                for (position, operand) in original.operands().enumerate() {
                    copy.set_operand(position, *copies.get(&operand).unwrap_or(&operand));
                }
                copies.insert(original, copy);
                conditional_stores.extend(is_store.then_some((copy, has_iteration)));
            }
        }
        current.replace_operand(next, copies[&next]);
        latch.set_operand(0, copies[&test]);
        for (store, condition) in conditional_stores {
            store.run_only_if(condition);
        }
        self.record.update(|record| {
            record.flags |= KernelFlags::IS_STREAMING;
            record.min_iterations = self.factor as u32;
        });
    }
}

/// Whether this is an ordinary access, or depends on its operands alone.
fn is_plain(instruction: Value) -> bool {
    let is_access = instruction.is(Opcode::LLVMLoad) || instruction.is(Opcode::LLVMStore);
    let is_arithmetic = instruction.calls_intrinsic("llvm.")
        && !instruction.may_write_memory()
        && !["llvm.nvvm.", "llvm.amdgcn."]
            .iter()
            .any(|it| instruction.calls_intrinsic(it));
    (is_access && instruction.ordering().is_none() && !instruction.is_volatile())
        || is_arithmetic
        || !instruction.may_access_memory()
}

/// Whether `value` differs in each iteration.
fn is_distinct(value: Value, grid_loop: &GridLoop) -> bool {
    use Opcode::*;
    let is_injective = [
        LLVMGetElementPtr,
        LLVMAddrSpaceCast,
        LLVMZExt,
        LLVMSExt,
        LLVMAdd,
        LLVMSub,
    ]
    .iter()
    .any(|&it| value.is(it));
    let varying = Vec::from_iter(
        value
            .operands()
            .filter(|it| it.block() == Some(grid_loop.body)),
    );
    value == grid_loop.current
        || (is_injective && matches!(varying[..], [operand] if is_distinct(operand, grid_loop)))
}
