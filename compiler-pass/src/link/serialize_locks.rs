//! On AMD, has the lanes of a wavefront take turns at the code from acquiring a lock to releasing it.
//!
//! They share a program counter, so a lane that waits for a lock keeps its neighbor from releasing
//! it. No way of writing the loop avoids that, since the optimizer moves the release out of it.

use crate::analysis::call_graph::{find_callers, find_closure};
use crate::analysis::control_flow::{build_graph, get_predecessors, get_successors};
use crate::ir::{Block, Builder, Function, IntPredicate, Module, Opcode, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::{self, EntryPoint};
use petgraph::algo::dominators;
use std::collections::HashSet;
use std::ffi::CStr;
use std::rc::Rc;

const ACQUIRE: &[EntryPoint] = &[
    entry::SET_LOCK,
    entry::TEST_LOCK,
    entry::SET_NEST_LOCK,
    entry::TEST_NEST_LOCK,
    entry::CRITICAL,
    entry::CRITICAL_WITH_HINT,
];
const RELEASE: &[EntryPoint] = &[
    entry::UNSET_LOCK,
    entry::UNSET_NEST_LOCK,
    entry::END_CRITICAL,
];
/// The names of functions that may wait for other threads start with these, unless they are harmless.
const COLLECTIVE_PREFIXES: [&str; 4] = [
    "__kmpc_",
    "ompx_sync_",
    "__devicertl_alloc_team",
    "llvm.amdgcn.s.barrier",
];
const HARMLESS_PREFIXES: [&str; 12] = [
    "__kmpc_omp_",
    "__kmpc_get_",
    "__kmpc_global_thread_num",
    "__kmpc_alloc",
    "__kmpc_free",
    "__kmpc_flush",
    "__kmpc_critical",
    "__kmpc_end_critical",
    "__kmpc_warp_active_thread_mask",
    "__kmpc_syncwarp",
    "__kmpc_error",
    "__kmpc_task",
];
/// Marks an outlined region, which one lane runs at a time.
const SERIALIZED: &str = "devicertl-serialized";
/// How many locks are followed at once. Past that, a region extends to every later release.
const MAX_HELD: u32 = 8;

/// The functions that lead to each kind of call.
pub struct Effects {
    acquires: HashSet<Function>,
    releases: HashSet<Function>,
    collective: HashSet<Function>,
}

impl Effects {
    fn new(module: Module) -> Self {
        let find_users = |entries: &[EntryPoint]| {
            find_callers(
                entries
                    .iter()
                    .filter_map(|it| module.find_function(it.name)),
                |_| false,
            )
        };
        let starts_with_any = |function: &Function, prefixes: &[&str]| {
            prefixes.iter().any(|it| function.name().starts_with(it))
        };
        let is_runtime = |it: &Function| {
            it.name().starts_with("omp_")
                || it.name().contains(abi::RUNTIME_CRATE)
                || starts_with_any(it, &HARMLESS_PREFIXES)
        };
        let is_collective = |it: &Function| {
            starts_with_any(it, &COLLECTIVE_PREFIXES) || it.name() == entry::SIZED_COPYPRIVATE.name
        };
        // What the runtime calls within a harmless function is harmless too.
        let roots = module
            .functions()
            .filter(|it| is_collective(it) && !is_runtime(it));
        let collective = find_closure(roots, |function| {
            let callers = function
                .find_direct_calls()
                .into_iter()
                .filter_map(Value::enclosing_function);
            callers.filter(|it| !is_runtime(it)).collect()
        });
        Self {
            acquires: find_users(ACQUIRE),
            releases: find_users(RELEASE),
            collective,
        }
    }

    /// How many more locks a thread may hold after `instruction`.
    fn get_change(&self, instruction: Value) -> i32 {
        instruction.callee().map_or(0, |it| {
            i32::from(self.acquires.contains(&it)) - i32::from(self.releases.contains(&it))
        })
    }

    fn is_collective(&self, instruction: Value) -> bool {
        instruction
            .callee()
            .is_some_and(|it| self.collective.contains(&it))
    }

    /// The instructions on the paths from `acquire` to a release of its lock.
    fn find_protected_code(&self, acquire: Value) -> HashSet<Value> {
        let states = find_closure([(acquire, 0)], |(instruction, held): (Value, u32)| {
            let held = if held == MAX_HELD {
                held
            } else {
                held.saturating_add_signed(self.get_change(instruction))
            };
            let successors = get_successors(instruction)
                .into_iter()
                .filter(|&it| held != 0 && it != acquire && !self.is_collective(it));
            successors.map(|it| (it, held)).collect()
        });
        let visited: HashSet<Value> = states
            .into_iter()
            .map(|(instruction, _)| instruction)
            .collect();
        let releases = visited
            .iter()
            .copied()
            .filter(|&it| self.get_change(it) < 0);
        // This also takes in the way back to `acquire` after a failed test.
        find_closure(releases, |it| {
            get_predecessors(it)
                .into_iter()
                .filter(|it| visited.contains(it))
                .collect()
        })
    }
}

pub struct SerializeLockRegion {
    entry: Value,
    region: HashSet<Value>,
}

impl Rewrite for SerializeLockRegion {
    const NAME: &'static CStr = c"devicertl-serialize-locks";
    const REMARK: &'static str = "the lanes of a wavefront take turns at this lock";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Amdgcn];
    type Site = (Value, Rc<Effects>);

    fn find_sites(scope: Scope) -> Vec<Self::Site> {
        if ACQUIRE
            .iter()
            .all(|it| scope.module.find_function(it.name).is_none())
        {
            return Vec::new();
        }
        let effects = Rc::new(Effects::new(scope.module));
        let acquires = scope.find_instructions(|it| effects.get_change(it) > 0);
        acquires
            .into_iter()
            .map(|it| (it, effects.clone()))
            .collect()
    }

    fn find_candidate((acquire, effects): Self::Site) -> Result<Self, Rejection> {
        let function = acquire.enclosing_function().ok_or(Rejection::Unrelated)?;
        select(!function.has_attribute(SERIALIZED) && effects.releases.contains(&function))?;
        // clang has the lanes take turns at a `critical` region itself.
        let is_critical = acquire
            .callee()
            .is_some_and(|it| it.name().starts_with(entry::CRITICAL.name));
        select(!is_critical || function.find_calls(&entry::ACTIVE_MASK).is_empty())?;
        let protected = effects.find_protected_code(acquire);
        require(
            protected.contains(&acquire),
            "the lock is held across a barrier or another collective operation",
        )?;

        let entry = find_common_dominator(function, &protected).ok_or(Rejection::Unrelated)?;
        let region = find_closure(protected.into_iter().chain([entry]), |it| {
            if it == entry {
                Vec::new()
            } else {
                get_predecessors(it)
            }
        });
        let can_outline = |&it: &Value| {
            !it.is(Opcode::LLVMAlloca)
                && !it.calls_intrinsic("llvm.va_")
                && !it.calls_intrinsic("llvm.stack")
                && !effects.is_collective(it)
        };
        require(
            region.iter().all(can_outline),
            "the code around the lock has a collective operation or a stack allocation",
        )?;
        Ok(Self { entry, region })
    }

    fn apply_plan(self) {
        let function = self.entry.enclosing_function().expect("an instruction");
        let is_boundary = |it: &Value| {
            it.previous().is_some_and(|previous| {
                *it == self.entry || self.region.contains(it) != self.region.contains(&previous)
            })
        };
        for boundary in Vec::from_iter(function.instructions().filter(is_boundary)) {
            boundary.split_block_before();
        }
        let mut blocks = Vec::from_iter(
            function
                .blocks()
                .filter(|it| self.region.contains(&it.first())),
        );
        blocks.sort_by_key(|it| it.first() != self.entry);
        let outlined = Function::outline(&blocks);
        outlined.add_attribute(SERIALIZED, "");
        outlined.add_attribute("convergent", "");
        if !outlined.has_attribute("noinline") {
            outlined.add_attribute("alwaysinline", "");
        }
        outlined
            .find_direct_calls()
            .into_iter()
            .for_each(serialize_lanes);
    }
}

/// The last instruction that runs before each of `instructions`, or is one of them.
fn find_common_dominator(function: Function, instructions: &HashSet<Value>) -> Option<Value> {
    let tree = dominators::simple_fast(&build_graph(function), function.instructions().next()?);
    let mut candidates = Vec::from_iter(tree.dominators(*instructions.iter().next()?)?);
    // The dominator of any other instruction is in the set, so only these can leave it.
    let roots = instructions.iter().filter(|&&it| {
        tree.immediate_dominator(it)
            .is_none_or(|it| !instructions.contains(&it))
    });
    for &root in roots {
        let own: HashSet<Value> = tree.dominators(root)?.collect();
        candidates.retain(|it| own.contains(it));
    }
    candidates.first().copied()
}

/// Puts `call` in a loop that runs it on one active lane after another.
fn serialize_lanes(call: Value) {
    let preheader: Block = call.block().expect("an instruction");
    let turn = call.split_block_before();
    let exit = call
        .next()
        .expect("a call is not a terminator")
        .split_block_before();
    let (header, latch) = (
        turn.function().append_block(),
        turn.function().append_block(),
    );
    Builder::replacing_terminator(turn).branch(latch);

    let builder = Builder::replacing_terminator(preheader);
    let (mask_type, all_lanes) = (
        builder.module.integer_type(64),
        builder.integer(32, u32::MAX.into()),
    );
    let active =
        builder.call_intrinsic("llvm.amdgcn.ballot", &[mask_type], &[builder.integer(1, 1)]);
    let low_lane = builder.call_intrinsic(
        "llvm.amdgcn.mbcnt.lo",
        &[],
        &[all_lanes, builder.integer(32, 0)],
    );
    let lane = builder.call_intrinsic("llvm.amdgcn.mbcnt.hi", &[], &[all_lanes, low_lane]);
    builder.branch(header);

    let (in_header, in_latch) = (Builder::at_end(header), Builder::at_end(latch));
    // The result says by which edge a lane left the region.
    if !call.get_type().is_void() {
        let (earlier, merged) = (
            in_header.phi(call.get_type()),
            in_latch.phi(call.get_type()),
        );
        call.replace_uses_with(merged);
        earlier.add_incoming(call.get_type().zero(), preheader);
        earlier.add_incoming(merged, latch);
        merged.add_incoming(earlier, header);
        merged.add_incoming(call, turn);
    }
    let waiting = in_header.phi(mask_type);
    let first = in_header.call_intrinsic(
        "llvm.cttz",
        &[mask_type],
        &[waiting, in_header.integer(1, 1)],
    );
    let has_turn = in_header.compare(
        IntPredicate::LLVMIntEQ,
        in_header.cast_integer(first, lane.get_type()),
        lane,
    );
    in_header.branch_if(has_turn, turn, latch);

    // Convergent, so the optimizer cannot move a lane's turn out of the loop.
    in_latch.call_intrinsic("llvm.amdgcn.wave.barrier", &[], &[]);
    let below_first = in_latch.binary(Opcode::LLVMSub, waiting, mask_type.constant(1));
    let remaining = in_latch.binary(Opcode::LLVMAnd, waiting, below_first);
    in_latch.branch_if(in_latch.is_nonzero(remaining), header, exit);
    waiting.add_incoming(active, preheader);
    waiting.add_incoming(remaining, latch);
}
