//! Removes the translation of function pointers from an image that has no `indirect` function.

use crate::ir::{Call, Value};
use crate::rewrite::{Rejection, Rewrite, Scope};
use abi::entry::INDIRECT_LOOKUP;
use std::ffi::CStr;

pub struct RemoveUnusedLookup(Call);

/// clang exports each `indirect` function's device address as a variable.
fn is_table_entry(variable: Value) -> bool {
    variable.name().starts_with("__omp_offloading_")
        && variable
            .initializer()
            .is_some_and(|it| it.strip_casts().is_function())
}

impl Rewrite for RemoveUnusedLookup {
    const NAME: &'static CStr = c"devicertl-unused-lookup";
    const REMARK: &'static str =
        "the pointer needs no translation, since the program has no indirect function";
    // It undoes a correction, which ran at every level.
    const IS_OPTIMIZATION: bool = false;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        match scope.module.variables().any(is_table_entry) {
            true => Vec::new(),
            false => scope.find_calls(&INDIRECT_LOOKUP),
        }
    }

    fn find_candidate(lookup: Call) -> Result<Self, Rejection> {
        Ok(Self(lookup))
    }

    fn apply_plan(self) {
        self.0.replace_uses_with(self.0.get("function"));
        self.0.erase();
    }
}
