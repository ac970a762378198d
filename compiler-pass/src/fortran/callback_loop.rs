//! flang 22 passes a loop's body to the runtime, and drops its `schedule`, `dist_schedule`, `ordered` and
//! `nowait` clauses. The wrapper of flang has restated those in the body. This calls the support
//! library's loop for them instead, which OpenMPOpt can also see through.

use super::find_enclosing_region;
use crate::analysis::kernel::Kernel;
use crate::analysis::regions::has_whole_block;
use crate::analysis::uniformity::recompute;
use crate::ir::{Builder, Call, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{
    COMBINED_LOOP, DISTRIBUTE_LOOP, EntryPoint, FORTRAN, GRID_LOOP, LOOP_CLAUSES,
    SCHEDULED_COMBINED_LOOP, SCHEDULED_DISTRIBUTE_LOOP, SCHEDULED_FOR_LOOP,
};
use std::ffi::CStr;

pub struct ScheduleCallbackLoop {
    call: Call,
    clauses: Option<Call>,
    replacement: &'static EntryPoint,
}

impl Rewrite for ScheduleCallbackLoop {
    const NAME: &'static CStr = c"devicertl-callback-loop";
    const REMARK: &'static str = "the loop runs in line, with the schedule that its clauses give";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        FORTRAN
            .iter()
            .flat_map(|entry| scope.find_calls(entry))
            .collect()
    }

    fn find_candidate(call: Call) -> Result<Self, Rejection> {
        let body = call.get("body").as_function().ok_or(Rejection::Unrelated)?;
        let clauses = body.find_only_call(&LOOP_CLAUSES);
        // The runtime's own loop has a path for one iteration on each thread.
        select(!call.index_type.is_signed && (clauses.is_some() || call.get("flags").is_zero()))?;
        if clauses.is_some_and(|it| !it.arguments().into_iter().all(is_captured)) {
            return Err(Rejection::Error(
                "the chunk size of this loop is computed inside it".to_owned(),
            ));
        }
        let is_call_of = |entry: &'static EntryPoint| Call::recognize(*call, entry).is_some();
        let has_default_schedule = clauses
            .is_none_or(|it| it.get("team_schedule").is_zero() && it.get("schedule").is_zero());
        let spans_grid = find_enclosing_region(call.caller()).is_some_and(|region| {
            has_whole_block(region)
                && Kernel::find_enclosing(region.caller()).is_some_and(Kernel::is_spmd)
        });
        let replacement = match is_call_of(&COMBINED_LOOP) {
            true if has_default_schedule && spans_grid => &GRID_LOOP,
            true => &SCHEDULED_COMBINED_LOOP,
            false if is_call_of(&DISTRIBUTE_LOOP) => &SCHEDULED_DISTRIBUTE_LOOP,
            false => &SCHEDULED_FOR_LOOP,
        };
        Ok(Self {
            call,
            clauses,
            replacement,
        })
    }

    fn apply_plan(self) {
        let (call, builder) = (self.call, Builder::before(*self.call));
        let get_argument = |&(name, _): &(&str, _)| match (name, self.clauses) {
            ("body" | "argument" | "trip_count", _) => call.get(name),
            (_, Some(clauses)) => recompute(clauses.get(name), &builder, &|it| {
                it.is_argument().then(|| call.get("argument"))
            }),
            (_, None) => builder.integer(64, name.ends_with("chunk").into()),
        };
        let arguments = Vec::from_iter(self.replacement.parameters.iter().map(get_argument));
        builder.call_indexed(self.replacement, call.index_type, &arguments);
        let query = call.arguments().into_iter().find(|it| {
            it.callee()
                .is_some_and(|it| it.name() == "omp_get_num_threads")
        });
        call.erase();
        query
            .filter(|it| it.users().is_empty())
            .inspect(|it| it.erase());
        self.clauses.inspect(|it| it.erase());
    }
}

/// Whether a loop's body has `value` from constants and its structure of captures alone.
fn is_captured(value: Value) -> bool {
    use Opcode::*;
    match value.opcode().filter(|_| value.is_instruction()) {
        Some(LLVMLoad | LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMSExt | LLVMTrunc) => {
            value.operands().all(is_captured)
        }
        Some(_) => false,
        None => value.is_constant() || value.get_type().address_space().is_some(),
    }
}
