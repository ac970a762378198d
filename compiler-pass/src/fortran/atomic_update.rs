//! flang 22 compiles `atomic update` of a real as a compare-and-swap loop, even where the GPU has an
//! instruction for it.
//!
//! ```text
//! loop: old = phi; new = bitcast(old) + term; cmpxchg(address, old, new); repeat unless it succeeded
//! ```

use crate::ir::{AtomicOperation, Block, Builder, Opcode, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require};
use std::ffi::CStr;

pub struct UseHardwareAtomic {
    exchange: Value,
    /// The old value, as a real.
    old: Value,
    term: Value,
    is_subtraction: bool,
    initial_load: Value,
    exit: Block,
}

impl Rewrite for UseHardwareAtomic {
    const NAME: &'static CStr = c"devicertl-atomic-update";
    const REMARK: &'static str = "the update is one atomic addition";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(|it| it.is(Opcode::LLVMAtomicCmpXchg))
    }

    fn find_candidate(exchange: Value) -> Result<Self, Rejection> {
        let block = exchange.block().ok_or(Rejection::Unrelated)?;
        let instructions = Vec::from_iter(block.instructions());
        let shape = Rejection::Missed("the update is not one addition or subtraction of reals");
        let Some(&[bits, old, sum, store, new, _, seen, _, branch]) = instructions.as_array()
        else {
            return Err(shape);
        };
        let is_subtraction = sum.is(Opcode::LLVMFSub);
        let (&[exit, repeat], &[(initial_load, _), (retried, _)]) =
            (&branch.successors()[..], &bits.incoming()[..])
        else {
            return Err(shape);
        };
        let is_loop = repeat == block
            && retried == seen
            && initial_load.is(Opcode::LLVMLoad)
            && old.source_of(Opcode::LLVMBitCast) == Some(bits)
            && store.source_of(Opcode::LLVMStore) == Some(sum)
            && new.source_of(Opcode::LLVMLoad) == Some(store.operand(1))
            && exchange.operands().skip(1).eq([bits, new]);
        if !is_loop
            || old.get_type().float_bits().is_none()
            || !(is_subtraction || sum.is(Opcode::LLVMFAdd))
        {
            return Err(shape);
        }
        let is_old_first = sum.operand(0) == old;
        let term = sum.operand(is_old_first.into());
        require(
            term != old && (is_old_first || (!is_subtraction && sum.operand(1) == old)),
            "the variable is not the first operand of the subtraction, or is both operands",
        )?;
        Ok(Self {
            exchange,
            old,
            term,
            is_subtraction,
            initial_load,
            exit,
        })
    }

    fn apply_plan(self) {
        let (exchange, builder) = (self.exchange, Builder::before(self.old));
        let term = if self.is_subtraction {
            builder.negate(self.term)
        } else {
            self.term
        };
        let ordering = exchange.ordering().expect("it is atomic");
        let update = builder.atomic_update(
            AtomicOperation::LLVMAtomicRMWBinOpFAdd,
            exchange.operand(0),
            term,
            ordering,
            "",
        );
        // clang's defaults, without which AMD's back end brings the loop back.
        if builder.module.target() == Some(Target::Amdgcn) {
            update.add_metadata("amdgpu.no.fine.grained.memory");
            update.add_metadata("amdgpu.no.remote.memory");
        }
        // A `capture` clause may read the old value or the sum.
        self.old.replace_uses_with(update);

        let block = exchange.block().expect("it is in a block");
        Builder::replacing_terminator(block).branch(self.exit);
        let bits = exchange.operand(1);
        for obsolete in [
            exchange.users(),
            vec![exchange, self.old, bits, self.initial_load],
        ]
        .concat()
        {
            obsolete.replace_uses_with(obsolete.get_type().poison());
            obsolete.erase();
        }
    }
}
