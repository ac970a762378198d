//! A variable that is private to a `target` construct is shared by the teams of a separate `teams`
//! construct inside it, but clang 22 gives each team or thread a copy. A kernel has no memory that lasts
//! for one launch and that all teams can reach, so the build stops where a team could tell.

use crate::analysis::kernel::Kernel;
use crate::analysis::pointer_uses::find_accesses;
use crate::analysis::provenance::resolve_spills;
use crate::ir::{Call, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope};
use abi::entry::ALLOC_SHARED;
use std::ffi::CStr;

/// It has no plans: it only rejects.
pub enum CheckTargetVariable {}

/// The atomic updates, whose result is used, of the kernel's locals that `call` passes on.
fn find_observed_updates(call: Value) -> Vec<Value> {
    let Some(callee) = call
        .callee()
        .filter(|it| it.has_local_linkage() && it.name().contains("_omp_outlined"))
    else {
        return Vec::new();
    };
    let is_local =
        |it: Value| it.is(Opcode::LLVMAlloca) || Call::recognize(it, &ALLOC_SHARED).is_some();
    let pairs = call.arguments().into_iter().zip(callee.parameters());
    let accesses = pairs
        .filter(|&(argument, _)| is_local(resolve_spills(argument)))
        .flat_map(|(_, parameter)| find_accesses(parameter));
    accesses
        .map(|it| it.instruction)
        .filter(|it| it.is(Opcode::LLVMAtomicRMW) && !it.users().is_empty())
        .collect()
}

impl Rewrite for CheckTargetVariable {
    const NAME: &'static CStr = c"devicertl-target-variable";
    const REMARK: &'static str = "";
    const IS_OPTIMIZATION: bool = false;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        let kernels = scope
            .functions()
            .into_iter()
            .filter_map(Kernel::recognize)
            .filter(|it| it.may_have_several_teams());
        kernels
            .flat_map(|it| it.init.caller().instructions())
            .flat_map(find_observed_updates)
            .collect()
    }

    fn find_candidate(_: Value) -> Result<Self, Rejection> {
        let cause = "this atomic operation reads a variable that is private to the target construct and shared by its teams, \
                     of which clang gives each team a copy; add the variable to a map clause";
        Err(Rejection::Error(cause.to_owned()))
    }

    fn apply_plan(self) {}
}
