//! An optimized loop of one block that steps by the grid-wide stride which the runtime gave.

use crate::ir::{Block, Call, IntPredicate, Opcode, Value};
use crate::rewrite::{Rejection, require};

pub struct GridLoop {
    pub body: Block,
    /// The induction variable.
    pub current: Value,
    pub first: Value,
    pub next: Value,
    pub stride: Value,
    pub preheader: Block,
}

impl GridLoop {
    /// The loop that `init` starts.
    pub fn find(init: Call) -> Result<Self, Rejection> {
        let found = init
            .caller()
            .instructions()
            .find_map(|it| Self::recognize(it, init));
        let found = found.ok_or(Rejection::Missed(
            "the loop is not one block that steps by the stride",
        ))?;
        require(
            found.has_simple_exit(),
            "the loop's exit does not depend on its induction variable alone",
        )?;
        Ok(found)
    }

    fn recognize(current: Value, init: Call) -> Option<Self> {
        let (body, mut incoming) = (current.block()?, current.incoming());
        incoming.sort_by_key(|&(_, block)| block == body);
        let [(first, preheader), (next, latch)] = *incoming.as_array()?;
        let is_addition = next.is(Opcode::LLVMAdd) || next.calls_intrinsic("llvm.uadd.sat.");
        let mut terms = is_addition.then(|| [next.operand(0), next.operand(1)])?;
        terms.sort_by_key(|&term| term != current);
        let [term, stride] = terms;
        let steps_by_stride = term == current
            && latch == body
            && preheader != body
            && stride.block() != Some(body)
            && stride.get_type().integer_bits() == Some(init.index_type.bits)
            && stride.source_of(Opcode::LLVMLoad)?.strip_casts()
                == init.get("stride").strip_casts();
        steps_by_stride.then_some(Self {
            body,
            current,
            first,
            next,
            stride,
            preheader,
        })
    }

    /// Whether the loop ends on an ordered comparison of the next value with an invariant bound.
    fn has_simple_exit(&self) -> bool {
        let body = self.body;
        let is_ordered = |it| !matches!(it, IntPredicate::LLVMIntEQ | IntPredicate::LLVMIntNE);
        let Some(test) = body
            .terminator()
            .condition()
            .filter(|it| it.int_predicate().is_some_and(is_ordered))
        else {
            return false;
        };
        let is_next =
            |value: Value| value.source_of(Opcode::LLVMZExt).unwrap_or(value) == self.next;
        let mut sides = [test.operand(0), test.operand(1)];
        sides.sort_by_key(|&side| !is_next(side));
        is_next(sides[0]) && sides[1].block() != Some(body)
    }
}
