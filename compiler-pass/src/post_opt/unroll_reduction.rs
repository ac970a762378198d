//! Several loads in flight for each thread of a cheap reduction.
//!
//! A thread that waits for one load at a time leaves much of the memory's bandwidth unused. LLVM
//! unrolls a loop only if it can count the iterations, so the loop gets a trip count of its own.

use crate::analysis::grid_loop::GridLoop;
use crate::ir::{Builder, Call, IntPredicate, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::GRID_FOR_INIT;
use std::ffi::CStr;

const LOADS_IN_FLIGHT: usize = 4;

pub struct UnrollReduction {
    init: Call,
    grid_loop: GridLoop,
    factor: u32,
}

impl Rewrite for UnrollReduction {
    const NAME: &'static CStr = c"devicertl-unroll-reduction";
    const REMARK: &'static str = "the loop keeps four loads in flight";
    const IS_OPTIMIZATION: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&GRID_FOR_INIT)
    }

    fn find_candidate(init: Call) -> Result<Self, Rejection> {
        // Only a cheap reduction asks for more than one iteration for each thread.
        select(init.get("min_iterations").as_integer() > Some(1))?;
        let grid_loop = GridLoop::find(init)?;
        let body = grid_loop.body;
        let count = |is_counted: fn(&Value) -> bool| body.instructions().filter(is_counted).count();
        // After a store, the next loads would have to wait anyway.
        require(
            count(|it| it.get_address().is_some() && !it.is(Opcode::LLVMLoad)) == 0,
            "the loop writes to memory",
        )?;
        let factor = LOADS_IN_FLIGHT
            .checked_div(count(|it| it.is(Opcode::LLVMLoad)))
            .unwrap_or(0) as u32;
        require(factor >= 2, "the loop has no loads, or enough of them")?;
        Ok(Self {
            init,
            grid_loop,
            factor,
        })
    }

    fn apply_plan(self) {
        let Self {
            init,
            grid_loop,
            factor,
        } = self;
        let body = grid_loop.body;
        let (index_type, latch) = (grid_loop.first.get_type(), body.terminator());
        let upper = Builder::before(*init).load(index_type, init.get("upper"));
        let builder = Builder::before(grid_loop.preheader.terminator());
        let span = builder.binary(Opcode::LLVMSub, upper, grid_loop.first);
        let later_iterations = builder.binary(Opcode::LLVMUDiv, span, grid_loop.stride);

        let remaining = Builder::before(body.first()).phi(index_type);
        let builder = Builder::before(latch);
        remaining.add_incoming(later_iterations, grid_loop.preheader);
        remaining.add_incoming(
            builder.binary(Opcode::LLVMSub, remaining, index_type.constant(1)),
            body,
        );
        let predicate = match latch.successors()[0] == body {
            true => IntPredicate::LLVMIntNE,
            false => IntPredicate::LLVMIntEQ,
        };
        latch.set_operand(0, builder.compare(predicate, remaining, index_type.zero()));

        // The variable no longer ends the loop, so it need not saturate.
        let next = Builder::before(grid_loop.next).binary(
            Opcode::LLVMAdd,
            grid_loop.current,
            grid_loop.stride,
        );
        grid_loop.next.replace_uses_with(next);
        latch.request_unrolling(factor);
    }
}
