//! The compilers give each thread a copy of a reduction's array, and move it whole at each step of the reduction.
//! This has the threads of a team update one copy atomically, and combines its elements in parallel.

mod inlined_copy;
mod storage;
mod variable;

use crate::analysis::control_flow::Dominators;
use crate::analysis::kernel::Kernel;
use crate::analysis::provenance::find_only_caller;
use crate::analysis::regions::has_whole_block;
use crate::analysis::uniformity::{is_likely_uniform, recompute};
use crate::ir::{Builder, Call, Function, GENERIC_SPACE, Opcode, SHARED_SPACE, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use crate::simd::combine_atomic;
use abi::entry::{ALLOC_SHARED, ALLOC_TEAM, FINISH_TEAM, PARALLEL, REDUCTION_BUFFER, TEAMS_REDUCE};
use abi::layout::{GRID_TEAM_SIZE, KernelEnvironment};
use inlined_copy::InlinedCopy;
use std::ffi::CStr;
use storage::{Placement, Storage, build_atomic, choose_placements};
use variable::{Variable, find_first_value};

/// Up to this size, an array whose indices all lanes share is as fast in registers.
const MAX_REGISTER_SIZE: u64 = 64;
const MAX_TEAM_SIZE: u32 = 1024;
/// A thread is to have this many iterations at least, and one for each element that it combines.
const MIN_ITERATIONS: u64 = 4;

pub struct ShareReductionArray {
    kernel: Kernel,
    original: Function,
    copy: InlinedCopy,
    dominators: Dominators,
    variables: Vec<Variable>,
}

impl Rewrite for ShareReductionArray {
    const NAME: &'static CStr = c"devicertl-shared-array-reduction";
    const REMARK: &'static str = "the threads of a team share one copy of the reduction's array";
    const IS_OPTIMIZATION: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_only_calls(&TEAMS_REDUCE)
    }

    /// It works on a copy of the function, which it deletes unless there is a plan.
    fn find_candidate(reduce: Call) -> Result<Self, Rejection> {
        let original = reduce.caller();
        let is_array = |it: Value| {
            it.is(Opcode::LLVMAlloca)
                && it
                    .get_element_type()
                    .is_some_and(|it| it.is_array_of_numbers())
        };
        select(original.instructions().any(is_array) && find_only_caller(original).is_some())?;
        let kernel = Kernel::find_enclosing(original)
            .filter(|it| it.is_spmd())
            .ok_or(Rejection::Missed("the kernel has sequential code"))?;
        let regions = original.find_calls(&PARALLEL);
        require(
            regions.len() <= 1 && regions.into_iter().all(has_whole_block),
            "the region may have fewer threads than its team",
        )?;
        let copy = InlinedCopy::new(original).ok_or(Rejection::Missed(
            "the threads do not reduce the same variables as the teams",
        ))?;
        let dominators = Dominators::new(copy.function);
        let variables =
            find_variables(&copy, &dominators).inspect_err(|_| copy.function.erase())?;
        Ok(Self {
            kernel,
            original,
            copy,
            dominators,
            variables,
        })
    }

    fn apply_plan(self) {
        let Self {
            kernel,
            original,
            copy,
            dominators,
            variables,
        } = self;
        let (function, entry) = (copy.function, kernel.get_entry());
        let team_size = kernel
            .get_max_thread_count()
            .map_or(MAX_TEAM_SIZE, |it| it.max(GRID_TEAM_SIZE));
        let warp_count = u64::from(team_size.div_ceil(entry.get_warp_size()));
        let (placements, record_size) = choose_placements(&variables, warp_count);

        let builder = Builder::before(function.find_body_start().expect("it has a body"));
        let create_storage = |(variable, &placement): (&Variable, &Placement)| {
            let address = compute_first(variable.result.store.operand(1), &builder, &dominators);
            Storage::create(
                &builder,
                variable,
                placement,
                builder.cast_pointer(address),
                entry,
                warp_count,
            )
        };
        let storages = Vec::from_iter(variables.iter().zip(&placements).map(create_storage));
        let builder = Builder::before(function.find_returns()[0]);
        let pairs = || variables.iter().zip(&storages);
        pairs().for_each(|(variable, storage)| storage.publish(&builder, variable, record_size));
        if record_size != 0 {
            let is_final = builder.call(&FINISH_TEAM, &[]);
            pairs().for_each(|(variable, storage)| {
                storage.collect(&builder, variable, record_size, is_final)
            });
        }
        let shared_counts = pairs()
            .filter(|it| it.1.placement != Placement::Original)
            .map(|it| it.0.element_count);
        let min_iterations = shared_counts.reduce(|a, b| a + b).map_or(1, |count| {
            MIN_ITERATIONS.max(count / u64::from(GRID_TEAM_SIZE))
        });
        pairs().for_each(|(variable, storage)| redirect_updates(variable, storage));

        let obsolete = [copy.parallel_reduce, copy.teams_reduce]
            .into_iter()
            .chain(function.find_calls(&REDUCTION_BUFFER));
        obsolete.for_each(|it| it.erase());
        kernel.set_field(KernelEnvironment::REDUCTION_FIELDS[0], record_size);
        kernel.update_record(|record| {
            (record.reduction_size, record.min_iterations) =
                (record_size as u32, min_iterations as u32)
        });
        original.replace_uses_with(*function);
        original.erase();
    }
}

fn find_variables(copy: &InlinedCopy, dominators: &Dominators) -> Result<Vec<Variable>, Rejection> {
    let function = copy.function;
    // Each thread will count as a team of its own.
    let is_shared =
        |it: Value| it.get_underlying_object().get_type().address_space() == Some(SHARED_SPACE);
    let has_shared = function
        .instructions()
        .flat_map(Value::operands)
        .any(is_shared)
        || [&ALLOC_SHARED, &ALLOC_TEAM]
            .into_iter()
            .any(|it| !function.find_calls(it).is_empty());
    require(
        !has_shared && function.find_returns().len() == 1,
        "the threads share a variable of the team",
    )?;
    let variables = Variable::find_all(copy, dominators)?;
    let is_between = |it: Value| {
        dominators.dominates(*copy.parallel_reduce, it)
            && !dominators.dominates(*copy.teams_reduce, it)
    };
    let is_known = |store: Value| {
        variables
            .iter()
            .flat_map(|it| &it.arrays)
            .flat_map(|it| &it.updates)
            .any(|it| it.store == store)
    };
    let mut stores = function
        .instructions()
        .filter(|&it| it.is(Opcode::LLVMStore) && is_between(it));
    require(
        stores
            .all(|it| is_known(it) || it.operand(1).get_underlying_object().is(Opcode::LLVMAlloca)),
        "the construct has other results",
    )?;
    let gains = |it: &Variable| it.arrays.len() > 1 || it.get_size() > MAX_REGISTER_SIZE;
    require(variables.iter().any(gains), "the arrays fit in registers")?;
    Ok(variables)
}

/// Computes the value that `address` has in the first iteration of its loops.
fn compute_first(address: Value, builder: &Builder, dominators: &Dominators) -> Value {
    let compute_start = |phi: Value| {
        Some(compute_first(
            find_first_value(phi, dominators)?,
            builder,
            dominators,
        ))
    };
    recompute(address, builder, &compute_start)
}

fn redirect_updates(variable: &Variable, storage: &Storage) {
    let (operation, module) = (variable.operation, variable.result.store.module());
    // The compiler's own loops and scalars have the same address in all lanes.
    let is_uniform = |it: &variable::Update| is_likely_uniform(it.store.operand(1));
    let are_uniform = Vec::from_iter(variable.get_updates().iter().map(is_uniform));
    let mut obsolete = Vec::new();
    if let Some((last, earlier)) = variable.arrays.split_last() {
        let passing_on = earlier
            .iter()
            .flat_map(|it| &it.updates)
            .chain([&variable.result]);
        obsolete.extend(
            passing_on.map(|it| it.store).chain(
                variable
                    .arrays
                    .iter()
                    .flat_map(|it| it.initializations.iter().copied()),
            ),
        );
        let markers = last
            .local
            .users()
            .into_iter()
            .filter(|it| it.calls_intrinsic("llvm.lifetime."));
        markers.for_each(Value::erase);
        match last.local.get_type().address_space() {
            Some(GENERIC_SPACE) => last.local.replace_uses_with(storage.address),
            _ => last
                .local
                .users()
                .into_iter()
                .for_each(|cast| cast.replace_uses_with(storage.address)),
        }
    }
    for (update, is_uniform) in variable.get_updates().iter().zip(are_uniform) {
        let builder = Builder::before(update.store);
        update
            .accumulation
            .members
            .iter()
            .filter(|&&it| it != update.load)
            .for_each(|it| it.drop_flags());
        update
            .load
            .replace_uses_with(operation.get_identity(&builder, variable.element));
        let address = if variable.arrays.is_empty() {
            storage.address
        } else {
            update.store.operand(1)
        };
        let atomic = build_atomic(
            &builder,
            operation,
            address,
            update.store.operand(0),
            storage.get_scope(module),
        );
        obsolete.push(update.store);
        if is_uniform {
            combine_atomic(atomic, operation);
        }
    }
    obsolete.into_iter().for_each(Value::erase);
}
