//! Bounds how much of the runtime is inlined into one kernel.
//!
//! Entry points are always inlined, so that they fold. Those of tasks, dynamic loops and nested regions
//! hardly do, and OpenMPOpt then asks which store of the team's state reaches each load of each copy.

use super::inline_shuffles::{find_shuffles, is_shuffle_callback};
use super::{ENTRY_POINT_PREFIXES, has_prefix};
use crate::analysis::call_graph::find_closure;
use crate::ir::{Function, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::collections::HashMap;
use std::ffi::CStr;

/// In instructions. A dynamic loop takes about 1,200.
const BUDGET: usize = 4000;
/// A small entry point still keeps the queries and barriers around it from folding.
const MIN_COST: usize = 500;
/// The names of the entry points that count against the budget start with these.
const COUNTED: [&str; 6] = [
    "__kmpc_omp_task",
    "__kmpc_task",
    "__kmpc_end_task",
    "__kmpc_dispatch_",
    "__devicertl_enter_nested",
    "omp_set_",
];
/// These fold in most kernels, but not in one that is over the budget. No query that OpenMPOpt merges may be
/// among them.
const DEPENDENT: [&str; 6] = [
    "__kmpc_barrier",
    "__kmpc_alloc_shared",
    "__kmpc_free_shared",
    "__devicertl_leave_nested",
    "omp_get_max_threads",
    "omp_get_schedule",
];

const MAX_INLINED_SHUFFLES: usize = 8;

pub struct LimitInlining(Vec<Value>);

/// Once for each mention, such as a call or a region's body.
fn find_references(function: Function) -> Vec<Function> {
    let operands = function.instructions().flat_map(Value::operands);
    operands
        .filter_map(Value::as_function)
        .filter(|it| !it.is_declaration())
        .collect()
}

/// The instructions of counted entry points in `function`, once all that it mentions is inlined.
fn count_inlined(function: Function, counts: &mut HashMap<Function, usize>) -> usize {
    if let Some(&count) = counts.get(&function) {
        return count;
    }
    // A recursive call adds nothing.
    counts.insert(function, 0);
    let count = match has_prefix(function, &COUNTED) {
        true => function.instructions().count().max(MIN_COST),
        false => find_references(function)
            .into_iter()
            .map(|it| count_inlined(it, counts))
            .fold(0, usize::saturating_add),
    };
    counts.insert(function, count);
    count
}

impl Rewrite for LimitInlining {
    const NAME: &'static CStr = c"devicertl-inline-budget";
    const REMARK: &'static str =
        "the kernel calls the runtime's large entry points, and does not inline them";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.kernels()
    }

    fn find_candidate(kernel: Function) -> Result<Self, Rejection> {
        select(count_inlined(kernel, &mut HashMap::new()) > BUDGET)?;
        let is_limited = |it: Function| has_prefix(it, &COUNTED) || has_prefix(it, &DEPENDENT);
        // The runtime's own calls are shared with the other kernels.
        let is_runtime = |it: &Function| has_prefix(*it, &ENTRY_POINT_PREFIXES);
        let functions = find_closure([kernel], |it| {
            Vec::from_iter(find_references(it).into_iter().filter(|it| !is_runtime(it)))
        });
        let instructions = functions.into_iter().flat_map(Function::instructions);
        Ok(Self(
            instructions
                .filter(|it| it.callee().is_some_and(is_limited))
                .collect(),
        ))
    }

    fn apply_plan(self) {
        for call in self.0 {
            call.add_attribute("noinline", "");
        }
    }
}

/// A reduction calls its callback at about 20 steps, and the callback shuffles each word of the list.
pub struct LimitShuffleInlining {
    callback: Function,
    shuffles: Vec<Value>,
}

impl Rewrite for LimitShuffleInlining {
    const NAME: &'static CStr = c"devicertl-shuffle-budget";
    const REMARK: &'static str = "the shuffles of a long reduction list are calls";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.functions()
    }

    fn find_candidate(callback: Function) -> Result<Self, Rejection> {
        select(is_shuffle_callback(callback))?;
        let shuffles = find_shuffles(callback);
        select(shuffles.len() > MAX_INLINED_SHUFFLES)?;
        Ok(Self { callback, shuffles })
    }

    fn apply_plan(self) {
        self.callback.remove_attribute("alwaysinline");
        self.callback.add_attribute("noinline", "");
        for shuffle in self.shuffles {
            shuffle.add_attribute("noinline", "");
        }
    }
}
