//! flang 22 does not mark its functions `convergent`, so LLVM may copy a call that contains a barrier into
//! both arms of a branch. LLVM removes the mark again where a function has no barrier.

use super::is_runtime_function;
use crate::ir::Function;
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct MarkConvergent(Function);

impl Rewrite for MarkConvergent {
    const NAME: &'static CStr = c"devicertl-convergence";
    const REMARK: &'static str = "all threads reach the same call of this function";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.module.functions().collect()
    }

    fn find_candidate(function: Function) -> Result<Self, Rejection> {
        let is_external = function.is_declaration() && !is_runtime_function(function);
        select(
            (is_external || !function.is_declaration()) && !function.has_attribute("convergent"),
        )?;
        Ok(Self(function))
    }

    fn apply_plan(self) {
        self.0.add_attribute("convergent", "");
    }
}
