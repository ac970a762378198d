//! Gives the runtime the size of each variable of a `copyprivate` clause, which clang omits.

use crate::analysis::provenance::{find_list_stores, find_parameter_position, resolve_spills};
use crate::ir::{Builder, Call, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope};
use abi::entry::{COPYPRIVATE, SIZED_COPYPRIVATE};
use std::ffi::CStr;

pub struct SizeCopyprivate {
    call: Call,
    /// For each variable, the size of an element and, for a local, how many it has.
    sizes: Vec<(u64, Option<Value>)>,
}

impl Rewrite for SizeCopyprivate {
    const NAME: &'static CStr = c"devicertl-copyprivate";
    const REMARK: &'static str = "copyprivate assigns from a snapshot of each variable";
    const IS_OPTIMIZATION: bool = false;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&COPYPRIVATE)
    }

    fn find_candidate(call: Call) -> Result<Self, Rejection> {
        let is_whole = |stores: &Vec<Value>| {
            call.get("list_size").as_integer() == Some((stores.len() * size_of::<u64>()) as i64)
        };
        let stores = find_list_stores(call.get("list")).filter(is_whole);
        let stores = stores.ok_or(Rejection::Missed(
            "the list of variables is not built in this function",
        ))?;
        let sizes = stores
            .into_iter()
            .map(|store| find_size(store.operand(0)))
            .collect();
        Ok(Self { call, sizes })
    }

    fn apply_plan(self) {
        let (call, builder) = (self.call, Builder::before(*self.call));
        let (size_type, count) = (builder.module.integer_type(64), self.sizes.len() as u64);
        let sizes = Builder::add_local(call.caller(), size_type.array_type(count));
        for (index, (element_size, length)) in self.sizes.into_iter().enumerate() {
            let length = length.map_or(size_type.constant(1), |it| {
                builder.cast_integer(it, size_type)
            });
            let size = builder.binary(Opcode::LLVMMul, size_type.constant(element_size), length);
            builder.store(size, builder.index(size_type, sizes, index));
        }
        let arguments = [
            size_type.constant(count),
            call.get("list"),
            sizes,
            call.get("assign"),
            call.get("is_source"),
        ];
        builder.call(&SIZED_COPYPRIVATE, &arguments);
        call.erase();
    }
}

/// The runtime needs a size only for a variable that turns out to be on the stack.
pub fn find_size(pointer: Value) -> (u64, Option<Value>) {
    let origin = resolve_spills(pointer);
    if let (Some(length), Some(element)) = (
        origin.source_of(Opcode::LLVMAlloca),
        origin.get_element_type(),
    ) {
        return (origin.module().get_size(element), Some(length));
    }
    let find_parameter_size = || {
        let (function, position) = (
            origin.enclosing_function()?,
            find_parameter_position(origin)?,
        );
        let passed_by_value = function
            .get_by_value_type(position)
            .map(|it| origin.module().get_size(it));
        passed_by_value.or(function.get_numeric_attribute(Some(position), "dereferenceable"))
    };
    (find_parameter_size().unwrap_or(0), None)
}
