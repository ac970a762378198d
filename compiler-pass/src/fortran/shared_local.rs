//! flang 22 keeps every local of sequential code on the stack, which the threads of a region cannot reach.
//! As clang does, this moves each whose address escapes to the data-sharing stack. OpenMPOpt moves it to
//! shared memory, or back if no other thread can see it.

use super::is_runtime_function;
use crate::analysis::call_graph::find_callees;
use crate::analysis::kernel::{Kernel, find_runtime_range};
use crate::analysis::provenance::find_variable_uses;
use crate::analysis::regions::RegionBodies;
use crate::ir::{Builder, Function, IntPredicate, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{ALLOC_SHARED, CHECK_ALLOCATION, FREE, FREE_SHARED, MALLOC, PARALLEL};
use std::ffi::CStr;
use std::rc::Rc;

pub struct ShareLocals {
    function: Function,
    locals: Vec<Value>,
}

impl Rewrite for ShareLocals {
    const NAME: &'static CStr = c"devicertl-shared-local";
    const REMARK: &'static str =
        "the threads of a region can reach the locals of this sequential code";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = (Function, Rc<RegionBodies>);

    fn find_sites(scope: Scope) -> Vec<Self::Site> {
        let bodies = Rc::new(RegionBodies::new(scope));
        scope
            .functions()
            .into_iter()
            .map(|it| (it, bodies.clone()))
            .collect()
    }

    fn find_candidate((function, bodies): Self::Site) -> Result<Self, Rejection> {
        let kernel = Kernel::find_enclosing(function);
        select(
            kernel.is_none_or(Kernel::is_generic)
                && !bodies.find_contexts(function).is_always_nested(),
        )?;
        // A function of another file may have a region.
        let may_start_region = |callee: &Function| {
            callee.name() == PARALLEL.name
                || (function.is_kernel()
                    && callee.is_declaration()
                    && !is_runtime_function(*callee))
        };
        select(find_callees([function]).iter().any(may_start_region))?;
        let pointer_type = function.module().pointer_type();
        let is_shared = |local: &Value| {
            local.is(Opcode::LLVMAlloca)
                && find_variable_uses(*local)
                    .iter()
                    .all(|(_, address)| address.get_type() == pointer_type)
                && may_escape(*local)
        };
        let locals = Vec::from_iter(function.instructions().filter(is_shared));
        select(!locals.is_empty())?;
        Ok(Self { function, locals })
    }

    fn apply_plan(self) {
        // In a kernel all are allocated at one point. The last allocated is freed first.
        let ranges = Vec::from_iter(
            self.locals
                .iter()
                .map(|&it| find_runtime_range(self.function, it)),
        );
        let mut frames = Vec::new();
        for (&local, (start, ends)) in self.locals.iter().zip(&ranges) {
            let uses = find_variable_uses(local);
            let block = match local.get_static_size() {
                Some(size) => {
                    let builder = Builder::before(*start);
                    let size = builder.integer(64, size);
                    frames.push([builder.call(&ALLOC_SHARED, &[size]), size]);
                    frames[frames.len() - 1][0]
                }
                None => allocate_on_heap(local, ends),
            };
            uses.into_iter()
                .for_each(|(user, address)| user.replace_operand(address, block));
        }
        for &end in &ranges[0].1 {
            frames
                .iter()
                .rev()
                .for_each(|frame| _ = Builder::before(end).call(&FREE_SHARED, frame));
        }
    }
}

fn may_escape(address: Value) -> bool {
    address.users().into_iter().any(|user| match user.opcode() {
        Some(Opcode::LLVMAddrSpaceCast | Opcode::LLVMGetElementPtr) => may_escape(user),
        Some(Opcode::LLVMLoad | Opcode::LLVMICmp) => false,
        Some(Opcode::LLVMStore) => user.operand(0) == address,
        _ => !user.callee().is_some_and(is_runtime_function),
    })
}

/// For a local of run-time size. Its block lives until it is allocated again, or until one of `ends`.
fn allocate_on_heap(local: Value, ends: &[Value]) -> Value {
    let (builder, function) = (
        Builder::before(local),
        local.enclosing_function().expect("it is a local"),
    );
    let (module, pointer_type) = (builder.module, builder.module.pointer_type());
    let slot = Builder::add_local(function, pointer_type);
    Builder::after(slot).store(pointer_type.zero(), slot);
    for &end in ends.iter().chain([&local]) {
        let builder = Builder::before(end);
        builder.call(&FREE, &[builder.load(pointer_type, slot)]);
    }
    let element_size = builder.integer(
        64,
        local.get_element_type().map_or(0, |it| module.get_size(it)),
    );
    let size = builder.binary(
        Opcode::LLVMMul,
        builder.cast_integer(local.operand(0), element_size.get_type()),
        element_size,
    );
    let block = builder.call(&MALLOC, &[size]);
    builder.call(
        &CHECK_ALLOCATION,
        &[
            builder.compare(IntPredicate::LLVMIntEQ, block, pointer_type.zero()),
            size,
        ],
    );
    builder.store(block, slot);
    block
}
