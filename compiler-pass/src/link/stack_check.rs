//! Checks the stack wherever the back end cannot bound it: in each function of a cycle of calls, and
//! before each `alloca` of run-time size. No GPU checks it itself.
//!
//! A check makes sure of room for everything up to the next one. CUDA gives such a kernel the stack of
//! the most demanding kernel launched so far, which at first is 1 KiB, so on NVIDIA the image also gets
//! a constructor with a large frame. On AMD, libomptarget gives it 16 KiB whatever its own frame.

use crate::analysis::call_graph::CallGraph;
use crate::ir::{Builder, Function, Linkage, Module, Opcode, Target, Value, Visibility};
use crate::pre_opt::retain_stack_check::STACK_ENTRY_POINTS;
use crate::rewrite::{Rejection, Rewrite, Scope};
use abi::entry::{CHECK_STACK, MARK_STACK_BASE};
use std::collections::{HashMap, HashSet};
use std::ffi::CStr;

/// The stack that NVIDIA kernels get for their unbounded part. CUDA sets it aside for every thread that
/// the GPU can hold.
const DYNAMIC_SIZE: u64 = 8 << 10;
/// What a frame is taken to need beyond its variables, for saved and spilled registers.
const FRAME_ALLOWANCE: u64 = 128;
/// For frames that exceed their allowance, and for printing the message.
const MARGIN: u64 = 1 << 10;

struct Check {
    before: Value,
    /// The bytes that the calls from here may take before the next check.
    callee_size: u64,
}

pub struct CheckStack {
    module: Module,
    checks: Vec<Check>,
    /// The kernels and constructors that can reach a check.
    roots: Vec<Function>,
    /// The functions that can reach a check.
    checked: Vec<Function>,
    recursive: HashSet<Function>,
    non_recursive: Vec<Function>,
    /// The largest frame of those roots. NVIDIA's checks measure from its end.
    root_frame_size: u64,
    reserved_size: u64,
}

fn is_dynamic_alloca(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMAlloca) && instruction.get_static_size().is_none()
}

fn estimate_frame_size(function: Function) -> u64 {
    let sizes = function
        .instructions()
        .filter_map(|it| Some(it.get_static_size()? + u64::from(it.alignment()) - 1));
    sizes.fold(FRAME_ALLOWANCE, u64::saturating_add)
}

impl Rewrite for CheckStack {
    const NAME: &'static CStr = c"devicertl-stack-check";
    const REMARK: &'static str = "unbounded uses of the stack are checked";
    const IS_OPTIMIZATION: bool = false;
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        let is_defined = |name: &str| {
            module
                .find_function(name)
                .is_some_and(|it| !it.is_declaration())
        };
        crate::rewrite::select(STACK_ENTRY_POINTS.iter().all(|it| is_defined(it.name)))?;
        let graph = CallGraph::new(module);
        let functions = graph.sort_bottom_up();
        let recursive: HashSet<Function> =
            functions.iter().filter(|it| it.1).map(|it| it.0).collect();
        let frame_sizes: HashMap<Function, u64> = functions
            .iter()
            .map(|&(it, _)| (it, estimate_frame_size(it)))
            .collect();
        let mut callee_sizes: HashMap<Function, u64> = HashMap::new();
        for &(function, _) in &functions {
            let get_size = |callee: Function| {
                frame_sizes[&callee]
                    + if recursive.contains(&callee) {
                        0
                    } else {
                        callee_sizes[&callee]
                    }
            };
            callee_sizes.insert(
                function,
                graph.get_callees(function).map(get_size).max().unwrap_or(0),
            );
        }
        let get_total_size = |function: &Function| frame_sizes[function] + callee_sizes[function];

        // In the module's order, so that the output is the same each time.
        let definitions = Scope::of_module(module).functions();
        let has_dynamic_stack = |function: &Function| {
            recursive.contains(function)
                || function
                    .instructions()
                    .any(|it| is_dynamic_alloca(it) || it.is_indirect_call())
        };
        let dynamic = graph.find_ancestors(definitions.iter().copied().filter(has_dynamic_stack));
        let is_amd = module.target() == Some(Target::Amdgcn);
        let mut checks = Vec::new();
        for function in &definitions {
            let may_start_too_large = is_amd
                && function.is_kernel()
                && dynamic.contains(function)
                && get_total_size(function) > DYNAMIC_SIZE;
            let start = function
                .find_body_start()
                .filter(|_| may_start_too_large || recursive.contains(function));
            let positions = start
                .filter(|&it| !is_dynamic_alloca(it))
                .into_iter()
                .chain(function.instructions().filter(|&it| is_dynamic_alloca(it)));
            checks.extend(positions.map(|before| Check {
                before,
                callee_size: callee_sizes[function],
            }));
        }

        let checked = graph.find_ancestors(
            checks
                .iter()
                .filter_map(|it| it.before.enclosing_function()),
        );
        let checked = Vec::from_iter(
            definitions
                .iter()
                .copied()
                .filter(|it| checked.contains(it)),
        );
        let initializers = module.find_initializer_functions();
        let roots = Vec::from_iter(
            checked
                .iter()
                .copied()
                .filter(|it| it.is_kernel() || initializers.contains(it)),
        );
        let root_frame_size = roots
            .iter()
            .map(|it| frame_sizes[it])
            .filter(|_| !is_amd)
            .max()
            .unwrap_or(0);
        let reserved_size =
            (roots.iter().map(get_total_size).max().unwrap_or(0) + MARGIN + DYNAMIC_SIZE)
                .next_multiple_of(16);
        let non_recursive = definitions
            .into_iter()
            .filter(|it| is_amd && !recursive.contains(it))
            .collect();
        Ok(Self {
            module,
            checks,
            roots,
            checked,
            recursive,
            non_recursive,
            root_frame_size,
            reserved_size,
        })
    }

    fn apply_plan(self) {
        let module = self.module;
        // AMD's back end takes a call of any function without this for recursion.
        self.non_recursive
            .iter()
            .for_each(|it| it.add_attribute("norecurse", ""));
        // clang gives it to a region's body even where that recurses, and the stack would then have a bound.
        self.recursive
            .iter()
            .for_each(|it| it.remove_attribute("norecurse"));
        // The check uses inputs that AMD's back end has found these functions not to need.
        for function in &self.checked {
            let keys = function.get_string_keys().into_iter();
            keys.filter(|key| key.starts_with("amdgpu-no-"))
                .for_each(|key| function.remove_attribute(&key));
        }
        let mut calls = Vec::new();
        for Check {
            before,
            callee_size,
        } in self.checks
        {
            let builder = Builder::before(before);
            let mut required_size =
                builder.integer(64, callee_size + self.root_frame_size + MARGIN);
            if let Some(element) = before
                .get_element_type()
                .filter(|_| is_dynamic_alloca(before))
            {
                let length = builder.cast_integer(before.operand(0), required_size.get_type());
                let size = builder.binary(
                    Opcode::LLVMMul,
                    length,
                    builder.integer(64, module.get_size(element)),
                );
                required_size = builder.call_intrinsic(
                    "llvm.uadd.sat",
                    &[size.get_type()],
                    &[required_size, size],
                );
            }
            calls.push(builder.call(
                &CHECK_STACK,
                &[required_size, builder.integer(64, self.reserved_size)],
            ));
        }
        for start in self.roots.iter().filter_map(|it| it.find_body_start()) {
            calls.push(Builder::before(start).call(&MARK_STACK_BASE, &[]));
        }
        calls.into_iter().for_each(inline_after_allocas);
        if module.target() == Some(Target::Nvptx) && !self.roots.is_empty() {
            reserve_stack(module, self.reserved_size);
        }
        for function in STACK_ENTRY_POINTS
            .iter()
            .filter_map(|it| module.find_function(it.name))
        {
            function.set_retained(false);
            function.set_linkage(
                Linkage::LLVMInternalLinkage,
                Visibility::LLVMDefaultVisibility,
            );
        }
        module.remove_dead_globals();
    }
}

/// Inlining splits the call's block, and an `alloca` is static only in the entry block.
fn inline_after_allocas(call: Value) {
    let rest = std::iter::successors(call.next(), |it| it.next());
    for alloca in Vec::from_iter(rest.filter(|it| it.get_static_size().is_some())) {
        alloca.move_to_entry();
    }
    call.inline();
}

fn reserve_stack(module: Module, size: u64) {
    let constructor = module.add_function(
        "__devicertl_reserve_stack",
        module.void_type().function_type(&[]),
    );
    constructor.set_linkage(
        Linkage::LLVMInternalLinkage,
        Visibility::LLVMDefaultVisibility,
    );
    let builder = Builder::at_end(constructor.append_block());
    let frame = builder.alloca(module.integer_type(8).array_type(size));
    // The assembler keeps a frame only if its address escapes.
    builder.store(
        frame,
        module.add_variable("__devicertl_reserved_stack", frame.get_type().zero(), 0),
    );
    builder.return_void();
    constructor.register_constructor();
}
