//! One parallel region for each team in a combined loop that has no `dist_schedule` clause.
//!
//! clang assigns such a loop to the teams in chunks of one iteration for each thread, and runs a
//! region, with its barrier and its reductions, for every chunk. The schedule is the
//! implementation's to choose, but by link time it looks just like a clause that the user wrote.

use crate::analysis::induction_variable::Saturation;
use crate::analysis::regions::{get_body, has_whole_block};
use crate::analysis::static_loop::{
    end_after_first_chunk, find_advance, find_stride_additions, has_default_schedule, is_cyclic,
    replace_init,
};
use crate::ir::{Call, Function, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require};
use abi::entry::{
    BLOCK_DISTRIBUTE_INIT, CYCLIC_FOR_INIT, DISTRIBUTE_INIT, FOR_INIT, GRID_DISTRIBUTE_INIT,
    GRID_FOR_INIT, PARALLEL,
};
use std::ffi::CStr;

pub struct FuseCombinedLoop {
    distribute: Call,
    /// The advance of the `distribute` level's lower bound, if its schedule is the default.
    advance: Option<Value>,
    inner: Option<(Call, Saturation)>,
    /// Whether one loop with a grid-wide stride replaces both levels. It runs the same iterations
    /// on the same threads.
    spans_grid: bool,
}

impl Rewrite for FuseCombinedLoop {
    const NAME: &'static CStr = c"devicertl-combined-loop";
    const REMARK: &'static str = "the combined loop runs without a loop over chunks";
    const IS_OPTIMIZATION: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_only_calls(&DISTRIBUTE_INIT)
    }

    fn find_candidate(distribute: Call) -> Result<Self, Rejection> {
        let region = distribute
            .caller()
            .find_only_call(&PARALLEL)
            .ok_or(Rejection::Unrelated)?;
        let body = get_body(region).ok_or(Rejection::Unrelated)?;
        let advance =
            find_advance(distribute, "lower").filter(|_| has_default_schedule(distribute));
        let inner = find_strided_loop(body);
        require(
            advance.is_some() || inner.is_some(),
            "the loop is not combined, or has its own schedule at both levels",
        )?;
        let spans_grid = inner.is_some() && advance.is_some() && has_whole_block(region);
        Ok(Self {
            distribute,
            advance,
            inner,
            spans_grid,
        })
    }

    fn apply_plan(self) {
        let min_iterations = self.distribute.module().integer_type(32).constant(1);
        if let Some((init, saturation)) = self.inner {
            saturation.apply();
            match self.spans_grid {
                true => replace_init(init, &GRID_FOR_INIT, &[min_iterations]),
                false => replace_init(init, &CYCLIC_FOR_INIT, &[]),
            }
        }
        // Saying that there is no second chunk removes the loop over chunks, and its last barrier.
        if let Some(advance) = self.advance {
            end_after_first_chunk(self.distribute, advance);
            match self.spans_grid {
                true => replace_init(self.distribute, &GRID_DISTRIBUTE_INIT, &[min_iterations]),
                false => replace_init(
                    self.distribute,
                    &BLOCK_DISTRIBUTE_INIT,
                    &[self.distribute.get("chunk")],
                ),
            }
        }
    }
}

/// A combined loop's inner level, if that is one loop that steps by the stride. Every other static
/// loop steps its upper bound too.
fn find_strided_loop(body: Function) -> Option<(Call, Saturation)> {
    let init = body.find_only_call(&FOR_INIT).filter(|&it| is_cyclic(it))?;
    let increments = find_stride_additions(init);
    let steps_upper =
        |sum: &Value| sum.operand(0).source_of(Opcode::LLVMLoad) == Some(init.get("upper"));
    if increments.iter().any(steps_upper) {
        return None;
    }
    Some((init, Saturation::find(increments, init.index_type)?))
}
