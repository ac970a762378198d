//! One loop in place of two for a `for` construct with chunks of one iteration.
//!
//! clang emits a loop over chunks around a loop over each chunk's iterations, even when it knows
//! that a chunk has one. Here the inner loop takes over the stride, and the outer runs once.

use crate::analysis::induction_variable::Saturation;
use crate::analysis::static_loop::{
    end_after_first_chunk, find_advance, find_induction_variable, find_unit_increments, is_cyclic,
    replace_init,
};
use crate::ir::{Builder, Call, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{CYCLIC_FOR_INIT, EntryPoint, FOR_INIT};
use std::ffi::CStr;

pub struct FlattenCyclicLoop {
    init: Call,
    lower_advance: Value,
    upper_advance: Value,
    pub increments: Vec<Value>,
    saturation: Saturation,
}

impl Rewrite for FlattenCyclicLoop {
    const NAME: &'static CStr = c"devicertl-cyclic-loop";
    const REMARK: &'static str = "the loop steps by the team size, without a loop over chunks";
    const IS_OPTIMIZATION: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&FOR_INIT)
    }

    fn find_candidate(init: Call) -> Result<Self, Rejection> {
        select(is_cyclic(init))?;
        Self::match_chunk_loops(init)
    }

    fn apply_plan(self) {
        self.apply_with(&CYCLIC_FOR_INIT, &[]);
    }
}

impl FlattenCyclicLoop {
    pub fn match_chunk_loops(init: Call) -> Result<Self, Rejection> {
        let advances = find_advance(init, "lower").zip(find_advance(init, "upper"));
        let (lower_advance, upper_advance) = advances.ok_or(Rejection::Missed(
            "the loop does not advance both bounds by the stride",
        ))?;
        let increments = find_induction_variable(init)
            .map(find_unit_increments)
            .unwrap_or_default();
        let saturation = Saturation::find(increments.clone(), init.index_type);
        let saturation = saturation.ok_or(Rejection::Missed(
            "the loop has no single induction variable that steps by 1",
        ))?;
        Ok(Self {
            init,
            lower_advance,
            upper_advance,
            increments,
            saturation,
        })
    }

    /// `entry` starts the new loop, with `more_arguments` after the loop's variables.
    pub fn apply_with(self, entry: &EntryPoint, more_arguments: &[Value]) {
        let (init, index_type) = (self.init, self.lower_advance.operand(0).get_type());
        // The first chunk reaches to the loop's end.
        let end = Builder::before(*init).load(index_type, init.get("upper"));
        Builder::after(*init).store(end, init.get("upper"));
        for increment in self.increments {
            increment.set_operand(
                1,
                Builder::before(increment).load(index_type, init.get("stride")),
            );
        }
        self.saturation.apply();
        self.upper_advance.set_operand(0, index_type.zero());
        end_after_first_chunk(init, self.lower_advance);
        replace_init(init, entry, more_arguments);
    }
}
