//! clang 22 calls `__kmpc_taskloop` without testing whether the loop has iterations, and the trip count
//! of an empty one may wrap around to billions. Only each task makes that test, so this has it tell the
//! runtime the outcome.

use crate::analysis::provenance::SpillSlot;
use crate::ir::{Builder, Call, Function, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope};
use abi::entry::{SET_TASKLOOP_EMPTY, TASK_ALLOC};
use std::ffi::CStr;

// The parameters of the function that clang outlines for a `taskloop`. That of a `task` has six.
const PARAMETER_COUNT: usize = 11;
const DESCRIPTOR: usize = 4;
const LOWER_BOUND: usize = 5;

pub struct DetectEmptyTaskloop {
    body: Function,
    /// Where the body reads its lower bound, which it does only once the test has passed.
    loop_starts: Vec<Value>,
}

impl Rewrite for DetectEmptyTaskloop {
    const NAME: &'static CStr = c"devicertl-empty-taskloop";
    const REMARK: &'static str = "the taskloop ends after one task if it has no iterations";
    const IS_OPTIMIZATION: bool = false;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&TASK_ALLOC)
    }

    fn find_candidate(allocation: Call) -> Result<Self, Rejection> {
        let routine = allocation
            .get("routine")
            .as_function()
            .ok_or(Rejection::Unrelated)?;
        let is_loop_body = |it: &Function| {
            let parameters = it.signature().parameters();
            !it.is_declaration()
                && parameters.len() == PARAMETER_COUNT
                && parameters[DESCRIPTOR] == it.module().pointer_type()
        };
        let body = routine
            .instructions()
            .filter_map(Value::callee)
            .find(is_loop_body)
            .ok_or(Rejection::Unrelated)?;
        let find_slot = || {
            let [spill] = *body.parameters()[LOWER_BOUND].users().as_array()?;
            SpillSlot::recognize(
                spill
                    .get_address()
                    .filter(|_| spill.is(Opcode::LLVMStore))?
                    .1,
            )
        };
        let slot = find_slot().ok_or(Rejection::Missed(
            "the task does not keep its lower bound in a variable of its own",
        ))?;
        Ok(Self {
            body,
            loop_starts: slot.loads,
        })
    }

    fn apply_plan(self) {
        let descriptor = self.body.parameters()[DESCRIPTOR];
        let starts = self.body.find_body_start().into_iter().map(|it| (it, true));
        for (position, is_empty) in starts.chain(self.loop_starts.into_iter().map(|it| (it, false)))
        {
            let builder = Builder::before(position);
            builder.call(
                &SET_TASKLOOP_EMPTY,
                &[descriptor, builder.integer(1, is_empty.into())],
            );
        }
    }
}
