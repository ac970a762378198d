//! LLVM 22's OpenMPOpt deletes a kernel's call of a function that is marked as accessing only its
//! arguments, if an argument is a global's address: it finds the function to access a global, believes
//! the mark too, and concludes that it accesses nothing. This removes the mark before OpenMPOpt runs.
//! LLVM infers it again afterwards.

use crate::ir::{Function, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

// The read and write bits of the `memory` attribute for two kinds of location.
const ARGUMENT_MEMORY: u64 = 0b11;
const OTHER_MEMORY: u64 = 0b11 << 6;

pub struct WidenMemoryEffects(Vec<Value>);

fn accesses_only_arguments(function_or_call: &Value) -> bool {
    let effects = function_or_call.get_numeric_attribute(None, "memory");
    effects.is_some_and(|effects| effects & ARGUMENT_MEMORY != 0 && effects & OTHER_MEMORY == 0)
}

impl Rewrite for WidenMemoryEffects {
    const NAME: &'static CStr = c"devicertl-memory-effects";
    const REMARK: &'static str = "the function is no longer marked as accessing only its arguments";
    const IS_OPTIMIZATION: bool = false;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.functions()
    }

    fn find_candidate(function: Function) -> Result<Self, Rejection> {
        let mut marked = function.find_direct_calls();
        marked.push(*function);
        marked.retain(accesses_only_arguments);
        select(!marked.is_empty())?;
        Ok(Self(marked))
    }

    fn apply_plan(self) {
        self.0
            .into_iter()
            .for_each(|it| it.remove_attribute("memory"));
    }
}
