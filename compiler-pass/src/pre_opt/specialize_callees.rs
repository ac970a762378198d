//! Gives parallel regions their own copy of each function that leads to another region and has other
//! callers too. The regions in the copy are then always nested.

use crate::analysis::call_graph::{find_callers, find_closure};
use crate::analysis::regions::RegionBodies;
use crate::ir::{Call, Function, Module, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::PARALLEL;
use std::collections::HashMap;
use std::ffi::CStr;

pub struct SpecializeCallees {
    /// The functions that only regions run.
    nested: Vec<Function>,
    /// The functions to copy.
    shared: Vec<Function>,
}

impl Rewrite for SpecializeCallees {
    const NAME: &'static CStr = c"devicertl-specialize-callees";
    const REMARK: &'static str = "regions call their own copies of functions";
    // Without it, a nested region is a recursive call of the runtime, and the stack has no bound.
    const IS_OPTIMIZATION: bool = false;
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        let scope = Scope::of_module(module);
        let bodies = RegionBodies::new(scope);
        let mut leads_to_region = find_callers(
            scope.find_calls(&PARALLEL).into_iter().map(Call::caller),
            |it| bodies.contains(it),
        );
        leads_to_region.retain(|&it| it.has_exact_definition() && !bodies.contains(it));
        let reached = find_closure(
            module.functions().filter(|&it| bodies.contains(it)),
            |function| {
                let callees = function.instructions().filter_map(Value::callee);
                callees.filter(|it| leads_to_region.contains(it)).collect()
            },
        );
        // In the module's order, so that the output is the same each time.
        let reached = module.functions().filter(|it| reached.contains(it));
        let (nested, shared): (Vec<Function>, Vec<Function>) =
            reached.partition(|&it| bodies.find_contexts(it).is_always_nested());
        select(!shared.is_empty())?;
        Ok(Self { nested, shared })
    }

    fn apply_plan(self) {
        let copies: HashMap<Function, Function> = self
            .shared
            .iter()
            .map(|&it| (it, it.clone_definition()))
            .collect();
        let callers = self
            .nested
            .into_iter()
            .chain(self.shared.iter().map(|it| copies[it]));
        for call in callers.flat_map(Function::instructions) {
            if let Some(copy) = call.callee().and_then(|callee| copies.get(&callee)) {
                call.set_called_operand(**copy);
            }
        }
    }
}
