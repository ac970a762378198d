//! flang 22 names the lock of a `critical` construct with dots, which PTX does not allow.

use crate::ir::{Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct RenameCriticalLock(Value);

impl Rewrite for RenameCriticalLock {
    const NAME: &'static CStr = c"devicertl-critical-name";
    const REMARK: &'static str = "the lock has the name that clang gives it";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Nvptx];
    const IS_FOR_FORTRAN: bool = true;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.module.variables().collect()
    }

    fn find_candidate(variable: Value) -> Result<Self, Rejection> {
        select(variable.name().starts_with(".gomp_critical_user_"))?;
        Ok(Self(variable))
    }

    fn apply_plan(self) {
        self.0
            .set_name(&self.0.name().replacen('.', "_", 1).replace('.', "$"));
    }
}
