//! What is inlined in a link at -O0, where nothing simplifies the copies afterwards.

use super::{ENTRY_POINT_PREFIXES, has_prefix};
use crate::ir::{Function, Module, Value};
use crate::rewrite::{Rejection, Rewrite, Scope};
use abi::entry::PARALLEL;
use std::ffi::CStr;

pub struct ChooseInlining {
    functions: Vec<Function>,
    /// AMD's back end would inline all entry points. That is worth its time only where it makes a
    /// call direct, so that the stack has a bound.
    kept_out_of_line: Vec<Function>,
    /// NVIDIA's inlines none. Out of line, the start of a region can pass any number of captures,
    /// which takes all of a thread's registers, and makes nesting look like recursion.
    regions: Vec<Value>,
}

impl Rewrite for ChooseInlining {
    const NAME: &'static CStr = c"devicertl-unoptimized-inlining";
    const REMARK: &'static str = "only the entry points that call compiled code back are inlined";
    const IS_OPTIMIZATION: bool = false;
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        let functions = Vec::from_iter(module.functions());
        let is_plain_entry_point = |function: &Function| {
            has_prefix(*function, &ENTRY_POINT_PREFIXES)
                && !function.instructions().any(Value::is_indirect_call)
        };
        let kept_out_of_line = functions
            .iter()
            .copied()
            .filter(is_plain_entry_point)
            .collect();
        let regions = module
            .find_function(PARALLEL.name)
            .map(Function::find_direct_calls)
            .unwrap_or_default();
        Ok(Self {
            functions,
            kept_out_of_line,
            regions,
        })
    }

    fn apply_plan(self) {
        // AMD's back end has tagged each access to shared memory once for every kernel, and inlining a
        // function would take time in the square of its tags.
        for instruction in self.functions.into_iter().flat_map(Function::instructions) {
            instruction.remove_metadata("alias.scope");
            instruction.remove_metadata("noalias");
        }
        self.kept_out_of_line
            .into_iter()
            .for_each(|it| it.remove_attribute("alwaysinline"));
        self.regions.into_iter().for_each(Value::inline);
    }
}
