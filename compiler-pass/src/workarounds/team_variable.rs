//! In an SPMD kernel every thread runs the code before the parallel region, and clang 22 leaves the team's
//! variables on each thread's stack. The region's threads then each use their own copy of a variable that
//! they should share. Where they could tell, this gives all of them the first thread's.

use crate::analysis::call_graph::find_callees;
use crate::analysis::kernel::{Kernel, find_runtime_range};
use crate::analysis::pointer_uses::{find_accesses, find_captured_parameter};
use crate::analysis::provenance::{find_list_stores, find_origin, find_variable_uses};
use crate::analysis::regions::get_body;
use crate::ir::{Builder, Call, Function, IntPredicate, Opcode, Ordering, SHARED_SPACE, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{self, ALLOC_TEAM, EntryPoint, FREE_TEAM, PARALLEL, TEAMS_REDUCE, THREAD_ID};
use std::ffi::CStr;

/// A larger variable goes on the heap, since shared memory limits how many teams run at once.
const MAX_SHARED_SIZE: u64 = 1 << 10;
const NON_SYNCHRONIZING: &[EntryPoint] = &[
    entry::GLOBAL_THREAD_NUM,
    entry::FOR_INIT,
    entry::FOR_FINI,
    entry::DISPATCH_INIT,
    entry::DISPATCH_NEXT,
    entry::PARALLEL_REDUCE,
    entry::ALLOC_SHARED,
    entry::FREE_SHARED,
];

pub struct ShareTeamVariable {
    variable: Value,
    size: u64,
    /// The store of its address in the region's list of captures.
    capture: Value,
    /// For a variable on the heap: where its life starts, and where it ends.
    heap_range: Option<(Value, Vec<Value>)>,
}

impl Rewrite for ShareTeamVariable {
    const NAME: &'static CStr = c"devicertl-team-variable";
    const REMARK: &'static str = "the region's threads share one copy of a team's variable";
    const IS_OPTIMIZATION: bool = false;
    type Site = (Call, Value);

    fn find_sites(scope: Scope) -> Vec<(Call, Value)> {
        let regions = scope
            .find_calls(&PARALLEL)
            .into_iter()
            .filter(|it| Kernel::find_enclosing(it.caller()).is_some_and(Kernel::is_spmd));
        let pair_with_captures = |region: Call| {
            find_list_stores(region.get("captures"))
                .into_iter()
                .flatten()
                .map(move |it| (region, it))
        };
        regions.flat_map(pair_with_captures).collect()
    }

    fn find_candidate((region, capture): (Call, Value)) -> Result<Self, Rejection> {
        let variable = find_origin(capture.operand(0));
        let size = variable.get_static_size().ok_or(Rejection::Unrelated)?;
        select(is_sharing_observable(region, capture, variable))?;

        let function = variable.enclosing_function().ok_or(Rejection::Unrelated)?;
        let uses = find_variable_uses(variable);
        let heap_range = (size > MAX_SHARED_SIZE).then(|| find_runtime_range(function, variable));
        let is_used_too_early = heap_range.as_ref().is_some_and(|(start, _)| {
            start.block() != variable.block()
                && uses
                    .iter()
                    .any(|(user, _)| user.block() == variable.block())
        });
        if is_used_too_early
            || uses
                .iter()
                .any(|(_, address)| address.get_type() != function.module().pointer_type())
        {
            let cause = "the threads of this parallel region share a team's variable, of which clang gives each a copy; \
                         declare the variable inside the teams construct";
            return Err(Rejection::Error(cause.to_owned()));
        }
        Ok(Self {
            variable,
            size,
            capture,
            heap_range,
        })
    }

    fn apply_plan(self) {
        let (variable, module) = (self.variable, self.variable.module());
        let uses = find_variable_uses(variable);
        let builder = self.heap_range.as_ref().map_or_else(
            || Builder::after(variable),
            |&(start, _)| Builder::before(start),
        );
        let shared = if let Some((_, ends)) = self.heap_range {
            // The heap aligns a block to the powers of two that divide its size.
            let size = self.size.next_multiple_of(variable.alignment().into());
            let block = builder.call(&ALLOC_TEAM, &[builder.integer(64, size)]);
            ends.into_iter()
                .for_each(|end| _ = Builder::before(end).call(&FREE_TEAM, &[block]));
            block
        } else {
            let storage = module.add_variable(
                "team_variable",
                module.integer_type(8).array_type(self.size).poison(),
                SHARED_SPACE,
            );
            storage.set_alignment(variable.alignment());
            storage.cast_constant(module.pointer_type())
        };
        // The other threads still construct and destroy their own copies.
        let is_first = builder.compare(
            IntPredicate::LLVMIntEQ,
            builder.call(&THREAD_ID, &[]),
            builder.integer(32, 0),
        );
        let own = builder.select(is_first, shared, builder.cast_pointer(variable));
        for (user, address) in uses {
            user.replace_operand(address, own);
        }
        if shared.is_constant()
            || self.capture.enclosing_function() == variable.enclosing_function()
        {
            self.capture.set_operand(0, shared);
        } else {
            // The capture is in a callee. All threads store the same address.
            let pointer = module.add_variable(
                "team_variable_address",
                shared.get_type().poison(),
                SHARED_SPACE,
            );
            builder.store(shared, pointer).make_unordered();
            let reloaded = Builder::before(self.capture).load(shared.get_type(), pointer);
            reloaded.make_unordered();
            self.capture.set_operand(0, reloaded);
        }
    }
}

/// Whether a program without a data race could tell separate copies from one. A program with one, such as
/// a temporary that should have been `private`, keeps working as it does with LLVM's runtime.
fn is_sharing_observable(region: Call, capture: Value, variable: Value) -> bool {
    let (Some(body), Some(parameter)) = (get_body(region), find_captured_parameter(capture)) else {
        return false;
    };
    let accesses = find_accesses(parameter);
    // The first thread alone combines a reduction, into its own copy.
    let ordinary = Vec::from_iter(accesses.iter().filter(|it| !it.combines_reduction));
    let is_reduced_afterwards = || {
        let lists = region
            .caller()
            .find_calls(&TEAMS_REDUCE)
            .into_iter()
            .filter_map(|it| find_list_stores(it.get("list")));
        lists
            .flatten()
            .any(|store| find_origin(store.operand(0)) == variable)
    };
    accesses.iter().any(|it| it.may_write)
        && (ordinary
            .iter()
            .any(|it| it.instruction.ordering().is_some())
            || (!ordinary.is_empty() && may_synchronize(body))
            || (ordinary.iter().any(|it| it.may_write) && is_reduced_afterwards()))
}

fn may_synchronize(body: Function) -> bool {
    find_callees([body])
        .into_iter()
        .flat_map(Function::instructions)
        .any(|instruction| {
            let is_harmless = |callee: Function| {
                (callee.is_intrinsic()
                    || !callee.is_declaration()
                    || callee.has_attribute("memory")
                    || callee.name().starts_with("omp_get_"))
                    || Call::recognize_any(instruction, NON_SYNCHRONIZING).is_some()
            };
            instruction.is_indirect_call()
                || instruction.callee().is_some_and(|it| !is_harmless(it))
                || instruction
                    .ordering()
                    .is_some_and(|it| it != Ordering::LLVMAtomicOrderingMonotonic)
                || (instruction.is(Opcode::LLVMStore) && instruction.ordering().is_some())
        })
}
