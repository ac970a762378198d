//! For a `teams loop` construct inside a separate `target` construct, clang 22 emits the `distribute` level
//! of a combined loop in an SPMD kernel, with the loop's body where the inner level should be. Every thread
//! then runs the first iteration of each chunk, and nothing runs the others.
//!
//! This makes the construct a parallel region, and gives each thread of the grid its own iterations.

use crate::analysis::kernel::Kernel;
use crate::analysis::static_loop::{
    find_advance, find_induction_variable, find_unit_increments, has_default_schedule, replace_init,
};
use crate::ir::{Builder, Call};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{
    DISTRIBUTE_INIT, ENTER_BLOCK_REGION, LEAVE_BLOCK_REGION, PARALLEL_REDUCE, TEAMS_LOOP_INIT,
    TEAMS_REDUCE,
};
use std::ffi::CStr;

pub struct SpreadTeamsLoop(Call);

impl Rewrite for SpreadTeamsLoop {
    const NAME: &'static CStr = c"devicertl-teams-loop";
    const REMARK: &'static str = "the iterations of the teams loop are spread over all threads";
    const IS_OPTIMIZATION: bool = false;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&DISTRIBUTE_INIT)
    }

    fn find_candidate(init: Call) -> Result<Self, Rejection> {
        select(has_default_schedule(init))?;
        // A right loop advances to the next chunk only after an inner loop or a region has run it.
        let advance = find_advance(init, "lower").ok_or(Rejection::Unrelated)?;
        let increments = find_induction_variable(init)
            .map(find_unit_increments)
            .unwrap_or_default();
        select(increments.iter().any(|it| it.block() == advance.block()))?;
        let function = init.caller();
        select(
            Kernel::recognize(function).is_none()
                && Kernel::find_enclosing(function).is_some_and(Kernel::is_spmd),
        )?;
        Ok(Self(init))
    }

    fn apply_plan(self) {
        let function = self.0.caller();
        Builder::before(function.find_body_start().expect("it has a call"))
            .call(&ENTER_BLOCK_REGION, &[]);
        for exit in function.find_returns() {
            Builder::before(exit).call(&LEAVE_BLOCK_REGION, &[]);
        }
        function
            .find_calls(&TEAMS_REDUCE)
            .into_iter()
            .for_each(reduce_threads_first);
        replace_init(self.0, &TEAMS_LOOP_INIT, &[]);
    }
}

/// Part of a plan: combines the values of a region's threads before `reduce`, for which the first
/// thread's then stand.
pub fn reduce_threads_first(reduce: Call) {
    let arguments = Vec::from_iter(
        PARALLEL_REDUCE
            .parameters
            .iter()
            .map(|(name, _)| reduce.get(name)),
    );
    Builder::before(*reduce).call(&PARALLEL_REDUCE, &arguments);
}
