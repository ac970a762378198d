//! Records the parameters that only the end of a reduction across teams accesses. One thread reads and
//! writes such a variable once, so the host library can leave it in host memory.

use crate::analysis::kernel_record::{RecordVariable, find_parameters};
use crate::analysis::pointer_uses::find_combining_code;
use crate::ir::{Call, Function, Opcode};
use crate::rewrite::{Rejection, Rewrite, Scope, require};
use abi::entry::{ACTIVE_TEAMS_REDUCE, TEAMS_REDUCE};
use std::ffi::CStr;

pub struct RecordReductionParameters {
    record: RecordVariable,
    parameters: u64,
}

impl Rewrite for RecordReductionParameters {
    const NAME: &'static CStr = c"devicertl-reduction-parameters";
    const REMARK: &'static str = "the reduction's result needs no copy";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.kernels()
    }

    fn find_candidate(kernel: Function) -> Result<Self, Rejection> {
        let reduce = kernel
            .instructions()
            .find_map(|it| Call::recognize_any(it, &[TEAMS_REDUCE, ACTIVE_TEAMS_REDUCE]));
        let (reduce, record) = reduce
            .zip(RecordVariable::find(kernel))
            .ok_or(Rejection::Unrelated)?;
        let code = find_combining_code(reduce);
        let parameters = find_parameters(kernel, |it| {
            (it.is(Opcode::LLVMLoad) || it.is(Opcode::LLVMStore))
                && it.ordering().is_none()
                && code.contains(&it)
        });
        require(
            parameters != 0,
            "the kernel has other uses of each original variable",
        )?;
        Ok(Self { record, parameters })
    }

    fn apply_plan(self) {
        self.record
            .update(|record| record.reduction_parameters = self.parameters);
    }
}
