//! Records the parameters through which a linked kernel only reads. The host library can pass one of them
//! a copy that other launches share.

use crate::analysis::kernel_record::{RecordVariable, find_parameters};
use crate::ir::{Function, Opcode};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct RecordReadOnlyParameters {
    record: RecordVariable,
    parameters: u64,
}

impl Rewrite for RecordReadOnlyParameters {
    const NAME: &'static CStr = c"devicertl-read-only-parameters";
    const REMARK: &'static str = "the kernel's descriptors need no copy";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.kernels()
    }

    fn find_candidate(kernel: Function) -> Result<Self, Rejection> {
        let record = RecordVariable::find(kernel).ok_or(Rejection::Unrelated)?;
        let parameters = find_parameters(kernel, |it| {
            let is_copy_to_local = it.calls_intrinsic("llvm.memcpy.")
                && it.operand(0).get_underlying_object().is(Opcode::LLVMAlloca);
            it.is(Opcode::LLVMLoad) || is_copy_to_local
        });
        select(parameters != 0)?;
        Ok(Self { record, parameters })
    }

    fn apply_plan(self) {
        self.record
            .update(|record| record.read_only_parameters = self.parameters);
    }
}
