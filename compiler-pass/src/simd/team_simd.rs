//! Gives a kernel that has `simd` loops and no parallel region a warp for each team, in place of one thread.
//!
//! Every lane runs the sequential code, on locals of its own, and only the first stores to other memory. The
//! lanes share the iterations of each loop.

use super::lanes::Lanes;
use super::shared_loop::SharedLoop;
use super::simd_loop::{SimdLoop, is_independent_of_lane, is_local_address};
use super::{is_sequential_kernel, is_simd_latch};
use crate::analysis::control_flow::find_following;
use crate::analysis::kernel::Kernel;
use crate::analysis::local_accesses::find_local_accesses;
use crate::ir::{Builder, Call, Function, IntPredicate, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::{self, BLOCK_SIZE, EntryPoint, TEAMS_REDUCE, THREAD_ID};
use abi::layout::Mode;
use std::collections::HashSet;
use std::ffi::CStr;

const MIN_TRIP_COUNT: u64 = 4;
/// The runtime's functions that all threads may call in sequential code.
const ALLOWED_CALLS: &[EntryPoint] = &[
    entry::TARGET_INIT,
    entry::TARGET_DEINIT,
    entry::GLOBAL_THREAD_NUM,
    entry::DISTRIBUTE_INIT,
    entry::DISTRIBUTE_FINI,
    entry::REDUCTION_BUFFER,
    entry::BARRIER,
    TEAMS_REDUCE,
    BLOCK_SIZE,
    THREAD_ID,
];

pub struct ShareTeamLoops {
    kernel: Kernel,
    latches: Vec<Value>,
    /// The sequential code's writes to memory other than its locals.
    writes: Vec<Value>,
}

impl Rewrite for ShareTeamLoops {
    const NAME: &'static CStr = c"devicertl-team-simd";
    const REMARK: &'static str = "each team is a warp, whose lanes share the simd loops";
    const IS_OPTIMIZATION: bool = true;
    type Site = (Value, Function);

    fn find_sites(scope: Scope) -> Vec<(Value, Function)> {
        let kernels = scope
            .functions()
            .into_iter()
            .filter(|&it| is_sequential_kernel(it));
        kernels
            .filter_map(|it| Some((it.instructions().find(|&it| is_simd_latch(it))?, it)))
            .collect()
    }

    fn find_candidate((_, function): (Value, Function)) -> Result<Self, Rejection> {
        let kernel = Kernel::recognize(function).ok_or(Rejection::Unrelated)?;
        select(!kernel.is_spmd() || kernel.get_max_thread_count() == Some(1))?;
        let (mut latches, mut shared, mut rejection) =
            (Vec::new(), HashSet::new(), Rejection::Unrelated);
        // An outer loop's latch follows those inside it.
        for branch in Vec::from_iter(function.instructions().filter(|&it| is_simd_latch(it)))
            .into_iter()
            .rev()
        {
            match recognize_loop(branch) {
                Ok(found) if found.instructions.iter().any(|it| shared.contains(it)) => {}
                Ok(found) => {
                    shared.extend(found.instructions);
                    latches.push(branch);
                }
                Err(reason) => rejection = reason,
            }
        }
        if latches.is_empty() {
            return Err(rejection);
        }
        let is_runtime_call = |it: Value| Call::recognize_any(it, ALLOWED_CALLS).is_some();
        let sequential = Vec::from_iter(
            function
                .instructions()
                .filter(|&it| !shared.contains(&it) && !is_runtime_call(it)),
        );
        let is_repeatable = |&it: &Value| {
            let is_plain_write = it.is(Opcode::LLVMStore) || it.calls_intrinsic("llvm.mem");
            is_independent_of_lane(it)
                && it.ordering().is_none()
                && !it.is_volatile()
                && (is_plain_write || !it.may_write_memory())
        };
        require(
            sequential.iter().all(is_repeatable),
            "the team's other code has a parallel region, a call or an atomic operation",
        )?;
        // The thread's number is in OpenMPOpt's test for the initial thread, if anywhere.
        let is_initial_test = |it: Value| it.int_predicate().is_some() && it.operand(1).is_zero();
        let queries = function.find_calls(&THREAD_ID);
        require(
            queries.len() <= 1
                && queries
                    .iter()
                    .flat_map(|it| it.users())
                    .all(is_initial_test),
            "the kernel uses the thread's number",
        )?;
        require(
            function
                .instructions()
                .filter(|it| it.is(Opcode::LLVMAlloca))
                .all(is_kept_private),
            "the address of a local is stored or merged",
        )?;

        // Only the first lane will combine a reduction's result with the original.
        let ending = find_following(
            function.find_calls(&TEAMS_REDUCE).into_iter().map(|it| *it),
            |_| false,
        );
        let is_write = |it: &Value| {
            it.may_write_memory()
                && !ending.contains(it)
                && !is_local_address(it.operand(it.is(Opcode::LLVMStore).into()))
        };
        Ok(Self {
            kernel,
            latches,
            writes: sequential.into_iter().filter(is_write).collect(),
        })
    }

    fn apply_plan(self) {
        let (kernel, function) = (self.kernel, self.kernel.init.caller());
        for query in function.find_calls(&THREAD_ID) {
            query.replace_uses_with(query.get_type().zero());
        }
        if !kernel.is_spmd() {
            kernel.set_mode(Mode::GENERIC | Mode::SPMD);
        }
        if kernel.get_max_thread_count() == Some(1) {
            // The host counts the iterations of the simd loop itself.
            kernel.update_record(|record| {
                record.min_iterations = function.get_warp_size() * MIN_TRIP_COUNT as u32
            });
        }
        kernel.set_lane_count(function.get_warp_size());
        let builder = Builder::after(*kernel.init);
        let block_size = builder.cast_integer(
            builder.call(&BLOCK_SIZE, &[]),
            builder.module.integer_type(64),
        );
        let absent_count = builder.binary(
            Opcode::LLVMSub,
            builder.integer(64, u64::BITS.into()),
            block_size,
        );
        let lanes = Lanes::new(
            &builder,
            builder.binary(
                Opcode::LLVMLShr,
                builder.integer(64, u64::MAX),
                absent_count,
            ),
        );
        let is_first = builder.compare(
            IntPredicate::LLVMIntEQ,
            builder.call(&THREAD_ID, &[]),
            builder.integer(32, 0),
        );

        for branch in self.latches {
            let Ok(simd_loop) = recognize_loop(branch) else {
                unreachable!("sharing a loop leaves the others as they are")
            };
            let shared = SharedLoop::prepare(&simd_loop);
            drop(simd_loop);
            let entry = function.append_block();
            // The original loop is left for LLVM to delete.
            let builder = Builder::replacing_terminator(shared.preheader);
            builder.branch_if(builder.integer(1, 1), entry, shared.blocks[0]);
            let sync = |builder: &Builder| _ = shared.writes_memory().then(|| lanes.sync(builder));
            sync(&Builder::at_end(entry));
            let (end, values) =
                shared.build_copy(entry, lanes, builder.integer(1, 1), |_, value| value);
            shared
                .get_results()
                .into_iter()
                .zip(values)
                .for_each(|(result, value)| result.add_incoming(value, end));
            let builder = Builder::at_end(end);
            sync(&builder);
            builder.branch(shared.exit);
        }
        for write in self.writes {
            lanes.sync(&Builder::before(write));
            lanes.sync(&Builder::after(write));
            write.run_only_if(is_first);
        }
        for reduce in function.find_calls(&TEAMS_REDUCE) {
            let (users, builder) = (reduce.users(), Builder::after(*reduce));
            let status = builder.select(is_first, *reduce, reduce.get_type().zero());
            users
                .into_iter()
                .for_each(|user| user.replace_operand(*reduce, status));
        }
    }
}

fn recognize_loop(branch: Value) -> Result<SimdLoop, Rejection> {
    let simd_loop = SimdLoop::recognize(branch, MIN_TRIP_COUNT)?;
    let is_written = |input: Value| {
        let accesses = find_local_accesses(input.get_underlying_object());
        accesses.is_none_or(|accesses| {
            accesses
                .iter()
                .any(|it| it.may_write_memory() && simd_loop.instructions.contains(it))
        })
    };
    let mut locals = simd_loop
        .get_all_inputs()
        .into_iter()
        .filter(|&it| is_local_address(it) && !simd_loop.is_iteration_local(it));
    require(
        !locals.any(is_written),
        "the loop writes to a private array",
    )?;
    Ok(simd_loop)
}

/// Whether each access of `local` is known to be one, and no other lane can get its address.
fn is_kept_private(local: Value) -> bool {
    let is_listed = |store: Value| {
        store
            .operand(1)
            .get_underlying_object()
            .users()
            .into_iter()
            .any(is_for_reduction)
    };
    let is_known = |it: Value| match it.get_address() {
        Some((_, address)) => {
            is_local_address(address)
                && (!it.is(Opcode::LLVMStore) || !is_local_address(it.operand(0)) || is_listed(it))
        }
        None => {
            it.is_call()
                && it
                    .arguments()
                    .into_iter()
                    .all(|it| !it.is(Opcode::LLVMPHI) && !it.is(Opcode::LLVMSelect))
        }
    };
    find_local_accesses(local).is_some_and(|it| it.into_iter().all(is_known))
}

/// Whether `user` of a list is a reduction across teams, or a cast of the list for one.
fn is_for_reduction(user: Value) -> bool {
    user.calls_by_name(&TEAMS_REDUCE)
        || (user.is(Opcode::LLVMAddrSpaceCast) && user.users().into_iter().any(is_for_reduction))
}
