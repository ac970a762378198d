//! Fewer teams for a short combined loop whose reduction costs more than its iterations.
//!
//! The host gives a short loop a thread for every iteration, and each team then pays for a whole
//! reduction. Only optimized code shows that an iteration is cheap.

use crate::analysis::control_flow::count_back_edges;
use crate::analysis::regions::get_body;
use crate::ir::{Builder, Call, Function, IntPredicate, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require};
use abi::entry::{
    ACTIVE_TEAMS_REDUCE, BARRIER, DEDICATED, EntryPoint, FOR_FINI, GLOBAL_THREAD_NUM,
    GRID_DISTRIBUTE_INIT, GRID_FOR_INIT, PARALLEL, PARALLEL_REDUCE, REDUCTION_BUFFER,
    TARGET_DEINIT, TARGET_INIT, TEAMS_REDUCE,
};
use std::ffi::CStr;

/// The iterations that a thread is to have before more teams take part.
const MIN_ITERATIONS: u64 = 4;
/// A cheap region, with its set-up and its reduction, has no more than this.
const MAX_INSTRUCTIONS: usize = 200;
/// What clang's region, or flang's whole kernel, calls around such a loop.
const CHEAP_CALLS: &[EntryPoint] = &[
    FOR_FINI,
    PARALLEL_REDUCE,
    TARGET_INIT,
    TARGET_DEINIT,
    GLOBAL_THREAD_NUM,
    BARRIER,
    REDUCTION_BUFFER,
    TEAMS_REDUCE,
];

pub struct LimitReductionTeams {
    /// flang has no call for the `distribute` level.
    distribute: Option<Call>,
    inner: Call,
    reduce: Call,
}

impl Rewrite for LimitReductionTeams {
    const NAME: &'static CStr = c"devicertl-limit-reduction-teams";
    const REMARK: &'static str =
        "only as many teams take part as leaves each thread four iterations";
    const IS_OPTIMIZATION: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_only_calls(&TEAMS_REDUCE)
    }

    fn find_candidate(reduce: Call) -> Result<Self, Rejection> {
        let find_loop = || {
            if let Some(inner) = reduce.caller().find_only_call(&GRID_FOR_INIT) {
                return reduce.caller().is_kernel().then_some((None, inner));
            }
            let body = get_body(reduce.caller().find_only_call(&PARALLEL)?)?;
            Some((
                Some(reduce.caller().find_only_call(&GRID_DISTRIBUTE_INIT)?),
                body.find_only_call(&GRID_FOR_INIT)?,
            ))
        };
        let (distribute, inner) = find_loop().ok_or(Rejection::Missed(
            "the reduction is not that of one loop with a grid-wide stride",
        ))?;
        let body = inner.caller();
        // Both levels must agree on the teams, and inlining may have copied the outer one.
        require(
            distribute.is_none() || body.users().len() == 1,
            "the loop's body has several callers",
        )?;
        require(
            is_cheap(body),
            "the loop's body is long, or has a call or an inner loop",
        )?;
        Ok(Self {
            distribute,
            inner,
            reduce,
        })
    }

    fn apply_plan(self) {
        let distribute = self
            .distribute
            .unwrap_or_else(|| exit_inactive_teams(self.inner));
        let (builder, reduce) = (Builder::before(*self.reduce), self.reduce);
        for init in [distribute, self.inner] {
            init.set("min_iterations", builder.integer(32, MIN_ITERATIONS));
        }
        // A loop with no iterations is never started, and leaves all teams active.
        let all_teams = builder.integer(32, u32::MAX.into());
        let variable = Builder::add_local(reduce.caller(), all_teams.get_type());
        Builder::after(variable).store(all_teams, variable);
        Builder::after(*distribute).store(*distribute, variable);

        let active_team_count = builder.load(all_teams.get_type(), variable);
        let others = ACTIVE_TEAMS_REDUCE.parameters[1..]
            .iter()
            .map(|(name, _)| reduce.get(name));
        let arguments = Vec::from_iter([active_team_count].into_iter().chain(others));
        reduce.replace_uses_with(builder.call(&ACTIVE_TEAMS_REDUCE, &arguments));
        reduce.erase();
    }
}

/// Adds the `distribute` level before `inner`, which is in line in its kernel. A team that gets no
/// iterations from it exits.
fn exit_inactive_teams(inner: Call) -> Call {
    let (kernel, head) = (inner.caller(), inner.block().expect("a call is in a block"));
    let index_type = kernel.module().integer_type(inner.index_type.bits);
    let [is_last, lower, upper, stride] = [(); 4].map(|()| Builder::add_local(kernel, index_type));
    let (rest, exit) = (inner.split_block_before(), kernel.append_block());
    Builder::at_end(exit).return_void();

    let builder = Builder::replacing_terminator(head);
    builder.store(index_type.zero(), lower);
    builder.store(builder.load(index_type, inner.get("upper")), upper);
    let arguments = [is_last, lower, upper, stride, inner.get("min_iterations")];
    let distribute = builder.call_indexed(&GRID_DISTRIBUTE_INIT, inner.index_type, &arguments);
    let [lower, upper] = [lower, upper].map(|bound| builder.load(index_type, bound));
    builder.branch_if(
        builder.compare(IntPredicate::LLVMIntULE, lower, upper),
        rest,
        exit,
    );
    Call::recognize(distribute, &GRID_DISTRIBUTE_INIT).expect("it has just been built")
}

/// Whether a region is one short loop, which calls nothing of the program's.
fn is_cheap(body: Function) -> bool {
    let is_known = |call: Value| {
        call.calls_intrinsic("llvm.")
            || Call::recognize_any(call, DEDICATED)
                .or(Call::recognize_any(call, CHEAP_CALLS))
                .is_some()
    };
    body.instructions().count() <= MAX_INSTRUCTIONS
        && body.instructions().filter(|it| it.is_call()).all(is_known)
        && count_back_edges(body) <= 1
}
