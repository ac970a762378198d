//! clang runs `teams distribute simd` with one thread in each team. This gives the loop a grid-wide stride,
//! as a combined loop has. The threads stay outside any region, so each sees itself as the initial one.

use super::{VECTORIZE_PREFIX, is_parallel_latch, is_simd_latch};
use crate::analysis::kernel::Kernel;
use crate::analysis::static_loop::has_default_schedule;
use crate::ir::{Builder, Call, Value};
use crate::pre_opt::cyclic_loop::FlattenCyclicLoop;
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use crate::workarounds::teams_loop::reduce_threads_first;
use abi::entry::{
    DISTRIBUTE_FINI, DISTRIBUTE_INIT, ENTER_BLOCK_REGION, GRID_FOR_INIT, LEAVE_BLOCK_REGION,
    TEAMS_REDUCE,
};
use abi::layout::GRID_TEAM_SIZE;
use std::ffi::CStr;

pub struct SpreadDistributeSimd {
    kernel: Kernel,
    init: Call,
    latches: Vec<Value>,
    flattening: FlattenCyclicLoop,
}

impl Rewrite for SpreadDistributeSimd {
    const NAME: &'static CStr = c"devicertl-distribute-simd";
    const REMARK: &'static str = "the iterations of the simd loop are spread over all threads";
    const IS_OPTIMIZATION: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_only_calls(&DISTRIBUTE_INIT)
    }

    fn find_candidate(init: Call) -> Result<Self, Rejection> {
        // clang sets this limit where the loop is all that the kernel has.
        let kernel = Kernel::find_enclosing(init.caller())
            .filter(|it| it.is_spmd() && it.get_max_thread_count() == Some(1))
            .ok_or(Rejection::Unrelated)?;
        select(init.caller().instructions().any(is_simd_latch))?;
        require(
            has_default_schedule(init),
            "the loop has a dist_schedule clause",
        )?;
        let flattening = FlattenCyclicLoop::match_chunk_loops(init)?;
        let latches = Vec::from_iter(
            flattening
                .increments
                .iter()
                .filter_map(|it| it.block())
                .map(|it| it.terminator()),
        );
        require(
            latches
                .iter()
                .all(|&it| is_simd_latch(it) && is_parallel_latch(it)),
            "the loop is not a simd loop, or has an if or safelen clause",
        )?;
        Ok(Self {
            kernel,
            init,
            latches,
            flattening,
        })
    }

    fn apply_plan(self) {
        let function = self.init.caller();
        self.flattening.apply_with(
            &GRID_FOR_INIT,
            &[function.module().integer_type(32).constant(1)],
        );
        self.latches
            .into_iter()
            .for_each(|it| it.remove_loop_hints(VECTORIZE_PREFIX));
        function
            .find_calls(&DISTRIBUTE_FINI)
            .into_iter()
            .for_each(|it| it.erase());
        for reduce in function.find_calls(&TEAMS_REDUCE) {
            Builder::before(*reduce).call(&ENTER_BLOCK_REGION, &[]);
            reduce_threads_first(reduce);
            Builder::before(*reduce).call(&LEAVE_BLOCK_REGION, &[]);
        }
        self.kernel.set_lane_count(GRID_TEAM_SIZE);
    }
}
