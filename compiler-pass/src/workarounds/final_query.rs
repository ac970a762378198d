//! LLVM 22's OpenMPOpt gives all calls of `omp_in_final` in a function one result, even across the start
//! of an `if(0)` task that has been inlined. It does not know the name that this calls instead.

use crate::ir::Call;
use crate::rewrite::{Rejection, Rewrite, Scope};
use abi::entry::{IN_FINAL, TASK_IS_FINAL};
use std::ffi::CStr;

pub struct HideFinalQuery(Call);

impl Rewrite for HideFinalQuery {
    const NAME: &'static CStr = c"devicertl-final-query";
    const REMARK: &'static str = "this call of omp_in_final is not merged with others";
    const IS_OPTIMIZATION: bool = false;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&IN_FINAL)
    }

    fn find_candidate(query: Call) -> Result<Self, Rejection> {
        Ok(Self(query))
    }

    fn apply_plan(self) {
        self.0
            .set_called_operand(*self.0.module().declare(&TASK_IS_FINAL, self.0.index_type));
    }
}
