//! A region of a generic-mode kernel captures each scalar by reference, so the scalar lives in shared memory,
//! behind a guard and a barrier. Where the regions only read it, this passes them its value.

use crate::analysis::call_graph::find_callees;
use crate::analysis::inlining::inline_callees;
use crate::analysis::kernel::Kernel;
use crate::analysis::provenance::find_member_stores;
use crate::analysis::regions::{FIRST_CAPTURE, get_body};
use crate::ir::{Builder, Call, Function, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::{ALLOC_SHARED, FREE_SHARED, PARALLEL};
use std::ffi::CStr;

#[derive(Clone, Copy)]
struct Capture {
    region: Call,
    /// It puts the variable's address in the region's list.
    store: Value,
    /// In a copy of the region's body, which has its callees in line.
    parameter: Value,
}

pub struct CaptureByValue {
    /// Each body with its copy.
    bodies: Vec<(Function, Function)>,
    /// Each with its variable's size.
    captures: Vec<(Capture, u32)>,
}

impl Rewrite for CaptureByValue {
    const NAME: &'static CStr = c"devicertl-capture-by-value";
    const REMARK: &'static str = "the regions get the values of the scalars that they only read";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        let mut functions =
            Vec::from_iter(scope.find_calls(&PARALLEL).into_iter().map(Call::caller));
        functions.dedup();
        // The plan replaces a region's body, which is no such function.
        functions.retain(|&it| Kernel::find_enclosing(it).is_some_and(Kernel::is_generic));
        functions
    }

    /// It works on copies of the bodies, which it deletes unless there is a plan.
    fn find_candidate(function: Function) -> Result<Self, Rejection> {
        let variables = function.find_calls(&ALLOC_SHARED);
        select(!variables.is_empty())?;
        // Workers would get each value through shared memory all the same.
        let is_opaque = |it: &Function| {
            it.has_attribute("noinline")
                || (it.is_declaration()
                    && !it.is_intrinsic()
                    && !it.name().starts_with("omp_")
                    && !it.name().starts_with("__kmpc_"))
        };
        require(
            !find_callees([function]).iter().any(is_opaque),
            "the sequential code has a call that may keep the kernel in generic mode",
        )?;
        let (mut bodies, mut all_captures) = (Vec::new(), Vec::new());
        for region in function.find_calls(&PARALLEL) {
            let is_own = |body: &Function| {
                body.has_local_linkage()
                    && body.users().len() == 1 + body.find_direct_calls().len()
                    && body.find_direct_calls().len() <= 1
            };
            let Some(body) = get_body(region).filter(is_own) else {
                continue;
            };
            let copy = body.clone_definition();
            inline_callees(copy);
            let parameters = copy.parameters();
            let describe = |(index, store): (usize, Value)| {
                Some(Capture {
                    region,
                    store,
                    parameter: *parameters.get(FIRST_CAPTURE + index)?,
                })
            };
            all_captures.extend(
                find_member_stores(region.get("captures"))
                    .into_iter()
                    .filter_map(describe),
            );
            bodies.push((body, copy));
        }
        let captures = Vec::from_iter(
            variables
                .into_iter()
                .filter_map(|it| find_read_only_captures(it, &all_captures))
                .flatten(),
        );
        for (_, copy) in bodies.extract_if(.., |it| {
            captures
                .iter()
                .all(|(capture, _)| capture.parameter.enclosing_function() != Some(it.1))
        }) {
            copy.erase();
        }
        require(
            !captures.is_empty(),
            "the regions may change each variable that they share",
        )?;
        Ok(Self { bodies, captures })
    }

    fn apply_plan(self) {
        for (
            Capture {
                region,
                store,
                parameter,
            },
            size,
        ) in self.captures
        {
            let (builder, body) = (
                Builder::before(*region),
                parameter.enclosing_function().expect("it is a parameter"),
            );
            let word_type = parameter.get_type();
            // As a pointer, a pointer keeps what LLVM knows of its address space.
            let value_type = if size * u8::BITS == u64::BITS {
                word_type
            } else {
                builder.module.integer_type(size * u8::BITS)
            };
            let value = builder.load(value_type, store.operand(0));
            value.set_alignment(1 << size.trailing_zeros());
            // The variable may have no value yet.
            let mut word = builder.freeze(value);
            if value_type != word_type {
                word = builder.cast(Opcode::LLVMIntToPtr, word, word_type);
            }
            builder.store(word, store.operand(1));
            store.erase();

            let local = Builder::add_local(body, word_type);
            parameter.replace_uses_with(local);
            Builder::after(local).store(parameter, local);
            parameter.remove_parameter_attributes();
        }
        for (body, copy) in self.bodies {
            let name = body.name().to_owned();
            body.replace_uses_with(*copy);
            body.erase();
            copy.set_name(&name);
        }
    }
}

/// The captures of a scalar `variable`, if its function only loads and stores it, and they only load it.
fn find_read_only_captures(
    variable: Call,
    all_captures: &[Capture],
) -> Option<Vec<(Capture, u32)>> {
    let size = variable
        .get("size")
        .as_integer()
        .filter(|it| (1..=8).contains(it))? as u32;
    let is_plain = |access: Value, address: Value| {
        access.get_address().is_some_and(|it| it.1 == address)
            && access.ordering().is_none()
            && !access.is_volatile()
    };
    let mut captures = Vec::new();
    for user in variable.users() {
        if let Some(&capture) = all_captures.iter().find(|it| it.store == user) {
            let mut readers = capture.parameter.users().into_iter();
            readers
                .all(|it| {
                    it.is(Opcode::LLVMLoad)
                        && is_plain(it, capture.parameter)
                        && it.module().get_size(it.get_type()) <= size.into()
                })
                .then_some(())?;
            captures.push((capture, size));
        } else {
            let is_stored = user.source_of(Opcode::LLVMStore) == Some(*variable);
            ((is_plain(user, *variable) && !is_stored) || user.calls_by_name(&FREE_SHARED))
                .then_some(())?;
        }
    }
    Some(captures)
}
