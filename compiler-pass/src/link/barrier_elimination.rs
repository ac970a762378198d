//! Removes an aligned barrier if no memory access can precede it, none can follow it, or every path to
//! it passes another with no access in between. The same goes for a block-wide release fence.
//!
//! They were there for state that has since been removed. On AMD, OpenMPOpt also leaves a barrier's
//! release fence behind when it deletes the barrier.

use super::find_linked_kernels;
use crate::analysis::call_graph::find_closure;
use crate::analysis::control_flow::{find_following, get_predecessors};
use crate::ir::{CONSTANT_SPACE, Function, Opcode, Ordering, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::collections::HashSet;
use std::ffi::CStr;
use std::iter::successors;

/// The names of intrinsics that a loop's start uses, and that access no memory, start with these.
const PURE_INTRINSICS: [&str; 10] = [
    "llvm.nvvm.read.ptx.sreg.",
    "llvm.amdgcn.workitem.id.",
    "llvm.amdgcn.workgroup.id.",
    "llvm.amdgcn.implicitarg.",
    "llvm.umin.",
    "llvm.uadd.sat.",
    "llvm.smax.",
    "llvm.smin.",
    "llvm.ctlz.",
    "llvm.assume",
];

pub struct EliminateBarriers(HashSet<Value>);

impl Rewrite for EliminateBarriers {
    const NAME: &'static CStr = c"devicertl-barrier-elimination";
    const REMARK: &'static str = "the kernel drops barriers that order no memory access";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        find_linked_kernels(scope)
    }

    fn find_candidate(kernel: Function) -> Result<Self, Rejection> {
        let accesses = Vec::from_iter(kernel.instructions().filter(|&it| is_ordered_access(it)));
        let after_access = find_following(accesses.iter().copied(), |_| false);
        let before_access = find_closure(accesses, get_predecessors);
        let synchronizations = kernel
            .instructions()
            .filter(|&it| is_block_release(it) || is_aligned_barrier(it));
        let mut redundant: HashSet<Value> = synchronizations
            .filter(|it| !after_access.contains(it) || !before_access.contains(it))
            .collect();
        // Fences first, since a barrier is a repeat only once the fence before it is gone.
        for is_sync in [is_block_release, is_aligned_barrier] {
            redundant.extend(find_repeats(kernel, is_sync, &redundant));
        }
        select(!redundant.is_empty())?;
        Ok(Self(redundant))
    }

    fn apply_plan(self) {
        self.0.into_iter().for_each(Value::erase);
    }
}

/// Each synchronization of one kind that has nothing to order since the last, on any path, once those
/// in `removed` are gone.
fn find_repeats(
    kernel: Function,
    is_kind: fn(Value) -> bool,
    removed: &HashSet<Value>,
) -> Vec<Value> {
    let is_sync = |it: Value| is_kind(it) && !removed.contains(&it);
    let needs_order = |it: Value| {
        !is_kind(it)
            && !removed.contains(&it)
            && (it.is(Opcode::LLVMFence) || is_ordered_access(it))
    };
    let ends_in_sync = |function: Function| {
        let follows_sync = |exit: Value| {
            successors(exit.previous(), |it| it.previous())
                .find(|&it| is_sync(it) || needs_order(it))
                .is_some_and(is_sync)
        };
        function.has_exact_definition() && function.find_returns().into_iter().all(follows_sync)
    };
    let calls_sync = |it: Value| it.callee().is_some_and(ends_in_sync);
    let unordered = kernel
        .instructions()
        .filter(|&it| needs_order(it) && !calls_sync(it));
    let needed = find_following(unordered, |it| is_sync(it) || calls_sync(it));
    kernel
        .instructions()
        .filter(|&it| is_sync(it) && !needed.contains(&it))
        .collect()
}

/// Whether a barrier may have to order the instruction.
fn is_ordered_access(instruction: Value) -> bool {
    let reads_constant = instruction
        .source_of(Opcode::LLVMLoad)
        .is_some_and(|it| it.get_type().address_space() == Some(CONSTANT_SPACE));
    instruction.may_access_memory()
        && !reads_constant
        && !instruction.is(Opcode::LLVMFence)
        && !is_aligned_barrier(instruction)
        && !PURE_INTRINSICS
            .iter()
            .any(|it| instruction.calls_intrinsic(it))
}

pub fn is_aligned_barrier(instruction: Value) -> bool {
    match instruction.callee().map(|it| it.name()) {
        Some("llvm.nvvm.barrier.cta.sync.aligned.all") => true,
        Some("llvm.amdgcn.s.barrier") => instruction
            .get_attribute("llvm.assume")
            .is_some_and(|it| it.contains("aligned_barrier")),
        _ => false,
    }
}

fn is_block_release(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMFence)
        && instruction.ordering() == Some(Ordering::LLVMAtomicOrderingRelease)
        && instruction.has_scope("workgroup")
}
