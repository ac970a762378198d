//! Inlines the runtime's functions that call compiled code back, ahead of LLVM's inliner.
//!
//! OpenMPOpt gives such a function a direct call for each callback in the program. The inliner would
//! then put all of them into it before it put it into each kernel, which takes time in the square of
//! the kernels.

use crate::ir::Value;
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{ACTIVE_TEAMS_REDUCE, EntryPoint, PARALLEL, PARALLEL_REDUCE, TEAMS_REDUCE};
use std::ffi::CStr;

const BROKERS: [EntryPoint; 4] = [PARALLEL, TEAMS_REDUCE, PARALLEL_REDUCE, ACTIVE_TEAMS_REDUCE];

pub struct InlineBroker(Value);

impl Rewrite for InlineBroker {
    const NAME: &'static CStr = c"devicertl-inline-brokers";
    const REMARK: &'static str = "the start of this region or reduction is inlined";
    const IS_OPTIMIZATION: bool = true;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(|call| BROKERS.iter().any(|it| call.calls_by_name(it)))
    }

    fn find_candidate(call: Value) -> Result<Self, Rejection> {
        select(call.callee().is_some_and(|it| it.has_exact_definition()))?;
        Ok(Self(call))
    }

    fn apply_plan(self) {
        self.0.inline();
    }
}
