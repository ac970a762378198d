//! Removes from a linked kernel the runtime's state that only other kernels use.
//!
//! A block's shared memory holds only what its own kernel put there, but LLVM reasons about each
//! variable across the whole program.

use super::find_linked_kernels;
use crate::analysis::call_graph::find_closure;
use crate::ir::{Function, Opcode, SHARED_SPACE, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::collections::HashMap;
use std::ffi::CStr;

pub struct RemoveDeadState {
    /// Loads of variables that only ever hold zero.
    zero_loads: Vec<Value>,
    dead_stores: Vec<Value>,
}

impl Rewrite for RemoveDeadState {
    const NAME: &'static CStr = c"devicertl-dead-shared-state";
    const REMARK: &'static str = "the kernel drops runtime state that it does not use";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        find_linked_kernels(scope)
    }

    fn find_candidate(kernel: Function) -> Result<Self, Rejection> {
        // The scheduler calls through pointers, but runs only once other code has set its flag.
        let find_scheduler_flag = || {
            let mut variables =
                find_accesses(kernel, |it| !it.name().contains(abi::TASK_SCHEDULER))?;
            variables.retain(|variable, accesses| {
                variable.name().contains(abi::INCOMPLETE_TASKS_FLAG) && accesses.reads_only_zero()
            });
            // The scheduler's own loads remain, so the stores must too.
            variables
                .values_mut()
                .for_each(|accesses| accesses.stores.clear());
            Some(variables)
        };
        let variables = find_accesses(kernel, |_| true).or_else(find_scheduler_flag);
        let variables = variables.ok_or(Rejection::Missed(
            "the kernel calls through a pointer, so it keeps the state of other kernels",
        ))?;

        let is_own = |access: &&Value| access.enclosing_function() == Some(kernel);
        let (mut zero_loads, mut dead_stores) = (Vec::new(), Vec::new());
        for accesses in variables.values() {
            let is_zero = accesses.reads_only_zero();
            if is_zero {
                zero_loads.extend(accesses.loads.iter().filter(is_own));
            }
            if !accesses.has_other_use && accesses.loads.iter().all(|load| is_zero && is_own(&load))
            {
                dead_stores.extend(accesses.stores.iter().filter(is_own));
            }
        }
        select(!zero_loads.is_empty() || !dead_stores.is_empty())?;
        Ok(Self {
            zero_loads,
            dead_stores,
        })
    }

    fn apply_plan(self) {
        for load in self.zero_loads {
            load.replace_uses_with(load.get_type().zero());
            load.erase();
        }
        self.dead_stores.into_iter().for_each(Value::erase);
    }
}

/// What the code that one kernel can reach does with a variable.
#[derive(Default)]
struct Accesses {
    loads: Vec<Value>,
    stores: Vec<Value>,
    has_other_use: bool,
}

impl Accesses {
    fn reads_only_zero(&self) -> bool {
        !self.has_other_use && self.stores.iter().all(|store| store.operand(0).is_zero())
    }
}

/// The accesses to each variable from `kernel` and from the functions for which `is_followed` holds,
/// unless a call through a pointer hides some.
fn find_accesses(
    kernel: Function,
    is_followed: impl Fn(&Function) -> bool,
) -> Option<HashMap<Value, Accesses>> {
    let functions = find_closure([kernel], |function| {
        let operands = function.instructions().flat_map(Value::operands);
        operands
            .filter_map(Value::as_function)
            .filter(&is_followed)
            .collect()
    });
    let mut variables: HashMap<Value, Accesses> = HashMap::new();
    for instruction in functions.into_iter().flat_map(Function::instructions) {
        if instruction.is_indirect_call() {
            return None;
        }
        for (index, operand) in instruction.operands().enumerate() {
            let Some(variable) = find_variable_at(operand) else {
                for variable in find_variables_within(operand) {
                    variables.entry(variable).or_default().has_other_use = true;
                }
                continue;
            };
            let accesses = variables.entry(variable).or_default();
            match (instruction.opcode(), index) {
                (Some(Opcode::LLVMLoad), 0) => accesses.loads.push(instruction),
                (Some(Opcode::LLVMStore), 1) => accesses.stores.push(instruction),
                (_, 0) if instruction.get_base().is_some() => {}
                _ => accesses.has_other_use = true,
            }
        }
    }
    Some(variables)
}

/// The runtime's shared variable that `address` points into.
fn find_variable_at(address: Value) -> Option<Value> {
    Some(address.get_underlying_object()).filter(|it| {
        it.is_variable()
            && it.has_local_linkage()
            && it.get_type().address_space() == Some(SHARED_SPACE)
            && it.name().contains(abi::RUNTIME_CRATE)
    })
}

/// The variables whose addresses are part of a constant.
fn find_variables_within(value: Value) -> Vec<Value> {
    match find_variable_at(value) {
        Some(variable) => vec![variable],
        None if value.is_constant() && !value.is_global() => {
            value.operands().flat_map(find_variables_within).collect()
        }
        None => Vec::new(),
    }
}
